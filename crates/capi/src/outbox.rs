//! Taking a tick's items.

use std::mem::MaybeUninit;

use relevancy::{DespawnReason, Item, ItemKind, Role};

use crate::access::change;
use crate::memory::write_out;
use crate::replicator::RlvReplicator;
use crate::status::RlvStatus;
use crate::structs::{Growable, size_of_struct, write_struct};
use crate::types::{RlvBool, RlvConnection, RlvObject, connection_id, object_id};

/// There is no item, or no budget left, on this tick.
pub const RLV_ITEM_NONE: u32 = 0;
/// Write the whole state. The client creates the object, or overwrites its copy.
pub const RLV_ITEM_SPAWN: u32 = 1;
/// Write every field touched after the tick `since`. The whole state is always right too.
pub const RLV_ITEM_UPDATE: u32 = 2;
/// Write the id. The client removes the object and its subobjects, if it has them.
pub const RLV_ITEM_DESPAWN: u32 = 3;
/// Write the final state. The client creates or overwrites the object, and keeps it as its own.
pub const RLV_ITEM_TEAR_OFF: u32 = 4;
/// Write the small payload that all connections share. Only a RepGraph config can ask for these.
pub const RLV_ITEM_FAST_SHARED: u32 = 5;

/// The object is no longer this client's to know about.
pub const RLV_DESPAWN_OUT_OF_SCOPE: u32 = 1;
/// The object no longer exists.
pub const RLV_DESPAWN_DESTROYED: u32 = 2;

/// The client watches the object.
pub const RLV_ROLE_SIMULATED: u32 = 1;
/// The client owns it.
pub const RLV_ROLE_AUTONOMOUS: u32 = 2;
/// The client owns it, and it has role swap on.
pub const RLV_ROLE_AUTHORITY: u32 = 3;

/// One thing to write to a client.
#[derive(Default)]
#[repr(C)]
pub struct RlvItem {
    /// sizeof(RlvItem), which the caller sets.
    pub size: u32,
    /// An RLV_ITEM constant.
    pub kind: u32,
    /// The object. This is the id to put on the wire, since keys can be reused.
    pub object: RlvObject,
    /// The game's key for it.
    pub key: u64,
    /// For an update, the tick of the newest state that the client is known to have. Otherwise 0.
    pub since: u64,
    /// Its class.
    pub class_index: u32,
    /// An RLV_ROLE constant.
    pub role: u32,
    /// For a despawn, an RLV_DESPAWN constant. Otherwise 0.
    pub reason: u32,
    /// Always 0.
    pub reserved: u32,
    /// The detail tier whose fields to write. 0 has them all.
    pub tier: u32,
    /// As rlv_wire_id() gives for the object.
    pub wire_id: u32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvItem {
    const FIRST_SIZE: usize = 48;
}

impl From<Item> for RlvItem {
    #[inline]
    fn from(item: Item) -> Self {
        let (kind, since, reason) = match item.kind {
            ItemKind::Spawn => (RLV_ITEM_SPAWN, 0, 0),
            ItemKind::Update { since } => (RLV_ITEM_UPDATE, since, 0),
            ItemKind::Despawn { reason } => (RLV_ITEM_DESPAWN, 0, reason_constant(reason)),
            ItemKind::TearOff => (RLV_ITEM_TEAR_OFF, 0, 0),
            ItemKind::FastShared => (RLV_ITEM_FAST_SHARED, 0, 0),
        };
        Self {
            size: size_of::<Self>() as u32,
            kind,
            object: item.object.to_bits(),
            key: item.key,
            since,
            class_index: item.class.index() as u32,
            role: role_constant(item.role),
            reason,
            reserved: 0,
            tier: item.tier.into(),
            wire_id: item.object.wire(),
        }
    }
}

fn reason_constant(reason: DespawnReason) -> u32 {
    match reason {
        DespawnReason::OutOfScope => RLV_DESPAWN_OUT_OF_SCOPE,
        DespawnReason::Destroyed => RLV_DESPAWN_DESTROYED,
        // A reason without a constant gets the one that tells the client nothing.
        _ => RLV_DESPAWN_OUT_OF_SCOPE,
    }
}

fn role_constant(role: Role) -> u32 {
    match role {
        Role::Simulated => RLV_ROLE_SIMULATED,
        Role::Autonomous => RLV_ROLE_AUTONOMOUS,
        Role::Authority => RLV_ROLE_AUTHORITY,
        // A role without a constant gets the one that gives the client no control.
        _ => RLV_ROLE_SIMULATED,
    }
}

/// Gets the item to write to a client next, whose kind is RLV_ITEM_NONE when there are no more.
/// It stays on offer until it is sent or skipped, or the packet is closed. Stop at any point: the
/// rest stays pending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_outbox_next(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    item: *mut RlvItem,
) -> RlvStatus {
    change(net, |net| {
        // SAFETY: The header asks for a valid struct.
        let size = unsafe { size_of_struct(item, "item") }?;
        let none = RlvItem { kind: RLV_ITEM_NONE, ..RlvItem::default() };
        let next = net.outbox(connection_id(connection))?.next_item().map_or(none, RlvItem::from);
        // SAFETY: `size` is this struct's.
        unsafe { write_struct(item, size, &next) };
        Ok(())
    })
}

/// Says that the item on offer was written, and took `bytes`. With none on offer, it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_outbox_sent(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    bytes: usize,
) -> RlvStatus {
    change(net, |net| {
        net.outbox(connection_id(connection))?.sent(bytes);
        Ok(())
    })
}

/// Passes over the item on offer, which stays pending for the next tick.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_outbox_skip(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
) -> RlvStatus {
    change(net, |net| {
        net.outbox(connection_id(connection))?.skip();
        Ok(())
    })
}

/// Takes the game's other traffic to a client, such as voice or headers, out of its budget.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_outbox_charge(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    bytes: usize,
) -> RlvStatus {
    change(net, |net| {
        net.outbox(connection_id(connection))?.charge(bytes);
        Ok(())
    })
}

/// Whether the client is sure to have an object by the time that it applies what is written next,
/// so that a reference to it can be resolved.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_outbox_surely_holds(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    object: RlvObject,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    change(net, |net| {
        write_out(out, || {
            Ok(net.outbox(connection_id(connection))?.surely_holds(object_id(object)).into())
        })
    })
}

/// With `delivery: Acked`, the id of the packet being written. Its low 16 bits go in its header.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_outbox_packet_id(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    out: Option<&mut MaybeUninit<u64>>,
) -> RlvStatus {
    change(net, |net| {
        write_out(out, || Ok(net.outbox(connection_id(connection))?.packet_id().to_bits()))
    })
}

/// With `delivery: Acked`, ends the packet being written. An empty one uses up no id.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_outbox_close_packet(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
) -> RlvStatus {
    change(net, |net| {
        net.outbox(connection_id(connection))?.close_packet();
        Ok(())
    })
}
