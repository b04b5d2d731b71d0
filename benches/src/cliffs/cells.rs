//! The cliffs of Iris's `Cells` mode: the scope job on royale, with `Exact` mode as the control.

use relevancy::Section;
use relevancy_sim::scene::Scene;

use super::Outcome;
use super::trial::{Played, Stopwatch, Trial};
use crate::feed::{Feed, SceneFeed};
use crate::job::{Contender, Events, Job};
use crate::ours::{Ours, config};

const TICKS: usize = 100;
/// Royale's own number, so that a smaller size scales it down and a larger one changes nothing.
const PLAYERS: usize = 100;

pub(super) fn unbounded(trial: Trial) -> Outcome<Played> {
    Ok(play(trial, "mode: Cells"))
}

/// The bounds are royale's ground, so they change no scope.
pub(super) fn bounded(trial: Trial) -> Outcome<Played> {
    Ok(play(trial, "mode: Cells, bounds: ((0, 0), (250000, 250000))"))
}

fn play(Trial { driver, size, is_control }: Trial, settings: &str) -> Played {
    let mut config = config(driver, Job::Scope, 1);
    if !is_control {
        let filters = format!(r#"(filters: {{"Grid": (kind: "Grid", settings: ({settings}))}})"#);
        config.iris = Section::from_ron(&filters);
    }
    let scene = Scene::named("royale").expect("it is built in");
    let mut feed = SceneFeed::new(&scene.scaled_down((PLAYERS / size) as u32));
    let mut ours = Ours::with_config(&config, Job::Scope, &feed.setup());
    let mut events = Events::default();
    let mut stopwatch = Stopwatch::start();
    for _ in 0..TICKS {
        let changes = feed.next_tick().expect("a scene has no end");
        events.clear();
        stopwatch.restart_lap();
        ours.tick(&changes, &mut events);
        stopwatch.end_lap();
    }
    Played { net: ours.into_replicator(), stopwatch }
}
