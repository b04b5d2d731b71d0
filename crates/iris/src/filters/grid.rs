use relevancy_core::driver::{CellLayout, Selection, Settings, distance};
use relevancy_core::{ConfigError, Named};
use serde::{Deserialize, Serialize};

use super::cells::Cells;
use crate::{Filter, Profile};

/// The name, the cull distance in metres, and the linger in ticks.
const BUILT_IN_PROFILES: [(&str, f32, u32); 4] = [
    ("Default", 150.0, 4),
    ("LongRange", 300.0, 8),
    ("ShortRange", 50.0, 2),
    ("VeryLongRange", 500.0, 16),
];

/// How the grid filter decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GridMode {
    /// By the distance from each view, as every driver does.
    #[default]
    Exact,
    /// By whether the square of an object's cull distance touches a cell that a view is in, or has
    /// just been in. It shows more than `Exact`.
    Cells,
}

/// The settings of the `Grid` filter.
///
/// Distances are in game units. Their defaults are given in metres, and scaled by
/// `units_per_meter`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GridSettings {
    /// Whether it goes by distance or by cells. Default `Exact`.
    pub mode: GridMode,
    /// The size of a cell on each ground axis. In `Exact` mode it follows the cull distances by
    /// default, and changes only the cost. In `Cells` mode it is 200 m, and larger shows more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell_size: Option<[f32; 2]>,
    /// In `Cells` mode, the ticks for which a cell still counts after a view has left it. Default
    /// 2. Raising it shows more. At most 1024.
    pub view_cell_ticks: u32,
    /// Objects with a larger cull distance are refused. Default none.
    #[serde(with = "distance", skip_serializing_if = "Option::is_none")]
    pub max_cull_distance: Option<f32>,
    /// In `Cells` mode, the low and the high corner on the ground that positions are clamped to.
    /// Default none. `Exact` mode measures true distances, and has no use for bounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bounds: Option<[[f32; 2]; 2]>,
    /// Profiles by name. They add to the built-in `Default` (150 m, 4 ticks), `LongRange` (300 m,
    /// 8), `ShortRange` (50 m, 2) and `VeryLongRange` (500 m, 16).
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub profiles: Named<Profile>,
}

impl Default for GridSettings {
    fn default() -> Self {
        Self {
            mode: GridMode::default(),
            cell_size: None,
            view_cell_ticks: 2,
            max_cull_distance: None,
            bounds: None,
            profiles: Named::default(),
        }
    }
}

impl GridSettings {
    fn check(&self) -> Result<(), ConfigError> {
        let mut sizes = self.cell_size.iter().flatten();
        ConfigError::unless(
            sizes.all(|size| (1e-6..=1e15).contains(size)),
            "cell_size",
            "from 0.000001 to 1e15",
        )?;
        ConfigError::unless(self.view_cell_ticks <= 1024, "view_cell_ticks", "at most 1024")?;
        ConfigError::unless(
            self.max_cull_distance.is_none_or(|max| max > 0.0),
            "max_cull_distance",
            "above 0",
        )?;
        let ordered = |[low, high]: [[f32; 2]; 2]| low[0] <= high[0] && low[1] <= high[1];
        ConfigError::unless(
            self.bounds.is_none_or(ordered),
            "bounds",
            "a low corner, then a high one",
        )
    }
}

pub(crate) struct Grid {
    layout: CellLayout,
    /// Present in `Cells` mode.
    cells: Option<Cells>,
    max_cull_distance: f32,
    profiles: Named<Profile>,
}

impl Grid {
    pub(crate) fn new(source: Settings<'_>) -> Result<Self, ConfigError> {
        let settings: GridSettings = source.parse()?;
        settings.check()?;
        let mut profiles = Named::default();
        for (name, meters, linger) in BUILT_IN_PROFILES {
            let cull_distance = Some(source.meters(meters));
            profiles.insert(name, Profile { cull_distance, linger: Some(linger) });
        }
        for (name, profile) in settings.profiles.iter() {
            profiles.insert(name, profile.clone());
        }
        let mut layout = CellLayout::default();
        layout.size = settings.cell_size;
        let cells = match settings.mode {
            GridMode::Exact => None,
            GridMode::Cells => Some(Cells::new(&settings, source.meters(200.0))),
        };
        Ok(Self {
            layout,
            cells,
            max_cull_distance: settings.max_cull_distance.unwrap_or(f32::INFINITY),
            profiles,
        })
    }

    pub(crate) fn has_leave_margin(&self) -> bool {
        self.cells.is_none()
    }
}

impl Filter for Grid {
    fn filter(&self, selection: &mut Selection<'_>) {
        match &self.cells {
            None => selection.select_in_range(),
            Some(cells) => cells.select(selection),
        }
    }

    fn cells(&self) -> Option<CellLayout> {
        Some(self.layout)
    }

    fn only_reports_changes(&self) -> bool {
        // In `Cells` mode a cell that a view has left expires even while nothing moves.
        self.cells.is_none()
    }

    fn ignores_distant_changes(&self) -> bool {
        self.cells.is_none()
    }

    fn profiles(&self) -> Named<Profile> {
        self.profiles.clone()
    }

    fn check_cull_distance(&self, distance: f32) -> Result<(), String> {
        let max = self.max_cull_distance;
        if distance > max {
            return Err(format!(
                "a cull distance of {distance} is above its `max_cull_distance` of {max}"
            ));
        }
        Ok(())
    }
}
