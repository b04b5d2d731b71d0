//! Which nodes each object is in.
//!
//! Objects that take the same paths share one record of them, so an object costs only an id here.

use ahash::AHashMap;
use relevancy_core::driver::Route;
use relevancy_core::{Error, ObjectRef};
use slab::Slab;

use crate::send_settings::SharedSendSettings;
use crate::tree::{NodeEntry, NodeId, NodePaths, NodeTree};

type MembershipId = usize;

/// Stands in `by_object` for an object that is in no node. Each membership has an object, so the
/// ids stay below this.
const NONE: u32 = u32::MAX;

/// Objects with the same key share a membership.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct MembershipKey {
    pub(crate) paths: NodePaths,
    pub(crate) send: SharedSendSettings,
}

struct Membership {
    key: MembershipKey,
    /// Each node and entry on the paths, once, since paths may share their upper nodes.
    nodes: Vec<NodeEntry>,
    /// Cached once an object has needed it.
    route: Option<Route>,
    object_count: usize,
}

impl Membership {
    fn new(key: MembershipKey) -> Self {
        let mut nodes = Vec::new();
        for node in key.paths.iter().flatten() {
            if !nodes.contains(node) {
                nodes.push(node.clone());
            }
        }
        Self { key, nodes, route: None, object_count: 0 }
    }
}

pub(crate) struct Memberships {
    all: Slab<Membership>,
    /// Seeded, since keys hold entries, and players may choose those as the names of their teams.
    by_key: AHashMap<MembershipKey, MembershipId>,
    /// By the index of the object.
    by_object: Vec<u32>,
}

impl Memberships {
    pub(crate) fn new() -> Self {
        Self { all: Slab::new(), by_key: AHashMap::new(), by_object: Vec::new() }
    }

    pub(crate) fn is_in_node(&self, object: ObjectRef<'_>, node: NodeId) -> bool {
        self.nodes_of(object).iter().any(|member_of| member_of.node == node)
    }

    /// The route of an object that has joined. `find_route` is called only if none is cached.
    pub(crate) fn route(
        &mut self,
        object: ObjectRef<'_>,
        find_route: impl FnOnce(&MembershipKey) -> Result<Route, Error>,
    ) -> Result<Route, Error> {
        let id = self.id_of(object).ok_or(Error::StaleObject(object.id()))?;
        let membership = &mut self.all[id];
        let route = match membership.route {
            Some(route) => route,
            None => find_route(&membership.key)?,
        };
        membership.route = Some(route);
        Ok(route)
    }

    /// Moves an object to the nodes of a key. If one of them refuses it, it stays where it was.
    pub(crate) fn join(
        &mut self,
        object: ObjectRef<'_>,
        key: MembershipKey,
        tree: &mut NodeTree,
    ) -> Result<(), Error> {
        // Acquired before the old one is released, which may be the same and must not be dropped.
        let new = self.acquire(key);
        if let Err(refusal) = tree.move_object(object, self.nodes_of(object), &self.all[new].nodes)
        {
            self.release(new);
            return Err(refusal);
        }

        let index = object.id().index();
        let old = self.id_of(object);
        self.by_object.resize(self.by_object.len().max(index + 1), NONE);
        self.by_object[index] = new as u32;
        if let Some(old) = old {
            self.release(old);
        }
        Ok(())
    }

    /// Takes an object out of all its nodes.
    pub(crate) fn leave(&mut self, object: ObjectRef<'_>, tree: &mut NodeTree) {
        // An object that was refused when it was spawned never joined.
        let Some(id) = self.id_of(object) else { return };
        for node in &self.all[id].nodes {
            tree.remove_object(object, node);
        }
        self.by_object[object.id().index()] = NONE;
        self.release(id);
    }

    fn id_of(&self, object: ObjectRef<'_>) -> Option<MembershipId> {
        self.by_object.get(object.id().index()).filter(|&&id| id != NONE).map(|&id| id as usize)
    }

    fn nodes_of(&self, object: ObjectRef<'_>) -> &[NodeEntry] {
        match self.id_of(object) {
            Some(id) => &self.all[id].nodes,
            None => &[],
        }
    }

    /// Finds or adds the membership with a key, and counts one more object in it.
    fn acquire(&mut self, key: MembershipKey) -> MembershipId {
        let add = |key: &MembershipKey| self.all.insert(Membership::new(key.clone()));
        let id = *self.by_key.entry(key).or_insert_with_key(add);
        self.all[id].object_count += 1;
        id
    }

    fn release(&mut self, id: MembershipId) {
        let membership = &mut self.all[id];
        debug_assert!(membership.object_count > 0, "each release follows an acquire");
        membership.object_count -= 1;
        // There is no end to a game's entries, as teams come and go, so an empty membership that
        // has one is dropped. The others are few, and are kept for the next object.
        let has_entry = || membership.nodes.iter().any(|node| node.entry.is_some());
        if membership.object_count == 0 && has_entry() {
            self.by_key.remove(&membership.key);
            self.all.remove(id);
        }
        debug_assert_eq!(self.all.len(), self.by_key.len(), "each membership has one key");
    }
}

#[cfg(test)]
mod tests {
    use relevancy_core::internal::ReplicatorInternals;

    use crate::{Config, Object, RepGraph, RepGraphControl, Replicator};

    #[test]
    fn teams_that_have_ended_leave_nothing_behind() {
        let config = r#"(
            classes: {"Flag": (relevance: Manual)},
            repgraph: (nodes: {"teams": (kind: "Team")}),
        )"#;
        let mut net = Replicator::new(&Config::from_ron(config).unwrap()).unwrap();
        let flag = net.spawn(Object::new(net.class("Flag").unwrap())).unwrap();
        // More teams than there can be routes.
        for team in 0..70_000 {
            net.set_route(flag, &[&format!("teams/{team}")]).unwrap();
        }
        // What is left is the class's membership and the last team's.
        let memberships = net.driver_as::<RepGraph>().unwrap().memberships();
        assert_eq!((memberships.all.len(), memberships.by_key.len()), (2, 2));
        assert!(memberships.all.capacity() < 16);
    }
}
