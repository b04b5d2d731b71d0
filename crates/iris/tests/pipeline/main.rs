//! What Iris adds to the rules that all drivers share.

mod cells_mode;
mod filters;
#[path = "../../../tests/fixtures/game.rs"]
mod game;
mod grid;
mod hysteresis;
mod idle_connections;
mod many_views;
mod own_filters;
mod own_prioritizers;
mod prioritizers;
mod settings;

/// The driver of every [`game::Game`].
type TestedDriver = iris::Iris;
