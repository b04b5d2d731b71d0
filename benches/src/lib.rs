//! Benchmarks of Relevancy and its peers.
