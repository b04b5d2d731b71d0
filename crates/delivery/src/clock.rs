/// A tick in 32 bits. 0 stands for the start of time, and for any tick too old to hold.
pub(crate) type Stamp = u32;

/// The present tick, and the one that stamps count from.
///
/// Before stamps can overflow, they all move back. One that reaches 0 makes an update cover the whole
/// state, which is always right.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    tick: u64,
    base: u64,
}

impl Clock {
    /// Stamps stay exact for at least so many ticks, which is more than any period.
    const KEPT_TICKS: u64 = 1 << 30;

    /// Moves to a later tick. Returns by how much every ledger must then be rebased, if at all.
    pub fn advance_to(&mut self, tick: u64) -> Option<u32> {
        self.tick = tick;
        let elapsed = tick - self.base;
        if elapsed < 2 * Self::KEPT_TICKS {
            return None;
        }
        let shift = elapsed - Self::KEPT_TICKS;
        self.base += shift;
        Some(u32::try_from(shift).unwrap_or(u32::MAX))
    }

    #[inline]
    pub(crate) fn tick(self) -> u64 {
        self.tick
    }

    #[inline]
    pub(crate) fn now(self) -> Stamp {
        self.stamp(self.tick)
    }

    #[inline]
    pub(crate) fn stamp(self, tick: u64) -> Stamp {
        tick.saturating_sub(self.base) as Stamp
    }

    #[inline]
    pub(crate) fn tick_of(self, stamp: Stamp) -> u64 {
        if stamp == 0 { 0 } else { self.base + u64::from(stamp) }
    }
}
