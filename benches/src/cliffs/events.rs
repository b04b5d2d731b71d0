//! The cliffs of asking, for each event, who should hear of it.
//!
//! A tenth of the players are in a town, where every object has an event on every tick. The others
//! are far away, and the control lacks them, so both give the same answers. Only the calls are timed.

use std::hint::black_box;

use relevancy::{ObjectId, Replicator};

use super::Outcome;
use super::game::{Game, side_for};
use super::trial::{Played, Trial};

const TICKS: usize = 10;

pub(super) fn watchers(trial: Trial) -> Outcome<Played> {
    play(trial, |net, object| Ok(net.watchers(object)?.count()))
}

pub(super) fn recipients(trial: Trial) -> Outcome<Played> {
    play(trial, |net, object| Ok(net.recipients(object)?.len()))
}

fn play(
    Trial { driver, size, is_control }: Trial,
    ask: impl Fn(&mut Replicator, ObjectId) -> Outcome<usize>,
) -> Outcome<Played> {
    let near = size / 10;
    let far = if is_control { 0 } else { size - near };
    let mut game = Game::new(driver, near + far)?;
    let side = side_for(near, 20.0);
    let town = game.populate(near, "Pawn", side, 0.0)?;
    game.populate(far, "Pawn", side_for(far, 20.0), side + 1_000.0)?;
    for _ in 0..TICKS {
        game.walk()?;
        game.tick();
        game.stopwatch.restart_lap();
        for &object in &town {
            black_box(ask(&mut game.net, object)?);
        }
        game.stopwatch.end_lap();
    }
    Ok(game.finish())
}
