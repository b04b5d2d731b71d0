//! The fast shared path: small items with a budget of their own, in turn.

use relevancy_bitset::ones;
use relevancy_index::Slot;

use super::budget::Budget;
use crate::state::{State, WaitIndex, WaitLane};

#[derive(Default)]
pub(super) struct FastPath {
    /// The last goes next.
    queue: Vec<WaitLane>,
    budget: Budget,
    /// The slot that was sent last. The next tick goes on after it.
    cursor: Slot,
}

impl FastPath {
    #[inline]
    pub(super) fn queue(&self) -> &[WaitLane] {
        &self.queue
    }

    #[inline]
    pub(super) fn is_in_debt(&self) -> bool {
        self.budget.is_in_debt()
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.queue.clear();
    }

    /// Starts a tick, with the items in the order of their slots from the cursor on.
    #[inline]
    pub(super) fn open(&mut self, state: &State, bytes: u32, tick: u64) {
        self.budget.renew(Some(bytes), tick);
        if !self.budget.remains() {
            return;
        }
        for (at, wait) in state.waits().iter().enumerate() {
            let lanes = ones(wait.schedule().fast() & !wait.schedule().due());
            self.queue.extend(lanes.map(|lane| WaitLane::new(WaitIndex::new(at), lane)));
        }
        self.queue.sort_unstable_by_key(|&at| {
            let slot = state.slot(at);
            std::cmp::Reverse((slot <= self.cursor, slot))
        });
    }

    /// The next item. One whose full update has gone in the meantime is passed over.
    pub(super) fn peek(&mut self, state: &State) -> Option<WaitLane> {
        while self.budget.remains() {
            let &at = self.queue.last()?;
            if at.is_in(state.masks(at).fast_stale()) {
                return Some(at);
            }
            self.queue.pop();
        }
        None
    }

    /// Makes an item the next one, if it is in the queue.
    pub(super) fn put_first(&mut self, at: WaitLane) {
        if let Some(position) = self.queue.iter().rposition(|&other| other == at) {
            self.queue[position..].rotate_left(1);
        }
    }

    pub(super) fn pop(&mut self) {
        self.queue.pop();
    }

    pub(super) fn note_sent(&mut self, slot: Slot, bytes: u32) {
        self.budget.spend(bytes.into());
        self.cursor = slot;
    }
}
