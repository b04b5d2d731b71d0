//! The calls that a game makes.

mod classes;
mod connections;
mod delivery;
mod groups;
mod objects;
mod occluders;
mod outbox;
mod questions;
mod recording;
mod rules;

use std::any::Any;
use std::fmt;

use relevancy_index::lanes::InstructionSet;
use relevancy_index::{Dirty, Error, ObjectIndex, Slot};

pub use groups::Group;
pub use outbox::{Outbox, PacketId};
pub use questions::ScopeChanges;
use recording::Recording;

use crate::driver::{Call, Driver};
use crate::internal::ReplicatorInternals;
use crate::log::Op;
use crate::tick::Engine;
use crate::{Config, ConfigError, ObjectRef, World};

/// A game server's answer to "who may know about what, and what is sent now".
///
/// It has no socket, clock or game state. Each server frame goes in this order:
///
/// 1. State the facts: [`spawn`](Self::spawn), [`set_position`](Self::set_position),
///    [`set_view`](Self::set_view), [`mark_dirty`](Self::mark_dirty), groups, acks. These only
///    record, so their order does not matter, and one that fails changes nothing.
/// 2. Call [`tick`](Self::tick), which evaluates the final state.
/// 3. Write each of the [`outboxes`](Self::outboxes) to its client, or read the
///    [`changes`](Self::changes) of scope and do your own sending.
/// 4. Free what you kept for the [`released`](Self::released) objects.
///
/// Whatever was set can be read back through [`world`](Self::world).
pub struct Replicator<D> {
    engine: Engine,
    driver: D,
    recording: Recording,
}

impl<D: Driver + Default> Replicator<D> {
    /// An empty world, with the built-in filters and nodes.
    pub fn new(config: &Config) -> Result<Self, ConfigError> {
        Self::with_driver(config, D::default())
    }
}

impl<D: Driver> Replicator<D> {
    /// An empty world, with a driver to which the game has added its own filters or nodes.
    pub fn with_driver(config: &Config, mut driver: D) -> Result<Self, ConfigError> {
        Ok(Self {
            engine: Engine::new(config, &mut driver)?,
            driver,
            recording: Recording::default(),
        })
    }

    /// Every fact that the game has stated.
    #[inline]
    pub fn world(&self) -> &World {
        &self.engine.world
    }

    /// Works out every connection's scope, and what to send it. Returns the tick's number.
    pub fn tick(&mut self) -> u64 {
        self.note(|_| Op::Tick { n: None, drain: Some(false) });
        self.engine.tick(&mut self.driver);
        self.world().tick()
    }

    /// As [`tick`](Self::tick), but first asks `source` for the position of each root object that
    /// was spawned or marked dirty since the last one. `None` leaves an object where it is.
    ///
    /// Returns the objects whose position was refused, and why.
    pub fn tick_with_positions(
        &mut self,
        mut source: impl FnMut(ObjectRef<'_>) -> Option<[f32; 3]>,
    ) -> Vec<(crate::ObjectId, Error)> {
        let mut refused = Vec::new();
        for at in 0..self.world().index.store().changed().as_slice().len() {
            let id = self.world().index.store().changed().as_slice()[at];
            let page = &self.world().index.store()[id];
            let lanes = (page.changed_at_any_tier() | page.changes().spawned())
                & !page.ended()
                & page.occupied();
            for slot in Slot::each(id, lanes) {
                let object = ObjectRef::new(self.world(), slot);
                let id = object.id();
                if object.parent().is_none()
                    && let Some(position) = source(object)
                    && let Err(error) = self.set_position(id, position)
                {
                    refused.push((id, error));
                }
            }
        }
        self.tick();
        refused
    }

    /// The name of the driver at work: `Iris`, `RepGraph` or `Legacy`.
    pub fn driver_name(&self) -> &'static str {
        self.driver.name()
    }

    /// The threads that a busy tick uses.
    pub fn threads(&self) -> usize {
        self.engine.workers.threads()
    }

    /// Chooses the vector instructions, which are the best available by default. It is for tests
    /// and benchmarks, and never changes a result.
    pub fn set_instruction_set(&mut self, instructions: InstructionSet) {
        self.engine.world.instructions = instructions;
        self.engine.delivery.settings.instructions = instructions;
    }

    /// Sends a [`Call`] to the filter or node named as its target, and records it. With no target
    /// it goes to the driver, whose own methods use this.
    pub fn call_driver(&mut self, call: &Call) -> Result<(), Error> {
        let index = &self.engine.world.index;
        let object = call.object.map(|object| index.resolve(object)).transpose()?;
        if let Some(connection) = call.connection {
            index.connections().resolve(connection)?;
        }
        if !call.numbers.iter().all(|number| number.is_finite()) {
            return Err(Error::NotFinite("call's number"));
        }
        self.driver.call(call, &self.engine.world)?;
        if let Some(object) = object {
            self.engine.route(&mut self.driver, object)?;
        }
        self.note(|names| names.call(call));
        Ok(())
    }

    /// Switches culling on or off from the next tick, as the config's `cull` does from the start.
    /// While it is off, everything that is allowed is in scope.
    pub fn set_cull(&mut self, on: bool) {
        let world = &mut self.engine.world;
        if world.config.cull != on {
            world.config.cull = on;
            world.index.connections_mut().notify_all(Dirty::all());
        }
        self.note(|_| Op::Switch { cull: Some(on), validate: None });
    }

    /// Switches the check of every tick on or off, as a driver's `validate` setting does from the
    /// start. It visits every object for every connection.
    pub fn set_validate(&mut self, on: bool) {
        self.engine.tuning.validate = on;
        self.note(|_| Op::Switch { cull: None, validate: Some(on) });
    }

    /// The first fault that validation has found. It is a bug in this library.
    pub fn inconsistency(&self) -> Option<&str> {
        self.engine.inconsistency()
    }
}

#[doc(hidden)]
impl<D: Driver> ReplicatorInternals for Replicator<D> {
    fn driver_as<T: Driver>(&self) -> Option<&T> {
        let driver: &dyn Any = self.driver.inner().unwrap_or(&self.driver);
        driver.downcast_ref()
    }

    fn driver_as_mut<T: Driver>(&mut self) -> Option<&mut T> {
        self.engine.requests.wake_all = true;
        let driver: &mut dyn Any = match self.driver.inner() {
            Some(_) => self.driver.inner_mut()?,
            None => &mut self.driver,
        };
        driver.downcast_mut()
    }

    fn stress(&mut self) {
        self.engine.workers.stress();
        self.engine.tuning.validate = true;
    }

    fn skip_ticks(&mut self, ticks: u32) {
        self.engine.world.index.skip_ticks(ticks);
    }
}

impl<D: Driver> fmt::Debug for Replicator<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replicator")
            .field("driver", &self.driver_name())
            .field("tick", &self.world().tick())
            .field("objects", &self.world().index.live_objects())
            .field("connections", &self.world().index.connections().live())
            .finish_non_exhaustive()
    }
}

impl Engine {
    /// Asks the driver where an object goes.
    fn route(&mut self, driver: &mut dyn Driver, object: ObjectIndex) -> Result<(), Error> {
        // The driver reads the world while it adds to the plan.
        let mut plan = std::mem::take(&mut self.world.plan);
        let routing = driver.route(self.world.object_at(object), &mut plan);
        self.world.plan = plan;
        let routing = routing?;
        let class = self.world.index.class_of(object);
        let cull_distance = routing.cull_distance.unwrap_or(class.cull_distance);
        relevancy_index::check_cull_distance(cull_distance)?;
        let linger = routing.linger.unwrap_or(class.linger);
        self.world.index.set_route(object, routing.route.0, cull_distance, linger)
    }

    /// Routes a root object whose dormancy is about to flip, so that a refusal comes before any
    /// change.
    fn route_as(
        &mut self,
        driver: &mut dyn Driver,
        root: ObjectIndex,
        dormant: bool,
    ) -> Result<(), Error> {
        self.world.index.show_as_dormant(root, dormant);
        let routed = self.route(driver, root);
        self.world.index.show_as_dormant(root, !dormant);
        routed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::{Plan, Routing, Selector, Setup, Tuning};
    use crate::{ClassConfig, Object};

    /// Wants nothing, and validates if it is told to.
    struct Idle(bool);

    impl Driver for Idle {
        fn name(&self) -> &'static str {
            "Idle"
        }

        fn start(&mut self, _setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
            Ok(Tuning { validate: self.0, ..Tuning::default() })
        }

        fn route(&mut self, _object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
            plan.add_route(&[]).map(Routing::from)
        }

        fn select(&self, _selector: &mut Selector<'_>) {}
    }

    #[test]
    fn validation_reports_a_change_that_the_tick_misses() {
        for validate in [false, true] {
            let config = Config::default().with_class("Pawn", ClassConfig::new());
            let mut net = Replicator::with_driver(&config, Idle(validate)).unwrap();
            net.connect().unwrap();
            net.spawn(Object::new(net.class("Pawn").unwrap())).unwrap();
            net.tick();
            net.tick();
            assert_eq!(net.inconsistency(), None);

            // No call can do this, so nothing tells the connection to look again.
            net.engine.world.config.cull = false;
            net.tick();
            let is_right =
                |fault: &str| fault.starts_with("tick 3, ") && fault.ends_with("out of date");
            assert_eq!(net.inconsistency().map(is_right), validate.then_some(true));
        }
    }
}
