//! One client's ledger: its parts, and the order of a tick.

use relevancy_index::{
    Connection, ConnectionIndex, Dirty, Index, ObjectId, ObjectIndex, PageId, Slot, Store,
};
use smallvec::SmallVec;

use crate::offer::{Books, Gate, Offer, Reader};
use crate::{
    Clock, Context, CreditKind, Delivery, Item, LinkStats, PageDetail, Report, Retention,
    SendStatus, Settings, Traffic,
};
use crate::{schedule, status};

/// What one client holds, and what it is still to be sent.
///
/// A tick takes a [`Turn`] on it. The game then takes items, and reports acks.
#[repr(C)] // Keeps what an outbox reads in the first cache lines.
pub struct Ledger {
    offer: Offer,
    gate: Gate,
}

/// A ledger's part of one tick: first the new scope, then [`finish`](Self::finish).
#[must_use]
pub struct Turn<'a> {
    offer: &'a mut Offer,
    books: &'a mut Books,
    cx: &'a Context<'a>,
    /// The lanes whose objects the client has from the level, and meets on this tick.
    from_level: SmallVec<[(PageId, u32); 8]>,
}

impl Turn<'_> {
    /// Takes the new scope of a page.
    #[inline]
    pub fn set_scope(&mut self, page: PageId, scope: u32) {
        let from_level = self.books.state.set_scope(self.cx, page, scope);
        if from_level != 0 && self.offer.is_acked() {
            self.from_level.push((page, from_level));
        }
    }

    /// Takes the emitted objects of a page that would have been in its new scope.
    pub fn reach(&mut self, page: PageId, lanes: u32) {
        // They enter and leave at once, and so are torn off like any that have just left.
        let scope = self.books.state.scope_in(page);
        self.set_scope(page, scope | lanes);
        self.set_scope(page, scope);
    }

    /// Takes how much of some objects the client is to get, after the new scope. Once a game uses
    /// tiers or quiet lingering, this must cover every object that enters.
    pub fn set_detail(&mut self, detail: &PageDetail) {
        self.books.state.set_detail(self.cx, detail);
    }

    /// Has the next item of an object in scope go ahead of ordinary ones, if it needs any now.
    pub fn hurry(&mut self, slot: Slot) {
        self.books.state.hurry(self.cx, slot);
    }

    /// Tells the client of the destruction records in some lanes that it is close to.
    pub fn note_close_records(&mut self, page: PageId, close: u32) {
        self.books.state.note_close_records(self.cx, page, close);
    }

    /// Decides what is to be offered on this tick, and in which order.
    ///
    /// `retentions` gets each tombstone that this client starts or stops needing. `next` is the
    /// ledger whose turn is next, if it is worth prefetching.
    pub fn finish(
        self,
        dirty: Dirty,
        targets: &[ObjectId],
        retentions: &mut Vec<Retention>,
        next: Option<&Ledger>,
    ) {
        let Self { offer, books: Books { state, packets }, cx, mut from_level } = self;
        let next = next.map(|next| next.gate.prefetcher());
        if !from_level.is_empty() {
            // The receipts of an object that had such a lane before must not count for the new one.
            from_level.sort_unstable();
            packets.forward_receipts(|slot| {
                let found = from_level.binary_search_by_key(&slot.page(), |&(page, _)| page);
                (!found.is_ok_and(|at| slot.is_in(from_level[at].1))).then_some(slot)
            });
        }
        if offer.is_acked() {
            if let Some(written) = offer.end_packet() {
                packets.close(state, written, 0);
            }
            packets.tick(state, cx);
        }
        state.take_changes(cx, next);
        state.review_departures(cx, dirty);
        state.clean_up(cx, retentions);
        schedule::find_due(state, cx, targets, next);
        offer.open(state, cx, packets.link().budget(&cx.index.connections()[cx.connection]));
    }
}

impl Ledger {
    /// The ledger of a client that has nothing, or `None` if the game does its own sending.
    pub fn new(delivery: Delivery, credit: CreditKind) -> Option<Self> {
        let acked = match delivery {
            Delivery::Reliable => false,
            Delivery::Acked => true,
            Delivery::Off => return None,
        };
        Some(Self { offer: Offer::new(acked), gate: Gate::new(acked, credit) })
    }

    /// A reader for the questions whose answer no report changes.
    #[inline]
    fn read(&self) -> Reader<'_> {
        self.gate.read_without_reports(&self.offer)
    }

    fn read_with_reports(&self, clock: Clock) -> Reader<'_> {
        self.gate.read(&self.offer, clock)
    }

    /// Books what the last tick sent, and follows the objects that have gone to other pages.
    #[inline]
    pub fn begin_tick<'a>(&'a mut self, cx: &'a Context<'a>) -> Turn<'a> {
        let books = self.gate.open_and_withdraw(&mut self.offer, cx.clock);
        books.state.follow_relocations(cx, |state| {
            books.packets.forward_receipts(|slot| state.forwarded(cx.index.store(), slot));
        });
        books.state.keep_tiers(cx);
        Turn { offer: &mut self.offer, books, cx, from_level: SmallVec::new() }
    }

    /// Moves every stamp back, as [`Clock::advance_to`] asks.
    pub fn rebase(&mut self, shift: u32) {
        self.gate.rebase(shift);
    }

    /// Forgets what the client holds, as if it had just connected with the present scope.
    pub fn resync(&mut self, cx: &Context<'_>) {
        let books = self.gate.open_and_withdraw(&mut self.offer, cx.clock);
        books.packets.abandon(self.offer.end_packet().is_some());
        books.state.resync(cx);
    }

    /// Whether the next tick has work here even if nothing changes.
    pub fn is_busy(&self) -> bool {
        self.offer.is_busy() || self.read().is_busy()
    }

    /// The tick on which a packet times out, if any is in flight.
    #[inline]
    pub fn next_timeout(&self, settings: &Settings) -> Option<u64> {
        self.offer.is_acked().then(|| self.gate.packets().deadline(settings.ack_timeout))?
    }

    /// The number of pages in which something waits.
    pub fn workload(&self) -> usize {
        self.read().wait_count()
    }

    /// The pages that it has rows for.
    pub fn pages(&self) -> &[PageId] {
        self.read().pages()
    }

    /// Checks the ledger against itself, the store and the connection's scope, just after a tick.
    pub fn check(
        &self,
        index: &Index,
        scope: impl Iterator<Item = (PageId, u32)>,
    ) -> Result<(), String> {
        self.gate.check(&self.offer, index, scope)
    }

    // Offering items.

    /// Applies the reports so far. After any report, call it before an item is offered or answered
    /// for, and before a packet is closed.
    #[inline]
    pub fn catch_up(&mut self, clock: Clock) {
        if self.offer.is_acked() && self.gate.has_reports() {
            self.gate.open(&mut self.offer, clock);
        }
    }

    /// Whether [`next_item`](Self::next_item) may have anything.
    pub fn has_offer(&self) -> bool {
        self.offer.has_items()
    }

    /// The next item, if it is plain. It needs no [`Context`], which takes time to build.
    #[inline(always)]
    pub fn next_plain(&mut self, index: &Index, clock: Clock, to: ConnectionIndex) -> Option<Item> {
        debug_assert!(!self.gate.has_reports(), "a report may have changed the item");
        self.offer.next_plain(index, clock, to)
    }

    /// As [`sent`](Self::sent) for an item from [`next_plain`](Self::next_plain). For any other it
    /// does nothing, and returns false.
    #[inline(always)]
    pub fn sent_plain(&mut self, bytes: u32) -> bool {
        self.offer.sent_plain(bytes)
    }

    /// Offers the plain items that come next to `write`, which returns the bytes that it wrote. If
    /// it declines one, that stays on offer and is returned.
    #[inline(always)]
    pub fn offer_plain(
        &mut self,
        index: &Index,
        clock: Clock,
        to: ConnectionIndex,
        write: impl FnMut(Item) -> Option<u32>,
    ) -> Option<Item> {
        debug_assert!(!self.gate.has_reports(), "a report may have changed the items");
        self.offer.offer_plain(index, clock, to, write)
    }

    /// Whether [`next_item`](Self::next_item) is sure to have nothing more on this tick.
    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.offer.is_exhausted()
    }

    /// The item to write next. It stays the same until it is sent or skipped.
    pub fn next_item(&mut self, cx: &Context<'_>) -> Option<Item> {
        self.offer.next_item(&mut self.gate, cx)
    }

    /// Records that the item on offer was written. Returns whether there was one.
    pub fn sent(&mut self, cx: &Context<'_>, bytes: u32) -> bool {
        self.offer.sent(&mut self.gate, cx, bytes)
    }

    /// Passes over the item on offer, which stays pending. Returns whether there was one.
    pub fn skip(&mut self, cx: &Context<'_>) -> bool {
        self.offer.skip(&mut self.gate, cx)
    }

    /// Spends some of the budget on what is no item.
    pub fn charge(&mut self, cx: &Context<'_>, bytes: u32) {
        self.offer.charge(bytes, cx.clock);
    }

    /// Forces the spawn of an object that waits for one, on this very tick if there is budget left.
    pub fn force_spawn(&mut self, cx: &Context<'_>, object: ObjectIndex) {
        self.offer.force_spawn(&mut self.gate, cx, object);
    }

    /// Makes an object's item the next one, if it is due. It is for following a recording.
    pub fn put_first(&mut self, cx: &Context<'_>, object: ObjectIndex) {
        self.offer.put_first(&mut self.gate, cx, object);
    }

    // Packets.

    /// The id that the packet being written will have.
    #[inline]
    pub fn open_packet_id(&self) -> u64 {
        self.gate.packets().next_id()
    }

    /// Ends the packet being written, and returns its id unless it is empty.
    #[inline]
    pub fn close_packet(&mut self, clock: Clock) -> Option<u64> {
        let id = self.offer.close_packet(&mut self.gate)?;
        if let Some(oldest) = self.gate.packets().surplus() {
            self.report(clock, Report::Lost(oldest));
            self.catch_up(clock);
        }
        Some(id)
    }

    /// Takes a report, on a link with acks. Only the first that speaks of a packet counts.
    #[inline]
    pub fn report(&mut self, clock: Clock, report: Report) {
        debug_assert!(self.offer.is_acked());
        // On a link that is faster than a tick, an ack comes before the tick has closed its packet.
        // Only an ack shows that the packet has gone out. After a loss the game may still be writing it.
        if self.offer.packet_is_open() && report.acks_as_newest(self.open_packet_id()) {
            self.catch_up(clock);
            self.close_packet(clock);
        }
        self.gate.queue(&mut self.offer, clock, report);
    }

    // Questions.

    /// Where the object in a slot stands.
    pub fn status(&self, cx: &Context<'_>, slot: Slot) -> SendStatus {
        status::of(self.read_with_reports(cx.clock), cx, slot)
    }

    /// Whether the client has the object in a slot, if all that was sent arrives.
    pub fn holds(&self, index: &Index, to: ConnectionIndex, slot: Slot) -> bool {
        self.read().copy(index, to, slot).is_held()
    }

    /// Whether the client is sure to have it by the time that it applies the open packet.
    pub fn surely_holds(&self, index: &Index, to: ConnectionIndex, slot: Slot) -> bool {
        debug_assert!(!self.gate.has_reports(), "an ack may have changed the answer");
        self.read().copy(index, to, slot).is_surely_held()
    }

    /// Whether the object in a slot is in scope, and its spawn has yet to be sent or was lost.
    pub fn awaits_spawn(&self, index: &Index, to: ConnectionIndex, slot: Slot) -> bool {
        debug_assert!(!self.gate.has_reports(), "a loss may have changed the answer");
        self.read().copy(index, to, slot).awaits_spawn()
    }

    /// Whether the client owes so many acks for despawns that it gets no spawn, or has missed so
    /// many packets that it can take no more.
    pub fn is_stalled(&self, index: &Index, clock: Clock) -> bool {
        // A report can only end a stall, so a game may ask on every tick without a preview.
        self.read().is_stalled(index) && self.read_with_reports(clock).is_stalled(index)
    }

    /// The state of the link to a connection, as of the last tick.
    pub fn link(&self, connection: &Connection) -> LinkStats {
        self.gate.packets().link().stats(connection)
    }

    /// The slots of the objects that need an item.
    pub fn pending(&self, clock: Clock) -> impl Iterator<Item = Slot> {
        self.read_with_reports(clock).outstanding()
    }

    /// The slots of the objects that may be offered on the fast shared path.
    pub fn fast_slots(&self) -> impl Iterator<Item = Slot> {
        self.read().fast_slots()
    }

    /// The slots of the copies that are out of scope and stay on the client.
    pub fn kept(&self) -> impl Iterator<Item = Slot> {
        self.read().kept()
    }

    /// The slots of the tombstones that this client needs.
    pub fn retained(&self) -> impl Iterator<Item = Slot> {
        self.read().retained()
    }

    /// What has been sent. The longest wait also counts the items that are due and unsent.
    pub fn traffic(&self, clock: Clock) -> Traffic {
        self.read_with_reports(clock).traffic(clock)
    }

    // Prefetching, in the order in which a turn needs the memory.

    /// Prefetches its own fields that only acks need. It reads nothing.
    #[inline]
    pub fn prefetch_link(&self) {
        self.gate.prefetch_link();
    }

    /// Prefetches the lists that a tick starts with.
    #[inline]
    pub fn prefetch_tables(&self) {
        if self.offer.is_acked() {
            self.gate.packets().prefetch_oldest();
        }
        self.gate.prefetcher().tables();
        self.offer.prefetch_stack();
    }

    /// Prefetches the rows and pages in which something waited on the last tick, as it will again.
    #[inline]
    pub fn prefetch_pages(&self, store: &Store) {
        self.gate.prefetcher().waiting_pages(store);
    }

    /// Prefetches the list that an outbox starts with.
    #[inline]
    pub fn prefetch_stack(&self) {
        self.offer.prefetch_stack();
    }

    /// Prefetches the handles and keys of the first items.
    #[inline]
    pub fn prefetch_items(&self, store: &Store) {
        self.offer.prefetch_items(store);
    }
}
