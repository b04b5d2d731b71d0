//! Spare memory that connections pass among themselves.
//!
//! As views move, each connection's lists grow and shrink, while their sum stays much the same.
//! So a list that outgrows its memory swaps it here for one that another has outgrown. That needs
//! neither an allocation nor generous headroom in each of a hundred thousand lists.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A list is likely to need the sizes that are this many steps from its own.
const NEARBY: usize = 4;
/// The bytes that a shelf may keep though no list is near its size.
const ALWAYS_KEPT: usize = 1 << 14;
/// No vector of more bytes is kept: copying it costs far more than allocating it.
const LARGEST_KEPT: usize = 1 << 18;
/// While fewer bytes of a type are lent, its stock allows for a world that is slowly growing.
const MODEST: usize = 12 << 20;

/// A depot for each type of item.
#[derive(Default)]
pub struct Depots(Mutex<Vec<Arc<dyn Any + Send + Sync>>>);

impl Depots {
    pub(crate) fn of<T: Send + 'static>(&self) -> Arc<Depot<T>> {
        let mut all = lock(&self.0);
        all.iter().find_map(|depot| Arc::clone(depot).downcast().ok()).unwrap_or_else(|| {
            let depot = Arc::new(Depot(Mutex::new(Stock { shelves: Vec::new(), lent: 0 })));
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
}

struct Shelf<T> {
    spare: Vec<Vec<T>>,
    lent: usize,
}

/// Sizes go up by one as far as 16, and then in eight steps to each doubling.
fn capacity_of(size: usize) -> usize {
    if size < 8 { size + 1 } else { (8 + (size - 7) % 8) << ((size - 7) / 8) }
}

/// The least size that holds so many items.
fn size_for(items: usize) -> usize {
    let doublings = items.max(8).ilog2() - 3;
    8 * doublings as usize + items.max(1).div_ceil(1 << doublings) - 1
}

impl<T> Stock<T> {
    /// The spare vectors that a shelf should have.
    fn wanted(&self, size: usize) -> usize {
        if capacity_of(size) * size_of::<T>() > LARGEST_KEPT {
            return 0;
        }
        let lent_within = |steps: usize| -> usize {
            let near = self.shelves.iter().take(size + steps + 1).skip(size.saturating_sub(steps));
            near.map(|shelf| shelf.lent).sum()
        };
        let growth = if self.lent * size_of::<T>() < MODEST { lent_within(1) / 6 } else { 0 };
        // The number of lists of one size swings by about its square root.
        self.shelves[size].lent.isqrt() + lent_within(NEARBY).isqrt().min(4) + growth
    }

    /// Fills every shelf. Running out of one size is the sign that all are low.
    fn refill(&mut self) {
        for size in 0..self.shelves.len() {
            let (wanted, spare) = (self.wanted(size), &mut self.shelves[size].spare);
            spare.reserve((2 * wanted + 8).saturating_sub(spare.len()));
            spare.resize_with(spare.len().max(wanted), || Vec::with_capacity(capacity_of(size)));
        }
    }
}

impl<T> Depot<T> {
    /// An empty vector with room for `items`, and for at most an eighth more.
    pub(crate) fn lend(&self, items: usize) -> Vec<T> {
        let (stock, size) = (&mut *lock(&self.0), size_for(items));
        let count = stock.shelves.len().max(size + 2 * NEARBY);
        stock.shelves.resize_with(count, || Shelf { spare: Vec::new(), lent: 0 });
        stock.shelves[size].lent += 1;
        stock.lent += capacity_of(size);
        stock.shelves[size].spare.pop().unwrap_or_else(|| {
            stock.refill();
            Vec::with_capacity(capacity_of(size))
        })
    }

    /// Takes back what it lent.
    pub(crate) fn take_back(&self, mut vector: Vec<T>) {
        vector.clear();
        let (stock, size) = (&mut *lock(&self.0), size_for(vector.capacity()));
        let Some(shelf) = stock.shelves.get_mut(size) else { return };
        shelf.lent = shelf.lent.saturating_sub(1);
        stock.lent = stock.lent.saturating_sub(vector.capacity());
        shelf.spare.push(vector);
        let steps = if shelf.lent == 0 { NEARBY } else { 0 };
        for near in size.saturating_sub(steps)..stock.shelves.len().min(size + steps + 1) {
            let always = ALWAYS_KEPT / (capacity_of(near) * size_of::<T>());
            if stock.shelves[near].spare.len() > always {
                let most = 2 * stock.wanted(near) + always;
                stock.shelves[near].spare.truncate(most);
            }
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
        let spares = |items| lock(&depot.0).shelves[size_for(items)].spare.len();
        let _in_use = depot.lend(100);
        depot.take_back(depot.lend(100));
        let before = spares(100);
        assert_eq!((depot.lend(97).capacity(), spares(100)), (104, before - 1));

        let burst: Vec<_> = (0..100).map(|_| depot.lend(10_000)).collect();
        burst.into_iter().for_each(|vector| depot.take_back(vector));
        assert_eq!([9000, 10_000, 11_000].map(spares), [0; 3]);
    }
}
