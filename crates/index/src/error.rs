use std::fmt::Display;

use crate::{ConnectionId, GroupId, ObjectId, OccluderId};

/// Why a call was refused. A refused call has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The object is gone, or was never in this replicator.
    #[error("{0} is stale: it was destroyed, or belongs to another replicator")]
    StaleObject(ObjectId),
    /// The connection is gone, or was never in this replicator.
    #[error("{0} is stale: it was disconnected, or belongs to another replicator")]
    StaleConnection(ConnectionId),
    /// The group is gone, or was never in this replicator.
    #[error("{0} is stale: it was destroyed, or belongs to another replicator")]
    StaleGroup(GroupId),
    /// The class handle came from another replicator.
    #[error("the class handle belongs to another replicator")]
    ForeignClass,
    /// No class, filter, prioritizer, profile or node has this name.
    #[error("unknown {kind} {name:?}{}", hint(nearest))]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for, such as `class`.
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// The valid name most like it.
        nearest: Option<String>,
    },
    /// The named vector holds a NaN or an infinity.
    #[error("the {0} is not finite")]
    NotFinite(&'static str),
    /// A cull distance was 0, which engines read in opposite ways.
    #[error(
        "a cull distance of 0 is ambiguous: use `inf` for any distance, or the relevance `Always`"
    )]
    ZeroCullDistance,
    /// A number is outside its range.
    #[error("the {what} must be {expected}, not {value}")]
    #[non_exhaustive]
    OutOfRange {
        /// The number's name.
        what: &'static str,
        /// Its range, in words.
        expected: &'static str,
        /// The number, as text.
        value: String,
    },
    /// A group with this name exists.
    #[error("a group named {0:?} already exists")]
    DuplicateGroup(String),
    /// The link would make an object follow itself.
    #[error("the link would close a cycle of dependencies and attachments")]
    Cycle,
    /// A limit of the config was reached.
    #[error("`limits.{name}` is {limit}, and this would pass it")]
    #[non_exhaustive]
    Limit {
        /// The field of `limits`.
        name: &'static str,
        /// Its value.
        limit: u32,
    },
    /// Only a root object can have the named thing.
    #[error("a subobject cannot have {0}: it follows its root")]
    Subobject(&'static str),
    /// Only a connection without a parent can have the named thing.
    #[error("a child connection cannot have {0}: use its parent")]
    ChildConnection(&'static str),
    /// A preplaced subobject needs a preplaced parent.
    #[error("a subobject can be preplaced only if its parent is")]
    ParentNotPreplaced,
    /// The named class has `dormancy: Never`.
    #[error("the class {0:?} refuses dormancy")]
    RefusesDormancy(String),
    /// The driver, or one of its filters or nodes, refused the call for this reason.
    #[error("{0}")]
    Refused(String),
    /// The occluder is gone, or was never in this replicator.
    #[error("{0} is stale: it was removed, or belongs to another replicator")]
    StaleOccluder(OccluderId),
    /// An occluder with this name exists.
    #[error("an occluder named {0:?} already exists")]
    DuplicateOccluder(String),
}

fn hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!("; did you mean {name:?}?"))
}

impl Error {
    #[inline]
    pub(crate) fn unless(
        valid: bool,
        what: &'static str,
        expected: &'static str,
        value: impl Display,
    ) -> Result<(), Self> {
        if valid { Ok(()) } else { Err(Self::out_of_range(what, expected, value)) }
    }

    #[cold]
    fn out_of_range(what: &'static str, expected: &'static str, value: impl Display) -> Self {
        Self::OutOfRange { what, expected, value: value.to_string() }
    }
}

/// An [`Error::Limit`], for the crates that cannot build one.
pub fn limit_error(name: &'static str, limit: u32) -> Error {
    Error::Limit { name, limit }
}

/// An [`Error::UnknownName`], likewise.
pub fn unknown_name_error(kind: &'static str, name: &str, nearest: Option<&str>) -> Error {
    Error::UnknownName { kind, name: name.to_owned(), nearest: nearest.map(str::to_owned) }
}

/// Accepts a distance above 0, infinity included.
pub fn check_cull_distance(distance: f32) -> Result<(), Error> {
    if distance == 0.0 {
        return Err(Error::ZeroCullDistance);
    }
    Error::unless(distance > 0.0, "cull distance", "above 0", distance)
}

/// Accepts a finite priority of 0 or more.
pub fn check_priority(priority: f32) -> Result<(), Error> {
    let valid = priority.is_finite() && priority >= 0.0;
    Error::unless(valid, "priority", "finite and at least 0", priority)
}

/// Accepts a finite radius of 0 or more.
pub fn check_radius(radius: f32) -> Result<(), Error> {
    Error::unless(radius.is_finite() && radius >= 0.0, "radius", "finite and at least 0", radius)
}

/// Accepts the number of a tier.
pub fn check_tier(tier: u8) -> Result<(), Error> {
    Error::unless(usize::from(tier) <= crate::COARSE_TIERS, "tier", "from 0 to 3", tier)
}

/// Accepts a time to live in which an event can be sent.
pub fn check_ttl(ticks: u32) -> Result<(), Error> {
    Error::unless(ticks >= 1, "time to live", "at least 1 tick", ticks)
}

/// Accepts a period that tick stamps can always measure.
pub fn check_period(period: u32) -> Result<(), Error> {
    let valid = (1..=1_000_000_000).contains(&period);
    Error::unless(valid, "period", "from 1 to 1000000000 ticks", period)
}

#[inline]
pub(crate) fn check_finite(what: &'static str, vector: [f32; 3]) -> Result<(), Error> {
    let [x, y, z] = vector.map(f32::is_finite);
    if x & y & z { Ok(()) } else { Err(Error::NotFinite(what)) }
}
