//! Why a trace was refused.

use std::fmt;

use crate::text::TextError;

/// Why a trace or one of its options was refused. Where a flag of the `relevancy` command
/// would fix it, the message names that flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceError {
    line: Option<u64>,
    message: String,
}

impl TraceError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }

    pub(super) fn at(line: u64, message: impl Into<String>) -> Self {
        Self { line: Some(line), message: message.into() }
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The message without the line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for TraceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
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
pub(crate) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 60;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
