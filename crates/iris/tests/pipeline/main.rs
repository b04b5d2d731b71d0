//! What Iris adds to the rules that all drivers share.

mod filters;
#[path = "../../../tests/fixtures/game.rs"]
mod game;
mod grid;
mod hysteresis;
mod own_filters;
mod own_prioritizers;
mod prioritizers;
mod settings;

/// The driver of every [`game::Game`].
type TestedDriver = iris::Iris;
