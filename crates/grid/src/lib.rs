//! The spatial grid: which page an object belongs in, and which lanes are in range of a view.
//!
//! Objects that are alike in route, space, range and movement share a *layer*. A layer is divided
//! into *cells* on the ground, and each cell owns some pages of the store.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

#![warn(clippy::wildcard_enum_match_arm)]

mod cell;
mod grid;
mod kernel;
mod layer;
mod layers;
mod probe;
mod search;
mod watch;
mod widening;

pub use grid::{Address, Grid};
pub use kernel::{InRange, test_page};
pub use layer::CellLayout;
pub use probe::{Probe, Query};
pub use search::Neighbourhood;
pub use watch::Region;
