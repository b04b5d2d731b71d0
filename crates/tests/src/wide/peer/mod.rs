//! One client, from the outbox that the game writes to the copies that the client holds.

mod account;
mod client;
mod kept;
mod link;
mod sender;

use fastrand::Rng;
use relevancy::{Config, ConnectionId, Delivery, ObjectId, Replicator};

pub(super) use account::Account;
pub(super) use sender::Effort;

use super::network::Tally;
use super::state::{GameState, Message};
use crate::model::Model;
use crate::{Condition, Set};
use client::Client;
use kept::KeptCopies;
use link::{Link, Report};

/// What every peer reads while it writes a tick's items.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub(super) state: &'a GameState,
    pub(super) model: &'a Model,
    pub(super) fast_shared: &'a Set<ObjectId>,
}

pub(super) struct Peer {
    pub(super) account: Account,
    pub(super) link: Link,
    pub(super) client: Client,
    pub(super) kept: KeptCopies,
    pub(super) tally: Tally,
    connection: ConnectionId,
    /// The messages of the packet that is being written.
    open_packet: Vec<Message>,
    /// What was written for the item on offer, until the game says that it was sent or skipped.
    draft: Option<Message>,
    /// A peer makes its own choices, so that the order in which threads reach it does not matter.
    rng: Rng,
}

impl Peer {
    pub(super) fn new(connection: ConnectionId, config: &Config, mut rng: Rng) -> Self {
        let link = match config.delivery {
            Delivery::Acked => Link::unreliable(rng.fork(), config.ack_timeout),
            _ => Link::reliable(rng.fork()),
        };
        Self {
            account: Account::new(connection),
            link,
            client: Client::new(connection),
            kept: KeptCopies::default(),
            tally: Tally::default(),
            connection,
            open_packet: Vec::new(),
            draft: None,
            rng,
        }
    }

    /// Has the client start over from the level file. All that was written so far is dropped.
    pub(super) fn resync(&mut self) {
        self.account.resync();
        self.link.drop_packets();
        self.client.clear();
        self.open_packet.clear();
        self.draft = None;
    }

    /// Takes note of other traffic, which may leave no room for the item that has been written.
    pub(super) fn charge(&mut self, bytes: usize) {
        self.account.charge(bytes);
        self.draft = None;
    }

    /// Has the client apply the packets that have arrived, and report on them.
    pub(super) fn receive(&mut self, now: u64) {
        for packet in self.link.arrived_packets(now) {
            let id = packet.id;
            let is_applied = self.client.receive(packet, &mut self.tally.coverage);
            self.tally.coverage.note_if(!is_applied, Condition::PacketRefused);
            if let Some(id) = id {
                self.link.report_packet(id, is_applied, now);
            }
        }
        if let Some(acks) = self.client.acks() {
            self.link.report_acks(acks, now);
        }
    }

    /// Hands the replicator the reports that have come back. Returns whether there were any.
    pub(super) fn return_reports(&mut self, net: &mut Replicator) -> bool {
        let reports = self.link.arrived_reports(net.world().tick());
        for &report in &reports {
            let (outcome, condition) = match report {
                Report::Acks(acks) => {
                    (net.receive_acks(self.connection, acks), Condition::ReceiveAcks)
                }
                Report::Applied(packet) => (net.ack(self.connection, packet), Condition::Ack),
                Report::Lost(packet) => (net.lost(self.connection, packet), Condition::Lost),
            };
            outcome.unwrap();
            self.account.note_report();
            self.tally.coverage.note(condition);
        }
        !reports.is_empty()
    }
}
