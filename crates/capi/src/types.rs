//! The plain types that many calls share.

use relevancy::{ConnectionId, GroupId, ObjectId, OccluderId};

/// An object's handle, and its id on the wire. It is never 0, and never issued twice.
pub type RlvObject = u64;
/// A connection's handle. It is never 0, and never issued twice.
pub type RlvConnection = u64;
/// A group's handle. It is never 0, and never issued twice.
pub type RlvGroup = u64;
/// An occluder's handle. It is never 0, and never issued twice.
pub type RlvOccluder = u64;
/// 0 is false, and anything else is true. The library writes 0 or 1.
pub type RlvBool = u32;

/// No handle, where a comment allows that.
pub const RLV_NONE: u64 = 0;
/// Removes a budget or a cap, or undoes the override of a number of ticks.
pub const RLV_UNSET: u32 = u32::MAX;
/// Undoes the override of a distance or a priority.
pub const RLV_UNSET_FLOAT: f32 = -1.0;

pub(crate) fn object_id(object: RlvObject) -> ObjectId {
    ObjectId::from_bits(object)
}

pub(crate) fn connection_id(connection: RlvConnection) -> ConnectionId {
    ConnectionId::from_bits(connection)
}

pub(crate) fn group_id(group: RlvGroup) -> GroupId {
    GroupId::from_bits(group)
}

pub(crate) fn occluder_id(occluder: RlvOccluder) -> OccluderId {
    OccluderId::from_bits(occluder)
}

/// One that is too large stays too large, for the library to refuse.
pub(crate) fn tier_number(tier: u32) -> u8 {
    u8::try_from(tier).unwrap_or(u8::MAX)
}

/// `None` if `value` is `absent`, the constant that stands for `None` in C.
pub(crate) fn none_if<T: PartialEq>(absent: T, value: T) -> Option<T> {
    (value != absent).then_some(value)
}
