//! Parsing and printing, and parts of a config that are left for their owner to parse.

use std::fmt;

use ron::extensions::Extensions;
use serde::de::{DeserializeOwned, Error as _, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{ConfigError, parse_json, unknown_name};
use crate::internal::Locate;

/// The name under which `ron` hands over a value's text. It is private to `ron`, so a test checks
/// that it still works.
const RON_RAW_VALUE: &str = "$ron::private::RawValue";

/// The settings of a driver, a filter or a node, as text that only their owner understands.
///
/// Its serde traits serve a [`Config`](crate::Config) in RON. No other format is promised to work.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section(String);

impl Section {
    /// Settings written in RON, such as `(buckets: 3)`.
    pub fn from_ron(text: &str) -> Self {
        Self(text.trim().to_owned())
    }

    /// Settings built in code.
    pub fn of(settings: &impl Serialize) -> Self {
        Self(print_ron(settings, 2))
    }

    /// Whether nothing was written.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Parses the settings. An empty section is a struct with no field given.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        if self.is_empty() {
            return parse_json("{}");
        }
        let parsed = if self.is_json() { parse_json(&self.0) } else { parse_ron(&self.0) };
        parsed.map_err(|error| error.near(&self.0))
    }

    fn is_json(&self) -> bool {
        self.0.starts_with('{')
    }
}

impl Serialize for Section {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match ron::value::RawValue::from_ron(&self.0) {
            Ok(raw) if !self.is_json() => raw.serialize(serializer),
            _ => serializer.serialize_str(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Section {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RON_RAW_VALUE, RawText)
    }
}

/// Takes a value's text from RON or JSON. In both, a string holds the text of a section.
struct RawText;

impl<'de> Visitor<'de> for RawText {
    type Value = Section;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("settings")
    }

    fn visit_str<E>(self, text: &str) -> Result<Section, E> {
        Ok(Section::from_ron(ron::from_str::<String>(text).as_deref().unwrap_or(text)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, json: D) -> Result<Section, D::Error> {
        let raw = Box::<serde_json::value::RawValue>::deserialize(json)?;
        match serde_json::from_str::<String>(raw.get()) {
            Ok(text) => Ok(Section::from_ron(&text)),
            Err(_) if raw.get().starts_with('{') => Ok(Section(raw.get().to_owned())),
            Err(_) => Err(D::Error::custom("settings must be an object, or RON in a string")),
        }
    }
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub(super) fn print_ron(value: &impl Serialize, depth: usize) -> String {
    let style =
        ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n").compact_arrays(true);
    // Callers cannot fail, so an error becomes text that no parser accepts. It is then reported
    // when the config is used.
    options().to_string_pretty(value, style).unwrap_or_else(|error| format!("<{error}>"))
}

pub(super) fn parse_ron<T: DeserializeOwned>(text: &str) -> Result<T, ConfigError> {
    options().from_str(text).map_err(|error: ron::error::SpannedError| {
        #[allow(clippy::wildcard_enum_match_arm, reason = "ron words its other errors well")]
        let message = match &error.code {
            ron::Error::NoSuchStructField { expected, found, .. } => {
                unknown_name_message("field", found, expected)
            }
            ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                unknown_name_message("variant", found, expected)
            }
            other => other.to_string(),
        };
        ConfigError::new(message).on_line(error.span.end.line)
    })
}

pub(super) fn unknown_name_message(kind: &'static str, found: &str, expected: &[&str]) -> String {
    unknown_name(kind, found, expected.iter().copied()).to_string()
}
