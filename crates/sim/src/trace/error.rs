//! Why a trace was refused.

use std::fmt;

use crate::text::TextError;

/// Why a trace or one of its options was refused. Where a flag of the `relevancy` command
/// settles the matter, the message names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceError {
    line: Option<u64>,
    cause: String,
}

impl TraceError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub(super) fn at(line: u64, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The message without the line.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for TraceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for TraceError {}

impl From<TextError> for TraceError {
    fn from(error: TextError) -> Self {
        Self::at(error.line(), error.kind().to_string())
    }
}

/// The user's text for a message: in quotes, shortened, and with control characters escaped.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
