//! The part of a frame after the tick: the loops over outboxes, and what interrupts them.

use std::sync::Mutex;
use std::thread;

use relevancy::{ConnectionId, Item, ObjectId, Stage};

use super::Game;
use super::network::Network;
use super::peer::{Effort, Frame};
use crate::choose::Choose;
use crate::server::{Clients, Server};
use crate::{Condition, Map};

impl Game {
    /// Sends as no sane game would: in several rounds, in part, with interruptions, or not at all.
    pub(super) fn send_erratically(&mut self) {
        if self.server.rng.one_in(10) {
            self.server.clients.tally.coverage.note(Condition::SkippedDrain);
        } else {
            for connection in self.server.heads() {
                if self.server.rng.one_in(if self.large.is_some() { 3 } else { 2 }) {
                    self.send_with_interruptions(connection);
                }
            }
            for _ in 0..self.server.rng.pick(&[0, 1, 1, 1, 1, 2]) {
                let effort = self.server.rng.pick(&[Effort::Diligent, Effort::Erratic]);
                self.send_round(effort);
                self.ask_at_random();
            }
        }
        self.end_frame(Effort::Erratic);
    }

    pub(super) fn send_diligently(&mut self) {
        self.send_round(Effort::Diligent);
        self.ask_at_random();
        self.end_frame(Effort::Diligent);
    }

    /// Hands every outbox to its peer, through one of the three loops.
    fn send_round(&mut self, effort: Effort) {
        let Server { net, clients: Network { state, peers, fast_shared, .. }, rng, .. } =
            &mut self.server;
        let frame = Frame { state, model: &self.model, fast_shared };
        match rng.u8(..3) {
            0 => {
                for (&connection, peer) in peers {
                    peer.send(&mut net.outbox(connection).unwrap(), frame, effort);
                }
            }
            1 => {
                for mut outbox in net.outboxes() {
                    let peer = peers.get_mut(&outbox.connection()).unwrap();
                    peer.tally.coverage.note(Condition::Outboxes);
                    peer.send(&mut outbox, frame, effort);
                }
            }
            _ => {
                let game_thread = thread::current().id();
                let peers = Map::from_iter(peers.iter_mut().map(|(&id, it)| (id, Mutex::new(it))));
                net.for_each_outbox(|mut outbox| {
                    let mut peer = peers[&outbox.connection()].lock().unwrap();
                    let is_on_worker = thread::current().id() != game_thread;
                    peer.tally.coverage.note_if(is_on_worker, Condition::OutboxOnWorker);
                    peer.send(&mut outbox, frame, effort);
                });
            }
        }
        if effort == Effort::Diligent {
            self.check_nothing_is_left_due();
        }
    }

    /// Takes one client's items one at a time, and does other things while one is on offer.
    fn send_with_interruptions(&mut self, connection: ConnectionId) {
        for _ in 0..self.server.rng.u8(1..24) {
            let Some(item) = self.write_next(connection) else { return };
            if self.server.rng.one_in(3) && !self.interrupt_offer(connection, item) {
                return;
            }
            let mut outbox = self.server.net.outbox(connection).unwrap();
            self.server.clients.peer_mut(connection).answer(&mut outbox, Effort::Erratic);
        }
    }

    /// Interrupts, and now and then asks for the item again. Returns whether one is still on offer.
    fn interrupt_offer(&mut self, connection: ConnectionId, item: Item) -> bool {
        self.interrupt(connection, item.object);
        // The client may have been disconnected or resynced.
        let Some(peer) = self.server.clients.peers.get(&connection) else { return false };
        if !peer.has_draft() {
            return false;
        }
        if !self.server.rng.one_in(3) {
            return true;
        }
        let again = self.write_next(connection);
        // An ack moves `since`, and a new owner changes the role.
        let is_same = again.is_some_and(|again| {
            again.object == item.object && again.kind.name() == item.kind.name()
        });
        assert!(
            is_same,
            "tick {}, {connection}: {item:?} was on offer, and now {again:?} is",
            self.server.net.world().tick()
        );
        again.is_some()
    }

    /// Has a peer write its next item, if it is still connected and has one.
    fn write_next(&mut self, connection: ConnectionId) -> Option<Item> {
        let Network { state, peers, fast_shared, .. } = &mut self.server.clients;
        let frame = Frame { state, model: &self.model, fast_shared };
        let peer = peers.get_mut(&connection)?;
        peer.write_next(&mut self.server.net.outbox(connection).unwrap(), frame)
    }

    /// Does one thing while an item for `on_offer` waits for the game's answer.
    fn interrupt(&mut self, connection: ConnectionId, on_offer: ObjectId) {
        let server = &mut self.server;
        let (happened, condition) = match server.rng.u8(..44) {
            0 => {
                server.call(|server| server.clients.resync(&mut server.net, connection));
                (true, Condition::ResyncAmidItems)
            }
            1 => {
                server.call(|server| server.net.destroy(on_offer));
                (true, Condition::CallAmidItems)
            }
            2..6 => {
                server.call(|server| server.clients.change(&mut server.net, on_offer));
                (true, Condition::CallAmidItems)
            }
            6..14 => {
                server.make_any_call();
                (true, Condition::CallAmidItems)
            }
            14..26 => {
                let peer = server.clients.peer_mut(connection);
                peer.receive(server.net.world().tick());
                (peer.return_reports(&mut server.net), Condition::ReportAmidItems)
            }
            26..34 => {
                let pending = server.net.stage(connection, Stage::Pending).unwrap();
                let object = server.rng.choice(pending).unwrap_or(on_offer);
                (self.multicast(object).contains(&connection), Condition::MulticastAmidItems)
            }
            _ => {
                self.ask_about(connection, Some(on_offer));
                (true, Condition::QuestionAmidItems)
            }
        };
        self.server.clients.tally.coverage.note_if(happened, condition);
    }

    /// Posts what is still unsent, and lets packets and reports travel.
    fn end_frame(&mut self, effort: Effort) {
        let Server { net, clients: network, rng, .. } = &mut self.server;
        for (&connection, peer) in &mut network.peers {
            peer.flush(&mut net.outbox(connection).unwrap());
            peer.receive(net.world().tick());
            // Reports that are left now come in during the next frame, perhaps amid its items.
            if effort == Effort::Diligent || rng.bool() {
                peer.return_reports(net);
            }
        }
    }
}
