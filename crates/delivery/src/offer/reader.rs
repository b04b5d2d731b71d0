//! Questions about a client, between one booking and the next.

use relevancy_bitset::ones;
use relevancy_index::{ConnectionIndex, Index, PageId, Slot};

use super::client_copy::ClientCopy;
use super::positions::Positions;
use super::stack::Taken;
use super::{Books, Offer, Traffic};
use crate::schedule::rank;
use crate::state::{Masks, State, WaitLane};
use crate::{Clock, Context};

/// Answers as if every sent item had been booked.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    books: &'a Books,
    offer: &'a Offer,
    /// What `books` does not know of yet.
    taken: Taken<'a>,
    positions: &'a Positions,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn new(
        books: &'a Books,
        offer: &'a Offer,
        taken: Taken<'a>,
        positions: &'a Positions,
    ) -> Self {
        Self { books, offer, taken, positions }
    }

    fn state(self) -> &'a State {
        &self.books.state
    }

    /// The state, to ask about one slot, or `None` if that slot's item has just been sent.
    pub(crate) fn unless_just_sent(self, slot: Slot) -> Option<&'a State> {
        self.taken.unbooked().all(|(entry, _)| entry.slot() != slot).then(|| self.state())
    }

    pub(crate) fn copy(self, index: &Index, to: ConnectionIndex, slot: Slot) -> ClientCopy {
        let rows = self.state().rows();
        let mut masks = rows.find(slot.page()).map(|row| *rows.masks(row)).unwrap_or_default();
        if let Some((kind, is_closed)) = self.taken.spawn_or_despawn(slot) {
            let acked = rows.is_acked();
            masks = masks.after_sending(slot.bit(), kind, acked, acked && !is_closed);
        }
        ClientCopy::new(index, to, slot, masks, rows.is_acked())
    }

    /// The slots of the objects that need an item.
    pub(crate) fn outstanding(self) -> impl Iterator<Item = Slot> + use<'a> {
        let mut sent: Vec<_> = self.taken.unbooked().map(|(entry, _)| entry.slot()).collect();
        sent.sort_unstable();
        let slots = self.state().rows().slots(Masks::outstanding);
        slots.filter(move |slot| sent.binary_search(slot).is_err())
    }

    /// The number of due items that go before one.
    pub(crate) fn count_ahead(self, cx: &Context<'_>, at: WaitLane) -> usize {
        self.positions.of(at, self.offer.taken, || {
            let mut waits = self.state().waits().to_vec();
            for sent in self.taken.unbooked().map(|(entry, _)| entry.at()) {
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
