//! Calls about what blocks sight.

use relevancy_index::{ConnectionId, Error, Occluder, OccluderId};

use super::Replicator;
use crate::driver::Driver;
use crate::log::{self, Op};

impl<D: Driver> Replicator<D> {
    /// Adds something that hides the objects of `occluded` classes, from the next tick on. It needs
    /// the `occlusion` feature.
    ///
    /// It takes time in proportion to the geometry, so give a door or a breakable wall an occluder of
    /// its own.
    pub fn add_occluder(&mut self, occluder: Occluder) -> Result<OccluderId, Error> {
        let id = self.engine.world.occluders.add(occluder)?;
        self.recording.if_on(&self.engine.world, |recorder, world| {
            for op in world.occluder(id).into_iter().flat_map(|it| log::occluder_ops(it.described))
            {
                recorder.note(world, |_| op);
            }
        });
        Ok(id)
    }

    /// Says whether an occluder blocks anything, from the next tick on, as for a door. It starts enabled.
    pub fn set_occluder_enabled(&mut self, occluder: OccluderId, on: bool) -> Result<(), Error> {
        self.engine.world.occluders.set_enabled(occluder, on)?;
        self.note(|names| Op::OccluderEnabled { name: names.occluder(occluder), value: on });
        Ok(())
    }

    /// Removes an occluder, from the next tick on.
    pub fn remove_occluder(&mut self, occluder: OccluderId) -> Result<(), Error> {
        self.world().occluder(occluder)?;
        self.note(|names| Op::DropOccluder { name: names.occluder(occluder) });
        self.engine.world.occluders.remove(occluder)
    }

    /// Sets the ticks before it could see an object at which a connection is sent it, or with `None`
    /// returns to the config's. Its round trip, rounded up, plus one, leaves no pop-in.
    ///
    /// More than the config's `max_look_ahead` counts as that much.
    pub fn set_look_ahead(
        &mut self,
        connection: ConnectionId,
        ticks: Option<u32>,
    ) -> Result<(), Error> {
        let all = self.engine.world.index.connections_mut();
        all.set_look_ahead(all.resolve_parent(connection, "a look-ahead")?, ticks);
        self.note(|names| Op::LookAhead { conn: names.conn(connection), ticks });
        Ok(())
    }
}
