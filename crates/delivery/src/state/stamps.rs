use relevancy_bitset::ones;
use relevancy_index::lanes::{BIT, LANES};

use crate::clock::Stamp;

/// A stamp for each lane of a page.
///
/// These are most of delivery's memory. Those of one row are nearly always close together, so they
/// are kept in 16 bits for as long as they fit.
#[derive(Clone, Debug)]
pub(crate) enum Stamps {
    /// An offset of 0 is the stamp 0.
    Narrow {
        base: Stamp,
        offsets: [u16; LANES],
    },
    Wide(Box<[Stamp; LANES]>),
}

impl Default for Stamps {
    fn default() -> Self {
        Self::Narrow { base: 0, offsets: [0; LANES] }
    }
}

#[inline(always)]
fn widen(base: Stamp, offset: u16) -> Stamp {
    if offset == 0 { 0 } else { base + Stamp::from(offset) }
}

impl Stamps {
    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Stamp {
        match self {
            Self::Narrow { base, offsets } => widen(*base, offsets[lane]),
            Self::Wide(stamps) => stamps[lane],
        }
    }

    #[inline(always)]
    pub(crate) fn all(&self) -> [Stamp; LANES] {
        match self {
            Self::Narrow { base, offsets } => {
                let mut stamps = [0; LANES];
                for lane in 0..LANES {
                    stamps[lane] = widen(*base, offsets[lane]);
                }
                stamps
            }
            Self::Wide(stamps) => **stamps,
        }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, stamp: Stamp) {
        match self {
            Self::Narrow { base, offsets } => match u16::try_from(stamp.saturating_sub(*base)) {
                Ok(offset) if offset != 0 || stamp == 0 => offsets[lane] = offset,
                _ => self.edit(|stamps| stamps[lane] = stamp),
            },
            Self::Wide(stamps) => stamps[lane] = stamp,
        }
    }

    /// Sets those of some lanes that are older than a stamp to it.
    #[inline(always)]
    pub(super) fn raise(&mut self, lanes: u32, stamp: Stamp) {
        let Self::Narrow { base, offsets } = self else { return self.raise_each(lanes, stamp) };
        let Ok(offset @ 1..) = u16::try_from(stamp.wrapping_sub(*base)) else {
            return self.raise_each(lanes, stamp);
        };
        // Each half of the mask is as wide as an offset, so that this becomes vector code.
        let halves = [lanes as u16, (lanes >> 16) as u16];
        for (offsets, half) in offsets.as_chunks_mut::<16>().0.iter_mut().zip(halves) {
            for (own, bit) in offsets.iter_mut().zip(BIT) {
                *own = (*own).max(if half & bit as u16 != 0 { offset } else { 0 });
            }
        }
    }

    #[cold]
    fn raise_each(&mut self, lanes: u32, stamp: Stamp) {
        for lane in ones(lanes) {
            self.set(lane, self.get(lane).max(stamp));
        }
    }

    /// Changes any of them, and chooses their form anew.
    #[inline(never)]
    pub(super) fn edit(&mut self, edit: impl FnOnce(&mut [Stamp; LANES])) {
        let mut stamps = self.all();
        edit(&mut stamps);
        let oldest =
            stamps.iter().filter(|&&stamp| stamp != 0).min().map_or(0, |oldest| oldest - 1);
        let span = stamps.iter().max().map_or(0, |greatest| greatest - oldest);
        *self = match Stamp::from(u16::MAX).checked_sub(span) {
            Some(room) => {
                // An eighth of the room is left below, since an object that comes from another page
                // may bring an older stamp.
                let base = oldest.saturating_sub(room / 8);
                Self::Narrow {
                    base,
                    offsets: stamps.map(|stamp| stamp.saturating_sub(base) as u16),
                }
            }
            None => Self::Wide(Box::new(stamps)),
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(11), ..Default::default() })]

        #[test]
        fn stamps_read_back_exactly(
            start in prop_oneof![Just(0u32), 0..1u32 << 31],
            writes in prop::collection::vec((0..4usize, prop::option::of(prop_oneof![
                0..3u32, 65_533..65_538u32, 0..70_000u32, 0..1u32 << 30,
            ])), 0..20),
        ) {
            let (mut stamps, mut naive) = (Stamps::default(), [0; LANES]);
            for (lane, later) in writes {
                naive[lane] = later.map_or(0, |later| start + later);
                stamps.set(lane, naive[lane]);
                prop_assert_eq!((stamps.all(), stamps.get(lane)), (naive, naive[lane]));

                let lanes = 0x8001_0012u32.rotate_left(lane as u32);
                let (mut raised, mut expected) = (stamps.clone(), naive);
                raised.raise(lanes, start + 2);
                ones(lanes).for_each(|lane| expected[lane] = expected[lane].max(start + 2));
                prop_assert_eq!(raised.all(), expected);
            }
        }
    }

    #[test]
    fn stamps_that_advance_together_stay_narrow() {
        let mut stamps = Stamps::default();
        (1..1000).for_each(|step| stamps.set(step as usize % 3, step * 10_000));
        assert!(matches!(stamps, Stamps::Narrow { .. }));
    }
}
