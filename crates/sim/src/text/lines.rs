//! Splits decoded text into numbered lines.

use std::fmt;
use std::io::Read;

use super::decoder::Decoder;
use super::{MAX_LINE_BYTES, TextError, TextErrorKind};

/// Joining files leaves these at the start of later lines too.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Streams the lines of a file. It buffers, so the source need not.
///
/// Memory follows the longest line, and one over 16 MiB is refused. Every line before a fault is
/// returned before the error is, and no line after it.
pub struct Lines<R> {
    decoder: Decoder<R>,
    buffer: String,
    /// Where the next line starts in `buffer`.
    start: usize,
    lines_read: u64,
    /// Why no more text will come, until it has been reported.
    fault: Option<TextErrorKind>,
    failed: bool,
}

/// One line of a file.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    text: &'a str,
    number: u64,
    cut_short: bool,
}

impl<'a> Line<'a> {
    /// The line without its line end.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Its number, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the file ended before the line did. Many editors save whole files that way, so
    /// this explains a line that does not parse, and is no fault in itself.
    pub fn is_cut_short(&self) -> bool {
        self.cut_short
    }
}

impl<R: Read> Lines<R> {
    /// Wraps `source` without reading from it yet.
    pub fn new(source: R) -> Self {
        Self {
            decoder: Decoder::new(source),
            buffer: String::new(),
            start: 0,
            lines_read: 0,
            fault: None,
            failed: false,
        }
    }

    /// The next line, blank or not, or `None` at the end of the file.
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, TextError> {
        if self.failed {
            return Ok(None);
        }
        let line_end = self.find_ahead(|text| text.find('\n'));
        let len = line_end.unwrap_or(self.unread().len());
        let fault = match line_end {
            _ if len > MAX_LINE_BYTES => Some(TextErrorKind::LineTooLong),
            Some(_) => None,
            None => self.fault.take(),
        };
        if let Some(kind) = fault {
            self.failed = true;
            return Err(TextError { line: self.lines_read + 1, kind });
        }
        if self.unread().is_empty() {
            return Ok(None);
        }
        let text = self.buffer[self.start..][..len].trim_start_matches(BYTE_ORDER_MARK);
        self.start += len + usize::from(line_end.is_some());
        self.lines_read += 1;
        Ok(Some(Line { text, number: self.lines_read, cut_short: line_end.is_none() }))
    }

    /// The first character ahead that is neither blank nor in a `#` comment. Consumes nothing.
    pub(crate) fn peek_content(&mut self) -> Option<char> {
        let mut in_comment = false;
        let at = self.find_ahead(|text| {
            text.find(|c: char| {
                in_comment = c == '#' || (in_comment && c != '\n');
                !(in_comment || c.is_whitespace() || c == BYTE_ORDER_MARK)
            })
        })?;
        self.unread()[at..].chars().next()
    }

    fn unread(&self) -> &str {
        &self.buffer[self.start..]
    }

    /// Shows `find` each piece of the unread text once, as far as the longest line may reach.
    fn find_ahead(&mut self, mut find: impl FnMut(&str) -> Option<usize>) -> Option<usize> {
        let mut searched = 0;
        loop {
            if let Some(at) = find(&self.unread()[searched..]) {
                return Some(searched + at);
            }
            searched = self.unread().len();
            if searched > MAX_LINE_BYTES || !self.refill() {
                return None;
            }
        }
    }

    fn refill(&mut self) -> bool {
        self.buffer.drain(..std::mem::take(&mut self.start));
        self.decoder.read_into(&mut self.buffer).unwrap_or_else(|fault| {
            self.fault = Some(fault);
            false
        })
    }
}

impl<R> fmt::Debug for Lines<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").field("lines_read", &self.lines_read).finish_non_exhaustive()
    }
}
