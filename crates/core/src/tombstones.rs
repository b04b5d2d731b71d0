//! Destroyed objects, until no client needs to hear of them.
//!
//! A tombstone keeps its slot and its rules, so that a despawn that is late, lost or withheld is
//! handled by the same masks and the same permissions as everything else.

use relevancy_delivery::Retention;
use relevancy_index::{Map, ObjectIndex, TickVec};

use crate::{ScopeEvent, World};

#[derive(Default)]
pub(crate) struct Tombstones {
    /// The number of connections that need each tombstone, where any does.
    retainers: Map<ObjectIndex, u32>,
    /// Those that may have become free to release.
    candidates: TickVec<ObjectIndex>,
    released: TickVec<ScopeEvent>,
}

impl Tombstones {
    /// What the last tick released.
    pub(crate) fn released(&self) -> &[ScopeEvent] {
        &self.released
    }

    pub(crate) fn count(&mut self, Retention { object, needed }: Retention) {
        let retainers = self.retainers.entry(object).or_default();
        if needed {
            *retainers += 1;
            return;
        }
        debug_assert!(*retainers > 0, "a connection let go of a tombstone that it did not retain");
        *retainers = retainers.saturating_sub(1);
        if *retainers == 0 {
            self.retainers.remove(&object);
            self.try_to_release(object);
        }
    }

    /// Has the next tick release a tombstone, if nothing keeps it.
    pub(crate) fn try_to_release(&mut self, object: ObjectIndex) {
        self.candidates.push(object);
    }

    /// Removes the tombstones that nobody needs, each after its subobjects.
    pub(crate) fn release(&mut self, world: &mut World) {
        self.released.reset();
        self.candidates.extend_from_slice(world.index.destroyed());
        // Threads report in any order, and the order of release decides later handles.
        self.candidates.sort_unstable_by(|a, b| b.cmp(a));
        for &candidate in self.candidates.iter() {
            let mut next = Some(candidate);
            while let Some(object) = next
                && world.index.can_release(object)
                && !self.retainers.contains_key(&object)
            {
                next = world.index.data(object).parent();
                self.released.push(ScopeEvent::of(world.index.identity(object)));
                world.groups.forget_object(object);
                world.index.release(object);
            }
        }
        self.candidates.reset();
        if self.retainers.capacity() > 16 * self.retainers.len() + 4096 {
            self.retainers.shrink_to(4 * self.retainers.len() + 1024);
        }
    }

    /// Checks the counts against every connection's tombstones, and that no other is left over.
    pub(crate) fn check(
        &self,
        world: &World,
        retained: impl Iterator<Item = ObjectIndex>,
    ) -> Result<(), String> {
        let mut counts = Map::default();
        for object in retained {
            *counts.entry(object).or_default() += 1;
        }
        if counts != self.retainers {
            return Err("the connections that retain a tombstone are miscounted".to_owned());
        }
        for (_, page) in world.index.store().iter() {
            for object in page.objects(page.occupied() & !page.alive()) {
                if world.index.can_release(object) && !counts.contains_key(&object) {
                    return Err(format!("{} was never released", world.index.id(object)));
                }
            }
        }
        Ok(())
    }
}
