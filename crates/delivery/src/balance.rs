/// The bytes that may still be sent on this tick. Below 0, it is a debt for the next ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Balance(i64);

impl Balance {
    #[inline]
    pub(crate) fn renew(&mut self, budget: Option<u32>) {
        self.0 = budget.map_or(i64::MAX, |bytes| self.0.min(0) + i64::from(bytes));
    }

    #[inline]
    pub(crate) fn spend(&mut self, bytes: u32) {
        self.0 = self.0.saturating_sub(bytes.into());
    }

    #[inline]
    pub(crate) fn remains(self) -> bool {
        self.0 > 0
    }

    #[inline]
    pub(crate) fn in_debt(self) -> bool {
        self.0 < 0
    }
}
