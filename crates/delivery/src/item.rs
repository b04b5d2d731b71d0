use std::fmt;

use relevancy_index::{ClassId, ObjectId};

/// One thing to write to a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// What to write.
    pub kind: ItemKind,
    /// The object. Its bits are the id to put on the wire, since keys can be reused.
    pub object: ObjectId,
    /// The game's key for it.
    pub key: u64,
    /// Its class.
    pub class: ClassId,
    /// What this client is to it.
    pub role: Role,
}

/// What an [`Item`] asks the game to write, and the client to do.
///
/// A game that missed a kind would leave its clients wrong, so the list is closed. So are the
/// fields of its variants: new details go on [`Item`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// Write the whole state. The client creates the object, or overwrites its copy.
    Spawn,
    /// Write every field touched after a tick, even one that has changed back. The whole state is
    /// always right too.
    Update {
        /// The tick of the newest state that the client is known to have.
        since: u64,
    },
    /// Write the id. The client removes the object and its subobjects, if it has them.
    Despawn {
        /// Why.
        reason: DespawnReason,
    },
    /// Write the final state. The client creates or overwrites the object, and it is its own now.
    TearOff,
    /// Write the small payload that all connections share on this tick. It is never sent again.
    FastShared,
}

impl ItemKind {
    /// `spawn`, `update`, `despawn`, `tear_off` or `fast_shared`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spawn => "spawn",
            Self::Update { .. } => "update",
            Self::Despawn { .. } => "despawn",
            Self::TearOff => "tear_off",
            Self::FastShared => "fast_shared",
        }
    }
}

impl fmt::Display for ItemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Why a client is to remove an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DespawnReason {
    /// It is no longer this client's to know about. That tells nothing of its fate.
    OutOfScope,
    /// It no longer exists.
    Destroyed,
}

/// What a client is to an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It watches.
    Simulated,
    /// It owns the object.
    Autonomous,
    /// It owns the object, which has role swap on.
    Authority,
}
