//! The log: every call as a line of JSON.
//!
//! The format is public, and docs/log.md describes it. These types are not: they are shared with
//! the player in `relevancy-sim`, and may change in any release.

mod fields;
mod op;
mod values;

pub use op::Op;
pub use values::{Distance, Name, Point, RecordedItem, SentKind};
