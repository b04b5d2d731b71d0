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
    const SHIFT: u32 = 1 << 30;

    /// Moves to a later tick. Returns by how much every ledger must then be rebased, if at all.
    pub fn advance_to(&mut self, tick: u64) -> Option<u32> {
        self.tick = tick;
        let elapsed = tick - self.base;
        (elapsed >= 2 * u64::from(Self::SHIFT)).then(|| {
            let shift = elapsed - u64::from(Self::SHIFT);
            self.base += shift;
            u32::try_from(shift).unwrap_or(u32::MAX)
        })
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
