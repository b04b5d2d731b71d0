//! Results, as JSON, tables and a chart.

mod chart;
mod summary;
mod table;
mod targets;

pub(crate) use chart::chart;
pub(crate) use summary::summary;
pub(crate) use table::scene_table;
pub(crate) use targets::{Bound, targets};

use crate::job::Job;
use crate::peers::PEERS;
use crate::runner::Readings;

/// The result of one case on one scene.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Row {
    scene: &'static str,
    contender: &'static str,
    job: Job,
    threads: usize,
    mean_ms: f64,
    median_ms: f64,
    p99_ms: f64,
    heap_bytes: usize,
    /// Over the ticks that every case which must agree with this one has played.
    checksum: String,
    timed_ticks: usize,
    teleport_ms: Option<f64>,
    join_ms: Option<f64>,
    /// The ticks on which allocations were counted. They follow the timed ones.
    metered_ticks: usize,
    ticks_without_allocation: usize,
    allocations: usize,
}

impl Row {
    pub(crate) fn summarize(scene: &'static str, all: &[Readings]) -> Vec<Self> {
        let row = |own: &Readings| {
            let rivals = all.iter().filter(|other| other.case.must_agree_with(&own.case));
            let shared = rivals.map(|other| other.checksums.len()).min().unwrap_or(0);
            let checksum = own.checksums[..shared].iter().copied().fold(0, u64::wrapping_add);
            Self {
                scene,
                contender: own.case.contender,
                job: own.case.job,
                threads: own.case.threads,
                mean_ms: mean(&own.times),
                median_ms: percentile(&own.times, 50),
                p99_ms: percentile(&own.times, 99),
                heap_bytes: own.heap_bytes,
                checksum: format!("{checksum:016x}"),
                timed_ticks: own.times.len(),
                teleport_ms: own.teleport,
                join_ms: own.join,
                metered_ticks: own.allocations.len(),
                ticks_without_allocation: own.allocations.iter().filter(|&&n| n == 0).count(),
                allocations: own.allocations.iter().sum(),
            }
        };
        all.iter().map(row).collect()
    }

    fn is_library(&self) -> bool {
        PEERS.iter().any(|peer| peer.is_library && peer.name == self.contender)
    }

    fn megabytes(&self) -> f64 {
        self.heap_bytes as f64 / 1e6
    }
}

fn fastest_library<'a>(rows: &'a [Row], scene: &str) -> Option<&'a Row> {
    let libraries = rows.iter().filter(|row| row.scene == scene && row.is_library());
    libraries.min_by(|a, b| a.mean_ms.total_cmp(&b.mean_ms))
}

/// There must be a sample.
pub(crate) fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// By nearest rank. There must be a sample.
fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * percent).div_ceil(100) - 1]
}

/// Three significant digits, or all those before the point.
pub(crate) fn figure(value: f64) -> String {
    let decimals = if value > 0.0 { (2.0 - value.log10().floor()).max(0.0) } else { 0.0 };
    format!("{value:.*}", decimals as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn means_percentiles_and_figures() {
        let samples: Vec<_> = (1..=200).rev().map(f64::from).collect();
        assert_eq!([50, 99].map(|percent| percentile(&samples, percent)), [100.0, 198.0]);
        assert_eq!(mean(&samples), 100.5);
        assert_eq!(percentile(&[7.0], 99), 7.0);
        assert_eq!([0.0, 0.004_412, 1.5, 1234.4].map(figure), ["0", "0.00441", "1.50", "1234"]);
    }
}
