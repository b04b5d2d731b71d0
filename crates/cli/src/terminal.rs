//! What goes to standard error, and keeping the user's text from acting on a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

/// A run shorter than this shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

/// Escapes control characters, line ends included, and those that reorder text.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Writes `label: message` to standard error.
pub(crate) fn print_labeled(label: &str, message: &str) {
    print_line(&format!("{label}: {message}"));
}

/// Writes one line to standard error.
pub(crate) fn print_line(line: &str) {
    // With standard error closed, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Prints the library's warnings, or whatever `RUST_LOG` asks for.
pub(crate) fn start_tracing() {
    let mut filter = Targets::new().with_default(LevelFilter::WARN);
    let asked = std::env::var("RUST_LOG").unwrap_or_default();
    if !asked.is_empty() {
        match asked.parse() {
            Ok(targets) => filter = targets,
            Err(error) => print_labeled("warning", &format!("RUST_LOG: {error}")),
        }
    }
    let format = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_ansi(false);
    let format = format.with_span_events(FmtSpan::CLOSE).log_internal_errors(false);
    tracing_subscriber::registry().with(format).with(filter).init();
}

/// Counts ticks on standard error, if that is a terminal and the run is long.
pub(crate) struct Progress {
    /// Absent if it is never to be shown.
    began: Option<Instant>,
    length: Option<u64>,
    ticks: u64,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new(length: Option<u64>) -> Self {
        Self { began: io::stderr().is_terminal().then(Instant::now), length, ticks: 0, bar: None }
    }

    pub(crate) fn tick(&mut self) {
        self.ticks += 1;
        if self.began.is_some_and(|began| began.elapsed() > PROGRESS_DELAY) {
            self.bar.get_or_insert_with(|| new_bar(self.length)).set_position(self.ticks);
        }
    }

    /// Makes room for a message. The next tick draws the bar again.
    pub(crate) fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    pub(crate) fn hide(&mut self) {
        self.began = None;
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

fn new_bar(length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{wide_bar} tick {pos} of {len}"),
        None => (ProgressBar::no_length(), "{spinner} tick {pos}"),
    };
    bar.with_style(ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()))
}
