//! The spatial grid: which page an object belongs in, and which lanes are in range of a view.
//!
//! Objects that are alike in route, space, range and movement share a *layer*. A layer is divided
//! into *cells* on the ground, and each cell owns some pages of the store.
//!
//! A page takes over a kilobyte however empty it is, so cells are wide where objects are few. A cell
//! of *level* `n` is 2ⁿ times as wide as the narrowest, and holds those of the objects on its ground
//! that no narrower cell has taken.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

#![warn(clippy::wildcard_enum_match_arm)]

mod cell;
mod grid;
mod kernel;
mod lattice;
mod layer;
mod layers;
mod probe;
mod regroup;
mod search;
mod watch;

pub use grid::{Address, Grid};
pub use kernel::{InRange, test_page};
pub use lattice::CellLayout;
pub use probe::{Probe, Query};
pub use search::Neighbourhood;
pub use watch::Region;
