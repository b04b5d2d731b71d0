//! Calls that make, move and end objects.

use relevancy_index::{
    Blueprint, ConnectionId, Ending, Error, Flag, Object, ObjectId, ObjectIndex, check_ttl,
};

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
        self.engine.end(&mut self.driver, object, End::Destroy)?;
        self.note(|names| Op::Destroy { obj: names.obj(object) });
        Ok(())
    }

    /// Ends an object's replication, and leaves it on the clients that have it in scope, as for a
    /// ragdoll. Each of them gets its final state. For everyone else it is destroyed.
    ///
    /// If its root's class is `occluded` or has `linger_updates: false`, it is left on those that would
    /// have had it on the coming tick instead.
    pub fn tear_off(&mut self, object: ObjectId) -> Result<(), Error> {
        self.engine.end(&mut self.driver, object, End::TearOff)?;
        self.note(|names| Op::TearOff { obj: names.obj(object), conn: None });
        Ok(())
    }

    /// Ends an object as a one-off event, such as a shot: one `TearOff` goes to each connection that
    /// has it in scope, or would have on the coming tick. It may have been spawned since the last.
    ///
    /// An item that has not gone within `ttl` ticks is dropped, and a client that may hold the object
    /// gets a `Despawn` in its place.
    pub fn emit(&mut self, object: ObjectId, ttl: u32) -> Result<(), Error> {
        check_ttl(ttl)?;
        self.engine.end(&mut self.driver, object, End::Emit { ttl })?;
        self.note(|names| Op::Emit { obj: names.obj(object), ttl });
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
        let is_recording = self.is_recording();
        for (object, position) in moves {
            let position = position.into();
            if is_recording || !self.engine.world.index.try_step(object, position) {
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
        if let Err(error) = self.set_position(object, position) {
            refused.push((object, error));
        }
    }

    /// Moves a root object to another space, at the same coordinates.
    pub fn set_space(&mut self, object: ObjectId, space: u32) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        index.set_space(index.resolve_root(object, "a space")?, space);
        self.note(|names| Op::Space { obj: names.obj(object), space });
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Destroy,
    TearOff,
    Emit { ttl: u32 },
}

impl Engine {
    fn spawn(&mut self, driver: &mut dyn Driver, blueprint: &Blueprint) -> Result<ObjectId, Error> {
        let object = self.world.index.reserve(blueprint)?;
        if let Err(refusal) = self.hand_to_driver(driver, object) {
            self.world.index.cancel(object);
            return Err(refusal);
        }
        let page = self.world.page_for(object);
        self.world.index.commit(object, page);
        if blueprint.parent.is_some() {
            self.world.note_carried(object);
        }
        Ok(self.world.index.id(object))
    }

    /// Has the driver take in a new object and route it. After a refusal it keeps nothing.
    fn hand_to_driver(
        &mut self,
        driver: &mut dyn Driver,
        object: ObjectIndex,
    ) -> Result<(), Error> {
        driver.add(self.world.object_at(object))?;
        let routed = self.route(driver, object);
        if routed.is_err() {
            driver.remove(self.world.object_at(object));
        }
        routed
    }

    fn end(&mut self, driver: &mut dyn Driver, id: ObjectId, end: End) -> Result<(), Error> {
        let index = &self.world.index;
        let object = index.resolve(id)?;
        let root = index.root(object);
        let ending = Ending {
            torn_off: end != End::Destroy,
            before_root: root != object,
            leaves_record: self.delivers(),
        };
        let (needs_a_tick, ttl) = match end {
            End::Destroy => (false, None),
            End::TearOff => (!index.class_of(root).linger_updates, None),
            End::Emit { ttl } => (true, Some(ttl)),
        };

        for member in index.with_subobjects(object).into_iter().rev() {
            if needs_a_tick && self.delivers() {
                if !self.world.index.has_ended(member) {
                    self.world.index.emit(member, ending, ttl);
                }
            } else if !self.world.index.has(member, Flag::Destroyed) {
                driver.remove(self.world.object_at(member));
                self.world.index.destroy(member, ending);
            }
        }
        Ok(())
    }
}
