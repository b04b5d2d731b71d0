//! Both sides of `delivery: Acked`.

use std::mem::MaybeUninit;

use relevancy::{Acks, PacketId, PacketReceiver};

use crate::access::{change, read};
use crate::memory::{required, write_out};
use crate::replicator::RlvReplicator;
use crate::status::{RlvStatus, guard};
use crate::types::{RlvBool, RlvConnection, connection_id};

/// Reports that a client has applied a packet, by its whole id. An unknown id is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_ack(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    packet: u64,
) -> RlvStatus {
    change(net, |net| Ok(net.ack(connection_id(connection), PacketId::from_bits(packet))?))
}

/// Reports that a packet was lost, so that what it held is pending again. An unknown id is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_lost(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    packet: u64,
) -> RlvStatus {
    change(net, |net| Ok(net.lost(connection_id(connection), PacketId::from_bits(packet))?))
}

/// Reports what a client's rlv_receiver_acks() gave: the packets that it names are acked, and the
/// gaps between them are lost.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_receive_acks(
    net: Option<&mut RlvReplicator>,
    connection: RlvConnection,
    latest: u16,
    earlier: u32,
) -> RlvStatus {
    change(net, |net| Ok(net.receive_acks(connection_id(connection), Acks { latest, earlier })?))
}

/// Whether a client has left more than `limits.unacked_despawns` despawns unacked. It gets no
/// spawns while that is so.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_is_stalled(
    net: Option<&RlvReplicator>,
    connection: RlvConnection,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    read(net, |net| write_out(out, || Ok(net.is_stalled(connection_id(connection))?.into())))
}

/// A client's record of the packets that it has applied.
pub struct RlvReceiver(PacketReceiver);

/// Makes a receiver that has seen no packet. Free it with rlv_receiver_free().
#[unsafe(no_mangle)]
pub extern "C" fn rlv_receiver_new(out: Option<&mut MaybeUninit<Box<RlvReceiver>>>) -> RlvStatus {
    guard(|| write_out(out, || Ok(Box::new(RlvReceiver(PacketReceiver::new())))))
}

/// Frees a receiver, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_receiver_free(receiver: Option<Box<RlvReceiver>>) {
    drop(receiver);
}

/// Whether the client should apply a packet, given the low 16 bits of its id. If so, the packet
/// will be acked.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_receiver_accept(
    receiver: Option<&mut RlvReceiver>,
    id: u16,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    guard(|| write_out(out, || Ok(required(receiver, "receiver")?.0.accept(id).into())))
}

/// What to send the server for rlv_receive_acks(). Before the first packet `any` is 0: send nothing.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_receiver_acks(
    receiver: Option<&RlvReceiver>,
    any: Option<&mut MaybeUninit<RlvBool>>,
    latest: Option<&mut MaybeUninit<u16>>,
    earlier: Option<&mut MaybeUninit<u32>>,
) -> RlvStatus {
    guard(|| {
        let acks = required(receiver, "receiver")?.0.acks();
        // All three are checked first, so that a call that fails writes nothing.
        let any = required(any, "any")?;
        let latest = required(latest, "latest")?;
        let earlier = required(earlier, "earlier")?;
        earlier.write(acks.map_or(0, |acks| acks.earlier));
        latest.write(acks.map_or(0, |acks| acks.latest));
        any.write(acks.is_some().into());
        Ok(())
    })
}
