use std::cmp::Ordering;

use crate::Key;

/// A bit set that stores only its non-zero 32-bit words, sorted by their key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SparseSet<K> {
    words: Vec<(K, u32)>,
}

impl<K> Default for SparseSet<K> {
    fn default() -> Self {
        Self { words: Vec::new() }
    }
}

impl<K: Key> SparseSet<K> {
    /// The word with a key.
    #[inline]
    pub fn word(&self, key: K) -> u32 {
        self.find(key).map_or(0, |at| self.words[at].1)
    }

    /// Sets or clears `bits` in the word with a key, and returns whether that changed anything.
    pub fn assign(&mut self, key: K, bits: u32, on: bool) -> bool {
        match self.find(key) {
            Ok(at) => {
                let before = self.words[at].1;
                crate::assign(&mut self.words[at].1, bits, on);
                let after = self.words[at].1;
                if after == 0 {
                    self.words.remove(at);
                }
                before != after
            }
            Err(at) if on && bits != 0 => {
                self.words.insert(at, (key, bits));
                true
            }
            Err(_) => false,
        }
    }

    /// Replaces the word with a key, and returns whether that changed it.
    #[inline]
    pub fn set_word(&mut self, key: K, bits: u32) -> bool {
        match self.find(key) {
            Ok(at) if bits == 0 => drop(self.words.remove(at)),
            Ok(at) => return std::mem::replace(&mut self.words[at].1, bits) != bits,
            Err(_) if bits == 0 => return false,
            Err(at) => self.words.insert(at, (key, bits)),
        }
        true
    }

    /// Becomes the union of `words`, which may come in any order and repeat a key.
    pub fn refill(&mut self, words: impl IntoIterator<Item = (K, u32)>) {
        self.words.clear();
        for (key, bits) in words.into_iter().filter(|&(_, bits)| bits != 0) {
            match self.words.last_mut() {
                Some((last, merged)) if *last == key => *merged |= bits,
                _ => self.words.push((key, bits)),
            }
        }
        self.words.sort_unstable_by_key(|&(key, _)| key);
        self.words.dedup_by(|(key, bits), (kept_key, merged)| {
            let repeated = key == kept_key;
            if repeated {
                *merged |= *bits;
            }
            repeated
        });
    }

    /// Becomes equal to `other`, and reports the key of each word that this changes.
    pub fn copy_from(&mut self, other: &Self, mut changed: impl FnMut(K)) {
        let mut old = self.words.as_slice();
        let mut new = other.words.as_slice();
        while let (Some(was), Some(is)) = (old.first(), new.first()) {
            if was != is {
                changed(was.0.min(is.0));
            }
            match was.0.cmp(&is.0) {
                Ordering::Less => old = &old[1..],
                Ordering::Greater => new = &new[1..],
                Ordering::Equal => (old, new) = (&old[1..], &new[1..]),
            }
        }
        for &(key, _) in old.iter().chain(new) {
            changed(key);
        }
        self.words.clone_from(&other.words);
    }

    /// The non-zero words as (key, bits), by key.
    #[inline]
    pub fn words(&self) -> &[(K, u32)] {
        &self.words
    }

    /// The keys of the non-zero words, in order.
    #[inline]
    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.words.iter().map(|&(key, _)| key)
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    fn find(&self, key: K) -> Result<usize, usize> {
        self.words.binary_search_by_key(&key, |&(key, _)| key)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const WORDS: u32 = 12;

    fn dense(set: &SparseSet<u32>) -> Vec<u32> {
        (0..WORDS).map(|index| set.word(index)).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_an_array(
            edits in vec((0..WORDS, 0..8u32, any::<bool>()), 0..40),
            other in vec((0..WORDS, 0..8u32), 0..20),
        ) {
            let (mut set, mut naive) = (SparseSet::default(), vec![0; WORDS as usize]);
            for (index, bits, on) in edits {
                let before = naive[index as usize];
                crate::assign(&mut naive[index as usize], bits, on);
                let mut twin = set.clone();
                let changed = before != naive[index as usize];
                prop_assert_eq!(set.assign(index, bits, on), changed);
                prop_assert_eq!(twin.set_word(index, naive[index as usize]), changed);
                prop_assert_eq!(&twin, &set);
            }
            prop_assert_eq!(&dense(&set), &naive);

            let (mut target, mut union) = (SparseSet::default(), vec![0; WORDS as usize]);
            other.iter().for_each(|&(index, bits)| union[index as usize] |= bits);
            target.refill(other);
            let mut changed = Vec::new();
            set.copy_from(&target, |index| changed.push(index));
            let differing = (0..WORDS).filter(|&i| naive[i as usize] != union[i as usize]);
            prop_assert_eq!(changed, differing.collect::<Vec<_>>());
            prop_assert_eq!(dense(&set), union);
            prop_assert!(set.words().iter().all(|word| word.1 != 0));
        }
    }
}
