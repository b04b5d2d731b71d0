//! How objects begin and end.

use crate::data::{Ancestry, NOBODY};
use crate::error::check_finite;
use crate::page::NOWHERE;
use crate::{
    ClassId, ConnectionId, Dormancy, Error, Flag, Index, Mobility, ObjectData, ObjectId, PageId,
    Relevance, Slot, Store, Tag, check_cull_distance,
};

/// A description of an object to spawn.
#[derive(Clone, Debug)]
#[must_use]
pub struct Object(Blueprint);

/// The contents of an [`Object`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the methods of `Object` describe the fields")]
pub struct Blueprint {
    pub class: ClassId,
    pub key: u64,
    pub position: Option<[f32; 3]>,
    pub space: Option<u32>,
    pub owner: Option<ConnectionId>,
    pub parent: Option<ObjectId>,
    pub cull_distance: Option<f32>,
    pub dormant: Option<bool>,
    pub preplaced: bool,
}

impl Blueprint {
    /// Looks inside a description.
    pub fn of(object: Object) -> Self {
        object.0
    }

    /// The first thing here that only a root object can have.
    fn root_only(&self) -> Option<&'static str> {
        let given = [
            (self.position.is_some(), "a position"),
            (self.space.is_some(), "a space"),
            (self.owner.is_some(), "an owner"),
            (self.cull_distance.is_some(), "a cull distance"),
            (self.dormant == Some(true), "its own dormancy"),
        ];
        given.into_iter().find_map(|(given, what)| given.then_some(what))
    }
}

impl Object {
    /// An object of a class, with no position, owner or parent.
    pub fn new(class: ClassId) -> Self {
        Self(Blueprint {
            class,
            key: 0,
            position: None,
            space: None,
            owner: None,
            parent: None,
            cull_distance: None,
            dormant: None,
            preplaced: false,
        })
    }

    /// Sets the game's own number for it, such as an entity id. Default 0.
    pub fn key(self, key: u64) -> Self {
        Self(Blueprint { key, ..self.0 })
    }

    /// Sets its position.
    pub fn at(self, position: impl Into<[f32; 3]>) -> Self {
        Self(Blueprint { position: Some(position.into()), ..self.0 })
    }

    /// Sets its space. Default 0.
    pub fn space(self, space: u32) -> Self {
        Self(Blueprint { space: Some(space), ..self.0 })
    }

    /// Sets its owner.
    pub fn owner(self, owner: ConnectionId) -> Self {
        Self(Blueprint { owner: Some(owner), ..self.0 })
    }

    /// Makes it a subobject for life. It then uses its root's position, owner and dormancy.
    pub fn parent(self, parent: ObjectId) -> Self {
        Self(Blueprint { parent: Some(parent), ..self.0 })
    }

    /// Replaces its class's cull distance.
    pub fn cull_distance(self, distance: f32) -> Self {
        Self(Blueprint { cull_distance: Some(distance), ..self.0 })
    }

    /// Says whether it starts dormant. By default its class does.
    pub fn dormant(self, dormant: bool) -> Self {
        Self(Blueprint { dormant: Some(dormant), ..self.0 })
    }

    /// Says that clients load it from the level, and know it by its key.
    pub fn preplaced(self) -> Self {
        Self(Blueprint { preplaced: true, ..self.0 })
    }
}

impl Index {
    fn check_blueprint(&self, new: &Blueprint) -> Result<(), Error> {
        let class = self.resolve_class(new.class)?;
        new.position.map_or(Ok(()), |position| check_finite("position", position))?;
        new.cull_distance.map_or(Ok(()), check_cull_distance)?;
        new.owner.map(|owner| self.connections.resolve(owner)).transpose()?;
        if let Some(parent) = new.parent {
            let parent = self.resolve(parent)?;
            new.root_only().map_or(Ok(()), |what| Err(Error::Subobject(what)))?;
            if new.preplaced && !self.has(parent, Flag::Preplaced) {
                return Err(Error::ParentNotPreplaced);
            }
            if self.data(parent).depth() >= self.limits.nesting {
                return Err(Error::Limit { name: "nesting", limit: self.limits.nesting });
            }
        }
        if new.dormant == Some(true) && class.dormancy == Dormancy::Never {
            return Err(Error::RefusesDormancy(class.name.clone()));
        }
        if self.homes.live() >= self.limits.objects as usize {
            return Err(Error::Limit { name: "objects", limit: self.limits.objects });
        }
        Ok(())
    }

    /// Makes an object in the nursery. [`admit`](Self::admit) or [`abort`](Self::abort) follows.
    pub fn conceive(&mut self, new: &Blueprint) -> Result<u32, Error> {
        self.check_blueprint(new)?;
        let slot = Slot::new(Store::NURSERY, 0);
        let class = &self.classes[new.class.index()];
        let id = self.homes.insert_in(class.mobility != Mobility::Dynamic, slot);
        let object = id.index() as u32;

        let mut data = ObjectData {
            space: new.space.unwrap_or(0),
            owner: new.owner.map_or(NOBODY, |owner| owner.index() as u32),
            extras: None,
        };
        let mut position = new.position;
        let mut radius = new.cull_distance.unwrap_or(class.cull_distance);
        let mut dormant = new.dormant.unwrap_or(class.dormancy == Dormancy::Dormant);
        // Where a game says what stands still, it can be believed about what moves.
        let mut roaming = class.mobility == Mobility::Dynamic && self.lead_of_still > 0;
        let (mut muted, mut personal) = (class.priority == 0.0, false);
        if let Some(parent) = new.parent.map(|parent| parent.index() as u32) {
            let (root, depth) = (self.root(parent), self.data(parent).depth() + 1);
            data.extras_mut().ancestry = Some(Ancestry { parent, root, depth });
            (data.space, data.owner) = (self.data(root).space, self.data(root).owner);
            (position, radius) = (self.position(root), self.cull_distance(root));
            (dormant, personal) = (self.has(root, Flag::Dormant), self.has(root, Flag::Personal));
            muted |= self.has(parent, Flag::Muted);
            roaming = self.has(root, Flag::Roaming);
        }

        let page = &mut self.store[Store::NURSERY];
        page.occupied = 1;
        page.changes.born = 1;
        page.write_position(0, position.unwrap_or(NOWHERE));
        page.set_pace(0, class.priority, class.period);
        (page.radii[0], page.classes[0]) = (radius, new.class.index);
        page.tags[0] = Tag { id, key: new.key };
        for (flag, on) in [
            (Flag::Carried, new.parent.is_some()),
            (Flag::Follows, new.parent.is_some()),
            (Flag::Owned, data.owner != NOBODY),
            (Flag::Ruled, data.owner != NOBODY || class.relevance == Relevance::OwnerOnly),
            (Flag::Personal, personal),
            (Flag::Dormant, dormant),
            (Flag::Muted, muted),
            (Flag::Roaming, roaming),
            (Flag::Preplaced, new.preplaced),
            (Flag::OwnRadius, new.cull_distance.is_some()),
        ] {
            page.flag(flag, 1, on);
        }
        self.filings.open(id.index());
        self.filings[id.index()].serial = self.spawned;
        self.objects.open(id.index());
        if data.space != 0 || data.owner != NOBODY || data.extras.is_some() {
            self.objects[id.index()] = data;
        }
        Ok(object)
    }

    /// Undoes [`conceive`](Self::conceive).
    pub fn abort(&mut self, object: u32) {
        self.store[Store::NURSERY].clear(0);
        self.filings.close(object as usize);
        self.objects.close(object as usize);
        self.homes.remove(object);
    }

    /// Moves a new object from the nursery into the world.
    pub fn admit(&mut self, object: u32, page: PageId) {
        self.spawned = self.spawned.wrapping_add(1);
        self.lead_of_still += self.stillness(object);
        self.relocate(object, page);
        if let Some(parent) = self.data(object).parent() {
            self.links_mut(parent).subobjects.insert(object);
            self.store.flag(self.slot(parent), Flag::Leads, true);
        } else if let Some(owner) = self.data(object).owner() {
            self.connections.set_owned(owner, object, true);
        }
    }

    fn stillness(&self, object: u32) -> isize {
        match self.class_of(object).mobility {
            _ if self.data(object).parent().is_some() => 0,
            Mobility::Dynamic => -1,
            _ => 1,
        }
    }

    /// Moves an object to a page that has room.
    pub fn relocate(&mut self, object: u32, page: PageId) {
        self.homes[object] = self.store.relocate(self.slot(object), page);
        self.store[page].holds_subobjects |= self.data(object).parent().is_some();
    }

    /// Turns one live object into a ghost. Its subobjects are the caller's to kill as well.
    pub fn kill(&mut self, object: u32, torn: bool, root_lives: bool) {
        if root_lives {
            self.data_mut(object).extras_mut().died_alone = true;
        }
        self.lead_of_still -= self.stillness(object);
        self.unlink(object);
        self.homes.invalidate(object);
        self.dying.push(object);
        let slot = self.slot(object);
        self.store.flag(slot, Flag::Dead, true);
        self.store.flag(slot, Flag::Torn, torn);
        self.store.touch(slot);
    }

    /// Removes a ghost that has no subobjects left, and frees its index.
    pub fn bury(&mut self, object: u32) {
        self.filings.close(object as usize);
        let data = self.objects.close(object as usize);
        if let Some(parent) = data.parent() {
            self.links_mut(parent).subobjects.swap_remove(&object);
        } else if let Some(owner) = data.owner() {
            self.connections[owner].owned.swap_remove(&object);
        }
        for (connection, _) in data.personals() {
            self.connections[connection].personal.swap_remove(&object);
        }
        self.store.vacate(self.slot(object));
        self.homes[object] = Slot::new(Store::NURSERY, 1);
        self.homes.recycle(object);
    }
}
