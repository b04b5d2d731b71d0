use std::fmt;

use relevancy_groups::{Group, GroupKind};
use relevancy_index::{ConnectionId, GroupId, GroupIndex, ObjectId, View};

use super::World;
use crate::internal::GroupInternals;

/// A group, for reading.
#[derive(Clone, Copy)]
pub struct GroupRef<'a> {
    pub(crate) world: &'a World,
    pub(crate) index: GroupIndex,
}

impl<'a> GroupRef<'a> {
    fn data(self) -> &'a Group {
        &self.world.groups[self.index]
    }

    /// Its handle.
    pub fn id(self) -> GroupId {
        self.world.groups.id(self.index)
    }

    /// Its unique name.
    pub fn name(self) -> &'a str {
        self.data().name()
    }

    /// What it does. Without a kind it filters nothing.
    pub fn kind(self) -> Option<GroupKind> {
        self.data().kind()
    }

    /// Whether it allows a connection that was never set.
    pub fn allows_by_default(self) -> bool {
        self.data().allows_by_default()
    }

    /// What a connection was set to, if it was.
    pub fn status(self, connection: ConnectionId) -> Option<bool> {
        self.data().status(self.world.index.connections().resolve(connection).ok()?)
    }

    /// Whether it allows a connection, by its status, its children's or the default.
    pub fn allows(self, connection: ConnectionId) -> bool {
        let all = self.world.index.connections();
        all.resolve(connection).is_ok_and(|connection| self.data().allows(all, connection))
    }

    /// The tier at which it shows its members, if it is an inclusion group.
    pub fn tier(self) -> u8 {
        self.data().tier()
    }

    /// Its views, each with its slot.
    pub fn views(self) -> impl Iterator<Item = (u32, View)> + 'a {
        self.data().viewpoints().iter().map(|viewpoint| (viewpoint.slot, viewpoint.view))
    }

    /// Whether an object is a member.
    pub fn contains(self, object: ObjectId) -> bool {
        self.world.index.resolve(object).is_ok_and(|object| self.data().contains(object))
    }

    /// Its members.
    pub fn members(self) -> impl Iterator<Item = ObjectId> + 'a {
        self.world.live_ids(self.data().members())
    }
}

#[doc(hidden)]
impl GroupInternals for GroupRef<'_> {
    fn with_status(self) -> impl Iterator<Item = ConnectionId> {
        self.data().statuses().map(|(connection, _)| self.world.index.connections().id(connection))
    }
}

impl fmt::Debug for GroupRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "group {:?}", self.name())
    }
}
