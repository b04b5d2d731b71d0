use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::pool::{Pool, Pools};

/// One connection's vector, which takes its memory from a pool once it has been [`fit`](Self::fit).
pub struct PooledVec<T> {
    items: Vec<T>,
    pool: Option<Arc<Pool<T>>>,
}

impl<T> Default for PooledVec<T> {
    fn default() -> Self {
        Self { items: Vec::new(), pool: None }
    }
}

/// The copy is outside the pool until it is fit.
impl<T: Clone> Clone for PooledVec<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), pool: None }
    }
}

impl<T: Send + 'static> PooledVec<T> {
    /// Gives back memory, if it has far more than its length needs.
    #[inline]
    pub fn fit(&mut self, pools: &Pools) {
        self.fit_to(self.len(), pools);
    }

    /// Makes room for `len` items, which is at least its length, and gives back what is far more.
    #[inline]
    pub fn fit_to(&mut self, len: usize, pools: &Pools) {
        // The fixed part is for short lists, whose length can double from one tick to the next.
        let max_capacity = len * 21 / 16 + 2 + 256 / size_of::<T>();
        if self.pool.is_none() || !(len..=max_capacity).contains(&self.items.capacity()) {
            self.refit(len, pools);
        }
    }

    #[cold]
    fn refit(&mut self, len: usize, pools: &Pools) {
        let pool = self.pool.clone().unwrap_or_else(|| pools.of());
        self.move_to(pool.take(len + len / 12 + 1 + 64 / size_of::<T>()));
        self.pool = Some(pool);
    }
}

impl<T> PooledVec<T> {
    /// Makes room for more items.
    #[inline]
    pub fn reserve(&mut self, more: usize) {
        if self.len() + more > self.items.capacity() {
            self.grow(more);
        }
    }

    #[cold]
    fn grow(&mut self, more: usize) {
        match &self.pool {
            Some(pool) => self.move_to(pool.take(self.len() + more.max(self.len() / 8))),
            None => self.items.reserve(more),
        }
    }

    fn move_to(&mut self, mut vector: Vec<T>) {
        vector.append(&mut self.items);
        let before = std::mem::replace(&mut self.items, vector);
        if let Some(pool) = &self.pool {
            pool.give_back(before);
        }
    }

    /// Adds an item at the end.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.reserve(1);
        self.items.push(item);
    }

    /// Adds items at the end.
    #[inline]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) {
        self.reserve(items.len());
        self.items.extend(items);
    }

    /// Removes an item, and moves the last one into the gap.
    #[inline]
    pub fn swap_remove(&mut self, index: usize) -> T {
        self.items.swap_remove(index)
    }

    /// Keeps the items that pass a test.
    #[inline]
    pub fn retain(&mut self, test: impl FnMut(&T) -> bool) {
        self.items.retain(test);
    }

    /// Keeps the first items.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Removes every item.
    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<T> Drop for PooledVec<T> {
    fn drop(&mut self) {
        if let Some(pool) = &self.pool {
            pool.give_back(std::mem::take(&mut self.items));
        }
    }
}

impl<T> Deref for PooledVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for PooledVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 50, rng_seed: RngSeed::Fixed(9), ..Default::default() })]

        #[test]
        fn lists_that_share_a_pool_hold_what_vectors_would(
            calls in prop::collection::vec((0..3usize, 0..400u64, 0..600usize), 0..60),
        ) {
            let (pools, mut lists) = (Pools::default(), <[(PooledVec<u64>, Vec<u64>); 3]>::default());
            for (which, added, kept) in calls {
                let (list, naive) = &mut lists[which];
                (0..added).for_each(|item| list.push(item));
                naive.extend(0..added);
                list.truncate(kept);
                naive.truncate(kept);
                list.fit(&pools);
                prop_assert_eq!(&list[..], &naive[..]);
                prop_assert!(list.items.capacity() <= naive.len() * 21 / 16 + 34);
            }
        }
    }
}
