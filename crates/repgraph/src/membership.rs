//! Which nodes each object is in.

use std::collections::HashMap;

use relevancy_core::driver::Route;
use relevancy_core::{Error, ObjectRef};
use smallvec::SmallVec;

use crate::graph::Vertex;
use crate::routes::{Target, Trail};
use crate::urgency::Scales;

/// Objects with the same key share a membership.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) trails: SmallVec<[Trail; 1]>,
    pub(crate) scales: Scales,
}

pub(crate) struct Membership {
    pub(crate) key: Key,
    /// Known once an object has needed it.
    pub(crate) route: Option<Route>,
    /// Each node and entry on the trails, once.
    stops: Vec<Target>,
    objects: usize,
}

impl Membership {
    fn new(key: Key) -> Self {
        let mut stops = Vec::new();
        for stop in key.trails.iter().flatten() {
            stops.extend((!stops.contains(stop)).then(|| stop.clone()));
        }
        Self { key, route: None, stops, objects: 0 }
    }
}

#[derive(Default)]
pub(crate) struct Memberships {
    all: Vec<Membership>,
    free: Vec<usize>,
    by_key: HashMap<Key, usize>,
    /// By object, its membership plus one, or 0 for none.
    by_object: Vec<u32>,
}

impl Memberships {
    fn position(&self, object: ObjectRef<'_>) -> Option<usize> {
        (*self.by_object.get(object.id().index())? as usize).checked_sub(1)
    }

    pub(crate) fn of_mut(&mut self, object: ObjectRef<'_>) -> Option<&mut Membership> {
        self.position(object).map(|at| &mut self.all[at])
    }

    /// The nodes that an object is in.
    pub(crate) fn stops(&self, object: ObjectRef<'_>) -> &[Target] {
        self.position(object).map_or(&[], |at| &self.all[at].stops)
    }

    /// Moves an object to the nodes of a key, or leaves it where it was.
    pub(crate) fn join(
        &mut self,
        object: ObjectRef<'_>,
        key: Key,
        nodes: &mut [Vertex],
    ) -> Result<(), Error> {
        let (before, at) = (self.position(object), self.claim(key));
        transfer(object, self.stops(object), &self.all[at].stops, nodes)
            .inspect_err(|_| self.release(at))?;
        before.inspect(|&before| self.release(before));
        self.by_object.resize(self.by_object.len().max(object.id().index() + 1), 0);
        self.by_object[object.id().index()] = at as u32 + 1;
        Ok(())
    }

    pub(crate) fn leave(&mut self, object: ObjectRef<'_>, nodes: &mut [Vertex]) {
        let Some(at) = self.position(object) else { return };
        self.all[at].stops.iter().for_each(|stop| remove(nodes, stop, object));
        self.by_object[object.id().index()] = 0;
        self.release(at);
    }

    fn claim(&mut self, key: Key) -> usize {
        let at = *self.by_key.entry(key).or_insert_with_key(|key| {
            self.all.push(Membership::new(key.clone()));
            let reused = self.free.pop().inspect(|&at| drop(self.all.swap_remove(at)));
            reused.unwrap_or(self.all.len() - 1)
        });
        self.all[at].objects += 1;
        at
    }

    /// A game makes up entries without end, as teams come and go, so an empty membership that has
    /// one is dropped. The others are few, and are kept for the next object.
    fn release(&mut self, at: usize) {
        let membership = &mut self.all[at];
        membership.objects -= 1;
        if membership.objects == 0 && membership.stops.iter().any(|stop| stop.entry.is_some()) {
            self.by_key.remove(&membership.key);
            self.free.push(at);
        }
    }
}

/// Tells the nodes that gain or lose an object. If one refuses it, none keeps the change.
fn transfer(
    object: ObjectRef<'_>,
    old: &[Target],
    new: &[Target],
    nodes: &mut [Vertex],
) -> Result<(), Error> {
    let joined = || new.iter().filter(|stop| !old.contains(stop));
    for (told, stop) in joined().enumerate() {
        if let Err(reason) = nodes[stop.node].node.add_object(stop.arrival(object)) {
            joined().take(told).for_each(|stop| remove(nodes, stop, object));
            let name = &nodes[stop.node].name;
            return Err(Error::Refused(format!("the node {name:?} refuses the object: {reason}")));
        }
        nodes[stop.node].objects += 1;
    }
    old.iter().filter(|stop| !new.contains(stop)).for_each(|stop| remove(nodes, stop, object));
    Ok(())
}

fn remove(nodes: &mut [Vertex], stop: &Target, object: ObjectRef<'_>) {
    nodes[stop.node].node.remove_object(stop.arrival(object));
    nodes[stop.node].objects -= 1;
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
        let memberships = &net.driver_as::<RepGraph>().unwrap().memberships;
        assert_eq!((memberships.all.len(), memberships.by_key.len()), (3, 2));
    }
}
