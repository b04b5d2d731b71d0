//! The spatial grid: which page an object belongs in, and which lanes are in range of a view.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

mod coarseness;
mod grid;
mod kernel;
mod layer;
mod probe;
mod search;
mod signal;

pub use grid::{Address, Grid};
pub use kernel::{InRange, test_page};
pub use layer::CellLayout;
pub use probe::{Probe, Query};
