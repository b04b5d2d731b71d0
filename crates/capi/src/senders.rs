//! Outboxes that are written in bulk, and on several threads at once.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicBool;

use relevancy::{ItemKind, Outbox, PacketId};

use crate::access::{change_or_break, change_with_flag, lend_senders, return_senders};
use crate::memory::{List, UserData, required, write_out};
use crate::outbox::RlvItem;
use crate::replicator::RlvReplicator;
use crate::status::{Failure, RLV_ERROR_BUSY, Result, RlvStatus, guard};
use crate::structs::{Growable, StructList, read_struct, size_of_struct, write_struct};
use crate::types::{RlvBool, RlvConnection, RlvObject, object_id};
use crate::world::RlvWorld;

/// One client's outbox, lent to the game. One thread may use it at a time, and other threads may use
/// other senders meanwhile.
pub struct RlvSender<'a> {
    /// It is taken out during a drain, so that the callback cannot reach it a second time.
    outbox: Option<Outbox<'a>>,
    is_broken: &'a AtomicBool,
}

impl<'a> RlvSender<'a> {
    pub(crate) fn new(outbox: Outbox<'a>, is_broken: &'a AtomicBool) -> Self {
        Self { outbox: Some(outbox), is_broken }
    }
}

#[cold]
fn draining() -> Failure {
    Failure::new(RLV_ERROR_BUSY, "a drain's callback cannot call its sender: use rlv_sender_next()")
}

#[inline]
fn send<'a>(
    sender: Option<&mut RlvSender<'a>>,
    call: impl FnOnce(&mut Outbox<'a>) -> Result,
) -> RlvStatus {
    guard(|| {
        let RlvSender { outbox, is_broken } = required(sender, "sender")?;
        let outbox = outbox.as_mut().ok_or_else(draining)?;
        change_or_break(is_broken, || call(outbox))
    })
}

/// The bytes that rlv_sender_take() counts for each kind of item.
#[derive(Default)]
#[repr(C)]
pub struct RlvItemSizes {
    /// sizeof(RlvItemSizes).
    pub size: u32,
    /// For a spawn.
    pub spawn: u32,
    /// For an update.
    pub update: u32,
    /// For a despawn.
    pub despawn: u32,
    /// For a tear-off.
    pub tear_off: u32,
    /// For a fast shared item.
    pub fast_shared: u32,
}

// SAFETY: It starts with its size, and holds only numbers, without padding.
unsafe impl Growable for RlvItemSizes {
    const FIRST_SIZE: usize = 24;
}

impl RlvItemSizes {
    #[inline]
    fn of(&self, kind: ItemKind) -> u32 {
        match kind {
            ItemKind::Spawn => self.spawn,
            ItemKind::Update { .. } => self.update,
            ItemKind::Despawn { .. } => self.despawn,
            ItemKind::TearOff => self.tear_off,
            ItemKind::FastShared => self.fast_shared,
        }
    }
}

/// Writes one client's items. The sender is valid until it returns.
pub type RlvSenderCallback =
    Option<unsafe extern "C" fn(user: *mut c_void, sender: *mut RlvSender<'_>)>;

/// Writes an item, and returns the bytes that it took.
pub type RlvItemCallback =
    Option<unsafe extern "C" fn(user: *mut c_void, item: *const RlvItem) -> usize>;

/// Calls `write` for each client that has items on offer, on the replicator's own threads and in no
/// fixed order. It returns when all are done.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_for_each_sender(
    net: Option<&mut RlvReplicator>,
    write: RlvSenderCallback,
    user: *mut c_void,
) -> RlvStatus {
    change_with_flag(net, |net, is_broken| {
        let (write, user) = (required(write, "write")?, UserData(user));
        // SAFETY: The header asks for a callback that any thread may call.
        net.for_each_outbox(|it| unsafe { write(user.get(), &mut RlvSender::new(it, is_broken)) });
        Ok(())
    })
}

/// Lists a sender for each client that has items on offer, for the game's own threads. There is at
/// most one for each connection. If it succeeds, every other call on the replicator gives
/// RLV_ERROR_BUSY until rlv_return_senders().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_lend_senders(
    net: Option<&mut RlvReplicator>,
    out: *mut *mut RlvSender<'static>,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    lend_senders(net, |senders| {
        // SAFETY: The header asks for a valid array.
        let list = unsafe { List::new(out, capacity, count) }?;
        list.fill(senders.iter_mut().map(std::ptr::from_mut))
    })
}

/// Takes back the senders that were lent, if any were. No thread may use one from then on.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_return_senders(net: Option<&mut RlvReplicator>) -> RlvStatus {
    return_senders(net)
}

/// The client that a sender writes to.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_sender_connection(
    sender: Option<&mut RlvSender<'_>>,
    out: Option<&mut MaybeUninit<RlvConnection>>,
) -> RlvStatus {
    send(sender, |outbox| write_out(out, || Ok(outbox.connection().to_bits())))
}

/// The world, which any thread may read for as long as the sender is valid.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_sender_world(
    sender: Option<&mut RlvSender<'_>>,
    out: Option<&mut MaybeUninit<*const RlvWorld>>,
) -> RlvStatus {
    send(sender, |outbox| write_out(out, || Ok(RlvWorld::of(outbox.world()))))
}

/// As rlv_outbox_next().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_sender_next(
    sender: Option<&mut RlvSender<'_>>,
    item: *mut RlvItem,
) -> RlvStatus {
    send(sender, |outbox| {
        // SAFETY: The header asks for a valid struct, and `size` is that struct's.
        unsafe {
            let size = size_of_struct(item, "item")?;
            write_struct(item, size, &outbox.next_item().map(RlvItem::from).unwrap_or_default());
        }
        Ok(())
    })
}

/// As rlv_outbox_sent().
#[unsafe(no_mangle)]
pub extern "C" fn rlv_sender_sent(sender: Option<&mut RlvSender<'_>>, bytes: usize) -> RlvStatus {
    send(sender, |outbox| {
        outbox.sent(bytes);
        Ok(())
    })
}

/// As rlv_outbox_skip().
#[unsafe(no_mangle)]
pub extern "C" fn rlv_sender_skip(sender: Option<&mut RlvSender<'_>>) -> RlvStatus {
    send(sender, |outbox| {
        outbox.skip();
        Ok(())
    })
}

/// Takes the next items in one call, as far as `capacity` and the budget go, and sets `count` to their
/// number. Each counts as sent, with its size in `sizes`, so the game must write them all. If they
/// turn out longer, pass the difference to rlv_sender_charge().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_sender_take(
    sender: Option<&mut RlvSender<'_>>,
    sizes: *const RlvItemSizes,
    out: *mut RlvItem,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> RlvStatus {
    send(sender, |outbox| {
        // SAFETY: The header asks for a valid struct and a valid array.
        let (sizes, list) =
            unsafe { (read_struct(sizes, "sizes")?, StructList::new(out, capacity, count)?) };
        let take = || {
            let item = outbox.next_item()?;
            outbox.sent(sizes.of(item.kind) as usize);
            Some(RlvItem::from(item))
        };
        list.fill(std::iter::from_fn(take).take(capacity))
    })
}

/// Hands every item that the budget allows to `write`, which may not call this sender.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rlv_sender_drain(
    sender: *mut RlvSender<'_>,
    write: RlvItemCallback,
    user: *mut c_void,
) -> RlvStatus {
    guard(|| {
        let write = required(write, "write")?;
        // SAFETY: The header asks for a valid sender. The reference ends before the callback runs.
        let RlvSender { outbox, is_broken } = required(unsafe { sender.as_mut() }, "sender")?;
        let (mut outbox, is_broken) = (outbox.take().ok_or_else(draining)?, *is_broken);
        let outcome = change_or_break(is_broken, || {
            // SAFETY: The header asks for a valid callback.
            outbox.drain(|item| unsafe { write(user, &RlvItem::from(item)) });
            Ok(())
        });
        // SAFETY: It is still valid.
        unsafe { (*sender).outbox = Some(outbox) };
        outcome
    })
}

/// As rlv_outbox_charge().
#[unsafe(no_mangle)]
pub extern "C" fn rlv_sender_charge(sender: Option<&mut RlvSender<'_>>, bytes: usize) -> RlvStatus {
    send(sender, |outbox| {
        outbox.charge(bytes);
        Ok(())
    })
}

/// As rlv_outbox_surely_holds().
#[unsafe(no_mangle)]
pub extern "C" fn rlv_sender_surely_holds(
    sender: Option<&mut RlvSender<'_>>,
    object: RlvObject,
    out: Option<&mut MaybeUninit<RlvBool>>,
) -> RlvStatus {
    send(sender, |outbox| write_out(out, || Ok(outbox.surely_holds(object_id(object)).into())))
}

/// As rlv_outbox_packet_id().
#[unsafe(no_mangle)]
pub extern "C" fn rlv_sender_packet_id(
    sender: Option<&mut RlvSender<'_>>,
    out: Option<&mut MaybeUninit<u64>>,
) -> RlvStatus {
    send(sender, |outbox| write_out(out, || Ok(outbox.packet_id().to_bits())))
}

/// As rlv_outbox_close_packet(), and gives the packet's id. If it was empty or delivery is not `Acked`,
/// there is no packet, and `any` and `id` are 0.
#[unsafe(no_mangle)]
pub extern "C" fn rlv_sender_close_packet(
    sender: Option<&mut RlvSender<'_>>,
    any: Option<&mut MaybeUninit<RlvBool>>,
    id: Option<&mut MaybeUninit<u64>>,
) -> RlvStatus {
    send(sender, |outbox| {
        let (any, id) = (required(any, "any")?, required(id, "id")?);
        let packet = outbox.close_packet();
        any.write(packet.is_some().into());
        id.write(packet.map_or(0, PacketId::to_bits));
        Ok(())
    })
}
