//! Calls that say what has changed, and how it is to be sent.

use std::mem::MaybeUninit;

use relevancy::ConnectionId;

use crate::access::change;
use crate::memory::List;
use crate::replicator::RlvReplicator;
use crate::status::RlvStatus;
use crate::types::{
    RLV_NONE, RLV_UNSET, RLV_UNSET_FLOAT, RlvBool, RlvConnection, RlvGroup, RlvObject,
    connection_id, group_id, none_if, object_id, tier_number,
};

/// Says that an object's state has changed. A move or a change of owner says so by itself.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_mark_dirty(net: Option<&mut RlvReplicator>, object: RlvObject) -> RlvStatus {
    change(net, |net| Ok(net.mark_dirty(object_id(object))?))
}

/// As rlv_mark_dirty(), for fields that only the detail tiers from 0 to `tier` have.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_mark_dirty_at_tier(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    tier: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.mark_dirty_at_tier(object_id(object), tier_number(tier))?))
}

/// As rlv_mark_dirty(), and sends the change ahead of ordinary ones, whatever its pacing.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_force_update(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
) -> RlvStatus {
    change(net, |net| Ok(net.force_update(object_id(object))?))
}

/// Replaces an object's priority, or with RLV_UNSET_FLOAT goes back to its class's.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_priority(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    priority: f32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_priority(object_id(object), none_if(RLV_UNSET_FLOAT, priority))?))
}

/// Replaces the minimum number of ticks between an object's updates, or with RLV_UNSET goes back to
/// its class's.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_period(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    period: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_period(object_id(object), none_if(RLV_UNSET, period))?))
}

/// As rlv_set_period(), for one connection.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_period_for(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    connection: RlvConnection,
    period: u32,
) -> RlvStatus {
    change(net, |net| {
        let period = none_if(RLV_UNSET, period);
        Ok(net.set_period_for(object_id(object), connection_id(connection), period)?)
    })
}

/// Makes a root object dormant, so that it stays in scope and its changes are held, or wakes it.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_dormant(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    dormant: RlvBool,
) -> RlvStatus {
    change(net, |net| Ok(net.set_dormant(object_id(object), dormant != 0)?))
}

/// As rlv_set_dormant(), for one connection.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_dormant_for(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    connection: RlvConnection,
    dormant: RlvBool,
) -> RlvStatus {
    change(net, |net| {
        Ok(net.set_dormant_for(object_id(object), connection_id(connection), dormant != 0)?)
    })
}

/// Sends the changes that a dormant object has at the next tick, and leaves it dormant.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_flush(net: Option<&mut RlvReplicator>, object: RlvObject) -> RlvStatus {
    change(net, |net| Ok(net.flush(object_id(object))?))
}

/// Drops the destruction records of the preplaced objects in a group, or with RLV_NONE of all.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_drop_destruction_records(
    net: Option<&mut RlvReplicator>,
    group: RlvGroup,
) -> RlvStatus {
    change(net, |net| Ok(net.drop_destruction_records(none_if(RLV_NONE, group).map(group_id))?))
}

/// Forgets what a client holds, so that it is sent its whole scope again.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_resync(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
) -> RlvStatus {
    change(net, |net| Ok(net.resync(connection_id(connection))?))
}

/// Lists the connections that should get an event about an object. If its class has
/// `multicast_opens`, this forces its spawn on those that wait for it, even if the list does not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_recipients(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    out: *mut RlvConnection,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(net.recipients(object_id(object))?.into_iter().map(ConnectionId::to_bits))
    })
}
