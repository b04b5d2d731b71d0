//! What a column can hold, and the names that people give it.

use std::str::FromStr;

use unicode_normalization::UnicodeNormalization;

use super::axes::Axis;
use super::error::quoted;
use super::{TimeUnit, TraceError};

/// What a column holds. Times and frames are both `When`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Id,
    When,
    X,
    Y,
    Z,
    Class,
}

impl Field {
    pub(super) const ALL: [Self; 6] =
        [Self::Id, Self::When, Self::X, Self::Y, Self::Z, Self::Class];

    /// Its key in `--columns`.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::When => "time",
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
            Self::Class => "class",
        }
    }

    pub(super) fn is_required(self) -> bool {
        !matches!(self, Self::Z | Self::Class)
    }
}

/// Names the columns that the header does not make plain.
///
/// Parses from a list such as `id=Runner,x=East,y=North,frame=N`. The keys are `id`, `x`, `y`,
/// `z`, `class`, and `time` or `frame`. `z=` and `class=` leave that column out. A number that is
/// no column's name counts columns from 1, and with numbers alone a table needs no header.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns {
    names: [Option<String>; Field::ALL.len()],
    pub(super) counts_frames: bool,
}

impl Columns {
    pub(super) fn name_of(&self, field: Field) -> Option<&str> {
        self.names[field as usize].as_deref()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().flatten().map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The column, counted from 0, that a field was given by number.
    fn place_of(&self, field: Field) -> Option<usize> {
        // Whoever writes a 0 means titles, or counts from 0 and would get every column wrong.
        if self.names().any(|name| name == "0") {
            return None;
        }
        self.name_of(field)?.parse::<usize>().ok()?.checked_sub(1)
    }

    /// The columns of the time, x and y, if those and the id were all given by number.
    pub(super) fn numeric_places(&self) -> Option<[usize; 3]> {
        self.place_of(Field::Id)?;
        Some([self.place_of(Field::When)?, self.place_of(Field::X)?, self.place_of(Field::Y)?])
    }

    /// The columns that the user chose for a field, or `None` if that was left to the header.
    pub(super) fn find(&self, field: Field, titles: &[Title]) -> Option<Vec<usize>> {
        let name = self.name_of(field)?;
        let is_named = |&column: &usize| !name.is_empty() && titles[column].folded == name;
        let mut columns: Vec<_> = (0..titles.len()).filter(is_named).collect();
        if columns.is_empty() {
            columns.extend(self.place_of(field).filter(|&column| column < titles.len()));
        }
        Some(columns)
    }

    fn choose(&mut self, pair: &str) -> Result<(), String> {
        let (key, name) = pair.split_once('=').ok_or("is not of the form key=column")?;
        let key = fold(key);
        let name = fold(name);
        let is_frame = matches!(key.as_str(), "frame" | "tick");
        let field = if is_frame {
            Some(Field::When)
        } else {
            Field::ALL.into_iter().find(|field| field.key() == key)
        };
        let field = field.ok_or("has a key other than id, x, y, z, time, frame and class")?;
        if name.is_empty() && field.is_required() {
            return Err("names no column".into());
        }
        let is_taken = !name.is_empty() && self.names.iter().flatten().any(|other| *other == name);
        if is_taken || self.name_of(field).is_some() {
            return Err("clashes with an earlier entry".into());
        }
        self.counts_frames |= is_frame;
        self.names[field as usize] = Some(name);
        Ok(())
    }
}

impl FromStr for Columns {
    type Err = TraceError;

    fn from_str(text: &str) -> Result<Self, TraceError> {
        let mut columns = Self::default();
        for pair in text.split(',') {
            let refuse = |why| TraceError::new(format!("--columns: {} {why}", quoted(pair)));
            columns.choose(pair).map_err(refuse)?;
        }
        Ok(columns)
    }
}

const ID_NOUNS: &[&str] = &[
    "player",
    "entity",
    "object",
    "obj",
    "actor",
    "agent",
    "pawn",
    "character",
    "avatar",
    "user",
    "track",
    "person",
    "ped",
    "pedestrian",
    "vehicle",
    "node",
    "unit",
];
/// These name the id only in a table that has none of the above, nor a name.
const RARER_ID_NOUNS: &[&str] =
    &["participant", "subject", "bot", "npc", "client", "tag", "device"];
const TIMES: &[&str] =
    &["time", "t", "timestamp", "ts", "elapsed", "elapsedtime", "gametime", "matchtime", "simtime"];
const POSITION_NOUNS: &[&str] =
    &["", "pos", "position", "loc", "location", "coord", "coordinate", "world", "translation"];
const LENGTHS: &[&str] = &["m", "cm", "mm", "km", "ft", "px", "uu", "meters", "metres", "pixels"];

/// One cell of a header.
#[derive(Clone, Debug)]
pub(super) struct Title {
    pub(super) text: String,
    folded: String,
    /// Its letters and digits, without the unit.
    pub(super) stem: String,
    /// What stands in brackets, or a known unit at the end.
    pub(super) unit: Option<String>,
    pub(super) axis: Option<Axis>,
}

impl Title {
    pub(super) fn new(text: &str) -> Self {
        let folded = fold(text);
        let (name, bracketed) = folded.split_once(['(', '[']).unwrap_or((&folded, ""));
        let mut words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).collect();
        words.retain(|word| !word.is_empty());
        let mut unit = bracketed.trim_end_matches([')', ']']).trim().to_owned();
        if let [_, .., last] = words[..]
            && (LENGTHS.contains(&last) || last.parse::<TimeUnit>().is_ok())
        {
            unit = last.to_owned();
            words.pop();
        }
        let stem = words.concat();
        let unit = if unit.is_empty() { None } else { Some(unit) };
        let axis = Axis::in_name(text.split(['(', '[']).next().unwrap_or(text));
        Self { text: text.to_owned(), folded, stem, unit, axis }
    }

    /// What a column of this name usually holds.
    pub(super) fn usual_field(&self) -> Option<Field> {
        Field::ALL.into_iter().find(|&field| match field {
            Field::Id => self.names_one_of(ID_NOUNS),
            Field::When => self.is_in(TIMES) || self.unit_in_stem().is_some() || self.is_frame(),
            Field::X | Field::Y | Field::Z => self.is_tagged(POSITION_NOUNS, field.key()),
            Field::Class => self.is_tagged(ID_NOUNS, "class") || self.stem == "classname",
        })
    }

    /// Whether it starts or ends with an axis, as `x_est` and `ballX` do.
    pub(super) fn is_on_axis(&self, field: Field) -> bool {
        self.axis.as_ref().is_some_and(|axis| axis.field == field)
    }

    pub(super) fn is_rarer_id(&self) -> bool {
        self.names_one_of(RARER_ID_NOUNS)
    }

    fn names_one_of(&self, nouns: &[&str]) -> bool {
        self.is_tagged(nouns, "id") || self.is_tagged(nouns, "name") || self.is_in(nouns)
    }

    /// Whether it is `tag`, alone or with one of the nouns on either side.
    fn is_tagged(&self, nouns: &[&str], tag: &str) -> bool {
        let rests = [self.stem.strip_prefix(tag), self.stem.strip_suffix(tag)];
        rests.iter().flatten().any(|rest| rest.is_empty() || nouns.contains(rest))
    }

    /// Whether it gives way to another column for the same field, as `name` does to `id`.
    pub(super) fn is_second_choice(&self) -> bool {
        (self.usual_field() == Some(Field::Id) && self.stem.contains("name")) || self.stem == "unit"
    }

    pub(super) fn is_frame(&self) -> bool {
        let rest = self.stem.strip_prefix("frame").or_else(|| self.stem.strip_prefix("tick"));
        rest.is_some_and(|rest| ["", "id", "no", "nr", "num", "number", "index"].contains(&rest))
    }

    /// The unit in a title such as `TimeMs` or `seconds`.
    pub(super) fn unit_in_stem(&self) -> Option<TimeUnit> {
        let suffixed = TIMES.iter().filter_map(|time| self.stem.strip_prefix(time));
        let whole = Some(self.stem.as_str()).filter(|stem| stem.len() > 2);
        suffixed.chain(whole).find_map(|unit| unit.parse().ok())
    }

    fn is_in(&self, names: &[&str]) -> bool {
        names.contains(&self.stem.as_str())
    }
}

/// Drops differences of letter case, width and composition.
pub(super) fn fold(text: &str) -> String {
    text.trim().nfkc().flat_map(char::to_lowercase).collect()
}
