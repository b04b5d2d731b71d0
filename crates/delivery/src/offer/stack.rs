//! The items that come next, in order.

use relevancy_index::{Index, PooledVec, Pools, Slot, prefetch_lines};

use crate::clock::Stamp;
use crate::state::{State, WaitLane};
use crate::{Clock, DespawnReason, ItemKind};

/// The longest stack in which a spawn or a despawn can be plain. While one is unbooked, asking what
/// the client holds takes a scan of the stack.
const MAX_SCANNED: usize = 256;

/// The kinds of item that can be offered without their row: those that wait for no other, and that
/// no other waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Plain {
    Update,
    Spawn,
    OutOfScope,
    Destroyed,
}

/// An item in line.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    at: WaitLane,
    slot: Slot,
    /// The `since` of a plain update.
    since: Stamp,
    /// The tier of a plain item.
    tier: u8,
    /// Absent if its row has to say what it is, and whether it may go. An entry that has been taken
    /// has one exactly while it is sent and unbooked.
    plain: Option<Plain>,
    /// Whether a packet was closed just after it was taken.
    ends_packet: bool,
}

impl Entry {
    /// An entry that is plain if it can be. With `updates_only`, no spawn or despawn is.
    ///
    /// It is at tier 0, so in a game with tiers [`apply_tier`](Self::apply_tier) must follow.
    #[inline(always)]
    fn new(state: &State, at: WaitLane, updates_only: bool) -> Self {
        let wait = state.wait(at);
        let masks = state.masks(at);
        let plain = if !at.is_in(wait.schedule().unlinked() & wait.schedule().ordered()) {
            None
        } else if at.is_in(masks.scope() & masks.confirmed()) {
            Some(Plain::Update)
        } else if updates_only || at.is_in(masks.torn_off() | masks.level_copy_removed()) {
            None
        } else if at.is_in(masks.scope()) {
            Some(Plain::Spawn)
        } else if at.is_in(masks.destroyed()) {
            Some(Plain::Destroyed)
        } else {
            Some(Plain::OutOfScope)
        };
        let since = state.rows().since(wait.row(), at.lane());
        Self { plain, since, ..Self::not_plain(state, at) }
    }

    /// Completes a new entry, in a game with tiers.
    #[inline]
    fn apply_tier(&mut self, state: &State) {
        let (since, tier) = state.rows().since_and_tier(state.wait(self.at).row(), self.at.lane());
        self.since = since;
        self.tier = if self.at.is_in(state.masks(self.at).scope()) { tier } else { 0 };
    }

    #[inline(always)]
    fn not_plain(state: &State, at: WaitLane) -> Self {
        Self { at, slot: state.slot(at), since: 0, tier: 0, plain: None, ends_packet: false }
    }

    #[inline(always)]
    pub(super) fn at(&self) -> WaitLane {
        self.at
    }

    #[inline(always)]
    pub(super) fn slot(&self) -> Slot {
        self.slot
    }

    #[inline(always)]
    pub(super) fn tier(&self) -> u8 {
        self.tier
    }

    /// Its kind, if it is plain.
    #[inline(always)]
    pub(super) fn kind(&self, clock: Clock) -> Option<ItemKind> {
        // Most items are updates, and one predictable branch beats a jump table.
        if self.is_plain_update() {
            return Some(ItemKind::Update { since: clock.tick_of(self.since) });
        }
        self.spawn_or_despawn()
    }

    #[inline(always)]
    pub(super) fn is_plain_update(&self) -> bool {
        self.plain == Some(Plain::Update)
    }

    /// Its kind, if it is plain and not an update.
    #[inline(always)]
    pub(super) fn spawn_or_despawn(&self) -> Option<ItemKind> {
        match self.plain? {
            Plain::Update => None,
            Plain::Spawn => Some(ItemKind::Spawn),
            Plain::OutOfScope => Some(ItemKind::Despawn { reason: DespawnReason::OutOfScope }),
            Plain::Destroyed => Some(ItemKind::Despawn { reason: DespawnReason::Destroyed }),
        }
    }
}

/// The next few items. A plain one stays here once it is sent, until it is booked.
#[derive(Default)]
pub(super) struct Stack {
    /// Those below `top` are to come, the highest first. The rest have been taken.
    entries: PooledVec<Entry>,
    top: usize,
    /// So many of those that have been taken, counted from the first, went in closed packets.
    closed: usize,
    /// Whether any entry may be a plain spawn or despawn.
    any_spawn_or_despawn: bool,
}

/// The entries that have been taken since the last booking.
#[derive(Clone, Copy, Default)]
pub(super) struct Taken<'a> {
    /// The last of each went first.
    in_closed_packets: &'a [Entry],
    others: &'a [Entry],
    any_spawn_or_despawn: bool,
}

impl<'a> Taken<'a> {
    /// The entries of each packet, oldest first, with whether it has been closed. On a reliable link
    /// they are all in one open packet.
    #[inline(always)]
    pub(super) fn packets(self) -> impl Iterator<Item = (&'a [Entry], bool)> {
        let closed = self.in_closed_packets.chunk_by(|_, earlier| !earlier.ends_packet).rev();
        closed.map(|entries| (entries, true)).chain([(self.others, false)])
    }

    /// Those that have been sent and not booked, with whether their packet has been closed.
    pub(super) fn unbooked(self) -> impl Iterator<Item = (&'a Entry, bool)> {
        let closed = self.in_closed_packets.iter().map(|entry| (entry, true));
        let others = self.others.iter().map(|entry| (entry, false));
        closed.chain(others).filter(|(entry, _)| entry.plain.is_some())
    }

    /// Whether any of them may be an unbooked spawn or despawn.
    #[inline(always)]
    pub(super) fn any_spawn_or_despawn(self) -> bool {
        self.any_spawn_or_despawn
    }

    /// The kind of a slot's unbooked item, unless that is an update, and whether its packet has
    /// been closed.
    pub(super) fn spawn_or_despawn(self, slot: Slot) -> Option<(ItemKind, bool)> {
        if !self.any_spawn_or_despawn {
            return None;
        }
        let (entry, is_closed) = self.unbooked().find(|(entry, _)| entry.slot == slot)?;
        Some((entry.spawn_or_despawn()?, is_closed))
    }
}

impl Stack {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.top == 0
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<&Entry> {
        // On an empty stack the index wraps, so one bounds check serves for both tests.
        self.entries.get(self.top.wrapping_sub(1))
    }

    /// Takes the top entry, which the caller has booked or passed over.
    #[inline]
    pub(super) fn pop(&mut self) {
        if let Some(top) = self.top.checked_sub(1) {
            self.entries[top].plain = None;
            self.top = top;
        }
    }

    /// Takes the top entries, which are plain, as sent.
    #[inline]
    pub(super) fn pop_sent(&mut self, count: usize) {
        debug_assert!(self.remaining()[self.top - count..].iter().all(|it| it.plain.is_some()));
        self.top -= count;
    }

    /// The entries to come. The last goes first.
    #[inline]
    pub(super) fn remaining(&self) -> &[Entry] {
        &self.entries[..self.top]
    }

    #[inline]
    pub(super) fn any_taken(&self) -> bool {
        self.top < self.entries.len()
    }

    #[inline]
    pub(super) fn taken(&self) -> Taken<'_> {
        let taken = &self.entries[self.top..];
        let (others, in_closed_packets) = taken.split_at(taken.len() - self.closed);
        let any_spawn_or_despawn = self.any_spawn_or_despawn;
        Taken { in_closed_packets, others, any_spawn_or_despawn }
    }

    /// Notes that a packet is being closed, and returns the number of its items that are unbooked.
    #[inline]
    pub(super) fn close_packet(&mut self) -> usize {
        let unbooked = self.taken().others.iter().filter(|entry| entry.plain.is_some()).count();
        if let Some(last) = self.entries.get_mut(self.top) {
            last.ends_packet = true;
        }
        self.closed = self.entries.len() - self.top;
        unbooked
    }

    /// Drops the entries that have been taken, once they are booked.
    #[inline]
    pub(super) fn drop_taken(&mut self) {
        self.entries.truncate(self.top);
        self.closed = 0;
        self.any_spawn_or_despawn &= self.top > 0;
    }

    /// Invalidates the cached item kinds. Call it before changing a row.
    pub(super) fn invalidate(&mut self) {
        for entry in &mut self.entries[..self.top] {
            entry.plain = None;
        }
    }

    /// Pushes items that are in the order of their rank, most urgent first.
    #[inline]
    pub(super) fn push_ranked(
        &mut self,
        state: &State,
        index: &Index,
        items: impl DoubleEndedIterator<Item = WaitLane> + ExactSizeIterator,
    ) {
        // Near a stall a spawn may have to wait, and each despawn must be counted at once.
        let may_stall = state.rows().is_acked() && state.may_stall(index);
        let updates_only = items.len() > MAX_SCANNED || may_stall;
        let first = self.entries.len();
        self.push(items.rev().map(move |at| Entry::new(state, at, updates_only)));
        let pushed = &mut self.entries[first..];
        self.any_spawn_or_despawn |= !updates_only && !pushed.iter().all(Entry::is_plain_update);
        if state.rows().has_tiers() {
            pushed.iter_mut().for_each(|entry| entry.apply_tier(state));
        }
    }

    /// Pushes linked items, of which the first is to go first.
    pub(super) fn push_linked(&mut self, state: &State, items: &[WaitLane]) {
        self.push(items.iter().rev().map(|&at| Entry::not_plain(state, at)));
    }

    #[inline]
    fn push(&mut self, entries: impl ExactSizeIterator<Item = Entry>) {
        debug_assert_eq!(self.top, self.entries.len(), "what was taken must be drained first");
        self.entries.extend(entries);
        self.top = self.entries.len();
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        debug_assert!(self.taken().unbooked().next().is_none(), "an item would never be booked");
        self.top = 0;
        self.drop_taken();
    }

    #[inline]
    pub(super) fn fit(&mut self, room: usize, pools: &Pools) {
        self.entries.fit_to(room.max(self.entries.len()), pools);
    }

    #[inline]
    pub(super) fn prefetch(&self) {
        prefetch_lines(&self.entries, 32);
    }
}
