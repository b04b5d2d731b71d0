//! The views of connections and groups.

use relevancy::{ObjectId, Shape, View};

use crate::access::change;
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RLV_ERROR_INVALID_ARGUMENT, RLV_ERROR_NOT_FOUND, Result, RlvStatus};
use crate::structs::{Growable, read_struct, write_struct_out};
use crate::types::{
    RLV_NONE, RlvConnection, RlvGroup, RlvObject, connection_id, group_id, none_if, object_id,
};
use crate::world::{RlvWorld, look};

/// A point from which a connection looks at the world.
#[derive(Default)]
#[repr(C)]
pub struct RlvView {
    /// sizeof(RlvView).
    pub size: u32,
    /// The space that it is in.
    pub space: u32,
    /// Where it is.
    pub position: [f32; 3],
    /// Where it looks, or all 0 for no direction. It affects priorities, and scope only through `cone`.
    pub direction: [f32; 3],
    /// The whole angle that prioritizers favour, in degrees, or 0 for their own.
    pub fov: f32,
    /// The factor on every cull distance, or 0 for the default of 1.
    pub scale: f32,
    /// An object that is wanted at any distance and sent ahead of others, or RLV_NONE.
    pub target: RlvObject,
    /// How far a box that limits its range reaches along each axis, or all 0 for no box.
    pub half_extents: [f32; 3],
    /// The whole angle of a cone that limits its range, in degrees, or 0 for no cone.
    pub cone: f32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvView {
    const FIRST_SIZE: usize = 48;
}

impl RlvView {
    /// # Safety
    /// `view` is null, or a valid struct.
    unsafe fn read(view: *const Self) -> Result<View> {
        // SAFETY: The caller vouches for it.
        let own = unsafe { read_struct(view, "view") }?;
        let mut view = View::at(own.position).space(own.space);
        view.direction = none_if([0.0; 3], own.direction);
        view.fov = none_if(0.0, own.fov);
        view.scale = none_if(0.0, own.scale).unwrap_or(view.scale);
        view.target = none_if(RLV_NONE, own.target).map(object_id);
        view.shape = match (none_if([0.0; 3], own.half_extents), none_if(0.0, own.cone)) {
            (None, None) => None,
            (Some(half_extents), None) => Some(Shape::Box { half_extents }),
            (None, Some(degrees)) => Some(Shape::Cone { degrees }),
            (Some(_), Some(_)) => {
                let message = "a view has a box or a cone, and not both";
                return Err(Failure::new(RLV_ERROR_INVALID_ARGUMENT, message));
            }
        };
        Ok(view)
    }

    fn in_slot(mut views: impl Iterator<Item = (u32, View)>, slot: u32) -> Result<Self> {
        let missing = || Failure::new(RLV_ERROR_NOT_FOUND, format!("slot {slot} has no view"));
        let (_, view) = views.find(|&(own, _)| own == slot).ok_or_else(missing)?;
        let mut own = Self {
            space: view.space,
            position: view.position,
            direction: view.direction.unwrap_or_default(),
            fov: view.fov.unwrap_or_default(),
            scale: view.scale,
            target: view.target.map_or(RLV_NONE, ObjectId::to_bits),
            ..Self::default()
        };
        match view.shape {
            Some(Shape::Box { half_extents }) => own.half_extents = half_extents,
            Some(Shape::Cone { degrees }) => own.cone = degrees,
            _ => {}
        }
        Ok(own)
    }
}

/// Sets the view in one of a connection's slots. Most games use slot 0 alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_view(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    slot: u32,
    view: *const RlvView,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid struct.
        let view = unsafe { RlvView::read(view) }?;
        Ok(net.set_view_slot(connection_id(connection), slot, Some(view))?)
    })
}

/// Removes the view in a slot, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_remove_view(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    slot: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_view_slot(connection_id(connection), slot, None)?))
}

/// Sets the view in one of a group's slots. It serves every connection that the group allows, and has
/// no target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_group_view(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    slot: u32,
    view: *const RlvView,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid struct.
        let view = unsafe { RlvView::read(view) }?;
        Ok(net.set_group_view(group_id(group), slot, Some(view))?)
    })
}

/// Removes the view in one of a group's slots, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_remove_group_view(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
    slot: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_group_view(group_id(group), slot, None)?))
}

/// Reads the view in one of a connection's slots. An empty slot gives RLV_ERROR_NOT_FOUND.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_get_view(
    world: Option<&RlvWorld>,
    connection: RlvConnection,
    slot: u32,
    out: *mut RlvView,
) -> RlvStatus {
    look(world, |world| {
        let view = RlvView::in_slot(world.connection(connection_id(connection))?.views(), slot)?;
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &view) }
    })
}

/// As rlv_get_view(), for a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_get_group_view(
    world: Option<&RlvWorld>,
    group: RlvGroup,
    slot: u32,
    out: *mut RlvView,
) -> RlvStatus {
    look(world, |world| {
        let view = RlvView::in_slot(world.group(group_id(group))?.views(), slot)?;
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &view) }
    })
}
