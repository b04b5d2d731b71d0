//! All that a gateway needs to know about an object.

use std::sync::Arc;

use relevancy::Order;
use relevancy_index::{check_cull_distance, check_period, check_priority, check_radius};
use serde::{Deserialize, Serialize};

use super::State;
use crate::{Error, GlobalId, PlayerId};

// With these and the limit on state, the largest record has under 400 KiB, so it fits in any message.
const MAX_AUDIENCE: usize = 16_384;
const MAX_GROUPS: usize = 256;
const MAX_DEPENDENCIES: usize = 1024;
const MAX_NAME: usize = 255;

/// The name of a class or a group.
pub(crate) type Name = Arc<str>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) id: GlobalId,
    pub(crate) epoch: Epoch,
    pub(crate) position: Option<[f32; 3]>,
    pub(crate) rules: Arc<Rules>,
    pub(crate) state: State,
}

/// Which of two records with one id has authority: the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Epoch {
    pub(crate) life: Life,
    pub(crate) hand_overs: u64,
}

/// One spawn of an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Life {
    /// When it was spawned, or else the epoch of the server's settings.
    pub(crate) spawned_at: u64,
    /// The process that spawned it. A process's *term* is the epoch with which it started.
    pub(crate) term: u64,
    /// How many objects that process had spawned before.
    pub(crate) serial: u64,
}

/// Which players are allowed to know about an object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Audience {
    /// All of them.
    #[default]
    Everyone,
    /// Only these.
    Only(Vec<PlayerId>),
    /// All but these, wherever and however often they connect.
    Except(Vec<PlayerId>),
    /// Only its owner, or its root's.
    Owner,
}

/// The facts about an object that seldom change. Any change publishes the whole record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rules {
    /// The tick of its present server on which these last changed.
    pub(crate) since: u64,
    pub(crate) class: Name,
    pub(crate) parent: Option<GlobalId>,
    pub(crate) audience: Audience,
    pub(crate) groups: Vec<Name>,
    pub(crate) priority: Option<f32>,
    pub(crate) period: Option<u32>,
    /// How often it was forced. A count survives in a snapshot, as a one-off message would not.
    pub(crate) forces: u32,

    // A subobject has none of the following.
    pub(crate) space: u32,
    pub(crate) owner: Option<PlayerId>,
    pub(crate) role_swap: bool,
    pub(crate) carrier: Option<GlobalId>,
    pub(crate) dependencies: Vec<(GlobalId, Order)>,
    pub(crate) cull_distance: Option<f32>,
    pub(crate) radius: Option<f32>,
    pub(crate) linger: Option<u32>,
    pub(crate) dormant: bool,
    /// How often it was flushed or woken.
    pub(crate) flushes: u32,
}

impl Record {
    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Some(position) = self.position {
            check_position(position)?;
            if self.rules.parent.is_some() {
                return Err(relevancy::Error::Subobject("a position").into());
            }
        }
        if self.rules.links().any(|other| other == self.id) {
            return Err(relevancy::Error::Cycle.into());
        }
        self.rules.check()?;
        self.state.check()
    }
}

impl Rules {
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.cull_distance.map_or(Ok(()), check_cull_distance)?;
        self.radius.map_or(Ok(()), check_radius)?;
        self.priority.map_or(Ok(()), check_priority)?;
        self.period.map_or(Ok(()), check_period)?;
        Error::unless_within("an audience's players", self.listed().len(), MAX_AUDIENCE)?;
        Error::unless_within("an object's groups", self.groups.len(), MAX_GROUPS)?;
        Error::unless_within(
            "an object's dependencies",
            self.dependencies.len(),
            MAX_DEPENDENCIES,
        )?;
        self.groups.iter().chain([&self.class]).try_for_each(|name| check_name(name))?;

        let of_roots = [
            (self.space != 0, "a space"),
            (self.owner.is_some(), "an owner"),
            (self.role_swap, "a role swap"),
            (self.carrier.is_some(), "an attachment"),
            (!self.dependencies.is_empty(), "a dependency"),
            (self.cull_distance.is_some(), "a cull distance"),
            (self.radius.is_some(), "a radius of its own"),
            (self.linger.is_some(), "a linger"),
            (self.dormant || self.flushes != 0, "its own dormancy"),
        ];
        match of_roots.into_iter().find(|&(has_it, _)| has_it && self.parent.is_some()) {
            Some((_, what)) => Err(relevancy::Error::Subobject(what).into()),
            None => Ok(()),
        }
    }

    /// The object without which it is in no scope: its parent or its carrier.
    pub(crate) fn holder(&self) -> Option<GlobalId> {
        self.parent.or(self.carrier)
    }

    /// Every object that it follows.
    pub(crate) fn links(&self) -> impl Iterator<Item = GlobalId> {
        self.holder().into_iter().chain(self.dependencies.iter().map(|&(on, _)| on))
    }

    /// Every player that it names.
    pub(crate) fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.listed().iter().copied().chain(self.owner)
    }

    fn listed(&self) -> &[PlayerId] {
        match &self.audience {
            Audience::Only(players) | Audience::Except(players) => players,
            Audience::Everyone | Audience::Owner => &[],
        }
    }
}

pub(crate) fn check_position(position: [f32; 3]) -> Result<(), Error> {
    let is_finite = position.iter().all(|coordinate| coordinate.is_finite());
    if is_finite { Ok(()) } else { Err(relevancy::Error::NotFinite("position").into()) }
}

pub(crate) fn check_name(name: &str) -> Result<(), Error> {
    Error::unless_within("the bytes of a name", name.len(), MAX_NAME)
}
