//! From the names in a route to the trails that an object takes through the graph.

use std::sync::Arc;

use relevancy_core::driver::unknown_name;
use relevancy_core::{Class, Error, ObjectRef};
use smallvec::SmallVec;

use crate::graph::Vertex;
use crate::membership::Key;
use crate::{Arrival, RepGraph};

/// A node, and the entry by which an object comes into it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) node: usize,
    pub(crate) entry: Option<Arc<str>>,
}

impl Target {
    pub(crate) fn arrival<'a>(&'a self, object: ObjectRef<'a>) -> Arrival<'a> {
        Arrival { object, entry: self.entry.as_deref() }
    }
}

/// The nodes from the top of the graph to where an object stops.
pub(crate) type Trail = SmallVec<[Target; 3]>;

impl RepGraph {
    pub(crate) fn find_node(&self, name: &str) -> Result<usize, Error> {
        let names = || self.nodes.iter().map(|vertex| vertex.name.as_str());
        names().position(|known| known == name).ok_or_else(|| unknown_name("node", name, names()))
    }

    /// A node, then those above it.
    pub(crate) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Every node that an object sent to a target may pass.
    pub(crate) fn reach(&self, target: &Target) -> impl Iterator<Item = Target> {
        let related = move |&node: &usize| {
            self.ancestry(node).any(|above| above == target.node)
                || self.ancestry(target.node).any(|above| above == node)
        };
        let entry = |node| target.entry.clone().filter(|_| node == target.node);
        (0..self.nodes.len()).filter(related).map(move |node| Target { node, entry: entry(node) })
    }

    /// Reads `"node"` or `"node/entry"`, as a route for a class's objects.
    pub(crate) fn target(&self, route: &str, class: &Class) -> Result<Target, Error> {
        let (name, entry) =
            route.split_once('/').map_or((route, None), |(name, entry)| (name, Some(entry)));
        if entry == Some("") {
            return Err(Error::Refused(format!("the route {route:?} has no entry after its `/`")));
        }
        let target = Target { node: self.find_node(name)?, entry: entry.map(Arc::from) };
        self.check(&target, class).map(|()| target)
    }

    pub(crate) fn check(&self, target: &Target, class: &Class) -> Result<(), Error> {
        self.reach(target).try_for_each(|Target { node, entry }| {
            let Vertex { name, node, .. } = &self.nodes[node];
            let refusal =
                |reason| Error::Refused(format!("the node {name:?} refuses the route: {reason}"));
            node.check_route(class, entry.as_deref()).map_err(refusal)
        })
    }

    pub(crate) fn targets_of(&self, object: ObjectRef<'_>) -> &[Target] {
        match self.by_object.get(&object.id()) {
            Some(own) => own,
            None if object.parent().is_some() => &[],
            None => &self.by_class[object.class_id().index()].targets,
        }
    }

    /// Puts an object in the nodes that its targets lead to now.
    pub(crate) fn settle(&mut self, object: ObjectRef<'_>) -> Result<(), Error> {
        let mut key = Key {
            trails: SmallVec::new(),
            scales: self.by_class[object.class_id().index()].scales,
        };
        for target in self.targets_of(object) {
            let mut trail: Trail = self
                .ancestry(target.node)
                .skip(1)
                .map(|node| Target { node, entry: None })
                .collect();
            trail.reverse();
            self.descend(object, target.clone(), trail, &mut key.trails);
        }
        self.memberships.join(object, key, &mut self.nodes)
    }

    fn descend(
        &self,
        object: ObjectRef<'_>,
        stop: Target,
        mut trail: Trail,
        trails: &mut SmallVec<[Trail; 1]>,
    ) {
        let (vertex, found) = (&self.nodes[stop.node], trails.len());
        trail.push(stop.clone());
        for (place, &node) in vertex.children.iter().enumerate() {
            if vertex.node.hands_to(place, stop.arrival(object)) {
                self.descend(object, Target { node, entry: None }, trail.clone(), trails);
            }
        }
        if trails.len() == found {
            trails.push(trail);
        }
    }
}
