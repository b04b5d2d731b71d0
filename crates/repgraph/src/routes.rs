//! The paths that each object takes through the graph.

use std::collections::HashMap;
use std::sync::Arc;

use relevancy_core::driver::{Plan, Reach, Route, Source, unknown_name};
use relevancy_core::{Class, Error, ObjectRef};
use smallvec::SmallVec;

use crate::graph::Vertex;
use crate::urgency::Scales;
use crate::{Arrival, RepGraph};

/// A node, and the entry by which an object comes into it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) node: usize,
    pub(crate) entry: Option<Arc<str>>,
}

impl Target {
    fn arrival<'a>(&'a self, object: ObjectRef<'a>) -> Arrival<'a> {
        Arrival { object, entry: self.entry.as_deref() }
    }
}

/// The nodes from the top of the graph to where an object stops.
type Trail = SmallVec<[Target; 3]>;

/// Objects with the same key are treated alike.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    trails: SmallVec<[Trail; 1]>,
    scales: Scales,
}

struct Membership {
    key: Key,
    /// Each node and entry on the trails, once.
    stops: Vec<Target>,
    route: Option<Route>,
}

/// One node, below a given run of nodes that gather.
pub(crate) struct Gatherer {
    pub(crate) node: usize,
    pub(crate) source: Source,
    below: Option<Source>,
}

/// What a tick needs of a trail.
pub(crate) struct Path {
    /// The last node on it that does not gather everything.
    pub(crate) source: Option<Source>,
    pub(crate) pacers: Vec<usize>,
}

/// What a tick needs of a route.
pub(crate) struct Treatment {
    pub(crate) paths: Vec<Path>,
    pub(crate) scales: Scales,
}

impl Treatment {
    #[inline]
    pub(crate) fn is_paced(&self) -> bool {
        self.scales.fast_shared || self.paths.iter().any(|path| !path.pacers.is_empty())
    }
}

#[derive(Default)]
pub(crate) struct Routes {
    /// Each comes after the one that it narrows.
    pub(crate) gatherers: Vec<Gatherer>,
    pub(crate) any_paced: bool,
    treatments: Vec<Treatment>,
    memberships: Vec<Membership>,
    by_key: HashMap<Key, u32>,
    /// By object, its membership plus one, or 0 for none.
    by_object: Vec<u32>,
}

impl Routes {
    #[inline]
    pub(crate) fn treatment(&self, route: Route) -> &Treatment {
        &self.treatments[route.index()]
    }

    fn membership(&self, object: ObjectRef<'_>) -> Option<usize> {
        (*self.by_object.get(object.id().index())? as usize).checked_sub(1)
    }

    /// The nodes that an object is in.
    pub(crate) fn stops(&self, object: ObjectRef<'_>) -> &[Target] {
        self.membership(object).map_or(&[], |at| &self.memberships[at].stops)
    }

    /// Moves an object to the nodes of a key, or leaves it where it was.
    fn join(&mut self, object: ObjectRef<'_>, key: Key, nodes: &mut [Vertex]) -> Result<(), Error> {
        let next = self.memberships.len() as u32;
        let at = *self.by_key.entry(key).or_insert_with_key(|key| {
            let mut stops = Vec::new();
            key.trails
                .iter()
                .flatten()
                .for_each(|stop| stops.extend((!stops.contains(stop)).then(|| stop.clone())));
            self.memberships.push(Membership { key: key.clone(), stops, route: None });
            next
        });
        let (old, new) = (self.stops(object), &self.memberships[at as usize].stops);
        let joined = || new.iter().filter(|stop| !old.contains(stop));
        for (told, stop) in joined().enumerate() {
            if let Err(reason) = nodes[stop.node].node.add_object(stop.arrival(object)) {
                joined().take(told).for_each(|stop| remove(nodes, stop, object));
                return Err(Error::Refused(format!(
                    "the node {:?} refuses the object: {reason}",
                    nodes[stop.node].name
                )));
            }
            nodes[stop.node].objects += 1;
        }
        old.iter().filter(|stop| !new.contains(stop)).for_each(|stop| remove(nodes, stop, object));
        self.by_object.resize(self.by_object.len().max(object.id().index() + 1), 0);
        self.by_object[object.id().index()] = at + 1;
        Ok(())
    }

    pub(crate) fn leave(&mut self, object: ObjectRef<'_>, nodes: &mut [Vertex]) {
        self.stops(object).iter().for_each(|stop| remove(nodes, stop, object));
        self.by_object
            .get_mut(object.id().index())
            .into_iter()
            .for_each(|membership| *membership = 0);
    }

    /// The route of an object that has joined its nodes.
    pub(crate) fn plan(
        &mut self,
        object: ObjectRef<'_>,
        nodes: &[Vertex],
        plan: &mut Plan,
    ) -> Result<Route, Error> {
        let at = self.membership(object).ok_or(Error::StaleObject(object.id()))?;
        if let Some(route) = self.memberships[at].route {
            return Ok(route);
        }
        let Key { trails, scales } = self.memberships[at].key.clone();
        let paths: Vec<_> = trails.iter().map(|trail| self.path(trail, nodes, plan)).collect();
        let route = plan.add_route(&paths.iter().map(|path| path.source).collect::<Vec<_>>())?;
        let treatment = Treatment { paths, scales };
        self.any_paced |= treatment.is_paced();
        self.treatments.push(treatment);
        self.memberships[at].route = Some(route);
        Ok(route)
    }

    fn path(&mut self, trail: &Trail, nodes: &[Vertex], plan: &mut Plan) -> Path {
        let selective =
            trail.iter().filter(|stop| !nodes[stop.node].node.gathers_all(stop.entry.as_deref()));
        let source = selective.fold(None, |below, &Target { node, .. }| {
            let known =
                self.gatherers.iter().find(|known| (known.node, known.below) == (node, below));
            known.map(|known| known.source).or_else(|| {
                let reach = nodes[node].node.cells().map_or(Reach::Listed, Reach::Grid);
                let source =
                    plan.add_source(&format!("the node {:?}", nodes[node].name), below, reach);
                self.gatherers.push(Gatherer { node, source, below });
                Some(source)
            })
        });
        let pacers = trail.iter().map(|stop| stop.node).filter(|&node| nodes[node].node.paces());
        Path { source, pacers: pacers.collect() }
    }
}

fn remove(nodes: &mut [Vertex], stop: &Target, object: ObjectRef<'_>) {
    nodes[stop.node].node.remove_object(stop.arrival(object));
    nodes[stop.node].objects -= 1;
}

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
        self.routes.join(object, key, &mut self.nodes)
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
