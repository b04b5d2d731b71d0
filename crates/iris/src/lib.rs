//! Tells a game server what each client may know about, and what to send it now, through a
//! pipeline of filters and prioritizers.
//!
//! ```
//! use iris::{Config, ItemKind, Object, Replicator, View};
//!
//! let config = Config::from_ron(r#"(budget: 1200, classes: {"Pawn": (cull_distance: 15000)})"#)?;
//! let mut net = Replicator::new(&config)?;
//! let pawn = net.class("Pawn")?;
//!
//! let player = net.connect()?;
//! let near = net.spawn(Object::new(pawn).at([100.0, 0.0, 0.0]))?;
//! let far = net.spawn(Object::new(pawn).at([90_000.0, 0.0, 0.0]))?;
//! net.set_view(player, View::at([0.0, 0.0, 0.0]))?;
//! net.tick();
//!
//! for mut outbox in net.outboxes() {
//!     outbox.drain(|item| {
//!         assert_eq!((item.kind, item.object), (ItemKind::Spawn, near));
//!         32 // The bytes that the game wrote.
//!     });
//! }
//! let why = net.explain(player, far)?.to_string();
//! assert_eq!(why, "hidden: out of range (90000 away, cull distance 15000)");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`IrisConfig`] tunes the pipeline. A game adds to it with a [`Filter`] or a [`Prioritizer`].

#![warn(clippy::wildcard_enum_match_arm)]

mod calls;
mod classes;
mod config;
mod control;
mod filter;
mod filter_set;
mod filters;
mod limiting;
mod object_settings;
mod pipeline;
mod prioritizer;
mod prioritizer_set;
mod prioritizers;
mod profiles;
mod routes;
mod setup;

pub use relevancy_core::api::*;
pub use relevancy_core::driver::{
    Area, Batch, Call, CellLayout, ComponentConfig, LANES, Lanes, Preparation, Roster, Selection,
    Settings, Viewer,
};

pub use config::{HysteresisConfig, IrisClass, IrisConfig};
pub use control::IrisControl;
pub use filter::{Admission, Filter, Profile};
pub use filters::{GridMode, GridSettings};
pub use pipeline::Iris;
pub use prioritizer::{Candidate, Prioritizer};
pub use prioritizers::{
    CountLimiterSettings, FieldOfViewSettings, LimiterOrder, SphereSettings, StaticSettings,
};

/// A replicator with the Iris driver.
///
/// Each server frame goes in this order:
///
/// 1. State the facts: `spawn`, `set_position`, `set_view`, `mark_dirty`, groups, acks. Their order
///    does not matter, and one that fails changes nothing.
/// 2. Call `tick`, which evaluates the final state.
/// 3. Write each of the `outboxes` to its client, or read the `changes` of scope.
/// 4. Free what you kept for the `released` objects.
pub type Replicator = relevancy_core::Replicator<Iris>;
