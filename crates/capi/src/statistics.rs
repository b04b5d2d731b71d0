//! Counts, and the state of each link.

use std::mem::MaybeUninit;

use relevancy::{ObjectId, Stage};

use crate::access::read;
use crate::memory::List;
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RlvStatus};
use crate::structs::{Growable, StructList, write_struct_out};
use crate::types::{RLV_UNSET, RlvConnection, RlvObject, connection_id};

/// After owners, audiences and groups: all that a connection may know about.
pub const RLV_STAGE_ALLOWED: u32 = 1;
/// After the driver: the allowed root objects that it wants.
pub const RLV_STAGE_SELECTED: u32 = 2;
/// Those, and the ones that linger.
pub const RLV_STAGE_LINGERED: u32 = 3;
/// Its scope.
pub const RLV_STAGE_SCOPE: u32 = 4;
/// The objects that need an item, destroyed ones included.
pub const RLV_STAGE_PENDING: u32 = 5;

/// Counts for a whole replicator.
#[derive(Default)]
#[repr(C)]
pub struct RlvStats {
    /// sizeof(RlvStats), which the caller sets.
    pub size: u32,
    /// The live objects.
    pub objects: u32,
    /// The destroyed objects that a client may still have to hear of.
    pub destroyed: u32,
    /// The pages that hold both, each with room for 32.
    pub pages: u32,
    /// The connections that get output.
    pub connections: u32,
    /// The most ticks that an item has waited, for any of them.
    pub longest_wait: u32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvStats {
    const FIRST_SIZE: usize = 24;
}

/// Counts for one connection.
#[derive(Default)]
#[repr(C)]
pub struct RlvConnectionStats {
    /// sizeof(RlvConnectionStats), which the caller sets.
    pub size: u32,
    /// The most ticks that an item waited before it was sent, or has waited and is due.
    pub longest_wait: u32,
    /// The items sent since it connected.
    pub items: u64,
    /// Their bytes.
    pub bytes: u64,
    /// The root objects that the driver wants, and the rules forbid.
    pub forbidden: u32,
    /// The root objects that the driver wants, and the rules allow.
    pub selected: u32,
    /// The root objects that it would have by range, but for an occluder.
    pub occluded: u32,
    /// The objects that linger.
    pub lingering: u32,
    /// The objects that its cap has no room for.
    pub displaced: u32,
    /// The objects in scope.
    pub in_scope: u32,
    /// The objects that need an item.
    pub pending: u32,
    /// Always 0.
    pub reserved: u32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvConnectionStats {
    const FIRST_SIZE: usize = 56;
}

/// Counts for one class.
#[derive(Default)]
#[repr(C)]
pub struct RlvClassStats {
    /// sizeof(RlvClassStats), which the caller sets.
    pub size: u32,
    /// Its live objects.
    pub objects: u32,
    /// The pairs of one of them and a connection that has it in scope.
    pub in_scope: u64,
    /// The pairs that need an item.
    pub pending: u64,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvClassStats {
    const FIRST_SIZE: usize = 24;
}

/// The state of a client's link. Only `delivery: Acked` measures it.
#[derive(Default)]
#[repr(C)]
pub struct RlvLinkStats {
    /// sizeof(RlvLinkStats), which the caller sets.
    pub size: u32,
    /// The bytes a tick that it may be sent, or RLV_UNSET.
    pub budget: u32,
    /// The ticks from writing a packet to the first tick after its ack, or 0 until the first ack.
    pub round_trip: f32,
    /// The share of packets that are lost, from 0 to 1.
    pub loss: f32,
    /// The bytes of the packets that have been neither acked nor lost.
    pub bytes_in_flight: u64,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvLinkStats {
    const FIRST_SIZE: usize = 24;
}

/// Counts the whole world, as of the last tick. It reads every scope, so it is not for every tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_stats(net: Option<&RlvReplicator>, out: *mut RlvStats) -> RlvStatus {
    read(net, |net| {
        let all = net.stats();
        let stats = RlvStats {
            size: 0,
            objects: all.objects as u32,
            destroyed: all.destroyed as u32,
            pages: all.pages as u32,
            connections: all.connections.len() as u32,
            longest_wait: all.longest_wait,
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &stats) }
    })
}

/// Lists the counts of each class, by its index. It reads every scope too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_class_stats(
    net: Option<&RlvReplicator>,
    out: *mut RlvClassStats,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { StructList::new(out, capacity, count) }?;
        list.fill(net.stats().classes.iter().map(|class| RlvClassStats {
            size: 0,
            objects: class.objects as u32,
            in_scope: class.in_scope as u64,
            pending: class.pending as u64,
        }))
    })
}

/// Counts what one connection has, as of the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_connection_stats(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    out: *mut RlvConnectionStats,
) -> RlvStatus {
    read(net, |net| {
        let own = net.connection_stats(connection_id(connection))?;
        let stats = RlvConnectionStats {
            longest_wait: own.longest_wait,
            items: own.items,
            bytes: own.bytes,
            forbidden: own.forbidden as u32,
            selected: own.selected as u32,
            occluded: own.occluded as u32,
            lingering: own.lingering as u32,
            displaced: own.displaced as u32,
            in_scope: own.in_scope as u32,
            pending: own.pending as u32,
            ..RlvConnectionStats::default()
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &stats) }
    })
}

/// Reads the state of a client's link, as of the last tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_link(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    out: *mut RlvLinkStats,
) -> RlvStatus {
    read(net, |net| {
        let link = net.link(connection_id(connection))?;
        let stats = RlvLinkStats {
            size: 0,
            budget: link.budget.unwrap_or(RLV_UNSET),
            round_trip: link.round_trip.unwrap_or(0.0),
            loss: link.loss,
            bytes_in_flight: link.bytes_in_flight,
        };
        // SAFETY: The header asks for a valid struct.
        unsafe { write_struct_out(out, &stats) }
    })
}

/// Lists a connection's objects after one stage of the last tick. `stage` is an RLV_STAGE constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_stage(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    stage: u32,
    out: *mut RlvObject,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    read(net, |net| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        let stage = match stage {
            RLV_STAGE_ALLOWED => Stage::Allowed,
            RLV_STAGE_SELECTED => Stage::Selected,
            RLV_STAGE_LINGERED => Stage::Lingered,
            RLV_STAGE_SCOPE => Stage::Scope,
            RLV_STAGE_PENDING => Stage::Pending,
            _ => return Err(Failure::unknown_constant("RLV_STAGE", stage)),
        };
        list.fill(net.stage(connection_id(connection), stage)?.into_iter().map(ObjectId::to_bits))
    })
}
