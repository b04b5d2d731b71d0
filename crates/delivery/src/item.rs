use std::fmt;

use relevancy_index::{ClassId, ConnectionIndex, Flag, Index, ObjectId, ObjectIndex, Slot};

/// One thing to write to a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// What to write.
    pub kind: ItemKind,
    /// The object. Put its [`wire`](ObjectId::wire) id in the packet, since keys can be reused.
    pub object: ObjectId,
    /// The game's key for it.
    pub key: u64,
    /// Its class.
    pub class: ClassId,
    /// Whether this client owns it.
    pub role: Role,
    /// The detail tier whose fields to write, from 0 to 3. Tier 0 has them all.
    pub tier: u8,
}

impl Item {
    /// The item of a kind for the object in a slot.
    #[inline(always)]
    pub(crate) fn new(
        index: &Index,
        to: ConnectionIndex,
        slot: Slot,
        kind: ItemKind,
        tier: u8,
    ) -> Self {
        let page = &index.store()[slot.page()];
        let identity = page.identity(slot.lane());
        let class = index.class_id(page.classes()[slot.lane()]);
        let role = if slot.is_in(page.flagged(Flag::Owned)) {
            Role::of(index, page.object(slot.lane()), to)
        } else {
            Role::Simulated
        };
        Self { kind, object: identity.id, key: identity.key, class, role, tier }
    }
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
        /// The tick of the newest state that the client is known to have. It is 0 if the client may
        /// lack a field of the item's tier: write them all then.
        since: u64,
    },
    /// Write the id. The client removes the object and its subobjects, if it has them.
    Despawn {
        /// Why.
        reason: DespawnReason,
    },
    /// Write the final state. The client creates or overwrites the object, and simulates it
    /// by itself from then on.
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

    #[inline(always)]
    pub(crate) fn is_removal(self) -> bool {
        matches!(self, Self::Despawn { .. } | Self::TearOff)
    }

    #[inline(always)]
    pub(crate) fn has_whole_state(self) -> bool {
        matches!(self, Self::Spawn | Self::TearOff)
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
    /// The client may no longer know about it. This does not say whether it still exists.
    OutOfScope,
    /// It no longer exists.
    Destroyed,
}

/// Whether a client owns an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// It does not own the object.
    Simulated,
    /// It owns the object.
    Autonomous,
    /// It owns the object, which has role swap on.
    Authority,
}

impl Role {
    fn of(index: &Index, object: ObjectIndex, connection: ConnectionIndex) -> Self {
        if !index.is_owned_by(object, connection) {
            Self::Simulated
        } else if index.data(index.root(object)).role_swap() {
            Self::Authority
        } else {
            Self::Autonomous
        }
    }
}
