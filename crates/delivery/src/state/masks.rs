//! Where each object of a page stands with one client, and the transitions between those states.
//!
//! | State | Masks |
//! |---|---|
//! | Absent | none |
//! | Pending | `scope`, `pending` |
//! | Spawn unacked | `scope`, `held` |
//! | Held | `scope`, `held`, `confirmed`; with `stale` after a change, and `pending` once dormancy lets that through |
//! | Kept | `held` without `scope` |
//! | Removal pending | `removing` without `scope`; `held` too until the first one is sent |
//! | Removal unacked | `removal_unacked` |
//!
//! [`Masks::check`] has every rule that their combinations keep.

use relevancy_bitset::assign;
use relevancy_index::{Flag, Page, check_empty, lane_masks};

use crate::{DespawnReason, ItemKind};

lane_masks! {
    /// What one client has of one page. The masks that every tick reads come first.
    pub(crate) struct Masks {
        /// In the connection's scope.
        scope,
        /// A spawn has been sent, and no removal since.
        held,
        /// That spawn is known to have arrived.
        confirmed,
        /// Changed since it was last sent, though dormancy may hold that back.
        stale,
        /// Needs a spawn or an update whenever it is in scope.
        pending,
        /// In scope only through an object that lingers without updates, so it gets no item. Until
        /// its departure has been reviewed, this holds for a lane that has just left too.
        quiet,
        /// Its next item goes ahead of ordinary ones.
        forced,
        /// Changed since it was last sent, even on the fast shared path.
        fast_stale,
        /// An object that it goes together with was sent, and the budget ended before it could go too.
        cut_off,
        /// Needs a removal whenever it is out of scope.
        removing,
        /// A removal has been sent and not acked.
        removal_unacked,
        /// The removal is a tear-off.
        torn_off,
        /// The removal may say that the object was destroyed.
        destroyed,
        /// Kept, but to be despawned once a view is close.
        despawn_when_close,
        /// Kept or quiet, and its object has moved since. `LeftBehind` has the copy's place.
        left_behind,
        /// Its spawn or tear-off is in the packet that is being written.
        in_packet,
        /// Has left scope on this tick, and its fate is still to be decided.
        left,
        /// A preplaced object whose removal has been queued, so its record need not be sent.
        level_copy_removed,
        /// A tombstone that must not be released yet, for this client's sake.
        retained,
    }
}

/// The lanes that a new scope has changed.
pub(super) struct ScopeChange {
    pub(super) entered: u32,
    pub(super) left: u32,
    /// Those of `entered` that the client had kept.
    pub(super) returned: u32,
    /// Those of `entered` that the client has from the level, and meets for the first time.
    pub(super) from_level: u32,
}

/// Questions.
impl Masks {
    /// The lanes that need an item.
    #[inline]
    pub(crate) fn outstanding(&self) -> u32 {
        self.sendable() | self.removals()
    }

    /// The lanes that need a spawn or an update.
    #[inline]
    pub(crate) fn sendable(&self) -> u32 {
        self.pending & self.scope & !self.quiet
    }

    /// The lanes that need a removal.
    #[inline]
    pub(crate) fn removals(&self) -> u32 {
        self.removing & !self.scope
    }

    /// The lanes in scope that the client is not known to have, so that their item is a spawn.
    #[inline]
    pub(crate) fn unspawned(&self) -> u32 {
        self.scope & !self.confirmed
    }

    /// The lanes that the client has a copy of, out of scope.
    #[inline]
    pub(super) fn kept(&self) -> u32 {
        self.held & !self.scope
    }

    /// The kept copies whose removal is not under way.
    #[inline]
    pub(crate) fn staying(&self) -> u32 {
        self.kept() & !self.removing
    }

    /// The copies that get no updates, and so stay where the client last saw them.
    #[inline]
    pub(super) fn frozen(&self) -> u32 {
        self.held & (!self.scope | self.quiet)
    }

    /// The unacked removals that count towards a stall. One whose object has returned is never sent
    /// again, so counting it could stall the client for good.
    #[inline]
    pub(super) fn owed_acks(&self) -> u32 {
        self.removal_unacked & !self.scope
    }

    /// The lanes whose object an item may yet name.
    #[inline]
    fn in_use(&self) -> u32 {
        self.scope | self.held | self.removing | self.removal_unacked
    }

    /// The lanes of which anything is remembered. A row without any is dropped.
    #[inline]
    pub(super) fn known(&self) -> u32 {
        self.in_use() | self.level_copy_removed | self.retained
    }

    /// The kind of item that an outstanding lane needs. `since` is asked only for an update.
    #[inline(always)]
    pub(crate) fn kind(&self, bit: u32, since: impl FnOnce() -> u64) -> ItemKind {
        let is = |mask: u32| mask & bit != 0;
        if is(self.scope & self.confirmed) {
            ItemKind::Update { since: since() }
        } else if is(self.scope) {
            ItemKind::Spawn
        } else if is(self.torn_off) {
            ItemKind::TearOff
        } else if is(self.destroyed) {
            ItemKind::Despawn { reason: DespawnReason::Destroyed }
        } else {
            ItemKind::Despawn { reason: DespawnReason::OutOfScope }
        }
    }

    /// The masks as they will be once an item has been booked.
    pub(crate) fn after_sending(
        mut self,
        bit: u32,
        kind: ItemKind,
        acked: bool,
        in_open_packet: bool,
    ) -> Self {
        self.send(bit, kind, acked, in_open_packet);
        self
    }
}

/// Transitions that the world causes.
impl Masks {
    #[inline]
    pub(super) fn set_scope(&mut self, scope: u32, page: &Page) -> ScopeChange {
        let entered = scope & !self.scope;
        let left = self.scope & !scope;
        self.scope = scope;
        self.left |= left;

        let returned = entered & self.held;
        self.cancel_removal(returned);
        self.despawn_when_close &= !returned;

        let from_level = entered & !returned & page.flagged(Flag::Preplaced);
        self.held |= from_level;
        self.confirmed |= from_level;
        self.pending |= entered & !self.held | from_level & page.flagged(Flag::Altered);
        ScopeChange { entered, left, returned, from_level }
    }

    /// Takes the lanes that have changed for this client. `passing` says which of some lanes
    /// dormancy lets through.
    #[inline]
    pub(super) fn take_changes(
        &mut self,
        page: &Page,
        changed: u32,
        passing: impl FnOnce(u32) -> u32,
    ) {
        let changed = changed & self.held;
        self.stale |= changed;
        self.fast_stale |= changed;
        self.forced |= page.changes().forced() & self.scope;
        self.pending |= passing(self.stale & !self.pending);
    }

    pub(super) fn set_quiet(&mut self, lanes: u32, quiet: u32) {
        self.quiet = self.quiet & !lanes | quiet & lanes;
    }

    /// Has some copies sent the fields that were left out of them, dormant or not.
    pub(super) fn owe_fields(&mut self, lanes: u32) {
        debug_assert_eq!(lanes & !self.held, 0, "only a copy can lack fields");
        self.stale |= lanes;
        self.pending |= lanes;
    }

    /// Ends the review of the lanes that have left scope.
    #[inline]
    pub(super) fn end_review(&mut self) {
        self.quiet &= self.scope;
    }

    /// Forces the spawn of those of some lanes that wait for one, and returns them.
    pub(super) fn force_spawn(&mut self, lanes: u32) -> u32 {
        let spawns = lanes & self.unspawned() & self.sendable();
        self.forced |= spawns;
        spawns
    }

    /// Forces those of some lanes that need an item, or will once the tick's changes are taken. A
    /// priority of 0 still holds a lane back.
    pub(super) fn hurry(&mut self, lanes: u32, page: &Page) {
        let changing = page.changes().changed() & self.scope & !self.quiet;
        self.forced |= lanes & (self.sendable() | changing) & !page.flagged(Flag::ZeroPriority);
    }

    pub(super) fn note_cut_off(&mut self, bit: u32) {
        self.cut_off |= bit;
    }

    /// Retains the tombstones that an item may yet name. Returns the lanes for which that changed.
    #[inline]
    pub(super) fn update_retained(&mut self, page: &Page) -> u32 {
        let tombstones = page.ended();
        // Without its record, a tombstone is about to be released, and its lane used again.
        self.level_copy_removed &= !tombstones | page.flagged(Flag::Record);
        let before = self.retained;
        self.retained = self.in_use() & tombstones;
        before ^ self.retained
    }

    /// The masks of a client that has nothing, and no scope yet.
    pub(super) fn forgotten(&self) -> Self {
        Self { retained: self.retained, quiet: self.quiet, ..Self::EMPTY }
    }
}

/// Transitions out of scope.
impl Masks {
    /// Takes the lanes that have left scope on this tick. Those that were never sent need nothing.
    #[inline]
    pub(super) fn take_left(&mut self) -> u32 {
        let left = std::mem::take(&mut self.left);
        self.mark_up_to_date(left & !self.held);
        left
    }

    /// Queues an `OutOfScope` despawn for those of some lanes that the client was sent.
    #[inline]
    pub(super) fn queue_plain_despawns(&mut self, lanes: u32) {
        self.removing |= lanes & self.held;
    }

    /// Whether the client has a copy, and no removal of it is under way.
    pub(super) fn is_staying(&self, bit: u32) -> bool {
        self.held & !self.removing & !self.torn_off & bit != 0
    }

    pub(super) fn queue_despawn(&mut self, bit: u32, destroyed: bool) {
        self.removing |= bit;
        assign(&mut self.destroyed, bit, destroyed);
    }

    pub(super) fn set_despawn_when_close(&mut self, bit: u32, on: bool) {
        assign(&mut self.despawn_when_close, bit, on);
    }

    pub(super) fn set_left_behind(&mut self, bit: u32, on: bool) {
        assign(&mut self.left_behind, bit, on);
    }

    /// Queues the despawn that a destruction record stands for.
    pub(super) fn queue_record(&mut self, bit: u32) {
        self.drop_copy(bit);
        self.level_copy_removed |= bit;
        self.queue_despawn(bit, true);
    }

    /// Queues a tear-off in place of any other removal. Unless `even_if_lacking`, a client that has
    /// no copy gets none.
    pub(super) fn queue_tear_off(&mut self, bit: u32, page: &Page, even_if_lacking: bool) {
        self.level_copy_removed |= bit & page.flagged(Flag::Preplaced);
        // An unacked despawn may have been lost, so the client may still have a copy.
        let may_have_copy = (self.held | self.removal_unacked) & bit != 0;
        let goes = may_have_copy || even_if_lacking;
        self.destroyed &= !bit;
        assign(&mut self.removing, bit, goes);
        assign(&mut self.torn_off, bit, goes);
    }

    /// Turns waiting tear-offs into despawns, or into nothing where the client can have no copy.
    pub(super) fn recall_tear_off(&mut self, lanes: u32) {
        self.torn_off &= !lanes;
        self.removing &= !lanes | self.held | self.removal_unacked;
    }

    /// As [`recall_tear_off`](Self::recall_tear_off), for events that have run out of time. The
    /// client is allowed to know that they are gone, and may have their objects from the level.
    pub(super) fn expire_tear_off(&mut self, lanes: u32) {
        self.torn_off &= !lanes;
        self.removing &= !lanes | self.held | self.removal_unacked | self.level_copy_removed;
        self.destroyed |= lanes & self.removing;
    }

    /// Has a kept copy sent a spawn if it returns.
    pub(super) fn require_spawn(&mut self, bit: u32) {
        self.confirmed &= !bit;
        self.pending |= bit & self.held;
    }

    /// Takes back the tear-offs of preplaced objects, which only a destruction record may despawn.
    pub(super) fn recall_preplaced_tear_off(&mut self, lanes: u32, page: &Page) {
        self.cancel_removal(lanes);
        self.level_copy_removed &= !lanes;
        self.drop_copy(lanes & (page.ended() | !self.held));
    }

    /// Notes that the client may have lost its copy of a lane, until a spawn is acked again.
    pub(super) fn unconfirm(&mut self, bit: u32) {
        self.confirmed &= !bit;
    }

    /// Notes that the client has no copy of some lanes.
    pub(super) fn drop_copy(&mut self, lanes: u32) {
        self.mark_up_to_date(lanes);
        self.held &= !lanes;
        self.confirmed &= !lanes;
        self.despawn_when_close &= !lanes;
    }

    fn cancel_removal(&mut self, lanes: u32) {
        self.removing &= !lanes;
        self.removal_unacked &= !lanes;
        self.torn_off &= !lanes;
        self.destroyed &= !lanes;
    }

    /// Notes that the client has, or no longer needs, the newest state of some lanes.
    #[inline]
    fn mark_up_to_date(&mut self, lanes: u32) {
        self.stale &= !lanes;
        self.pending &= !lanes;
        self.forced &= !lanes;
        self.fast_stale &= !lanes;
        self.cut_off &= !lanes;
    }
}

/// Transitions that sending causes.
impl Masks {
    /// Books an item. Returns whether it is the first of its spawn or its removal, so that acks of
    /// older items no longer count.
    #[inline(always)]
    pub(super) fn send(
        &mut self,
        bit: u32,
        kind: ItemKind,
        acked: bool,
        in_open_packet: bool,
    ) -> bool {
        self.mark_up_to_date(bit);
        if kind.has_whole_state() && in_open_packet {
            self.in_packet |= bit;
        }
        match kind {
            ItemKind::Update { .. } | ItemKind::FastShared => false,
            ItemKind::Spawn => self.send_spawn(bit, acked),
            ItemKind::Despawn { .. } | ItemKind::TearOff => self.send_removal(bit, acked),
        }
    }

    /// Books the updates of some lanes.
    #[inline(always)]
    pub(super) fn send_updates(&mut self, lanes: u32) {
        debug_assert_eq!(lanes & !(self.scope & self.confirmed), 0, "only a copy can be updated");
        self.mark_up_to_date(lanes);
    }

    fn send_spawn(&mut self, bit: u32, acked: bool) -> bool {
        let is_first = self.held & bit == 0;
        if is_first {
            self.cancel_removal(bit);
            self.held |= bit;
        }
        if !acked {
            self.confirmed |= bit;
        }
        is_first
    }

    fn send_removal(&mut self, bit: u32, acked: bool) -> bool {
        self.drop_copy(bit);
        if !acked {
            self.cancel_removal(bit);
            return false;
        }
        let is_first = self.removal_unacked & bit == 0;
        self.removing &= !bit;
        self.removal_unacked |= bit;
        is_first
    }

    pub(super) fn send_fast(&mut self, bit: u32) {
        self.fast_stale &= !bit;
    }

    pub(super) fn close_packet(&mut self) {
        self.in_packet = 0;
    }

    /// Takes the ack of a spawn or an update.
    pub(super) fn confirm(&mut self, bit: u32) {
        debug_assert!(self.held & bit != 0);
        self.confirmed |= bit;
    }

    /// Takes the ack of a removal.
    pub(super) fn confirm_removal(&mut self, bit: u32) {
        debug_assert!(self.removal_unacked & bit != 0);
        self.cancel_removal(bit);
    }

    /// Makes a lost item pending again. Returns false if it no longer matters.
    pub(super) fn resend(&mut self, bit: u32, is_removal: bool, forced: bool) -> bool {
        if is_removal && self.removal_unacked & bit != 0 {
            self.removing |= bit;
        } else if !is_removal && self.held & bit != 0 {
            self.pending |= bit;
        } else {
            return false;
        }
        if forced {
            self.forced |= bit;
        }
        true
    }
}

impl Masks {
    /// Checks the combinations that hold just after a tick.
    pub(super) fn check(&self, page: &Page) -> Result<(), &'static str> {
        // There is no `..`, so a new mask does not compile until it has its rule here.
        let Self {
            scope,
            held,
            confirmed,
            stale,
            pending,
            quiet,
            forced,
            fast_stale,
            cut_off,
            removing,
            removal_unacked,
            torn_off,
            destroyed,
            despawn_when_close,
            left_behind,
            in_packet,
            left,
            level_copy_removed,
            retained,
        } = *self;
        let removal = removing | removal_unacked;
        let tombstones = page.flagged(Flag::Destroyed);
        check_empty([
            (self.any() & !self.known(), "a bit is left in a lane that is not followed"),
            (self.known() & !page.occupied(), "it remembers an empty lane"),
            (scope & tombstones, "a tombstone is in scope"),
            (scope & !held & !pending, "an object in scope will never be spawned"),
            (confirmed & !held, "a spawn is confirmed that was not sent"),
            (stale & !held, "a copy is stale that the client lacks"),
            (fast_stale & !stale, "a copy is stale only for the fast shared path"),
            (pending & !scope & !held, "an object is pending with no scope and no copy"),
            (quiet & !scope, "an object is quiet out of scope"),
            (forced & !self.in_use(), "nothing is left to force"),
            (cut_off & !pending, "an object is hurried with nothing to send"),
            (removing & scope & held, "a copy in scope is being removed"),
            (removal_unacked & held, "a copy is held after its removal was sent"),
            (torn_off & !removal, "a tear-off has no removal"),
            (torn_off & scope, "a torn-off object is in scope"),
            (destroyed & !removal, "a destruction has no removal"),
            (despawn_when_close & !self.kept(), "only a kept copy waits for a view to be close"),
            (left_behind & (!self.frozen() | removing), "only a frozen copy is left behind"),
            (in_packet, "a packet is still open"),
            (left, "a departure was not reviewed"),
            (level_copy_removed & !page.flagged(Flag::Preplaced), "only a level has level copies"),
            (retained ^ self.in_use() & tombstones, "the wrong tombstones are retained"),
        ])
    }
}
