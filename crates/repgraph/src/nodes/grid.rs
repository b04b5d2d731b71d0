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
        ConfigError::unless(
            bias.iter().all(|coordinate| coordinate.abs() <= 1e12),
            "bias",
            "within 1e12 of 0",
        )?;
        let mut layout = CellLayout::default();
        layout.size = cell_size.map(|size| [size; 2]);
        layout.origin = bias;
        Ok(Self(layout))
    }
}

/// Whether an object counts as dynamic, by the mobility that its entry names or else by its class's.
fn is_dynamic(class: &Class, entry: Option<&str>, is_dormant: bool) -> Result<bool, String> {
    let mobility = match entry {
        None => class.mobility,
        Some("Static") => Mobility::Static,
        Some("Dynamic") => Mobility::Dynamic,
        Some("Dormancy") => Mobility::Dormancy,
        Some(other) => {
            return Err(format!("its entries are Static, Dynamic and Dormancy, not {other:?}"));
        }
    };
    match mobility {
        Mobility::Static => Ok(false),
        Mobility::Dynamic => Ok(true),
        Mobility::Dormancy => Ok(!is_dormant),
        unknown => Err(format!("it does not support the mobility {unknown:?}")),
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

    fn ignores_distant_changes(&self) -> bool {
        true
    }

    fn is_meant_for(&self, class: &Class) -> bool {
        class.relevance == Relevance::Spatial
    }

    fn check_route(&self, class: &Class, entry: Option<&str>) -> Result<(), String> {
        if class.relevance == Relevance::Always {
            return Err("a grid would cull an `Always` class".to_owned());
        }
        is_dynamic(class, entry, false)?;
        Ok(())
    }

    fn only_sorts(&self) -> bool {
        true
    }

    fn hands_to(&self, child: usize, Arrival { object, entry }: Arrival<'_>) -> bool {
        let dynamic = is_dynamic(object.class(), entry, object.is_dormant());
        debug_assert!(dynamic.is_ok(), "`check_route` refuses such a route");
        let dynamic = dynamic.unwrap_or(true);
        if child == 0 { dynamic } else { !dynamic }
    }
}
