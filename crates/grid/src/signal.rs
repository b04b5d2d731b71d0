//! How a probe learns that a place which it has searched has gained or lost a page.

use crate::layer::Coordinates;

/// A cell, a layer or a space, hashed. A clash costs a needless search and no more.
pub(crate) type Signal = u16;

pub(crate) fn signal(owner: u32, [column, row]: Coordinates) -> Signal {
    let mixed = u64::from(owner).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        ^ (u64::from(column as u32) << 32 | u64::from(row as u32));
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 48) as Signal
}

pub(crate) const WHOLE_LAYER: Coordinates = [i32::MIN, 0];
pub(crate) const WHOLE_SPACE: Coordinates = [i32::MIN, 1];
