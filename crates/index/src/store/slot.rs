//! Where an object is stored.

use relevancy_bitset::{index_type, ones};

use crate::lanes::LANES;

index_type! {
    /// The index of a page in the store. It is reused after the tick that empties the page.
    pub PageId
}

/// A page, and a lane in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    /// The slot at a lane of a page.
    #[inline]
    pub const fn new(page: PageId, lane: usize) -> Self {
        debug_assert!(lane < LANES);
        Self((page.get() * LANES + lane) as u32)
    }

    /// The slots in some lanes of a page.
    #[inline]
    pub fn each(page: PageId, lanes: u32) -> impl Iterator<Item = Self> {
        ones(lanes).map(move |lane| Self::new(page, lane))
    }

    #[inline]
    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub(super) fn to_bits(self) -> u32 {
        self.0
    }

    /// Its page.
    #[inline]
    pub fn page(self) -> PageId {
        PageId::new(self.0 as usize / LANES)
    }

    /// Its lane.
    #[inline]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }

    /// Its bit in the masks of its page.
    #[inline]
    pub fn bit(self) -> u32 {
        1 << self.lane()
    }

    /// Whether its bit is set in a mask of its page.
    #[inline]
    pub fn is_in(self, mask: u32) -> bool {
        mask & self.bit() != 0
    }
}
