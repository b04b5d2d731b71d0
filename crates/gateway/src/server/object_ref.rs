use crate::protocol::Record;
use crate::{GlobalId, PlayerId};

/// An object of a [`Server`](crate::Server), for reading, as after it has been handed over.
#[derive(Clone, Copy, Debug)]
pub struct ObjectRef<'a>(pub(super) &'a Record);

impl<'a> ObjectRef<'a> {
    /// Its name on every machine.
    pub fn id(self) -> GlobalId {
        self.0.id
    }

    /// The name of its class.
    pub fn class(self) -> &'a str {
        &self.0.rules.class
    }

    /// Its state at tier 0.
    pub fn state(self) -> &'a [u8] {
        self.0.state.at_tier(0)
    }

    /// Its position. A subobject has none of its own.
    pub fn position(self) -> Option<[f32; 3]> {
        self.0.position
    }

    /// Its space, if it is a root object, and otherwise 0.
    pub fn space(self) -> u32 {
        self.0.rules.space
    }

    /// Its owner. A subobject has none of its own.
    pub fn owner(self) -> Option<PlayerId> {
        self.0.rules.owner
    }

    /// Its parent, if it is a subobject.
    pub fn parent(self) -> Option<GlobalId> {
        self.0.rules.parent
    }

    /// The object that it is attached to.
    pub fn attached_to(self) -> Option<GlobalId> {
        self.0.rules.carrier
    }

    /// The names of the groups that it is in.
    pub fn groups(self) -> impl Iterator<Item = &'a str> {
        self.0.rules.groups.iter().map(|name| &**name)
    }
}
