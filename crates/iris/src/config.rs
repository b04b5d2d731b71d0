//! The `iris` section of a config.

use relevancy_core::Named;
use relevancy_core::driver::ComponentConfig;
use serde::{Deserialize, Serialize};

/// The `iris` section of a config. In code, store it with [`Section::of`](crate::Section::of).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct IrisConfig {
    /// Filters by name. Each registered kind also exists under its own name, with its defaults:
    /// `Grid`, `Connection`, `Nop` and `FilterOut`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub filters: Named<ComponentConfig>,
    /// Prioritizers by name. Likewise for `Static`, `Sphere`, `SphereWithOwnerBoost`,
    /// `FieldOfView` and `CountLimiter`.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub prioritizers: Named<ComponentConfig>,
    /// Settings by class. Default none. A subclass inherits them, except that it inherits neither
    /// filters nor a profile if its relevance differs from its parent's.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub classes: Named<IrisClass>,
    /// How dropped objects linger. See [`HysteresisConfig`] for the defaults.
    pub hysteresis: HysteresisConfig,
    /// The priority that an update must accumulate to be due. Default 0. At 1, an object of
    /// priority 0.2 goes on every fifth tick even when there is budget for more.
    pub send_threshold: f32,
    /// Whether to check each tick against a full recomputation, which visits every object for
    /// every connection. Default false.
    pub validate: bool,
}

/// The Iris settings of one class. Objects with different filters or prioritizers are stored in
/// different pages, so many combinations in one area cost some speed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct IrisClass {
    /// The filters that must all admit an object, in order. By default a `Spatial` class has
    /// `Grid`, a `Manual` one has `FilterOut`, and the others have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filters: Option<Vec<String>>,
    /// A profile of those filters or of the hysteresis, which replaces the class's cull distance
    /// and linger. If several have the name, the largest values win. Default none. A subclass's own
    /// `cull_distance` or `linger` beats a profile that it inherits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// The prioritizer. By default a `Spatial` class has `Sphere`, and the others have `Static`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prioritizer: Option<String>,
}

/// How objects linger once a filter has dropped them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct HysteresisConfig {
    /// Default true. With false nothing lingers, and objects at the edge of range flicker.
    pub enabled: bool,
    /// The ticks between expiries of a connection's lingering objects, from 1 to 128. Default 1.
    /// Raising it batches despawns, and lets objects linger up to `throttle - 1` ticks longer.
    pub throttle: u32,
    /// Lingers in ticks, by profile name. They add to the built-in `Default` (4), `Important` (8),
    /// `Decoration` (2) and `Pawn` (30).
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub profiles: Named<u32>,
}

impl Default for HysteresisConfig {
    fn default() -> Self {
        Self { enabled: true, throttle: 1, profiles: Named::default() }
    }
}
