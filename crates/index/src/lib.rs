//! The net-object index: what the game has said of its objects and connections, and what has
//! changed since the last tick.
//!
//! | Folder | Holds |
//! |---|---|
//! | `facts` | [`Index`]: objects, their rules and links, connections, views and classes |
//! | `store` | [`Store`]: the pages that hold each object's hot data, 32 objects to a page |
//! | `memory` | Containers, for this crate and those built on it |
//! | `simd` | Arithmetic on the 32 lanes of a page |
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

#![warn(clippy::wildcard_enum_match_arm)]

mod error;
mod facts;
mod handle;
mod memory;
mod simd;
mod store;

pub use error::{
    Error, check_cull_distance, check_period, check_priority, check_radius, check_tier, check_ttl,
    limit_error, unknown_name_error,
};
pub use facts::*;
pub use handle::{
    ClassId, ConnectionId, ConnectionIndex, GroupId, GroupIndex, Handle, ObjectId, ObjectIndex,
    OccluderId,
};
pub use memory::*;
pub use simd::lanes;
pub use store::*;
