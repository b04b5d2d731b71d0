//! Simulated clients behind a bad link, for testing a game's own rules.
//!
//! The [crate's page](crate) has an example.

mod client;
mod link;
mod queue;
mod sender;
mod verdict;

use std::collections::{BTreeMap, HashSet};

use relevancy::{ConnectionId, Error, Item, ObjectId, ObjectRef};
use relevancy_core::Replicator;
use relevancy_core::driver::Driver;

pub use link::Link;

use client::{Client, State};

/// A broken promise, as a sentence that names the tick, the connection and the object.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("tick {tick}, {connection}: {what}")]
pub struct Violation {
    tick: u64,
    connection: ConnectionId,
    what: String,
}

/// Plays the game's sending, the network and every client, and checks the contract as it goes.
///
/// Make calls on the replicator as usual, but tick through [`tick`](Self::tick) from the first
/// tick on. The state that it replicates is an object's position, its owner, and the number of
/// times that it was given to [`change`](Self::change).
pub struct Harness {
    link: Link,
    clients: BTreeMap<ConnectionId, Client>,
    versions: BTreeMap<ObjectId, u64>,
    released: HashSet<ObjectId>,
}

impl Harness {
    /// A harness whose clients are all behind a link like this. With `delivery: Reliable` the link
    /// is perfect, whatever it says.
    pub fn new(link: Link) -> Self {
        Self { link, clients: BTreeMap::new(), versions: BTreeMap::new(), released: HashSet::new() }
    }

    /// Puts every client behind another link, from the next tick on. What is on its way stays so.
    pub fn set_link(&mut self, link: Link) {
        self.link = link;
    }

    /// Changes an object's state, and marks it dirty.
    pub fn change<D: Driver>(
        &mut self,
        net: &mut Replicator<D>,
        object: ObjectId,
    ) -> Result<(), Error> {
        net.mark_dirty(object)?;
        *self.versions.entry(object).or_default() += 1;
        Ok(())
    }

    /// Has a client clear its world, and tells the replicator.
    pub fn resync<D: Driver>(
        &mut self,
        net: &mut Replicator<D>,
        connection: ConnectionId,
    ) -> Result<(), Error> {
        net.resync(connection)?;
        self.clients.get_mut(&connection).into_iter().for_each(Client::clear);
        Ok(())
    }

    /// Ticks the replicator, sends what it offers, and delivers the packets and acks that are due.
    pub fn tick<D: Driver>(&mut self, net: &mut Replicator<D>) -> Result<(), Violation> {
        let tick = net.tick();
        for gone in net.released() {
            self.released.insert(gone.object);
            self.versions.remove(&gone.object);
        }
        let present: Vec<_> = net
            .world()
            .connections()
            .filter(|own| own.parent().is_none())
            .map(|own| own.id())
            .collect();
        self.clients.retain(|connection, _| present.binary_search(connection).is_ok());
        for connection in present {
            let mut client = self.clients.remove(&connection).unwrap_or_default();
            let outcome = self
                .send(net, connection, &mut client)
                .and_then(|()| client.receive(tick, &mut self.link));
            client.return_acks(net, connection, &mut self.link);
            self.clients.insert(connection, client);
            outcome.map_err(|what| Violation { tick, connection, what })?;
        }
        Ok(())
    }

    /// Ticks until nothing waits or is in flight, and checks that each client then has exactly its
    /// scope and what it was told to keep, with the newest state of all that is in scope and awake.
    ///
    /// It gives up after 10,000 ticks, as it must if a budget is 0 or the link loses everything.
    pub fn settle<D: Driver>(&mut self, net: &mut Replicator<D>) -> Result<(), Violation> {
        let mut outcome = Ok(());
        for _ in 0..10_000 {
            self.tick(net)?;
            outcome = self.check_each(net, verdict::is_quiet);
            if outcome.is_ok() {
                return self.check_each(net, |net, connection, client| {
                    self.compare(net, connection, client)
                });
            }
        }
        outcome
    }

    /// Whether a client has applied an object's spawn, and no despawn or tear-off since.
    pub fn holds(&self, connection: ConnectionId, object: ObjectId) -> bool {
        self.clients.get(&connection).is_some_and(|client| client.copies.contains_key(&object))
    }

    /// Whether any item about an object was ever written to a client, arrived or not.
    pub fn ever_heard_of(&self, connection: ConnectionId, object: ObjectId) -> bool {
        self.clients.get(&connection).is_some_and(|client| client.heard_of.contains(&object))
    }

    /// The number of [`change`](Self::change)s that a client's copy of an object has seen.
    pub fn changes_seen(&self, connection: ConnectionId, object: ObjectId) -> Option<u64> {
        Some(self.clients.get(&connection)?.copies.get(&object)?.state.version)
    }

    /// The bytes that wait at the [bottleneck](Link::bottleneck) on the way to a client.
    pub fn queued(&self, connection: ConnectionId) -> u64 {
        self.clients.get(&connection).map_or(0, |client| client.queue.bytes())
    }

    /// The items that were written to a client on the last tick, in order.
    pub fn sent(&self, connection: ConnectionId) -> &[Item] {
        self.clients.get(&connection).map_or(&[], |client| &client.last_sent)
    }

    fn check_each<D: Driver>(
        &self,
        net: &Replicator<D>,
        check: impl Fn(&Replicator<D>, ConnectionId, &Client) -> Result<(), String>,
    ) -> Result<(), Violation> {
        self.clients.iter().try_for_each(|(&connection, client)| {
            check(net, connection, client).map_err(|what| Violation {
                tick: net.world().tick(),
                connection,
                what,
            })
        })
    }

    fn state_of(&self, object: ObjectRef<'_>) -> State {
        let version = self.versions.get(&object.id()).copied().unwrap_or_default();
        State {
            version,
            position: object.position().filter(|_| object.parent().is_none()),
            owner: object.owner(),
        }
    }
}

impl std::fmt::Debug for Harness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Harness").field("link", &self.link).finish_non_exhaustive()
    }
}
