//! A packed list with look-up by id.

const ABSENT: u32 = u32::MAX;

/// A value for each of some objects, in order of insertion until one is removed.
pub(super) struct Roster<T> {
    ids: Vec<u32>,
    values: Vec<T>,
    /// By id: its index in the two above.
    indices: Vec<u32>,
}

impl<T> Roster<T> {
    pub(super) fn with_id_bound(bound: usize) -> Self {
        Self { ids: Vec::new(), values: Vec::new(), indices: vec![ABSENT; bound] }
    }

    pub(super) fn values(&self) -> &[T] {
        &self.values
    }

    pub(super) fn insert(&mut self, id: u32, value: T) {
        self.indices[id as usize] = self.ids.len() as u32;
        self.ids.push(id);
        self.values.push(value);
    }

    pub(super) fn remove(&mut self, id: u32) -> Option<T> {
        let index = std::mem::replace(&mut self.indices[id as usize], ABSENT);
        if index == ABSENT {
            return None;
        }
        self.ids.swap_remove(index as usize);
        if let Some(&swapped) = self.ids.get(index as usize) {
            self.indices[swapped as usize] = index;
        }
        Some(self.values.swap_remove(index as usize))
    }

    /// Tries index `guess` first. Moves tend to come in the roster's order, and then the large
    /// table stays out of the cache.
    #[inline(always)]
    pub(super) fn get_mut(&mut self, id: u32, guess: usize) -> &mut T {
        let is_right = self.ids.get(guess) == Some(&id);
        &mut self.values[if is_right { guess } else { self.indices[id as usize] as usize }]
    }
}
