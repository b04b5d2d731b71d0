//! Calls that make, move and end objects.

use relevancy_delivery::Delivery;
use relevancy_index::{Blueprint, ConnectionId, Error, Flag, Object, ObjectId};

use super::Replicator;
use crate::driver::Driver;
use crate::log::{Op, Point};
use crate::tick::Engine;

impl<D: Driver> Replicator<D> {
    /// Adds an object.
    pub fn spawn(&mut self, object: Object) -> Result<ObjectId, Error> {
        let new = Blueprint::of(object);
        let object = self.engine.spawn(&mut self.driver, &new)?;
        self.recording
            .if_on(&self.engine.world, |recorder, world| recorder.note_spawn(world, object, &new));
        Ok(object)
    }

    /// Destroys an object and its subobjects. What is attached to it, or depends on it, lives on.
    pub fn destroy(&mut self, object: ObjectId) -> Result<(), Error> {
        self.engine.destroy(&mut self.driver, object, false)?;
        self.note(|names| Op::Destroy { obj: names.obj(object) });
        Ok(())
    }

    /// Ends an object's replication, and leaves it on the clients that have it in scope, as for a
    /// ragdoll. Each of them gets its final state. For everyone else it is destroyed.
    pub fn tear_off(&mut self, object: ObjectId) -> Result<(), Error> {
        self.engine.destroy(&mut self.driver, object, true)?;
        self.note(|names| Op::TearOff { obj: names.obj(object), conn: None });
        Ok(())
    }

    /// As [`tear_off`](Self::tear_off), for one connection. The root object lives on for the others.
    pub fn tear_off_for(
        &mut self,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Result<(), Error> {
        self.engine.world.index.tear_off_for(object, connection)?;
        self.note(|names| Op::TearOff {
            obj: names.obj(object),
            conn: Some(names.conn(connection)),
        });
        Ok(())
    }

    /// Moves a root object, which is a change to send.
    #[inline]
    pub fn set_position(
        &mut self,
        object: ObjectId,
        position: impl Into<[f32; 3]>,
    ) -> Result<(), Error> {
        let position = position.into();
        self.engine.world.index.set_position(object, position)?;
        self.note(move |names| Op::Move {
            obj: names.obj(object),
            pos: Point::Space(position),
            space: None,
        });
        Ok(())
    }

    /// Moves many objects. Returns those that were refused, and why; the others have moved.
    #[inline]
    pub fn set_positions<P: Into<[f32; 3]>>(
        &mut self,
        moves: impl IntoIterator<Item = (ObjectId, P)>,
    ) -> Vec<(ObjectId, Error)> {
        let mut refused = Vec::new();
        let quiet = self.recording.tape().is_none();
        for (object, position) in moves {
            let position = position.into();
            if !(quiet && self.engine.world.index.try_step(object, position)) {
                self.set_unusual_position(object, position, &mut refused);
            }
        }
        refused
    }

    #[cold]
    fn set_unusual_position(
        &mut self,
        object: ObjectId,
        position: [f32; 3],
        refused: &mut Vec<(ObjectId, Error)>,
    ) {
        refused.extend(self.set_position(object, position).err().map(|error| (object, error)));
    }

    /// Moves a root object to another space, at the same coordinates.
    pub fn set_space(&mut self, object: ObjectId, space: u32) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        index.set_space(index.resolve_root(object, "a space")?, space);
        self.note(|names| Op::Space { obj: names.obj(object), space });
        Ok(())
    }
}

impl Engine {
    fn spawn(&mut self, driver: &mut dyn Driver, blueprint: &Blueprint) -> Result<ObjectId, Error> {
        let object = self.world.index.conceive(blueprint)?;
        let accepted = driver.add(self.world.object_at(object)).and_then(|()| {
            self.route(driver, object).inspect_err(|_| driver.remove(self.world.object_at(object)))
        });
        accepted.inspect_err(|_| self.world.index.abort(object))?;
        let page = self.world.page_for(object);
        self.world.index.admit(object, page);
        Ok(self.world.index.tag(object).id)
    }

    fn destroy(&mut self, driver: &mut dyn Driver, id: ObjectId, torn: bool) -> Result<(), Error> {
        let world = &mut self.world;
        let object = world.index.resolve(id)?;
        let root_lives = world.index.root(object) != object;
        for member in world.index.family(object).into_iter().rev() {
            if world.index.has(member, Flag::Dead) {
                continue;
            }
            driver.remove(world.object_at(member));
            world.index.kill(member, torn, root_lives);
            if world.index.has(member, Flag::Preplaced) && world.config.delivery != Delivery::Off {
                world.index.store.flag(world.index.slot(member), Flag::Record, true);
                world.index.misplaced.push(member);
            }
        }
        Ok(())
    }
}
