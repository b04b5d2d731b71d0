use std::fmt;

use relevancy_index::{BudgetControl, Connection, ConnectionId, ConnectionIndex, ObjectId, View};

use super::World;

/// A connection, for reading.
#[derive(Clone, Copy)]
pub struct ConnectionRef<'a> {
    pub(crate) world: &'a World,
    pub(crate) index: ConnectionIndex,
}

impl<'a> ConnectionRef<'a> {
    fn data(self) -> &'a Connection {
        &self.world.index.connections()[self.index]
    }

    /// Its handle.
    #[inline]
    pub fn id(self) -> ConnectionId {
        self.world.index.connections().id(self.index)
    }

    /// The connection that gets its output, if it is a split-screen child.
    pub fn parent(self) -> Option<ConnectionId> {
        self.data().parent().map(|parent| self.world.index.connections().id(parent))
    }

    /// Its split-screen children.
    pub fn children(self) -> impl Iterator<Item = ConnectionId> + 'a {
        self.data().children().iter().map(|&child| self.world.index.connections().id(child))
    }

    /// Whether it uses the views of all other connections.
    pub fn is_replay(self) -> bool {
        self.data().is_replay()
    }

    /// Its own views, each with its slot. A target that has been destroyed reads as none.
    pub fn views(self) -> impl Iterator<Item = (u32, View)> + 'a {
        self.data().viewpoints().iter().map(|viewpoint| {
            let mut view = viewpoint.view;
            view.target = view.target.filter(|&target| self.world.index.locate(target).is_ok());
            (viewpoint.slot, view)
        })
    }

    /// The bytes a tick that were set for it. [`Replicator::link`](crate::Replicator::link) has those
    /// in effect under budget control.
    pub fn budget(self) -> Option<u32> {
        self.data().budget()
    }

    /// The bounds within which its budget follows its link, if it does.
    pub fn budget_control(self) -> Option<BudgetControl> {
        self.data().budget_control()
    }

    /// The look-ahead that was set for it, which may be above the config's `max_look_ahead`.
    pub fn look_ahead(self) -> Option<u32> {
        self.data().look_ahead()
    }

    /// The player that it spectates.
    pub fn spectating(self) -> Option<ConnectionId> {
        let all = self.world.index.connections();
        all.spectated(self.index).map(|player| all.id(player))
    }

    /// The most objects that it may have by range alone.
    pub fn cap(self) -> Option<u32> {
        self.data().cap()
    }

    /// The root objects that it owns itself.
    pub fn owned(self) -> impl Iterator<Item = ObjectId> + 'a {
        self.world.live_ids(self.data().owned())
    }
}

impl fmt::Debug for ConnectionRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id().fmt(f)
    }
}
