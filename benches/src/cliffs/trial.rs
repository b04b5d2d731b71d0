//! One run of a cliff or of its control, and what it cost.

use std::time::Instant;

use relevancy::{DriverKind, Replicator};

use crate::heap::Meter;
use crate::report::mean;

/// What to play.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub(super) driver: DriverKind,
    pub(super) size: usize,
    pub(super) is_control: bool,
}

/// Times one lap after another. The first includes building the world.
pub(super) struct Stopwatch {
    lap_start: Instant,
    laps_ms: Vec<f64>,
}

impl Stopwatch {
    pub(super) fn start() -> Self {
        Self { lap_start: Instant::now(), laps_ms: Vec::new() }
    }

    /// Leaves the time since the last lap out of the next.
    pub(super) fn restart_lap(&mut self) {
        self.lap_start = Instant::now();
    }

    pub(super) fn end_lap(&mut self) {
        self.laps_ms.push(self.lap_start.elapsed().as_secs_f64() * 1e3);
        self.restart_lap();
    }
}

/// A trial that has been played for two laps or more.
pub(super) struct Played {
    pub(super) net: Replicator,
    pub(super) stopwatch: Stopwatch,
}

#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// The mean of the laps after the first.
    pub(super) tick_ms: f64,
    pub(super) whole_ms: f64,
    /// At the end of the run.
    pub(super) heap_megabytes: f64,
    /// The sum over all connections, at the end of the run.
    pub(super) objects_in_scope: usize,
}

impl Played {
    /// In the order of connecting.
    pub(super) fn scope_sizes(&self) -> Vec<usize> {
        let connections = self.net.world().connections();
        connections.map(|each| self.net.scope(each.id()).map_or(0, Iterator::count)).collect()
    }

    /// The heap is what dropping the replicator frees, so no meter runs while it is timed.
    pub(super) fn into_cost(self) -> Cost {
        let objects_in_scope = self.scope_sizes().iter().sum();
        let meter = Meter::start();
        drop(self.net);
        let laps = &self.stopwatch.laps_ms;
        Cost {
            tick_ms: mean(&laps[1..]),
            whole_ms: laps.iter().sum(),
            heap_megabytes: -meter.live_bytes() as f64 / 1e6,
            objects_in_scope,
        }
    }
}
