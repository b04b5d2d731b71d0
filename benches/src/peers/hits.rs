//! Collects the results of a query.

/// A reusable list of ids that is appended to without a data-dependent branch.
pub(super) struct Hits {
    ids: Box<[u32]>,
    len: usize,
}

impl Hits {
    /// Never has to grow: it has room for each id and a stale copy of it, and for one miss.
    pub(super) fn with_id_bound(bound: usize) -> Self {
        Self { ids: vec![0; 2 * bound + 1].into(), len: 0 }
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    pub(super) fn ids(&self) -> &[u32] {
        &self.ids[..self.len]
    }

    /// Move this into a library's visitor. Captured by reference, the length stays in memory,
    /// and each candidate waits for the last one's store.
    #[inline(always)]
    pub(super) fn appender(&mut self) -> Appender<'_> {
        Appender { ids: &mut self.ids, len: self.len, final_len: &mut self.len }
    }

    /// Lets `add` append, then takes back the ids that it should not have added.
    #[inline(always)]
    pub(super) fn filtered(&mut self, add: impl FnOnce(&mut Self), keep: impl Fn(u32) -> bool) {
        let start = self.len;
        add(self);
        let end = std::mem::replace(&mut self.len, start);
        let mut kept = self.appender();
        for index in start..end {
            let id = kept.ids[index];
            kept.push_if(id, keep(id));
        }
    }
}

/// Appends to [`Hits`], which sees the result once this is dropped.
pub(super) struct Appender<'a> {
    ids: &'a mut [u32],
    len: usize,
    final_len: &'a mut usize,
}

impl Appender<'_> {
    #[inline(always)]
    pub(super) fn push_if(&mut self, id: u32, keep: bool) {
        self.ids[self.len] = id;
        self.len += usize::from(keep);
    }
}

impl Drop for Appender<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.final_len = self.len;
    }
}
