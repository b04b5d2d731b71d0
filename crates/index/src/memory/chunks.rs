use std::ops::{Index, IndexMut};

use crate::ObjectIndex;

const CHUNK: usize = 256;

#[derive(Default)]
struct Chunk<T> {
    /// Empty until one of them is written.
    values: Vec<T>,
    /// The number of its indices that are open.
    open: u32,
}

/// A value for each object. A chunk takes memory only from when one of its values is written until
/// all of its indices are closed, so objects that keep the default cost nothing.
#[derive(Default)]
pub(crate) struct Chunks<T> {
    chunks: Vec<Chunk<T>>,
    /// The last chunk to be emptied, so that one value coming and going allocates nothing.
    spare: Vec<T>,
    /// What every value that has not been written reads as.
    default: T,
}

impl<T: Default> Chunks<T> {
    /// Starts to use an index.
    pub(crate) fn open(&mut self, object: ObjectIndex) {
        super::grow_to(&mut self.chunks, object.get() / CHUNK).open += 1;
    }

    /// Stops using an index, and takes its value.
    pub(crate) fn close(&mut self, object: ObjectIndex) -> T {
        let chunk = &mut self.chunks[object.get() / CHUNK];
        let value = chunk.values.get_mut(object.get() % CHUNK).map(std::mem::take);
        chunk.open -= 1;
        if chunk.open == 0 && !chunk.values.is_empty() {
            self.spare = std::mem::take(&mut chunk.values);
        }
        value.unwrap_or_default()
    }
}

impl<T> Index<ObjectIndex> for Chunks<T> {
    type Output = T;

    #[inline]
    fn index(&self, object: ObjectIndex) -> &T {
        let chunk = self.chunks.get(object.get() / CHUNK);
        chunk.and_then(|chunk| chunk.values.get(object.get() % CHUNK)).unwrap_or(&self.default)
    }
}

impl<T: Default> IndexMut<ObjectIndex> for Chunks<T> {
    fn index_mut(&mut self, object: ObjectIndex) -> &mut T {
        let values = &mut self.chunks[object.get() / CHUNK].values;
        if values.is_empty() {
            *values = std::mem::take(&mut self.spare);
            values.resize_with(CHUNK, T::default);
        }
        &mut values[object.get() % CHUNK]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_has_memory_only_while_it_is_needed() {
        let mut chunks = Chunks::<u8>::default();
        let [a, b, c, unopened] = [3, 4, 300, 9000].map(ObjectIndex::new);
        for object in [a, b, c] {
            chunks.open(object);
        }
        chunks[b] = 7;
        let lengths = |chunks: &Chunks<u8>| [0, 1].map(|chunk| chunks.chunks[chunk].values.len());
        assert_eq!([a, b, c, unopened].map(|object| chunks[object]), [0, 7, 0, 0]);
        assert_eq!(lengths(&chunks), [CHUNK, 0]);
        assert_eq!([b, a, c].map(|object| chunks.close(object)), [7, 0, 0]);
        assert_eq!(lengths(&chunks), [0, 0]);
    }
}
