//! Calls about clients and their views.

use std::mem::MaybeUninit;

use relevancy::View;

use crate::memory::{Growable, read_struct, write_out};
use crate::replicator::{RlvReplicator, change};
use crate::status::RlvStatus;
use crate::types::{
    RLV_NONE, RLV_UNSET, RlvConnection, RlvObject, connection_id, none_if, object_id,
};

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
    /// Where it looks, or all 0 for no direction. It affects priorities, and never scope.
    pub direction: [f32; 3],
    /// The whole angle of its cone in degrees, or 0 for none.
    pub fov: f32,
    /// The factor on every cull distance, or 0 for the default of 1.
    pub scale: f32,
    /// An object that is wanted at any distance and sent ahead of others, or RLV_NONE.
    pub target: RlvObject,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvView {
    const FIRST_SIZE: usize = 48;
}

impl RlvView {
    fn to_view(&self) -> View {
        let mut view = View::at(self.position).space(self.space);
        view.direction = none_if([0.0; 3], self.direction);
        view.fov = none_if(0.0, self.fov);
        view.scale = none_if(0.0, self.scale).unwrap_or(view.scale);
        view.target = none_if(RLV_NONE, self.target).map(object_id);
        view
    }
}

/// Adds a client, with no view yet.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_connect(
    net: Option<&mut RlvReplicator>,
    out: Option<&mut MaybeUninit<RlvConnection>>,
) -> RlvStatus {
    change(net, |net| write_out(out, || Ok(net.connect()?.to_bits())))
}

/// Adds a split-screen player to a client. The parent uses the child's views, and gets all the
/// output.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_connect_child(
    net: Option<&mut RlvReplicator>,
    parent: RlvConnection,
    out: Option<&mut MaybeUninit<RlvConnection>>,
) -> RlvStatus {
    change(net, |net| write_out(out, || Ok(net.connect_child(connection_id(parent))?.to_bits())))
}

/// Adds a client that uses the views of all others as well as its own, to record a match.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_connect_replay(
    net: Option<&mut RlvReplicator>,
    out: Option<&mut MaybeUninit<RlvConnection>>,
) -> RlvStatus {
    change(net, |net| write_out(out, || Ok(net.connect_replay()?.to_bits())))
}

/// Removes a client and its children from every owner, audience, group and override.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_disconnect(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
) -> RlvStatus {
    change(net, |net| Ok(net.disconnect(connection_id(connection))?))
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
        let view = unsafe { read_struct(view, "view") }?.to_view();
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

/// Limits how many root objects are in a connection's scope only because they are in range.
/// RLV_UNSET lifts the limit.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_cap(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    objects: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_cap(connection_id(connection), none_if(RLV_UNSET, objects))?))
}

/// Sets the bytes a tick that a connection may be sent, or with RLV_UNSET lifts the limit.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_budget(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    bytes: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_budget(connection_id(connection), none_if(RLV_UNSET, bytes))?))
}
