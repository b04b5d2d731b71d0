//! What each driver is meant to reach, and whether it did.

use std::fmt;

use super::table::table;
use super::{Row, fastest_library, figure};
use crate::case::{DRIVERS, LEGACY};
use crate::job::Job::{self, Full, Scope};
use Bound::{AtLeast, AtMost};
use Measure::{Allocations, Heap, SecondThread, TimeOver, VersusLibrary, VersusPeer};

const TARGETS: &[(Measure, &[&str], Bound)] = &[
    (VersusLibrary(Scope), &["small"], AtLeast(2.0)),
    (VersusLibrary(Scope), &["royale", "mmo", "planet", "battle"], AtLeast(4.0)),
    (VersusLibrary(Scope), &["crowd"], AtLeast(7.0)),
    (VersusPeer("grid-packed"), &["royale", "mmo", "crowd", "planet"], AtLeast(2.5)),
    (VersusPeer(LEGACY), &["royale"], AtLeast(44.0)),
    (VersusLibrary(Full), &["royale", "mmo", "crowd", "planet", "battle"], AtLeast(1.0)),
    (TimeOver("battle"), &["rules"], AtMost(2.0)),
    (TimeOver("planet"), &["idle"], AtMost(0.02)),
    (TimeOver("royale"), &["royale-x10"], AtMost(20.0)),
    (SecondThread, &["crowd", "planet"], AtLeast(1.5)),
    (SecondThread, &["small"], AtLeast(1.0 / 1.1)),
    (Heap, &["planet"], AtMost(200.0)),
    (Heap, &["crowd"], AtMost(128.0)),
    (Allocations, EVERY_SCENE, AtMost(0.0)),
];

const EVERY_SCENE: &[&str] =
    &["small", "royale", "mmo", "crowd", "planet", "battle", "rules", "idle", "royale-x10"];

#[derive(Clone, Copy)]
enum Measure {
    VersusLibrary(Job),
    VersusPeer(&'static str),
    TimeOver(&'static str),
    SecondThread,
    Heap,
    Allocations,
}

impl Measure {
    /// `None` if something that it needs was not run.
    fn take(self, rows: &[Row], scene: &str, driver: &str) -> Option<f64> {
        let find = |scene: &str, contender: &str, job, threads| {
            let wanted = (scene, contender, job, threads);
            rows.iter().find(|row| (row.scene, row.contender, row.job, row.threads) == wanted)
        };
        let own = |job| find(scene, driver, job, 1);
        let ratio = |a: &Row, b: &Row| a.median_ms / b.median_ms;
        Some(match self {
            VersusLibrary(job) => ratio(fastest_library(rows, scene)?, own(job)?),
            VersusPeer(peer) => ratio(find(scene, peer, Scope, 1)?, own(Scope)?),
            TimeOver(other) => ratio(own(Full)?, find(other, driver, Full, 1)?),
            SecondThread => ratio(own(Full)?, find(scene, driver, Full, 2)?),
            Heap => own(Full)?.megabytes(),
            Allocations => {
                own(Full).map(|row| row.allocations as f64 / row.metered_ticks as f64)?
            }
        })
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            VersusLibrary(job) => write!(f, "{}, speed-up on the fastest library", job.name()),
            VersusPeer(peer) => write!(f, "scope, speed-up on {peer}"),
            TimeOver(other) => write!(f, "full, time over that of {other}"),
            SecondThread => f.write_str("full, speed-up from a second thread"),
            Heap => f.write_str("full, heap in MB"),
            Allocations => f.write_str("full, allocations a tick"),
        }
    }
}

#[derive(Clone, Copy)]
enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

impl Bound {
    fn judge(self, value: f64) -> String {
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
    for &(measure, scenes, bound) in TARGETS {
        for &scene in scenes {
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
    let mut text = if lines.is_empty() { String::new() } else { table(header, 2, &lines) };
    if undecided > 0 {
        text += &format!("\n{undecided} targets need scenes or contenders that were not run.\n");
    }
    text
}
