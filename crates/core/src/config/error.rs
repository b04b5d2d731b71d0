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
    /// While there are landmarks, it is counted from the line of the last of them.
    line: Option<usize>,
    /// Pieces of the config's text that lead to the fault, outermost first. Parsed values keep no
    /// line numbers, so `locate` finds the line by searching for these.
    landmarks: Vec<String>,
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
        self.0.line.filter(|_| self.0.landmarks.is_empty())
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
        let landmarks = std::mem::take(&mut self.0.landmarks);
        if !landmarks.is_empty() {
            let found = origin.text.as_deref().and_then(|text| find_line(text, &landmarks));
            self.0.line = found.map(|line| line + self.0.line.unwrap_or(1) - 1);
        }
        self.in_file(origin.file.clone())
    }
}

#[doc(hidden)]
impl Locate for ConfigError {
    fn near(mut self, text: &str) -> Self {
        self.0.landmarks.insert(0, text.to_owned());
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

/// Searches for each landmark from where the one before it was found, and returns the line of the
/// last that is found. One may be missing, as a field is that was left at its default.
fn find_line(text: &str, landmarks: &[String]) -> Option<usize> {
    let mut found = None;
    let mut previous = landmarks.first()?;
    for landmark in landmarks {
        let mut from = 0;
        if let Some(offset) = found {
            // A landmark that is repeated means its next occurrence, and not the same one again.
            from = if landmark == previous { offset + 1 } else { offset };
            previous = landmark;
        }
        let mut offsets = text.match_indices(landmark.as_str()).map(|(offset, _)| offset);
        found = offsets.find(|&offset| offset >= from && starts_token(text, offset)).or(found);
    }
    found.map(|offset| text[..offset].split('\n').count())
}

/// Whether an offset is neither in a comment nor in the middle of a name.
fn starts_token(text: &str, offset: usize) -> bool {
    let before = &text[..offset];
    let in_name = before.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '"');
    !in_name && !before.rsplit('\n').next().unwrap_or("").contains("//")
}

impl From<Error> for ConfigError {
    fn from(error: Error) -> Self {
        // The name itself shows where in the text the fault is.
        if let Error::UnknownName { name, .. } = &error {
            return Self::new(&error).near(&format!("{name:?}"));
        }
        Self::new(error)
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
