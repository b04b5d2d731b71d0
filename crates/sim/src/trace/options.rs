//! How to read a trace.

use std::str::FromStr;

use relevancy::UpAxis;

use super::{Columns, TraceError};

/// How to read a trace. What is not set is worked out from the file.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) scale: f64,
    pub(super) tick_rate: f64,
    pub(super) viewers: usize,
    pub(super) up_axis: UpAxis,
    pub(super) delimiter: Option<Delimiter>,
    pub(super) decimal: Option<Decimal>,
    pub(super) time_unit: Option<TimeUnit>,
    pub(super) columns: Columns,
    /// The ticks after these will not be played, and so cost nothing.
    pub(crate) max_ticks: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scale: 1.0,
            tick_rate: 30.0,
            viewers: usize::MAX,
            up_axis: UpAxis::Z,
            delimiter: None,
            decimal: None,
            time_unit: None,
            columns: Columns::default(),
            max_ticks: u64::MAX,
        }
    }
}

impl Options {
    /// Multiplies every coordinate. Default 1.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Ticks a second, for a trace with times. Default 30.
    pub fn tick_rate(self, tick_rate: f64) -> Self {
        Self { tick_rate, ..self }
    }

    /// Makes viewers of only the first `viewers` ids in the file. By default all are.
    pub fn viewers(self, viewers: usize) -> Self {
        Self { viewers, ..self }
    }

    /// Default `Z`, which puts a position without z at `[x, y, 0]`. `Y` puts it at `[x, 0, y]`.
    pub fn up_axis(self, up_axis: UpAxis) -> Self {
        Self { up_axis, ..self }
    }

    /// What separates cells: `--delimiter`.
    pub fn delimiter(self, delimiter: impl Into<Option<Delimiter>>) -> Self {
        Self { delimiter: delimiter.into(), ..self }
    }

    /// The decimal mark: `--decimal`.
    pub fn decimal(self, decimal: impl Into<Option<Decimal>>) -> Self {
        Self { decimal: decimal.into(), ..self }
    }

    /// The unit of the time column: `--time-unit`.
    pub fn time_unit(self, time_unit: impl Into<Option<TimeUnit>>) -> Self {
        Self { time_unit: time_unit.into(), ..self }
    }

    /// Which column holds what: `--columns`.
    pub fn columns(self, columns: impl Into<Option<Columns>>) -> Self {
        Self { columns: columns.into().unwrap_or_default(), ..self }
    }

    /// The delimiters to try, the likeliest first.
    pub(super) fn delimiters(&self) -> &[Delimiter] {
        self.delimiter.as_ref().map_or(&Delimiter::USUAL[..], std::slice::from_ref)
    }

    pub(super) fn validate(&self) -> Result<(), TraceError> {
        for (name, value) in [("--scale", self.scale), ("the tick rate", self.tick_rate)] {
            if !(value.is_finite() && value > 0.0) {
                let cause = format!("{name} must be a finite number above 0, not {value}");
                return Err(TraceError::new(cause));
            }
        }
        Ok(())
    }
}

/// What separates cells. Parses from `comma`, `semicolon`, `tab`, `space` or any one character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub(super) char);

impl Delimiter {
    pub(super) const SEMICOLON: Self = Self(';');
    /// Stands for any run of spaces and tabs.
    pub(super) const SPACES: Self = Self(' ');
    pub(crate) const USUAL: [Self; 5] =
        [Self('\t'), Self::SEMICOLON, Self(','), Self('|'), Self::SPACES];
}

impl FromStr for Delimiter {
    type Err = TraceError;

    fn from_str(text: &str) -> Result<Self, TraceError> {
        match (text.to_ascii_lowercase().as_str(), text.parse::<char>()) {
            ("comma", _) => Ok(Self(',')),
            ("semicolon", _) => Ok(Self::SEMICOLON),
            ("tab" | "\\t", _) => Ok(Self('\t')),
            ("space" | "spaces", _) => Ok(Self::SPACES),
            (_, Ok(c)) if !c.is_alphanumeric() && !"\"\r\n.-+#".contains(c) => Ok(Self(c)),
            _ => Err(TraceError::new(
                "--delimiter takes comma, semicolon, tab, space or a character such as |",
            )),
        }
    }
}

/// The decimal mark. Parses from `point`, `comma` or the mark itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decimal {
    /// As in `1,234.5`.
    Point,
    /// As in `1.234,5`.
    Comma,
}

impl FromStr for Decimal {
    type Err = TraceError;

    fn from_str(text: &str) -> Result<Self, TraceError> {
        match text.to_ascii_lowercase().as_str() {
            "point" | "dot" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err(TraceError::new("--decimal takes point or comma")),
        }
    }
}

/// The unit of a time column. Parses from `s`, `ms`, `us`, `ns` or the whole word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TimeUnit {
    /// `s`.
    Seconds,
    /// `ms`.
    Milliseconds,
    /// `us`.
    Microseconds,
    /// `ns`.
    Nanoseconds,
}

impl TimeUnit {
    pub(super) fn microseconds(self) -> f64 {
        match self {
            Self::Seconds => 1e6,
            Self::Milliseconds => 1e3,
            Self::Microseconds => 1.0,
            Self::Nanoseconds => 1e-3,
        }
    }
}

impl FromStr for TimeUnit {
    type Err = TraceError;

    fn from_str(text: &str) -> Result<Self, TraceError> {
        match text.to_ascii_lowercase().as_str() {
            "s" | "sec" | "secs" | "seconds" => Ok(Self::Seconds),
            "ms" | "msec" | "millis" | "milliseconds" => Ok(Self::Milliseconds),
            "us" | "μs" | "usec" | "micros" | "microseconds" => Ok(Self::Microseconds),
            "ns" | "nsec" | "nanos" | "nanoseconds" => Ok(Self::Nanoseconds),
            _ => Err(TraceError::new("--time-unit takes s, ms, us or ns")),
        }
    }
}
