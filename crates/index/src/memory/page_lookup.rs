use crate::{PageId, PooledVec, Pools};

/// A hash table from a page to its position in a list of pages, with linear probing.
///
/// It is our own so that its memory can come from a pool: with a table that allocates, a view that
/// teleports into a crowd would do so in the middle of a tick.
#[derive(Clone, Default)]
pub(super) struct PageLookup {
    /// A position plus one, or 0 if empty. At most half are in use, and their number is a power of
    /// two.
    buckets: PooledVec<u32>,
}

impl PageLookup {
    #[inline]
    pub(super) fn is_built(&self) -> bool {
        !self.buckets.is_empty()
    }

    /// The bucket at which the search for a page starts.
    #[inline]
    fn first_bucket(&self, page: PageId) -> usize {
        let hash = (page.get() as u32).wrapping_mul(0x9e37_79b9);
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline]
    fn next_bucket(&self, bucket: usize) -> usize {
        (bucket + 1) & (self.buckets.len() - 1)
    }

    #[inline]
    fn position_in(&self, bucket: usize) -> Option<usize> {
        (self.buckets[bucket] as usize).checked_sub(1)
    }

    /// The bucket that holds a page's position, or else the empty one where that would go.
    #[inline]
    fn bucket_of(&self, pages: &[PageId], page: PageId) -> usize {
        let mut bucket = self.first_bucket(page);
        while self.position_in(bucket).is_some_and(|position| pages[position] != page) {
            bucket = self.next_bucket(bucket);
        }
        bucket
    }

    #[inline]
    pub(super) fn find(&self, pages: &[PageId], page: PageId) -> Option<usize> {
        self.position_in(self.bucket_of(pages, page))
    }

    /// Adds the page that has just been pushed. If the table is too small, it is built anew.
    pub(super) fn add_last(&mut self, pages: &[PageId]) {
        let mut first = pages.len() - 1;
        if 2 * pages.len() > self.buckets.len() {
            self.buckets.clear();
            self.buckets.extend(std::iter::repeat_n(0, (2 * pages.len()).next_power_of_two()));
            first = 0;
        }
        for (position, &page) in pages.iter().enumerate().skip(first) {
            let bucket = self.bucket_of(pages, page);
            self.buckets[bucket] = position as u32 + 1;
        }
    }

    /// Mirrors `pages.swap_remove(removed)`. Call it before that.
    pub(super) fn swap_remove(&mut self, pages: &[PageId], removed: usize) {
        let last = pages.len() - 1;
        let mut hole = self.bucket_of(pages, pages[removed]);
        let bucket_of_last = self.bucket_of(pages, pages[last]);
        self.buckets[bucket_of_last] = removed as u32 + 1;

        // Entries that were pushed past the hole move back, so that no search stops short of them.
        let mask = self.buckets.len() - 1;
        let mut bucket = self.next_bucket(hole);
        while let Some(position) = self.position_in(bucket) {
            let page = pages[if position == removed { last } else { position }];
            let displacement = bucket.wrapping_sub(self.first_bucket(page)) & mask;
            if displacement >= bucket.wrapping_sub(hole) & mask {
                self.buckets[hole] = self.buckets[bucket];
                hole = bucket;
            }
            bucket = self.next_bucket(bucket);
        }
        self.buckets[hole] = 0;
    }

    pub(super) fn clear(&mut self) {
        self.buckets.clear();
    }

    #[inline]
    pub(super) fn fit(&mut self, pools: &Pools) {
        self.buckets.fit(pools);
    }
}
