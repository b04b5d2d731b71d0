//! Spare memory that connections pass among themselves.
//!
//! As views move, each connection's lists grow and shrink, while their sum stays much the same.
//! So a list that outgrows its memory swaps it here for one that another has outgrown. That needs
//! neither an allocation nor generous headroom in each of a hundred thousand lists.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The bytes of one type that may be in stock, beside a share of those that are lent.
const FREE_STOCK: usize = 1 << 18;

/// A depot for each type of item.
#[derive(Default)]
pub struct Depots(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Depots {
    pub(crate) fn of<T: Send + 'static>(&self) -> Arc<Depot<T>> {
        let mut all = lock(&self.0);
        all.iter().find_map(|depot| Arc::clone(depot).downcast().ok()).unwrap_or_else(|| {
            let depot =
                Arc::new(Depot(Mutex::new(Stock { shelves: Vec::new(), lent: 0, kept: 0 })));
            all.push(depot.clone());
            depot
        })
    }
}

/// No holder of these locks can panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Depot<T>(Mutex<Stock<T>>);

struct Stock<T> {
    /// By size.
    shelves: Vec<Shelf<T>>,
    /// In items of capacity.
    lent: usize,
    kept: usize,
}

struct Shelf<T> {
    spare: Vec<Vec<T>>,
    lent: usize,
}

/// Sizes go 4, 5, 6, 7, 8, 10, 12, 14, 16, 20 and so on.
fn capacity_of(size: usize) -> usize {
    (4 + size % 4) << (size / 4)
}

/// The least size that holds so many items.
fn size_for(items: usize) -> usize {
    let doublings = items.max(4).ilog2() - 2;
    4 * doublings as usize + items.max(4).div_ceil(1 << doublings) - 4
}

impl<T> Depot<T> {
    /// An empty vector with room for `items`, and for at most half as many more.
    pub(crate) fn lend(&self, items: usize) -> Vec<T> {
        let (stock, least) = (&mut *lock(&self.0), size_for(items));
        let count = stock.shelves.len().max(least + 8);
        stock.shelves.resize_with(count, || Shelf { spare: Vec::with_capacity(8), lent: 0 });
        let size = (least..least + 2).find(|&size| !stock.shelves[size].spare.is_empty());
        let size = size.unwrap_or(least);
        let (shelf, capacity) = (&mut stock.shelves[size], capacity_of(size));
        if shelf.spare.is_empty() {
            // The more lists have a size, the more their number swings.
            let count = 1 + shelf.lent / 16;
            shelf.spare.reserve(4 * count);
            shelf.spare.resize_with(count, || Vec::with_capacity(capacity));
            stock.kept += count * capacity;
        }
        shelf.lent += 1;
        (stock.lent, stock.kept) = (stock.lent + capacity, stock.kept - capacity);
        shelf.spare.pop().unwrap_or_default()
    }

    /// Takes back what it lent.
    pub(crate) fn take_back(&self, mut vector: Vec<T>) {
        vector.clear();
        let (stock, capacity) = (&mut *lock(&self.0), vector.capacity());
        let Some(shelf) = stock.shelves.get_mut(size_for(capacity)) else { return };
        shelf.lent = shelf.lent.saturating_sub(1);
        shelf.spare.push(vector);
        (stock.lent, stock.kept) = (stock.lent.saturating_sub(capacity), stock.kept + capacity);
        while stock.kept > stock.lent / 8 + FREE_STOCK / size_of::<T>().max(1) {
            let shelves = stock.shelves.iter_mut().enumerate();
            let fullest =
                shelves.max_by_key(|(size, shelf)| capacity_of(*size) * shelf.spare.len());
            let Some(surplus) = fullest.and_then(|(_, shelf)| shelf.spare.pop()) else { break };
            stock.kept -= surplus.capacity();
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
            assert_eq!(Some(size_for(items)), least, "{items}");
        }
    }

    #[test]
    fn memory_is_lent_again_but_a_burst_is_not_kept() {
        let depot = Depots::default().of::<u64>();
        depot.take_back(depot.lend(100));
        assert_eq!(lock(&depot.0).kept, 112);
        let second = depot.lend(90);
        assert_eq!((second.capacity(), lock(&depot.0).kept), (112, 0));

        let burst: Vec<_> = (0..100).map(|_| depot.lend(10_000)).collect();
        burst.into_iter().for_each(|vector| depot.take_back(vector));
        assert!((1..=FREE_STOCK / 8 + 14).contains(&lock(&depot.0).kept));
    }
}
