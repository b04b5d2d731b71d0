//! A Bevy plugin that decides what each bevy_replicon client sees, from transforms, owners and
//! groups, and how often it is updated, from distance.
//!
//! ```
//! use bevy::{prelude::*, state::app::StatesPlugin};
//! use bevy_replicon::prelude::*;
//! use relevancy_replicon::{NetClass, OwnedBy, RelevancyPlugin, NetViewer, relevancy::Config};
//!
//! let config = Config::from_ron(r#"(up_axis: Y, classes: {"Pawn": (cull_distance: 150)})"#)?;
//! App::new()
//!     .add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins, RelevancyPlugin::new(&config)?))
//!     .add_observer(|join: On<Add, AuthorizedClient>, mut commands: Commands| {
//!         let client = join.entity;
//!         let pawn = (NetClass::new("Pawn"), OwnedBy(client), Transform::default());
//!         let pawn = commands.spawn(pawn).id();
//!         commands.entity(client).insert(NetViewer::following(pawn));
//!     });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An entity with a [`NetClass`] is hidden from each client until it is in that client's scope. A
//! replicated entity without one is visible to all, unless [`AttachedTo`] or [`InGroups`] hides it.

#![warn(clippy::wildcard_enum_match_arm)]

mod changes;
mod clients;
mod clock;
mod components;
mod copies;
mod entities;
mod groups;
mod plugin;
mod positions;
mod priority;
mod state;
mod tracking;
mod visibility;

pub use components::{AttachedTo, InGroups, NetClass, NetSpace, NetViewer, OwnedBy, SeesGroups};
pub use groups::NetGroup;
pub use plugin::{RelevancyPlugin, RelevancySystems};
pub use relevancy;
pub use state::Relevancy;

/// Compiles the server in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
