use fixedbitset::FixedBitSet;

/// A set of small numbers that tests in one load, and lists or clears in the time of its members.
#[derive(Debug, Default)]
pub struct DenseSet {
    bits: FixedBitSet,
    members: Vec<u32>,
}

impl DenseSet {
    /// Makes room for every number below `bound`, so that inserting them allocates nothing.
    pub fn reserve(&mut self, bound: usize) {
        if bound > self.bits.len() {
            self.bits.grow(bound.next_power_of_two());
            self.members.reserve_exact(self.bits.len() - self.members.len());
        }
    }

    /// Adds a number.
    #[inline]
    pub fn insert(&mut self, number: u32) {
        if !self.contains(number) {
            self.insert_new(number);
        }
    }

    #[inline(never)]
    fn insert_new(&mut self, number: u32) {
        self.reserve(number as usize + 1);
        self.bits.insert(number as usize);
        self.members.push(number);
    }

    /// Whether the number is in the set.
    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.bits.contains(number as usize)
    }

    /// The mask of those of the first 32 numbers that are in the set. It takes no branch on any.
    #[inline]
    pub fn mask_among(&self, numbers: &[u32]) -> u32 {
        let first = &numbers[..numbers.len().min(32)];
        first.iter().rev().fold(0, |mask, &number| mask << 1 | u32::from(self.contains(number)))
    }

    /// The members, in the order of their insertion.
    #[inline]
    pub fn as_slice(&self) -> &[u32] {
        &self.members
    }

    /// Whether the set has no member.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Removes every member.
    pub fn clear(&mut self) {
        for number in self.members.drain(..) {
            self.bits.remove(number as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_each_member_once_and_forgets_all() {
        let mut set = DenseSet::default();
        [70, 3, 70, 5000].into_iter().for_each(|number| set.insert(number));
        assert_eq!(set.as_slice(), [70, 3, 5000]);
        assert!(set.contains(3) && !set.contains(4) && !set.contains(u32::MAX));
        assert_eq!(set.mask_among(&[3, 4, 5000, u32::MAX, 70]), 0b10101);
        assert_eq!(set.mask_among(&[3; 40]), !0);
        set.clear();
        assert!(set.is_empty() && !set.contains(70));
    }
}
