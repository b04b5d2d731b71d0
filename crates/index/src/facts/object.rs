//! The description of an object to spawn.

use crate::{ClassId, ConnectionId, ObjectId};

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
    /// The contents of a description.
    pub fn of(object: Object) -> Self {
        object.0
    }

    /// The first thing here that only a root object can have.
    pub(super) fn root_only(&self) -> Option<&'static str> {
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
