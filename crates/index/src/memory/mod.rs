//! Containers. None of them knows what it holds.

mod arena;
mod chunks;
mod page_lookup;
mod page_table;
mod pool;
mod pooled_vec;
mod prefetch;
mod tick_vec;

use std::hash::BuildHasherDefault;

pub use arena::Arena;
pub(crate) use arena::Salt;
pub(crate) use chunks::Chunks;
pub use page_table::{PageTable, RowCursor, RowIndex};
pub use pool::Pools;
pub use pooled_vec::PooledVec;
pub use prefetch::{prefetch, prefetch_lines};
pub use tick_vec::TickVec;

type Hasher = BuildHasherDefault<ahash::AHasher>;
/// A hash map for keys that the library makes itself. No result may depend on its order.
pub type Map<K, V> = std::collections::HashMap<K, V, Hasher>;
/// A set whose order depends only on the calls made to it.
pub type OrderedSet<T> = indexmap::IndexSet<T, Hasher>;
/// A map whose order depends only on the calls made to it.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, Hasher>;

/// The element at `index`, after the vector has been padded with defaults to hold it.
pub fn grow_to<T: Default>(vector: &mut Vec<T>, index: usize) -> &mut T {
    if vector.len() <= index {
        vector.resize_with(index + 1, T::default);
    }
    &mut vector[index]
}
