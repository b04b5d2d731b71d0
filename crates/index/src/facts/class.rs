use serde::{Deserialize, Serialize};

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
    }
}
