//! Gets past the titles, comments and blank lines around a table's header.

use std::io::Read;

use super::advice::BY_NUMBER;
use super::header::Header;
use super::{Options, TraceError, numbered};
use crate::text::Lines;

/// How much text may come before the first row, so that a file with no header fails soon.
pub(super) const MAX_PREAMBLE_BYTES: usize = 256 << 10;
/// What spreadsheets put in a cell they could not fill. A line that starts so is no comment.
pub(super) const CELL_ERRORS: &[&str] =
    &["#N/A", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NAME?", "#NULL!"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LineKind {
    /// Also a row of bare separators, a rule of dashes and a Markdown fence.
    Blank,
    Comment,
    /// Perhaps a row whose first cell starts with `#`.
    CommentOrRow,
    Row,
}

impl LineKind {
    pub(crate) fn of(line: &str) -> Self {
        let line = line.trim();
        let is_fence = |rest: &str| rest.chars().all(|c| c.is_ascii_alphabetic());
        if line.chars().all(|c| c.is_whitespace() || ",;|-=".contains(c))
            || line.strip_prefix("```").is_some_and(is_fence)
        {
            Self::Blank
        } else if !line.starts_with('#') || CELL_ERRORS.iter().any(|e| line.starts_with(e)) {
            Self::Row
        } else if line.starts_with("# ") || !has_digit(line) {
            Self::Comment
        } else {
            Self::CommentOrRow
        }
    }
}

/// The line most like a header so far.
struct Candidate {
    header: Header,
    kind: LineKind,
}

impl Candidate {
    /// A title can mention every field too, so a later line may still be the real header.
    fn gives_way_to(&self, later: &Self, text: &str) -> bool {
        if !self.header.is_complete() {
            later.header.fields_found() > self.header.fields_found()
        } else if later.kind == LineKind::Row {
            later.header.is_complete() || (later.header.fields_found() > 1 && !has_digit(text))
        } else {
            later.header.is_complete() && self.kind != LineKind::Row
        }
    }

    fn is_followed_by_data(&self, kind: LineKind) -> bool {
        self.header.is_complete() && kind != LineKind::Comment
    }
}

/// A table's header, and the line where its rows may start.
pub(super) struct Start {
    pub(super) header: Header,
    pub(super) line: u64,
    pub(super) text: String,
}

/// What a header with unknown names is known by: its place above the first row of numbers.
#[derive(Default)]
struct FirstRow {
    above: Vec<(u64, String)>,
    row: Option<Header>,
}

impl FirstRow {
    fn note(&mut self, text: &str, line: u64, options: &Options) {
        if self.row.is_none() {
            let is_row = LineKind::of(text) == LineKind::Row;
            self.row = Header::guess(text, line, options).filter(|it| is_row && it.is_data());
            if self.row.is_none() {
                self.above.push((line, text.to_owned()));
            }
        }
    }

    /// The nearest line above it that has as many cells.
    fn header(&self, options: &Options) -> Option<Header> {
        let width = self.row.as_ref()?.titles.len();
        let lines = self.above.iter().rev();
        let mut headers = lines.filter_map(|(line, text)| Header::guess(text, *line, options));
        headers.find(|header| header.titles.len() == width)
    }
}

pub(super) fn find_start(
    lines: &mut Lines<impl Read>,
    options: &Options,
) -> Result<Start, TraceError> {
    if let Some(numeric) = options.columns.numeric_places() {
        return numbered::find_start(lines, options, numeric);
    }
    let mut best: Option<Candidate> = None;
    let mut first_row = FirstRow::default();
    let mut bytes = 0;
    while let Some(line) = lines.next_line()? {
        let text = line.text();
        let kind = LineKind::of(text);
        if kind == LineKind::Blank {
            continue;
        }
        bytes += text.len();
        let header = if bytes <= MAX_PREAMBLE_BYTES {
            first_row.note(text, line.number(), options);
            Header::guess(text, line.number(), options)
        } else {
            None
        };
        if let Some(later) = header.map(|header| Candidate { header, kind })
            && best.as_ref().is_none_or(|old| old.gives_way_to(&later, text))
        {
            best = Some(later);
        } else if let Some(found) = best.take_if(|old| old.is_followed_by_data(kind)) {
            return Ok(Start { header: found.header, line: line.number(), text: text.to_owned() });
        } else if bytes > MAX_PREAMBLE_BYTES && kind == LineKind::Row {
            break;
        }
    }
    let named = best.map(|old| old.header).filter(|it| it.fields_found() > 1 && !it.is_data());
    Err(match (named.or_else(|| first_row.header(options)), first_row.row) {
        (Some(header), _) => {
            header.validate(&options.columns).err().unwrap_or_else(|| no_rows(&header))
        }
        (None, Some(row)) => {
            TraceError::at(row.line, format!("this row has no header above it; {BY_NUMBER}"))
        }
        (None, None) if bytes == 0 => TraceError::new("the file is empty"),
        (None, None) => TraceError::new(format!(
            "found no header that names id, x, y and time or frame; add one, \
             give the separator with --delimiter, or {BY_NUMBER}"
        )),
    })
}

pub(super) fn no_rows(header: &Header) -> TraceError {
    TraceError::at(header.line, "the table has a header but no rows")
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
