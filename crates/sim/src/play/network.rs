//! A seeded link with loss and delay, and the clients behind it, which only ack.

use std::collections::VecDeque;

use fastrand::Rng;
use relevancy::{Acks, ConnectionId, PacketId, PacketReceiver, Replicator};
use relevancy_index::Map;

use super::PlayError;

/// How packets and acks travel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Conditions {
    pub(super) loss: f64,
    pub(super) delay: u32,
    pub(super) seed: u64,
}

#[derive(Clone, Copy)]
enum Direction {
    ToClient,
    ToServer,
}

impl Conditions {
    /// The tick on which what is sent now arrives, if it does.
    ///
    /// Each draw has a generator of its own, so that every driver and config loses the packets of
    /// the same ticks, however many packets it has sent before.
    fn arrival(self, connection: ConnectionId, now: u64, direction: Direction) -> Option<u64> {
        let parts = [connection.index() as u64, now, direction as u64];
        let mix = |seed: u64, part: u64| Rng::with_seed(seed).u64(..) ^ part;
        let is_lost = Rng::with_seed(parts.into_iter().fold(self.seed, mix)).f64() < self.loss;
        (!is_lost).then(|| now + u64::from(self.delay))
    }
}

/// Both queues hold the tick of arrival, and are in that order since the delay is fixed.
#[derive(Default)]
struct Client {
    receiver: PacketReceiver,
    packets: VecDeque<(u64, PacketId)>,
    acks: VecDeque<(u64, Acks)>,
}

pub(super) struct Network {
    conditions: Conditions,
    clients: Map<ConnectionId, Client>,
}

impl Network {
    pub(super) fn new(conditions: Conditions) -> Self {
        Self { conditions, clients: Map::default() }
    }

    pub(super) fn send(&mut self, connection: ConnectionId, packet: PacketId, now: u64) {
        if let Some(arrival) = self.conditions.arrival(connection, now, Direction::ToClient) {
            self.clients.entry(connection).or_default().packets.push_back((arrival, packet));
        }
    }

    /// Delivers the packets and acks that are due. A client acks on each tick on which it gets a
    /// packet.
    pub(super) fn deliver(&mut self, net: &mut Replicator) -> Result<(), PlayError> {
        let now = net.world().tick();
        // The map's order does not matter, since an ack affects only its own connection.
        for (&connection, client) in &mut self.clients {
            while let Some((_, packet)) = client.packets.pop_front_if(|(due, _)| *due <= now) {
                if client.receiver.accept(packet.wire()) {
                    let arrival = self.conditions.arrival(connection, now, Direction::ToServer);
                    client.acks.extend(arrival.zip(client.receiver.acks()));
                }
            }
            while let Some((_, acks)) = client.acks.pop_front_if(|(due, _)| *due <= now) {
                net.receive_acks(connection, acks)?;
            }
        }
        Ok(())
    }

    pub(super) fn forget(&mut self, connection: ConnectionId) {
        self.clients.remove(&connection);
    }
}
