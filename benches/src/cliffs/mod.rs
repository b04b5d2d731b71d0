//! Worlds and ticks that tend to make a replication library fall over.
//!
//! A *cliff* is timed against a *control*, which needs the same work and lacks the one feature in
//! question. An *extreme* has no control, and is only timed.

mod cells;
mod command;
mod events;
mod extremes;
mod game;
mod gameplay;
mod trial;
mod worlds;

pub use command::Cliffs;
use relevancy::DriverKind::{self, Iris, RepGraph};
use trial::{Played, Trial};

type Outcome<T = ()> = Result<T, relevancy::Error>;

struct Cliff {
    name: &'static str,
    play: fn(Trial) -> Outcome<Played>,
    /// The number of players, or of spaces in a world without players.
    size: usize,
    drivers: &'static [DriverKind],
    /// How many times its control's cost it may have.
    limit: f64,
    comparison: Comparison,
}

/// What is held against the control's.
#[derive(Clone, Copy, PartialEq)]
enum Comparison {
    /// The time of a tick, the time of the whole run, and the heap.
    Everything,
    /// The time of the whole run, and the heap. A tick has no work, and is too short to time.
    WholeRun,
    /// The time of the calls that follow a tick. The control is a smaller world.
    Calls,
    /// The time of a tick for each object in a scope. The control's scopes are smaller.
    PerObjectInScope,
    /// The time of a tick. The control is the same scene, and has less to do.
    Tick,
}

const CLIFFS: [Cliff; 13] = [
    Cliff::new("rooms", worlds::rooms, 2_000),
    Cliff { limit: 3.0, ..Cliff::new("replay", worlds::replay, 2_000) },
    Cliff::new("town", worlds::town, 2_000),
    Cliff { drivers: &[RepGraph], ..Cliff::new("levels", worlds::levels, 2_000) },
    Cliff { drivers: &[RepGraph], ..Cliff::new("reroute", worlds::reroute, 5_000) },
    Cliff { drivers: &[RepGraph], ..Cliff::new("respawn", worlds::respawn, 10_000) },
    Cliff { comparison: Comparison::WholeRun, ..Cliff::new("instances", worlds::instances, 1_000) },
    Cliff::of_calls("watchers", events::watchers),
    Cliff::of_calls("recipients", events::recipients),
    Cliff::of_cells("cells", cells::unbounded),
    Cliff::of_cells("cells-bounded", cells::bounded),
    Cliff { comparison: Comparison::Tick, ..Cliff::new("gameplay", gameplay::all_features, 200) },
    Cliff { comparison: Comparison::Tick, ..Cliff::new("shots", gameplay::shots, 100) },
];

impl Cliff {
    const fn new(name: &'static str, play: fn(Trial) -> Outcome<Played>, size: usize) -> Self {
        let comparison = Comparison::Everything;
        Self { name, play, size, drivers: &[Iris, RepGraph], limit: 2.0, comparison }
    }

    const fn of_calls(name: &'static str, play: fn(Trial) -> Outcome<Played>) -> Self {
        Self { comparison: Comparison::Calls, ..Self::new(name, play, 2_000) }
    }

    const fn of_cells(name: &'static str, play: fn(Trial) -> Outcome<Played>) -> Self {
        let comparison = Comparison::PerObjectInScope;
        Self { drivers: &[Iris], limit: 1.0, comparison, ..Self::new(name, play, 100) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A control that did less work would make its cliff look steeper than it is.
    #[test]
    fn a_control_gives_its_players_the_same_scopes() {
        for cliff in &CLIFFS {
            for &driver in cliff.drivers {
                let size = cliff.size / 20;
                let [own, control] = [false, true].map(|is_control| {
                    (cliff.play)(Trial { driver, size, is_control }).unwrap().scope_sizes()
                });
                let name = format!("{} under {driver:?}", cliff.name);
                assert!(!control.contains(&0), "{name}");
                if cliff.comparison == Comparison::PerObjectInScope {
                    assert!(own.iter().zip(&control).all(|(cells, exact)| cells > exact), "{name}");
                } else if cliff.name == "gameplay" {
                    let [own, control] = [own, control].map(|sizes| sizes.iter().sum::<usize>());
                    assert!(own > control * 9 / 10, "{name}: {own} against {control}");
                } else {
                    assert_eq!(own[..control.len()], control, "{name}");
                }
            }
        }
    }
}
