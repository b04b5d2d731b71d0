//! Taking a tick's items.

use std::fmt;

use relevancy_delivery::{Item, Ledger};
use relevancy_index::{ConnectionId, ConnectionIndex, Error, ObjectId, ObjectIndex};

use super::Replicator;
use crate::World;
use crate::client::{Client, ConnectionPolicy, Share};
use crate::driver::{Driver, Viewer};
use crate::internal::OutboxInternals;
use crate::log::{Step, Tape};
use crate::tick::{DeliverySettings, Engine};

/// The id of a packet, with `delivery: Acked`. A connection's ids are consecutive from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PacketId(u64);

impl PacketId {
    /// The low 16 bits, for the packet's header and [`PacketReceiver`](crate::PacketReceiver).
    pub fn wire(self) -> u16 {
        self.0 as u16
    }

    /// The whole id.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// The items that one client is offered on this tick, most urgent first.
///
/// Ask for the [`next_item`](Self::next_item), write it, and say that it was [`sent`](Self::sent)
/// or is to be [`skip`](Self::skip)ped; [`drain`](Self::drain) and
/// [`fill_packet`](Self::fill_packet) are the short forms. Stop at any point: the rest stays pending.
pub struct Outbox<'a> {
    /// Absent with `delivery: Off`.
    ledger: Option<&'a mut Ledger>,
    policy: ConnectionPolicy<'a>,
    delivery: &'a DeliverySettings,
    /// Present while recording.
    tape: Option<&'a Tape>,
}

/// What all outboxes share.
#[derive(Clone, Copy)]
struct Shared<'a> {
    world: &'a World,
    driver: &'a dyn Driver,
    delivery: &'a DeliverySettings,
    tape: Option<&'a Tape>,
}

impl<'a> Shared<'a> {
    #[inline]
    fn outbox(self, connection: ConnectionIndex, client: &'a mut Client) -> Outbox<'a> {
        let (mut ledger, policy) = client.ledger_and_policy(self.world, self.driver, connection);
        // No report can come while the outbox exists, since it borrows the replicator.
        if let Some(ledger) = &mut ledger {
            ledger.catch_up(self.delivery.clock);
        }
        Outbox { ledger, policy, delivery: self.delivery, tape: self.tape }
    }

    fn outboxes(self, share: Share<'a>, prefetches: bool) -> impl Iterator<Item = Outbox<'a>> {
        let clients = share.with_offers(self.world, prefetches);
        clients.map(move |(connection, client)| self.outbox(connection, client))
    }
}

impl<'a> Outbox<'a> {
    #[inline]
    fn note(&self, step: Step) {
        if let Some(tape) = self.tape {
            tape.push(self.policy.viewer().connection, step);
        }
    }

    /// The client.
    #[inline]
    pub fn connection(&self) -> ConnectionId {
        self.policy.viewer().connection().id()
    }

    /// The world, to read while writing.
    #[inline]
    pub fn world(&self) -> &'a World {
        self.policy.viewer().world
    }

    /// Whether the client is sure to have an object by the time that it applies what is written
    /// next, so that a reference to it can be resolved.
    ///
    /// [`Replicator::holds`](crate::Replicator::holds) assumes that all that was sent arrives, so
    /// the two differ under loss.
    pub fn surely_holds(&self, object: ObjectId) -> bool {
        let index = &self.world().index;
        let Some(ledger) = &self.ledger else { return false };
        let connection = self.policy.viewer().connection;
        let slot = index.locate_even_destroyed(object);
        slot.is_some_and(|slot| ledger.surely_holds(index, connection, slot))
    }

    /// The item to write next, while there is one and any budget is left. It stays on offer until
    /// it is sent or skipped, or the packet is closed.
    #[inline]
    pub fn next_item(&mut self) -> Option<Item> {
        let Viewer { world, connection, .. } = self.policy.viewer();
        let ledger = self.ledger.as_mut().filter(|_| self.tape.is_none());
        ledger
            .and_then(|ledger| ledger.next_plain(&world.index, self.delivery.clock, connection))
            .or_else(|| self.next_other())
    }

    /// The next item of any kind, recorded. A plain one stays plain, so that a recorded game sends
    /// just what an unrecorded one would.
    #[inline(never)]
    fn next_other(&mut self) -> Option<Item> {
        let ledger = self.ledger.as_mut()?;
        let cx = self.policy.context(self.delivery);
        let item =
            ledger.next_plain(cx.index, cx.clock, cx.connection).or_else(|| ledger.next_item(&cx));
        self.note(Step::Offer(item));
        item
    }

    /// Says that the item on offer was written, in so many bytes. Without one, it does nothing.
    #[inline]
    pub fn sent(&mut self, bytes: usize) {
        let bytes = clamped(bytes);
        let ledger = self.ledger.as_mut().filter(|_| self.tape.is_none());
        if !ledger.is_some_and(|ledger| ledger.sent_plain(bytes)) {
            self.sent_other(bytes);
        }
    }

    #[inline(never)]
    fn sent_other(&mut self, bytes: u32) {
        if let Some(ledger) = &mut self.ledger
            && (ledger.sent_plain(bytes) || ledger.sent(&self.policy.context(self.delivery), bytes))
        {
            self.note(Step::Answer(Some(bytes)));
        }
    }

    /// Passes over the item on offer, which stays pending for the next tick.
    pub fn skip(&mut self) {
        if let Some(ledger) = &mut self.ledger
            && ledger.skip(&self.policy.context(self.delivery))
        {
            self.note(Step::Answer(None));
        }
    }

    /// Takes the game's other traffic to this client, such as voice or headers, out of this tick's
    /// budget. What the budget cannot cover is taken from the following ticks.
    pub fn charge(&mut self, bytes: usize) {
        if let Some(ledger) = &mut self.ledger {
            ledger.charge(&self.policy.context(self.delivery), clamped(bytes));
            self.note(Step::Charge(clamped(bytes)));
        }
    }

    /// Hands every item that the budget allows to `write`, which returns the bytes that it wrote.
    #[inline]
    pub fn drain(&mut self, mut write: impl FnMut(Item) -> usize) {
        self.offer_each(|item| Some(write(item)));
    }

    /// As [`drain`](Self::drain), until `write` declines an item. That stays on offer, and is returned.
    #[inline]
    fn offer_each(&mut self, mut write: impl FnMut(Item) -> Option<usize>) -> Option<Item> {
        let Viewer { world, connection, .. } = self.policy.viewer();
        loop {
            if let Some(ledger) = self.ledger.as_mut().filter(|_| self.tape.is_none()) {
                if ledger.is_exhausted() {
                    return None;
                }
                let write = |item| write(item).map(clamped);
                let declined =
                    ledger.offer_plain(&world.index, self.delivery.clock, connection, write);
                if declined.is_some() || ledger.is_exhausted() {
                    return declined;
                }
            }
            let item = self.next_other()?;
            let Some(bytes) = write(item) else { return Some(item) };
            self.sent(bytes);
        }
    }

    /// The id that the packet being written will have, for its header.
    #[inline]
    pub fn packet_id(&self) -> PacketId {
        PacketId(self.ledger.as_ref().map_or(0, |ledger| ledger.open_packet_id()))
    }

    /// Ends the packet being written, and returns its id. There is none if the packet is empty, or
    /// delivery is not `Acked`. A packet left open is closed by the next tick, or by its ack.
    #[inline]
    pub fn close_packet(&mut self) -> Option<PacketId> {
        self.note(Step::Close);
        self.ledger.as_mut()?.close_packet(self.delivery.clock).map(PacketId)
    }

    /// Has `write` append items to `packet` until the next would make it longer than `max_len`,
    /// and closes it. Returns whether it holds any, so call it until it returns false.
    ///
    /// What `packet` holds at first is its header, which does not count against the budget. An
    /// item that does not fit is removed, and written again into the next packet, so `write` should
    /// have no other effect. One that is too long for any packet is skipped, with a warning traced.
    pub fn fill_packet(
        &mut self,
        packet: &mut Vec<u8>,
        max_len: usize,
        mut write: impl FnMut(Item, &mut Vec<u8>),
    ) -> bool {
        let mut any = false;
        loop {
            let too_long = self.offer_each(|item| {
                let before = packet.len();
                write(item, packet);
                if packet.len() > max_len {
                    packet.truncate(before);
                    return None;
                }
                any = true;
                Some(packet.len().saturating_sub(before))
            });
            let Some(item) = too_long.filter(|_| !any) else { break };
            tracing::warn!("the {} of {} does not fit in {max_len} bytes", item.kind, item.object);
            self.skip();
        }
        self.close_packet();
        any
    }
}

#[doc(hidden)]
impl OutboxInternals for Outbox<'_> {
    fn put_first(&mut self, object: ObjectId) {
        let cx = self.policy.context(self.delivery);
        if let Some(ledger) = &mut self.ledger
            && cx.index.locate_even_destroyed(object).is_some()
        {
            ledger.put_first(&cx, ObjectIndex::of(object));
        }
    }
}

#[inline]
fn clamped(bytes: usize) -> u32 {
    u32::try_from(bytes).unwrap_or(u32::MAX)
}

impl fmt::Debug for Outbox<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Outbox").field(&self.connection()).finish()
    }
}

impl<D: Driver> Replicator<D> {
    /// The outbox of each client that has items on offer. They can be sent to other threads.
    pub fn outboxes(&mut self) -> impl Iterator<Item = Outbox<'_>> {
        let Engine { world, clients, delivery, workers, .. } = &mut self.engine;
        let shared = Shared { world, driver: &self.driver, delivery, tape: self.recording.tape() };
        shared.outboxes(clients.as_share(), workers.prefetches())
    }

    /// Hands the same outboxes to `write` on the replicator's own threads, in no fixed order.
    pub fn for_each_outbox(&mut self, write: impl Fn(Outbox<'_>) + Sync) {
        let Engine { world, clients, delivery, workers, .. } = &mut self.engine;
        let shared = Shared { world, driver: &self.driver, delivery, tape: self.recording.tape() };
        let prefetches = workers.prefetches();
        workers.run(clients, |share, _| shared.outboxes(share, prefetches).for_each(&write));
    }

    /// One client's outbox, which may be empty.
    pub fn outbox(&mut self, id: ConnectionId) -> Result<Outbox<'_>, Error> {
        let Engine { world, clients, delivery, .. } = &mut self.engine;
        let shared = Shared { world, driver: &self.driver, delivery, tape: self.recording.tape() };
        let connection = world.index.connections().resolve_parent(id, "an outbox")?;
        Ok(shared.outbox(connection, clients.get_mut(connection)))
    }
}
