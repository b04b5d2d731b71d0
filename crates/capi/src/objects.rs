//! Calls that make, move and end objects.

use std::mem::MaybeUninit;

use relevancy::{Object, World};

use crate::access::{change, read};
use crate::memory::{array, check_array, write_out};
use crate::replicator::{RlvReplicator, class_at};
use crate::status::{Failure, RLV_ERROR_INVALID_ARGUMENT, RLV_OK, Result, RlvStatus};
use crate::structs::{Growable, read_struct};
use crate::types::{RLV_NONE, RlvConnection, RlvObject, connection_id, none_if, object_id};

/// The object has no position yet, so `position` is not read.
pub const RLV_OBJECT_NO_POSITION: u32 = 1;
/// The object starts dormant, whatever its class says.
pub const RLV_OBJECT_DORMANT: u32 = 2;
/// The object starts awake, whatever its class says.
pub const RLV_OBJECT_AWAKE: u32 = 4;
/// Clients load the object from the level, and know it by its key.
pub const RLV_OBJECT_PREPLACED: u32 = 8;

const BOTH_DORMANCIES: u32 = RLV_OBJECT_DORMANT | RLV_OBJECT_AWAKE;
const KNOWN_FLAGS: u32 = RLV_OBJECT_NO_POSITION | BOTH_DORMANCIES | RLV_OBJECT_PREPLACED;

/// An object to spawn.
#[derive(Default)]
#[repr(C)]
pub struct RlvObjectDesc {
    /// sizeof(RlvObjectDesc).
    pub size: u32,
    /// Its class, from rlv_find_class().
    pub class_index: u32,
    /// The game's own number for it, such as an entity id.
    pub key: u64,
    /// Its owner, or RLV_NONE.
    pub owner: RlvConnection,
    /// Its parent for life, or RLV_NONE. A subobject leaves `owner`, `position` and `space` at 0.
    pub parent: RlvObject,
    /// Where it is.
    pub position: [f32; 3],
    /// Its space. Range works only inside one.
    pub space: u32,
    /// Any RLV_OBJECT flags.
    pub flags: u32,
    /// Must be 0.
    pub reserved: u32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvObjectDesc {
    const FIRST_SIZE: usize = 56;
}

impl RlvObjectDesc {
    fn check_flags(&self) -> Result {
        let message = if self.flags & !KNOWN_FLAGS != 0 || self.reserved != 0 {
            "`desc` sets an unknown flag, or its reserved field"
        } else if self.flags & BOTH_DORMANCIES == BOTH_DORMANCIES {
            "an object cannot start both dormant and awake"
        } else {
            return Ok(());
        };
        Err(Failure::new(RLV_ERROR_INVALID_ARGUMENT, message))
    }

    fn to_object(&self, world: &World) -> Result<Object> {
        self.check_flags()?;
        let has = |flags| self.flags & flags != 0;
        let mut object = Object::new(class_at(world, self.class_index)?).key(self.key);
        // A subobject leaves its position at 0. Any other is passed on, for the library to refuse.
        if !has(RLV_OBJECT_NO_POSITION) && (self.parent == RLV_NONE || self.position != [0.0; 3]) {
            object = object.at(self.position);
        }
        if let Some(space) = none_if(0, self.space) {
            object = object.space(space);
        }
        if let Some(owner) = none_if(RLV_NONE, self.owner) {
            object = object.owner(connection_id(owner));
        }
        if let Some(parent) = none_if(RLV_NONE, self.parent) {
            object = object.parent(object_id(parent));
        }
        if has(BOTH_DORMANCIES) {
            object = object.dormant(has(RLV_OBJECT_DORMANT));
        }
        Ok(if has(RLV_OBJECT_PREPLACED) { object.preplaced() } else { object })
    }
}

/// Adds an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_spawn(
    net: Option<&mut RlvReplicator>,
    desc: *const RlvObjectDesc,
    out: Option<&mut MaybeUninit<RlvObject>>,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid struct.
        let object = unsafe { read_struct(desc, "desc") }?.to_object(net.world())?;
        write_out(out, || Ok(net.spawn(object)?.to_bits()))
    })
}

/// Destroys an object and its subobjects.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_destroy(net: Option<&mut RlvReplicator>, object: RlvObject) -> RlvStatus {
    change(net, |net| Ok(net.destroy(object_id(object))?))
}

/// Ends an object's replication, and leaves it on the clients that have it in scope.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_tear_off(net: Option<&mut RlvReplicator>, object: RlvObject) -> RlvStatus {
    change(net, |net| Ok(net.tear_off(object_id(object))?))
}

/// As rlv_tear_off(), for one connection. The object lives on for the others.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_tear_off_for(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    connection: RlvConnection,
) -> RlvStatus {
    change(net, |net| Ok(net.tear_off_for(object_id(object), connection_id(connection))?))
}

/// Ends an object as a one-off event: one tear-off goes to each connection that has it in scope, or
/// would on the coming tick. An item that has not gone within `ttl` ticks is dropped.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_emit(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    ttl: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.emit(object_id(object), ttl)?))
}

/// An object's short id for the wire, which is less than the most objects that there have been. No
/// other object has it until every client has confirmed this one's removal. It does not serve for a
/// tear-off or a preplaced object.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_wire_id(object: RlvObject) -> u32 {
    object_id(object).wire()
}

/// The key that a live object was spawned with.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_object_key(
    net: Option<&RlvReplicator>,
    object: RlvObject,
    out: Option<&mut MaybeUninit<u64>>,
) -> RlvStatus {
    read(net, |net| write_out(out, || Ok(net.world().object(object_id(object))?.key())))
}

/// Moves a root object, which is a change to send.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_position(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    x: f32,
    y: f32,
    z: f32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_position(object_id(object), [x, y, z])?))
}

/// Moves `count` objects. Each position is three floats, and starts `stride` bytes after the one
/// before, so they can be fields of the game's own structs. A stride of 0 means packed.
///
/// Valid entries are applied even if others are refused, and the call gives the first refusal's
/// status. `statuses` may be null, and otherwise gets one status for each entry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_positions(
    net: Option<&mut RlvReplicator>,
    objects: *const RlvObject,
    positions: *const f32,
    stride: usize,
    count: usize,
    statuses: *mut RlvStatus,
) -> RlvStatus {
    change(net, |net| {
        let stride = position_stride(stride)?;
        check_array(positions, count, stride, "positions")?;
        // SAFETY: The header asks for a valid array.
        let objects = unsafe { array(objects, count, "objects") }?;
        let mut first_refusal = None;
        for (index, &object) in objects.iter().enumerate() {
            // SAFETY: The header asks for `count` positions, `stride` bytes apart.
            let position =
                unsafe { positions.byte_add(index * stride).cast::<[f32; 3]>().read_unaligned() };
            let mut status = RLV_OK;
            // The bulk call has a fast path, and one entry at a time tells whose refusal it is.
            if let Some((_, error)) = net.set_positions([(object_id(object), position)]).pop() {
                let refusal = Failure::from(error);
                status = refusal.status;
                first_refusal.get_or_insert((index, refusal));
            }
            if !statuses.is_null() {
                // SAFETY: The header asks for room for `count` statuses.
                unsafe { statuses.add(index).write(status) };
            }
        }
        if let Some((index, Failure { status, message })) = first_refusal {
            return Err(Failure::new(status, format!("entry {index}: {message}")));
        }
        Ok(())
    })
}

fn position_stride(stride: usize) -> Result<usize> {
    const PACKED: usize = size_of::<[f32; 3]>();
    match stride {
        0 => Ok(PACKED),
        PACKED.. => Ok(stride),
        _ => {
            let message = format!("`stride` counts bytes, so it is 0 or at least 12, not {stride}");
            Err(Failure::new(RLV_ERROR_INVALID_ARGUMENT, message))
        }
    }
}

/// Moves a root object to another space, at the same coordinates.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_space(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    space: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_space(object_id(object), space)?))
}
