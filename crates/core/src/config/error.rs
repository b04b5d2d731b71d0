use std::fmt;
use std::path::{Path, PathBuf};

use relevancy_index::{Error, unknown_name_error};

use super::Origin;
use crate::internal::Locate;

/// Why a config was refused, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Details {
    message: String,
    file: Option<PathBuf>,
    /// Counted from the end of the trail, while there is one.
    line: Option<usize>,
    /// Pieces of text that lead to the place, outermost first.
    trail: Vec<String>,
}

impl ConfigError {
    /// An error with a message, as from the constructor of a game's own filter or node.
    pub fn new(message: impl fmt::Display) -> Self {
        Self(Box::new(Details { message: message.to_string(), ..Details::default() }))
    }

    /// An error unless `valid`, which says that `field` must be `expected`.
    pub fn unless(valid: bool, field: &str, expected: &str) -> Result<(), Self> {
        if valid {
            Ok(())
        } else {
            Err(Self::new(format!("`{field}` must be {expected}")).near(field))
        }
    }

    /// The cause, without the file and the line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file, if the config came from one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line, counted from 1, where it is known.
    pub fn line(&self) -> Option<usize> {
        self.0.line.filter(|_| self.0.trail.is_empty())
    }

    pub(super) fn on_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self
    }

    pub(super) fn in_file(mut self, file: Option<PathBuf>) -> Self {
        self.0.file = file;
        self
    }

    pub(super) fn locate(mut self, origin: &Origin) -> Self {
        let trail = std::mem::take(&mut self.0.trail);
        if !trail.is_empty() {
            let found = origin.text.as_deref().and_then(|text| follow(text, &trail));
            self.0.line = found.map(|line| line + self.0.line.unwrap_or(1) - 1);
        }
        self.in_file(origin.file.clone())
    }
}

#[doc(hidden)]
impl Locate for ConfigError {
    fn near(mut self, text: &str) -> Self {
        self.0.trail.insert(0, text.to_owned());
        self
    }

    fn within(mut self, field: &str) -> Self {
        self.0.message = format!("{field}: {}", self.0.message);
        self.near(field)
    }

    fn about(mut self, kind: &str, name: &str) -> Self {
        self.0.message = format!("{kind} {name:?}: {}", self.0.message);
        self.near(&format!("{name:?}:"))
    }
}

/// The line of the last step of a trail that can be found, outside comments.
fn follow(text: &str, trail: &[String]) -> Option<usize> {
    let (mut found, mut last) = (None, trail.first()?);
    for step in trail {
        let from =
            found.map_or(0, |at| at + usize::from(std::mem::replace(&mut last, step) == step));
        let mut places =
            text.match_indices(step.as_str()).map(|(at, _)| at).filter(|&at| at >= from);
        let in_code = |&at: &usize| !text[..at].rsplit('\n').next().unwrap_or("").contains("//");
        let starts_word = |&at: &usize| {
            !text[..at].ends_with(|letter: char| letter.is_alphanumeric() || "_\"".contains(letter))
        };
        found = places.find(|at| starts_word(at) && in_code(at)).or(found);
    }
    found.map(|at| text[..at].split('\n').count())
}

impl From<Error> for ConfigError {
    fn from(error: Error) -> Self {
        match &error {
            Error::UnknownName { name, .. } => Self::new(&error).near(&format!("{name:?}")),
            _ => Self::new(error),
        }
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.line()) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for ConfigError {}

/// The error for a name that is none of the valid ones, with the nearest of those.
pub fn unknown_name<'a>(
    kind: &'static str,
    name: &str,
    valid: impl IntoIterator<Item = &'a str>,
) -> Error {
    // Edit distance is quadratic, and the start of a name is enough to go by.
    let folded = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let wanted = folded(name);
    let likeness = |other: &str| strsim::jaro_winkler(&wanted, &folded(other));
    let nearest = valid.into_iter().map(|other| (likeness(other), other));
    let nearest = nearest.reduce(|best, next| if next.0 > best.0 { next } else { best });
    unknown_name_error(kind, name, nearest.map(|best| best.1))
}
