//! One game world on several machines.
//!
//! Each [`Server`] simulates some of the objects and publishes them by region. Each [`Gateway`]
//! follows the regions that its clients can see, and runs a [`relevancy::Replicator`] over them. Both
//! talk through a [`Network`], which is Zenoh on a thread of its own.
//!
//! Build with `TCP_LINGER_TIMEOUT=0` in the environment, as under `[env]` in `.cargo/config.toml`.
//! Otherwise Zenoh can stop all traffic for ten seconds when it closes the link to a frozen peer.
//!
//! The manual's page on gateways has a whole program, and says when one process is the better choice.

#![warn(clippy::wildcard_enum_match_arm)]

mod error;
mod gateway;
mod ids;
mod maps;
mod network;
mod protocol;
mod server;
mod settings;
mod stats;
#[cfg(test)]
mod tests;

pub use error::Error;
pub use gateway::{Gateway, Item, Outbox};
pub use ids::{GlobalId, PlayerId, ServerId};
pub use network::{Network, NetworkOptions};
pub use protocol::Audience;
pub use relevancy;
pub use server::{Arrival, Object, ObjectRef, Server};
pub use settings::Settings;
pub use stats::Stats;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/gateways.md")]
struct Manual;
