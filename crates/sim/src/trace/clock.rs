//! Turns times and frames into ticks, and refuses a trace that would run without end.

use super::columns::{Field, Title};
use super::error::quoted;
use super::table::{Row, Table};
use super::{Decimal, Options, TimeUnit, TraceError, Track};

/// Beyond this a frame number may have been rounded while it was read.
const MAX_FRAME: f64 = (1u64 << 53) as f64;
/// As seconds since 1970 this is past the year 5000, and as milliseconds it is 1973.
const MAX_PLAUSIBLE_SECONDS: f64 = 1e11;
/// Times that are never nearer than this may as well be milliseconds.
const SUSPICIOUS_STEP: f64 = 10.0;
/// A sample this near a tick is on it, so that times rounded by an export land where they began.
const TICK_TOLERANCE: f64 = 0.02;

const MAX_GAP_TICKS: f64 = 1e6;
const MAX_TICKS_PER_ROW: f64 = 1e3;
/// A file may play this many positions over all ids and ticks, plus the next number for each row.
const MAX_POSITIONS: f64 = 2e7;
const MAX_POSITIONS_PER_ROW: f64 = 1e4;

#[derive(Debug)]
pub(super) struct Clock {
    decimal: Decimal,
    /// The earliest time or frame.
    origin: f64,
    /// `None` if the trace counts frames.
    unit: Option<TimeUnit>,
    tick_rate: f64,
}

impl Clock {
    pub(super) fn new(table: &Table, options: &Options) -> Result<Self, TraceError> {
        let title = table.header.title(Field::When);
        let counts_frames = match options.columns.name_of(Field::When) {
            Some(_) => options.columns.counts_frames,
            None => title.is_some_and(Title::is_frame),
        };
        let unit = match title {
            Some(title) if !counts_frames => match options.time_unit {
                Some(unit) => Some(unit),
                None => Some(time_unit(title, table)?),
            },
            _ => {
                check_frames(table, options)?;
                None
            }
        };
        let origin = raw_times(table).map(|(when, _)| when).fold(f64::INFINITY, f64::min);
        Ok(Self { decimal: table.decimal, origin, unit, tick_rate: options.tick_rate })
    }

    pub(super) fn is_continuous(&self) -> bool {
        self.unit.is_some()
    }

    /// When a row was sampled, in ticks since the first sample.
    pub(super) fn tick_of(&self, row: &Row) -> f64 {
        let elapsed = row.when.value(self.decimal) - self.origin;
        let Some(unit) = self.unit else { return elapsed };
        // Whole microseconds make the result the same for any unit and origin.
        (elapsed * unit.microseconds()).round() * self.tick_rate / 1e6
    }

    /// Keeps the time that a trace takes to play in proportion to the size of its file.
    pub(super) fn refuse_excess(&self, table: &Table, tracks: &[Track]) -> Result<(), TraceError> {
        let mut moments: Vec<_> = table.rows.iter().map(|r| (self.tick_of(r), r.line)).collect();
        moments.sort_by(|a, b| a.0.total_cmp(&b.0));
        moments.dedup_by_key(|moment| moment.0);
        let gaps = moments.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[0].1, pair[1].1));
        let Some((gap, before, after)) = gaps.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Ok(());
        };
        let rows = table.rows.len() as f64;
        let ticks = moments.last().map_or(0.0, |last| last.0);
        let positions: f64 = tracks.iter().map(|t| (t.last_tick() - t.first_tick()) as f64).sum();
        let excess = if gap > MAX_GAP_TICKS {
            format!("more than {MAX_GAP_TICKS} ticks pass between line {before} and this one")
        } else if ticks > MAX_GAP_TICKS + MAX_TICKS_PER_ROW * rows
            || positions > MAX_POSITIONS + MAX_POSITIONS_PER_ROW * rows
        {
            format!(
                "{rows} rows are too few for {ticks:.0} ticks and {positions} positions; \
                 the longest gap is between line {before} and this one"
            )
        } else {
            return Ok(());
        };
        let fix = match self.unit {
            Some(_) => "check the values, and --time-unit if they are not seconds",
            None => "check the values, and use --columns time=NAME if they are times",
        };
        Err(TraceError::at(after, format!("{excess}; {fix}")))
    }
}

/// The first and last tick of a life between two moments. One that falls between two ticks gets
/// the later, so that every id is seen.
pub(super) fn ticks_between(first: f64, last: f64) -> (u64, u64) {
    let first = (first - TICK_TOLERANCE).ceil() as u64;
    (first, first.max((last + TICK_TOLERANCE) as u64))
}

/// Each row's time or frame as the file gives it, with the row's line.
fn raw_times(table: &Table) -> impl Iterator<Item = (f64, u64)> {
    table.rows.iter().map(|row| (row.when.value(table.decimal), row.line))
}

fn check_frames(table: &Table, options: &Options) -> Result<(), TraceError> {
    const AS_TIMES: &str = "if the column holds times, say so with --columns time=NAME";
    if options.time_unit.is_some() {
        let cause = format!("--time-unit does not apply to frames; {AS_TIMES}");
        return Err(TraceError::at(table.header.line, cause));
    }
    for (frame, line) in raw_times(table) {
        let fault = if frame.abs() >= MAX_FRAME {
            "is too large"
        } else if frame.fract() != 0.0 {
            "is not a whole number"
        } else {
            continue;
        };
        return Err(TraceError::at(line, format!("frame {frame:?} {fault}; {AS_TIMES}")));
    }
    Ok(())
}

fn time_unit(title: &Title, table: &Table) -> Result<TimeUnit, TraceError> {
    let doubt = match (&title.unit, title.unit_in_stem()) {
        (Some(unit), _) => match unit.parse() {
            Ok(unit) => return Ok(unit),
            Err(_) => "has an unknown unit",
        },
        (None, Some(unit)) => return Ok(unit),
        _ if raw_times(table).any(|(time, _)| time.abs() > MAX_PLAUSIBLE_SECONDS) => {
            "has values too large for seconds"
        }
        // Plain `time` is defined to be seconds. Other names only tend to be.
        _ if title.stem != "time" && has_only_long_steps(table) => {
            "may be in seconds or in milliseconds"
        }
        _ => return Ok(TimeUnit::Seconds),
    };
    let cause = format!("column {} {doubt}; give --time-unit s, ms, us or ns", quoted(&title.text));
    Err(TraceError::at(table.header.line, cause))
}

fn has_only_long_steps(table: &Table) -> bool {
    let mut samples: Vec<_> =
        table.rows.iter().map(|row| (row.id, row.when.value(table.decimal))).collect();
    samples.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    samples.dedup();
    let of_one_id = samples.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let shortest_step = of_one_id.map(|pair| pair[1].1 - pair[0].1).reduce(f64::min);
    shortest_step.is_some_and(|step| step >= SUSPICIOUS_STEP)
}
