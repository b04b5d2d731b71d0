//! Plays a log without the game's own filters, prioritizers and nodes, which are code.
//!
//! Those that the config names get a stand-in under their own name. A game may also name one for
//! the first time in a later class or call. The drivers take no new kinds by then, so such a name is
//! replaced by that of a spare stand-in.

mod part;
mod stand_in;

use indexmap::IndexSet;
use relevancy::iris::{Iris, IrisClass, Profile};
use relevancy::repgraph::RepGraph;
use relevancy::{Call, ClassConfig, Config, Drivers, Error, Relevance, Section};

use part::{Part, Role, Sections};
use stand_in::StandIn;

const SPARE: &str = "(stand-in)";

/// The built-in node that takes each relevance's classes when they have no route.
const DEFAULT_NODES: [(Relevance, &str); 3] = [
    (Relevance::Spatial, "GridSpatialization2D"),
    (Relevance::Always, "AlwaysRelevant"),
    (Relevance::OwnerOnly, "AlwaysRelevantForConnection"),
];

pub(super) struct StandIns {
    /// Those of the log's own config, and of the config that is played.
    recorded: Sections,
    played: Sections,
    /// The parts that stand aside, in the order in which they were met.
    parts: IndexSet<Part>,
    /// How many of them the drivers have under their own names.
    registered: usize,
    /// How many of them the user has been told of.
    announced: usize,
}

impl StandIns {
    /// Only the log shows that a part exists. A name that is new in another config stays an error,
    /// since it may be misspelt.
    pub(super) fn new(recorded: &Config, played: &Config) -> Self {
        let (recorded, played) = (Sections::of(recorded), Sections::of(played));
        let parts = &played.own_parts() & &recorded.own_parts();
        Self { recorded, played, registered: parts.len(), announced: 0, parts }
    }

    pub(super) fn drivers(&self) -> Drivers {
        let profiles = self.played.profiles().map(|name| (name, Profile::default())).collect();
        let filter = StandIn { profiles, ..StandIn::default() };
        let spares = [Role::Filter, Role::Prioritizer].map(|role| Part::new(role, SPARE));
        let mut iris = Iris::new();
        let mut graph = RepGraph::new();
        for Part { role, kind } in self.parts.iter().chain(&spares) {
            match role {
                Role::Filter => {
                    let filter = filter.clone();
                    iris = iris.filter(kind, move |_| Ok(filter.clone()));
                }
                Role::Prioritizer => iris = iris.prioritizer(kind, |_| Ok(StandIn::default())),
                Role::Node => {
                    let node = StandIn { meant_for: self.unclaimed(kind), ..StandIn::default() };
                    graph = graph.node(kind, move |_| Ok(node.clone()));
                }
            }
        }
        Drivers::new().iris(iris).repgraph(graph)
    }

    /// The relevances that no built-in node is meant for, so that one of the game's must have been.
    /// One at the top of the graph is preferred, since no node above it can refuse a class.
    fn unclaimed(&self, kind: &str) -> Vec<Relevance> {
        let top = self.played.graph.nodes.iter().map(|(_, node)| node.kind.as_str());
        let is_own = |kind: &&str| self.parts.contains(&Part::new(Role::Node, kind));
        if top.chain(self.played.node_kinds()).find(is_own) != Some(kind) {
            return Vec::new();
        }
        let lacks = |node: &str| self.played.node_kinds().all(|kind| kind != node);
        DEFAULT_NODES.into_iter().filter(|(_, node)| lacks(node)).map(|it| it.0).collect()
    }

    /// A refused class without the game's own parts, to be tried in turn. The second also lacks its
    /// profile, which one of the game's filters may have defined.
    pub(super) fn mend_class(&mut self, class: &ClassConfig) -> Vec<ClassConfig> {
        let Ok(mut iris) = class.iris.parse::<IrisClass>() else { return Vec::new() };
        let filters = iris.filters.iter_mut().flatten().map(|name| (Role::Filter, name));
        for (role, name) in
            filters.chain(iris.prioritizer.iter_mut().map(|it| (Role::Prioritizer, it)))
        {
            if !self.is_known(role, name) && self.adopt(role, name) {
                SPARE.clone_into(name);
            }
        }
        let with = |iris: &IrisClass| {
            let mut class = class.clone();
            class.iris = Section::of(iris);
            class
        };
        let mut attempts = vec![with(&iris)];
        if self.has(Role::Filter) && iris.profile.take().is_some() {
            attempts.push(with(&iris));
        }
        attempts
    }

    /// Takes one of the game's own names out of a call that was refused for it. Returns whether
    /// there was one.
    pub(super) fn mend_call(&mut self, call: &mut Call, refusal: &Error) -> bool {
        let Error::UnknownName { kind, name, .. } = refusal else { return false };
        let role = match *kind {
            "filter" => Role::Filter,
            "prioritizer" => Role::Prioritizer,
            "profile" if self.has(Role::Filter) && call.names.first() == Some(name) => {
                // A call that sets a profile has it first, and `value` says so if filters follow.
                call.names.remove(0);
                call.value = false;
                return true;
            }
            _ => return false,
        };
        if call.target == *name {
            // The driver looks for a filter first, so its error does not tell which this is.
            let is_prioritizer =
                self.parts.contains(&self.recorded.part_named(Role::Prioritizer, name));
            let is_own = is_prioritizer || self.adopt(role, name);
            if is_own {
                *call = Call::new(&call.name, SPARE);
            }
            return is_own;
        }
        match call.names.iter_mut().rfind(|it| *it == name) {
            Some(slot) if self.adopt(role, name) => SPARE.clone_into(slot),
            _ => return false,
        }
        true
    }

    fn is_known(&self, role: Role, name: &str) -> bool {
        let part = self.played.part_named(role, name);
        self.parts.get_index_of(&part).is_some_and(|at| at < self.registered) || part.is_built_in()
    }

    /// Counts a name that the drivers lack as the game's own, unless the log defines it as a
    /// built-in kind and only the config that is played does not.
    fn adopt(&mut self, role: Role, name: &str) -> bool {
        let part = self.recorded.part_named(role, name);
        let is_own = self.parts.contains(&part) || !part.is_built_in();
        if is_own {
            self.parts.insert(part);
        }
        is_own
    }

    fn has(&self, role: Role) -> bool {
        self.parts.iter().any(|part| part.role == role)
    }

    /// Whether clients may have more in scope than the game's had.
    pub(super) fn widen_scopes(&self) -> bool {
        self.has(Role::Filter) || self.has(Role::Node)
    }

    pub(super) fn describe(&self) -> Vec<String> {
        self.parts.iter().map(Part::to_string).collect()
    }

    /// A warning for each part that has been met since the last call.
    pub(super) fn take_warnings(&mut self) -> Vec<String> {
        let first = std::mem::replace(&mut self.announced, self.parts.len());
        let warning = |part| {
            format!(
                "the {part} is not built in, so it is taken for the game's own and stands aside"
            )
        };
        self.parts.iter().skip(first).map(warning).collect()
    }
}
