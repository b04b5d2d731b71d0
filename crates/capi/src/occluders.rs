//! Calls about what blocks sight.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::{Geometry, Occluder};

use crate::access::{change, read};
use crate::memory::{array, text, write_out};
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RLV_ERROR_INVALID_ARGUMENT, RLV_ERROR_NOT_FOUND, Result, RlvStatus};
use crate::structs::{Growable, read_struct};
use crate::types::{
    RLV_UNSET, RlvBool, RlvConnection, RlvOccluder, connection_id, none_if, occluder_id,
};

/// Views and bodies can pass through the occluder, as through smoke.
pub const RLV_OCCLUDER_SOFT: u32 = 1;

/// What an occluder has besides its form.
#[derive(Default)]
#[repr(C)]
pub struct RlvOccluderDesc {
    /// sizeof(RlvOccluderDesc).
    pub size: u32,
    /// The space that it is in.
    pub space: u32,
    /// Any RLV_OCCLUDER flags.
    pub flags: u32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvOccluderDesc {
    const FIRST_SIZE: usize = 12;
}

/// # Safety
/// `desc` is null or a valid struct, and `name` is null or a valid string.
unsafe fn add(
    net: Option<&mut RlvReplicator>,
    desc: *const RlvOccluderDesc,
    name: *const c_char,
    out: Option<&mut MaybeUninit<RlvOccluder>>,
    geometry: impl FnOnce() -> Result<Geometry>,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The caller vouches for the struct.
        let RlvOccluderDesc { space, flags, .. } = unsafe { read_struct(desc, "desc") }?;
        if flags & !RLV_OCCLUDER_SOFT != 0 {
            return Err(Failure::new(RLV_ERROR_INVALID_ARGUMENT, "`desc` sets an unknown flag"));
        }
        let mut occluder =
            Occluder::new(geometry()?).space(space).soft(flags & RLV_OCCLUDER_SOFT != 0);
        if !name.is_null() {
            // SAFETY: The caller vouches for the string.
            occluder = occluder.name(unsafe { text(name, "name") }?);
        }
        write_out(out, || Ok(net.add_occluder(occluder)?.to_bits()))
    })
}

/// Adds an occluder of `count` walls of unbounded height, each as x1, y1, x2 and y2 on the ground. It
/// hides the objects of `occluded` classes from the next tick on. `name` is unique, or null to have one
/// made up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_add_walls(
    net: Option<&mut RlvReplicator>,
    desc: *const RlvOccluderDesc,
    name: *const c_char,
    walls: *const f32,
    count: usize,
    out: Option<&mut MaybeUninit<RlvOccluder>>,
) -> RlvStatus {
    // SAFETY: The header asks for valid pointers.
    unsafe {
        add(net, desc, name, out, || {
            Ok(Geometry::Walls(array(walls.cast(), count, "walls")?.to_vec()))
        })
    }
}

/// As rlv_add_walls(), for `count` squares on the ground in rows of `width`. `origin` is the low corner
/// of the first, as two numbers. Each byte of `blocked` that is not 0 blocks its square at any height.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_add_tiles(
    net: Option<&mut RlvReplicator>,
    desc: *const RlvOccluderDesc,
    name: *const c_char,
    origin: *const f32,
    tile_size: f32,
    width: u32,
    blocked: *const u8,
    count: usize,
    out: Option<&mut MaybeUninit<RlvOccluder>>,
) -> RlvStatus {
    // SAFETY: The header asks for valid pointers.
    unsafe {
        add(net, desc, name, out, || {
            let origin = array(origin.cast(), 1, "origin")?[0];
            let blocked = array(blocked, count, "blocked")?.iter().map(|&it| it != 0).collect();
            Ok(Geometry::Tiles { origin, size: tile_size, width, blocked })
        })
    }
}

/// As rlv_add_walls(), for a solid box along the axes. Its low and high corners are three numbers each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_add_box(
    net: Option<&mut RlvReplicator>,
    desc: *const RlvOccluderDesc,
    name: *const c_char,
    low: *const f32,
    high: *const f32,
    out: Option<&mut MaybeUninit<RlvOccluder>>,
) -> RlvStatus {
    // SAFETY: The header asks for valid pointers.
    unsafe {
        add(net, desc, name, out, || {
            let min = array(low.cast(), 1, "low")?[0];
            let max = array(high.cast(), 1, "high")?[0];
            Ok(Geometry::Box { min, max })
        })
    }
}

/// As rlv_add_walls(), for triangles that block from both sides. A vertex is three numbers, and a
/// triangle three indices of vertices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_add_mesh(
    net: Option<&mut RlvReplicator>,
    desc: *const RlvOccluderDesc,
    name: *const c_char,
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    out: Option<&mut MaybeUninit<RlvOccluder>>,
) -> RlvStatus {
    // SAFETY: The header asks for valid pointers.
    unsafe {
        add(net, desc, name, out, || {
            let vertices = array(vertices.cast(), vertex_count, "vertices")?.to_vec();
            let triangles = array(triangles.cast(), triangle_count, "triangles")?.to_vec();
            Ok(Geometry::Mesh { vertices, triangles })
        })
    }
}

/// Finds the occluder with a name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_find_occluder(
    net: Option<&RlvReplicator>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<RlvOccluder>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid string.
        let name = unsafe { text(name, "name") }?;
        let missing = || Failure::new(RLV_ERROR_NOT_FOUND, format!("unknown occluder {name:?}"));
        write_out(out, || Ok(net.world().find_occluder(name).ok_or_else(missing)?.id().to_bits()))
    })
}

/// Says whether an occluder blocks anything from the next tick on, as for a door. It starts enabled.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_occluder_enabled(
    net: Option<&mut RlvReplicator>,
    occluder: RlvOccluder,
    enabled: RlvBool,
) -> RlvStatus {
    change(net, |net| Ok(net.set_occluder_enabled(occluder_id(occluder), enabled != 0)?))
}

/// Removes an occluder, from the next tick on.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_remove_occluder(
    net: Option<&mut RlvReplicator>,
    occluder: RlvOccluder,
) -> RlvStatus {
    change(net, |net| Ok(net.remove_occluder(occluder_id(occluder))?))
}

/// Sets the ticks before it could see an object at which a connection is sent it. More than the
/// config's `max_look_ahead` counts as that much. RLV_UNSET returns to the config's `look_ahead`.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_look_ahead(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    ticks: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_look_ahead(connection_id(connection), none_if(RLV_UNSET, ticks))?))
}
