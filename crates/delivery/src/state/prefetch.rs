//! Prefetching a client's state before its turn.

use std::slice::from_ref;

use relevancy_index::{RowIndex, Store, prefetch_lines};

use super::{State, WaitIndex};

/// The most waits that are prefetched at once. A processor drops the hints of a longer burst.
const BURST: usize = 12;

/// Can prefetch a state, and cannot read it.
#[derive(Clone, Copy)]
pub(crate) struct Prefetcher<'a>(&'a State);

impl<'a> Prefetcher<'a> {
    #[inline]
    pub(crate) fn new(state: &'a State) -> Self {
        Self(state)
    }

    /// Prefetches the list of pages, and the first waits.
    #[inline]
    pub(crate) fn tables(self) {
        let waits = self.0.waits();
        prefetch_lines(self.0.rows.table().pages(), 16);
        prefetch_lines(&waits[..waits.len().min(BURST)], usize::MAX);
    }

    /// Prefetches the rows and pages of the first waits.
    #[inline]
    pub(crate) fn waiting_pages(self, store: &Store) {
        for wait in self.0.waits().iter().take(BURST) {
            self.0.rows.prefetch(wait.row());
            store[wait.page()].prefetch_positions();
        }
    }

    /// Prefetches one of the later waits. The client before this one calls it for each of its own
    /// waits, which spreads the hints out.
    #[inline(always)]
    pub(crate) fn wait(self, wait: WaitIndex) {
        if wait.get() >= BURST
            && let Some(wait) = self.0.waits().get(wait.get())
        {
            prefetch_lines(from_ref(wait), 5);
        }
    }

    /// As [`wait`](Self::wait), for a row of a client with a long backlog.
    #[inline(always)]
    pub(super) fn row(self, row: RowIndex) {
        if self.0.waits().len() > BURST && row.get() < self.0.rows.table().len() {
            self.0.rows.prefetch(row);
        }
    }
}
