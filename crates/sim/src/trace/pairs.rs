//! Refuses a trace with far more pairs of a viewer and an id than its size accounts for.
//!
//! Any pair may be in range, and then costs memory on its tick and time on each.

use super::{Options, TraceError, Track};

/// A file may have this many pairs on one tick, plus the next number for each row.
const MAX_AT_ONCE: f64 = 4e6;
const MAX_AT_ONCE_PER_ROW: f64 = 100.0;
/// Over all ticks, likewise. A row pays for 1,000 viewers over 200 ticks.
const MAX_IN_ALL: f64 = 1e9;
const MAX_IN_ALL_PER_ROW: f64 = 2e5;

pub(super) fn refuse_excess(
    tracks: &[Track],
    rows: usize,
    options: &Options,
) -> Result<(), TraceError> {
    // Each is a tick, and what it adds to the number of ids and to the number of viewers.
    let mut changes = Vec::with_capacity(2 * tracks.len());
    for track in tracks {
        let viewers = f64::from(track.is_viewer());
        changes.push((track.first_tick().min(options.max_ticks), 1.0, viewers));
        changes.push(((track.last_tick() + 1).min(options.max_ticks), -1.0, -viewers));
    }
    changes.sort_unstable_by_key(|change| change.0);

    let refuse = |pairs: f64, when: &str, fix: &str| {
        Err(TraceError::new(format!(
            "{rows} rows are too few for {pairs} pairs of a viewer and an id {when}; {fix}"
        )))
    };
    let mut ids = 0.0;
    let mut viewers = 0.0;
    let mut in_all = 0.0;
    for (&(tick, more_ids, more_viewers), &(next, ..)) in changes.iter().zip(changes.iter().skip(1))
    {
        ids += more_ids;
        viewers += more_viewers;
        let pairs = ids * viewers;
        if next > tick && pairs > MAX_AT_ONCE + MAX_AT_ONCE_PER_ROW * rows as f64 {
            return refuse(pairs, &format!("on tick {}", tick + 1), "choose fewer with --viewers");
        }
        in_all += pairs * (next - tick) as f64;
    }
    if in_all > MAX_IN_ALL + MAX_IN_ALL_PER_ROW * rows as f64 {
        return refuse(
            in_all,
            "in all",
            "play less with --viewers or --max-ticks, or check --time-unit",
        );
    }
    Ok(())
}
