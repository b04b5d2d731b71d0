//! The driver: what a tick asks of the nodes. It knows them only by their trait.

use std::collections::HashMap;

use relevancy_core::driver::{
    Backlog, Call, Driver, Plan, Preparation, Registry, Routing, Scoring, Selector, Settings,
    Setup, Tuning,
};
use relevancy_core::internal::{BatchInternals, Locate};
use relevancy_core::{
    Class, ConfigError, ConnectionId, DriverKind, Error, ObjectId, ObjectRef, World,
};

use crate::membership::Memberships;
use crate::routes::Target;
use crate::treatment::Routes;
use crate::urgency::{Scales, Urgency};
use crate::{Node, nodes};

/// The RepGraph driver. Register a game's own nodes on it, and hand it to `Replicator::with_driver`.
pub struct RepGraph {
    pub(crate) kinds: Registry<dyn Node>,
    /// Each parent comes before its children.
    pub(crate) nodes: Vec<Vertex>,
    pub(crate) by_class: Vec<ClassRoute>,
    /// The objects that were routed by hand.
    pub(crate) by_object: HashMap<ObjectId, Vec<Target>>,
    pub(crate) memberships: Memberships,
    pub(crate) routes: Routes,
    pub(crate) urgency: Urgency,
}

/// A node in its place.
pub(crate) struct Vertex {
    pub(crate) name: String,
    pub(crate) kind: String,
    pub(crate) node: Box<dyn Node>,
    pub(crate) parent: Option<usize>,
    pub(crate) children: Vec<usize>,
    pub(crate) objects: usize,
}

pub(crate) struct ClassRoute {
    pub(crate) targets: Vec<Target>,
    pub(crate) scales: Scales,
}

impl Default for RepGraph {
    fn default() -> Self {
        Self {
            kinds: nodes::built_in(),
            nodes: Vec::new(),
            by_class: Vec::new(),
            by_object: HashMap::new(),
            memberships: Memberships::default(),
            routes: Routes::default(),
            urgency: Urgency::default(),
        }
    }
}

impl RepGraph {
    /// The driver, with the built-in nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Registers a kind of node. `make` is called for each node of that kind in the config.
    #[must_use]
    pub fn node<N: Node>(
        mut self,
        kind: &str,
        make: impl Fn(Settings<'_>) -> Result<N, ConfigError> + Send + Sync + 'static,
    ) -> Self {
        self.kinds.add(kind, move |settings| Ok(Box::new(make(settings)?)));
        self
    }

    fn each_node(&mut self) -> impl Iterator<Item = &mut Box<dyn Node>> {
        self.nodes.iter_mut().map(|vertex| &mut vertex.node)
    }
}

impl Driver for RepGraph {
    fn name(&self) -> &'static str {
        "RepGraph"
    }

    fn start(&mut self, setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
        setup.expect_driver(DriverKind::RepGraph)?;
        self.configure(setup).map_err(|error| error.within("repgraph"))
    }

    fn narrowing(&self, at: usize, class: &Class) -> Option<String> {
        self.narrows(at, class)
    }

    fn connect(&mut self, connection: ConnectionId) {
        self.each_node().for_each(|node| node.add_connection(connection));
    }

    fn disconnect(&mut self, connection: ConnectionId) {
        self.each_node().for_each(|node| node.remove_connection(connection));
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        self.settle(object)?;
        let membership = self.memberships.of_mut(object).ok_or(Error::StaleObject(object.id()))?;
        let route = match membership.route {
            Some(route) => route,
            None => self.routes.find_or_add(&membership.key, &self.nodes, plan)?,
        };
        Ok(Routing::from(*membership.route.insert(route)))
    }

    fn remove(&mut self, object: ObjectRef<'_>) {
        self.by_object.remove(&object.id());
        self.memberships.leave(object, &mut self.nodes);
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        self.calls_so_far(world)
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        self.carry_out(call, world)
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.each_node().for_each(|node| node.prepare(preparation));
        if self
            .routes
            .gatherers
            .iter()
            .any(|gatherer| !self.nodes[gatherer.node].node.only_reports_changes())
        {
            preparation.wake_all();
        }
    }

    fn select(&self, selector: &mut Selector<'_>) {
        for gatherer in &self.routes.gatherers {
            selector
                .run(gatherer.source, |selection| self.nodes[gatherer.node].node.gather(selection));
        }
    }

    fn pace(&self, backlog: &mut Backlog<'_>) {
        if !self.routes.any_paced {
            return;
        }
        let viewer = backlog.viewer();
        for mut pending in backlog.iter_mut() {
            let treatment = self.routes.treatment(pending.batch().route());
            if treatment.is_paced() {
                self.pace_batch(viewer, &mut pending, treatment);
            }
        }
    }

    fn score(&self, scoring: Scoring<'_>) {
        let viewer = scoring.viewer();
        scoring.each(
            #[inline(always)]
            |pending, scores| {
                let scales = self.routes.treatment(pending.batch().route()).scales;
                *scores = self.urgency.score(scales, viewer, pending);
            },
        );
    }

    fn finish(&mut self, world: &World) {
        self.each_node().for_each(|node| node.finish(world));
    }
}

impl std::fmt::Debug for RepGraph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RepGraph").finish_non_exhaustive()
    }
}
