//! The `repgraph` section of a config.

use relevancy_core::{Named, Section};
use serde::{Deserialize, Serialize};

/// The `repgraph` section of a config. In code, store it with [`Section::of`].
///
/// Distances are in game units. Their defaults are given in metres, and scaled by
/// `units_per_meter`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RepGraphConfig {
    /// The top nodes, by name. Without any, the graph is `grid` (with the child `dynamic`),
    /// `always` and `owner`, and holds nothing back.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub nodes: Named<NodeConfig>,
    /// Settings by class. Default none. A subclass inherits them, except that it inherits no route
    /// if its relevance differs from its parent's.
    #[serde(skip_serializing_if = "Named::is_empty")]
    pub classes: Named<RepGraphClass>,
    /// The distance at which an update's urgency stops falling. Default 600 m. Lowering it favours
    /// what is near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_distance: Option<f32>,
    /// The ticks of waiting that make up for that whole distance. Default 20. Raising it lets far
    /// objects get staler under a tight budget.
    pub horizon: f32,
    /// The fast shared path. See [`FastSharedConfig`] for the defaults.
    pub fast_shared: FastSharedConfig,
    /// Whether to check each tick against a full recomputation, which visits every object for
    /// every connection. Default false.
    pub validate: bool,
}

impl Default for RepGraphConfig {
    fn default() -> Self {
        Self {
            nodes: Named::default(),
            classes: Named::default(),
            max_distance: None,
            horizon: 20.0,
            fast_shared: FastSharedConfig::default(),
            validate: false,
        }
    }
}

/// A node, and those below it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NodeConfig {
    /// The name under which its type is registered. Required.
    pub kind: String,
    /// The settings for that type. By default, that type's defaults.
    #[serde(default, skip_serializing_if = "Section::is_empty")]
    pub settings: Section,
    /// Its children, whose names are unique in the whole graph. A child can narrow and pace what
    /// its parent gathers. Default none.
    #[serde(default, skip_serializing_if = "Named::is_empty")]
    pub children: Named<NodeConfig>,
}

impl NodeConfig {
    /// A node of a kind, with that kind's defaults.
    pub fn new(kind: impl Into<String>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// Sets its settings.
    #[must_use]
    pub fn settings(self, settings: &impl Serialize) -> Self {
        Self { settings: Section::of(settings), ..self }
    }

    /// Adds a child.
    #[must_use]
    pub fn child(mut self, name: impl Into<String>, child: Self) -> Self {
        self.children.insert(name, child);
        self
    }
}

/// The RepGraph settings of one class. Objects with different settings are stored in different
/// pages, so many combinations in one area cost some speed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RepGraphClass {
    /// The nodes that its objects go to, each as `"node"` or `"node/entry"`. By default they go to
    /// the first node that is meant for the class's relevance, and `Manual` ones to none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Vec<String>>,
    /// Added to its score, where the lowest goes first. Default 0. Raising it makes its objects go
    /// later. It has nothing to do with a grid's `bias`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bias: Option<f32>,
    /// The weight of distance in its score. Default 1. Raising it favours what is near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance_scale: Option<f32>,
    /// The weight of waiting in its score. Default 1. With 0, its objects can starve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starvation_scale: Option<f32>,
    /// Whether its objects may be sent as `FastShared` items between full updates. Default false.
    /// They cost bandwidth beyond the budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fast_shared: Option<bool>,
}

/// The settings of the fast shared path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FastSharedConfig {
    /// Its bytes a tick for each connection, on top of that connection's budget. Default 256.
    /// Raising it costs that much more bandwidth.
    pub budget: u32,
    /// An object that is not ahead of a view takes the path only if its squared distance is within
    /// this share of its squared cull distance. Default 0.1. Raising it spreads the budget over
    /// more objects.
    pub distance_share: f32,
}

impl Default for FastSharedConfig {
    fn default() -> Self {
        Self { budget: 256, distance_share: 0.1 }
    }
}
