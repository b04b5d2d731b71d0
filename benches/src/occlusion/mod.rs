//! How much occluders hide against dense rays, and how fast against nine rays a pair.

mod accuracy;
mod game;
// It is the very oracle that the promise is tested with.
#[path = "../../../crates/occlusion/tests/promise/rays.rs"]
mod rays;
mod speed;
mod terrain;

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use game::Game;

/// Measures occlusion on the built-in levels, or on a level and a trace of your own.
#[derive(Debug, clap::Parser)]
#[command(bin_name = "cargo bench -p relevancy-benches --bench occlusion --")]
pub struct Occlusion {
    /// Makes only these tables.
    tables: Vec<Table>,
    /// Plays only this built-in level.
    #[arg(long, value_parser = ["rooms", "terrain"], conflicts_with = "level")]
    only: Option<String>,
    /// Plays at most so many ticks.
    #[arg(long, default_value_t = 3000, value_parser = clap::value_parser!(u32).range(20..))]
    ticks: u32,
    /// An OBJ file or a table of walls, with Z up, in place of the built-in levels.
    #[arg(long, value_name = "FILE", requires_all = ["trace", "config"])]
    level: Option<PathBuf>,
    /// The players' movement on that level. Each must be there from the first tick.
    #[arg(long, value_name = "FILE", requires = "level")]
    trace: Option<PathBuf>,
    /// A config with `occlusion`, and a class `Pawn` that is `occluded`.
    #[arg(long, value_name = "FILE", requires = "level")]
    config: Option<PathBuf>,
    /// How far above its position each player of the trace has its view.
    #[arg(long, default_value_t = 0.0, requires = "level")]
    eye_height: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Table {
    /// The share of the unseeable pairs that is hidden.
    Hidden,
    /// Pop-in and leaks, by look-ahead.
    LookAhead,
    /// The time of a tick.
    Speed,
}

impl Occlusion {
    /// Measures, and writes the results as they come. It fails if a pair is hidden wrongly.
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let games = self.games()?;
        let is_wanted = |table| self.tables.is_empty() || self.tables.contains(&table);
        if is_wanted(Table::Hidden) {
            accuracy::write_hidden(&games, out)?;
        }
        if is_wanted(Table::LookAhead) {
            accuracy::write_look_aheads(&games[0], out)?;
        }
        if is_wanted(Table::Speed) {
            speed::write(&games, out)?;
        }
        Ok(())
    }

    fn games(&self) -> Result<Vec<Game>> {
        let ticks = self.ticks as usize;
        if let (Some(level), Some(trace), Some(config)) = (&self.level, &self.trace, &self.config) {
            return Ok(vec![Game::load([level, trace, config], self.eye_height, ticks)?]);
        }
        let mut games = Vec::new();
        if self.only.as_deref() != Some("terrain") {
            games.push(Game::in_rooms(ticks)?);
        }
        if self.only.as_deref() != Some("rooms") {
            // It has 26 times as many pairs.
            games.push(Game::on_terrain(ticks.div_ceil(10)));
        }
        Ok(games)
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[test]
    fn the_built_in_rooms_hide_nine_in_ten_of_the_unseeable_and_nothing_else() {
        let game = Game::in_rooms(200).unwrap();
        for look_ahead in [2, 4] {
            let tally = accuracy::against_dense_rays(&game, look_ahead, 1500).unwrap();
            assert!(tally.unseeable > 1000 && tally.wrong == 0, "{tally:?}");
            assert!(10 * tally.hidden >= 9 * tally.unseeable, "{tally:?}");
        }
    }

    #[test]
    fn a_table_can_be_made_alone() {
        let mut out = Vec::new();
        let arguments = "occlusion speed --only rooms --ticks 20".split(' ');
        Occlusion::parse_from(arguments).run(&mut out).unwrap();
        let text = String::from_utf8(out).unwrap();
        assert!(text.lines().nth(2).is_some_and(|row| row.starts_with("| rooms |")), "{text}");
    }
}
