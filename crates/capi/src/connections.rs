//! Calls about clients.

use std::mem::MaybeUninit;

use relevancy::BudgetControl;

use crate::access::change;
use crate::memory::write_out;
use crate::replicator::RlvReplicator;
use crate::status::RlvStatus;
use crate::types::{RLV_NONE, RLV_UNSET, RlvConnection, connection_id, none_if};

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

/// Lets a connection's budget follow its link between two bounds, or with two zeros stops that. It
/// needs `delivery: Acked`.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_set_budget_control(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    min_bytes: u32,
    max_bytes: u32,
) -> RlvStatus {
    change(net, |net| {
        let bounds = none_if((0, 0), (min_bytes, max_bytes));
        let control = bounds.map(|(min, max)| BudgetControl::new(min, max));
        Ok(net.set_budget_control(connection_id(connection), control)?)
    })
}

/// Has a connection see what a player sees as well, or with RLV_NONE stop.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_spectate(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    player: RlvConnection,
) -> RlvStatus {
    change(net, |net| {
        Ok(net.spectate(connection_id(connection), none_if(RLV_NONE, player).map(connection_id))?)
    })
}
