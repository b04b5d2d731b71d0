//! Movement traces: tables of who was where and when, played back tick by tick.
//!
//! ```
//! use relevancy_sim::trace::{Options, Trace};
//!
//! let table = "time;id;x;y\n0;ann;0;0\n1;ann;2,5;0\n";
//! let options = Options::default().tick_rate(2.0).scale(100.0);
//! let trace = Trace::read(table.as_bytes(), &options)?;
//! assert_eq!((trace.tracks()[0].name(), trace.tick_count()), ("ann", 3));
//!
//! let mut playback = trace.play();
//! assert_eq!(playback.next_step().unwrap().appeared()[0].position, [0.0, 0.0, 0.0]);
//! assert_eq!(playback.next_step().unwrap().moved()[0].position, [125.0, 0.0, 0.0]);
//! # Ok::<(), relevancy_sim::trace::TraceError>(())
//! ```

mod advice;
mod axes;
mod cells;
mod clock;
mod columns;
mod error;
mod header;
mod number;
mod numbered;
mod options;
mod pairs;
mod playback;
mod preamble;
mod table;
mod track;
mod warnings;

use std::borrow::Cow;
use std::io::Read;

use glam::Vec3;

pub(crate) use cells::Cells;
pub use columns::Columns;
pub use error::TraceError;
pub(crate) use error::quoted;
pub(crate) use number::Numbers;
pub use options::{Decimal, Delimiter, Options, TimeUnit};
pub use playback::{Playback, Step};
pub(crate) use preamble::LineKind;
pub use track::Track;

use crate::text::Lines;
use clock::Clock;
use table::Table;

/// Whether `lines` holds a trace rather than a log in JSON Lines. Consumes nothing.
///
/// A log opens with `{`, after any blank lines and `#` comments. A file with nothing else, or
/// one that is not text, counts as a log, and reading it reports what is wrong.
pub(crate) fn is_trace(lines: &mut Lines<impl Read>) -> bool {
    lines.peek_content().is_some_and(|first| first != '{')
}

/// A whole trace, checked and ready to play.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    tracks: Vec<Track>,
    interpolates: bool,
    warnings: Vec<String>,
}

impl Trace {
    /// Reads a table to its end. Every fault is found here, so playing cannot fail.
    pub fn read(source: impl Read, options: &Options) -> Result<Self, TraceError> {
        Self::read_lines(Lines::new(source), options)
    }

    pub(crate) fn read_lines(
        lines: Lines<impl Read>,
        options: &Options,
    ) -> Result<Self, TraceError> {
        options.validate()?;
        let table = Table::read(lines, options)?;
        let clock = Clock::new(&table, options)?;
        let tracks = track::collect(&table, &clock, options)?;
        clock.refuse_excess(&table, &tracks)?;
        pairs::refuse_excess(&tracks, table.rows.len(), options)?;
        Ok(Self { tracks, interpolates: clock.is_continuous(), warnings: warnings::find(&table) })
    }

    /// One track for each id, in order of first sample and then of name, whatever the order of
    /// the rows. The ids in a [`Step`] index this list.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The classes in use, sorted.
    pub fn classes(&self) -> Vec<&str> {
        let mut classes: Vec<_> = self.tracks.iter().map(Track::class).collect();
        classes.sort_unstable();
        classes.dedup();
        classes
    }

    /// How many steps a playback has.
    pub fn tick_count(&self) -> u64 {
        self.tracks.iter().map(|track| track.last_tick() + 1).max().unwrap_or(0)
    }

    /// The diagonal of the box around every position. No two ids are ever farther apart.
    pub(crate) fn extent(&self) -> f32 {
        let samples = self.tracks.iter().flat_map(|track| &track.samples);
        let positions = samples.map(|sample| Vec3::from(sample.position));
        let (low, high) =
            positions.fold((Vec3::MAX, Vec3::MIN), |(low, high), it| (low.min(it), high.max(it)));
        low.distance(high)
    }

    /// Things that were read as written but look like mistakes. Show them to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Starts a playback.
    pub fn play(&self) -> Playback<'_> {
        Playback::new(Cow::Borrowed(self))
    }

    pub(crate) fn into_playback(self) -> Playback<'static> {
        Playback::new(Cow::Owned(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_told_from_a_trace_without_consuming_it() {
        let comments = "# a long story {\n".repeat(5_000);
        for (text, expected) in [
            ("time,id,x,y\n0,a,1,2\n", true),
            ("# time id x y\n0 a 1 2", true),
            ("\n {\"op\":\"tick\"}", false),
            (&format!("{comments}{{}}"), false),
            ("# only this", false),
        ] {
            let mut lines = Lines::new(text.as_bytes());
            assert_eq!(is_trace(&mut lines), expected);
            assert_eq!(lines.next_line().unwrap().map(|line| line.text()), text.lines().next());
        }
    }
}
