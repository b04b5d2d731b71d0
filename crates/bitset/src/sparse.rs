use std::cmp::Ordering;

/// A bit set that stores only its non-zero 32-bit words, sorted by their index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SparseSet {
    words: Vec<(u32, u32)>,
}

impl SparseSet {
    /// The word at `index`.
    #[inline]
    pub fn word(&self, index: u32) -> u32 {
        self.find(index).map_or(0, |at| self.words[at].1)
    }

    /// Sets or clears `bits` in the word at `index`, and returns whether that changed anything.
    pub fn assign(&mut self, index: u32, bits: u32, on: bool) -> bool {
        match self.find(index) {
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
                self.words.insert(at, (index, bits));
                true
            }
            Err(_) => false,
        }
    }

    /// Becomes the union of `words`, which may come in any order and repeat an index.
    pub fn refill(&mut self, words: impl IntoIterator<Item = (u32, u32)>) {
        self.words.clear();
        for (index, bits) in words.into_iter().filter(|word| word.1 != 0) {
            match self.words.last_mut() {
                Some(last) if last.0 == index => last.1 |= bits,
                _ => self.words.push((index, bits)),
            }
        }
        self.words.sort_unstable_by_key(|word| word.0);
        self.words.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            kept.1 |= if same { next.1 } else { 0 };
            same
        });
    }

    /// Becomes equal to `other`, and reports the index of each word that this changes.
    pub fn become_equal(&mut self, other: &Self, mut changed: impl FnMut(u32)) {
        let (mut old, mut new) = (self.words.as_slice(), other.words.as_slice());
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
        old.iter().chain(new).for_each(|word| changed(word.0));
        self.words.clone_from(&other.words);
    }

    /// The non-zero words as (index, bits), by index.
    #[inline]
    pub fn words(&self) -> &[(u32, u32)] {
        &self.words
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    #[inline]
    fn find(&self, index: u32) -> Result<usize, usize> {
        self.words.binary_search_by_key(&index, |word| word.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const WORDS: u32 = 12;

    fn dense(set: &SparseSet) -> Vec<u32> {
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
                prop_assert_eq!(set.assign(index, bits, on), before != naive[index as usize]);
            }
            prop_assert_eq!(&dense(&set), &naive);

            let (mut target, mut union) = (SparseSet::default(), vec![0; WORDS as usize]);
            other.iter().for_each(|&(index, bits)| union[index as usize] |= bits);
            target.refill(other);
            let mut changed = Vec::new();
            set.become_equal(&target, |index| changed.push(index));
            let differing = (0..WORDS).filter(|&i| naive[i as usize] != union[i as usize]);
            prop_assert_eq!(changed, differing.collect::<Vec<_>>());
            prop_assert_eq!(dense(&set), union);
            prop_assert!(set.words().iter().all(|word| word.1 != 0));
        }
    }
}
