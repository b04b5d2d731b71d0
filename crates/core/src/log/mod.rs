//! The log: every call as a line of JSON.
//!
//! The format is public, and docs/log.md describes it. These types are not: they are shared with
//! the player in `relevancy-sim`, and may change in any release.

mod fields;
mod geometry;
mod namer;
mod op;
mod recorder;
mod snapshot;
mod tape;
mod values;

pub use geometry::{GeometryFields, MeshFields, TileFields, occluder_ops};
pub(crate) use namer::Namer;
pub use op::Op;
pub(crate) use recorder::Recorder;
pub(crate) use tape::{Step, Tape};
pub use values::{Distance, Name, Point, RecordedItem, SentKind, ViewFields};
