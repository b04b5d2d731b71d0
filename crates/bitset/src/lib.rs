//! Bit sets: dense ones for facts about the world, sparse ones for facts about one connection.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

mod dense;
mod key;
mod sparse;

pub use dense::DenseSet;
pub use key::Key;
pub use sparse::SparseSet;

/// The positions of the set bits of `word`, lowest first.
#[inline]
pub fn ones(mut word: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// Those of the set bits of `word` whose position passes a test.
#[inline]
pub fn ones_where(word: u32, mut test: impl FnMut(usize) -> bool) -> u32 {
    ones(word).fold(0, |mask, position| mask | u32::from(test(position)) << position)
}

/// Sets or clears `bits` in `word`.
#[inline]
pub fn assign(word: &mut u32, bits: u32, on: bool) {
    *word = if on { *word | bits } else { *word & !bits };
}

/// Moves the bit `from` of one word to the bit `to` of another.
#[inline]
pub fn transfer(source: &mut u32, from: u32, target: &mut u32, to: u32) {
    assign(target, to, *source & from != 0);
    *source &= !from;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ones_lists_bits_in_order() {
        assert_eq!(ones(0).count(), 0);
        assert_eq!(ones(0x8000_0005).collect::<Vec<_>>(), [0, 2, 31]);
        assert_eq!(ones_where(0x8000_0005, |position| position != 2), 0x8000_0001);
    }

    #[test]
    fn transfer_overwrites_the_target_bit() {
        let (mut source, mut target) = (0b01, 0b110);
        transfer(&mut source, 0b10, &mut target, 0b100);
        assert_eq!((source, target), (0b01, 0b010));
        transfer(&mut source, 0b01, &mut target, 0b001);
        assert_eq!((source, target), (0, 0b011));
    }
}
