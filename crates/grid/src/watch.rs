//! How a probe learns that a region which it has searched has gained or lost a page.

use glam::IVec2;
use relevancy_bitset::Key;
use slotmap::Key as _;

use crate::lattice::CellKey;
use crate::layers::LayerId;

/// A cell, a layer or a space, hashed to 16 bits. A collision costs a needless search and no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region(u16);

impl Region {
    pub(crate) fn cell(layer: LayerId, cell: CellKey) -> Self {
        Self::hash(layer.data().as_ffi() << 5 | u64::from(cell.level), cell.at)
    }

    pub(crate) fn layer(layer: LayerId) -> Self {
        Self::hash(layer.data().as_ffi(), IVec2::new(i32::MIN, 0))
    }

    pub(crate) fn space(space: u32) -> Self {
        Self::hash(space.into(), IVec2::new(i32::MIN, 1))
    }

    fn hash(owner: u64, cell: IVec2) -> Self {
        let cell = u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32);
        let mixed = owner.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ cell;
        Self(((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 48) as u16)
    }
}

impl Key for Region {
    #[inline]
    fn from_u32(number: u32) -> Self {
        Self(number as u16)
    }

    #[inline]
    fn to_u32(self) -> u32 {
        self.0.into()
    }
}
