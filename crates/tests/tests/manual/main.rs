//! What the manual claims beyond the examples that run as doctests.

#[path = "../../../tests/fixtures/game.rs"]
mod game;
mod leaks;
mod pages;
mod traps;

use relevancy::{Config, Drivers, Item};
use relevancy_tests::DRIVERS;

use crate::game::Game;

/// The driver of every [`Game`].
type TestedDriver = Drivers;

/// Runs a test under each driver, with these fields in the config.
fn under_each_driver(fields: &str, test: impl Fn(&mut Game)) {
    for driver in DRIVERS {
        let config = Config::from_ron(&format!("(driver: {driver:?}, {fields})")).unwrap();
        test(&mut Game::of(&config, Drivers::new()));
    }
}

fn kinds(items: Vec<Item>) -> Vec<&'static str> {
    items.iter().map(|item| item.kind.name()).collect()
}

const NOTHING: [&str; 0] = [];

/// Beyond every range, and beyond the default `destruction_distance`.
const FAR: f32 = 300_000.0;
