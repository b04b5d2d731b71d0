//! Reads a level from a file: a Wavefront OBJ, or a table of walls.
//!
//! ```
//! use relevancy::Geometry;
//! use relevancy_sim::level::Level;
//!
//! let level = Level::read("x1,y1,x2,y2\n0,0,0,5\n".as_bytes(), 100.0)?;
//! assert_eq!(level.geometry, Geometry::Walls(vec![[0.0, 0.0, 0.0, 500.0]]));
//! # Ok::<(), relevancy_sim::level::LevelError>(())
//! ```

mod obj;
mod walls;

use std::fmt;
use std::io::Read;

use relevancy::Geometry;
use relevancy_index::check_geometry;

use crate::text::{Lines, TextError};

/// What a level's file holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// A mesh or walls, with the file's own axes.
    pub geometry: Geometry,
    /// What the user should be told about it.
    pub warnings: Vec<String>,
}

impl Level {
    /// Reads either kind of file, and multiplies its coordinates by `scale`.
    pub fn read(source: impl Read, scale: f64) -> Result<Self, LevelError> {
        let mut lines = Lines::new(source);
        let mut text = Vec::new();
        while let Some(line) = lines.next_line()? {
            text.push(line.text().to_owned());
        }
        let mut first_words = text.iter().filter_map(|line| line.split_whitespace().next());
        let level = if first_words.any(|word| word == "v" || word == "f") {
            Self { geometry: obj::read(&text, scale)?, warnings: Vec::new() }
        } else {
            walls::read(&text, scale)?
        };
        check_geometry(&level.geometry).map_err(|error| LevelError::new(None, error))?;
        Ok(level)
    }
}

/// Why a level was refused, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelError {
    line: Option<u64>,
    message: String,
}

impl LevelError {
    fn new(line: impl Into<Option<u64>>, message: impl fmt::Display) -> Self {
        Self { line: line.into(), message: message.to_string() }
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

impl fmt::Display for LevelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for LevelError {}

impl From<TextError> for LevelError {
    fn from(error: TextError) -> Self {
        Self::new(error.line(), error.kind())
    }
}
