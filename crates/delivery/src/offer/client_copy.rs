use relevancy_index::{ConnectionIndex, Flag, Index, Slot};

use crate::state::Masks;

/// What a client has of one object.
pub(crate) struct ClientCopy {
    /// Only what is said of spawns and removals is up to date in these.
    masks: Masks,
    slot: Slot,
    origin: Origin,
}

/// What a client has of an object before any item.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Nothing,
    /// The level's copy.
    Level,
    /// The level's copy, unless a tear-off that was reported lost has arrived after all.
    LevelUnlessTornOff,
    /// The level's copy of a destroyed object whose record has been dropped. It is no longer known
    /// who was told, so it counts as gone except where a removal is still to be sent.
    Forgotten,
}

impl Origin {
    fn of(index: &Index, connection: ConnectionIndex, slot: Slot, is_acked: bool) -> Self {
        let has = |flag| index.store().has(slot, flag);
        let is_torn_off =
            || has(Flag::TornOff) || index.is_torn_off_for(index.store().object(slot), connection);
        if !has(Flag::Preplaced) {
            Self::Nothing
        } else if has(Flag::Destroyed) && !has(Flag::Record) {
            Self::Forgotten
        } else if is_acked && is_torn_off() {
            Self::LevelUnlessTornOff
        } else {
            Self::Level
        }
    }
}

impl ClientCopy {
    pub(super) fn new(
        index: &Index,
        connection: ConnectionIndex,
        slot: Slot,
        masks: Masks,
        is_acked: bool,
    ) -> Self {
        Self { masks, slot, origin: Origin::of(index, connection, slot, is_acked) }
    }

    /// Whether the client has it, if all that was sent arrives.
    pub(crate) fn is_held(&self) -> bool {
        self.slot.is_in(self.masks.held()) || self.has_level_copy()
    }

    /// Whether the client is sure to have it by the time that it applies the open packet.
    pub(crate) fn is_surely_held(&self) -> bool {
        let arrived = self.masks.held() & (self.masks.confirmed() | self.masks.in_packet());
        self.slot.is_in(arrived)
            || self.origin != Origin::LevelUnlessTornOff && self.has_level_copy()
    }

    /// Whether it is in scope, and its spawn has yet to be sent or was lost.
    pub(crate) fn awaits_spawn(&self) -> bool {
        self.slot.is_in(self.masks.unspawned() & self.masks.pending())
    }

    fn has_level_copy(&self) -> bool {
        let removal_is_unsent = self.masks.removing() & !self.masks.removal_unacked();
        self.slot.is_in(match self.origin {
            Origin::Nothing => 0,
            Origin::Level | Origin::LevelUnlessTornOff => {
                !self.masks.level_copy_removed() | removal_is_unsent
            }
            Origin::Forgotten => removal_is_unsent,
        })
    }
}
