//! From what the `repgraph` section says of a class to the settings of its objects.

use relevancy_core::driver::{ClassSection, DriverClass};
use relevancy_core::{Class, ClassConfig, ConfigError, Relevance, Section};

use crate::RepGraphClass;
use crate::send_settings::SendSettings;
use crate::tree::{NodeEntry, NodeTree};

/// What a class says or inherits. `None` stands for the default.
#[derive(Clone, Default)]
pub(crate) struct MergedClass(RepGraphClass);

impl DriverClass for MergedClass {
    type Written = RepGraphClass;

    fn section_in(fields: &ClassConfig) -> &Section {
        &fields.repgraph
    }

    fn merge(&mut self, class: ClassSection<'_, RepGraphClass>) {
        let Self(merged) = self;
        let own = class.own;
        // A route decides scope, so it suits only the relevance that it was chosen for.
        if own.route.is_some() || class.changes_relevance {
            merged.route = own.route.clone();
        }
        merged.bias = own.bias.or(merged.bias);
        merged.distance_scale = own.distance_scale.or(merged.distance_scale);
        merged.starvation_scale = own.starvation_scale.or(merged.starvation_scale);
        merged.fast_shared = own.fast_shared.or(merged.fast_shared);
    }
}

/// A class's settings, checked, and with their names looked up.
pub(crate) struct ClassSettings {
    targets: Vec<NodeEntry>,
    send: SendSettings,
}

impl ClassSettings {
    pub(crate) fn new(
        class: &Class,
        MergedClass(merged): &MergedClass,
        tree: &NodeTree,
    ) -> Result<Self, ConfigError> {
        let send = SendSettings::new(merged)?;
        let mut targets = Vec::new();
        if let Some(route) = &merged.route {
            for name in route {
                targets.push(tree.parse_target(name, class)?);
            }
        } else if class.relevance != Relevance::Manual {
            targets.push(default_target(class, tree)?);
        }
        Ok(Self { targets, send })
    }

    /// The nodes that its route names.
    pub(crate) fn targets(&self) -> &[NodeEntry] {
        &self.targets
    }

    pub(crate) fn send(&self) -> SendSettings {
        self.send
    }

    /// Names what gives the class a smaller scope under RepGraph than its common fields ask for, if
    /// anything does. Another driver would show more, so the config must not be run with one.
    pub(crate) fn narrowing(&self, class: &Class, tree: &NodeTree) -> Option<String> {
        let narrows = |NodeEntry { node, entry }: &NodeEntry| {
            let node = tree.get(*node);
            !node.gathers_all(entry.as_deref()) && !node.is_meant_for(class)
        };
        let mut obstacle = "a route to nowhere".to_owned();
        for target in &self.targets {
            match tree.nodes_around(target).find(narrows) {
                Some(found) => obstacle = format!("the node {:?}", tree.name(found.node)),
                // Scope is the union over the targets, so one that does not narrow is enough.
                None => return None,
            }
        }
        Some(obstacle)
    }
}

/// The first node that is meant for a class.
fn default_target(class: &Class, tree: &NodeTree) -> Result<NodeEntry, ConfigError> {
    let Some(node) = tree.ids().find(|&id| tree.get(id).is_meant_for(class)) else {
        return Err(ConfigError::new(format!(
            "its route leads nowhere, since no node is meant for {:?} classes: add one, or give the class a `route`",
            class.relevance
        )));
    };
    let target = NodeEntry { node, entry: None };
    tree.check_target(&target, class)?;
    Ok(target)
}
