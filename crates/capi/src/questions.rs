//! What a game can ask after a tick.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::{ConnectionId, ObjectId, ScopeEvent};

use crate::memory::{List, write_out};
use crate::replicator::{RlvReplicator, read};
use crate::status::RlvStatus;
use crate::types::{RlvBool, RlvConnection, RlvObject, connection_id, object_id};

/// An object that has entered or left a scope, or has been released. This struct never grows.
#[repr(C)]
pub struct RlvEvent {
    /// Its handle, which is stale if it has been destroyed.
    pub object: RlvObject,
    /// The game's key for it.
    pub key: u64,
}

fn event(event: &ScopeEvent) -> RlvEvent {
    RlvEvent { object: event.object.to_bits(), key: event.key }
}

/// Lists what entered a connection's scope on the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_entered(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    out: *mut RlvEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.entered(connection_id(connection))?.iter().map(event))
    })
}

/// Lists what left a connection's scope on the last tick, destroyed objects included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_left(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    out: *mut RlvEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.left(connection_id(connection))?.iter().map(event))
    })
}

/// Lists the destroyed and torn-off objects that no item will name again. Each is listed after one
/// tick only, and the game can then free what it kept for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_released(
    net: Option<&RlvReplicator>,
    out: *mut RlvEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.released().iter().map(event))
    })
}

/// Lists the objects in a connection's scope.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_scope(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    out: *mut RlvObject,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.scope(connection_id(connection))?.map(ObjectId::to_bits))
    })
}

/// Lists the connections that have an object in scope.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_watchers(
    net: Option<&RlvReplicator>,
    object: RlvObject,
    out: *mut RlvConnection,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.watchers(object_id(object))?.map(ConnectionId::to_bits))
    })
}

/// Whether the last tick put an object in a connection's scope.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_is_in_scope(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    object: RlvObject,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    read(net, |net| {
        write_out(out, || Ok(net.is_in_scope(connection_id(connection), object_id(object))?.into()))
    })
}

/// Says in a sentence why an object is in a connection's scope or not, and why it is waiting. The
/// sentence is for people, and its wording may change.
///
/// It is a list of bytes, and `count` includes the final zero. If it does not fit, `out` gets as
/// much of it as does, and still ends with a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_explain(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    object: RlvObject,
    out: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill_text(&net.explain(connection_id(connection), object_id(object))?.to_string())
    })
}
