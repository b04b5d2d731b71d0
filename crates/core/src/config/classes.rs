//! Classes as they are written, and how they inherit.

use relevancy_index::{
    COARSE_TIERS, Class, Dormancy, Mobility, Occluded, OnLeave, Relevance, Tier,
    check_cull_distance, check_period, check_priority, check_radius, default_class,
};
use serde::{Deserialize, Serialize};

use super::{Config, ConfigError, Section, check_sizes, distance, unknown_name};
use crate::internal::Locate;

/// Defines each field once: in the struct, as a setter, and in inheritance.
macro_rules! class_fields {
    ($($(#[doc = $doc:literal])* $(#[serde($serde:meta)])? $field:ident: $type:ty,)*) => {
        /// A class as it is written. What is left out comes from the class that it extends, or
        /// else from the defaults.
        ///
        /// Distances are in game units. Their defaults are given in metres, and scaled by
        /// `units_per_meter`.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct ClassConfig {
            /// The class whose fields fill in what this one leaves out. Default none.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub extends: Option<String>,
            $(
                $(#[doc = $doc])*
                $(#[serde($serde)])?
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $field: Option<$type>,
            )*
            /// Its settings under Iris, in place of an entry in the `classes` of the `iris` section.
            /// A class that is added at run time can have them only here. Default none.
            #[serde(skip_serializing_if = "Section::is_empty")]
            pub iris: Section,
            /// Its settings under RepGraph, likewise. Default none.
            #[serde(skip_serializing_if = "Section::is_empty")]
            pub repgraph: Section,
        }

        impl ClassConfig {
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
                #[must_use]
                pub fn $field(self, $field: $type) -> Self {
                    Self { $field: Some($field), ..self }
                }
            )*

            fn apply_to(&self, class: &mut Class) {
                $(if let Some(value) = &self.$field { class.$field = Clone::clone(value).into(); })*
            }
        }
    };
}

class_fields! {
    /// Who wants its objects. Default `Spatial`.
    relevance: Relevance,
    /// The distance at which an object comes into range: above 0, or `inf`. Default 150 m. Scope
    /// sizes, and so time and bandwidth, grow with its square.
    #[serde(with = "distance")]
    cull_distance: f32,
    /// How much farther an object must be to go out of range again. Default 0. It stops flicker at
    /// the edge, for a second comparison in each range test.
    leave_margin: f32,
    /// The ticks for which an object stays wanted after it goes out of range. Default 4. Raising
    /// it saves spawns, and shows objects for longer.
    linger: u32,
    /// The least number of ticks between updates to one connection. Default 1. Raising it saves
    /// bandwidth, and makes objects staler.
    period: u32,
    /// The factor on its urgency. Default 1. With 0, it is sent only when forced or along with an
    /// object that it depends on. Raising it takes budget from other objects.
    priority: f32,
    /// How its objects tend to move. Default `Dynamic`. A wrong hint costs time, and no accuracy.
    mobility: Mobility,
    /// Whether its objects start dormant, or refuse to be. Default `Awake`. A dormant object's
    /// changes wait for a flush.
    dormancy: Dormancy,
    /// What a client does when an object stops being wanted. Default `Despawn`. Keeping saves
    /// spawns, and costs memory on both sides for all that a client has visited.
    on_leave: OnLeave,
    /// The ticks after which a kept object is despawned. By default it never is. Raising it costs
    /// memory on both sides.
    keep_for: u32,
    /// Whether its owner wants an object at any distance. Default true. False can hide a player's
    /// own pawn.
    owner_sees: bool,
    /// Whether a multicast forces an object's spawn on those who still wait for it. Default true.
    /// Forced spawns go ahead of updates.
    multicast_opens: bool,
    /// The size of its objects, finite and at least 0. Default 0. Range, priorities, caps and tiers
    /// measure to an object's surface, so raising it shows objects from farther away.
    radius: f32,
    /// Whether distances are measured over the ground alone. Default false. True shows all that is
    /// above and below a view.
    ignore_height: bool,
    /// Whether its range is the same at any scale of a view. Default false. True keeps a zoom from
    /// showing what can be seen only from close by.
    ignore_view_scale: bool,
    /// Whether a subobject or an attached object must also be within its own cull distance, measured
    /// at what carries it. Default false. True costs a range test on every tick.
    own_range: bool,
    /// Whether an attached object that is wanted for its own sake makes its carrier wanted. Default
    /// false. True costs a look at each such object in range on every tick.
    reveals_carrier: bool,
    /// Whether a lingering object is still sent. Default true, which tells clients where it has
    /// gone. With false it freezes until it returns or is despawned.
    linger_updates: bool,
    /// Whether a kept copy that stops being allowed stays until a view is close. Default false,
    /// which tells distant clients of every pickup. An exclusion group never waits.
    keep_when_forbidden: bool,
    /// What its distance is divided by under a cap: above 0, or `inf` to be exempt. Default 1.
    /// Raising it takes room from other objects.
    #[serde(with = "distance")]
    cap_weight: f32,
    /// Up to three coarser levels of detail, nearest first. Default none. They save bandwidth, and
    /// cost a distance test for each object in scope on every tick.
    tiers: Vec<Tier>,
    /// The body by which occluders can hide its objects. By default they ignore walls. It costs a
    /// proof for each view that has one in range, and implies `linger_updates: false`.
    occluded: Occluded,
}

impl ClassConfig {
    /// A class with nothing set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`extends`](#structfield.extends).
    #[must_use]
    pub fn extends(self, class: impl Into<String>) -> Self {
        Self { extends: Some(class.into()), ..self }
    }

    /// Sets [`iris`](#structfield.iris), from an `IrisClass`.
    #[must_use]
    pub fn iris(self, settings: &impl Serialize) -> Self {
        Self { iris: Section::of(settings), ..self }
    }

    /// Sets [`repgraph`](#structfield.repgraph), from a `RepGraphClass`.
    #[must_use]
    pub fn repgraph(self, settings: &impl Serialize) -> Self {
        Self { repgraph: Section::of(settings), ..self }
    }

    /// Checks the class, and finds the one that it extends.
    fn parent_in(&self, config: &Config) -> Result<Option<usize>, ConfigError> {
        self.check()?;
        if let Some(body) = &self.occluded {
            check_body(body, config).map_err(|error| error.within("occluded"))?;
        }
        let Some(parent) = &self.extends else { return Ok(None) };
        match config.classes.position(parent) {
            Some(position) => Ok(Some(position)),
            None => {
                let error = unknown_name("class", parent, config.classes.names());
                Err(ConfigError::from(error).within("extends"))
            }
        }
    }

    fn resolve(&self, name: &str, parent: Option<&Class>, config: &Config) -> Class {
        let mut class =
            parent.cloned().unwrap_or_else(|| default_class(name, config.meters(150.0)));
        class.name = name.to_owned();
        class.extends = self.extends.clone();
        self.apply_to(&mut class);
        // Updates would show where it has gone behind the wall.
        class.linger_updates &= class.occluded.is_none();
        class
    }

    /// Checks a class that is to follow those of a config, which are `resolved`, and resolves it.
    pub(crate) fn resolve_as_next(
        &self,
        name: &str,
        config: &Config,
        resolved: &[Class],
    ) -> Result<Class, ConfigError> {
        if config.classes.get(name).is_some() {
            return Err(ConfigError::new("a class with this name exists already"));
        }
        check_count(resolved.len() + 1)?;
        let parent = self.parent_in(config)?.map(|parent| &resolved[parent]);
        Ok(self.resolve(name, parent, config))
    }

    fn check(&self) -> Result<(), ConfigError> {
        let in_field = |field| move |error| ConfigError::new(error).within(field);
        if let Some(distance) = self.cull_distance {
            check_cull_distance(distance).map_err(in_field("cull_distance"))?;
        }
        if let Some(period) = self.period {
            check_period(period).map_err(in_field("period"))?;
        }
        if let Some(priority) = self.priority {
            check_priority(priority).map_err(in_field("priority"))?;
        }
        if let Some(radius) = self.radius {
            check_radius(radius).map_err(in_field("radius"))?;
        }
        ConfigError::unless(
            self.cap_weight.is_none_or(|weight| weight > 0.0),
            "cap_weight",
            "above 0",
        )?;
        check_tiers(self.tiers.as_deref().unwrap_or_default())?;
        check_sizes(self.leave_margin.map(|margin| ("leave_margin", margin)))
    }
}

fn check_body(body: &Occluded, config: &Config) -> Result<(), ConfigError> {
    if config.occlusion.is_none() {
        let cause = "it needs the top speeds of views too: add `occlusion: (view_speed: ..., view_climb: ...)` to the config";
        return Err(ConfigError::new(cause));
    }
    let &Occluded { radius, below, above, speed, climb, .. } = body;
    check_sizes([
        ("radius", radius),
        ("below", below),
        ("above", above),
        ("speed", speed),
        ("climb", climb),
    ])
}

fn check_tiers(tiers: &[Tier]) -> Result<(), ConfigError> {
    ConfigError::unless(tiers.len() <= COARSE_TIERS, "tiers", "at most three")?;
    for tier in tiers {
        check_sizes([("beyond", tier.beyond)]).map_err(|error| error.within("tiers"))?;
        check_period(tier.period).map_err(|error| ConfigError::new(error).within("tiers"))?;
    }
    let is_rising = tiers.is_sorted_by(|near, far| near.beyond < far.beyond);
    ConfigError::unless(is_rising, "tiers", "in rising order of `beyond`")
}

fn check_count(classes: usize) -> Result<(), ConfigError> {
    ConfigError::unless(classes <= u16::MAX.into(), "classes", "at most 65535")
}

/// Checks every class, and fills in what each inherits.
pub(super) fn resolve(config: &Config) -> Result<Vec<Class>, ConfigError> {
    let written: Vec<_> = config.classes.iter().collect();
    check_count(written.len())?;
    let about = |name| move |error: ConfigError| error.about("class", name).near("classes");
    let mut parents = Vec::new();
    for &(name, class) in &written {
        parents.push(class.parent_in(config).map_err(about(name))?);
    }

    // A class may be written before the one that it extends, so each pass walks up to the first
    // ancestor that is resolved, and then resolves the chain from there down.
    let mut resolved: Vec<Option<Class>> = vec![None; written.len()];
    for start in 0..written.len() {
        let ancestors = std::iter::successors(Some(start), |&class| parents[class]);
        let unresolved = ancestors.take_while(|&class| resolved[class].is_none());
        // A chain that is longer than the list of classes must have a cycle.
        let chain: Vec<_> = unresolved.take(written.len() + 1).collect();
        if let Some(&looping) = chain.get(written.len()) {
            let error = ConfigError::new("it extends itself, through a cycle").within("extends");
            return Err(about(written[looping].0)(error));
        }
        for index in chain.into_iter().rev() {
            let (name, own) = written[index];
            let parent = parents[index].and_then(|parent| resolved[parent].as_ref());
            resolved[index] = Some(own.resolve(name, parent, config));
        }
    }
    Ok(resolved.into_iter().flatten().collect())
}
