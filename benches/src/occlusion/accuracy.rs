//! What a running game hides, against what dense rays find.

use std::io::Write;

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::game::Game;
use super::rays::Oracle;

const RAYS: usize = 1000;
/// The rays that are aimed past edges, to find the cracks that random ones miss.
const AIMED_RAYS: usize = 200;
/// The ticks by which a client is behind the server: 100 ms at 30 ticks a second.
const LATENCY: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Tally {
    pairs: usize,
    /// Those between which no random ray gets, and those of them that are hidden.
    pub(super) unseeable: usize,
    pub(super) hidden: usize,
    /// Those that are hidden, though a ray of either kind gets through.
    pub(super) wrong: usize,
}

/// Tests about so many pairs, drawn from all ticks.
pub(super) fn against_dense_rays(game: &Game, look_ahead: u32, samples: usize) -> Result<Tally> {
    let oracle = Oracle::new([&game.level]);
    let mut server = game.start(look_ahead)?;
    let mut rng = Rng::with_seed(1);
    let all = game.positions.len() * game.pairs().count();
    let mut tally = Tally::default();
    for tick in 0..game.positions.len() {
        server.play(tick)?;
        for pair in game.pairs() {
            if rng.usize(..all) >= samples {
                continue;
            }
            let actors = game.actors(tick, pair, look_ahead);
            let is_hidden = !server.shows(pair);
            let aimed = if is_hidden { AIMED_RAYS } else { 0 };
            let is_seen = oracle.find_line(actors, [RAYS, aimed], &mut rng).is_some();
            tally.pairs += 1;
            tally.unseeable += usize::from(!is_seen);
            tally.hidden += usize::from(is_hidden && !is_seen);
            tally.wrong += usize::from(is_hidden && is_seen);
        }
    }
    Ok(tally)
}

fn percent(part: usize, whole: usize) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

pub(super) fn write_hidden(games: &[Game], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "| level | look-ahead | pairs | unseeable | hidden of those | hidden wrongly |")?;
    writeln!(out, "|---|--:|--:|--:|--:|--:|")?;
    for game in games {
        // The oracle reads the whole level for each pair.
        let samples = if game.players() > 50 { 2000 } else { 30_000 };
        for look_ahead in [2, 4] {
            let Tally { pairs, unseeable, hidden, wrong } =
                against_dense_rays(game, look_ahead, samples)?;
            let (name, share) = (&game.name, percent(hidden, unseeable));
            writeln!(out, "| {name} | {look_ahead} | {pairs} | {unseeable} | {share} | {wrong} |")?;
            ensure!(wrong == 0, "a pair that can be seen was hidden");
        }
    }
    Ok(writeln!(out)?)
}

/// A sighting begins when a pair comes into sight as it stands. It is late unless the server was
/// showing the pair early enough for that to have reached the client.
pub(super) fn write_look_aheads(game: &Game, out: &mut dyn Write) -> Result<()> {
    let oracle = Oracle::new([&game.level]);
    let mut rng = Rng::with_seed(1);
    let ticks = game.positions.len().min(400_000 / game.pairs().count());
    let mut look = |tick| {
        let is_seen =
            |pair| oracle.find_line(game.actors(tick, pair, 0), [200, 0], &mut rng).is_some();
        game.pairs().map(is_seen).collect::<Vec<_>>()
    };
    let in_sight: Vec<_> = (0..ticks).map(&mut look).collect();

    writeln!(
        out,
        "| look-ahead | sightings | late by {LATENCY} ticks of lag | out of sight, and sent |"
    )?;
    writeln!(out, "|--:|--:|--:|--:|")?;
    for look_ahead in [0, 1, 2, 3, 4, 6, 8] {
        let mut server = game.start(look_ahead)?;
        let [mut sightings, mut late, mut unseen, mut leaked] = [0; 4];
        for tick in 0..ticks.saturating_sub(LATENCY) {
            server.play(tick)?;
            for (at, pair) in game.pairs().enumerate() {
                let begins = in_sight[tick + LATENCY][at] && !in_sight[tick + LATENCY - 1][at];
                sightings += usize::from(begins);
                late += usize::from(begins && !server.shows(pair));
                unseen += usize::from(!in_sight[tick][at]);
                leaked += usize::from(!in_sight[tick][at] && server.shows(pair));
            }
        }
        let [late, leaked] = [percent(late, sightings), percent(leaked, unseen)];
        writeln!(out, "| {look_ahead} | {sightings} | {late} | {leaked} |")?;
    }
    Ok(writeln!(out)?)
}
