use std::ops::{Index, IndexMut};

const CHUNK: usize = 256;

/// Values by a dense index, in chunks whose memory goes back once none of their values is in use.
pub(crate) struct Chunks<T> {
    /// Each with the number of its values that are in use.
    chunks: Vec<(Vec<T>, u32)>,
    /// The last chunk to be emptied, so that one value coming and going allocates nothing.
    spare: Vec<T>,
    /// What every index that is not in use reads as.
    unused: T,
}

impl<T: Default> Chunks<T> {
    pub(crate) fn new() -> Self {
        Self { chunks: Vec::new(), spare: Vec::new(), unused: T::default() }
    }

    /// Puts a value at an index that is not in use.
    pub(crate) fn insert(&mut self, index: usize, value: T) {
        self.chunks.resize_with(self.chunks.len().max(index / CHUNK + 1), Default::default);
        let (values, used) = &mut self.chunks[index / CHUNK];
        if *used == 0 {
            *values = std::mem::take(&mut self.spare);
            values.resize_with(CHUNK, T::default);
        }
        values[index % CHUNK] = value;
        *used += 1;
    }

    /// Takes the value at an index that is in use.
    pub(crate) fn remove(&mut self, index: usize) -> T {
        let (values, used) = &mut self.chunks[index / CHUNK];
        let value = std::mem::take(&mut values[index % CHUNK]);
        *used -= 1;
        if *used == 0 {
            self.spare = std::mem::take(values);
        }
        value
    }
}

impl<T> Index<usize> for Chunks<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        self.chunks
            .get(index / CHUNK)
            .and_then(|chunk| chunk.0.get(index % CHUNK))
            .unwrap_or(&self.unused)
    }
}

impl<T> IndexMut<usize> for Chunks<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.chunks[index / CHUNK].0[index % CHUNK]
    }
}
