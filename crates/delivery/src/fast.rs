//! The fast shared path: small items with a budget of their own, in turn.

use relevancy_bitset::ones;
use relevancy_index::Slot;

use crate::Ledger;
use crate::balance::Balance;
use crate::row::Place;

#[derive(Default)]
pub(crate) struct FastPath {
    /// The next is the last.
    pub(crate) queue: Vec<Place>,
    pub(crate) balance: Balance,
    /// The path goes on after this slot.
    cursor: Slot,
}

impl Ledger {
    /// Orders the fast shared items by slot, starting after the last that was sent.
    pub(crate) fn queue_fast(&mut self) {
        let FastPath { queue, cursor, .. } = &mut self.fast;
        for (at, wait) in self.waits.iter().enumerate() {
            queue.extend(ones(wait.fast & !wait.due).map(|lane| Place::new(at, lane)));
        }
        queue.sort_unstable_by_key(|place| {
            let slot = self.waits[place.wait()].slot(place.lane());
            std::cmp::Reverse((slot <= *cursor, slot))
        });
    }

    /// The slots of the objects that may be offered on the fast shared path.
    pub fn fast_slots(&self) -> impl Iterator<Item = Slot> {
        self.fast.queue.iter().map(|place| self.waits[place.wait()].slot(place.lane()))
    }

    pub(crate) fn next_fast(&mut self) -> Option<Place> {
        while self.fast.balance.remains() {
            let &place = self.fast.queue.last()?;
            if self.masks_at(place).unshared & place.bit() != 0 {
                return Some(place);
            }
            self.fast.queue.pop();
        }
        None
    }

    pub(crate) fn sent_fast(&mut self, place: Place, bytes: u32) {
        let wait = &self.waits[place.wait()];
        self.fast.balance.spend(bytes);
        self.fast.cursor = wait.slot(place.lane());
        self.rows[wait.row as usize].masks.unshared &= !place.bit();
    }
}
