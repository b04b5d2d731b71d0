//! Maps that iterate in the same order on every run, so that a seeded test repeats exactly.

use std::hash::{BuildHasher, Hash};

#[derive(Clone, Copy, Default)]
pub(crate) struct Hasher;

impl BuildHasher for Hasher {
    type Hasher = ahash::AHasher;

    fn build_hasher(&self) -> ahash::AHasher {
        const { ahash::RandomState::with_seeds(1, 2, 3, 4) }.build_hasher()
    }
}

pub(crate) type Map<K, V> = std::collections::HashMap<K, V, Hasher>;
pub(crate) type Set<T> = std::collections::HashSet<T, Hasher>;

/// A set of values for each key. A key whose set is empty takes no memory.
pub(crate) struct MultiMap<K, V>(Map<K, Set<V>>);

impl<K, V> Default for MultiMap<K, V> {
    fn default() -> Self {
        Self(Map::default())
    }
}

impl<K: Hash + Eq, V: Hash + Eq> MultiMap<K, V> {
    pub(crate) fn insert(&mut self, key: K, value: V) {
        self.0.entry(key).or_default().insert(value);
    }

    pub(crate) fn remove(&mut self, key: &K, value: &V) {
        if let Some(values) = self.0.get_mut(key) {
            values.remove(value);
            if values.is_empty() {
                self.0.remove(key);
            }
        }
    }

    pub(crate) fn get(&self, key: &K) -> impl Iterator<Item = &V> + use<'_, K, V> {
        self.0.get(key).into_iter().flatten()
    }

    pub(crate) fn take(&mut self, key: &K) -> Set<V> {
        self.0.remove(key).unwrap_or_default()
    }
}
