//! Playing logs, traces and scenes, and recording games.

mod bad_logs;
mod game;
mod known_answers;
mod meaning;
mod network;
mod recording;
mod stand_ins;

use relevancy::DriverKind;
use relevancy_sim::play::{Options, PlayError, Player};

const DRIVERS: [DriverKind; 3] = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];

/// A log of format version 1 that uses every op. It must play for good, so only add to it.
const EVERY_OP: &str = include_str!("every-op-v1.jsonl");

/// Plays an input whose `expect` lines must hold.
fn play<'a>(input: &'a str, options: &Options) -> Result<Player<'a>, PlayError> {
    let mut player = Player::open(input.as_bytes(), options)?;
    while player.advance()? {}
    assert_eq!(player.take_failures(), []);
    Ok(player)
}
