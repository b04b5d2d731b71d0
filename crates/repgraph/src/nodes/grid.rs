use relevancy_core::driver::{CellLayout, Selection};
use relevancy_core::{Class, ConfigError, Mobility, Relevance};
use serde::{Deserialize, Serialize};

use crate::{Arrival, Node};

/// The settings of a `GridSpatialization2D` node. They change its cost, and never its result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GridSettings {
    /// The size of a cell. By default it follows the cull distances, which is usually fastest.
    /// Cells are square, so it is one number where Iris takes two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_size: Option<f32>,
    /// The corner of a cell, on the ground. Default (0, 0). It has nothing to do with a class's
    /// `bias`.
    pub bias: [f32; 2],
}

/// Gathers what is in range. Its first child gets the dynamic objects, and further ones the rest.
pub(super) struct Grid(CellLayout);

impl Grid {
    pub(super) fn new(GridSettings { cell_size, bias }: GridSettings) -> Result<Self, ConfigError> {
        ConfigError::unless(
            cell_size.is_none_or(|size| (1e-6..=1e15).contains(&size)),
            "cell_size",
            "from 0.000001 to 1e15",
        )?;
        ConfigError::unless(bias.iter().all(|at| at.abs() <= 1e12), "bias", "within 1e12 of 0")?;
        let mut layout = CellLayout::default();
        (layout.size, layout.origin) = (cell_size.map(|size| [size; 2]), bias);
        Ok(Self(layout))
    }
}

/// The route that an entry names, or else the class's.
fn mobility(class: &Class, entry: Option<&str>) -> Option<Mobility> {
    match entry {
        None => Some(class.mobility),
        Some("Static") => Some(Mobility::Static),
        Some("Dynamic") => Some(Mobility::Dynamic),
        Some("Dormancy") => Some(Mobility::Dormancy),
        Some(_) => None,
    }
}

impl Node for Grid {
    fn gather(&self, selection: &mut Selection<'_>) {
        selection.select_in_range();
    }

    fn cells(&self) -> Option<CellLayout> {
        Some(self.0)
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn is_meant_for(&self, class: &Class) -> bool {
        class.relevance == Relevance::Spatial
    }

    fn check_route(&self, class: &Class, entry: Option<&str>) -> Result<(), String> {
        if class.relevance == Relevance::Always {
            return Err("a grid would cull an `Always` class".to_owned());
        }
        let unknown = || {
            format!(
                "its entries are Static, Dynamic and Dormancy, not {:?}",
                entry.unwrap_or_default()
            )
        };
        mobility(class, entry).map(drop).ok_or_else(unknown)
    }

    fn hands_to(&self, child: usize, Arrival { object, entry }: Arrival<'_>) -> bool {
        let dynamic = match mobility(object.class(), entry) {
            Some(Mobility::Static) => false,
            Some(Mobility::Dormancy) => !object.is_dormant(),
            _ => true,
        };
        (child == 0) == dynamic
    }
}
