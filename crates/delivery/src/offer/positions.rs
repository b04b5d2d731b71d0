//! How many items go before one, for explanations.

use std::sync::{Mutex, PoisonError};

use crate::state::WaitLane;

/// The position of every due item. It is kept, since a tool asks about many objects in a row.
#[derive(Default)]
pub(super) struct Positions(Mutex<Option<Box<Cached>>>);

struct Cached {
    /// The items that had been taken when it was made.
    taken: usize,
    /// By the number of a lane.
    positions: Vec<u32>,
}

impl Positions {
    #[inline]
    pub(super) fn invalidate(&mut self) {
        *self.0.get_mut().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// The number of items before one, once `taken` have been taken. `rank` gives them all in order.
    pub(super) fn of(
        &self,
        at: WaitLane,
        taken: usize,
        rank: impl FnOnce() -> Vec<WaitLane>,
    ) -> usize {
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Sending a plain item is too hot a path to invalidate this, so it is found out here.
        cached.take_if(|cached| cached.taken != taken);
        let cached = cached.get_or_insert_with(|| {
            let mut positions = Vec::new();
            for (item, position) in rank().into_iter().zip(0..) {
                *relevancy_index::grow_to(&mut positions, item.number() as usize) = position;
            }
            Box::new(Cached { taken, positions })
        });
        cached.positions.get(at.number() as usize).map_or(0, |&position| position as usize)
    }
}
