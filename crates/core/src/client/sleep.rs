//! Lets a connection sleep through the changes that do not concern it.
//!
//! A connection with no work of its own, none of whose pages has changed, lists those pages and the
//! regions that its probes watch. It is then left out until one of them changes. Nothing shared is
//! written, so this works on any thread, and a connection that keeps moving never pays for it.

use relevancy_bitset::Key;
use relevancy_grid::{Grid, Region};
use relevancy_index::PageId;

use crate::World;

/// Which of the connections that have no work of their own a tick has to run.
#[derive(Clone, Copy)]
pub(crate) enum Alarm {
    Nobody,
    /// Those that are awake, and those that watch something with this signature.
    Concerned(Signature),
    Everyone,
}

impl Alarm {
    /// For a tick on which the world has changed.
    pub(crate) fn for_changes(world: &World) -> Self {
        let pages = world.index.store().changed().as_slice();
        Self::Concerned(Signature::of(pages, world.grid.changed_regions()))
    }
}

/// Some pages and regions, hashed to one cache line. Two sets with a common member have a common bit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signature([u64; 8]);

impl Signature {
    const BITS: usize = 512;

    fn of(pages: &[PageId], regions: &[Region]) -> Self {
        if pages.len() + regions.len() > Self::BITS {
            return Self([!0; _]);
        }
        let mut words = [0; _];
        let pages = pages.iter().map(|page| page.to_u32().wrapping_mul(0x9e37_79b9) >> 16);
        for hash in pages.chain(regions.iter().map(|region| region.to_u32())) {
            words[hash as usize % Self::BITS / 64] |= 1 << (hash % 64);
        }
        Self(words)
    }

    #[inline]
    fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |common, (a, b)| common | a & b) != 0
    }
}

/// All that a sleeping connection depends on.
#[derive(Default)]
#[repr(C, align(64))] // Most ticks read only the signature.
pub(super) struct Watchlist {
    signature: Signature,
    pages: Vec<PageId>,
    regions: Vec<Region>,
    /// The grid's epoch when it was made.
    epoch: u64,
}

impl Watchlist {
    pub(super) fn refill(
        &mut self,
        grid: &Grid,
        pages: impl Iterator<Item = PageId>,
        regions: impl Iterator<Item = Region>,
    ) {
        self.pages.clear();
        self.pages.extend(pages);
        self.pages.sort_unstable();
        self.pages.dedup();
        self.regions.clear();
        self.regions.extend(regions);
        self.signature = Signature::of(&self.pages, &self.regions);
        self.epoch = grid.epoch();
    }

    pub(super) fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Whether anything on it is among the tick's changes, which have this signature.
    #[inline]
    pub(super) fn has_changed(&self, world: &World, changes: &Signature) -> bool {
        let changed = world.index.store().changed();
        self.signature.meets(changes)
            && (self.pages.iter().any(|&page| changed.contains(page))
                || world.grid.any_changed(&self.regions))
    }
}
