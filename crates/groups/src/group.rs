use relevancy_index::{
    ConnectionIndex, Connections, Dirty, Index, ObjectIndex, OrderedMap, OrderedSet, Viewpoint,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// What a group does to its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GroupKind {
    /// Hides them from each connection that it does not allow, as a streaming level does.
    Exclusion,
    /// Hides them from each connection that none of their rooms allows.
    Room,
    /// Shows them at any distance to each connection that it allows, as a team does.
    Inclusion,
}

/// A change of status rechecks the members of a group up to this size one by one. For a larger
/// group, the connection checks all its rules again.
const MAX_RECHECKED: usize = 32;

/// A set of objects that allows or disallows each connection.
#[derive(Default)]
pub struct Group {
    pub(crate) name: String,
    pub(crate) kind: Option<GroupKind>,
    pub(crate) allows_by_default: bool,
    pub(crate) members: OrderedSet<ObjectIndex>,
    pub(crate) statuses: OrderedMap<ConnectionIndex, bool>,
    pub(crate) tier: u8,
    /// Sorted by slot. Their holder means nothing.
    pub(crate) viewpoints: SmallVec<[Viewpoint; 1]>,
    /// What has changed in those since the last tick.
    pub(crate) dirty_views: Dirty,
}

impl Group {
    /// Its unique name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it does. Without a kind it filters nothing.
    pub fn kind(&self) -> Option<GroupKind> {
        self.kind
    }

    /// Whether it allows a connection that was never set.
    pub fn allows_by_default(&self) -> bool {
        self.allows_by_default
    }

    /// The tier at which it shows its members, if it is an inclusion group.
    pub fn tier(&self) -> u8 {
        self.tier
    }

    /// The views that serve every connection which it allows, by slot.
    pub fn viewpoints(&self) -> &[Viewpoint] {
        &self.viewpoints
    }

    /// Tells every connection that it may allow of a change.
    pub fn notify_allowed(&self, connections: &mut Connections, dirty: Dirty) {
        if self.allows_by_default {
            connections.notify_all(dirty);
        }
        for connection in self.allowed_by_status() {
            connections.notify(connection, dirty);
        }
    }

    /// Its objects, tombstones included.
    pub fn members(&self) -> impl ExactSizeIterator<Item = ObjectIndex> {
        self.members.iter().copied()
    }

    /// Whether an object is a member.
    pub fn contains(&self, object: ObjectIndex) -> bool {
        self.members.contains(&object)
    }

    /// What a connection was set to, if it was.
    #[inline]
    pub fn status(&self, connection: ConnectionIndex) -> Option<bool> {
        self.statuses.get(&connection).copied()
    }

    /// Each connection that was set, with its status.
    pub fn statuses(&self) -> impl Iterator<Item = (ConnectionIndex, bool)> {
        self.statuses.iter().map(|(&connection, &allowed)| (connection, allowed))
    }

    /// The connections that it was set to allow.
    pub fn allowed_by_status(&self) -> impl Iterator<Item = ConnectionIndex> {
        self.statuses().filter_map(|(connection, allowed)| allowed.then_some(connection))
    }

    /// Whether it allows a connection, or was set to allow one of its children.
    #[inline]
    pub fn allows(&self, connections: &Connections, connection: ConnectionIndex) -> bool {
        let children = connections[connection].children();
        self.status(connection).unwrap_or(self.allows_by_default)
            || children.iter().any(|&child| self.status(child) == Some(true))
    }

    pub(crate) fn is_inclusion(&self) -> bool {
        self.kind == Some(GroupKind::Inclusion)
    }

    /// The connections that it may bring a member to.
    pub(crate) fn included_connections(&self, connections: &Connections) -> Vec<ConnectionIndex> {
        if !self.is_inclusion() {
            Vec::new()
        } else if self.allows_by_default {
            connections.iter().map(|(connection, _)| connection).collect()
        } else {
            self.allowed_by_status().collect()
        }
    }

    /// Makes one connection check the members' rules again.
    pub(crate) fn recheck_for(&self, connections: &mut Connections, connection: ConnectionIndex) {
        connections.notify(connection, Dirty::GROUPS | Dirty::STATUSES);
        if self.kind.is_none() {
            return;
        }
        if self.members.len() > MAX_RECHECKED {
            connections.notify(connection, Dirty::RULES);
            return;
        }
        for member in self.members() {
            connections.recheck(connection, member);
        }
    }

    /// Makes every connection check the members' rules again.
    pub(crate) fn recheck_for_all(&self, index: &mut Index) {
        index.connections_mut().notify_all(Dirty::GROUPS);
        for member in self.members() {
            let _ = index.change_rules(member);
        }
        // That reaches only the connections that already have a row for a member's page.
        for connection in self.included_connections(index.connections()) {
            self.recheck_for(index.connections_mut(), connection);
        }
    }
}
