//! Reads text files as people save them.
//!
//! UTF-8 and UTF-16 in either byte order are accepted, with or without a byte-order mark, and so
//! are LF, CRLF and CR line ends. Anything else is an error that names the cause.
//!
//! ```
//! use relevancy_sim::text::Lines;
//!
//! let mut lines = Lines::new("\u{feff}first\r\nsecond".as_bytes());
//! assert_eq!(lines.next_line()?.unwrap().text(), "first");
//! let last = lines.next_line()?.unwrap();
//! assert_eq!((last.number(), last.text(), last.is_cut_short()), (2, "second", true));
//! # Ok::<(), relevancy_sim::text::TextError>(())
//! ```

mod lines;

use std::io;

pub use lines::{Line, Lines};

/// The longest line that is read, in bytes of UTF-8.
pub(crate) const MAX_LINE_BYTES: usize = 16 << 20;

/// Why a file could not be read as text, and where.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {kind}")]
pub struct TextError {
    line: u64,
    kind: TextErrorKind,
}

impl TextError {
    /// The line that could not be read, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The cause, which prints without the line.
    pub fn kind(&self) -> &TextErrorKind {
        &self.kind
    }
}

/// The cause of a [`TextError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextErrorKind {
    /// The source itself failed.
    #[error("{0}")]
    Io(io::Error),
    /// The file starts like a known format, described here, that is not read.
    #[error("this is {0}; only UTF-8 or UTF-16 text can be read")]
    OtherFormat(&'static str),
    /// The line holds a NUL.
    #[error("found a NUL byte, so the file is binary or damaged")]
    Binary,
    /// The bytes are not valid in the encoding named here.
    #[error("the text is not valid {0}; save the file as UTF-8")]
    InvalidEncoding(&'static str),
    /// The file ends inside a character.
    #[error("the file ends inside a character, so it was cut short or is not UTF-8 or UTF-16")]
    CutShort,
    /// The line is over 16 MiB.
    #[error("the line is longer than 16 MiB")]
    LineTooLong,
}
