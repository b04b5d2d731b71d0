//! Sorting and selecting among a few scores, by counting how many beat each.
//!
//! That is quadratic, but it is vector code without a branch on any score. For a tick's worth of
//! items it is several times as fast as a comparison sort, whose branches cannot be predicted.

use relevancy_index::lanes::{Across, Kernel, LANES, Lanes, mask_of};

/// With more items than this, a comparison sort is faster.
pub(super) const MAX_SORTED: usize = 6 * LANES;

/// Sorts up to [`MAX_SORTED`] items by a score, the highest first. Those with equal scores keep their
/// order. No score may be NaN.
pub(super) struct Sort<'a, T, Score> {
    pub(super) items: &'a mut [T],
    pub(super) score: Score,
}

impl<T: Copy + Default, Score: Fn(T) -> f32> Kernel for Sort<'_, T, Score> {
    type Output = ();

    #[inline(always)]
    fn run(self, across: impl Across) {
        let Self { items, score } = self;
        let len = items.len();
        let mut unsorted = [T::default(); MAX_SORTED];
        unsorted[..len].copy_from_slice(items);
        let mut scores = [0.0; MAX_SORTED];
        for (own, &item) in scores.iter_mut().zip(&*items) {
            *own = score(item);
        }
        // Each item finds the last position of its score. Ties fill those from the back.
        let mut placed = [0u8; MAX_SORTED];
        for (run, own) in unsorted[..len].chunks(LANES).zip(scores.as_chunks().0).rev() {
            let counts = across.count_at_least(own, &scores[..len]);
            for (&item, &count) in run.iter().zip(&counts).rev() {
                let last = count as usize - 1;
                items[last - usize::from(placed[last])] = item;
                placed[last] += 1;
            }
        }
    }
}

/// A value that at least `wanted` of some values reach, and usually few more. None may be NaN.
#[inline(always)]
pub(super) fn threshold(across: impl Across, values: &[Lanes], wanted: usize) -> f32 {
    let candidates = std::array::from_fn(|lane| values[lane % values.len()][lane]);
    let reaching = across.count_at_least(&candidates, values.as_flattened());
    let reached_by_enough = mask_of(|lane| reaching[lane] as usize >= wanted);
    -across.least(&across.select(
        reached_by_enough,
        &candidates.map(|it| -it),
        &[f32::INFINITY; LANES],
    ))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use relevancy_index::lanes::{InstructionSet, run};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(12), ..Default::default() })]

        #[test]
        fn counting_sorts_as_a_stable_sort_does(
            keys in prop::collection::vec(prop_oneof![-3..3, -9999..9999], 0..=MAX_SORTED),
        ) {
            let items: Vec<(i32, u8)> = keys.into_iter().zip(0..).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| -item.0);
            for instructions in InstructionSet::available() {
                let mut items = items.clone();
                run(instructions, Sort { items: &mut items, score: |(key, _)| key as f32 });
                prop_assert_eq!(&items, &expected);
            }
        }
    }
}
