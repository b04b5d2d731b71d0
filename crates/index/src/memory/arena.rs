//! Generational storage.
//!
//! It differs from `slotmap` in three ways that handles on a wire need: a handle from another
//! world is refused, a generation never wraps, and a handle can go stale before its entry is free.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

use relevancy_bitset::Key;

use crate::Handle;

/// The even number at which an arena's generations start. Arenas with different salts refuse each
/// other's handles, since their generations are far apart.
#[derive(Clone, Copy)]
pub(crate) struct Salt(u32);

impl Salt {
    /// The salt of a new world's objects. The first in a process is 0.
    pub(crate) fn fresh() -> Self {
        static WORLDS: AtomicU32 = AtomicU32::new(0);
        // Multiples of the golden ratio stay evenly spread over the range.
        const GOLDEN_RATIO: u32 = 0x9e37_79ba;
        Self(WORLDS.fetch_add(1, Ordering::Relaxed).wrapping_mul(GOLDEN_RATIO))
    }

    /// The salt of the same world's connections, so that C code cannot pass an object for one.
    pub(crate) fn for_connections(self) -> Self {
        Self(self.0.wrapping_add(0x5555_5554))
    }

    /// The salt of the same world's groups.
    pub(crate) fn for_groups(self) -> Self {
        Self(self.0.wrapping_add(0xaaaa_aaaa))
    }

    /// That of the same world's occluders, which are in a table of another kind.
    pub(crate) fn for_occluders(self) -> u32 {
        self.0.wrapping_add(0x2aaa_aaaa)
    }

    /// The part of it that a class handle has room for.
    #[inline]
    pub(crate) fn for_classes(self) -> u16 {
        (self.0 >> 16) as u16
    }
}

/// So many indices fit in three bytes. No further one is used while any entry is free.
const SHORT_INDICES: usize = 1 << 24;

struct Entry<T> {
    /// Starts at the salt, and is odd while the entry's handle is valid.
    generation: u32,
    value: T,
}

/// Values behind handles of type `H`, with indices of type `I`.
pub struct Arena<H, I, T> {
    entries: Vec<Entry<T>>,
    /// The free entries of the hot blocks, and of the cold ones.
    free: [Vec<u32>; 2],
    /// By block: whether it holds values that are rarely read.
    is_cold: Vec<bool>,
    /// Entries are added this many at a time.
    block: u32,
    live: usize,
    salt: Salt,
    types: PhantomData<(H, I)>,
}

impl<H: Handle, I: Key, T: Default> Arena<H, I, T> {
    pub(crate) fn new(salt: Salt) -> Self {
        Self {
            entries: Vec::new(),
            free: Default::default(),
            is_cold: Vec::new(),
            block: 16,
            live: 0,
            salt,
            types: PhantomData,
        }
    }

    pub(crate) fn with_blocks_of(self, block: u32) -> Self {
        Self { block, ..self }
    }

    #[inline]
    pub(crate) fn salt(&self) -> Salt {
        self.salt
    }

    /// Stores a value.
    pub fn insert(&mut self, value: T) -> H {
        self.insert_in(false, value)
    }

    /// Stores a value. Cold values get blocks of their own, so that hot ones share cache lines.
    pub(crate) fn insert_in(&mut self, cold: bool, value: T) -> H {
        self.live += 1;
        let mut free = self.free[usize::from(cold)].pop();
        if free.is_none() && self.entries.len() >= SHORT_INDICES {
            free = self.free[usize::from(!cold)].pop();
        }
        let index = free.unwrap_or_else(|| self.add_block(cold));
        let entry = &mut self.entries[index as usize];
        *entry = Entry { generation: entry.generation + 1, value };
        H::join(index, entry.generation)
    }

    /// Adds a block, and returns its first entry. The others are free.
    fn add_block(&mut self, cold: bool) -> u32 {
        let first = self.entries.len() as u32;
        if self.entries.len() == self.entries.capacity() {
            // A connection takes hundreds of bytes, which doubling would waste.
            let an_eighth = self.entries.len() / 8 + 1;
            self.entries.reserve_exact(an_eighth.next_multiple_of(self.block as usize));
        }
        let unused = |_| Entry { generation: self.salt.0, value: T::default() };
        self.entries.extend((0..self.block).map(unused));
        self.is_cold.push(cold);
        self.free[usize::from(cold)].extend((first + 1..first + self.block).rev());
        first
    }

    /// The value behind a valid handle.
    #[inline]
    pub fn get(&self, handle: H) -> Option<&T> {
        let (index, generation) = handle.split();
        let entry = self.entries.get(index as usize)?;
        (entry.generation == generation && generation & 1 == 1).then_some(&entry.value)
    }

    /// The value at a handle's index, whichever generation it belongs to.
    #[inline]
    pub(crate) fn get_any_generation(&self, handle: H) -> Option<&T> {
        self.entries.get(handle.split().0 as usize).map(|entry| &entry.value)
    }

    /// The handle of the live value at `index`.
    #[inline]
    pub fn handle(&self, index: I) -> H {
        H::join(index.to_u32(), self.entries[index.to_u32() as usize].generation)
    }

    /// Makes the handle at `index` stale. The value stays until [`recycle`](Self::recycle).
    pub fn invalidate(&mut self, index: I) {
        let generation = &mut self.entries[index.to_u32() as usize].generation;
        debug_assert!(*generation & 1 == 1, "only a valid handle can be made stale");
        *generation = generation.wrapping_add(1);
        self.live -= 1;
    }

    /// Undoes [`invalidate`](Self::invalidate), for an entry that has not been recycled since.
    pub(crate) fn revive(&mut self, index: I) {
        let generation = &mut self.entries[index.to_u32() as usize].generation;
        debug_assert!(*generation & 1 == 0, "only a stale handle can be made valid");
        *generation = generation.wrapping_sub(1);
        self.live += 1;
    }

    /// Lets an invalidated entry be used again, unless it has been through every generation.
    pub fn recycle(&mut self, index: I) {
        let index = index.to_u32();
        let generation = self.entries[index as usize].generation;
        debug_assert!(generation & 1 == 0, "an entry is recycled only after its handle is stale");
        if generation != self.salt.0 {
            let cold = self.is_cold[(index / self.block) as usize];
            self.free[usize::from(cold)].push(index);
        }
    }

    /// Takes the value at `index` out for good.
    pub fn remove(&mut self, index: I) -> T {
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
        let live = self.entries.iter().zip(0..).filter(|(entry, _)| entry.generation & 1 == 1);
        live.map(|(entry, index)| (H::join(index, entry.generation), &entry.value))
    }
}

impl<H, I: Key, T> Index<I> for Arena<H, I, T> {
    type Output = T;

    #[inline]
    fn index(&self, index: I) -> &T {
        &self.entries[index.to_u32() as usize].value
    }
}

impl<H, I: Key, T> IndexMut<I> for Arena<H, I, T> {
    #[inline]
    fn index_mut(&mut self, index: I) -> &mut T {
        &mut self.entries[index.to_u32() as usize].value
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ObjectId;

    #[test]
    fn a_reused_entry_refuses_old_made_up_and_foreign_handles() {
        let mut arena = Arena::<ObjectId, u32, u8>::new(Salt::fresh());
        let old = arena.insert(1);
        arena.remove(0);
        assert_eq!(arena.get(arena.handle(0)), None);
        let new = arena.insert(2);
        let foreign = Arena::<ObjectId, u32, u8>::new(Salt::fresh()).insert(3);
        assert_eq!((old.index(), foreign.index()), (new.index(), new.index()));
        assert_eq!([old, foreign, new].map(|handle| arena.get(handle)), [None, None, Some(&2)]);
    }

    #[test]
    fn a_generation_passes_the_top_of_its_range() {
        let mut arena = Arena::<ObjectId, u32, u8>::new(Salt(u32::MAX - 1));
        let first = arena.insert(1);
        arena.remove(0);
        let second = arena.insert(2);
        assert_eq!(second.split(), (0, 1));
        assert_eq!((arena.get(first), arena.get(second)), (None, Some(&2)));
    }

    #[test]
    fn an_entry_that_has_used_every_generation_is_retired() {
        let mut arena = Arena::<ObjectId, u32, u8>::new(Salt(10));
        let first = arena.insert(1);
        arena.entries[0].generation = 9;
        arena.remove(0);
        assert_eq!(arena.insert(2).index(), 1);
        assert_eq!(arena.get(first), None);
    }
}
