//! Sorting and selecting among a few scores, by counting how many beat each.
//!
//! That is quadratic, but it is vector code without a branch on any score. For a tick's worth of
//! items it is several times as fast as a comparison sort, whose branches cannot be predicted.

use relevancy_index::lanes::{LANES, Lanes};

/// With more items than this, a comparison sort is faster.
pub(super) const MAX_SORTED: usize = 6 * LANES;

/// For each of 32 values, the number of `all` that pass a test against it.
#[inline(always)]
fn count<T: Copy>(values: &[T; LANES], all: &[T], test: impl Fn(T, T) -> bool) -> [u32; LANES] {
    let mut counts = [0; LANES];
    for &other in all {
        for lane in 0..LANES {
            counts[lane] += u32::from(test(other, values[lane]));
        }
    }
    counts
}

/// Sorts up to [`MAX_SORTED`] items by a key. Those with equal keys keep their order.
#[inline(always)]
pub(super) fn sort<T: Copy + Default>(items: &mut [T], key: impl Fn(T) -> i32) {
    let len = items.len();
    let mut unsorted = [T::default(); MAX_SORTED];
    unsorted[..len].copy_from_slice(items);
    let mut keys = [0; MAX_SORTED];
    for (own, &item) in keys.iter_mut().zip(&unsorted[..len]) {
        *own = key(item);
    }
    // By a key's first position, how many items with that key have been placed.
    let mut placed = [0u8; MAX_SORTED];
    for (run, own_keys) in unsorted[..len].chunks(LANES).zip(keys.as_chunks().0) {
        let firsts = count(own_keys, &keys[..len], |other, own| other < own);
        for (&item, first) in run.iter().zip(firsts) {
            let ties = &mut placed[first as usize];
            items[first as usize + usize::from(*ties)] = item;
            *ties += 1;
        }
    }
}

/// A value that at least `wanted` of some values reach, and usually few more. None may be NaN.
#[inline(always)]
pub(super) fn threshold(values: &[Lanes], wanted: usize) -> f32 {
    let candidates = std::array::from_fn(|lane| values[lane % values.len()][lane]);
    let reaching = count(&candidates, values.as_flattened(), |other, own| other >= own);
    let mut highest = f32::NEG_INFINITY;
    for (candidate, reaching) in candidates.into_iter().zip(reaching) {
        highest =
            highest.max(if reaching as usize >= wanted { candidate } else { f32::NEG_INFINITY });
    }
    highest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(12), ..Default::default() })]

        #[test]
        fn counting_sorts_as_a_stable_sort_does(
            keys in prop::collection::vec(prop_oneof![-3..3, any::<i32>()], 0..=MAX_SORTED),
        ) {
            let mut items: Vec<_> = keys.into_iter().zip(0..).collect::<Vec<(i32, u8)>>();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            sort(&mut items, |item| item.0);
            prop_assert_eq!(items, expected);
        }
    }
}
