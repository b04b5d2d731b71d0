//! Gets past the titles, comments and blank lines around a table's header.

use std::io::Read;

use super::header::Header;
use super::{Options, TraceError};
use crate::text::Lines;

/// How much text may come before the first row, so that a file with no header fails soon.
const MAX_PREAMBLE_BYTES: usize = 256 << 10;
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

/// Finds the header, and returns it with the number and text of the line where data may start.
pub(super) fn find_header(
    lines: &mut Lines<impl Read>,
    options: &Options,
) -> Result<(Header, u64, String), TraceError> {
    let mut best: Option<Candidate> = None;
    let mut bytes = 0;
    while let Some(line) = lines.next_line()? {
        let text = line.text();
        let kind = LineKind::of(text);
        if kind == LineKind::Blank {
            continue;
        }
        bytes += text.len();
        let header = if bytes <= MAX_PREAMBLE_BYTES {
            Header::guess(text, line.number(), options)
        } else {
            None
        };
        if let Some(later) = header.map(|header| Candidate { header, kind })
            && best.as_ref().is_none_or(|old| old.gives_way_to(&later, text))
        {
            best = Some(later);
        } else if let Some(found) = best.take_if(|old| old.is_followed_by_data(kind)) {
            return Ok((found.header, line.number(), text.to_owned()));
        } else if bytes > MAX_PREAMBLE_BYTES && kind == LineKind::Row {
            break;
        }
    }
    Err(match best.map(|old| old.header).filter(|header| header.fields_found() > 1) {
        Some(header) => header.validate(&options.columns).err().unwrap_or_else(|| no_rows(&header)),
        None if bytes == 0 => TraceError::new("the file is empty"),
        None => TraceError::new(
            "found no header that names id, x, y and time or frame; add one, \
             name the columns with --columns, or give the separator with --delimiter",
        ),
    })
}

pub(super) fn no_rows(header: &Header) -> TraceError {
    TraceError::at(header.line, "the table has a header but no rows")
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}
