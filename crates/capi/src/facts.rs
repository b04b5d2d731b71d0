//! Reading back what is known of one object, connection, group or occluder.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::{Audience, ConnectionId, GroupKind, ObjectId, Order};

use crate::groups::{RLV_GROUP_EXCLUSION, RLV_GROUP_INCLUSION, RLV_GROUP_PLAIN, RLV_GROUP_ROOM};
use crate::memory::{List, write_out};
use crate::rules::{
    RLV_AUDIENCE_EVERYONE, RLV_AUDIENCE_EXCEPT, RLV_AUDIENCE_ONLY, RLV_AUDIENCE_OWNER,
    RLV_ORDER_AFTER, RLV_ORDER_BEFORE, RLV_ORDER_BEFORE_FIRST_SEND,
};
use crate::status::{Failure, RLV_ERROR_NOT_FOUND, RlvStatus};
use crate::structs::{Growable, write_struct_out};
use crate::types::{
    RLV_NONE, RLV_UNSET, RLV_UNSET_FLOAT, RlvBool, RlvConnection, RlvGroup, RlvObject, RlvOccluder,
    connection_id, group_id, object_id, occluder_id,
};
use crate::world::{RlvWorld, look};

/// What is known of an object. Each setting is its own, or else its class's.
#[derive(Default)]
#[repr(C)]
pub struct RlvObjectInfo {
    /// sizeof(RlvObjectInfo), which the caller sets.
    pub size: u32,
    /// Its class.
    pub class_index: u32,
    /// The game's key for it.
    pub key: u64,
    /// Its owner or its root's, or RLV_NONE.
    pub owner: RlvConnection,
    /// Its parent, or RLV_NONE.
    pub parent: RlvObject,
    /// What it is attached to, or RLV_NONE.
    pub attached_to: RlvObject,
    /// Whether it or its root has a position.
    pub has_position: RlvBool,
    /// That position.
    pub position: [f32; 3],
    /// Its space.
    pub space: u32,
    /// An RLV_AUDIENCE constant.
    pub audience: u32,
    /// Its cull distance.
    pub cull_distance: f32,
    /// Its radius.
    pub radius: f32,
    /// Its priority.
    pub priority: f32,
    /// Its period.
    pub period: u32,
    /// Its linger.
    pub linger: u32,
    /// Whether it is dormant.
    pub is_dormant: RlvBool,
    /// Whether clients load it from the level.
    pub is_preplaced: RlvBool,
    /// Whether its owner has RLV_ROLE_AUTHORITY.
    pub role_swap: RlvBool,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvObjectInfo {
    const FIRST_SIZE: usize = 96;
}

/// An object's settings for one connection.
#[derive(Default)]
#[repr(C)]
pub struct RlvOverrides {
    /// sizeof(RlvOverrides), which the caller sets.
    pub size: u32,
    /// Its cull distance for that connection, or RLV_UNSET_FLOAT.
    pub cull_distance: f32,
    /// Its period for that connection, or RLV_UNSET.
    pub period: u32,
    /// Whether it is dormant for that connection.
    pub is_dormant: RlvBool,
    /// Whether it was torn off for that connection.
    pub is_torn_off: RlvBool,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvOverrides {
    const FIRST_SIZE: usize = 20;
}

/// What is known of a connection.
#[derive(Default)]
#[repr(C)]
pub struct RlvConnectionInfo {
    /// sizeof(RlvConnectionInfo), which the caller sets.
    pub size: u32,
    /// Whether it uses the views of all others.
    pub is_replay: RlvBool,
    /// Its parent, or RLV_NONE.
    pub parent: RlvConnection,
    /// The player whom it spectates, or RLV_NONE.
    pub spectating: RlvConnection,
    /// Its budget, or RLV_UNSET.
    pub budget: u32,
    /// The least of its budget control, or 0 without one.
    pub min_budget: u32,
    /// The most of its budget control, or 0 without one.
    pub max_budget: u32,
    /// Its cap, or RLV_UNSET.
    pub cap: u32,
    /// Its own look-ahead, or RLV_UNSET.
    pub look_ahead: u32,
    /// A small number that no other present connection has, to index an array.
    pub index: u32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvConnectionInfo {
    const FIRST_SIZE: usize = 48;
}

/// What is known of a group.
#[derive(Default)]
#[repr(C)]
pub struct RlvGroupInfo {
    /// sizeof(RlvGroupInfo), which the caller sets.
    pub size: u32,
    /// An RLV_GROUP constant.
    pub kind: u32,
    /// Whether it allows a connection whose status was never set.
    pub allows_by_default: RlvBool,
    /// The detail tier at which it shows its members.
    pub tier: u32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvGroupInfo {
    const FIRST_SIZE: usize = 16;
}

/// What is known of an occluder.
#[derive(Default)]
#[repr(C)]
pub struct RlvOccluderInfo {
    /// sizeof(RlvOccluderInfo), which the caller sets.
    pub size: u32,
    /// Its space.
    pub space: u32,
    /// Whether views and bodies can pass through it.
    pub is_soft: RlvBool,
    /// Whether it blocks anything.
    pub is_enabled: RlvBool,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvOccluderInfo {
    const FIRST_SIZE: usize = 16;
}

/// Reads what is known of a live object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_get_object(
    world: Option<&RlvWorld>,
    object: RlvObject,
    out: *mut RlvObjectInfo,
) -> RlvStatus {
    look(world, |world| {
        let object = world.object(object_id(object))?;
        let audience = match object.audience() {
            Audience::Everyone => RLV_AUDIENCE_EVERYONE,
            Audience::Only(_) => RLV_AUDIENCE_ONLY,
            Audience::Except(_) => RLV_AUDIENCE_EXCEPT,
            Audience::Owner | _ => RLV_AUDIENCE_OWNER,
        };
        let info = RlvObjectInfo {
            size: 0,
            class_index: object.class_id().index() as u32,
            key: object.key(),
            owner: object.owner().map_or(RLV_NONE, ConnectionId::to_bits),
            parent: object.parent().map_or(RLV_NONE, ObjectId::to_bits),
            attached_to: object.attached_to().map_or(RLV_NONE, ObjectId::to_bits),
            has_position: object.position().is_some().into(),
            position: object.position().unwrap_or_default(),
            space: object.space(),
            audience,
            cull_distance: object.cull_distance(),
            radius: object.radius(),
            priority: object.priority(),
            period: object.period(),
            linger: object.linger(),
            is_dormant: object.is_dormant().into(),
            is_preplaced: object.is_preplaced().into(),
            role_swap: object.role_swap().into(),
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &info) }
    })
}

/// Reads an object's settings for one connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_get_overrides(
    world: Option<&RlvWorld>,
    object: RlvObject,
    connection: RlvConnection,
    out: *mut RlvOverrides,
) -> RlvStatus {
    look(world, |world| {
        let object = world.object(object_id(object))?;
        let connection = world.connection(connection_id(connection))?.id();
        let overrides = RlvOverrides {
            size: 0,
            cull_distance: object.cull_distance_for(connection).unwrap_or(RLV_UNSET_FLOAT),
            period: object.period_for(connection).unwrap_or(RLV_UNSET),
            is_dormant: object.is_dormant_for(connection).into(),
            is_torn_off: object.is_torn_off_for(connection).into(),
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &overrides) }
    })
}

/// The RLV_ORDER constant of a dependency. Without one, it gives RLV_ERROR_NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_dependency_order(
    world: Option<&RlvWorld>,
    object: RlvObject,
    on: RlvObject,
    out: Option<&mut MaybeUninit<u32>>,
) -> RlvStatus {
    look(world, |world| {
        let mut links = world.object(object_id(object))?.dependencies();
        let missing = || Failure::new(RLV_ERROR_NOT_FOUND, "there is no such dependency");
        write_out(out, || match links.find(|link| link.0 == object_id(on)).ok_or_else(missing)?.1 {
            Order::Before => Ok(RLV_ORDER_BEFORE),
            Order::BeforeFirstSend => Ok(RLV_ORDER_BEFORE_FIRST_SEND),
            Order::After | _ => Ok(RLV_ORDER_AFTER),
        })
    })
}

/// Reads what is known of a connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_get_connection(
    world: Option<&RlvWorld>,
    connection: RlvConnection,
    out: *mut RlvConnectionInfo,
) -> RlvStatus {
    look(world, |world| {
        let connection = world.connection(connection_id(connection))?;
        let info = RlvConnectionInfo {
            size: 0,
            is_replay: connection.is_replay().into(),
            parent: connection.parent().map_or(RLV_NONE, ConnectionId::to_bits),
            spectating: connection.spectating().map_or(RLV_NONE, ConnectionId::to_bits),
            budget: connection.budget().unwrap_or(RLV_UNSET),
            min_budget: connection.budget_control().map_or(0, |control| control.min),
            max_budget: connection.budget_control().map_or(0, |control| control.max),
            cap: connection.cap().unwrap_or(RLV_UNSET),
            look_ahead: connection.look_ahead().unwrap_or(RLV_UNSET),
            index: connection.id().index() as u32,
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &info) }
    })
}

/// Reads what is known of a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_get_group(
    world: Option<&RlvWorld>,
    group: RlvGroup,
    out: *mut RlvGroupInfo,
) -> RlvStatus {
    look(world, |world| {
        let group = world.group(group_id(group))?;
        let kind = match group.kind() {
            Some(GroupKind::Exclusion) => RLV_GROUP_EXCLUSION,
            Some(GroupKind::Room) => RLV_GROUP_ROOM,
            Some(GroupKind::Inclusion) => RLV_GROUP_INCLUSION,
            _ => RLV_GROUP_PLAIN,
        };
        let allows_by_default = group.allows_by_default().into();
        let info = RlvGroupInfo { size: 0, kind, allows_by_default, tier: group.tier().into() };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &info) }
    })
}

/// A group's name, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_group_name(
    world: Option<&RlvWorld>,
    group: RlvGroup,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    look(world, |world| {
        // SAFETY: The header asks for a valid array.
        unsafe { List::new(out, capacity, count) }?.fill_text(world.group(group_id(group))?.name())
    })
}

/// Whether an object is one of a group's members.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_group_contains(
    world: Option<&RlvWorld>,
    group: RlvGroup,
    object: RlvObject,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    look(world, |world| {
        let object = world.object(object_id(object))?.id();
        write_out(out, || Ok(world.group(group_id(group))?.contains(object).into()))
    })
}

/// Whether a group allows a connection: by its status, a child's, or the default.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_group_allows(
    world: Option<&RlvWorld>,
    group: RlvGroup,
    connection: RlvConnection,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    look(world, |world| {
        let connection = world.connection(connection_id(connection))?.id();
        write_out(out, || Ok(world.group(group_id(group))?.allows(connection).into()))
    })
}

/// Reads what is known of an occluder.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_get_occluder(
    world: Option<&RlvWorld>,
    occluder: RlvOccluder,
    out: *mut RlvOccluderInfo,
) -> RlvStatus {
    look(world, |world| {
        let occluder = world.occluder(occluder_id(occluder))?;
        let info = RlvOccluderInfo {
            size: 0,
            space: occluder.space(),
            is_soft: occluder.is_soft().into(),
            is_enabled: occluder.is_enabled().into(),
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &info) }
    })
}

/// An occluder's name, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_occluder_name(
    world: Option<&RlvWorld>,
    occluder: RlvOccluder,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    look(world, |world| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill_text(world.occluder(occluder_id(occluder))?.name())
    })
}
