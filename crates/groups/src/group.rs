use relevancy_index::{Connections, Index, News, OrderedMap, OrderedSet};
use serde::{Deserialize, Serialize};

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

/// Up to this size, a change of status names the members. Past it, all rules are read again.
const FEW_MEMBERS: usize = 32;

/// A set of objects that allows or disallows each connection.
#[derive(Default)]
pub struct Group {
    /// Its unique name.
    pub name: String,
    /// What it does. Without a kind it filters nothing.
    pub kind: Option<GroupKind>,
    /// The status of a connection that was never set.
    pub default: bool,
    /// Its objects, ghosts included.
    pub members: OrderedSet<u32>,
    /// The connections that were set.
    pub status: OrderedMap<u32, bool>,
}

impl Group {
    /// The status of one connection by itself.
    #[inline]
    pub fn status_of(&self, connection: u32) -> bool {
        self.status.get(&connection).copied().unwrap_or(self.default)
    }

    /// Whether it allows a connection, or was set to allow one of its children.
    #[inline]
    pub fn allows(&self, connections: &Connections, connection: u32) -> bool {
        let children = &connections[connection].children;
        self.status_of(connection)
            || children.iter().any(|child| self.status.get(child) == Some(&true))
    }

    pub(crate) fn includes(&self) -> bool {
        self.kind == Some(GroupKind::Inclusion)
    }

    /// The connections that it may bring a member to.
    pub(crate) fn beneficiaries(&self, connections: &Connections) -> Vec<u32> {
        match (self.includes(), self.default) {
            (false, _) => Vec::new(),
            (true, true) => connections.iter().map(|(id, _)| id.index() as u32).collect(),
            (true, false) => self.status.iter().filter(|set| *set.1).map(|set| *set.0).collect(),
        }
    }

    /// Makes one connection look at the members again.
    pub(crate) fn alert(&self, connections: &mut Connections, connection: u32) {
        connections.notify(connection, News::GROUPS);
        if self.kind.is_none() {
            return;
        }
        if self.members.len() > FEW_MEMBERS {
            return connections.notify(connection, News::RULES);
        }
        self.members.iter().for_each(|&member| connections.post(connection, member));
    }

    /// Makes every connection look at the members again.
    pub(crate) fn alert_all(&self, index: &mut Index) {
        index.connections.broadcast(News::GROUPS);
        self.members.iter().for_each(|&member| index.touch_rules(member));
        for connection in self.beneficiaries(&index.connections) {
            self.alert(&mut index.connections, connection);
        }
    }
}
