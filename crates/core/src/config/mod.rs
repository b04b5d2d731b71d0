//! The config that every driver shares.

mod classes;
pub(crate) mod distance;
mod error;
mod file;
mod json;
mod named;
mod section;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use relevancy_delivery::Delivery;
use relevancy_index::{BudgetControl, Class, Limits, Occlusion, check_budget_control};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::internal::Locate;
use crate::occlusion::Occluders;

pub use classes::ClassConfig;
pub use error::{ConfigError, unknown_name};
pub(crate) use json::parse_json;
pub use named::Named;
pub use section::Section;

/// The newest version of the format that this library reads.
const NEWEST_VERSION: u32 = 1;
const MAX_OBJECTS: u32 = 1 << 25;
const MAX_THREADS: usize = 256;
pub(crate) const NEEDS_OCCLUSION_FEATURE: &str =
    "this build cannot hide anything behind walls: turn on the cargo feature `occlusion`";

/// Which driver decides what each connection wants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DriverKind {
    /// A pipeline of filters and prioritizers.
    #[default]
    Iris,
    /// A graph of nodes.
    RepGraph,
    /// Every object against every connection: the baseline.
    Legacy,
}

/// The axis that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in Unreal Engine, and in any 2D game.
    #[default]
    Z,
    /// As in Bevy, Unity and Godot in 3D.
    Y,
}

impl UpAxis {
    pub(crate) fn ground_axes(self) -> [usize; 2] {
        match self {
            Self::Z => [0, 1],
            Self::Y => [0, 2],
        }
    }

    pub(crate) fn index(self) -> usize {
        match self {
            Self::Z => 2,
            Self::Y => 1,
        }
    }
}

/// A game's settings. Load it from RON, or start from [`Config::default`] and set its fields.
///
/// Distances are in game units. Their defaults are given in metres, and scaled by
/// `units_per_meter`.
///
/// Its text form is that of [`load`](Self::load), [`from_ron`](Self::from_ron) and
/// [`to_ron`](Self::to_ron). No other serde format is promised to work.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The version of the format. Default 1, whichever version reads it.
    pub version: u32,
    /// The driver. By default it is the crate's own, and Iris in `relevancy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub driver: Option<DriverKind>,
    /// Ticks a second, only to convert seconds and rates. Default 30.
    pub tick_rate: f32,
    /// The axis that the grid leaves out. Default `Z`. The wrong one is slow, and still exact.
    pub up_axis: UpAxis,
    /// What the link promises. Default `Reliable`. `Acked` costs 72 more bytes for each page
    /// that a connection sees, and 24 for each item in flight.
    pub delivery: Delivery,
    /// The bytes a tick that each connection starts with. Default none. With less, items wait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<u32>,
    /// The bounds within which each connection's budget follows its link, under `Acked`. Default
    /// none, which offers a slow link as much as a fast one. A `budget` still limits it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget_control: Option<BudgetControl>,
    /// The ticks after which an unreported packet counts as lost. Default 64. It must be longer
    /// than any round trip; raising it delays the resend of a last packet, and costs memory.
    pub ack_timeout: u32,
    /// How near a view must be to learn that a kept or preplaced object is gone. Default 300 m.
    /// Raising it tells clients more about places where they are not.
    #[serde(with = "distance", skip_serializing_if = "Option::is_none")]
    pub destruction_distance: Option<f32>,
    /// How fast views move, and how far ahead occluders allow for that. Default none. A class that
    /// is `occluded` needs it, and it needs the `occlusion` feature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occlusion: Option<Occlusion>,
    /// The game's units in a metre, which scales every default distance. Default 100.
    pub units_per_meter: f32,
    /// Default true. False makes everything wanted, for debugging. What is not allowed stays hidden.
    pub cull: bool,
    /// The threads that a tick may use, at most 256. The default of 0 shares rayon's global pool,
    /// and 1 stays on the caller's thread. It never changes a result. Above 1 it starts a pool of
    /// its own. Without the `parallel` feature it has no effect.
    pub threads: usize,
    /// Bounds on the world's size. See [`Limits`] for the defaults.
    pub limits: Limits,
    /// The classes, in the order of their ids. Default none.
    pub classes: Named<ClassConfig>,
    /// The settings of the Iris driver. Default empty, which gives that driver's defaults.
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub iris: Section,
    /// The settings of the RepGraph driver. Default empty, which gives that driver's defaults.
    #[serde(skip_serializing_if = "Section::is_empty")]
    pub repgraph: Section,
    #[serde(skip)]
    origin: Origin,
}

/// Where a config came from, for errors that are found after parsing.
#[derive(Clone, Default)]
struct Origin {
    file: Option<PathBuf>,
    text: Option<Arc<str>>,
}

impl std::fmt::Debug for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.file.fmt(f)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: 1,
            driver: None,
            tick_rate: 30.0,
            up_axis: UpAxis::default(),
            delivery: Delivery::default(),
            budget: None,
            budget_control: None,
            ack_timeout: 64,
            destruction_distance: None,
            occlusion: None,
            units_per_meter: 100.0,
            cull: true,
            threads: 0,
            limits: Limits::default(),
            classes: Named::default(),
            iris: Section::default(),
            repgraph: Section::default(),
            origin: Origin::default(),
        }
    }
}

/// Read before the rest, since a newer format may have fields that this one would call unknown.
#[derive(Deserialize)]
#[serde(rename = "Config")]
struct Versioned {
    version: u32,
}

impl Config {
    /// Reads a RON file, in UTF-8 or UTF-16. A driver's section is checked when a replicator is made.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let parsed = file::read(path).and_then(|text| Self::from_ron(&text));
        let mut config = parsed.map_err(|error| error.in_file(Some(path.to_owned())))?;
        config.origin.file = Some(path.to_owned());
        Ok(config)
    }

    /// Parses RON text.
    pub fn from_ron(text: &str) -> Result<Self, ConfigError> {
        let text = file::normalize(text);
        if text.trim().is_empty() {
            return Err(ConfigError::new("the config is empty: for the defaults, write `()`"));
        }
        let origin = Origin { file: None, text: Some(text.as_ref().into()) };
        let version = section::parse_ron(&text).map_or(1, |Versioned { version }| version);
        check_version(version).map_err(|error| error.locate(&origin))?;
        Self { origin, ..section::parse_ron(&text)? }.checked()
    }

    /// Parses the JSON form, which a log starts with. A field named `op` is ignored.
    pub(crate) fn from_json(text: &str) -> Result<Self, ConfigError> {
        let mut fields: Named<Box<RawValue>> = parse_json(text)?;
        fields.remove("op");
        let text = serde_json::to_string(&fields).map_err(ConfigError::new)?;
        check_version(parse_json(&text).map_or(1, |Versioned { version }| version))?;
        parse_json::<Self>(&text)?.checked()
    }

    /// The config as RON text.
    pub fn to_ron(&self) -> String {
        section::print_ron(self, 2)
    }

    /// Adds a class, or replaces the one of that name.
    #[must_use]
    pub fn with_class(mut self, name: impl Into<String>, class: ClassConfig) -> Self {
        self.classes.insert(name, class);
        self
    }

    /// Checks every common field, and returns each class with what it inherits filled in.
    pub(crate) fn resolve_classes(&self) -> Result<Vec<Class>, ConfigError> {
        self.check_fields().map_err(|error| self.locate(error))?;
        classes::resolve(self).map_err(|error| self.locate(error))
    }

    /// Whether a class, or one that it extends, has a cull distance written.
    pub(crate) fn sets_cull_distance(&self, class: &str) -> bool {
        let parent = |class: &&ClassConfig| self.classes.get(class.extends.as_deref()?);
        std::iter::successors(self.classes.get(class), parent)
            .any(|class| class.cull_distance.is_some())
    }

    /// Converts one of the default distances to the game's units.
    pub(crate) fn meters(&self, meters: f32) -> f32 {
        meters * self.units_per_meter
    }

    /// Adds the file and the line to an error about this config.
    pub(crate) fn locate(&self, error: ConfigError) -> ConfigError {
        error.locate(&self.origin)
    }

    fn checked(self) -> Result<Self, ConfigError> {
        self.resolve_classes()?;
        Ok(self)
    }

    fn check_fields(&self) -> Result<(), ConfigError> {
        check_version(self.version)?;
        let rate = self.tick_rate;
        let units = self.units_per_meter;
        let require = ConfigError::unless;
        require(rate > 0.0 && rate.is_finite(), "tick_rate", "finite and above 0")?;
        require((1e-6..=1e9).contains(&units), "units_per_meter", "from 0.000001 to 1000000000")?;
        require((1..=1 << 20).contains(&self.ack_timeout), "ack_timeout", "from 1 to 1048576")?;
        require(self.threads <= MAX_THREADS, "threads", "at most 256")?;
        if let Some(control) = self.budget_control {
            check_budget_control(control)
                .map_err(|error| ConfigError::new(error).within("budget_control"))?;
        }
        if let Some(settings) = &self.occlusion {
            check_occlusion(settings).map_err(|error| error.within("occlusion"))?;
        }
        let distance = self.destruction_distance.unwrap_or(0.0);
        require(distance >= 0.0, "destruction_distance", "at least 0")?;
        require(self.limits.objects <= MAX_OBJECTS, "objects", "at most 33554432")
            .map_err(|error| error.within("limits"))
    }
}

fn check_occlusion(settings: &Occlusion) -> Result<(), ConfigError> {
    if !Occluders::ARE_BUILT_IN {
        return Err(ConfigError::new(NEEDS_OCCLUSION_FEATURE));
    }
    let &Occlusion { look_ahead, max_look_ahead, view_speed, view_climb, view_radius, .. } =
        settings;
    let most = format!("at most `max_look_ahead`, which is {max_look_ahead}");
    ConfigError::unless(look_ahead <= max_look_ahead, "look_ahead", &most)?;
    check_sizes([
        ("view_speed", view_speed),
        ("view_climb", view_climb),
        ("view_radius", view_radius),
    ])
}

/// Accepts some fields if each is finite and at least 0.
fn check_sizes(fields: impl IntoIterator<Item = (&'static str, f32)>) -> Result<(), ConfigError> {
    fields.into_iter().try_for_each(|(field, value)| {
        ConfigError::unless(value.is_finite() && value >= 0.0, field, "finite and at least 0")
    })
}

fn check_version(version: u32) -> Result<(), ConfigError> {
    if version > NEWEST_VERSION {
        let message = format!(
            "this is format version {version}, and the newest that this Relevancy reads is {NEWEST_VERSION}: upgrade it"
        );
        return Err(ConfigError::new(message).near("version"));
    }
    ConfigError::unless(version > 0, "version", "at least 1")
}
