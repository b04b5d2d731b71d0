//! An optional distance that may be infinite, for `#[serde(with)]`. JSON has to spell that `"inf"`.

use std::fmt;

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserializer, Serializer};

/// Writes a distance.
pub fn serialize<S: Serializer>(distance: &Option<f32>, serializer: S) -> Result<S::Ok, S::Error> {
    match *distance {
        Some(f32::INFINITY) => serializer.serialize_some("inf"),
        Some(distance) => serializer.serialize_some(&distance),
        None => serializer.serialize_none(),
    }
}

/// Reads a distance.
pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f32>, D::Error> {
    deserializer.deserialize_option(Distance)
}

struct Distance;

impl<'de> Visitor<'de> for Distance {
    type Value = Option<f32>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number or `inf`")
    }

    fn visit_none<E>(self) -> Result<Self::Value, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Some(number as f32))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Some(number as f32))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Some(number as f32))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        match text {
            "inf" => Ok(Some(f32::INFINITY)),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }
}
