//! Reads numbers with either decimal mark, and never guesses which one a file uses.

use std::borrow::Cow;

use super::error::quoted;
use super::{Decimal, Delimiter, TraceError};

const GROUP_SPACES: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// A cell's value, which may depend on the rest of the file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Number {
    value: f64,
    /// The mark in a cell such as `1.234`, if `value` is right only when that is the decimal mark.
    doubt: Option<Decimal>,
}

impl Number {
    /// The value in a file that uses this decimal mark.
    pub(crate) fn value(self, decimal: Decimal) -> f64 {
        match self.doubt {
            // The cell's mark separates thousands after all, and exactly three digits follow it.
            Some(mark) if mark != decimal => (self.value * 1000.0).round(),
            _ => self.value,
        }
    }
}

/// Parses cells, and gathers what they show about the decimal mark.
#[derive(Debug, Default)]
pub(crate) struct Numbers {
    chosen: Option<Decimal>,
    /// For each mark, the first cell that reads only with it.
    proofs: [Option<Example>; 2],
    /// For each mark, the first cell in which it may also separate thousands.
    doubts: [Option<Example>; 2],
    /// Whether some cell surely separates thousands.
    has_groups: bool,
}

#[derive(Debug)]
struct Example {
    line: u64,
    text: String,
}

impl Numbers {
    pub(crate) fn new(chosen: Option<Decimal>) -> Self {
        Self { chosen, ..Self::default() }
    }

    pub(super) fn is_number(text: &str) -> bool {
        parse(text, Decimal::Point).or_else(|| parse(text, Decimal::Comma)).is_some()
    }

    /// The error says what the cell is instead of a number.
    pub(crate) fn parse(&mut self, text: &str, line: u64) -> Result<Number, &'static str> {
        let read = |mark| parse(text, mark).filter(|_| self.chosen.is_none_or(|c| c == mark));
        let example = || Example { line, text: quoted(text) };
        let (value, mark) = match (read(Decimal::Point), read(Decimal::Comma)) {
            (None, None) => return Err(diagnose(text)),
            (Some(point), Some(comma)) if point == comma => {
                return Ok(Number { value: point, doubt: None });
            }
            (Some(point), Some(comma)) => {
                let (value, mark) = if text.contains('.') {
                    (point, Decimal::Point)
                } else {
                    (comma, Decimal::Comma)
                };
                self.doubts[mark as usize].get_or_insert_with(example);
                return Ok(Number { value, doubt: Some(mark) });
            }
            (Some(value), None) => (value, Decimal::Point),
            (None, Some(value)) => (value, Decimal::Comma),
        };
        self.proofs[mark as usize].get_or_insert_with(example);
        self.has_groups |= text.contains(marks(mark).1);
        Ok(Number { value, doubt: None })
    }

    /// The file's decimal mark, once every cell has been parsed.
    pub(crate) fn decimal(&self, delimiter: Delimiter) -> Result<Decimal, TraceError> {
        let decimal = match &self.proofs {
            [Some(point), Some(comma)] => return Err(mixed_marks(point, comma)),
            [Some(_), None] => Decimal::Point,
            [None, Some(_)] => Decimal::Comma,
            [None, None] if delimiter == Delimiter::SEMICOLON => Decimal::Comma,
            [None, None] => Decimal::Point,
        };
        let other = match decimal {
            Decimal::Point => Decimal::Comma,
            Decimal::Comma => Decimal::Point,
        };
        match &self.doubts[other as usize] {
            Some(Example { line, text }) if !self.has_groups => Err(TraceError::at(
                *line,
                format!(
                    "{text} may have a decimal mark or a thousands mark; \
                     choose with --decimal point or --decimal comma"
                ),
            )),
            _ => Ok(decimal),
        }
    }
}

fn mixed_marks(point: &Example, comma: &Example) -> TraceError {
    let cause = format!(
        "{} has a decimal comma, but {} on line {} has a decimal point; use one mark throughout",
        comma.text, point.text, point.line
    );
    TraceError::at(comma.line, cause)
}

/// The decimal mark and the thousands mark.
fn marks(decimal: Decimal) -> (char, char) {
    match decimal {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
    }
}

fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    let (point, group) = marks(decimal);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || (c == '.' && c == point);
    let plain: Cow<str> = if text.chars().all(is_plain) {
        text.into()
    } else {
        let text = text.replace('−', "-");
        let digits = text.trim_start_matches(['-', '+']);
        let (whole, rest) = digits.split_at(digits.find([point, 'e', 'E']).unwrap_or(digits.len()));
        if rest.contains(['e', 'E']) && whole.contains(group) {
            return None;
        }
        let sign = &text[..text.len() - digits.len()];
        let whole = ungroup(whole, group)?;
        format!("{sign}{whole}{}", rest.replacen(point, ".", 1)).into()
    };
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Removes thousands marks, if they stand where they should.
fn ungroup(whole: &str, mark: char) -> Option<String> {
    let groups: Vec<_> = whole.split(|c| c == mark || GROUP_SPACES.contains(&c)).collect();
    let (first, rest) = groups.split_first()?;
    let first_is_valid = (1..=3).contains(&first.len()) && !first.starts_with('0');
    let is_grouped = first_is_valid && rest.iter().all(|group| group.len() == 3);
    (rest.is_empty() || is_grouped).then(|| groups.concat())
}

fn diagnose(text: &str) -> &'static str {
    if text.parse::<f64>().is_ok_and(|value| !value.is_finite()) {
        "is not a finite number"
    } else if Numbers::is_number(text) {
        "is not a number with the mark that --decimal gives"
    } else if text.contains(':') || text.matches(['-', '/']).count() > 1 {
        "is a date or a clock time; export it as a number, or pick another with --columns"
    } else if text.trim_matches(['(', ')', '[', ']']).parse::<super::TimeUnit>().is_ok() {
        "is not a number; remove the row of units, and give the unit with --time-unit"
    } else {
        "is not a number"
    }
}
