//! The driver: its parts, and the order in which each call and each stage of a tick uses them. It
//! knows nodes only by their trait.

use relevancy_core::driver::{
    Backlog, Call, CreditKind, Driver, Plan, Preparation, Registry, Routing, Scoring, Selector,
    Settings, Setup, Tuning,
};
use relevancy_core::internal::{BatchInternals, Locate};
use relevancy_core::{Class, ConfigError, ConnectionId, DriverKind, Error, ObjectRef, World};

use crate::classes::{ClassSettings, merge_classes};
use crate::control::{ROUTE_CALL, route_call};
use crate::membership::{MembershipKey, Memberships};
use crate::object_settings::SettingsTable;
use crate::pacing::pace_batch;
use crate::routes::Routes;
use crate::tree::NodeTree;
use crate::urgency::Urgency;
use crate::{Node, RepGraphConfig, nodes};

/// The RepGraph driver. Register a game's own nodes on it, and hand it to `Replicator::with_driver`.
pub struct RepGraph {
    kinds: Registry<dyn Node>,
    // The rest is empty until `start` has read the config.
    tree: NodeTree,
    settings: SettingsTable,
    memberships: Memberships,
    routes: Routes,
    urgency: Urgency,
}

impl Default for RepGraph {
    fn default() -> Self {
        Self {
            kinds: nodes::built_in(),
            tree: NodeTree::default(),
            settings: SettingsTable::default(),
            memberships: Memberships::new(),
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

    pub(crate) fn tree(&self) -> &NodeTree {
        &self.tree
    }

    #[cfg(test)]
    pub(crate) fn memberships(&self) -> &Memberships {
        &self.memberships
    }

    pub(crate) fn node_mut(&mut self, name: &str) -> Option<&mut dyn Node> {
        let id = self.tree.find(name).ok()?;
        Some(self.tree.get_mut(id))
    }

    /// An object's route, as the game would write it.
    pub(crate) fn route_names(&self, object: ObjectRef<'_>) -> Vec<String> {
        self.settings.targets(object).iter().map(|target| self.tree.format_target(target)).collect()
    }

    fn configure(&mut self, setup: &Setup<'_>) -> Result<Tuning, ConfigError> {
        let config: RepGraphConfig = setup.config.repgraph.parse()?;
        self.urgency = Urgency::new(&config, setup)?;
        let top = if config.nodes.is_empty() { &nodes::default_graph() } else { &config.nodes };
        self.tree = NodeTree::new(top, &self.kinds, setup)?;

        for (class, merged) in setup.classes.iter().zip(merge_classes(&config.classes, setup)?) {
            let settings = ClassSettings::new(class, &merged, &self.tree)
                .map_err(|error| error.about("class", &class.name))?;
            self.settings.push_class(settings);
        }

        let mut tuning = Tuning::default();
        tuning.credit = CreditKind::Turns;
        tuning.fast_budget = config.fast_shared.budget;
        tuning.validate = config.validate;
        Ok(tuning)
    }

    /// Gives an object a route of its own. If that fails, nothing has changed.
    fn set_route(&mut self, object: ObjectRef<'_>, names: &[String]) -> Result<(), Error> {
        if object.parent().is_some() {
            return Err(Error::Subobject("a route"));
        }
        let mut targets = Vec::new();
        for name in names {
            targets.push(self.tree.parse_target(name, object.class())?);
        }
        let paths = self.tree.paths(object, &targets);
        let key = MembershipKey { paths, send: self.settings.send(object) };
        self.memberships.join(object, key, &mut self.tree)?;
        self.settings.set_own_targets(object.id(), targets);
        Ok(())
    }

    /// Passes a call on to the node that it names, which must have the call's object.
    fn call_node(
        &mut self,
        call: &Call,
        object: Option<ObjectRef<'_>>,
        world: &World,
    ) -> Result<(), Error> {
        let node = self.tree.find(&call.target)?;
        if let Some(object) = object
            && !self.memberships.is_in_node(object, node)
        {
            let message = format!("{object:?} is not routed to the node {:?}", call.target);
            return Err(Error::Refused(message));
        }
        self.tree.get_mut(node).call(call, world)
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

    fn narrowing(&self, index: usize, class: &Class) -> Option<String> {
        self.settings.of_class_index(index)?.narrowing(class, &self.tree)
    }

    fn connect(&mut self, connection: ConnectionId) {
        for node in self.tree.iter_mut() {
            node.add_connection(connection);
        }
    }

    fn disconnect(&mut self, connection: ConnectionId) {
        for node in self.tree.iter_mut() {
            node.remove_connection(connection);
        }
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        // The paths are found anew each time, since a change of dormancy can change them.
        let paths = self.tree.paths(object, self.settings.targets(object));
        let key = MembershipKey { paths, send: self.settings.send(object) };
        self.memberships.join(object, key, &mut self.tree)?;
        let find_route = |key: &MembershipKey| self.routes.find_or_add(key, &self.tree, plan);
        self.memberships.route(object, find_route).map(Routing::from)
    }

    fn remove(&mut self, object: ObjectRef<'_>) {
        self.settings.remove_own(object.id());
        self.memberships.leave(object, &mut self.tree);
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        let mut calls = Vec::new();
        // Routes go first, since a node refuses a call about an object that it does not have.
        for object in world.objects() {
            if self.settings.has_own_targets(object.id()) {
                calls.push(route_call(object.id(), self.route_names(object)));
            }
        }
        for id in self.tree.ids() {
            for call in self.tree.get(id).restate(world) {
                calls.push(call.to(self.tree.name(id)));
            }
        }
        calls
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        let object = call.object.map(|object| world.object(object)).transpose()?;
        if !call.target.is_empty() {
            return self.call_node(call, object, world);
        }
        match object {
            Some(object) if call.name == ROUTE_CALL => self.set_route(object, &call.names),
            _ => Err(call.refusal()),
        }
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        for node in self.tree.iter_mut() {
            node.prepare(preparation);
        }
        // Such a node may change its answer for a reason that the replicator cannot see.
        if self.routes.gathering_nodes().any(|id| !self.tree.get(id).only_reports_changes()) {
            preparation.wake_all();
        }
    }

    fn select(&self, selector: &mut Selector<'_>) {
        self.routes.select(selector, &self.tree);
    }

    fn pace(&self, backlog: &mut Backlog<'_>) {
        if !self.routes.any_paced() {
            return;
        }
        let viewer = backlog.viewer();
        for mut pending in backlog.iter_mut() {
            let route = self.routes.info(pending.batch().route());
            if route.is_paced() {
                pace_batch(viewer, &mut pending, route, &self.tree, &self.urgency);
            }
        }
    }

    fn score(&self, scoring: Scoring<'_>) {
        let viewer = scoring.viewer();
        scoring.each(
            #[inline(always)]
            |pending, scores| {
                let send = self.routes.info(pending.batch().route()).send;
                *scores = self.urgency.score(send, viewer, pending);
            },
        );
    }

    fn finish(&mut self, world: &World) {
        for node in self.tree.iter_mut() {
            node.finish(world);
        }
    }
}

impl std::fmt::Debug for RepGraph {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RepGraph").finish_non_exhaustive()
    }
}
