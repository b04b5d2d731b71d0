//! What one client has of one page.

use std::num::NonZeroU32;

use relevancy_index::lanes::{LANES, Lanes};
use relevancy_index::{PageId, Slot};

use crate::clock::Stamp;
use crate::stamps::Stamps;

/// A *farewell* is a despawn or a tear-off: the last item that a client gets for an object.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Masks {
    pub(crate) scope: u32,
    /// A spawn has been sent, and no farewell since. Out of scope, the object is kept.
    pub(crate) held: u32,
    /// That spawn is known to have arrived.
    pub(crate) confirmed: u32,
    /// Changed since it was last sent, though dormancy may hold that back.
    pub(crate) stale: u32,
    /// Needs a spawn or an update whenever it is in scope.
    pub(crate) pending: u32,
    pub(crate) forced: u32,
    /// Changed since it was last sent, even on the fast shared path.
    pub(crate) unshared: u32,
    /// An object that it depends on went, and the budget ended before it could follow.
    pub(crate) escorted: u32,
    /// Needs a farewell whenever it is out of scope.
    pub(crate) leaving: u32,
    /// A farewell has been sent and not acked.
    pub(crate) owed: u32,
    /// The farewell is a tear-off.
    pub(crate) torn: u32,
    /// The farewell may say that the object was destroyed.
    pub(crate) destroyed: u32,
    /// Kept, but to be despawned once a view is close.
    pub(crate) doomed: u32,
    /// Its spawn or tear-off is in the packet that is being written.
    pub(crate) in_packet: u32,
    /// Has left scope on this tick.
    pub(crate) left: u32,
    /// A preplaced object that the client has heard the last of.
    pub(crate) told: u32,
    /// A ghost that must not be buried yet, for this client's sake.
    pub(crate) claimed: u32,
}

impl Masks {
    /// The lanes that need an item.
    #[inline]
    pub(crate) fn outstanding(&self) -> u32 {
        self.pending & self.scope | self.farewells()
    }

    #[inline]
    pub(crate) fn farewells(&self) -> u32 {
        self.leaving & !self.scope
    }

    /// The lanes whose object an item may yet name.
    #[inline]
    pub(crate) fn in_use(&self) -> u32 {
        self.scope | self.held | self.leaving | self.owed
    }

    /// The lanes of which anything is remembered.
    #[inline]
    pub(crate) fn known(&self) -> u32 {
        self.in_use() | self.told | self.claimed
    }

    /// Notes that the client has, or no longer needs, the newest state of some lanes.
    #[inline]
    pub(crate) fn settle(&mut self, lanes: u32) {
        let Self { stale, pending, forced, unshared, escorted, .. } = self;
        for mask in [stale, pending, forced, unshared, escorted] {
            *mask &= !lanes;
        }
    }

    /// Notes that the client has no copy of some lanes.
    pub(crate) fn let_go(&mut self, lanes: u32) {
        self.settle(lanes);
        self.held &= !lanes;
        self.confirmed &= !lanes;
        self.doomed &= !lanes;
    }

    /// Notes that some lanes need no farewell.
    pub(crate) fn end_farewell(&mut self, lanes: u32) {
        for mask in [&mut self.leaving, &mut self.owed, &mut self.torn, &mut self.destroyed] {
            *mask &= !lanes;
        }
    }

    #[rustfmt::skip]
    pub(crate) fn all_mut(&mut self) -> [&mut u32; 17] {
        let Self {
            scope, held, confirmed, stale, pending, forced, unshared, escorted, leaving, owed, torn,
            destroyed, doomed, in_packet, left, told, claimed,
        } = self;
        [
            scope, held, confirmed, stale, pending, forced, unshared, escorted, leaving, owed, torn,
            destroyed, doomed, in_packet, left, told, claimed,
        ]
    }
}

#[derive(Debug, Default)]
#[repr(C)] // The masks that every tick reads come first.
pub(crate) struct Row {
    /// One more than its place among the ledger's waits.
    wait: Option<NonZeroU32>,
    pub(crate) masks: Masks,
    /// The tick of the newest state that the client is known to have. Until a spawn or a farewell
    /// is acked, the tick on which it was first sent: older acks do not count.
    pub(crate) since: Stamps,
}

impl Row {
    #[inline]
    pub(crate) fn wait(&self) -> Option<usize> {
        self.wait.map(|wait| wait.get() as usize - 1)
    }

    #[inline]
    pub(crate) fn set_wait(&mut self, wait: Option<usize>) {
        self.wait = wait.and_then(|wait| NonZeroU32::new(wait as u32 + 1));
    }
}

/// The part of a row that exists only while something in it needs an item.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))] // Five cache lines, which no vector straddles.
pub(crate) struct Wait {
    /// The driver's running sum for each lane.
    pub(crate) credit: Lanes,
    pub(crate) began: [Stamp; LANES],
    pub(crate) row: u32,
    pub(crate) page: PageId,
    /// The lanes that `credit` and `began` speak of.
    pub(crate) lanes: u32,
    /// The lanes for the driver to score.
    pub(crate) scored: u32,
    /// May be offered on this tick, and has not been.
    pub(crate) due: u32,
    /// The updates that their period lets go.
    pub(crate) rested: u32,
    /// The due lanes that the driver may hold back.
    pub(crate) holdable: u32,
    /// The due lanes that go ahead of the driver's order.
    pub(crate) special: u32,
    pub(crate) targets: u32,
    /// May be offered on the fast shared path.
    pub(crate) fast: u32,
    /// Has been put in order with the objects that it is linked to, or has no links.
    pub(crate) planned: u32,
    pub(crate) skipped: u32,
    /// Has no links.
    pub(crate) unlinked: u32,
}

impl Wait {
    #[inline]
    pub(crate) fn slot(&self, lane: usize) -> Slot {
        Slot::new(self.page, lane)
    }
}

/// A lane of a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place(pub(crate) u32);

impl Place {
    #[inline]
    pub(crate) fn new(wait: usize, lane: usize) -> Self {
        Self((wait * LANES + lane) as u32)
    }

    #[inline]
    pub(crate) fn wait(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline]
    pub(crate) fn lane(self) -> usize {
        self.0 as usize % LANES
    }

    #[inline]
    pub(crate) fn bit(self) -> u32 {
        1 << self.lane()
    }
}
