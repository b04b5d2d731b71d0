//! What each driver is meant to reach, and whether it did.

use std::fmt;

use relevancy_sim::scene::Scene;

use super::table::table;
use super::{Row, fastest_library, figure};
use crate::case::DRIVERS;
use crate::job::Job::{self, Acked, Full, Scope};
use Bound::{AtLeast, AtMost};
use Measure::{AckedOverFull, Heap, SecondThread, TimeOver, VersusLibrary};

/// Each target, with the scenes that it holds on.
fn all() -> Vec<(Measure, Vec<&'static str>, Bound)> {
    vec![
        (AckedOverFull, crate::scenes().map(Scene::name).collect(), AtMost(1.3)),
        (VersusLibrary(Scope), vec!["royale", "mmo", "planet"], AtLeast(4.5)),
        (VersusLibrary(Scope), vec!["cars", "battle"], AtLeast(3.0)),
        (VersusLibrary(Scope), vec!["crowd"], AtLeast(6.0)),
        (VersusLibrary(Scope), vec!["plaza"], AtLeast(5.0)),
        (VersusLibrary(Scope), vec!["players"], AtLeast(1.0)),
        (VersusLibrary(Full), vec!["royale", "cars", "mmo", "planet", "battle"], AtLeast(1.0)),
        (VersusLibrary(Full), vec!["crowd", "plaza"], AtLeast(1.0)),
        (TimeOver("planet"), vec!["stirring"], AtMost(0.02)),
        (TimeOver("royale"), vec!["royale-x10"], AtMost(20.0)),
        (SecondThread, vec!["crowd", "planet"], AtLeast(1.5)),
        (Heap, vec!["planet"], AtMost(200.0)),
        (Heap, vec!["crowd"], AtMost(128.0)),
    ]
}

#[derive(Clone, Copy)]
enum Measure {
    AckedOverFull,
    VersusLibrary(Job),
    TimeOver(&'static str),
    SecondThread,
    Heap,
}

impl Measure {
    /// `None` if something that it needs was not run.
    fn take(self, rows: &[Row], scene: &str, driver: &str) -> Option<f64> {
        let find = |scene: &str, contender: &str, job, threads| {
            let wanted = (scene, contender, job, threads);
            rows.iter().find(|row| (row.scene, row.contender, row.job, row.threads) == wanted)
        };
        let own = |job| find(scene, driver, job, 1);
        let ratio = |a: &Row, b: &Row| a.mean_ms / b.mean_ms;
        Some(match self {
            AckedOverFull => ratio(own(Acked)?, own(Full)?),
            VersusLibrary(job) => ratio(fastest_library(rows, scene)?, own(job)?),
            TimeOver(other) => ratio(own(Full)?, find(other, driver, Full, 1)?),
            SecondThread => ratio(own(Full)?, find(scene, driver, Full, 2)?),
            Heap => own(Full)?.megabytes(),
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AckedOverFull => f.write_str("acked, time over that of full"),
            VersusLibrary(job) => write!(f, "{}, speed-up on the fastest library", job.name()),
            TimeOver(other) => write!(f, "full, time over that of {other}"),
            SecondThread => f.write_str("full, speed-up from a second thread"),
            Heap => f.write_str("full, heap in MB"),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

impl Bound {
    pub(crate) fn judge(self, value: f64) -> String {
        let met = match self {
            AtLeast(least) => value >= least,
            AtMost(most) => value <= most,
        };
        format!("{} {}", figure(value), if met { "   met" } else { "MISSED" })
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            AtLeast(least) => write!(f, "≥ {}", figure(least)),
            AtMost(most) => write!(f, "≤ {}", figure(most)),
        }
    }
}

/// A table of the targets that `rows` can decide, and a count of the others.
pub(crate) fn targets(rows: &[Row]) -> String {
    let mut lines = Vec::new();
    let mut undecided = 0;
    for (measure, scenes, bound) in all() {
        for scene in scenes {
            let verdicts =
                DRIVERS.map(|driver| Some(bound.judge(measure.take(rows, scene, driver)?)));
            if verdicts == [None, None] {
                undecided += 1;
                continue;
            }
            let [first, second] = verdicts.map(Option::unwrap_or_default);
            lines.push([measure.to_string(), scene.to_owned(), bound.to_string(), first, second]);
        }
    }
    let header = ["target", "scene", "goal", DRIVERS[0], DRIVERS[1]];
    let mut text = if lines.is_empty() { String::new() } else { table(&header, 2, &lines) };
    if undecided > 0 {
        text += &format!(
            "\n{undecided} targets need scenes, contenders or threads that were not run.\n"
        );
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Case;
    use crate::runner::Readings;

    /// Every case on a scene. The acked job has one slow tick, which the median would hide.
    fn rows_of(scene: &Scene) -> Vec<Row> {
        let readings = |case: Case| Readings {
            case,
            checksums: Vec::new(),
            times: vec![1.0, 1.0, if case.job == Acked { 4.0 } else { 1.0 }],
            allocations: Vec::new(),
            teleport: None,
            join: None,
            heap_bytes: 0,
        };
        Row::summarize(scene.name(), &Case::all().into_iter().map(readings).collect::<Vec<_>>())
    }

    #[test]
    fn a_whole_run_decides_every_target_by_the_mean() {
        let text = targets(&crate::scenes().flat_map(rows_of).collect::<Vec<_>>());
        assert!(!text.contains("not run"), "{text}");
        assert_eq!(text.matches("2.00 MISSED").count(), DRIVERS.len() * crate::scenes().count());
    }
}
