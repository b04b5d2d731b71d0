//! The world as something to read, and the lists of what is in it.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::{Audience, ConnectionId, GroupId, ObjectId, World};

use crate::access::read;
use crate::memory::{List, required, write_out};
use crate::replicator::{RlvReplicator, class_at};
use crate::status::{Failure, Result, RlvStatus, guard};
use crate::types::{connection_id, group_id, object_id};

/// Every fact that the game has stated, to read. Several threads may read it at once.
// The condition hides the layout from cbindgen, so that C gets an opaque type.
#[cfg_attr(true, repr(transparent))]
pub struct RlvWorld(World);

impl RlvWorld {
    pub(crate) fn of(world: &World) -> *const Self {
        std::ptr::from_ref(world).cast()
    }
}

pub(crate) fn look(world: Option<&RlvWorld>, call: impl FnOnce(&World) -> Result) -> RlvStatus {
    guard(|| call(&required(world, "world")?.0))
}

/// Every live object.
pub const RLV_LIST_OBJECTS: u32 = 1;
/// Every connection.
pub const RLV_LIST_CONNECTIONS: u32 = 2;
/// Every group.
pub const RLV_LIST_GROUPS: u32 = 3;
/// Every occluder.
pub const RLV_LIST_OCCLUDERS: u32 = 4;
/// An object's own subobjects.
pub const RLV_LIST_SUBOBJECTS: u32 = 5;
/// The objects that an object depends on.
pub const RLV_LIST_DEPENDENCIES: u32 = 6;
/// The objects that depend on an object.
pub const RLV_LIST_DEPENDENTS: u32 = 7;
/// The groups that an object is in.
pub const RLV_LIST_GROUPS_OF: u32 = 8;
/// The connections that an object's audience names.
pub const RLV_LIST_AUDIENCE: u32 = 9;
/// A connection's split-screen children.
pub const RLV_LIST_CHILDREN: u32 = 10;
/// The root objects that a connection owns.
pub const RLV_LIST_OWNED: u32 = 11;
/// A group's members.
pub const RLV_LIST_MEMBERS: u32 = 12;

/// The world of a replicator. It is valid until the next call that takes a non-const replicator.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_world(
    net: Option<&RlvReplicator>,
    out: Option<&mut MaybeUninit<*const RlvWorld>>,
) -> RlvStatus {
    read(net, |net| write_out(out, || Ok(RlvWorld::of(net.world()))))
}

/// As rlv_last_tick(). During a tick, it is that tick's number.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_world_tick(
    world: Option<&RlvWorld>,
    out: Option<&mut MaybeUninit<u64>>,
) -> RlvStatus {
    look(world, |world| write_out(out, || Ok(world.tick())))
}

/// The config as RON text, with the classes that have been added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_world_config(
    world: Option<&RlvWorld>,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    look(world, |world| {
        // SAFETY: The header asks for a valid array.
        unsafe { List::new(out, capacity, count) }?.fill_text(&world.config().to_ron())
    })
}

/// The number of classes.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_class_count(
    world: Option<&RlvWorld>,
    out: Option<&mut MaybeUninit<u32>>,
) -> RlvStatus {
    look(world, |world| write_out(out, || Ok(world.classes().count() as u32)))
}

/// A class's name, as text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_class_name(
    world: Option<&RlvWorld>,
    class_index: u32,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    look(world, |world| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill_text(&world.class(class_at(world, class_index)?)?.name)
    })
}

/// Lists handles. `list` is an RLV_LIST constant, and `of` is the object, connection or group that it
/// is about. The lists of the whole world do not read `of`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_list(
    world: Option<&RlvWorld>,
    list: u32,
    of: u64,
    out: *mut u64,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    look(world, |world| {
        // SAFETY: The header asks for a valid array.
        let out = unsafe { List::new(out, capacity, count) }?;
        let object = || world.object(object_id(of));
        let connection = || world.connection(connection_id(of));
        match list {
            RLV_LIST_OBJECTS => out.fill(world.objects().map(|it| it.id().to_bits())),
            RLV_LIST_CONNECTIONS => out.fill(world.connections().map(|it| it.id().to_bits())),
            RLV_LIST_GROUPS => out.fill(world.groups().map(|it| it.id().to_bits())),
            RLV_LIST_OCCLUDERS => out.fill(world.occluders().map(|it| it.id().to_bits())),
            RLV_LIST_SUBOBJECTS => out.fill(object()?.subobjects().map(ObjectId::to_bits)),
            RLV_LIST_DEPENDENCIES => out.fill(object()?.dependencies().map(|(on, _)| on.to_bits())),
            RLV_LIST_DEPENDENTS => out.fill(object()?.dependents().map(ObjectId::to_bits)),
            RLV_LIST_GROUPS_OF => out.fill(object()?.groups().map(GroupId::to_bits)),
            RLV_LIST_AUDIENCE => match object()?.audience() {
                Audience::Only(named) | Audience::Except(named) => {
                    out.fill(named.into_iter().map(ConnectionId::to_bits))
                }
                Audience::Everyone | Audience::Owner | _ => out.fill([]),
            },
            RLV_LIST_CHILDREN => out.fill(connection()?.children().map(ConnectionId::to_bits)),
            RLV_LIST_OWNED => out.fill(connection()?.owned().map(ObjectId::to_bits)),
            RLV_LIST_MEMBERS => {
                out.fill(world.group(group_id(of))?.members().map(ObjectId::to_bits))
            }
            _ => Err(Failure::unknown_constant("RLV_LIST", list)),
        }
    })
}
