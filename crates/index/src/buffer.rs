use std::ops::{Deref, DerefMut};

/// A vector that neither allocates on a steady tick nor holds on to the memory of a burst.
#[derive(Debug)]
pub struct Buffer<T> {
    items: Vec<T>,
    /// The capacity after the last fit. Any other means that the vector has grown since.
    fitted: usize,
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { items: Vec::new(), fitted: 0 }
    }
}

impl<T> Buffer<T> {
    /// Leaves headroom above the present length, if the vector has just grown or is far too large.
    ///
    /// The headroom is `spare` items and `quarters` quarters of the length.
    #[inline]
    pub fn fit(&mut self, spare: usize, quarters: usize) {
        let (len, capacity) = (self.items.len(), self.items.capacity());
        let wanted = len + len * quarters / 4 + spare;
        let excess = capacity > wanted * (2 + quarters / 2);
        if capacity != self.fitted || capacity == 0 || excess {
            self.resize_to(wanted);
        }
    }

    #[cold]
    fn resize_to(&mut self, capacity: usize) {
        self.items.reserve_exact(capacity - self.items.len());
        self.items.shrink_to(capacity);
        self.fitted = self.items.capacity();
    }

    /// Empties a list that is filled anew each tick, whose length swings widely.
    #[inline]
    pub fn reset(&mut self) {
        // After a burst, the next tick's length is what decides.
        if self.items.len() < 1 << 16 {
            self.fit(512, 8);
        }
        self.items.clear();
    }
}

impl<T> Deref for Buffer<T> {
    type Target = Vec<T>;

    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_its_capacity_through_small_swings_and_returns_a_burst() {
        let mut buffer = Buffer::default();
        buffer.extend(0..1000);
        buffer.fit(4, 1);
        assert_eq!(buffer.capacity(), 1254);
        buffer.truncate(600);
        buffer.fit(4, 1);
        assert_eq!(buffer.capacity(), 1254);
        buffer.truncate(8);
        buffer.fit(4, 1);
        assert_eq!(buffer.capacity(), 14);
    }
}
