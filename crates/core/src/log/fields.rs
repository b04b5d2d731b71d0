//! One line as named fields, read strictly.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use crate::config::{parse_json, unknown_name};

/// Many languages write an empty list as null. Read as left out, these would show an object to
/// everyone, or skip a check.
const NEVER_NULL: [(&str, &[&str]); 2] = [
    ("audience", &["only", "except", "owner"]),
    ("expect", &["scope", "holds", "pending", "sent", "tiers"]),
];

/// The fields of a line, with their values still as text.
pub(super) struct Fields<'a>(Vec<(Key<'a>, &'a RawValue)>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Fields<'a> {
    pub(super) fn parse(line: &'a str) -> Result<Self, String> {
        serde_json::from_str(line).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            format!("each line must be one JSON object: {cause} at column {}", error.column())
        })
    }

    /// Refuses a field that the op does not have.
    pub(super) fn allow_only(&self, op: &str, valid: &[&str]) -> Result<(), String> {
        let mut names = self.0.iter().map(|(key, _)| &*key.0);
        match names.find(|name| *name != "op" && !valid.contains(name)) {
            Some(name) => {
                Err(format!("`{op}`: {}", unknown_name("field", name, valid.iter().copied())))
            }
            None => Ok(()),
        }
    }

    /// Refuses a null that could be meant in two ways.
    pub(super) fn refuse_null(&self, op: &str) -> Result<(), String> {
        let strict = NEVER_NULL.iter().find(|entry| entry.0 == op).map_or(&[][..], |entry| entry.1);
        match self.0.iter().find(|(key, value)| strict.contains(&&*key.0) && value.get() == "null")
        {
            Some((Key(name), _)) => {
                Err(format!("`{name}` cannot be null: give it a value, or leave it out"))
            }
            None => Ok(()),
        }
    }

    /// A field that must be there, though its type may allow null.
    pub(super) fn required<T: DeserializeOwned>(&self, name: &str) -> Result<T, String> {
        self.read(name)?.ok_or_else(|| format!("the field `{name}` is missing"))
    }

    /// A field that may be left out, or be null.
    pub(super) fn optional<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, String> {
        self.read(name).map(Option::flatten)
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, String> {
        let mut values = self.0.iter().filter(|(key, _)| key.0 == name);
        let Some((_, value)) = values.next() else { return Ok(None) };
        if values.next().is_some() {
            return Err(format!("the field `{name}` is given twice"));
        }
        parse_json(value.get()).map(Some).map_err(|error| {
            let cause = error
                .message()
                .replace("u32", "a whole number from 0 to 4294967295")
                .replace("expected u8", "expected a tier from 0 to 3");
            format!("`{name}`: {}", cause.replace("expected f32", "expected a number"))
        })
    }
}

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

/// Appends `,"name":value`.
pub(super) fn write_field(line: &mut Vec<u8>, name: &str, value: &impl Serialize) {
    line.extend_from_slice(b",\"");
    line.extend_from_slice(name.as_bytes());
    line.extend_from_slice(b"\":");
    // Memory cannot fail as a file can, and every value here has a JSON form.
    let _ = serde_json::to_writer(line, value);
}
