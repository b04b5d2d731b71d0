//! A client that applies items as the contract says, and objects to any that break it.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use relevancy::{Acks, ConnectionId, Item, ItemKind, ObjectId, PacketReceiver};
use relevancy_core::Replicator;
use relevancy_core::driver::Driver;

use super::Link;
use super::queue::Queue;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct State {
    pub(super) version: u64,
    pub(super) position: Option<[f32; 3]>,
    pub(super) owner: Option<ConnectionId>,
}

/// An item with what the game wrote for it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Message {
    pub(super) item: Item,
    pub(super) state: State,
    pub(super) tick: u64,
    /// Its parent, unless clients have that from the level.
    pub(super) parent: Option<ObjectId>,
    pub(super) preplaced: bool,
}

#[derive(Clone)]
pub(super) struct Packet {
    /// Absent on a reliable link.
    pub(super) id: Option<u16>,
    pub(super) messages: Vec<Message>,
}

#[derive(Default)]
pub(super) struct Client {
    /// The last message that was applied to each object that it has.
    pub(super) copies: BTreeMap<ObjectId, Message>,
    pub(super) heard_of: HashSet<ObjectId>,
    pub(super) last_sent: Vec<Item>,
    pub(super) queue: Queue,
    pub(super) in_flight: Vec<(u64, Packet)>,
    /// The bytes that the budget still allows, as the contract counts them.
    pub(super) balance: i64,
    /// The preplaced objects that it has removed.
    pub(super) removed: BTreeSet<ObjectId>,
    /// The tick until which the server may take one of its packets for lost.
    pub(super) unsure_until: u64,
    receiver: PacketReceiver,
    acks_in_flight: Vec<(u64, Acks)>,
}

impl Client {
    /// Starts over from the level file, and ignores what was sent before.
    pub(super) fn clear(&mut self) {
        self.copies.clear();
        self.removed.clear();
        self.queue = Queue::default();
        self.in_flight.clear();
    }

    /// Puts a packet on the part of its way that may lose, delay or repeat it.
    pub(super) fn launch(&mut self, packet: Packet, now: u64, link: &mut Link) {
        let arrivals = if packet.id.is_some() { link.arrivals(now, link.loss) } else { vec![now] };
        self.in_flight.extend(arrivals.into_iter().map(|at| (at, packet.clone())));
    }

    pub(super) fn receive(&mut self, now: u64, link: &mut Link) -> Result<(), String> {
        for packet in self.queue.advance(link.bottleneck) {
            self.launch(packet, now, link);
        }
        self.in_flight.sort_by_key(|packet| packet.0);
        let arrived = self.in_flight.partition_point(|packet| packet.0 <= now);
        for (_, packet) in self.in_flight.drain(..arrived).collect::<Vec<_>>() {
            if packet.id.is_none_or(|id| self.receiver.accept(id)) {
                packet.messages.into_iter().try_for_each(|message| self.apply(message))?;
            }
        }
        if let Some(acks) = self.receiver.acks() {
            self.acks_in_flight
                .extend(link.arrivals(now, link.ack_loss).into_iter().map(|at| (at, acks)));
        }
        Ok(())
    }

    pub(super) fn return_acks<D: Driver>(
        &mut self,
        net: &mut Replicator<D>,
        connection: ConnectionId,
        link: &mut Link,
    ) {
        let now = net.world().tick();
        link.rng.shuffle(&mut self.acks_in_flight);
        for (_, acks) in self.acks_in_flight.extract_if(.., |acks| acks.0 <= now) {
            // The connection was just found among those that get output.
            let _ = net.receive_acks(connection, acks);
        }
    }

    fn apply(&mut self, message: Message) -> Result<(), String> {
        let Item { kind, object, tier, .. } = message.item;
        let from_level = (message.preplaced && !self.removed.contains(&object)).then_some(0);
        match (kind, self.copies.get(&object).map(|copy| copy.tick).or(from_level)) {
            (ItemKind::Spawn, _) if message.preplaced => {
                return Err(format!("got a spawn for the preplaced {object}"));
            }
            (ItemKind::Spawn, _)
                if message.parent.is_some_and(|parent| !self.copies.contains_key(&parent)) =>
            {
                return Err(format!("got a spawn for {object} without having its parent"));
            }
            (ItemKind::Update { .. } | ItemKind::FastShared, None) => {
                return Err(format!("got {kind} for {object}, which it lacks"));
            }
            (ItemKind::Update { since }, Some(has)) if since > has => {
                return Err(format!(
                    "got an update of {object} since tick {since}, and has it as of tick {has}"
                ));
            }
            (ItemKind::Update { since: 1.. }, _)
                if self.copies.get(&object).is_some_and(|copy| copy.item.tier > tier) =>
            {
                return Err(format!(
                    "got a part of {object} at tier {tier}, and lacks some of that tier's fields"
                ));
            }
            (ItemKind::Spawn | ItemKind::Update { .. }, _) => {
                _ = self.copies.insert(object, message)
            }
            (ItemKind::FastShared, _) => {}
            (ItemKind::TearOff, _) => self.remove(object),
            (ItemKind::Despawn { .. }, _) => self.remove_family(object),
        }
        Ok(())
    }

    fn remove(&mut self, object: ObjectId) {
        self.copies.remove(&object);
        self.removed.insert(object);
    }

    fn remove_family(&mut self, root: ObjectId) {
        let mut doomed = vec![root];
        while let Some(object) = doomed.pop() {
            self.remove(object);
            doomed.extend(
                self.copies
                    .iter()
                    .filter(|(_, copy)| copy.parent == Some(object))
                    .map(|(&child, _)| child),
            );
        }
    }
}
