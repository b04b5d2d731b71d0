//! Groups: their handles, their members, and their status for each connection.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

#![warn(clippy::wildcard_enum_match_arm)]

mod group;
mod groups;

pub use group::{Group, GroupKind};
pub use groups::{Groups, Verdict};
