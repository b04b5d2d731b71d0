//! What a game can ask after a tick.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use relevancy::{ConnectionId, ObjectId, ScopeEvent, SendStatus};

use crate::access::read;
use crate::memory::{List, write_out};
use crate::replicator::RlvReplicator;
use crate::status::RlvStatus;
use crate::structs::{Growable, write_struct_out};
use crate::types::{
    RLV_NONE, RLV_UNSET, RlvBool, RlvConnection, RlvObject, connection_id, object_id,
};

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

/// Why an object is in a connection's scope or not, for a program to read.
#[derive(Default)]
#[repr(C)]
pub struct RlvExplanation {
    /// sizeof(RlvExplanation), which the caller sets.
    pub size: u32,
    /// Whether the last tick put it in scope.
    pub in_scope: RlvBool,
    /// Whether an owner, audience, exclusion or room rule hides it.
    pub is_forbidden: RlvBool,
    /// Whether a spawn, an update, a despawn or a tear-off is pending.
    pub is_waiting: RlvBool,
    /// The parent, carrier, rider or dependency that decided, or RLV_NONE.
    pub other_object: RlvObject,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvExplanation {
    const FIRST_SIZE: usize = 24;
}

/// Lists the connections whose scope changed on the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_changes(
    net: Option<&RlvReplicator>,
    out: *mut RlvConnection,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.changes().map(|changes| changes.connection.to_bits()))
    })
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

/// The detail tier that the last tick gave an object for a connection, or RLV_UNSET if it is not in scope.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_tier(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    object: RlvObject,
    out: Option<&mut MaybeUninit<u32>>,
) -> RlvStatus {
    read(net, |net| {
        let tier = net.tier(connection_id(connection), object_id(object))?;
        write_out(out, || Ok(tier.map_or(RLV_UNSET, u32::from)))
    })
}

/// Whether a client has an object, if all that was sent arrives. The object may be destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_holds(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    object: RlvObject,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    read(net, |net| {
        write_out(out, || Ok(net.holds(connection_id(connection), object_id(object))?.into()))
    })
}

/// Lists the objects that are in anyone's scope. A game need not poll or serialize the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_relevant(
    net: Option<&RlvReplicator>,
    out: *mut RlvObject,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.relevant().into_iter().map(ObjectId::to_bits))
    })
}

/// Lists the objects that may be offered as RLV_ITEM_FAST_SHARED on this tick, to serialize once for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_fast_shared(
    net: Option<&RlvReplicator>,
    out: *mut RlvObject,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.fast_shared().into_iter().map(ObjectId::to_bits))
    })
}

/// What rlv_explain() says, as far as a program can act on it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_get_explanation(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    object: RlvObject,
    out: *mut RlvExplanation,
) -> RlvStatus {
    read(net, |net| {
        let why = net.explain(connection_id(connection), object_id(object))?;
        let explanation = RlvExplanation {
            size: 0,
            in_scope: why.in_scope.into(),
            is_forbidden: why.reason.is_forbidden().into(),
            is_waiting: why.delivery.is_some_and(SendStatus::is_waiting).into(),
            other_object: why.reason.other_object().map_or(RLV_NONE, ObjectId::to_bits),
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &explanation) }
    })
}

/// Says why an object is in a connection's scope or not, and why it is waiting, as text. The sentence
/// is for people, and its wording may change.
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
