use relevancy_index::{ConnectionId, Dirty, ObjectId, ObjectIndex};

use super::Batch;
use crate::World;
use crate::internal::PreparationInternals;

/// The start of a tick, before any connection.
pub struct Preparation<'a> {
    pub(crate) world: &'a World,
    pub(crate) rerouted: &'a [ObjectIndex],
    pub(crate) requests: &'a mut Requests,
}

#[derive(Default)]
pub(crate) struct Requests {
    pub(crate) wake_all: bool,
    pub(crate) wake: Vec<ConnectionId>,
    pub(crate) tear_off: Vec<(ObjectId, ConnectionId)>,
}

impl<'a> Preparation<'a> {
    /// The world. Its tick is the one that is starting.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// The objects that were spawned, moved or changed since the last tick, and are alive.
    pub fn changed(&self) -> impl Iterator<Item = Batch<'a>> + 'a {
        let world = self.world;
        let store = world.index.store();
        let batches = store.changed().as_slice().iter().map(move |&id| {
            let page = &store[id];
            Batch::new(
                world,
                id,
                (page.changed_at_any_tier() | page.changes().spawned()) & page.alive(),
            )
        });
        batches.filter(|batch| !batch.is_empty())
    }

    /// Asks to be called for a connection on this tick, even if nothing else has changed for it.
    pub fn wake(&mut self, connection: ConnectionId) {
        self.requests.wake.push(connection);
    }

    /// Asks to be called for every connection on this tick.
    pub fn wake_all(&mut self) {
        self.requests.wake_all = true;
    }

    /// Tears a root object off for one connection, on this tick. A bad handle is ignored.
    pub fn tear_off(&mut self, object: ObjectId, connection: ConnectionId) {
        self.requests.tear_off.push((object, connection));
    }
}

#[doc(hidden)]
impl PreparationInternals for Preparation<'_> {
    fn rerouted(&self) -> impl Iterator<Item = ObjectId> {
        self.rerouted.iter().map(|&object| self.world.index.id(object))
    }

    fn groups_changed(&self) -> bool {
        self.world.index.connections().dirty_for_all().contains(Dirty::GROUPS)
    }
}
