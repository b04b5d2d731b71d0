//! Tells a game server what each client may know about, and what to send it now, through a graph
//! of nodes.
//!
//! ```
//! use repgraph::{Config, ItemKind, Object, Replicator, View};
//!
//! let config = Config::from_ron(r#"(budget: 1200, classes: {"Pawn": (cull_distance: 15000)})"#)?;
//! let mut net = Replicator::new(&config)?;
//!
//! let player = net.connect()?;
//! let hero = net.spawn(Object::new(net.class("Pawn")?).at([100.0, 0.0, 0.0]))?;
//! net.set_view(player, View::at([0.0, 0.0, 0.0]))?;
//! net.tick();
//!
//! let mut sent = Vec::new();
//! net.outbox(player)?.drain(|item| {
//!     sent.push((item.kind, item.object));
//!     32 // The bytes that the game wrote.
//! });
//! assert_eq!(sent, [(ItemKind::Spawn, hero)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`RepGraphConfig`] describes the graph. A game adds to it with a [`Node`].

#![warn(clippy::wildcard_enum_match_arm)]

mod classes;
mod config;
mod control;
mod graph;
mod membership;
mod node;
mod nodes;
mod object_settings;
mod pacing;
mod print;
mod routes;
mod send_settings;
mod tree;
mod urgency;

pub use relevancy_core::api::*;
pub use relevancy_core::driver::{
    Area, Batch, Call, CellLayout, LANES, Lanes, Preparation, Roster, Selection, Settings, Viewer,
};

pub use config::{FastSharedConfig, NodeConfig, RepGraphClass, RepGraphConfig};
pub use control::RepGraphControl;
pub use graph::RepGraph;
pub use node::{Arrival, ConnectionNode, Node, PerConnection};
pub use nodes::{
    BucketCount, FrequencyBucketsSettings, FrequencyLimiterSettings, GridSettings,
    SpatialFrequencySettings, Zone,
};
pub use pacing::Pacing;
pub use print::GraphView;

/// A replicator with the RepGraph driver.
///
/// Each server frame goes in this order:
///
/// 1. State the facts: `spawn`, `set_position`, `set_view`, `mark_dirty`, groups, acks. Their order
///    does not matter, and one that fails changes nothing.
/// 2. Call `tick`, which evaluates the final state.
/// 3. Write each of the `outboxes` to its client, or read the `changes` of scope.
/// 4. Free what you kept for the `released` objects.
pub type Replicator = relevancy_core::Replicator<RepGraph>;
