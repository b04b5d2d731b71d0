//! A detail tier for each lane of a page.

use relevancy_bitset::assign;

use super::Relocation;

/// The number of tiers after tier 0, and so the number of the coarsest.
pub const COARSE_TIERS: usize = 3;

/// A tier for each lane.
///
/// Mask `n` has the lanes that are coarser than tier `n`, so each is a part of the one before. In
/// this form, comparing two tiers or taking the finer is one operation for each mask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TierMasks([u32; COARSE_TIERS]);

impl TierMasks {
    /// Tier 0 in every lane.
    pub const FINEST: Self = Self([0; _]);
    /// The last tier in every lane.
    pub const COARSEST: Self = Self([!0; _]);

    /// One tier in every lane.
    #[inline]
    pub fn all(tier: u8) -> Self {
        Self::from_fn(|finer| if usize::from(tier) > finer { !0 } else { 0 })
    }

    /// The tiers that `coarser_than` gives the masks of. A lane stops at the first that lacks it.
    #[inline(always)]
    pub fn from_fn(mut coarser_than: impl FnMut(usize) -> u32) -> Self {
        let mut masks = [0; _];
        let mut lanes = !0;
        for (tier, mask) in masks.iter_mut().enumerate() {
            lanes &= coarser_than(tier);
            *mask = lanes;
        }
        Self(masks)
    }

    /// The tier of a lane.
    #[inline]
    pub fn get(self, lane: usize) -> u8 {
        self.0.iter().map(|mask| (mask >> lane & 1) as u8).sum()
    }

    /// The lanes that are coarser than a tier.
    #[inline(always)]
    pub fn coarser_than(self, tier: usize) -> u32 {
        self.0.get(tier).copied().unwrap_or(0)
    }

    /// The lanes in which this is the finer of two.
    #[inline]
    pub fn finer_than(self, other: Self) -> u32 {
        (0..COARSE_TIERS).fold(0, |lanes, tier| lanes | other.0[tier] & !self.0[tier])
    }

    /// The lanes in which two differ.
    #[inline]
    pub fn differences(self, other: Self) -> u32 {
        self.finer_than(other) | other.finer_than(self)
    }

    /// Takes another's tiers in some lanes.
    #[inline]
    pub fn set(&mut self, lanes: u32, other: Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = *own & !lanes | other & lanes;
        }
    }

    /// Takes another's tiers in those of some lanes where they are finer.
    #[inline]
    pub fn refine(&mut self, lanes: u32, other: Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            assign(own, lanes & !other, false);
        }
    }

    /// Moves an object's tier to the masks of its new page.
    #[inline]
    pub fn relocate(&mut self, new: &mut Self, relocation: Relocation) {
        for (old, new) in self.0.iter_mut().zip(&mut new.0) {
            relocation.move_bit(old, new);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lanes::{LANES, mask_of};

    fn masks_of(tiers: [u8; LANES]) -> TierMasks {
        TierMasks::from_fn(|tier| mask_of(|lane| usize::from(tiers[lane]) > tier))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn masks_agree_with_a_number_for_each_lane(
            a in prop::array::uniform32(0..4u8),
            b in prop::array::uniform32(0..4u8),
            lanes: u32,
        ) {
            let (mut set, mut refined) = (masks_of(a), masks_of(a));
            set.set(lanes, masks_of(b));
            refined.refine(lanes, masks_of(b));
            for lane in 0..LANES {
                let other = if lanes >> lane & 1 != 0 { b[lane] } else { a[lane] };
                prop_assert_eq!(set.get(lane), other);
                prop_assert_eq!(refined.get(lane), a[lane].min(other));
                prop_assert_eq!(TierMasks::all(a[lane]).get(lane), a[lane]);
            }
            prop_assert_eq!(masks_of(a).finer_than(masks_of(b)), mask_of(|i| a[i] < b[i]));
            prop_assert_eq!(masks_of(a).differences(masks_of(b)), mask_of(|i| a[i] != b[i]));
        }
    }
}
