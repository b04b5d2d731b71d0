//! The types that a game may hand to another thread.

use relevancy::{
    Config, ConfigError, Error, Explanation, Outbox, Replicator, World, iris, repgraph,
};
use relevancy_sim::harness::Harness;
use relevancy_sim::play::PlayError;

#[test]
fn a_replicator_and_its_outboxes_cross_threads() {
    fn crosses<T: Send + Sync>() {}
    crosses::<Replicator>();
    crosses::<Outbox<'_>>();
    crosses::<(iris::Replicator, repgraph::Replicator, World, Explanation, Harness)>();
    crosses::<(Config, ConfigError, Error, PlayError)>();
}
