//! From a config to nodes, and to each class's route.

use relevancy_core::driver::{Setup, Tuning};
use relevancy_core::internal::Locate;
use relevancy_core::{Class, ConfigError, Named, Relevance};

use crate::graph::{ClassRoute, Vertex};
use crate::routes::Target;
use crate::urgency::{Scales, Urgency};
use crate::{NodeConfig, RepGraph, RepGraphClass, RepGraphConfig, nodes};

const MOST_NODES: usize = 1024;

impl RepGraph {
    pub(crate) fn configure(&mut self, setup: &Setup<'_>) -> Result<Tuning, ConfigError> {
        let config: RepGraphConfig = setup.config.repgraph.parse()?;
        let max_distance = config.max_distance.unwrap_or(setup.meters(600.0));
        for (field, value) in [("max_distance", max_distance), ("horizon", config.horizon)] {
            ConfigError::unless((1e-6..=1e15).contains(&value), field, "from 0.000001 to 1e15")?;
        }
        let fast_distance_share = config.fast_shared.distance_share;
        ConfigError::unless(
            (0.0..=1.0).contains(&fast_distance_share),
            "distance_share",
            "from 0 to 1",
        )?;
        self.urgency = Urgency { max_distance, horizon: config.horizon, fast_distance_share };

        let nodes = if config.nodes.is_empty() { &nodes::default_graph() } else { &config.nodes };
        self.add_nodes(nodes, None, setup)?;
        let classes = setup.inherit(&config.classes, |merged: &mut RepGraphClass, heir| {
            let (own, inherited) = (heir.own, merged.route.take());
            merged.route = own.route.clone().or(inherited.filter(|_| !heir.changes_relevance));
            merged.bias = own.bias.or(merged.bias);
            merged.distance_scale = own.distance_scale.or(merged.distance_scale);
            merged.starvation_scale = own.starvation_scale.or(merged.starvation_scale);
            merged.fast_shared = own.fast_shared.or(merged.fast_shared);
        })?;
        for (class, written) in setup.classes.iter().zip(&classes) {
            let route = self
                .class_route(class, written)
                .map_err(|error| error.about("class", &class.name))?;
            self.by_class.push(route);
        }

        let mut tuning = Tuning::default();
        tuning.credit = relevancy_core::driver::CreditKind::Turns;
        (tuning.fast_budget, tuning.validate) = (config.fast_shared.budget, config.validate);
        Ok(tuning)
    }

    fn add_nodes(
        &mut self,
        nodes: &Named<NodeConfig>,
        parent: Option<usize>,
        setup: &Setup<'_>,
    ) -> Result<(), ConfigError> {
        for (name, config) in nodes.iter() {
            self.add_node(name, config, parent, setup)
                .map_err(|error| error.about("node", name))?;
        }
        Ok(())
    }

    fn add_node(
        &mut self,
        name: &str,
        config: &NodeConfig,
        parent: Option<usize>,
        setup: &Setup<'_>,
    ) -> Result<(), ConfigError> {
        if name.is_empty() || name.contains('/') {
            return Err(ConfigError::new("a node's name cannot be empty or hold a `/`"));
        }
        if self.find_node(name).is_ok() {
            return Err(ConfigError::new("another node has this name"));
        }
        ConfigError::unless(self.nodes.len() < MOST_NODES, "nodes", "at most 1024")?;
        let (node, at) =
            (self.kinds.make(&config.kind, &config.settings, setup.config)?, self.nodes.len());
        let (name, kind) = (name.to_owned(), config.kind.clone());
        self.nodes.push(Vertex { name, kind, node, parent, children: Vec::new(), objects: 0 });
        parent.inspect(|&parent| self.nodes[parent].children.push(at));
        self.add_nodes(&config.children, Some(at), setup)
    }

    fn class_route(
        &self,
        class: &Class,
        written: &RepGraphClass,
    ) -> Result<ClassRoute, ConfigError> {
        let scales = Scales {
            bias: written.bias.unwrap_or(0.0),
            distance: written.distance_scale.unwrap_or(1.0),
            starvation: written.starvation_scale.unwrap_or(1.0),
            fast_shared: written.fast_shared.unwrap_or(false),
        };
        ConfigError::unless(scales.bias.is_finite(), "bias", "finite")?;
        for (field, scale) in
            [("distance_scale", scales.distance), ("starvation_scale", scales.starvation)]
        {
            ConfigError::unless(scale.is_finite() && scale >= 0.0, field, "finite and at least 0")?;
        }
        let targets = match &written.route {
            Some(routes) => {
                routes.iter().map(|route| self.target(route, class)).collect::<Result<_, _>>()?
            }
            None if class.relevance == Relevance::Manual => Vec::new(),
            None => vec![self.default_target(class)?],
        };
        Ok(ClassRoute { targets, scales })
    }

    fn default_target(&self, class: &Class) -> Result<Target, ConfigError> {
        let Some(node) = self.nodes.iter().position(|vertex| vertex.node.is_meant_for(class))
        else {
            return Err(ConfigError::new(format!(
                "its route leads nowhere, since no node is meant for {:?} classes: add one, or give the class a `route`",
                class.relevance
            )));
        };
        let target = Target { node, entry: None };
        self.check(&target, class)?;
        Ok(target)
    }

    /// How the `repgraph` section gives a class a smaller scope than the class itself asks for.
    pub(crate) fn narrows(&self, at: usize, class: &Class) -> Option<String> {
        let narrows = |Target { node, entry }: &Target| {
            let node = &self.nodes[*node].node;
            !node.gathers_all(entry.as_deref()) && !node.is_meant_for(class)
        };
        let mut obstacle = "a route to nowhere".to_owned();
        for target in &self.by_class.get(at)?.targets {
            obstacle =
                format!("the node {:?}", self.nodes[self.reach(target).find(narrows)?.node].name);
        }
        Some(obstacle)
    }
}
