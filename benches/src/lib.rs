//! Benchmarks of Relevancy and its peers.

pub mod feed;
pub mod heap;
pub mod job;
pub mod peers;
