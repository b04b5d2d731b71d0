use serde::{Deserialize, Serialize};

use crate::{COARSE_TIERS, Occluded, Traits};

/// Who wants the objects of a class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Relevance {
    /// Connections with a view in range.
    #[default]
    Spatial,
    /// Every connection.
    Always,
    /// The owner. Nobody else is even allowed.
    OwnerOnly,
    /// Nobody, until ownership, a view target, an inclusion group or a dependency brings it in.
    Manual,
}

/// How the objects of a class tend to move. It affects cost, and never scope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mobility {
    /// Rarely or never.
    Static,
    /// At any time.
    #[default]
    Dynamic,
    /// Only while awake.
    Dormancy,
}

/// What a client does with an object that stops being wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum OnLeave {
    /// It removes the object.
    #[default]
    Despawn,
    /// It keeps the object, without updates.
    Keep,
    /// It keeps the object while that is dormant.
    KeepIfDormant,
}

/// How a class takes part in dormancy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Dormancy {
    /// Objects start awake.
    #[default]
    Awake,
    /// Objects start dormant.
    Dormant,
    /// Making an object dormant is an error.
    Never,
}

/// Where a coarser level of detail starts.
///
/// Tier 0 has every field of an object, and each further tier has some of those of the one before.
/// Which fields those are is the game's to say.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tier {
    /// The distance at which it starts, finite and at least 0. Required.
    pub beyond: f32,
    /// The least number of ticks between updates in it. Default 1.
    #[serde(default = "every_tick")]
    pub period: u32,
}

fn every_tick() -> u32 {
    1
}

impl Tier {
    /// A tier that starts at a distance.
    pub fn beyond(distance: f32) -> Self {
        Self { beyond: distance, period: every_tick() }
    }

    /// Sets the period.
    #[must_use]
    pub fn period(self, period: u32) -> Self {
        Self { period, ..self }
    }
}

/// A class as resolved, with what it inherits and the defaults filled in.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Class {
    /// Its name in the config.
    #[serde(skip)]
    pub name: String,
    /// The class that it extends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extends: Option<String>,
    /// Who wants its objects.
    pub relevance: Relevance,
    /// The distance at which an object comes into range.
    pub cull_distance: f32,
    /// How much farther it must be to go out of range again.
    pub leave_margin: f32,
    /// The ticks for which it stays wanted after that.
    pub linger: u32,
    /// The least number of ticks between updates to one connection.
    pub period: u32,
    /// The factor on its urgency.
    pub priority: f32,
    /// How it tends to move.
    pub mobility: Mobility,
    /// Whether it starts dormant, or refuses to be.
    pub dormancy: Dormancy,
    /// What a client does when it stops being wanted.
    pub on_leave: OnLeave,
    /// The ticks after which a kept object is despawned.
    pub keep_for: Option<u32>,
    /// Whether its owner wants it at any distance.
    pub owner_sees: bool,
    /// Whether a multicast forces an object's spawn on the clients that still wait for it.
    pub multicast_opens: bool,
    /// The size of its objects.
    pub radius: f32,
    /// Whether distances are measured over the ground alone.
    pub ignore_height: bool,
    /// Whether its range is the same at any scale of a view.
    pub ignore_view_scale: bool,
    /// Whether a subobject or an attached object must also be within its own cull distance.
    pub own_range: bool,
    /// Whether an attached object that is wanted makes its carrier wanted.
    pub reveals_carrier: bool,
    /// Whether a lingering object is still sent. An occluded one never is.
    pub linger_updates: bool,
    /// Whether a kept copy that is forbidden stays until a view is close.
    pub keep_when_forbidden: bool,
    /// What its distance is divided by under a cap.
    pub cap_weight: f32,
    /// Its tiers after tier 0, nearest first.
    pub tiers: Vec<Tier>,
    /// Its body, if occluders can hide it.
    pub occluded: Option<Occluded>,
}

// These matches are in the crate that defines the enums, so that a new variant must be handled.
impl Class {
    /// Whether only an object's owner is allowed it.
    #[inline]
    pub(crate) fn is_owner_only(&self) -> bool {
        match self.relevance {
            Relevance::OwnerOnly => true,
            Relevance::Spatial | Relevance::Always | Relevance::Manual => false,
        }
    }

    /// Whether its objects have every field at any distance.
    pub(crate) fn is_always_finest(&self) -> bool {
        match self.relevance {
            Relevance::Always | Relevance::OwnerOnly => true,
            Relevance::Spatial | Relevance::Manual => false,
        }
    }

    /// Whether an object is expected to move.
    pub(crate) fn may_move(&self, is_dormant: bool) -> bool {
        match self.mobility {
            Mobility::Static => false,
            Mobility::Dormancy => !is_dormant,
            Mobility::Dynamic => true,
        }
    }

    /// Whether a client keeps an object that leaves its scope.
    pub(crate) fn is_kept(&self, is_dormant: bool) -> bool {
        match self.on_leave {
            OnLeave::Despawn => false,
            OnLeave::Keep => true,
            OnLeave::KeepIfDormant => is_dormant,
        }
    }
}

/// A class with every default, given the default cull distance.
pub fn default_class(name: &str, cull_distance: f32) -> Class {
    Class {
        name: name.to_owned(),
        extends: None,
        relevance: Relevance::default(),
        cull_distance,
        leave_margin: 0.0,
        linger: 4,
        period: 1,
        priority: 1.0,
        mobility: Mobility::default(),
        dormancy: Dormancy::default(),
        on_leave: OnLeave::default(),
        keep_for: None,
        owner_sees: true,
        multicast_opens: true,
        radius: 0.0,
        ignore_height: false,
        ignore_view_scale: false,
        own_range: false,
        reveals_carrier: false,
        linger_updates: true,
        keep_when_forbidden: false,
        cap_weight: 1.0,
        tiers: Vec::new(),
        occluded: None,
    }
}

impl Class {
    /// Its traits, in a world with this up axis.
    pub(crate) fn traits(&self, up_axis: usize) -> Traits {
        let mut traits = Traits {
            ignored_axis: self.ignore_height.then_some(up_axis),
            ignores_view_scale: self.ignore_view_scale,
            own_range: self
                .own_range
                .then_some([self.cull_distance, self.cull_distance + self.leave_margin]),
            reveals_carrier: self.reveals_carrier,
            linger_updates: self.linger_updates,
            is_occluded: self.occluded.is_some(),
            cap_weight: self.cap_weight,
            ..Traits::USUAL
        };
        for (at, tier) in self.tiers.iter().enumerate().take(COARSE_TIERS) {
            // A group or a leader can give an object a tier that its class does not have.
            traits.tier_periods[at..].fill(tier.period);
            if !self.is_always_finest() {
                traits.tier_bounds[at] = tier.beyond;
                traits.tier_margin = self.leave_margin;
            }
        }
        traits
    }
}
