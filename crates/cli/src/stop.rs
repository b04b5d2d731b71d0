//! Why a command ended early.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use relevancy::ConfigError;

use crate::terminal;

/// How a command ends.
pub(crate) type Outcome<T = ExitCode> = Result<T, Stop>;

/// Why a command ended early.
pub(crate) enum Stop {
    /// Bad input or usage, with the message to show.
    Refused(String),
    /// The reader of standard output has closed it, as `head` does. That is no error.
    PipeClosed,
}

impl Stop {
    pub(crate) fn new(message: impl Display) -> Self {
        Self::Refused(message.to_string())
    }

    /// A fault in a file, at a line if that is known.
    pub(crate) fn in_file(file: impl Display, line: Option<u64>, cause: impl Display) -> Self {
        match line {
            Some(line) => Self::new(format!("{file}:{line}: {cause}")),
            None => Self::new(format!("{file}: {cause}")),
        }
    }

    pub(crate) fn report(self) -> ExitCode {
        let Self::Refused(message) = self else { return ExitCode::SUCCESS };
        terminal::print_labeled("error", &message);
        ExitCode::from(2)
    }
}

/// For writing to standard output. An error of another file needs its name: use `in_file`.
impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::PipeClosed
        } else {
            Self::new(format!("the output cannot be written: {error}"))
        }
    }
}

impl From<ConfigError> for Stop {
    fn from(error: ConfigError) -> Self {
        // A config alone cannot show whether a name is misspelt or is one of the game's own parts.
        let parts = ["unknown filter ", "unknown prioritizer ", "unknown node kind "];
        if parts.iter().any(|part| error.message().contains(part)) {
            return Self::new(format!(
                "{error} (a game's own part stands aside only when a log that names it is played)"
            ));
        }
        Self::new(error)
    }
}
