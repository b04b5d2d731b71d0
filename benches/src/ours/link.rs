//! The network and the clients of the acked job: packets go out, some are lost, and acks return.

use relevancy::{Acks, ConnectionId, PacketReceiver, Replicator};

use super::{ITEM_BYTES, Outcome, digest, entry, weighted};

/// The acks for the packets of tick `t` are reported just before tick `t + REPORT_DELAY`.
pub(crate) const REPORT_DELAY: usize = 3;
const ITEMS_PER_PACKET: usize = 36;
/// A packet is its id, then its items.
const PACKET_BYTES: usize = size_of::<u16>() + ITEMS_PER_PACKET * ITEM_BYTES as usize;
const PACKETS_PER_LOSS: u64 = 47;

/// Its lists have their full size once everyone has connected, so a tick allocates nothing.
#[derive(Debug, Default)]
pub(super) struct Link {
    /// By the connection's index.
    receivers: Vec<PacketReceiver>,
    /// The acks on their way, as a ring with one list for each tick of the delay.
    in_flight: [Vec<(ConnectionId, Acks)>; REPORT_DELAY],
    /// The list that this tick empties and fills again.
    turn: usize,
    packet: Vec<u8>,
}

impl Link {
    pub(super) fn connect(&mut self, connection: ConnectionId) {
        *entry(&mut self.receivers, connection.index()) = PacketReceiver::new();
    }

    pub(super) fn disconnect(&mut self, connection: ConnectionId) {
        for acks in &mut self.in_flight {
            acks.retain(|&(sender, _)| sender != connection);
        }
    }

    /// Passes on the acks that have arrived. Call it before each tick.
    pub(super) fn report(&mut self, net: &mut Replicator) -> Outcome {
        self.turn = (self.turn + 1) % REPORT_DELAY;
        let mut arrived = self.in_flight[self.turn].drain(..);
        arrived.try_for_each(|(connection, acks)| net.receive_acks(connection, acks))
    }

    /// Writes every outbox into packets, and returns a sum that depends on each item.
    pub(super) fn send(&mut self, net: &mut Replicator) -> u64 {
        let in_flight = &mut self.in_flight[self.turn];
        in_flight.reserve(self.receivers.len());
        let mut total = 0u64;
        for mut outbox in net.outboxes() {
            let connection = outbox.connection();
            let receiver = &mut self.receivers[connection.index()];
            let mut has_news = false;
            let mut sum = 0u64;
            loop {
                let id = outbox.packet_id();
                self.packet.clear();
                self.packet.extend_from_slice(&id.wire().to_le_bytes());
                // An item that does not fit is written, and so summed, twice. That is the same on
                // every run, and cheaper than reading the packet back.
                let is_filled = outbox.fill_packet(&mut self.packet, PACKET_BYTES, |item, out| {
                    sum = sum.wrapping_add(digest(item));
                    out.extend_from_slice(&[0; ITEM_BYTES as usize]);
                });
                if !is_filled {
                    break;
                }
                if !is_lost(connection, id.to_bits()) {
                    has_news |= receiver.accept(id.wire());
                }
            }
            if has_news && let Some(acks) = receiver.acks() {
                in_flight.push((connection, acks));
            }
            total = total.wrapping_add(weighted(sum, connection));
        }
        total
    }
}

/// Each connection starts at another point of the cycle, so that losses are spread over the ticks.
fn is_lost(connection: ConnectionId, packet: u64) -> bool {
    (packet + connection.index() as u64 + 1).is_multiple_of(PACKETS_PER_LOSS)
}

#[cfg(test)]
mod tests {
    use relevancy::{DriverKind, Object, ObjectId};

    use super::*;
    use crate::job::Job;
    use crate::ours::config;

    /// One connection that is owed some spawns.
    struct Game {
        net: Replicator,
        link: Link,
        player: ConnectionId,
        objects: Vec<ObjectId>,
    }

    impl Game {
        fn new(driver: DriverKind, objects: usize) -> Self {
            let mut net = Replicator::new(&config(driver, Job::Acked, 1)).unwrap();
            let class = net.class("Always").unwrap();
            let objects = (0..objects).map(|_| net.spawn(Object::new(class)).unwrap()).collect();
            let player = net.connect().unwrap();
            let mut link = Link::default();
            link.connect(player);
            Self { net, link, player, objects }
        }

        /// Returns how many packets have been sent, and how many spawns are known to have arrived.
        fn tick(&mut self) -> (u64, usize) {
            self.link.report(&mut self.net).unwrap();
            self.net.tick();
            self.link.send(&mut self.net);
            let outbox = self.net.outbox(self.player).unwrap();
            let acked = self.objects.iter().filter(|&&object| outbox.surely_holds(object));
            (outbox.packet_id().to_bits(), acked.count())
        }
    }

    #[test]
    fn a_packet_holds_36_items_and_is_acked_three_ticks_later() {
        for driver in [DriverKind::Iris, DriverKind::RepGraph] {
            for (objects, packets) in [(36, 1), (37, 2), (64, 2)] {
                let mut game = Game::new(driver, objects);
                let ticks = [(); 4].map(|()| game.tick());
                assert_eq!(ticks, [0, 0, 0, objects].map(|acked| (packets, acked)));
            }
        }
    }

    #[test]
    fn the_47th_packet_is_lost_and_its_items_go_again() {
        for driver in [DriverKind::Iris, DriverKind::RepGraph] {
            // A full tick is two packets, so the 47th is the first of tick 24.
            let mut game = Game::new(driver, 30 * 64);
            let ticks = [(); 34].map(|()| game.tick());
            assert_eq!(ticks[25].1, 23 * 64);
            assert_eq!(ticks[26].1, 24 * 64 - 36);
            assert_eq!(ticks[33], (61, 30 * 64));
        }
    }
}
