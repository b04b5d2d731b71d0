//! One `Key=Value`, and the types that its value can have.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

/// The characters of a value that a message quotes.
const MAX_QUOTED: usize = 160;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location {
    pub(super) file: Rc<str>,
    pub(super) line: u64,
}

/// Something to say about a line: why it cannot be read, or why it was not carried over.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Remark {
    location: Location,
    text: String,
}

impl Location {
    pub(super) fn remark(&self, text: impl fmt::Display) -> Remark {
        Remark { location: self.clone(), text: text.to_string() }
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { location: Location { file, line }, text } = self;
        write!(f, "{file}:{line}: {text}")
    }
}

/// A setting, or a field of a struct.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) location: Location,
    pub(super) key: String,
    pub(super) value: String,
}

/// The entries of a section or a struct that are yet to be taken, by key in lower case.
#[derive(Debug, Default)]
pub(super) struct Table(BTreeMap<String, Vec<Entry>>);

impl Table {
    pub(super) fn list_mut(&mut self, key: &str) -> &mut Vec<Entry> {
        self.0.entry(key.to_lowercase()).or_default()
    }

    pub(super) fn take_all(&mut self, key: &str) -> Vec<Entry> {
        std::mem::take(self.list_mut(key))
    }

    /// The last value of a key.
    pub(super) fn take(&mut self, key: &str) -> Option<Entry> {
        self.list_mut(key).pop()
    }

    pub(super) fn take_flag(&mut self, key: &str) -> Result<Option<bool>, Remark> {
        self.take(key).map(|entry| entry.flag()).transpose()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.values().all(Vec::is_empty)
    }

    pub(super) fn into_rest(self) -> impl Iterator<Item = Entry> {
        self.0.into_values().flatten()
    }
}

impl Entry {
    pub(super) fn remark(&self, text: impl fmt::Display) -> Remark {
        let written = if self.value.is_empty() {
            self.key.clone()
        } else {
            format!("{}={}", self.key, self.value)
        };
        let cut = if written.chars().count() > MAX_QUOTED { "…" } else { "" };
        self.location.remark(format_args!("{written:.MAX_QUOTED$}{cut}: {text}"))
    }

    /// The value, without its quotes or a stray bracket.
    pub(super) fn text(&self) -> &str {
        self.value.trim_end_matches(is_stray).trim_matches('"').trim()
    }

    /// The value as a name, which Unreal compares without letter case.
    pub(super) fn name(&self) -> String {
        self.text().to_lowercase()
    }

    /// The value as a class's path, which may be wrapped as `Class'/Script/Engine.Pawn'`.
    pub(super) fn class_path(&self) -> &str {
        self.text().split('\'').nth(1).unwrap_or(self.text()).trim_matches('"')
    }

    pub(super) fn number(&self) -> Result<f32, Remark> {
        let number = self.text().strip_suffix(['f', 'F']).unwrap_or(self.text()).parse::<f32>();
        number
            .ok()
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.remark("expected a number"))
    }

    fn flag(&self) -> Result<bool, Remark> {
        match &*self.name() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err(self.remark("expected True or False")),
        }
    }

    /// The value as a struct. A struct inside it stays text.
    pub(super) fn fields(&self) -> Result<Table, Remark> {
        let mut table = Table::default();
        for field in split_struct(&self.value).map_err(|cause| self.remark(cause))? {
            let Some((key, value)) = field.split_once('=') else {
                return Err(self.remark("expected each field as Name=Value"));
            };
            let key = key.trim().to_owned();
            let value = value.trim().to_owned();
            table.list_mut(&key).push(Self {
                location: self.location.clone(),
                key: key.clone(),
                value,
            });
        }
        Ok(table)
    }

    /// The value, in a form that is equal however it was spaced, quoted or capitalized.
    pub(super) fn identity(&self) -> String {
        self.name().replace(|letter: char| letter == '"' || letter.is_whitespace(), "")
    }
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
