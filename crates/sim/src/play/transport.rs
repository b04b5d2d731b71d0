//! Takes items out of outboxes, as the game did or as a plain one would, and acks them.

use std::collections::VecDeque;
use std::time::Instant;

use relevancy::{ConnectionId, Delivery, Item, ObjectId, Outbox, PacketId, Replicator};
use relevancy_core::internal::OutboxInternals;
use relevancy_core::log::{RecordedItem, SentKind};
use relevancy_index::Map;

use super::network::{Conditions, Network};
use super::{Names, PlayError, Tick};

const DEFAULT_BYTES: u32 = 32;
const DESPAWN_BYTES: u32 = 4;
const FAST_SHARED_BYTES: u32 = 8;

struct InFlight {
    tick: u64,
    packet: PacketId,
}

#[derive(Default)]
pub(super) struct Transport {
    /// The bytes of each [`SentKind`] of item, by the index of the object.
    sizes: Vec<[u32; 5]>,
    /// The packets that may still be acked or reported lost, oldest first.
    in_flight: Map<ConnectionId, VecDeque<InFlight>>,
    /// The items being taken from one outbox, with their bytes.
    taken: Vec<(Item, u32)>,
    /// If there is one, it takes the packets in place of `in_flight`.
    network: Option<Network>,
}

impl Transport {
    pub(super) fn new(link: Option<Conditions>) -> Self {
        Self { network: link.map(Network::new), ..Self::default() }
    }

    pub(super) fn has_link(&self) -> bool {
        self.network.is_some()
    }

    pub(super) fn add_object(&mut self, object: ObjectId, bytes: Option<u32>) {
        let bytes = bytes.unwrap_or(DEFAULT_BYTES);
        let mut sizes = [bytes; 5];
        sizes[SentKind::Despawn as usize] = DESPAWN_BYTES;
        sizes[SentKind::FastShared as usize] = FAST_SHARED_BYTES;
        self.sizes.resize(self.sizes.len().max(object.index() + 1), sizes);
        self.sizes[object.index()] = sizes;
    }

    /// Takes the sizes of a game's items for those that are drained from now on.
    pub(super) fn learn_sizes(&mut self, items: &[RecordedItem], names: &Names) {
        for (kind, name, bytes) in items {
            if let Some((object, bytes)) = names.object(name).zip(*bytes) {
                self.sizes[object.index()][*kind as usize] = bytes;
            }
        }
    }

    /// Drains each outbox into one packet.
    pub(super) fn drain(&mut self, net: &mut Replicator, names: &Names, tick: &mut Tick) {
        for mut outbox in net.outboxes() {
            let began = Instant::now();
            let packet = outbox.packet_id();
            outbox.drain(|item| {
                let bytes = self.sizes[item.object.index()][SentKind::from(item.kind) as usize];
                self.taken.push((item, bytes));
                bytes as usize
            });
            outbox.close_packet();
            tick.elapsed += began.elapsed();
            self.record_taken(&outbox, packet, names, tick);
        }
    }

    /// Sends and skips what the game did. Returns whether all those items were due.
    pub(super) fn replay(
        &mut self,
        outbox: &mut Outbox<'_>,
        items: &[RecordedItem],
        names: &Names,
        tick: &mut Tick,
    ) -> bool {
        let began = Instant::now();
        let packet = outbox.packet_id();
        let mut matched = true;
        for (kind, name, bytes) in items {
            let is_recorded = |item: &Item| {
                *kind == item.kind.into() && names.objects.known_name(item.object) == name
            };
            let item = outbox.next_item().filter(is_recorded).or_else(|| {
                // The release that made the recording may have had another order.
                outbox.put_first(names.object(name)?);
                outbox.next_item().filter(is_recorded)
            });
            let Some(item) = item else {
                matched = false;
                break;
            };
            match *bytes {
                Some(bytes) => {
                    outbox.sent(bytes as usize);
                    self.taken.push((item, bytes));
                }
                None => outbox.skip(),
            }
        }
        tick.elapsed += began.elapsed();
        self.record_taken(outbox, packet, names, tick);
        matched
    }

    /// Moves the items that were just taken to the tick's output, and remembers their packet.
    fn record_taken(
        &mut self,
        outbox: &Outbox<'_>,
        packet: PacketId,
        names: &Names,
        tick: &mut Tick,
    ) {
        let config = outbox.world().config();
        if config.delivery == Delivery::Acked && !self.taken.is_empty() {
            if let Some(network) = &mut self.network {
                network.send(outbox.connection(), packet, tick.number);
            } else {
                let packets = self.in_flight.entry(outbox.connection()).or_default();
                let timed_out =
                    |sent: &InFlight| sent.tick + u64::from(config.ack_timeout) < tick.number;
                packets.drain(..packets.partition_point(timed_out));
                packets.push_back(InFlight { tick: tick.number, packet });
            }
        }
        tick.add_sent(outbox.connection(), &self.taken, names);
        self.taken.clear();
    }

    /// The packets that a connection was sent on a tick.
    pub(super) fn packets(&self, connection: ConnectionId, tick: u64) -> Vec<PacketId> {
        let Some(packets) = self.in_flight.get(&connection) else { return Vec::new() };
        let from = packets.range(packets.partition_point(|sent| sent.tick < tick)..);
        from.take_while(|sent| sent.tick == tick).map(|sent| sent.packet).collect()
    }

    /// Hands over the acks that the link has brought. With no link, that is all of them.
    pub(super) fn return_acks(&mut self, net: &mut Replicator) -> Result<(), PlayError> {
        if let Some(network) = &mut self.network {
            return network.deliver(net);
        }
        // The map's order does not matter, since an ack affects only its own connection.
        for (connection, packets) in self.in_flight.drain() {
            for sent in packets {
                net.ack(connection, sent.packet)?;
            }
        }
        Ok(())
    }

    pub(super) fn forget(&mut self, connection: ConnectionId) {
        self.in_flight.remove(&connection);
        if let Some(network) = &mut self.network {
            network.forget(connection);
        }
    }
}
