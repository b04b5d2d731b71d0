//! One `Key=Value`, and the types that its value can have.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

/// The characters of a value that a message quotes.
const MAX_QUOTED: usize = 160;

/// A line of a file. Lines sort in the order in which they were read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location {
    pub(super) file_index: usize,
    pub(super) line: u64,
    pub(super) file: Rc<str>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl Location {
    pub(super) fn error(&self, cause: impl fmt::Display) -> LineError {
        LineError(format!("{self}: {cause}"))
    }
}

/// Why a line cannot be read.
#[derive(Debug)]
pub(super) struct LineError(String);

impl fmt::Display for LineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A line's `Key=Value`, or a field of the struct that is its value.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) location: Location,
    /// Its position among the fields, if it is one.
    pub(super) field: Option<usize>,
    pub(super) key: Rc<str>,
    pub(super) value: Rc<str>,
}

/// The entries of a section or a struct, by key in lower case.
#[derive(Clone, Debug, Default)]
pub(super) struct Table(BTreeMap<String, Vec<Entry>>);

impl Table {
    pub(super) fn list_mut(&mut self, key: &str) -> &mut Vec<Entry> {
        self.0.entry(key.to_lowercase()).or_default()
    }

    pub(super) fn list(&self, key: &str) -> &[Entry] {
        self.0.get(&key.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// The last value of a key.
    pub(super) fn get(&self, key: &str) -> Option<&Entry> {
        self.list(key).last()
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.values().flatten()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    /// The section of a config class, with what it inherits from that of its base class.
    pub(super) fn over(&self, base: &Self) -> Self {
        Self(base.0.clone().into_iter().chain(self.0.clone()).collect())
    }
}

/// Quotes it as it was written, cut short if it is long.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, value, .. } = self;
        let written = if value.is_empty() { key.to_string() } else { format!("{key}={value}") };
        let cut = if written.chars().count() > MAX_QUOTED { "…" } else { "" };
        write!(f, "{written:.MAX_QUOTED$}{cut}")
    }
}

impl Entry {
    pub(super) fn error(&self, cause: impl fmt::Display) -> LineError {
        self.location.error(format_args!("{self}: {cause}"))
    }

    /// One of its `fields` that the struct cannot do without.
    pub(super) fn required<'a>(&self, fields: &'a Table, key: &str) -> Result<&'a Self, LineError> {
        let field = fields.get(key).filter(|field| !field.class_path().is_empty());
        field.ok_or_else(|| self.error(format_args!("it has no {key}")))
    }

    /// The value, without its quotes or a stray bracket.
    pub(super) fn text(&self) -> &str {
        self.value.trim_end_matches(is_stray).trim_matches('"').trim()
    }

    /// The value as a name, which Unreal compares without letter case.
    pub(super) fn name(&self) -> String {
        self.text().to_lowercase()
    }

    /// Whether the value is the name of nothing.
    pub(super) fn is_none(&self) -> bool {
        matches!(&*self.name(), "" | "none")
    }

    /// The value as a class's path, which may be wrapped as `Class'/Script/Engine.Pawn'`.
    pub(super) fn class_path(&self) -> &str {
        self.text().split('\'').nth(1).unwrap_or(self.text()).trim_matches('"')
    }

    pub(super) fn number(&self) -> Result<f32, LineError> {
        let number = self.text().strip_suffix(['f', 'F']).unwrap_or(self.text()).parse::<f32>();
        number
            .ok()
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.error("expected a number"))
    }

    pub(super) fn flag(&self) -> Result<bool, LineError> {
        match &*self.name() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err(self.error("expected True or False")),
        }
    }

    /// The value as a struct. A struct inside it stays text.
    pub(super) fn fields(&self) -> Result<Table, LineError> {
        let mut table = Table::default();
        let fields = split_struct(&self.value).map_err(|cause| self.error(cause))?;
        for (index, field) in fields.into_iter().enumerate() {
            let Some((key, value)) = field.split_once('=') else {
                return Err(self.error("expected each field as Name=Value"));
            };
            table.list_mut(key.trim()).push(Self {
                location: self.location.clone(),
                field: Some(index),
                key: key.trim().into(),
                value: value.trim().into(),
            });
        }
        Ok(table)
    }

    /// The value, in a form that is equal however it was spaced, quoted or capitalized.
    pub(super) fn identity(&self) -> String {
        self.name().replace(|letter: char| letter == '"' || letter.is_whitespace(), "")
    }
}

/// `Pawn`, from `/Script/Engine.Pawn`.
pub(super) fn short_name(path: &str) -> &str {
    path.rsplit(['.', '/']).next().unwrap_or(path)
}

/// `engine.pawn`, from any way to write `/Script/Engine.Pawn`. A class's section has its path.
pub(super) fn normal_path(path: &str) -> String {
    let path = path.trim().to_lowercase();
    path.strip_prefix("/script/").unwrap_or(&path).to_owned()
}

fn is_stray(letter: char) -> bool {
    matches!(letter, ')' | ']') || letter.is_whitespace()
}

/// The characters that are outside double quotes, with their offsets.
pub(super) fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quoted = false;
    let mut escaped = false;
    text.char_indices().filter(move |&(_, letter)| {
        if letter == '"' && !escaped {
            quoted = !quoted;
        }
        escaped = quoted && letter == '\\' && !escaped;
        !quoted
    })
}

fn split_struct(text: &str) -> Result<Vec<&str>, &'static str> {
    let inside = text.strip_prefix('(').ok_or("expected a struct, such as (Name=Value)")?;
    let mut fields = Vec::new();
    let mut start = 0;
    let mut depth = 0u32;
    for (offset, letter) in unquoted(inside) {
        match (letter, depth) {
            ('(', _) => depth += 1,
            (')', 1..) => depth -= 1,
            (',' | ')', 0) => {
                let field = inside[start..offset].trim();
                if !field.is_empty() {
                    fields.push(field);
                }
                start = offset + 1;
                if letter == ')' {
                    if !inside[start..].chars().all(is_stray) {
                        return Err("there is text after the closing bracket");
                    }
                    return Ok(fields);
                }
            }
            _ => {}
        }
    }
    Err("a bracket or a quote is not closed")
}
