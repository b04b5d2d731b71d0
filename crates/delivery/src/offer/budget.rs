/// The bytes that may still be sent on this tick. Below 0, it is a debt for the next ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Budget(i64);

impl Budget {
    /// Starts a tick, so many after the last. A debt is carried over, and what was left unused is not.
    #[inline]
    pub(super) fn renew(&mut self, bytes: Option<u32>, ticks: u64) {
        self.0 = bytes.map_or(i64::MAX, |bytes| {
            let paid = u64::from(bytes).saturating_mul(ticks - 1);
            self.0.saturating_add_unsigned(paid).min(0) + i64::from(bytes)
        });
    }

    #[inline]
    pub(super) fn spend(&mut self, bytes: u64) {
        self.0 = self.0.saturating_sub_unsigned(bytes);
    }

    #[inline]
    pub(super) fn left(self) -> u64 {
        self.0.max(0).unsigned_abs()
    }

    #[inline]
    pub(super) fn remains(self) -> bool {
        self.0 > 0
    }

    #[inline]
    pub(super) fn is_in_debt(self) -> bool {
        self.0 < 0
    }
}
