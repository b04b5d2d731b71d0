//! Work that is compiled once for each instruction set.

use fearless_simd::{Simd, dispatch, f32x16, mask32x16, prelude::*, u32x16};

use super::lanes::{BIT, InstructionSet, LANES, Lanes, mask_of, min};

/// The operations on lanes that compilers do not vectorize well by themselves.
pub trait Across: Copy {
    /// The mask of the lanes in which `a <= b`.
    fn at_most(self, a: &Lanes, b: &Lanes) -> u32;
    /// The least value. None may be NaN.
    fn least(self, values: &Lanes) -> f32;
    /// `a` in the lanes of a mask, and `b` in the others.
    ///
    /// Do not write the result back to `a` or `b` in a hot loop. That compiles to a masked store,
    /// which is many times slower than a plain one on AMD processors with AVX2.
    fn select(self, mask: u32, a: &Lanes, b: &Lanes) -> Lanes;
    /// The greater of each two lanes. None may be NaN.
    fn greater(self, a: &Lanes, b: &Lanes) -> Lanes;
    /// The square root of each lane.
    fn roots(self, values: &Lanes) -> Lanes;
    /// For each lane, how many of `others` are at least its value.
    fn count_at_least(self, values: &Lanes, others: &[f32]) -> [u32; LANES];

    /// As [`select`](Self::select), for integers. A select copies bits, so none is changed.
    #[inline(always)]
    fn select_integers(self, mask: u32, a: &[u32; LANES], b: &[u32; LANES]) -> [u32; LANES] {
        let (mut left, mut right) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            (left[lane], right[lane]) = (f32::from_bits(a[lane]), f32::from_bits(b[lane]));
        }
        let selected = self.select(mask, &left, &right);
        let mut chosen = [0; LANES];
        for lane in 0..LANES {
            chosen[lane] = selected[lane].to_bits();
        }
        chosen
    }
}

/// Work that is compiled once for each instruction set.
pub trait Kernel {
    /// Its result.
    type Output;
    /// Does the work. Implementations are `#[inline(always)]`.
    fn run(self, across: impl Across) -> Self::Output;
}

/// Runs a kernel with the given instructions.
#[inline(always)]
pub fn run<K: Kernel>(instructions: InstructionSet, kernel: K) -> K::Output {
    match instructions.level() {
        Some(level) => dispatch!(level, simd => kernel.run(Vector(simd))),
        None => kernel.run(Scalar),
    }
}

#[derive(Clone, Copy)]
struct Scalar;

impl Across for Scalar {
    #[inline(always)]
    fn at_most(self, a: &Lanes, b: &Lanes) -> u32 {
        mask_of(|lane| a[lane] <= b[lane])
    }

    #[inline(always)]
    fn least(self, values: &Lanes) -> f32 {
        values.iter().copied().fold(f32::INFINITY, min)
    }

    #[inline(always)]
    fn select(self, mask: u32, a: &Lanes, b: &Lanes) -> Lanes {
        std::array::from_fn(|lane| {
            std::hint::select_unpredictable(mask & BIT[lane] != 0, a[lane], b[lane])
        })
    }

    #[inline(always)]
    fn greater(self, a: &Lanes, b: &Lanes) -> Lanes {
        std::array::from_fn(|lane| a[lane].max(b[lane]))
    }

    #[inline(always)]
    fn roots(self, values: &Lanes) -> Lanes {
        values.map(f32::sqrt)
    }

    #[inline(always)]
    fn count_at_least(self, values: &Lanes, others: &[f32]) -> [u32; LANES] {
        values.map(|value| others.iter().filter(|&&other| other >= value).count() as u32)
    }
}

#[derive(Clone, Copy)]
struct Vector<S>(S);

impl<S: Simd> Vector<S> {
    #[inline(always)]
    fn halves(self, lanes: &Lanes) -> [f32x16<S>; 2] {
        [f32x16::from_slice(self.0, &lanes[..16]), f32x16::from_slice(self.0, &lanes[16..])]
    }
}

impl<S: Simd> Across for Vector<S> {
    #[inline(always)]
    fn at_most(self, a: &Lanes, b: &Lanes) -> u32 {
        let (a, b) = (self.halves(a), self.halves(b));
        (a[0].simd_le(b[0]).to_bitmask() | a[1].simd_le(b[1]).to_bitmask() << 16) as u32
    }

    #[inline(always)]
    fn least(self, values: &Lanes) -> f32 {
        let [low, high] = self.halves(values);
        low.min(high).reduce_min()
    }

    #[inline(always)]
    fn select(self, mask: u32, a: &Lanes, b: &Lanes) -> Lanes {
        let (a, b) = (self.halves(a), self.halves(b));
        let low = mask32x16::from_bitmask(self.0, (mask & 0xffff).into());
        let high = mask32x16::from_bitmask(self.0, (mask >> 16).into());
        join(low.select(a[0], b[0]), high.select(a[1], b[1]))
    }

    #[inline(always)]
    fn greater(self, a: &Lanes, b: &Lanes) -> Lanes {
        let (a, b) = (self.halves(a), self.halves(b));
        join(a[0].max(b[0]), a[1].max(b[1]))
    }

    #[inline(always)]
    fn roots(self, values: &Lanes) -> Lanes {
        let [low, high] = self.halves(values);
        join(low.sqrt(), high.sqrt())
    }

    #[inline(always)]
    fn count_at_least(self, values: &Lanes, others: &[f32]) -> [u32; LANES] {
        let [low, high] = self.halves(values);
        let [zero, minus_one] = [0, u32::MAX].map(|number| u32x16::splat(self.0, number));
        let (mut low_counts, mut high_counts) = (zero, zero);
        for &other in others {
            // A lane that passes a test is all ones, so this compiles to a comparison and a subtraction.
            let other = f32x16::splat(self.0, other);
            low_counts -= low.simd_le(other).select(minus_one, zero);
            high_counts -= high.simd_le(other).select(minus_one, zero);
        }
        let mut counts = [0; LANES];
        low_counts.store_slice(&mut counts[..16]);
        high_counts.store_slice(&mut counts[16..]);
        counts
    }
}

#[inline(always)]
fn join<S: Simd>(low: f32x16<S>, high: f32x16<S>) -> Lanes {
    let mut lanes = [0.0; LANES];
    low.store_slice(&mut lanes[..16]);
    high.store_slice(&mut lanes[16..]);
    lanes
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform32;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    struct Both(Lanes, Lanes);

    impl Kernel for Both {
        type Output = (u32, f32, Lanes, [u32; LANES]);

        fn run(self, across: impl Across) -> Self::Output {
            let (mask, roots) =
                (across.at_most(&self.0, &self.1), across.roots(&self.1.map(|n| n * n)));
            let counts = across.count_at_least(&self.0, &self.1[3..]);
            assert_eq!(across.greater(&self.0, &self.1), across.select(mask, &self.1, &self.0));
            (mask, across.least(&self.0), across.select(mask, &self.0, &roots), counts)
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

        #[test]
        fn every_instruction_set_agrees_with_a_loop(a in uniform32(-90..90), b in uniform32(-9..9)) {
            let mask = (0..LANES).filter(|&lane| a[lane] <= b[lane]).map(|lane| 1u32 << lane).sum();
            let least = *a.iter().min().unwrap() as f32;
            let chosen = std::array::from_fn(|i| if a[i] <= b[i] { a[i] } else { i32::abs(b[i]) } as f32);
            let counts = a.map(|a| b[3..].iter().filter(|&&b| b >= a).count() as u32);
            for instructions in InstructionSet::available() {
                let kernel = Both(a.map(|n| n as f32), b.map(|n| n as f32));
                prop_assert_eq!(run(instructions, kernel), (mask, least, chosen, counts), "{}", instructions);
            }
        }
    }
}
