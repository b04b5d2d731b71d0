//! The side that simulates.

mod calls;
mod classes;
mod groups;
mod hand_over;
mod object;
mod object_ref;
mod objects;
mod routes;
mod streams;
mod table;

use std::fmt;
use std::time::SystemTime;

use classes::Classes;
use groups::Groups;
pub use hand_over::Arrival;
use hand_over::HandOvers;
pub use object::Object;
pub use object_ref::ObjectRef;
use objects::Objects;
use relevancy::Config;
use streams::Streams;

use crate::protocol::{Channel, Header, Mail, Refusal};
use crate::{Error, GlobalId, Network, ServerId, Settings, Stats};

/// A simulation server's objects and groups, which it publishes to any number of gateways.
///
/// Its calls are a replicator's, with global ids for handles and with each object's state as bytes.
/// It has no connections and no outboxes. Call [`tick`](Self::tick) on every frame, even a quiet
/// one, since gateways take silence for a crash.
pub struct Server {
    objects: Objects,
    groups: Groups,
    streams: Streams,
    hand_overs: HandOvers,
    network: Network,
    /// That of the last tick's batches.
    header: Header,
    /// Whether epochs are times, and not a number of the game's.
    reads_clock: bool,
    refusals: Stats,
}

impl Server {
    /// Starts a server with no objects. Of the config it reads the classes, the limits and the
    /// axes, which must be those of the gateways.
    pub fn new(
        id: ServerId,
        config: &Config,
        settings: &Settings,
        network: Network,
    ) -> Result<Self, Error> {
        let classes = Classes::new(config)?;
        let layout = settings.layout(config)?;
        let term = settings.epoch.unwrap_or_else(micros_since_1970);
        network.set_subscribed(Channel::Server(id), true);
        network.flush();
        Ok(Self {
            objects: Objects::new(classes, layout, term),
            groups: Groups::default(),
            streams: Streams::new(settings.snapshot_bytes),
            hand_overs: HandOvers::new(id, term),
            network,
            header: Header {
                server: id,
                term,
                layout,
                tick: 0,
                is_snapshot: false,
                part: 0,
                parts: 1,
            },
            reads_clock: settings.epoch.is_none(),
            refusals: Stats::default(),
        })
    }

    /// Takes in the objects that other servers have handed over, and publishes all that has changed.
    /// Returns the tick's number, counted from 1. It never waits for the network.
    pub fn tick(&mut self) -> u64 {
        self.header.tick += 1;
        let tick = self.header.tick;
        self.streams.start_tick(tick);
        self.hand_overs.start_tick();
        for (_, message) in self.network.receive() {
            if let Err(refusal) = self.read_mail(&message) {
                self.refusals.count(&refusal);
            }
        }
        self.objects.write_changes(tick, &mut self.streams);
        self.streams.publish(self.header, &self.objects, &mut self.groups, &self.network);
        self.hand_overs.send_due(tick, &self.network);
        self.network.flush();
        if self.reads_clock {
            self.objects.set_time(micros_since_1970());
        }
        tick
    }

    fn read_mail(&mut self, message: &[u8]) -> Result<(), Refusal> {
        match Mail::read(message)? {
            Mail::Request(request) => self.streams.answer(&request),
            Mail::Offer(offer) => self.hand_overs.take(offer, &mut self.objects, &self.network)?,
            Mail::Taken { by, term, number } => self.hand_overs.confirm(by, term, number),
        }
        Ok(())
    }

    /// Gives an object to another server, with all that is linked to it in any way: subobjects,
    /// carriers, riders and dependencies. Returns their ids. They are gone from this server at once,
    /// and no client sees them despawn.
    ///
    /// `cargo` is for what only servers need, such as velocities or a monster's plans. No gateway
    /// is sent it. The hand-over is repeated until `to`, or its successor, acks it.
    pub fn hand_over(
        &mut self,
        object: GlobalId,
        to: ServerId,
        cargo: &[u8],
    ) -> Result<Vec<GlobalId>, Error> {
        self.hand_overs.offer(&mut self.objects, object, to, cargo)
    }

    /// What other servers handed over on the last tick. It is this server's to simulate from now on.
    pub fn arrivals(&self) -> &[Arrival] {
        self.hand_overs.arrivals()
    }

    /// Its counts.
    pub fn stats(&self) -> Stats {
        let mut stats = Stats { objects: self.objects.len(), ..self.refusals };
        self.streams.add_to(&mut stats);
        self.hand_overs.add_to(&mut stats);
        self.network.add_to(&mut stats);
        stats
    }
}

fn micros_since_1970() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("id", &self.header.server).finish_non_exhaustive()
    }
}
