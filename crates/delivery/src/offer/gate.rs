//! The one way to a client's state, which hides that items are booked late.
//!
//! By the time that a game takes a connection's items, the tick has long since left that
//! connection's rows, and they are out of the cache. So a plain item carries all that offering it
//! needs, and stays on the stack once sent, until something has to load the rows anyway.
//!
//! In between, the rows are behind the truth. So outside this folder they can be reached only
//! through [`Gate::open`], which books first, or through a [`Reader`], which looks at the stack too.

use relevancy_bitset::ones;
use relevancy_index::{ConnectionIndex, Index, PageId, Slot};

use super::client_copy::ClientCopy;
use super::{Offer, Traffic};
use crate::packets::Packets;
use crate::schedule::rank;
use crate::state::{Masks, Prefetcher, State, WaitLane};
use crate::{Clock, Context};

/// All that a sent item is booked in.
#[repr(C)] // A reliable link never reads the packets.
pub(crate) struct Books {
    pub(crate) state: State,
    pub(crate) packets: Packets,
}

pub(crate) struct Gate(Books);

impl Gate {
    pub(crate) fn new(acked: bool) -> Self {
        Self(Books { state: State::new(acked), packets: Packets::default() })
    }

    /// The books, up to date, for a change in the middle of an offer. The offer goes on, and reads
    /// each item's row again.
    pub(crate) fn open(&mut self, offer: &mut Offer, cx: &Context<'_>) -> &mut Books {
        let books = self.book(offer, cx);
        offer.invalidate(&books.state, cx.clock);
        books
    }

    /// The books, up to date, for a change that ends the offer.
    #[inline]
    pub(crate) fn open_and_withdraw(&mut self, offer: &mut Offer, cx: &Context<'_>) -> &mut Books {
        let books = self.book(offer, cx);
        offer.withdraw();
        books
    }

    /// The books, up to date, for a change that alters the kind of no plain item.
    #[inline]
    pub(super) fn book(&mut self, offer: &mut Offer, cx: &Context<'_>) -> &mut Books {
        let Books { state, packets } = &mut self.0;
        let sent_on = cx.clock.stamp(offer.tick);
        offer.stack.drain_taken(|entry| {
            if let Some(kind) = entry.kind(cx.clock) {
                state.book(cx, entry.at(), kind, sent_on, |receipt| packets.push(receipt));
            }
        });
        &mut self.0
    }

    /// The books as they are, for the item on top of the stack and the objects linked to it. Only
    /// plain items are booked late, and those have no links, so these lanes are up to date.
    #[inline]
    pub(super) fn for_top_item(&mut self) -> &mut Books {
        &mut self.0
    }

    /// The packets. Those that are closed have all their items booked.
    #[inline]
    pub(crate) fn packets(&self) -> &Packets {
        &self.0.packets
    }

    /// Notes that a packet has arrived, even if it is no longer in flight.
    pub(crate) fn note_arrival(&mut self, packet: u64) {
        self.0.packets.note_arrival(packet);
    }

    #[inline]
    pub(crate) fn read<'a>(&'a self, offer: &'a Offer) -> Reader<'a> {
        Reader { books: &self.0, offer }
    }

    #[inline]
    pub(crate) fn prefetcher(&self) -> Prefetcher<'_> {
        Prefetcher::new(&self.0.state)
    }

    /// Moves every stamp back. Unbooked items get theirs when they are booked, from the new base.
    pub(crate) fn rebase(&mut self, shift: u32) {
        self.0.state.rebase(shift);
    }

    /// Checks the state, and the stack against it, just after a tick.
    pub(crate) fn check(
        &self,
        offer: &Offer,
        index: &Index,
        scope: impl Iterator<Item = (PageId, u32)>,
    ) -> Result<(), String> {
        let state = &self.0.state;
        state.check(index, scope)?;
        let is_due = |at: WaitLane| {
            state.waits().get(at.wait().get()).is_some_and(|wait| at.is_in(wait.schedule().due()))
        };
        if offer.stack.unbooked().next().is_some() {
            return Err("an item of an earlier tick was never booked".to_owned());
        }
        let mut entries = offer.stack.remaining().iter();
        if entries.any(|entry| !is_due(entry.at()) || state.slot(entry.at()) != entry.slot()) {
            return Err("an item on the stack is not due".to_owned());
        }
        Ok(())
    }
}

/// Answers as if every sent item had been booked.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    books: &'a Books,
    offer: &'a Offer,
}

impl<'a> Reader<'a> {
    fn state(self) -> &'a State {
        &self.books.state
    }

    /// The state, to ask about one slot, or `None` if that slot's item has just been sent.
    pub(crate) fn unless_just_sent(self, slot: Slot) -> Option<&'a State> {
        self.offer.stack.unbooked().all(|entry| entry.slot() != slot).then(|| self.state())
    }

    pub(crate) fn copy(self, index: &Index, to: ConnectionIndex, slot: Slot) -> ClientCopy {
        let rows = self.state().rows();
        let mut masks = rows.find(slot.page()).map(|row| *rows.masks(row)).unwrap_or_default();
        if let Some(kind) = self.offer.stack.unbooked_spawn_or_despawn(slot) {
            masks = masks.after_sending(slot.bit(), kind, rows.is_acked());
        }
        ClientCopy::new(index, to, slot, masks, rows.is_acked())
    }

    /// The slots of the objects that need an item.
    pub(crate) fn outstanding(self) -> impl Iterator<Item = Slot> + use<'a> {
        let mut sent: Vec<_> = self.offer.stack.unbooked().map(|entry| entry.slot()).collect();
        sent.sort_unstable();
        let slots = self.state().rows().slots(Masks::outstanding);
        slots.filter(move |slot| sent.binary_search(slot).is_err())
    }

    /// The number of due items that go before one.
    pub(crate) fn count_ahead(self, cx: &Context<'_>, at: WaitLane) -> usize {
        self.offer.positions.of(at, self.offer.taken, || {
            let mut waits = self.state().waits().to_vec();
            for sent in self.offer.stack.unbooked().map(|entry| entry.at()) {
                waits[sent.wait().get()].schedule_mut().cancel(sent.bit());
            }
            rank::all(cx, &mut waits, self.state().rows())
        })
    }
}

/// Booking a plain item changes none of these answers.
impl<'a> Reader<'a> {
    pub(crate) fn has_budget(self) -> bool {
        self.offer.budget.remains()
    }

    pub(crate) fn is_stalled(self, index: &Index) -> bool {
        self.state().is_stalled(index) || self.books.packets.is_out_of_reach()
    }

    pub(crate) fn is_busy(self) -> bool {
        self.state().is_busy()
            || self.state().rows().is_acked() && self.books.packets.any_in_flight()
    }

    pub(crate) fn wait_count(self) -> usize {
        self.state().waits().len()
    }

    pub(crate) fn pages(self) -> &'a [PageId] {
        self.state().rows().pages()
    }

    pub(crate) fn retained(self) -> impl Iterator<Item = Slot> + use<'a> {
        self.state().rows().slots(Masks::retained)
    }

    pub(crate) fn kept(self) -> impl Iterator<Item = Slot> + use<'a> {
        self.state().rows().slots(Masks::staying)
    }

    pub(crate) fn fast_slots(self) -> impl Iterator<Item = Slot> + use<'a> {
        self.offer.fast.queue().iter().map(move |&at| self.state().slot(at))
    }

    pub(crate) fn traffic(self, clock: Clock) -> Traffic {
        // An unbooked item still counts as due, and has waited as long as booking will say.
        let waits = self.state().waits().iter().flat_map(|wait| {
            ones(wait.schedule().due()).map(move |lane| wait.waited(lane, clock.now()))
        });
        let longest_wait = waits.fold(self.state().longest_wait(), u32::max);
        Traffic { items: self.offer.items_sent, bytes: self.offer.bytes_sent, longest_wait }
    }
}
