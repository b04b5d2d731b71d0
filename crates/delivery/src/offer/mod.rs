//! Offering items to the game, within the budget, and taking its answers.

mod budget;
mod client_copy;
mod fast;
mod gate;
mod positions;
mod reader;
mod stack;

use relevancy_index::{ConnectionIndex, Flag, Index, ObjectIndex, Store};

use budget::Budget;
use fast::FastPath;
pub(crate) use gate::{Books, Gate};
use positions::Positions;
pub(crate) use reader::Reader;
use stack::Stack;

use crate::packets::Written;
use crate::schedule::blocking::{self, Blocker};
use crate::schedule::{links, rank};
use crate::state::{Masks, Sending, State, WaitLane};
use crate::{Clock, Context, Item, ItemKind};

/// The fewest items that are worth ranking at a time.
const MIN_BATCH: usize = 16;

/// What has been sent to a client since it connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// The number of items.
    pub items: u64,
    /// Their bytes.
    pub bytes: u64,
    /// The most ticks that one of them waited.
    pub longest_wait: u32,
}

/// The item that the game has yet to answer for.
#[derive(Clone, Copy, Default)]
enum OnOffer {
    #[default]
    Nothing,
    /// The top of the stack, which is plain.
    Plain,
    /// The top of the stack, or the next of the fast shared path.
    Other(WaitLane, ItemKind),
}

/// One tick's items, from the tick until the game has taken them.
#[derive(Default)]
#[repr(C)] // What a plain item needs comes first.
pub(crate) struct Offer {
    stack: Stack,
    budget: Budget,
    on_offer: OnOffer,
    /// The items that the game has taken, which is the best guess at how many it will take next.
    taken: usize,
    items_sent: u64,
    bytes_sent: u64,
    tick: u64,
    /// Whether items are due that are not on the stack.
    has_more: bool,
    is_acked: bool,
    /// Whether anything has been written since the last packet was closed. Only with acks.
    packet_is_open: bool,
    /// The bytes of the packet that is being written, with what has been charged on its tick.
    packet_bytes: u64,

    fast: FastPath,
    positions: Positions,
}

/// The plain items that a loop has sent. They are taken when it ends, even by the game's panic.
struct PlainRun<'a> {
    offer: &'a mut Offer,
    items: usize,
    bytes: u64,
}

impl Drop for PlainRun<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.items > 0 {
            self.offer.take_plain(self.items, self.bytes);
        }
    }
}

impl Offer {
    pub(crate) fn new(is_acked: bool) -> Self {
        Self { is_acked, ..Self::default() }
    }

    /// Starts a tick's offer. The last one has been withdrawn.
    pub(crate) fn open(&mut self, state: &mut State, cx: &Context<'_>, budget: Option<u32>) {
        debug_assert!(!self.has_items() && !self.packet_is_open);
        self.tick = cx.clock.tick();
        self.budget.renew(budget, self.tick);
        self.packet_bytes = 0;
        let wanted = MIN_BATCH.max(std::mem::take(&mut self.taken));
        if !state.waits().is_empty() && self.budget.remains() {
            self.fill_stack(state, cx, wanted);
        }
        // Out of a long backlog, a ranking yields anything up to twice what was wanted.
        self.stack.fit(if self.has_more { 2 * wanted } else { 0 }, cx.index.pools());
        self.fast.open(state, cx.settings.fast_budget, self.tick);
    }

    /// Spends some of the budget on what is no item.
    pub(crate) fn charge(&mut self, bytes: u32, clock: Clock) {
        if self.budget.catch_up(clock.tick()) {
            self.packet_bytes = 0;
        }
        self.budget.spend(bytes.into());
        self.packet_bytes = self.packet_bytes.saturating_add(bytes.into());
    }

    fn fill_stack(&mut self, state: &mut State, cx: &Context<'_>, wanted: usize) {
        rank::first_few(state, cx, wanted, |state, ranked| {
            self.has_more = ranked.has_more();
            self.stack.push_ranked(state, cx.index, ranked.items());
        });
    }

    #[inline]
    fn withdraw(&mut self) {
        self.stack.clear();
        self.has_more = false;
        self.fast.clear();
        self.retract_item();
    }

    /// Takes back the item on offer, since what goes next may have changed.
    #[inline]
    fn retract_item(&mut self) {
        self.on_offer = OnOffer::Nothing;
        self.positions.invalidate();
    }

    /// Invalidates the cached item kinds. The item on offer keeps the kind that the game was told.
    fn invalidate(&mut self, state: &State, clock: Clock) {
        if let Some((at, kind)) = self.item_on_offer(state, clock) {
            self.on_offer = OnOffer::Other(at, kind);
        }
        self.stack.invalidate();
        self.positions.invalidate();
    }

    fn item_on_offer(&self, state: &State, clock: Clock) -> Option<(WaitLane, ItemKind)> {
        match self.on_offer {
            OnOffer::Nothing => None,
            OnOffer::Plain => self.stack.peek().map(|top| (top.at(), state.kind(top.at(), clock))),
            OnOffer::Other(at, kind) => Some((at, kind)),
        }
    }

    #[inline]
    pub(crate) fn is_acked(&self) -> bool {
        self.is_acked
    }

    #[inline]
    pub(crate) fn packet_is_open(&self) -> bool {
        self.packet_is_open
    }

    #[inline]
    pub(crate) fn has_items(&self) -> bool {
        !self.stack.is_empty() || self.has_more || !self.fast.queue().is_empty()
    }

    /// Whether the next tick has a debt to pay off, or a packet to close.
    #[inline]
    pub(crate) fn is_busy(&self) -> bool {
        self.budget.is_in_debt() || self.fast.is_in_debt() || self.packet_is_open
    }

    #[inline(always)]
    pub(crate) fn next_plain(
        &mut self,
        index: &Index,
        clock: Clock,
        to: ConnectionIndex,
    ) -> Option<Item> {
        let entry = self.stack.peek().filter(|_| self.budget.remains())?;
        let kind = entry.kind(clock)?;
        self.on_offer = OnOffer::Plain;
        Some(Item::new(index, to, entry.slot(), kind, entry.tier()))
    }

    #[inline]
    pub(crate) fn is_exhausted(&self) -> bool {
        let has_due = self.budget.remains() && (!self.stack.is_empty() || self.has_more);
        !has_due && self.fast.queue().is_empty() && matches!(self.on_offer, OnOffer::Nothing)
    }

    /// In a function of its own, the loop's state stays in registers.
    #[inline(never)]
    pub(crate) fn offer_plain(
        &mut self,
        index: &Index,
        clock: Clock,
        to: ConnectionIndex,
        mut write: impl FnMut(Item) -> Option<u32>,
    ) -> Option<Item> {
        let mut run = PlainRun { offer: self, items: 0, bytes: 0 };
        let allowance = run.offer.budget.left();
        for entry in run.offer.stack.remaining().iter().rev() {
            let kind = entry.kind(clock).filter(|_| run.bytes < allowance)?;
            let item = Item::new(index, to, entry.slot(), kind, entry.tier());
            let Some(bytes) = write(item) else {
                drop(run);
                self.on_offer = OnOffer::Plain;
                return Some(item);
            };
            run.items += 1;
            run.bytes += u64::from(bytes);
        }
        None
    }

    #[inline(always)]
    pub(crate) fn sent_plain(&mut self, bytes: u32) -> bool {
        let OnOffer::Plain = self.on_offer else { return false };
        self.take_plain(1, bytes.into());
        true
    }

    /// Takes the top entries, which are plain, as sent.
    #[inline(always)]
    fn take_plain(&mut self, items: usize, bytes: u64) {
        self.on_offer = OnOffer::Nothing;
        self.stack.pop_sent(items);
        self.taken += items;
        self.budget.spend(bytes);
        self.count_sent(items, bytes);
    }

    #[inline(always)]
    fn count_sent(&mut self, items: usize, bytes: u64) {
        self.items_sent += items as u64;
        self.bytes_sent = self.bytes_sent.saturating_add(bytes);
        self.packet_bytes = self.packet_bytes.saturating_add(bytes);
        self.packet_is_open = self.is_acked;
    }

    pub(crate) fn next_item(&mut self, gate: &mut Gate, cx: &Context<'_>) -> Option<Item> {
        let (at, kind) = match self.on_offer {
            // The game may have written it already, whatever has been acked or forced since. Only a
            // charge that spends the budget takes it back.
            OnOffer::Other(at, kind) if self.budget.remains() || kind == ItemKind::FastShared => {
                (at, kind)
            }
            OnOffer::Nothing | OnOffer::Plain | OnOffer::Other(..) => self.find_next(gate, cx)?,
        };
        self.on_offer = OnOffer::Other(at, kind);
        let state = &gate.for_top_item().state;
        Some(Item::new(cx.index, cx.connection, state.slot(at), kind, state.tier(at, kind)))
    }

    fn find_next(&mut self, gate: &mut Gate, cx: &Context<'_>) -> Option<(WaitLane, ItemKind)> {
        self.retract_item();
        let due = self.next_due(gate, cx);
        if due.is_some() || self.fast.queue().is_empty() {
            return due;
        }
        let state = &gate.book(self, cx.clock).state;
        Some((self.fast.peek(state)?, ItemKind::FastShared))
    }

    /// Works through the stack until its top may go.
    #[inline]
    fn next_due(&mut self, gate: &mut Gate, cx: &Context<'_>) -> Option<(WaitLane, ItemKind)> {
        while self.budget.remains() {
            let Some(at) = self.stack.peek().map(|top| top.at()) else {
                if !self.has_more {
                    break;
                }
                // The batches grow fast, so that a game that takes everything needs few rankings.
                let state = &mut gate.book(self, cx.clock).state;
                self.fill_stack(state, cx, MIN_BATCH.max(3 * self.taken));
                continue;
            };
            let state = &mut gate.for_top_item().state;
            let schedule = state.wait(at).schedule();
            if !at.is_in(schedule.due()) {
                // It has gone along with an object that it is linked to, or is no longer needed.
                self.stack.pop();
            } else if !at.is_in(schedule.ordered()) {
                self.stack.pop();
                let state = &mut gate.book(self, cx.clock).state;
                links::order(state, cx, at, |state, items| self.stack.push_linked(state, items));
            } else {
                let kind = state.kind(at, cx.clock);
                if blocking::blocker(state, cx, at, kind).is_none() {
                    return Some((at, kind));
                }
                state.schedule_mut(at).block(at.bit());
                self.stack.pop();
            }
        }
        None
    }

    /// Takes the item on offer off its stack.
    fn take_item(&mut self, state: &State, clock: Clock) -> Option<(WaitLane, ItemKind)> {
        let item = self.item_on_offer(state, clock);
        self.on_offer = OnOffer::Nothing;
        let (at, kind) = item?;
        if kind == ItemKind::FastShared {
            self.fast.pop();
        } else {
            self.stack.pop();
            self.taken += 1;
        }
        Some((at, kind))
    }

    pub(crate) fn sent(&mut self, gate: &mut Gate, cx: &Context<'_>, bytes: u32) -> bool {
        // Receipts are kept in the order of their packets, so the earlier items get theirs first.
        let Books { state, packets } =
            if self.is_acked { gate.book(self, cx.clock) } else { gate.for_top_item() };
        let Some((at, kind)) = self.take_item(state, cx.clock) else { return false };
        self.count_sent(1, bytes.into());
        let slot = state.slot(at);
        if kind == ItemKind::FastShared {
            self.fast.note_sent(slot, bytes);
            state.book_fast(cx, at);
            return true;
        }
        self.budget.spend(bytes.into());
        let sending = Sending { on: cx.clock.now(), in_open_packet: self.is_acked };
        state.book(at, kind, sending, |receipt| packets.push(receipt));
        let page = cx.page(slot.page());
        if slot.is_in(page.linked()) {
            let object = page.object(slot.lane());
            let next = self.stack.remaining().iter().rev().map(|entry| entry.at());
            links::note_sent(state, cx, object, next);
            if matches!(kind, ItemKind::Despawn { .. }) && slot.is_in(page.flagged(Flag::Leads)) {
                state.note_parent_despawned(cx, object);
            }
        }
        true
    }

    pub(crate) fn skip(&mut self, gate: &mut Gate, cx: &Context<'_>) -> bool {
        let state = &mut gate.for_top_item().state;
        let Some((at, kind)) = self.take_item(state, cx.clock) else { return false };
        let schedule = state.schedule_mut(at);
        schedule.skip(at.bit());
        if kind != ItemKind::FastShared {
            schedule.cancel(at.bit());
        }
        true
    }

    /// Forces an object's spawn, and has all that is due ranked again.
    pub(crate) fn force_spawn(&mut self, gate: &mut Gate, cx: &Context<'_>, object: ObjectIndex) {
        if gate.book(self, cx.clock).state.rows().test(cx.index.slot(object), Masks::forced) {
            return;
        }
        let state = &mut gate.open(self, cx.clock).state;
        state.force_spawn(cx, object);
        // The game may be writing the item on offer, so that one stays on top, with what follows it.
        let writing = match self.on_offer {
            OnOffer::Other(_, ItemKind::FastShared) | OnOffer::Nothing | OnOffer::Plain => None,
            OnOffer::Other(at, _) => Some(at),
        };
        for entry in self.stack.remaining() {
            state.schedule_mut(entry.at()).set_ordered(entry.at().bit(), false);
        }
        self.stack.clear();
        if let Some(writing) = writing {
            let rest = links::rest_of_run(state, cx, writing);
            self.stack.push_linked(state, &rest);
        }
        self.has_more = true;
    }

    /// Makes an object's item the next one, if it is due.
    pub(crate) fn put_first(&mut self, gate: &mut Gate, cx: &Context<'_>, object: ObjectIndex) {
        let state = &mut gate.open(self, cx.clock).state;
        self.retract_item();
        let Some(at) = state.find_wait(cx.index.slot(object)) else { return };
        let is_due = |state: &State, at: WaitLane| at.is_in(state.wait(at).schedule().due());
        state.schedule_mut(at).unblock(at.bit());
        // A follower that its pace holds back becomes due when its leader is put in order.
        let leaders = cx.index.leaders(cx.index.root(object)).filter(|_| !is_due(state, at));
        let leaders = leaders.filter_map(|leader| state.find_wait(cx.index.slot(leader)));
        for first in leaders.chain([at]).collect::<Vec<_>>() {
            if is_due(state, first) {
                links::order(state, cx, first, |state, items| self.stack.push_linked(state, items));
            }
        }
        if !is_due(state, at) {
            return self.fast.put_first(at);
        }
        self.stack.push_linked(state, &[at]);
        // Release 0.1.0 did not hold a spawn back until those that go before it had arrived.
        let kind = state.kind(at, cx.clock);
        if let Some(Blocker::Predecessor(_)) = blocking::blocker(state, cx, at, kind) {
            self.on_offer = OnOffer::Other(at, kind);
        }
    }

    /// Ends the packet being written, and describes it unless it is empty.
    #[inline]
    pub(crate) fn end_packet(&mut self) -> Option<Written> {
        if !std::mem::take(&mut self.packet_is_open) {
            return None;
        }
        let bytes = u32::try_from(std::mem::take(&mut self.packet_bytes)).unwrap_or(u32::MAX);
        Some(Written { on: self.tick, bytes })
    }

    #[inline]
    pub(crate) fn close_packet(&mut self, gate: &mut Gate) -> Option<u64> {
        // A subobject's spawn may have been offered only because its parent's is in this packet.
        self.retract_item();
        let written = self.end_packet()?;
        let Books { state, packets } = gate.for_top_item();
        Some(packets.close(state, written, self.stack.close_packet()))
    }

    #[inline]
    pub(crate) fn prefetch_stack(&self) {
        self.stack.prefetch();
    }

    #[inline]
    pub(crate) fn prefetch_items(&self, store: &Store) {
        for entry in self.stack.remaining().iter().rev().take(128) {
            store[entry.slot().page()].prefetch_identity(entry.slot().lane());
        }
    }
}
