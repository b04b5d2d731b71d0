//! Tests a game's rules without the game.
//!
//! - [`harness`] has simulated clients behind a bad link.
//! - [`play`] plays a log, a trace or a scene through a replicator.
//! - [`scene`] has the built-in scenes.
//! - [`trace`] reads movement traces, [`level`] reads levels, and [`text`] reads text files as people
//!   save them.
//!
//! ```
//! use relevancy::{Audience, Config, Object, Replicator};
//! use relevancy_sim::harness::{Harness, Link};
//!
//! let config = Config::from_ron(r#"(delivery: Acked, classes: {"Note": (relevance: Always)})"#)?;
//! let mut net = Replicator::new(&config)?;
//! let friend = net.connect()?;
//! let foe = net.connect()?;
//! let note = net.spawn(Object::new(net.class("Note")?))?;
//! net.set_audience(note, Audience::Only(vec![friend]))?;
//!
//! let mut harness = Harness::new(Link::new(7).loss(0.3).delay(1, 4));
//! harness.settle(&mut net)?;
//! assert!(harness.holds(friend, note) && !harness.ever_heard_of(foe, note));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(clippy::wildcard_enum_match_arm)]

pub mod harness;
pub mod level;
mod placement;
pub mod play;
pub mod scene;
pub mod text;
pub mod trace;

pub use placement::Placement;
