//! Calls about groups.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::{Group, GroupKind};

use crate::access::{change, read};
use crate::memory::{text, write_out};
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RLV_ERROR_NOT_FOUND, Result, RlvStatus};
use crate::types::{
    RlvBool, RlvConnection, RlvGroup, RlvObject, connection_id, group_id, object_id, tier_number,
};

/// Hides its members from each connection that it does not allow, as a streaming level does.
pub const RLV_GROUP_EXCLUSION: u32 = 1;
/// Hides its members from each connection that none of their rooms allows.
pub const RLV_GROUP_ROOM: u32 = 2;
/// Shows its members at any distance to each connection that it allows, as a team does.
pub const RLV_GROUP_INCLUSION: u32 = 3;
/// Filters nothing.
pub const RLV_GROUP_PLAIN: u32 = 4;

fn group_kind(kind: u32) -> Result<Option<GroupKind>> {
    match kind {
        RLV_GROUP_EXCLUSION => Ok(Some(GroupKind::Exclusion)),
        RLV_GROUP_ROOM => Ok(Some(GroupKind::Room)),
        RLV_GROUP_INCLUSION => Ok(Some(GroupKind::Inclusion)),
        RLV_GROUP_PLAIN => Ok(None),
        _ => Err(Failure::unknown_constant("RLV_GROUP", kind)),
    }
}

/// Adds an empty group that allows nobody. `kind` is an RLV_GROUP constant. `name` is unique, or
/// null to have one made up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_create_group(
    net: Option<&mut RlvReplicator>,
    kind: u32,
    name: *const c_char,
    out: Option<&mut MaybeUninit<RlvGroup>>,
) -> RlvStatus {
    change(net, |net| {
        let mut group = Group::new(group_kind(kind)?);
        if !name.is_null() {
            // SAFETY: The header asks for a valid string.
            group = group.name(unsafe { text(name, "name") }?);
        }
        write_out(out, || Ok(net.create_group(group)?.to_bits()))
    })
}

/// Finds the group with a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_find_group(
    net: Option<&RlvReplicator>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<RlvGroup>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid string.
        let name = unsafe { text(name, "name") }?;
        let missing = || Failure::new(RLV_ERROR_NOT_FOUND, format!("unknown group {name:?}"));
        write_out(out, || Ok(net.world().find_group(name).ok_or_else(missing)?.id().to_bits()))
    })
}

/// Removes a group and its effect. Its members live on.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_destroy_group(net: Option<&mut RlvReplicator>, group: RlvGroup) -> RlvStatus {
    change(net, |net| Ok(net.destroy_group(group_id(group))?))
}

/// Removes every member of a group.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_clear_group(net: Option<&mut RlvReplicator>, group: RlvGroup) -> RlvStatus {
    change(net, |net| Ok(net.clear_group(group_id(group))?))
}

/// Changes what a group does, to an RLV_GROUP constant. It keeps its members and statuses.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_group_kind(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    kind: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_group_kind(group_id(group), group_kind(kind)?)?))
}

/// Says whether a group allows the connections whose status in it was never set, including those
/// that connect later.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_group_default(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    allow: RlvBool,
) -> RlvStatus {
    change(net, |net| Ok(net.set_group_default(group_id(group), allow != 0)?))
}

/// Sets the detail tier at which an inclusion group shows its members. It starts at 0.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_group_tier(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    tier: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_group_tier(group_id(group), tier_number(tier))?))
}

/// Adds an object to a group, unless it is a member.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_add_to_group(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    object: RlvObject,
) -> RlvStatus {
    change(net, |net| Ok(net.add_to_group(group_id(group), object_id(object))?))
}

/// Removes an object from a group, if it is a member.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_remove_from_group(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    object: RlvObject,
) -> RlvStatus {
    change(net, |net| Ok(net.remove_from_group(group_id(group), object_id(object))?))
}

/// Says whether a group allows a connection.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_allow(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    connection: RlvConnection,
    allow: RlvBool,
) -> RlvStatus {
    change(net, |net| Ok(net.allow(group_id(group), connection_id(connection), allow != 0)?))
}

/// As rlv_allow(), for every present connection. Later ones get the group's default.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_allow_all(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    allow: RlvBool,
) -> RlvStatus {
    change(net, |net| Ok(net.allow_all(group_id(group), allow != 0)?))
}
