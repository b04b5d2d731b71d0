//! Calls that say who may see an object, and from how far.

use relevancy_index::{
    Audience, ConnectionId, Error, ObjectId, ObjectIndex, Order, check_cull_distance, check_radius,
};

use super::Replicator;
use crate::driver::Driver;
use crate::log::{Distance, Op};

impl<D: Driver> Replicator<D> {
    /// Gives a root object to a connection, or to nobody. It and its subobjects count as changed.
    pub fn set_owner(
        &mut self,
        object: ObjectId,
        owner: Option<ConnectionId>,
    ) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        let root = index.resolve_root(object, "an owner")?;
        index.set_owner(root, owner.map(|owner| index.connections().resolve(owner)).transpose()?);
        self.note(|names| Op::Owner {
            obj: names.obj(root),
            conn: owner.map(|owner| names.conn(owner)),
        });
        Ok(())
    }

    /// Says whether a root object's owner has the role `Authority`, and not `Autonomous`.
    pub fn set_role_swap(&mut self, object: ObjectId, on: bool) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        index.set_role_swap(index.resolve_root(object, "a role swap")?, on);
        self.note(|names| Op::RoleSwap { obj: names.obj(object), value: on });
        Ok(())
    }

    /// Says which connections are allowed to know about an object. Nothing overrides it.
    pub fn set_audience(&mut self, object: ObjectId, audience: Audience) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        let object = index.resolve(object)?;
        index.set_audience(object, audience)?;
        self.note(|names| names.audience_at(object));
        Ok(())
    }

    /// Replaces the cull distance of a root object's class, or with `None` goes back to that.
    pub fn set_cull_distance(
        &mut self,
        object: ObjectId,
        distance: Option<f32>,
    ) -> Result<(), Error> {
        let root = self.check_cull(object, distance)?;
        self.engine.world.index.set_cull_distance(root, distance);
        self.note(|names| Op::Cull {
            obj: names.obj(root),
            distance: distance.map(Distance),
            conn: None,
        });
        Ok(())
    }

    /// Replaces a root object's cull distance for one connection, or with `None` stops that.
    ///
    /// Each one is tested by itself on every tick, so keep them to a few for a connection.
    pub fn set_cull_distance_for(
        &mut self,
        object: ObjectId,
        connection: ConnectionId,
        distance: Option<f32>,
    ) -> Result<(), Error> {
        let root = self.check_cull(object, distance)?;
        let world = &mut self.engine.world;
        let connection = world.index.connections().resolve(connection)?;
        world
            .index
            .edit_overrides(root, connection, |overrides| overrides.cull_distance = distance);
        world.any_cull_override = true;
        self.note(|names| Op::Cull {
            obj: names.obj(root),
            distance: distance.map(Distance),
            conn: Some(names.conn(connection)),
        });
        Ok(())
    }

    /// Replaces the radius of a root object's class, or with `None` goes back to that.
    pub fn set_radius(&mut self, object: ObjectId, radius: Option<f32>) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        let root = index.resolve_root(object, "a radius of its own")?;
        let value = radius.unwrap_or(index.class_of(root).radius);
        check_radius(value)?;
        index.set_radius(root, value);
        self.note(|names| Op::Radius { obj: names.obj(root), value: radius });
        Ok(())
    }

    /// Replaces the linger of a root object's class or profile, or with `None` goes back to that.
    /// Where the object lingers already, that runs its course.
    pub fn set_linger(&mut self, object: ObjectId, ticks: Option<u32>) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        index.set_linger(index.resolve_root(object, "a linger")?, ticks);
        self.note(|names| Op::Linger { obj: names.obj(object), value: ticks });
        Ok(())
    }

    fn check_cull(&self, object: ObjectId, distance: Option<f32>) -> Result<ObjectIndex, Error> {
        let root = self.world().index.resolve_root(object, "a cull distance")?;
        if let Some(distance) = distance {
            check_cull_distance(distance)?;
            self.driver.check_cull_distance(self.world().object_at(root), distance)?;
        }
        Ok(root)
    }

    /// Attaches one root object to another. It is then in scope exactly when its carrier is, as far
    /// as its own rules allow.
    pub fn attach(&mut self, object: ObjectId, carrier: ObjectId) -> Result<(), Error> {
        let [object, carrier] = self.roots([object, carrier], "an attachment")?;
        self.engine.world.index.attach(object, Some(carrier))?;
        self.engine.world.note_carried(object);
        self.note(|names| Op::Attach { obj: names.obj(object), to: Some(names.obj(carrier)) });
        Ok(())
    }

    /// Makes an attached object stand by itself again, at its own position.
    pub fn detach(&mut self, object: ObjectId) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        index.attach(index.resolve_root(object, "an attachment")?, None)?;
        self.note(|names| Op::Attach { obj: names.obj(object), to: None });
        Ok(())
    }

    /// Makes one root object wanted whenever another is in scope, and as urgent as that one.
    pub fn add_dependency(
        &mut self,
        object: ObjectId,
        on: ObjectId,
        order: Order,
    ) -> Result<(), Error> {
        let [object, on] = self.roots([object, on], "a dependency")?;
        self.engine.world.index.depend(object, on, order)?;
        self.note(|names| Op::Depend {
            obj: names.obj(object),
            on: names.obj(on),
            order: Some(order),
        });
        Ok(())
    }

    /// Removes a dependency, if there is one.
    pub fn remove_dependency(&mut self, object: ObjectId, on: ObjectId) -> Result<(), Error> {
        let [object, on] = self.roots([object, on], "a dependency")?;
        self.engine.world.index.undepend(object, on);
        self.note(|names| Op::Undepend { obj: names.obj(object), on: names.obj(on), order: None });
        Ok(())
    }

    fn roots(&self, [a, b]: [ObjectId; 2], what: &'static str) -> Result<[ObjectIndex; 2], Error> {
        let index = &self.world().index;
        Ok([index.resolve_root(a, what)?, index.resolve_root(b, what)?])
    }
}
