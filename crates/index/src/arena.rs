//! Generational storage.
//!
//! It differs from `slotmap` in three ways that handles on a wire need: a handle from another
//! world is refused, a generation never wraps, and a handle can end before its place is free.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::Handle;

/// An even number far from those of the other worlds in this process. The first is 0.
pub(crate) fn fresh_salt() -> u32 {
    static WORLDS: AtomicU32 = AtomicU32::new(0);
    const GOLDEN_RATIO: u32 = 0x9e37_79ba;
    WORLDS.fetch_add(1, Ordering::Relaxed).wrapping_mul(GOLDEN_RATIO)
}

/// Added to a world's salt, so that a handle of one kind is not taken for another's as plain bits.
pub(crate) const CONNECTIONS_SALT: u32 = 0x5555_5554;
pub(crate) const GROUPS_SALT: u32 = 0xaaaa_aaaa;

/// Values behind handles of type `H`.
pub struct Arena<H, T> {
    /// A generation starts at the salt, and is odd while its handle is valid.
    places: Vec<(u32, T)>,
    /// The free places of the usual blocks, and of those set apart.
    free: [Vec<u32>; 2],
    blocks_apart: Vec<bool>,
    /// Places are added this many at a time.
    block: u32,
    live: usize,
    salt: u32,
    handle: PhantomData<H>,
}

impl<H: Handle, T: Default> Arena<H, T> {
    /// An empty arena, for the world with this salt.
    pub(crate) fn new(salt: u32) -> Self {
        let (places, free, blocks_apart) = Default::default();
        Self { places, free, blocks_apart, block: 16, live: 0, salt, handle: PhantomData }
    }

    pub(crate) fn with_blocks_of(self, block: u32) -> Self {
        Self { block, ..self }
    }

    #[inline]
    pub(crate) fn salt(&self) -> u32 {
        self.salt
    }

    /// Stores a value.
    pub fn insert(&mut self, value: T) -> H {
        self.insert_in(false, value)
    }

    /// Stores a value, among those that are rarely read if `apart`, so that the others share cache lines.
    pub(crate) fn insert_in(&mut self, apart: bool, value: T) -> H {
        self.live += 1;
        let index = self.free[usize::from(apart)].pop().unwrap_or_else(|| {
            let first = self.places.len() as u32;
            if self.places.len() == self.places.capacity() {
                // A connection takes hundreds of bytes, which doubling would waste.
                self.places.reserve_exact(
                    (self.places.len() / 8 + 1).next_multiple_of(self.block as usize),
                );
            }
            self.places.extend((0..self.block).map(|_| (self.salt, T::default())));
            self.blocks_apart.push(apart);
            self.free[usize::from(apart)].extend((first + 1..first + self.block).rev());
            first
        });
        let place = &mut self.places[index as usize];
        *place = (place.0 + 1, value);
        H::join(index, place.0)
    }

    /// The value behind a valid handle.
    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        let (index, generation) = handle.split();
        let (current, value) = self.places.get(index as usize)?;
        (*current == generation && generation & 1 == 1).then_some(value)
    }

    /// The value at an index, whether or not its handle is still valid.
    #[inline]
    pub(crate) fn last_at(&self, index: usize) -> Option<&T> {
        self.places.get(index).map(|place| &place.1)
    }

    /// The handle of the live value at `index`.
    #[inline]
    pub fn handle(&self, index: u32) -> H {
        H::join(index, self.places[index as usize].0)
    }

    /// Makes the handle at `index` stale. The value stays until [`recycle`](Self::recycle).
    pub fn invalidate(&mut self, index: u32) {
        let generation = &mut self.places[index as usize].0;
        *generation = generation.wrapping_add(1);
        self.live -= 1;
    }

    /// Lets an invalidated place be used again, unless it has been through every generation.
    pub fn recycle(&mut self, index: u32) {
        if self.places[index as usize].0 != self.salt {
            self.free[usize::from(self.blocks_apart[(index / self.block) as usize])].push(index);
        }
    }

    /// Takes the value at `index` out for good.
    pub fn remove(&mut self, index: u32) -> T {
        self.invalidate(index);
        self.recycle(index);
        std::mem::take(&mut self[index])
    }

    /// The number of valid handles.
    pub fn live(&self) -> usize {
        self.live
    }

    /// The valid handles and their values, by index.
    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> {
        let live = self.places.iter().zip(0..).filter(|(place, _)| place.0 & 1 == 1);
        live.map(|(place, index)| (H::join(index, place.0), &place.1))
    }
}

impl<H, T> Index<u32> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.places[index as usize].1
    }
}

impl<H, T> IndexMut<u32> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.places[index as usize].1
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ObjectId;

    #[test]
    fn a_reused_place_refuses_old_made_up_and_foreign_handles() {
        let mut arena = Arena::<ObjectId, u8>::new(fresh_salt());
        let old = arena.insert(1);
        arena.remove(0);
        assert_eq!(arena.get(arena.handle(0)), None);
        let new = arena.insert(2);
        let foreign = Arena::<ObjectId, u8>::new(fresh_salt()).insert(3);
        assert_eq!((old.index(), foreign.index()), (new.index(), new.index()));
        assert_eq!([old, foreign, new].map(|handle| arena.get(handle)), [None, None, Some(&2)]);
    }

    #[test]
    fn a_generation_passes_the_top_of_its_range() {
        let mut arena = Arena::<ObjectId, u8>::new(u32::MAX - 1);
        let first = arena.insert(1);
        arena.remove(0);
        let second = arena.insert(2);
        assert_eq!(second.split(), (0, 1));
        assert_eq!((arena.get(first), arena.get(second)), (None, Some(&2)));
    }

    #[test]
    fn a_place_that_has_used_every_generation_is_retired() {
        let mut arena = Arena::<ObjectId, u8>::new(10);
        let first = arena.insert(1);
        arena.places[0].0 = 9;
        arena.remove(0);
        assert_eq!(arena.insert(2).index(), 1);
        assert_eq!(arena.get(first), None);
    }
}
