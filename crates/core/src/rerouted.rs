//! The objects that have gone to another route on this tick.

use relevancy_index::{ObjectIndex, TickVec};

use crate::World;
use crate::driver::Source;

#[derive(Default)]
pub(crate) struct Rerouted {
    all: TickVec<ObjectIndex>,
    /// Every connection asks each source, which must not pay for the objects of the others.
    by_source: Vec<TickVec<ObjectIndex>>,
}

impl Rerouted {
    pub(crate) fn all(&self) -> &[ObjectIndex] {
        &self.all
    }

    /// Those whose new route a source is asked about.
    #[inline]
    pub(crate) fn of(&self, source: Source) -> &[ObjectIndex] {
        self.by_source.get(source.0).map_or(&[], |objects| objects)
    }

    pub(crate) fn reset(&mut self) {
        self.all.reset();
        self.by_source.iter_mut().for_each(TickVec::reset);
    }

    /// Adds an object that is in its new page, and has its owner decide on it again.
    pub(crate) fn add(&mut self, world: &mut World, object: ObjectIndex) {
        self.all.push(object);
        let route = world.index.store()[world.index.slot(object).page()].route();
        self.by_source.resize_with(world.plan.source_count(), TickVec::default);
        for (source, objects) in self.by_source.iter_mut().enumerate() {
            if world.plan.serves(Source(source), route) {
                objects.push(object);
            }
        }
        if let Some(owner) = world.index.data(object).owner() {
            world.index.connections_mut().recheck(owner, object);
        }
    }
}
