use fixedbitset::FixedBitSet;

use crate::Key;

/// A set of small indices. A test is one load, and listing or clearing it takes time in proportion
/// to its members.
#[derive(Debug)]
pub struct DenseSet<K> {
    bits: FixedBitSet,
    /// The same keys as `bits`, in the order of their insertion.
    members: Vec<K>,
}

impl<K> Default for DenseSet<K> {
    fn default() -> Self {
        Self { bits: FixedBitSet::new(), members: Vec::new() }
    }
}

impl<K: Key> DenseSet<K> {
    /// Makes room for every key below `bound`, so that inserting them allocates nothing.
    pub fn reserve(&mut self, bound: usize) {
        if bound > self.bits.len() {
            self.bits.grow(bound.next_power_of_two());
            self.members.reserve_exact(self.bits.len() - self.members.len());
        }
    }

    /// Adds a key.
    #[inline]
    pub fn insert(&mut self, key: K) {
        if !self.contains(key) {
            self.insert_new(key);
        }
    }

    #[inline(never)]
    fn insert_new(&mut self, key: K) {
        let bit = key.to_u32() as usize;
        self.reserve(bit + 1);
        self.bits.insert(bit);
        self.members.push(key);
    }

    /// Whether the key is in the set.
    #[inline]
    pub fn contains(&self, key: K) -> bool {
        self.bits.contains(key.to_u32() as usize)
    }

    /// Tests the first 32 of `keys` without a branch. Bit `n` is set if `keys[n]` is in the set.
    #[inline]
    pub fn contains_each(&self, keys: &[K]) -> u32 {
        let first = &keys[..keys.len().min(32)];
        first.iter().rev().fold(0, |mask, &key| mask << 1 | u32::from(self.contains(key)))
    }

    /// Whether every member is in `other` too.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.bits.is_subset(&other.bits)
    }

    /// The members, in the order of their insertion.
    #[inline]
    pub fn as_slice(&self) -> &[K] {
        &self.members
    }

    /// Whether the set has no member.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Removes every member.
    pub fn clear(&mut self) {
        for key in self.members.drain(..) {
            self.bits.remove(key.to_u32() as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set_of(keys: &[u32]) -> DenseSet<u32> {
        let mut set = DenseSet::default();
        for &key in keys {
            set.insert(key);
        }
        set
    }

    #[test]
    fn lists_each_member_once_and_forgets_all() {
        let mut set = set_of(&[70, 3, 70, 5000]);
        assert_eq!(set.as_slice(), [70, 3, 5000]);
        assert!(set.contains(3) && !set.contains(4) && !set.contains(u32::MAX));
        assert_eq!(set.contains_each(&[3, 4, 5000, u32::MAX, 70]), 0b10101);
        assert_eq!(set.contains_each(&[3; 40]), !0);
        set.clear();
        assert!(set.is_empty() && !set.contains(70));
    }

    #[test]
    fn a_subset_may_have_another_capacity() {
        assert!(set_of(&[3]).is_subset(&set_of(&[3, 5000])));
        assert!(!set_of(&[3, 5000]).is_subset(&set_of(&[3])));
    }
}
