//! The kinds of filter, prioritizer and node that a config names, and the library lacks.

use std::fmt;

use indexmap::IndexSet;
use relevancy::iris::{ComponentConfig, IrisClass, IrisConfig};
use relevancy::repgraph::{NodeConfig, RepGraphConfig};
use relevancy::{Config, Named, Replicator, Section};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Filter,
    Prioritizer,
    Node,
}

/// A kind of filter, prioritizer or node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Part {
    pub(super) role: Role,
    pub(super) kind: String,
}

impl Part {
    pub(super) fn new(role: Role, kind: &str) -> Self {
        Self { role, kind: kind.to_owned() }
    }

    /// Asks the library itself, so that no list here can fall behind it.
    pub(super) fn is_built_in(&self) -> bool {
        let mut component = ComponentConfig::default();
        component.kind.clone_from(&self.kind);
        let mut iris = IrisConfig::default();
        let mut graph = RepGraphConfig::default();
        match self.role {
            Role::Filter => iris.filters = Named::from_iter([("probe", component)]),
            Role::Prioritizer => iris.prioritizers = Named::from_iter([("probe", component)]),
            Role::Node => graph.nodes = Named::from_iter([("probe", NodeConfig::new(&self.kind))]),
        }
        let mut config = Config::default();
        config.iris = Section::of(&iris);
        config.repgraph = Section::of(&graph);
        Replicator::new(&config).is_ok()
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let role = match self.role {
            Role::Filter => "filter",
            Role::Prioritizer => "prioritizer",
            Role::Node => "node",
        };
        write!(f, "{role} {:?}", self.kind)
    }
}

/// What a config says to the drivers. A section that does not parse counts as empty here, and is
/// refused when the replicator is made.
pub(super) struct Sections {
    iris: IrisConfig,
    classes: Vec<IrisClass>,
    pub(super) graph: RepGraphConfig,
}

impl Sections {
    pub(super) fn of(config: &Config) -> Self {
        let iris: IrisConfig = config.iris.parse().unwrap_or_default();
        let inline = config.classes.iter().filter_map(|(_, class)| class.iris.parse().ok());
        let classes = iris.classes.iter().map(|(_, class)| class.clone()).chain(inline).collect();
        Self { iris, classes, graph: config.repgraph.parse().unwrap_or_default() }
    }

    /// The kind behind a name in a class or a call: the one that it is defined as, or else itself.
    pub(super) fn part_named(&self, role: Role, name: &str) -> Part {
        let defined = match role {
            Role::Filter => self.iris.filters.get(name),
            Role::Prioritizer => self.iris.prioritizers.get(name),
            Role::Node => None,
        };
        Part::new(role, defined.map_or(name, |component| &component.kind))
    }

    pub(super) fn own_parts(&self) -> IndexSet<Part> {
        let filters = self.classes.iter().flat_map(|class| class.filters.iter().flatten());
        let filters = self.iris.filters.names().chain(filters.map(String::as_str));
        let prioritizers = self.classes.iter().filter_map(|class| class.prioritizer.as_deref());
        let prioritizers = self.iris.prioritizers.names().chain(prioritizers);

        let mut parts = IndexSet::new();
        parts.extend(filters.map(|name| self.part_named(Role::Filter, name)));
        parts.extend(prioritizers.map(|name| self.part_named(Role::Prioritizer, name)));
        parts.extend(self.node_kinds().map(|kind| Part::new(Role::Node, kind)));
        parts.retain(|part| !part.is_built_in());
        parts
    }

    pub(super) fn node_kinds(&self) -> impl Iterator<Item = &str> {
        let mut waiting: Vec<_> = self.graph.nodes.iter().map(|(_, node)| node).collect();
        waiting.reverse();
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().map(|(_, child)| child));
            Some(node.kind.as_str())
        })
    }

    pub(super) fn profiles(&self) -> impl Iterator<Item = &str> {
        self.classes.iter().filter_map(|class| class.profile.as_deref())
    }
}
