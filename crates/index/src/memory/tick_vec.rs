use std::ops::{Deref, DerefMut};

/// Room for the first few items of a list that is usually empty.
const SPARE: usize = 512;
/// A tick with this many items is a burst, such as the loading of a level.
const BURST: usize = 1 << 16;

/// A list that is filled anew each tick, and whose length swings widely. It neither allocates on a
/// steady tick nor holds on to the memory of a burst.
#[derive(Debug)]
pub struct TickVec<T> {
    items: Vec<T>,
    /// The capacity after the last reset. Any other means that the list has grown since.
    fitted: usize,
}

impl<T> Default for TickVec<T> {
    fn default() -> Self {
        Self { items: Vec::new(), fitted: 0 }
    }
}

impl<T> TickVec<T> {
    /// Empties it, and leaves room for three times as many if it has just grown or is far too large.
    #[inline]
    pub fn reset(&mut self) {
        self.reset_keeping(0);
    }

    /// As [`reset`](Self::reset), but keeps the room that it has for up to `kept` items. Getting
    /// memory back from the system would be most of the time of the next burst.
    #[inline]
    pub fn reset_keeping(&mut self, kept: usize) {
        let len = self.items.len();
        let capacity = self.items.capacity();
        let wanted = (3 * len + SPARE).max(capacity.min(kept));
        let too_large = capacity > kept.max(8 * (3 * len + SPARE));
        self.items.clear();
        // A burst says nothing of the ticks to come, so resizing waits for the next ordinary one.
        if len < BURST && (capacity != self.fitted || capacity == 0 || too_large) {
            self.items.reserve_exact(wanted);
            self.items.shrink_to(wanted);
            self.fitted = self.items.capacity();
        }
    }
}

impl<T> Deref for TickVec<T> {
    type Target = Vec<T>;

    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for TickVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_its_capacity_through_swings_and_returns_a_burst() {
        let mut list = TickVec::default();
        let capacities = [1000, 2000, 100, 100_000, 10].map(|len| {
            list.extend(0..len);
            list.reset();
            list.capacity()
        });
        assert_eq!(capacities, [3512, 3512, 3512, 100_000, 542]);

        list.extend(0..100_000);
        (0..2).for_each(|_| list.reset_keeping(5000));
        assert_eq!(list.capacity(), 5000);
    }
}
