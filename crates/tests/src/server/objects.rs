//! Calls that make, move, link and end objects.

use relevancy::{ClassId, Error, Object, ObjectId, ObjectRef, Order};

use super::{Clients, Server};
use crate::choose::Choose;

impl<C: Clients> Server<C> {
    /// Spawns an object under a new key.
    pub(crate) fn add_object(&mut self, new: Object) -> Result<ObjectId, Error> {
        let key = self.handles.next_key();
        let object = self.net.spawn(new.key(key))?;
        assert_eq!(self.read(object).key(), key);
        self.handles.add_object(object, key);
        self.clients.on_spawn(self.net.world().object(object).unwrap());
        Ok(object)
    }

    pub(crate) fn any_class(&mut self) -> ClassId {
        let classes = Vec::from_iter(self.net.world().classes().map(|(class, _)| class));
        classes[usize::from(self.rng.u8(..classes.len() as u8))]
    }

    /// A position for an object's next move, which may be invalid.
    pub(crate) fn next_position(&mut self, object: ObjectId) -> [f32; 3] {
        let from = self.net.world().object(object).ok().and_then(ObjectRef::position);
        self.terrain.position(from, &mut self.rng)
    }

    pub(crate) fn spawn(&mut self) -> Result<(), Error> {
        let class = self.any_class();
        let parent = self.rng.one_in(4).then(|| self.any_object());
        let has_position = parent.is_none() && !self.rng.one_in(8);
        let position = has_position.then(|| self.terrain.position(None, &mut self.rng));
        let has_owner = parent.is_none() && self.rng.one_in(3);
        let owner = has_owner.then(|| self.any_connection());

        let mut new = Object::new(class);
        if let Some(parent) = parent {
            new = new.parent(parent);
        }
        if let Some(position) = position {
            new = new.at(position);
        }
        if let Some(owner) = owner {
            new = new.owner(owner);
        }
        if self.rng.one_in(12) {
            new = new.space(1);
        }
        if self.rng.one_in(12) {
            new = new.dormant(true);
        }
        if self.rng.one_in(8) {
            new = new.preplaced();
        }

        let object = self.add_object(new)?;
        let read = self.read(object);
        assert_eq!((read.class_id(), read.parent()), (class, parent));
        if parent.is_none() {
            assert_eq!((read.position(), read.owner()), (position, owner));
        }
        Ok(())
    }

    /// A carried object that is emitted or torn off keeps its carrier in sight for one more tick. The
    /// model cannot read an ended object, so among walls those are only destroyed.
    pub(crate) fn can_model_the_end_of(&self, object: ObjectId) -> bool {
        let world = self.net.world();
        let is_carried = |it: ObjectRef<'_>| it.parent().or(it.attached_to()).is_some();
        world.config().occlusion.is_none() || !world.object(object).is_ok_and(is_carried)
    }

    pub(crate) fn end_object(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let connection = self.any_connection();
        match self.rng.u8(..8) {
            0 => {
                self.net.tear_off_for(object, connection)?;
                self.clients.on_tear_off(object, Some(connection));
                assert!(self.read(object).is_torn_off_for(connection));
                return Ok(());
            }
            1 | 2 if self.can_model_the_end_of(object) => {
                self.net.tear_off(object)?;
                self.clients.on_tear_off(object, None);
            }
            _ => self.net.destroy(object)?,
        }
        assert!(self.net.world().object(object).is_err(), "{object} has outlived its end");
        Ok(())
    }

    pub(crate) fn move_object(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        if self.rng.one_in(20) {
            let space = u32::from(self.rng.one_in(3));
            self.net.set_space(object, space)?;
            assert_eq!(self.read(object).space(), space);
        } else {
            let position = self.next_position(object);
            self.net.set_position(object, position)?;
            assert_eq!(self.read(object).position(), Some(position));
        }
        Ok(())
    }

    pub(crate) fn link(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let other = self.any_object();
        let order = self.rng.pick(&[Order::After, Order::Before, Order::BeforeFirstSend]);
        let first_link = self.net.world().object(object)?.dependencies().next();
        match self.rng.u8(..8) {
            0 => {
                self.net.attach(object, other)?;
                assert_eq!(self.read(object).attached_to(), Some(other));
            }
            1 | 2 => {
                self.net.detach(object)?;
                assert_eq!(self.read(object).attached_to(), None);
            }
            3..6 => {
                self.net.add_dependency(object, other, order)?;
                assert!(self.read(object).dependencies().any(|link| link == (other, order)));
            }
            _ => {
                let leader = first_link.map_or(other, |(leader, _)| leader);
                self.net.remove_dependency(object, leader)?;
                assert!(self.read(object).dependencies().all(|(on, _)| on != leader));
            }
        }
        Ok(())
    }
}
