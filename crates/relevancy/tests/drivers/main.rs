//! The choice of driver, and Legacy.

#[path = "../../../tests/fixtures/game.rs"]
mod game;
mod legacy;
mod swap;

/// The driver of every [`game::Game`].
type TestedDriver = relevancy::Drivers;
