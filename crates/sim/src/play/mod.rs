//! Plays a log, a movement trace or a built-in scene through a replicator, tick by tick.
//!
//! ```
//! use relevancy_sim::play::{Options, Player};
//!
//! let log = r#"
//! {"op":"config","classes":{"Door":{"relevance":"Always"}}}
//! {"op":"connect","conn":"ann"}
//! {"op":"spawn","obj":"door","class":"Door"}
//! {"op":"tick"}
//! {"op":"expect","conn":"ann","scope":["door"]}
//! "#;
//! let mut player = Player::open(log.as_bytes(), &Options::default())?;
//! while player.advance()? {
//!     let ann = &player.last_tick().connections[0];
//!     assert_eq!((ann.entered[0].name.as_str(), ann.bytes), (Some("door"), 32));
//!     let why = player.replicator().explain(ann.id, ann.entered[0].id)?;
//!     assert!(why.in_scope);
//! }
//! assert!(player.take_failures().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod calls;
mod error;
mod expect;
mod losses;
mod names;
mod network;
mod occluders;
mod options;
mod output;
mod player;
mod scene;
mod script;
mod stand_ins;
mod trace;
mod transport;

pub use error::PlayError;
pub use expect::Failure;
pub use names::Names;
pub use options::Options;
pub use output::{ConnectionTick, NamedObject, Sent, Tick};
pub use player::Player;
pub use relevancy_core::log::Name;
pub use script::InputKind;
