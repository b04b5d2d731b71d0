//! What RepGraph adds to the rules that all drivers share.

mod fast_shared;
mod faults;
#[path = "../../../tests/fixtures/game.rs"]
mod game;
mod gathering;
mod own_nodes;
mod pacing;
mod routes;
mod settings;
mod urgency;

/// The driver of every [`game::Game`].
type TestedDriver = repgraph::RepGraph;
