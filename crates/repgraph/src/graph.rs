//! The driver: its parts, and the order in which each call and each stage of a tick uses them. It
//! knows nodes only by their trait.

use relevancy_core::driver::{
    Backlog, Call, CreditKind, Driver, LANES, NewClass, Plan, Preparation, Registry, Routing,
    Scoring, Selector, Settings, Setup, Tuning,
};
use relevancy_core::internal::{BatchInternals, Locate};
use relevancy_core::{Class, ConfigError, ConnectionId, DriverKind, Error, ObjectRef, World};

use crate::classes::{ClassSettings, MergedClass};
use crate::control::{ROUTE_CALL, route_call};
use crate::membership::{MembershipKey, Memberships};
use crate::object_settings::SettingsTable;
use crate::pacing::Pacer;
use crate::routes::Routes;
use crate::send_settings::Terms;
use crate::tree::{NodeId, NodeTree};
use crate::urgency::Urgency;
use crate::{Node, RepGraphClass, RepGraphConfig, nodes};

/// The RepGraph driver. Register a game's own nodes on it, and hand it to `Replicator::with_driver`.
pub struct RepGraph {
    kinds: Registry<dyn Node>,
    // The rest is empty until `start` has read the config.
    tree: NodeTree,
    /// By the index of the class, for the classes that extend it to inherit from.
    classes: Vec<MergedClass>,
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
            classes: Vec::new(),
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

    /// All of an object's settings, as a class would write them.
    pub(crate) fn settings_of(&self, object: ObjectRef<'_>) -> RepGraphClass {
        let send = self.settings.send(object);
        RepGraphClass {
            route: Some(self.route_names(object)),
            bias: Some(send.terms.bias),
            distance_scale: Some(send.terms.distance_scale),
            starvation_scale: Some(send.terms.starvation_scale),
            fast_shared: Some(send.fast_shared),
        }
    }

    fn configure(&mut self, setup: &Setup<'_>) -> Result<Tuning, ConfigError> {
        let config: RepGraphConfig = setup.config.repgraph.parse()?;
        self.urgency = Urgency::new(&config, setup)?;
        let top = if config.nodes.is_empty() { &nodes::default_graph() } else { &config.nodes };
        self.tree = NodeTree::new(top, &self.kinds, setup)?;

        let classes = setup.inherit(&config.classes)?;
        for (index, (class, merged)) in setup.classes.iter().zip(classes).enumerate() {
            self.set_last_class(index, class, merged)?;
        }

        let mut tuning = Tuning::default();
        tuning.credit = CreditKind::Turns;
        tuning.fast_budget = config.fast_shared.budget;
        tuning.validate = config.validate;
        Ok(tuning)
    }

    fn set_last_class(
        &mut self,
        index: usize,
        class: &Class,
        merged: MergedClass,
    ) -> Result<(), ConfigError> {
        let settings = ClassSettings::new(class, &merged, &self.tree)
            .map_err(|error| error.about("class", &class.name))?;
        self.settings.set_last_class(index, settings);
        self.classes.truncate(index);
        self.classes.push(merged);
        Ok(())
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
        let key = MembershipKey { paths, send: self.settings.shared_send(object) };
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

    /// Adds the calls that would rebuild one node's state.
    fn restate_node(&self, node: NodeId, world: &World, calls: &mut Vec<Call>) {
        let name = self.tree.name(node);
        for call in self.tree.get(node).restate(world) {
            let object = call.object.and_then(|object| world.object(object).ok());
            match object.filter(|&object| !self.memberships.is_in_node(object, node)) {
                None => calls.push(call.to(name)),
                // The node would refuse a call about an object that has left it since. So the
                // object goes back there for the length of the call.
                Some(object) => {
                    let mut route = self.route_names(object);
                    let leave = route_call(object.id(), route.clone());
                    route.push(name.to_owned());
                    calls.extend([route_call(object.id(), route), call.to(name), leave]);
                }
            }
        }
    }

    /// Gives a node those of its objects that have changed.
    fn report_changes(&mut self, node: NodeId, preparation: &Preparation<'_>) {
        for batch in preparation.changed() {
            let own = batch.filter(|object| self.memberships.is_in_node(object, node));
            if !own.is_empty() {
                self.tree.get_mut(node).objects_changed(own);
            }
        }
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

    fn add_class(&mut self, new: &NewClass<'_>) -> Result<(), ConfigError> {
        new.inherit(&self.classes)
            .and_then(|merged| self.set_last_class(new.index(), new.class, merged))
            .map_err(|error| error.within("repgraph"))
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
        let key = MembershipKey { paths, send: self.settings.shared_send(object) };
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
            if let Some(send) = self.settings.own_send(object.id()) {
                calls.extend(send.calls(object.id()));
            }
        }
        for id in self.tree.ids() {
            self.restate_node(id, world, &mut calls);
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
            Some(object) => self.settings.change_send(object, call),
            None => Err(call.refusal()),
        }
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        for id in self.tree.ids() {
            if self.tree.get(id).wants_changes() {
                self.report_changes(id, preparation);
            }
            self.tree.get_mut(id).prepare(preparation);
        }
        // Such a node may change its answer for a reason that the replicator cannot see.
        if self.routes.gathering_nodes().any(|id| !self.tree.get(id).only_reports_changes()) {
            preparation.wake_all();
        }
    }

    fn select(&self, selector: &mut Selector<'_>) {
        self.routes.select(selector, &self.tree);
    }

    fn ignores_distant_changes(&self) -> bool {
        self.routes.gathering_nodes().all(|id| self.tree.get(id).ignores_distant_changes())
    }

    fn pace(&self, backlog: &mut Backlog<'_>) {
        if self.routes.any_paced() {
            Pacer::run(backlog, &self.routes, &self.tree, &self.urgency);
        }
    }

    fn score(&self, scoring: Scoring<'_>) {
        let viewer = scoring.viewer();
        scoring.each(
            #[inline(always)]
            |pending, scores| {
                let batch = pending.batch();
                if let Some(terms) = self.routes.info(batch.route()).send.terms {
                    *scores = self.urgency.score(|_| terms, viewer, pending);
                } else {
                    let mut terms = [Terms::default(); LANES];
                    for object in batch.iter() {
                        terms[object.lane()] = self.settings.send(object).terms;
                    }
                    *scores = self.urgency.score(|lane| terms[lane], viewer, pending);
                }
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
