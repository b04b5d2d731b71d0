//! Runs several cases on the same input, by turns.

use anyhow::bail;

use crate::case::{Case, LEGACY};
use crate::feed::Feed;
use crate::ours::REPORT_DELAY;
use crate::runner::{Readings, Runner};

const MIN_WARM_UP: usize = 5;
const MAX_WARM_UP: usize = 100;
/// Turns spread noise over all cases, and long ones let each keep its data in the cache.
const TURNS: usize = 10;
const MIN_TURN: usize = 5;
const METERED_TICKS: usize = 20;
const SPIKE_CONNECTIONS: u16 = 100;

/// How many ticks are timed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Length {
    pub(crate) ticks: usize,
    /// With fewer than `ticks`, Legacy stops after these. With 0 it does not start.
    pub(crate) legacy_ticks: usize,
    /// Whether the slow contenders run unasked. In a tiny world they cost little, and any library
    /// may be the fastest.
    pub(crate) is_tiny: bool,
}

impl Length {
    /// Keeps a plain run within five minutes. Where views travel, a run is long enough for each
    /// to search for new cells, so that the mean includes that work.
    pub(crate) fn of_scene(name: &str) -> Self {
        let (ticks, legacy_ticks) = match name {
            "small" | "players" => (2000, 2000),
            "royale" | "cars" => (300, 100),
            "battle" | "rules" => (200, 20),
            "crowd" | "plaza" => (100, 10),
            "mmo" => (100, 3),
            "stirring" => (50, 0),
            _ => (100, 0),
        };
        Self { ticks, legacy_ticks, is_tiny: matches!(name, "small" | "players") }
    }

    /// All that a trace has to spare. A short one is timed as far as it goes.
    pub(crate) fn of_trace(tick_count: u64) -> Self {
        let untimed = MAX_WARM_UP + REPORT_DELAY + METERED_TICKS;
        let ticks = (tick_count as usize).saturating_sub(untimed).max(TURNS);
        Self { ticks, legacy_ticks: ticks, is_tiny: false }
    }

    /// Times `ticks` of every case that would run at all.
    pub(crate) fn exactly(self, ticks: usize) -> Self {
        Self { ticks, legacy_ticks: if self.legacy_ticks == 0 { 0 } else { ticks }, ..self }
    }

    pub(crate) fn of(self, case: &Case) -> usize {
        if case.contender == LEGACY { self.legacy_ticks } else { self.ticks }
    }
}

/// Measures each case on a feed of its own. Fails if two that should agree do not.
pub(crate) fn race<'a>(
    cases: &[Case],
    length: Length,
    feed: impl Fn() -> Box<dyn Feed + 'a>,
) -> anyhow::Result<Vec<Readings>> {
    let mut runners: Vec<_> = cases.iter().map(|&case| Runner::new(case, feed())).collect();
    warm_up(&mut runners);
    let turn = length.ticks.div_ceil(TURNS).max(MIN_TURN);
    for done in (0..length.ticks).step_by(turn) {
        for runner in &mut runners {
            runner.time(length.of(&runner.readings().case).saturating_sub(done).min(turn));
        }
    }
    for runner in &mut runners {
        if length.of(&runner.readings().case) == length.ticks {
            runner.count_allocations(METERED_TICKS);
            runner.time_spikes(SPIKE_CONNECTIONS);
        }
    }
    let readings: Vec<_> = runners.into_iter().map(Runner::finish).collect();
    if readings.iter().any(|readings| readings.times.is_empty()) {
        bail!("it ends before the first spawns have gone out, so there is nothing to time");
    }
    check_agreement(&readings)?;
    Ok(readings)
}

/// Plays until the first spawns have gone out for all, so that all are timed on the same ticks.
fn warm_up(runners: &mut [Runner]) {
    let mut ticks = MIN_WARM_UP;
    for runner in runners.iter_mut() {
        runner.skip_to(ticks);
        while ticks < MAX_WARM_UP && !runner.has_caught_up() {
            ticks += 1;
            runner.skip_to(ticks);
        }
    }
    // The reports of the last spawns are still on their way, and are no part of a steady tick.
    ticks += REPORT_DELAY;
    for runner in runners {
        runner.skip_to(ticks);
    }
}

fn check_agreement(all: &[Readings]) -> anyhow::Result<()> {
    for (index, a) in all.iter().enumerate() {
        for b in all[..index].iter().filter(|b| b.case.must_agree_with(&a.case)) {
            if let Some(tick) = a.checksums.iter().zip(&b.checksums).position(|(a, b)| a != b) {
                let [a, b] = [a.case, b.case];
                let name = |case: Case| format!("{} (threads: {})", case.contender, case.threads);
                let job = a.job.name();
                let tick = tick + 1;
                bail!("the {job} checksums of {} and {} differ on tick {tick}", name(b), name(a));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use relevancy_sim::scene::Scene;

    use super::*;
    use crate::feed::SceneFeed;

    #[test]
    fn differing_output_fails_the_race() {
        let divisor = Cell::new(0);
        let another_scene_each_time = || -> Box<dyn Feed> {
            divisor.set(divisor.get() + 1);
            Box::new(SceneFeed::new(&Scene::named("small").unwrap().scaled_down(divisor.get())))
        };
        let length = Length::of_scene("small").exactly(1);
        let error = race(&Case::all()[..2], length, another_scene_each_time).unwrap_err();
        assert!(error.to_string().ends_with("differ on tick 1"), "{error}");
    }
}
