//! Prefetches the memory of the connections that come next.
//!
//! With many connections, each one's lists are out of the cache by its turn, and each list leads
//! to the next: a client points to its ledger, that to its waits, and those to their pages. So they
//! are prefetched in steps, each one turn after the step that loads its address.

use std::slice::from_ref;

use relevancy_delivery::{Delivery, Ledger};
use relevancy_index::prefetch_lines;

use super::Client;
use crate::World;

/// Fewer pages than this stay in the cache from one connection to the next.
const CACHED_PAGES: usize = 4096;

/// The connections after the one whose turn it is. Its methods are for different moments of that
/// turn, since a processor drops the hints of a long burst.
#[derive(Clone, Copy)]
pub(crate) struct Upcoming<'a>(&'a [Client]);

impl<'a> Upcoming<'a> {
    #[inline]
    pub(super) fn new(clients: &'a [Client]) -> Self {
        Self(clients)
    }

    #[inline]
    fn ledger(self, ahead: usize) -> Option<&'a Ledger> {
        self.0.get(ahead)?.ledger()
    }

    #[inline]
    pub(super) fn next_ledger(self) -> Option<&'a Ledger> {
        self.ledger(0)
    }

    #[inline]
    pub(super) fn prefetch_lists(self, world: &World) {
        if let Some(client) = self.0.get(3) {
            prefetch_lines(from_ref(client), 6);
        }
        if let Some(ledger) = self.ledger(2) {
            prefetch_own_fields(ledger, 7, world);
        }
        if let Some(client) = self.0.get(1) {
            client.sights.prefetch_lists();
        }
    }

    #[inline]
    pub(super) fn prefetch_ledger(self) {
        if let Some(ledger) = self.ledger(1) {
            ledger.prefetch_tables();
        }
    }

    #[inline]
    pub(super) fn prefetch_tested_pages(self, world: &World) {
        if world.index.store().bound() >= CACHED_PAGES
            && let Some(client) = self.0.first()
        {
            client.sights.sources().prefetch_pages(world);
        }
    }

    #[inline]
    pub(super) fn prefetch_waiting_pages(self, world: &World) {
        if let Some(ledger) = self.ledger(0) {
            ledger.prefetch_pages(world.index.store());
        }
    }

    /// All the steps for handing out outboxes.
    #[inline]
    pub(super) fn prefetch_offers(self, world: &World) {
        if let Some(client) = self.0.get(3) {
            prefetch_lines(from_ref(client), 1);
        }
        if let Some(ledger) = self.ledger(2) {
            prefetch_own_fields(ledger, 3, world);
        }
        if let Some(ledger) = self.ledger(1) {
            ledger.prefetch_stack();
        }
        if let Some(ledger) = self.ledger(0) {
            ledger.prefetch_items(world.index.store());
        }
    }
}

/// Prefetches a ledger's first cache lines, and those of its link.
#[inline]
fn prefetch_own_fields(ledger: &Ledger, lines: usize, world: &World) {
    prefetch_lines(from_ref(ledger), lines);
    if world.config.delivery == Delivery::Acked {
        ledger.prefetch_link();
    }
}
