//! Calls that say who may see an object, and from how far.

use relevancy::{Audience, Order};

use crate::access::change;
use crate::memory::array;
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RLV_ERROR_INVALID_ARGUMENT, RlvStatus};
use crate::types::{
    RLV_NONE, RLV_UNSET, RLV_UNSET_FLOAT, RlvBool, RlvConnection, RlvObject, connection_id,
    none_if, object_id,
};

/// Every connection is allowed. This is how an object starts.
pub const RLV_AUDIENCE_EVERYONE: u32 = 1;
/// Only the listed connections are allowed.
pub const RLV_AUDIENCE_ONLY: u32 = 2;
/// All but the listed connections are allowed.
pub const RLV_AUDIENCE_EXCEPT: u32 = 3;
/// Only the owner at the time is allowed.
pub const RLV_AUDIENCE_OWNER: u32 = 4;

/// A dependent is sent after the object that it depends on.
pub const RLV_ORDER_AFTER: u32 = 1;
/// A dependent is sent before it.
pub const RLV_ORDER_BEFORE: u32 = 2;
/// A dependent is sent before it the first time, and after it from then on.
pub const RLV_ORDER_BEFORE_FIRST_SEND: u32 = 3;

/// Gives a root object to a connection, or with RLV_NONE to nobody.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_owner(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    owner: RlvConnection,
) -> RlvStatus {
    change(net, |net| {
        Ok(net.set_owner(object_id(object), none_if(RLV_NONE, owner).map(connection_id))?)
    })
}

/// Says whether a root object's owner has RLV_ROLE_AUTHORITY, and not RLV_ROLE_AUTONOMOUS.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_role_swap(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    swap: RlvBool,
) -> RlvStatus {
    change(net, |net| Ok(net.set_role_swap(object_id(object), swap != 0)?))
}

/// Says who is allowed to know about an object, with an RLV_AUDIENCE constant. Nothing overrides
/// it. `connections` may be null if `count` is 0, as it must be for an audience without a list.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_set_audience(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    audience: u32,
    connections: *const RlvConnection,
    count: usize,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid array.
        let listed = unsafe { array(connections, count, "connections") }?;
        let listed = listed.iter().copied().map(connection_id);
        let audience = match audience {
            RLV_AUDIENCE_ONLY => Audience::Only(listed.collect()),
            RLV_AUDIENCE_EXCEPT => Audience::Except(listed.collect()),
            RLV_AUDIENCE_EVERYONE | RLV_AUDIENCE_OWNER if count > 0 => {
                return Err(Failure::new(
                    RLV_ERROR_INVALID_ARGUMENT,
                    "this audience takes no list",
                ));
            }
            RLV_AUDIENCE_EVERYONE => Audience::Everyone,
            RLV_AUDIENCE_OWNER => Audience::Owner,
            _ => return Err(Failure::unknown_constant("RLV_AUDIENCE", audience)),
        };
        Ok(net.set_audience(object_id(object), audience)?)
    })
}

/// Replaces a root object's cull distance, or with RLV_UNSET_FLOAT goes back to its class's.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_cull_distance(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    distance: f32,
) -> RlvStatus {
    change(net, |net| {
        Ok(net.set_cull_distance(object_id(object), none_if(RLV_UNSET_FLOAT, distance))?)
    })
}

/// As rlv_set_cull_distance(), for one connection. Keep these to a few for each connection.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_cull_distance_for(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    connection: RlvConnection,
    distance: f32,
) -> RlvStatus {
    change(net, |net| {
        let distance = none_if(RLV_UNSET_FLOAT, distance);
        Ok(net.set_cull_distance_for(object_id(object), connection_id(connection), distance)?)
    })
}

/// Replaces a root object's radius, or with RLV_UNSET_FLOAT goes back to its class's.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_radius(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    radius: f32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_radius(object_id(object), none_if(RLV_UNSET_FLOAT, radius))?))
}

/// Replaces a root object's linger, or with RLV_UNSET goes back to its class's.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_linger(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    ticks: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.set_linger(object_id(object), none_if(RLV_UNSET, ticks))?))
}

/// Puts a root object in scope exactly when its carrier is, as far as its own rules allow.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_attach(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    carrier: RlvObject,
) -> RlvStatus {
    change(net, |net| Ok(net.attach(object_id(object), object_id(carrier))?))
}

/// Detaches an object from its carrier, so that its own rules decide its scope again.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_detach(net: Option<&mut RlvReplicator>, object: RlvObject) -> RlvStatus {
    change(net, |net| Ok(net.detach(object_id(object))?))
}

/// Makes a root object wanted whenever `on` is in scope. `order` is an RLV_ORDER constant.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_add_dependency(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    on: RlvObject,
    order: u32,
) -> RlvStatus {
    change(net, |net| {
        let order = match order {
            RLV_ORDER_AFTER => Order::After,
            RLV_ORDER_BEFORE => Order::Before,
            RLV_ORDER_BEFORE_FIRST_SEND => Order::BeforeFirstSend,
            _ => return Err(Failure::unknown_constant("RLV_ORDER", order)),
        };
        Ok(net.add_dependency(object_id(object), object_id(on), order)?)
    })
}

/// Removes a dependency, if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_remove_dependency(
    net: Option<&mut RlvReplicator>,
    object: RlvObject,
    on: RlvObject,
) -> RlvStatus {
    change(net, |net| Ok(net.remove_dependency(object_id(object), object_id(on))?))
}
