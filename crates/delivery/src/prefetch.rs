//! Asking for a ledger's memory before its turn.

use relevancy_index::{Store, prefetch_lines};

use crate::Ledger;

/// The most waits that are asked for ahead of use. A processor drops the hints of a longer burst.
const PREFETCHED: usize = 12;

impl Ledger {
    /// Asks for the lists that a tick starts with.
    #[inline]
    pub fn prefetch_tables(&self) {
        prefetch_lines(self.rows.pages(), 16);
        prefetch_lines(&self.waits[..self.waits.len().min(PREFETCHED)], usize::MAX);
        self.offer.stack.prefetch();
    }

    /// Asks for one wait of a long backlog, and one row. A loop over the backlog before this one
    /// calls it, which spreads the hints out.
    #[inline(always)]
    pub(crate) fn prefetch_wait(&self, at: usize) {
        if at >= PREFETCHED
            && let Some(wait) = self.waits.get(at)
        {
            prefetch_lines(std::slice::from_ref(wait), 5);
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch_row(&self, at: usize) {
        if self.waits.len() > PREFETCHED && at < self.rows.pages().len() {
            prefetch_lines(std::slice::from_ref(&self.rows[at]), 3);
        }
    }

    /// Asks for the list that an outbox starts with.
    #[inline]
    pub fn prefetch_stack(&self) {
        self.offer.stack.prefetch();
    }

    /// Asks for the rows and pages in which something waited on the last tick, as it will again.
    #[inline]
    pub fn prefetch_pages(&self, store: &Store) {
        for wait in self.waits.iter().take(PREFETCHED) {
            prefetch_lines(std::slice::from_ref(&self.rows[wait.row as usize]), 3);
            store[wait.page].prefetch_positions();
        }
    }

    /// Asks for what the first items will say of their objects.
    #[inline]
    pub fn prefetch_items(&mut self, store: &Store) {
        for entry in self.offer.stack.remaining().iter().rev().take(128) {
            store[entry.slot.page()].prefetch_tag(entry.slot.lane());
        }
    }
}
