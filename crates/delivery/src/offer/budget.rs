/// The bytes that may still be sent on one tick.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// Below 0, it is a debt for the next ticks.
    balance: i64,
    tick: u64,
    bytes_per_tick: Option<u32>,
}

/// A connection has no budget until its first tick.
impl Default for Budget {
    fn default() -> Self {
        Self { balance: 0, tick: 0, bytes_per_tick: Some(0) }
    }
}

impl Budget {
    /// Starts a tick. A debt is carried over, and what was left unused is not.
    #[inline]
    pub(super) fn renew(&mut self, bytes_per_tick: Option<u32>, tick: u64) {
        let debt = if self.is_in_debt() { self.debt_left_by(tick) } else { 0 };
        let balance = bytes_per_tick.map_or(i64::MAX, |bytes| debt + i64::from(bytes));
        *self = Self { balance, tick, bytes_per_tick };
    }

    /// The balance that is carried into a tick. An idle connection can be charged, and is still left
    /// out of ticks. Each of those pays off its share.
    fn debt_left_by(self, tick: u64) -> i64 {
        let skipped = tick.saturating_sub(self.tick + 1);
        let paid = skipped.saturating_mul(self.bytes_per_tick.map_or(u64::MAX, u64::from));
        self.balance.saturating_add_unsigned(paid).min(0)
    }

    /// Starts a tick that the connection was left out of, and returns whether it was. Its budget is
    /// as on its last tick, since a change would have woken it.
    pub(super) fn catch_up(&mut self, tick: u64) -> bool {
        let was_left_out = self.tick != tick;
        if was_left_out {
            self.renew(self.bytes_per_tick, tick);
        }
        was_left_out
    }

    #[inline]
    pub(super) fn spend(&mut self, bytes: u64) {
        self.balance = self.balance.saturating_sub_unsigned(bytes);
    }

    #[inline]
    pub(super) fn left(self) -> u64 {
        self.balance.max(0).unsigned_abs()
    }

    #[inline]
    pub(super) fn remains(self) -> bool {
        self.balance > 0
    }

    #[inline]
    pub(super) fn is_in_debt(self) -> bool {
        self.balance < 0
    }
}
