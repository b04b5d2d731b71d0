//! The values in a log's fields.

use std::fmt;
use std::sync::Arc;

use relevancy_delivery::ItemKind;
use relevancy_index::{Shape, View};
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// What a log calls a connection, an object or a group: a string or an integer.
///
/// It prints and serializes as it does in JSON, so `1` and `"1"` differ.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Spelling);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Spelling {
    Negative(i64),
    Number(u64),
    Text(Arc<str>),
}

impl Name {
    /// The string, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        match &self.0 {
            Spelling::Text(text) => Some(text),
            Spelling::Negative(_) | Spelling::Number(_) => None,
        }
    }

    /// The integer, if it is one and is not negative.
    pub fn as_u64(&self) -> Option<u64> {
        match self.0 {
            Spelling::Number(number) => Some(number),
            Spelling::Negative(_) | Spelling::Text(_) => None,
        }
    }

    /// The string or the digits, with no quotes and nothing escaped.
    pub fn to_plain(&self) -> String {
        self.as_str().map_or_else(|| self.to_string(), str::to_owned)
    }
}

impl From<u64> for Name {
    fn from(number: u64) -> Self {
        Self(Spelling::Number(number))
    }
}

impl From<i64> for Name {
    fn from(number: i64) -> Self {
        Self(u64::try_from(number).map_or(Spelling::Negative(number), Spelling::Number))
    }
}

impl From<u32> for Name {
    fn from(number: u32) -> Self {
        u64::from(number).into()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(Spelling::Text(text.into()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Spelling::Negative(number) => number.serialize(serializer),
            Spelling::Number(number) => number.serialize(serializer),
            Spelling::Text(text) => serializer.serialize_str(text),
        }
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NameVisitor)
    }
}

struct NameVisitor;

impl Visitor<'_> for NameVisitor {
    type Value = Name;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name: a string, or an integer of at most 64 bits")
    }

    fn visit_i64<E>(self, number: i64) -> Result<Name, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Name, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Name, E> {
        Ok(text.into())
    }
}

/// A position or a direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "Vec<f32>")]
pub enum Point {
    /// Two numbers: where they go depends on the up axis.
    Ground([f32; 2]),
    /// Three numbers.
    Space([f32; 3]),
}

impl TryFrom<Vec<f32>> for Point {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> Result<Self, String> {
        match numbers[..] {
            [a, b] => Ok(Self::Ground([a, b])),
            [x, y, z] => Ok(Self::Space([x, y, z])),
            _ => Err(format!("expected 2 or 3 numbers, not {}", numbers.len())),
        }
    }
}

/// A number, or `"inf"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance(pub f32);

impl Serialize for Distance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        crate::config::distance::serialize(&Some(self.0), serializer)
    }
}

impl<'de> Deserialize<'de> for Distance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Read straight to `f32`: by way of `f64`, a few numbers would not come back as written.
        match Box::<RawValue>::deserialize(deserializer)?.get() {
            r#""inf""# => Ok(Self(f32::INFINITY)),
            number => serde_json::from_str(number)
                .map(Self)
                .map_err(|_| D::Error::custom(r#"expected a distance or "inf""#)),
        }
    }
}

/// The kind of an item, without its details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SentKind {
    Spawn,
    Update,
    Despawn,
    TearOff,
    FastShared,
}

impl From<ItemKind> for SentKind {
    fn from(kind: ItemKind) -> Self {
        match kind {
            ItemKind::Spawn => Self::Spawn,
            ItemKind::Update { .. } => Self::Update,
            ItemKind::Despawn { .. } => Self::Despawn,
            ItemKind::TearOff => Self::TearOff,
            ItemKind::FastShared => Self::FastShared,
        }
    }
}

/// An item that the game was offered, its object, and its bytes unless it was skipped.
pub type RecordedItem = (SentKind, Name, Option<u32>);

/// The fields that the ops `view` and `group_view` share.
pub struct ViewFields {
    pub pos: Option<Point>,
    pub slot: Option<u32>,
    pub dir: Option<Point>,
    pub fov: Option<f32>,
    pub scale: Option<f32>,
    pub space: Option<u32>,
    pub r#box: Option<Point>,
    pub cone: Option<f32>,
}

impl ViewFields {
    /// Those of a view, without what has its default.
    pub(super) fn of(slot: u32, view: Option<View>) -> Self {
        let (r#box, cone) = match view.and_then(|view| view.shape) {
            Some(Shape::Box { half_extents }) => (Some(Point::Space(half_extents)), None),
            Some(Shape::Cone { degrees }) => (None, Some(degrees)),
            // A log that cannot say what a view sees must show nothing.
            Some(_) => (Some(Point::Space([0.0; 3])), None),
            None => (None, None),
        };
        Self {
            pos: view.map(|view| Point::Space(view.position)),
            slot: (slot != 0).then_some(slot),
            dir: view.and_then(|view| view.direction).map(Point::Space),
            fov: view.and_then(|view| view.fov),
            scale: view.map(|view| view.scale).filter(|&scale| scale != 1.0),
            space: view.map(|view| view.space).filter(|&space| space != 0),
            r#box,
            cone,
        }
    }
}
