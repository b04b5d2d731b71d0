//! Splits decoded text into numbered lines.

use std::fmt;
use std::io::Read;

use super::{MAX_LINE_BYTES, TextError, TextErrorKind};
use relevancy_core::text::{AsciiIn, DecodeError, TextDecoder};

/// Joining files leaves these at the start of later lines too.
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Streams the lines of a file. It buffers, so the source need not.
///
/// Memory follows the longest line, and one over 16 MiB is refused. Every line before a fault is
/// returned before the error is, and no line after it.
pub struct Lines<R> {
    decoder: TextDecoder<R>,
    /// The last chunk as it was decoded, kept only for its memory.
    chunk: String,
    /// Whether the last chunk ended in CR, so that an LF that starts the next is part of it.
    after_carriage_return: bool,
    /// Text whose lines all end in LF.
    buffer: String,
    /// Where the next line starts in `buffer`.
    start: usize,
    lines_read: u64,
    /// Why no more text will come. It is held back until the lines before it have been returned.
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
            decoder: TextDecoder::new(source, AsciiIn::FirstLines),
            chunk: String::new(),
            after_carriage_return: false,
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
        let offset = self.find_ahead(|text| {
            text.find(|c: char| {
                in_comment = c == '#' || (in_comment && c != '\n');
                !(in_comment || c.is_whitespace() || c == BYTE_ORDER_MARK)
            })
        })?;
        self.unread()[offset..].chars().next()
    }

    fn unread(&self) -> &str {
        &self.buffer[self.start..]
    }

    /// The offset in the unread text of what `find` finds. It is given each piece of that text
    /// once, and more is read until it succeeds or the longest line is exceeded.
    fn find_ahead(&mut self, mut find: impl FnMut(&str) -> Option<usize>) -> Option<usize> {
        let mut searched = 0;
        loop {
            if let Some(offset) = find(&self.unread()[searched..]) {
                return Some(searched + offset);
            }
            searched = self.unread().len();
            if searched > MAX_LINE_BYTES || !self.refill() {
                return None;
            }
        }
    }

    /// Adds a chunk to the buffer. Returns false if no more text will come.
    fn refill(&mut self) -> bool {
        if self.fault.is_some() || self.decoder.is_finished() {
            return false;
        }
        self.buffer.drain(..self.start);
        self.start = 0;

        self.chunk.clear();
        self.fault = self.decoder.read_chunk(&mut self.chunk).err().map(error_kind);
        if let Some(nul) = self.chunk.find('\0') {
            self.chunk.truncate(nul);
            self.fault = Some(TextErrorKind::Binary);
        }
        self.append_chunk();
        true
    }

    /// Copies the chunk to the buffer, with each CR or CRLF as one LF.
    fn append_chunk(&mut self) {
        for (index, mut piece) in self.chunk.split('\r').enumerate() {
            if index > 0 {
                self.buffer.push('\n');
                self.after_carriage_return = true;
            }
            if self.after_carriage_return && !piece.is_empty() {
                piece = piece.strip_prefix('\n').unwrap_or(piece);
                self.after_carriage_return = false;
            }
            self.buffer.push_str(piece);
        }
    }
}

fn error_kind(error: DecodeError) -> TextErrorKind {
    match error {
        DecodeError::Io(error) => TextErrorKind::Io(error),
        DecodeError::OtherFormat(format) => TextErrorKind::OtherFormat(format),
        DecodeError::InvalidEncoding(encoding) => TextErrorKind::InvalidEncoding(encoding),
        DecodeError::CutShort => TextErrorKind::CutShort,
    }
}

impl<R> fmt::Debug for Lines<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").field("lines_read", &self.lines_read).finish_non_exhaustive()
    }
}
