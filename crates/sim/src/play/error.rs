//! Why playing stopped.

use std::fmt;

use relevancy::{ConfigError, Error};

use crate::text::TextError;

/// Why an input could not be played, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayError {
    line: Option<u64>,
    message: String,
    config: Option<ConfigError>,
}

impl PlayError {
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self { line: None, message: message.to_string(), config: None }
    }

    pub(super) fn at(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }

    /// The input's line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The message without the line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The fault, if it is in the config of the [`Options`](super::Options) and not in the input.
    pub fn config_error(&self) -> Option<&ConfigError> {
        self.config.as_ref()
    }
}

impl fmt::Display for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for PlayError {}

impl From<Error> for PlayError {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

impl From<ConfigError> for PlayError {
    fn from(error: ConfigError) -> Self {
        Self { line: None, message: error.to_string(), config: Some(error) }
    }
}

impl From<TextError> for PlayError {
    fn from(error: TextError) -> Self {
        Self::new(error.kind()).at(Some(error.line()))
    }
}
