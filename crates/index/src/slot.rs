use crate::lanes::LANES;

/// A page's place in the store.
pub type PageId = u32;

/// An object's place: a page, and a lane in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    /// The slot at a lane of a page.
    #[inline]
    pub fn new(page: PageId, lane: usize) -> Self {
        Self(page * LANES as u32 + lane as u32)
    }

    #[inline]
    pub(crate) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub(crate) fn to_bits(self) -> u32 {
        self.0
    }

    /// Its page.
    #[inline]
    pub fn page(self) -> PageId {
        self.0 / LANES as u32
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
}
