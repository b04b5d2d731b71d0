//! The replicator, the rules of what is allowed, the common config, and the interface to drivers.
//!
//! Games get all of this through `iris`, `repgraph` or `relevancy`.

#![warn(clippy::wildcard_enum_match_arm)]

mod client;
mod config;
pub mod driver;
mod explain;
#[doc(hidden)]
pub mod internal;
#[doc(hidden)]
pub mod log;
#[cfg_attr(not(feature = "occlusion"), path = "occlusion/absent.rs")]
mod occlusion;
mod open_pages;
mod placement;
mod replicator;
mod rerouted;
mod rules;
mod spans;
mod stats;
mod summary;
#[doc(hidden)]
pub mod text;
mod tick;
mod tombstones;
mod validate;
mod workers;
mod world;

/// What every facade offers.
pub mod api {
    pub use relevancy_delivery::{
        Acks, Delivery, DespawnReason, Item, ItemKind, LinkStats, PacketReceiver, Role, SendStatus,
    };
    pub use relevancy_groups::GroupKind;
    pub use relevancy_index::lanes::InstructionSet;
    pub use relevancy_index::{
        Audience, BudgetControl, Class, ClassId, ConnectionId, Dormancy, Error, Geometry, GroupId,
        Limits, Mobility, Object, ObjectId, Occluded, Occluder, OccluderId, Occlusion, OnLeave,
        Order, Relevance, Shape, Tier, View,
    };

    pub use crate::client::ScopeEvent;
    pub use crate::config::{ClassConfig, Config, ConfigError, DriverKind, Named, Section, UpAxis};
    pub use crate::explain::{Explanation, Range, Reason};
    pub use crate::replicator::{Group, Outbox, PacketId, ScopeChanges};
    pub use crate::stats::{ClassStats, ConnectionStats, Stage, Stats};
    pub use crate::world::{ConnectionRef, GroupRef, ObjectRef, OccluderRef, World};
}

pub use api::*;
pub use replicator::Replicator;
