use crate::protocol::Rules;
use crate::{GlobalId, PlayerId};

/// A description of an object to spawn on a [`Server`](crate::Server).
#[derive(Clone, Debug)]
#[must_use]
pub struct Object<'a> {
    pub(super) class: &'a str,
    pub(super) position: Option<[f32; 3]>,
    pub(super) state: &'a [u8],
    pub(super) dormant: Option<bool>,
    pub(super) rules: Rules,
}

impl<'a> Object<'a> {
    /// An object of the class with this name.
    pub fn new(class: &'a str) -> Self {
        Self { class, position: None, state: &[], dormant: None, rules: Rules::default() }
    }

    /// Sets its position.
    pub fn at(self, position: impl Into<[f32; 3]>) -> Self {
        Self { position: Some(position.into()), ..self }
    }

    /// Sets the bytes that clients are sent for it.
    pub fn state(self, state: &'a [u8]) -> Self {
        Self { state, ..self }
    }

    /// Puts it in a space other than 0.
    pub fn space(mut self, space: u32) -> Self {
        self.rules.space = space;
        self
    }

    /// Gives it to a player, who need not be connected.
    pub fn owner(mut self, owner: PlayerId) -> Self {
        self.rules.owner = Some(owner);
        self
    }

    /// Makes it a subobject, for life, of an object on the same server.
    pub fn parent(mut self, parent: GlobalId) -> Self {
        self.rules.parent = Some(parent);
        self
    }

    /// Replaces the cull distance of its class.
    pub fn cull_distance(mut self, distance: f32) -> Self {
        self.rules.cull_distance = Some(distance);
        self
    }

    /// Starts it dormant or awake, whatever its class says.
    pub fn dormant(self, dormant: bool) -> Self {
        Self { dormant: Some(dormant), ..self }
    }
}
