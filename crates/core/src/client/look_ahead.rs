//! Asks for the memory of the connections that come next.
//!
//! With many connections, each one's lists are out of the cache by its turn, and each list leads
//! to the next. So they are asked for in steps, each a turn after the one that tells where it is.

use std::slice::from_ref;

use relevancy_delivery::Ledger;
use relevancy_index::prefetch_lines;

use super::Client;
use crate::World;

/// Fewer pages than this stay in the cache from one connection to the next.
const CACHED_PAGES: usize = 4096;

/// The connections after the one whose turn it is. Its steps are for different moments of that
/// turn, since a processor drops the hints of a long burst.
#[derive(Clone, Copy)]
pub(crate) struct LookAhead<'a>(pub(crate) &'a [Client]);

impl<'a> LookAhead<'a> {
    #[inline]
    pub(super) fn ledger(self, at: usize) -> Option<&'a Ledger> {
        self.0.get(at)?.ledger.as_deref()
    }

    #[inline]
    pub(super) fn to_lists(self) {
        if let Some(client) = self.0.get(3) {
            prefetch_lines(from_ref(client), 6);
        }
        if let Some(ledger) = self.ledger(2) {
            prefetch_lines(from_ref(ledger), 7);
        }
        if let Some(client) = self.0.get(1) {
            client.picks.iter().for_each(|picks| picks.probe.prefetch());
            prefetch_lines(client.rows.pages(), 16);
            client.linger.prefetch();
        }
    }

    #[inline]
    pub(super) fn to_backlog(self) {
        self.ledger(1).inspect(|ledger| ledger.prefetch_tables());
    }

    #[inline]
    pub(super) fn to_tested_pages(self, world: &World) {
        if world.index.store.bound() < CACHED_PAGES {
            return;
        }
        for picks in self.0.first().iter().flat_map(|client| &client.picks) {
            picks.probe.prefetch_pages(&world.grid, &world.index.store);
        }
    }

    #[inline]
    pub(super) fn to_waiting_pages(self, world: &World) {
        self.ledger(0).inspect(|ledger| ledger.prefetch_pages(&world.index.store));
    }
}

impl Client {
    /// For handing out outboxes.
    #[inline]
    pub(crate) fn look_ahead_to_offers(next: &mut [Self], world: &World) {
        if let Some(client) = next.get(3) {
            prefetch_lines(from_ref(client), 1);
        }
        if let Some(ledger) = next.get(2).and_then(|client| client.ledger.as_deref()) {
            prefetch_lines(from_ref(ledger), 3);
        }
        if let Some(ledger) = next.get(1).and_then(|client| client.ledger.as_deref()) {
            ledger.prefetch_stack();
        }
        if let Some(ledger) = next.first_mut().and_then(|client| client.ledger.as_deref_mut()) {
            ledger.prefetch_items(&world.index.store);
        }
    }
}
