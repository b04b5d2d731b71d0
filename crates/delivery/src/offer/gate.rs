//! The one way to a client's state, which hides that items and acks are booked late.
//!
//! By the time that a game takes a connection's items, or reports its acks, the tick has long since
//! left that connection's rows, and they are out of the cache. So a plain item carries all that
//! offering it needs, and stays on the stack once sent. A report is put in a queue. Both wait there
//! until something has to load the rows anyway.
//!
//! In between, the rows are behind the truth. So outside this folder they can be reached only
//! through [`Gate::open`], which books first, or through a [`Reader`], which allows for that.

use std::slice::from_ref;
use std::sync::OnceLock;

use relevancy_index::{Index, PageId, prefetch_lines};

use super::positions::Positions;
use super::stack::{Entry, Taken};
use super::{Offer, Reader};
use crate::packets::{Packets, Reports};
use crate::state::{MAX_BOOKED_TOGETHER, Prefetcher, Sending, State, WaitLane};
use crate::{Clock, CreditKind, Report};

/// All that a sent item is booked in.
#[derive(Clone)]
#[repr(C)] // A reliable link never reads the packets.
pub(crate) struct Books {
    pub(crate) state: State,
    pub(crate) packets: Packets,
}

impl Books {
    fn book_items(&mut self, offer: &Offer, clock: Clock) {
        let Self { state, packets } = self;
        let on = clock.stamp(offer.tick);
        let taken = offer.stack.taken();
        for (entries, is_closed) in taken.packets() {
            for entries in entries.chunks(MAX_BOOKED_TOGETHER) {
                let updates = entries.iter().filter(|entry| entry.is_plain_update());
                state.book_updates(updates.map(Entry::at), on, |receipt| packets.push(receipt));
            }
            if taken.any_spawn_or_despawn() {
                let sending = Sending { on, in_open_packet: offer.is_acked && !is_closed };
                for entry in entries {
                    let Some(kind) = entry.spawn_or_despawn() else { continue };
                    state.book(entry.at(), kind, sending, |receipt| packets.push(receipt));
                }
            }
        }
    }

    fn apply(&mut self, reports: &Reports, clock: Clock) {
        for &report in reports.as_slice() {
            self.packets.apply(&mut self.state, clock, report, reports.heard_on());
        }
    }
}

/// A copy of the books as they will be once the queued reports have been applied.
struct Preview {
    books: Books,
    positions: Positions,
}

#[repr(C)] // What only acks need comes last.
pub(crate) struct Gate {
    books: Books,
    /// Made only if the game asks a question while reports are queued.
    preview: OnceLock<Box<Preview>>,
    /// No item is taken while any are here, so they all come after the unbooked items.
    reports: Reports,
}

impl Gate {
    pub(crate) fn new(acked: bool, credit: CreditKind) -> Self {
        let books = Books { state: State::new(acked), packets: Packets::new(credit) };
        Self { books, preview: OnceLock::new(), reports: Reports::default() }
    }

    /// The books, up to date, for a change in the middle of an offer. The offer goes on, and reads
    /// each item's row again.
    pub(crate) fn open(&mut self, offer: &mut Offer, clock: Clock) -> &mut Books {
        self.book_items(offer, clock);
        offer.invalidate(&self.books.state, clock);
        self.apply_reports(clock);
        &mut self.books
    }

    /// The books, up to date, for a change that ends the offer.
    #[inline]
    pub(crate) fn open_and_withdraw(&mut self, offer: &mut Offer, clock: Clock) -> &mut Books {
        self.book_items(offer, clock);
        offer.withdraw();
        if offer.is_acked {
            self.apply_reports(clock);
        }
        &mut self.books
    }

    /// The books, up to date, for a change that alters the kind of no plain item.
    #[inline]
    pub(super) fn book(&mut self, offer: &mut Offer, clock: Clock) -> &mut Books {
        self.book_items(offer, clock);
        self.for_top_item()
    }

    #[inline]
    fn book_items(&mut self, offer: &mut Offer, clock: Clock) {
        if offer.stack.any_taken() {
            self.books.book_items(offer, clock);
            offer.stack.drop_taken();
        }
    }

    #[inline]
    fn apply_reports(&mut self, clock: Clock) {
        self.books.apply(&self.reports, clock);
        self.reports.clear();
        self.preview.take();
    }

    /// The books as they are, for the item on top of the stack and the objects linked to it. Only
    /// plain items are booked late, and those have no links, so these lanes are up to date.
    #[inline]
    pub(super) fn for_top_item(&mut self) -> &mut Books {
        debug_assert!(!self.has_reports(), "reports are applied before any item is offered");
        &mut self.books
    }

    #[inline]
    pub(crate) fn has_reports(&self) -> bool {
        !self.reports.is_empty()
    }

    #[inline]
    pub(crate) fn queue(&mut self, offer: &mut Offer, clock: Clock, report: Report) {
        if self.reports.is_full() {
            self.open(offer, clock);
        }
        self.reports.push(report, clock);
        self.preview.take();
    }

    /// The packets, without the queued reports.
    #[inline]
    pub(crate) fn packets(&self) -> &Packets {
        &self.books.packets
    }

    /// A reader for any question.
    pub(crate) fn read<'a>(&'a self, offer: &'a Offer, clock: Clock) -> Reader<'a> {
        if !self.has_reports() {
            return self.read_without_reports(offer);
        }
        let Preview { books, positions } = &**self.preview.get_or_init(|| {
            let mut books = self.books.clone();
            books.book_items(offer, clock);
            books.apply(&self.reports, clock);
            Box::new(Preview { books, positions: Positions::default() })
        });
        Reader::new(books, offer, Taken::default(), positions)
    }

    /// A reader for the questions whose answer no report changes.
    #[inline]
    pub(crate) fn read_without_reports<'a>(&'a self, offer: &'a Offer) -> Reader<'a> {
        Reader::new(&self.books, offer, offer.stack.taken(), &offer.positions)
    }

    #[inline]
    pub(crate) fn prefetcher(&self) -> Prefetcher<'_> {
        Prefetcher::new(&self.books.state)
    }

    /// Prefetches its own fields that only acks need.
    #[inline]
    pub(crate) fn prefetch_link(&self) {
        prefetch_lines(from_ref(&self.books.packets), 3);
        prefetch_lines(from_ref(&self.reports), 1);
    }

    /// Moves every stamp back. What is unbooked gets its stamp when it is booked, from the new base.
    pub(crate) fn rebase(&mut self, shift: u32) {
        self.books.state.rebase(shift);
    }

    /// Checks the state, and the stack against it, just after a tick.
    pub(crate) fn check(
        &self,
        offer: &Offer,
        index: &Index,
        scope: impl Iterator<Item = (PageId, u32)>,
    ) -> Result<(), String> {
        let state = &self.books.state;
        state.check(index, scope)?;
        let is_due = |at: WaitLane| {
            state.waits().get(at.wait().get()).is_some_and(|wait| at.is_in(wait.schedule().due()))
        };
        if offer.stack.taken().unbooked().next().is_some() || self.has_reports() {
            return Err("an item or a report of an earlier tick was never booked".to_owned());
        }
        let mut entries = offer.stack.remaining().iter();
        if entries.any(|entry| !is_due(entry.at()) || state.slot(entry.at()) != entry.slot()) {
            return Err("an item on the stack is not due".to_owned());
        }
        Ok(())
    }
}
