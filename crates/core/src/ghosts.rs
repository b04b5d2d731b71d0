//! Destroyed objects, until no client needs to hear of them.
//!
//! A ghost keeps its slot and its rules, so that a despawn that is late, lost or withheld is
//! handled by the same masks and the same permissions as everything else.

use relevancy_index::{Buffer, Flag, Map, Store};

use crate::{ScopeEvent, World};

#[derive(Default)]
pub(crate) struct Ghosts {
    /// The number of connections that need each ghost, where any does.
    claims: Map<u32, u32>,
    /// Those that may have become free to bury.
    unclaimed: Buffer<u32>,
    pub(crate) released: Buffer<ScopeEvent>,
}

impl Ghosts {
    pub(crate) fn claim(&mut self, object: u32, needed: bool) {
        let count = self.claims.entry(object).or_default();
        *count = if needed { *count + 1 } else { count.saturating_sub(1) };
        if *count == 0 {
            self.claims.remove(&object);
            self.reconsider(object);
        }
    }

    pub(crate) fn reconsider(&mut self, object: u32) {
        self.unclaimed.push(object);
    }

    /// Removes the ghosts that nobody needs, each after its subobjects.
    pub(crate) fn bury(&mut self, world: &mut World) {
        self.released.reset();
        self.unclaimed.extend_from_slice(&world.index.dying);
        // Threads report in any order, and the order of burial decides later handles.
        self.unclaimed.sort_unstable_by(|a, b| b.cmp(a));
        for &ghost in self.unclaimed.iter() {
            let mut next = Some(ghost);
            while let Some(object) = next.filter(|&object| self.is_free(world, object)) {
                next = world.index.data(object).parent();
                self.released.push(ScopeEvent::of(world.index.tag(object)));
                world.groups.forget_object(object);
                world.index.bury(object);
            }
        }
        self.unclaimed.reset();
        if self.claims.capacity() > 16 * self.claims.len() + 4096 {
            self.claims.shrink_to(4 * self.claims.len() + 1024);
        }
    }

    fn is_free(&self, World { index, .. }: &World, object: u32) -> bool {
        index.slot(object).page() != Store::NURSERY
            && index.has(object, Flag::Dead)
            && !index.has(object, Flag::Record)
            && !self.claims.contains_key(&object)
            && index.subobjects(object).next().is_none()
    }
}
