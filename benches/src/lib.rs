//! Benchmarks of Relevancy and its peers.

mod case;
mod cliffs;
mod command;
pub mod feed;
pub mod heap;
pub mod job;
pub mod ours;
pub mod peers;
mod race;
mod report;
mod runner;

pub use cliffs::Cliffs;
pub use command::Bench;
