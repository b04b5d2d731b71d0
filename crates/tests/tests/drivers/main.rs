//! What concerns several drivers at once.

mod config_format;
mod dice;
#[path = "../../../tests/fixtures/game.rs"]
mod game;
mod late_classes;
mod manual;
mod nonsense;
mod own_calls;
mod ready_configs;
mod validate;

use std::path::{Path, PathBuf};

use relevancy_tests::DRIVERS;

/// The driver of every [`game::Game`].
type TestedDriver = relevancy::Drivers;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
