//! Sorting a few dozen numbers, which every connection does on every tick.

use crate::lanes::InstructionSet;

/// Counting takes the square of the length, and beyond this a quicksort is quicker.
const MAX_COUNTED: usize = 128;
const RUN: usize = 16;

/// Sorts numbers that are all different.
///
/// Each one's position is the count of those below it. That is far more comparisons than any sort
/// makes, but they are vectors without a branch.
pub fn sort_distinct(instructions: InstructionSet, numbers: &mut [i64]) {
    if !(8..=MAX_COUNTED).contains(&numbers.len()) || !instructions.is_wide() {
        return numbers.sort_unstable();
    }
    let len = numbers.len();
    let mut padded = [0; MAX_COUNTED];
    padded[..len].copy_from_slice(numbers);
    instructions.vectorize(
        #[inline(always)]
        || {
            for (run, first) in padded.as_chunks::<RUN>().0.iter().zip((0..len).step_by(RUN)) {
                let below = count_below(run, &padded[..len]);
                for at in 0..RUN.min(len - first) {
                    numbers[below[at] as usize] = run[at];
                }
            }
        },
    );
}

#[inline(always)]
fn count_below(run: &[i64; RUN], all: &[i64]) -> [i64; RUN] {
    let mut below = [0; RUN];
    for &other in all {
        for at in 0..RUN {
            below[at] += i64::from(other < run[at]);
        }
    }
    below
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(10), ..Default::default() })]

        #[test]
        fn every_instruction_set_sorts(
            shuffled in prop::collection::btree_set(any::<i64>(), 0..150)
                .prop_flat_map(|set| Just(Vec::from_iter(set)).prop_shuffle()),
        ) {
            let mut sorted = shuffled.clone();
            sorted.sort();
            for instructions in InstructionSet::available() {
                let mut numbers = shuffled.clone();
                sort_distinct(instructions, &mut numbers);
                prop_assert_eq!(&numbers, &sorted);
            }
        }
    }
}
