//! Why an object is in a connection's scope or not, and why it is waiting.

mod inquiry;

use std::fmt;

use relevancy_delivery::SendStatus;
use relevancy_index::{ConnectionId, ObjectId, OccluderId};

pub(crate) use inquiry::reason;

/// The rule that decided whether an object is in a connection's scope, and where it stands in
/// delivery. It prints as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// Whether the last tick put it in scope.
    pub in_scope: bool,
    /// Why.
    pub reason: Reason,
    /// What is being sent, or `None` with `delivery: Off`.
    pub delivery: Option<SendStatus>,
    /// Its detail tier, which is 0 while it is hidden.
    pub tier: u8,
}

/// The distance of an object's surface from the view that it is most nearly in range of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// The distance.
    pub distance: f32,
    /// The cull distance for that view, times the view's scale.
    pub cull_distance: f32,
}

/// A deciding rule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// Hidden: its class is `OwnerOnly`, and the connection does not own it.
    NotOwner,
    /// Hidden: the connection is not in its audience.
    NotInAudience,
    /// Hidden: the exclusion group with this name does not allow the connection.
    #[non_exhaustive]
    Excluded {
        /// The name of the group.
        group: String,
    },
    /// Hidden: none of its rooms allows the connection.
    NoRoom,
    /// Hidden: it was torn off for the connection.
    TornOff,
    /// Hidden: this parent or carrier is not in scope.
    #[non_exhaustive]
    CarrierHidden {
        /// The parent or carrier.
        carrier: ObjectId,
    },
    /// Hidden: it is too far away.
    OutOfRange(Range),
    /// Hidden: it has no position yet.
    NoPosition,
    /// Hidden: the connection has no view in this, its space.
    #[non_exhaustive]
    NoViewInSpace {
        /// The space.
        space: u32,
    },
    /// Hidden: this many nearer objects fill the connection's cap.
    #[non_exhaustive]
    Capped {
        /// The cap.
        cap: u32,
    },
    /// Hidden: this filter or node does not select it.
    #[non_exhaustive]
    NotSelected {
        /// The filter or node, in words.
        by: String,
    },
    /// Hidden: no filter or node is asked about it, and nothing else brings it in.
    NotWanted,
    /// Hidden: the connection is a split-screen child, whose output goes to its parent.
    ChildConnection,
    /// Hidden: it has been destroyed.
    Destroyed,
    /// In scope: every connection wants it.
    Always,
    /// In scope: the config has `cull: false`.
    CullingOff,
    /// In scope: it is within its cull distance.
    InRange(Range),
    /// In scope: it is past its cull distance, and within its leave margin.
    InMargin(Range),
    /// In scope: it is no longer selected, and lingers.
    #[non_exhaustive]
    Lingering {
        /// The ticks after this one for which it stays.
        ticks_left: u64,
        /// Its distance, where it has one.
        range: Option<Range>,
        /// The name of an occluder that hides it, if it is in range.
        behind: Option<String>,
    },
    /// In scope: this filter or node selects it.
    #[non_exhaustive]
    Selected {
        /// The filter or node, in words.
        by: String,
    },
    /// In scope: the connection owns it.
    Owned,
    /// In scope: it is a view's target, or carries one.
    ViewTarget,
    /// In scope: the inclusion group with this name allows the connection.
    #[non_exhaustive]
    Included {
        /// The name of the group.
        group: String,
    },
    /// In scope: it depends on this object, which is.
    #[non_exhaustive]
    Dependent {
        /// The object that it depends on.
        on: ObjectId,
    },
    /// In scope: this parent or carrier is.
    #[non_exhaustive]
    Carried {
        /// The parent or carrier.
        carrier: ObjectId,
    },
    /// The facts have changed since the last tick, and the next will decide anew.
    Outdated,
    /// Hidden: it is in range only of views whose shapes it does not touch.
    OutsideShape,
    /// Hidden: its parent or carrier is in scope, and it is beyond a range of its own.
    #[non_exhaustive]
    BeyondOwnRange {
        /// Its distance, measured at what carries it, where it has one.
        range: Option<Range>,
    },
    /// In scope: this attached object is wanted, and reveals it.
    #[non_exhaustive]
    Revealed {
        /// The attached object.
        by: ObjectId,
    },
    /// In scope: the connection spectates this player, who would have it.
    #[non_exhaustive]
    Spectating {
        /// The player.
        player: ConnectionId,
    },
    /// Hidden: no view that has it in range can see it within the look-ahead.
    #[non_exhaustive]
    Occluded {
        /// One of the occluders that hide it.
        occluder: OccluderId,
        /// That one's name.
        name: String,
    },
}

impl Reason {
    /// Whether it is an owner, audience, exclusion or room rule, which nothing overrides.
    pub fn is_forbidden(&self) -> bool {
        matches!(self, Self::NotOwner | Self::NotInAudience | Self::Excluded { .. } | Self::NoRoom)
    }

    /// The other object that it names, which has an explanation of its own.
    #[expect(clippy::wildcard_enum_match_arm, reason = "most reasons name no other object")]
    pub fn other_object(&self) -> Option<ObjectId> {
        match *self {
            Self::CarrierHidden { carrier: other }
            | Self::Dependent { on: other }
            | Self::Revealed { by: other }
            | Self::Carried { carrier: other } => Some(other),
            _ => None,
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounding must not make a distance look as if it were on the other side of the bound.
        let rounded = (self.distance * 100.0).round() / 100.0;
        let rounded = if self.distance >= 1000.0 { self.distance.round() } else { rounded };
        let faithful = (rounded <= self.cull_distance) == (self.distance <= self.cull_distance);
        let distance = if faithful { rounded } else { self.distance };
        write!(f, "{distance} away, cull distance {}", self.cull_distance)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotOwner => {
                write!(f, "its class is OwnerOnly, and this connection does not own it")
            }
            Self::NotInAudience => write!(f, "this connection is not in its audience"),
            Self::Excluded { group } => {
                write!(f, "exclusion group {group:?} does not allow this connection")
            }
            Self::NoRoom => write!(f, "none of its rooms allows this connection"),
            Self::TornOff => write!(f, "it was torn off for this connection"),
            Self::CarrierHidden { carrier: other } => {
                write!(f, "its parent or carrier, {other}, is not in scope")
            }
            Self::OutOfRange(range) => write!(f, "out of range ({range})"),
            Self::NoPosition => write!(f, "it has no position yet"),
            Self::NoViewInSpace { space } => {
                write!(f, "this connection has no view in its space ({space})")
            }
            Self::Capped { cap } => write!(f, "nearer objects fill this connection's cap of {cap}"),
            Self::NotSelected { by: name } => write!(f, "{name} does not select it"),
            Self::NotWanted => write!(
                f,
                "it is not selected by range or class, and no owner, view target, inclusion group or dependency brings it in"
            ),
            Self::ChildConnection => {
                write!(f, "this is a child connection, whose output goes to its parent")
            }
            Self::Destroyed => write!(f, "it has been destroyed"),
            Self::Always => write!(f, "it is always relevant"),
            Self::CullingOff => write!(f, "culling is off"),
            Self::InRange(range) => write!(f, "in range ({range})"),
            Self::InMargin(range) => write!(f, "within its leave margin ({range})"),
            Self::Lingering { ticks_left, range, behind } => {
                write!(
                    f,
                    "lingering, {ticks_left} tick{} left",
                    if *ticks_left == 1 { "" } else { "s" }
                )?;
                match (behind, range) {
                    (Some(name), _) => write!(f, " (behind the occluder {name:?})"),
                    (None, Some(range)) => write!(f, " ({range})"),
                    (None, None) => Ok(()),
                }
            }
            Self::Selected { by: name } => write!(f, "{name} selects it"),
            Self::Owned => write!(f, "this connection owns it"),
            Self::ViewTarget => write!(f, "it is a view target of this connection, or carries one"),
            Self::Included { group } => {
                write!(f, "inclusion group {group:?} allows this connection")
            }
            Self::Dependent { on: other } => write!(f, "it depends on {other}, which is in scope"),
            Self::Carried { carrier: other } => {
                write!(f, "its parent or carrier, {other}, is in scope")
            }
            Self::OutsideShape => {
                write!(f, "it is outside the box or the cone of each view that it is in range of")
            }
            Self::BeyondOwnRange { range: Some(range) } => {
                write!(f, "out of its own range ({range})")
            }
            Self::BeyondOwnRange { range: None } => {
                write!(f, "it has a range of its own, and no view is where it is carried")
            }
            Self::Revealed { by: other } => {
                write!(f, "{other} is attached to it, is wanted, and reveals it")
            }
            Self::Spectating { player } => write!(f, "this connection spectates {player}"),
            Self::Occluded { name, .. } => write!(f, "behind the occluder {name:?}"),
            Self::Outdated => write!(f, "as of the last tick, and the facts have changed since"),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.in_scope { "in scope" } else { "hidden" })?;
        if self.tier > 0 {
            write!(f, " at tier {}", self.tier)?;
        }
        write!(f, ": {}", self.reason)?;
        match self.delivery {
            None | Some(SendStatus::Absent) => Ok(()),
            Some(status) => write!(f, "; {status}"),
        }
    }
}
