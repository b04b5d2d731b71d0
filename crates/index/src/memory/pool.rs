//! A pool of vectors that all connections share.
//!
//! As views move, each connection's lists grow and shrink, while their sum stays much the same.
//! So a list that outgrows its vector swaps it here for one that another list has outgrown. That
//! needs neither an allocation nor generous headroom in each of a hundred thousand lists.
//!
//! Threads share a pool under a lock, which is taken only when a list changes its size class.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A list is likely to need the size classes that are within this many of its own.
const NEARBY_CLASSES: usize = 4;
/// The free bytes that a class may keep though no list is near its size.
const ALWAYS_KEPT_BYTES: usize = 1 << 14;
/// No vector of more bytes is kept: copying it costs far more than allocating it.
const MAX_KEPT_BYTES: usize = 1 << 18;
/// A pool with fewer bytes in use keeps extra vectors, for a world that is slowly growing.
const SMALL_POOL_BYTES: usize = 12 << 20;

/// A pool for each type of item.
#[derive(Default)]
pub struct Pools(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Pools {
    pub(super) fn of<T: Send + 'static>(&self) -> Arc<Pool<T>> {
        let mut pools = lock(&self.0);
        if let Some(pool) = pools.iter().find_map(|pool| Arc::clone(pool).downcast().ok()) {
            return pool;
        }
        let pool = Arc::new(Pool(Mutex::new(Classes { classes: Vec::new(), items_in_use: 0 })));
        pools.push(pool.clone());
        pool
    }
}

/// Ignores poisoning, since no holder of these locks can panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Pool<T>(Mutex<Classes<T>>);

struct Classes<T> {
    classes: Vec<SizeClass<T>>,
    /// The total capacity of the vectors in use.
    items_in_use: usize,
}

struct SizeClass<T> {
    free: Vec<Vec<T>>,
    in_use: usize,
}

/// Capacities go up by one as far as 16, and then in eight steps to each doubling.
fn capacity_of(class: usize) -> usize {
    if class < 8 { class + 1 } else { (8 + (class - 7) % 8) << ((class - 7) / 8) }
}

/// The smallest class that holds so many items.
fn class_for(items: usize) -> usize {
    let doublings = items.max(8).ilog2() - 3;
    8 * doublings as usize + items.max(1).div_ceil(1 << doublings) - 1
}

impl<T> Classes<T> {
    /// The number of free vectors that a class should have.
    fn target(&self, class: usize) -> usize {
        if capacity_of(class) * size_of::<T>() > MAX_KEPT_BYTES {
            return 0;
        }
        let in_use_within = |steps: usize| -> usize {
            let nearby = self.classes.iter().take(class + steps + 1);
            nearby.skip(class.saturating_sub(steps)).map(|other| other.in_use).sum()
        };
        let is_small = self.items_in_use * size_of::<T>() < SMALL_POOL_BYTES;
        let growth = if is_small { in_use_within(1) / 6 } else { 0 };
        // The number of lists in one class swings by about its square root.
        self.classes[class].in_use.isqrt() + in_use_within(NEARBY_CLASSES).isqrt().min(4) + growth
    }

    /// Tops up every class. Running out of one is the sign that all are low.
    fn refill(&mut self) {
        for class in 0..self.classes.len() {
            let target = self.target(class);
            let free = &mut self.classes[class].free;
            free.reserve((2 * target + 8).saturating_sub(free.len()));
            free.resize_with(free.len().max(target), || Vec::with_capacity(capacity_of(class)));
        }
    }

    /// Frees the vectors that a class has far too many of.
    fn trim(&mut self, class: usize) {
        let always_kept = ALWAYS_KEPT_BYTES / (capacity_of(class) * size_of::<T>());
        if self.classes[class].free.len() > always_kept {
            let max = 2 * self.target(class) + always_kept;
            self.classes[class].free.truncate(max);
        }
    }
}

impl<T> Pool<T> {
    /// An empty vector with room for `items`, and for at most an eighth more.
    pub(super) fn take(&self, items: usize) -> Vec<T> {
        let pool = &mut *lock(&self.0);
        let class = class_for(items);
        let count = pool.classes.len().max(class + 2 * NEARBY_CLASSES);
        pool.classes.resize_with(count, || SizeClass { free: Vec::new(), in_use: 0 });
        pool.classes[class].in_use += 1;
        pool.items_in_use += capacity_of(class);
        if let Some(vector) = pool.classes[class].free.pop() {
            return vector;
        }
        pool.refill();
        Vec::with_capacity(capacity_of(class))
    }

    /// Returns a vector that came from [`take`](Self::take).
    pub(super) fn give_back(&self, mut vector: Vec<T>) {
        vector.clear();
        let pool = &mut *lock(&self.0);
        let class = class_for(vector.capacity());
        let Some(own) = pool.classes.get_mut(class) else { return };
        own.in_use = own.in_use.saturating_sub(1);
        pool.items_in_use = pool.items_in_use.saturating_sub(vector.capacity());
        own.free.push(vector);
        // The last list of a class may have been all that its neighbours were stocked for.
        let steps = if own.in_use == 0 { NEARBY_CLASSES } else { 0 };
        for nearby in class.saturating_sub(steps)..pool.classes.len().min(class + steps + 1) {
            pool.trim(nearby);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_size_is_the_least_that_fits() {
        for items in 0..5000 {
            let least = (0..).find(|&size| capacity_of(size) >= items);
            assert_eq!(Some(class_for(items)), least, "{items}");
        }
    }

    #[test]
    fn memory_is_lent_again_but_a_burst_is_not_kept() {
        let pool = Pools::default().of::<u64>();
        let spares = |items| lock(&pool.0).classes[class_for(items)].free.len();
        let _in_use = pool.take(100);
        pool.give_back(pool.take(100));
        let before = spares(100);
        assert_eq!((pool.take(97).capacity(), spares(100)), (104, before - 1));

        let burst: Vec<_> = (0..100).map(|_| pool.take(10_000)).collect();
        burst.into_iter().for_each(|vector| pool.give_back(vector));
        assert_eq!([9000, 10_000, 11_000].map(spares), [0; 3]);
    }
}
