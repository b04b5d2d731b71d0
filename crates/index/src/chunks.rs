use std::ops::{Index, IndexMut};

const CHUNK: usize = 256;

/// Values by a dense index. A chunk takes memory only from when one of its values is written until
/// none of its indices is in use.
pub(crate) struct Chunks<T> {
    /// Each with the number of its indices that are in use.
    chunks: Vec<(Vec<T>, u32)>,
    /// The last chunk to be emptied, so that one value coming and going allocates nothing.
    spare: Vec<T>,
    /// What every value that has not been written reads as.
    default: T,
}

impl<T: Default> Chunks<T> {
    pub(crate) fn new() -> Self {
        Self { chunks: Vec::new(), spare: Vec::new(), default: T::default() }
    }

    /// Starts to use an index.
    pub(crate) fn open(&mut self, index: usize) {
        self.chunks.resize_with(self.chunks.len().max(index / CHUNK + 1), Default::default);
        self.chunks[index / CHUNK].1 += 1;
    }

    /// Stops using an index, and takes its value.
    pub(crate) fn close(&mut self, index: usize) -> T {
        let (values, used) = &mut self.chunks[index / CHUNK];
        let value = values.get_mut(index % CHUNK).map(std::mem::take);
        *used -= 1;
        if *used == 0 && !values.is_empty() {
            self.spare = std::mem::take(values);
        }
        value.unwrap_or_default()
    }
}

impl<T> Index<usize> for Chunks<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        let value = self.chunks.get(index / CHUNK).and_then(|chunk| chunk.0.get(index % CHUNK));
        value.unwrap_or(&self.default)
    }
}

impl<T: Default> IndexMut<usize> for Chunks<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        let values = &mut self.chunks[index / CHUNK].0;
        if values.is_empty() {
            *values = std::mem::take(&mut self.spare);
            values.resize_with(CHUNK, T::default);
        }
        &mut values[index % CHUNK]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_has_memory_only_while_it_is_needed() {
        let mut chunks = Chunks::<u8>::new();
        [3, 4, 300].into_iter().for_each(|index| chunks.open(index));
        chunks[4] = 7;
        let lengths = |chunks: &Chunks<u8>| [0, 1].map(|chunk| chunks.chunks[chunk].0.len());
        assert_eq!(
            ([3, 4, 300, 9000].map(|at| chunks[at]), lengths(&chunks)),
            ([0, 7, 0, 0], [CHUNK, 0])
        );
        assert_eq!([4, 3, 300].map(|index| chunks.close(index)), [7, 0, 0]);
        assert_eq!(lengths(&chunks), [0, 0]);
    }
}
