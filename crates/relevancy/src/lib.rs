//! Tells a game server what each client may know about, and what to send it now, with the driver
//! chosen by one word in a config.
//!
//! ```
//! use relevancy::{Config, Object, Replicator, View};
//!
//! let config = Config::from_ron(r#"(driver: RepGraph, classes: {"Pawn": (cull_distance: 15000)})"#)?;
//! let mut net = Replicator::new(&config)?;
//! let pawn = net.class("Pawn")?;
//!
//! let player = net.connect()?;
//! let hero = net.spawn(Object::new(pawn).at([0.0, 0.0, 0.0]).owner(player).key(7))?;
//!
//! for step in 0..3 {
//!     let position = [step as f32 * 20.0, 0.0, 0.0];
//!     net.set_position(hero, position)?;
//!     net.set_view(player, View::at(position).target(hero))?;
//!     net.tick();
//!
//!     for mut outbox in net.outboxes() {
//!         outbox.drain(|item| {
//!             println!("{} entity {}", item.kind, item.key);
//!             32 // The bytes that the game wrote.
//!         });
//!     }
//! }
//! assert_eq!(net.connection_stats(player)?.bytes, 96);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The modules [`iris`] and [`repgraph`] hold each driver's settings and traits.

#![warn(clippy::wildcard_enum_match_arm)]

mod drivers;
mod legacy;

pub use drivers::Drivers;
pub use iris::{self, IrisControl};
pub use relevancy_core::api::*;
pub use relevancy_core::driver::Call;
pub use repgraph::{self, RepGraphControl};

/// A replicator with the driver that its config names.
///
/// Each server frame goes in this order:
///
/// 1. State the facts: `spawn`, `set_position`, `set_view`, `mark_dirty`, groups, acks. Their order
///    does not matter, and one that fails changes nothing.
/// 2. Call `tick`, which evaluates the final state.
/// 3. Write each of the `outboxes` to its client, or read the `changes` of scope.
/// 4. Free what you kept for the `released` objects.
pub type Replicator = relevancy_core::Replicator<Drivers>;
