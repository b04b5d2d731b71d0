//! A game server that makes random calls, valid or not.
//!
//! A call that is accepted must read back as it was made, and one that is refused must change
//! nothing. Basic and wide games share these calls, so every pinned hash depends on the order of
//! their random choices.

mod connections;
mod delivery;
mod groups;
mod handles;
mod objects;
mod rules;
mod snapshot;
mod terrain;

use fastrand::Rng;
use relevancy::{ConnectionId, Error, GroupId, ObjectId, ObjectRef, Replicator, World};

pub(crate) use handles::Handles;
pub(crate) use terrain::Terrain;

use crate::choose::Choose;

/// One random call. Its error is the library's refusal, which is no failure.
pub(crate) type Call<C> = fn(&mut Server<C>) -> Result<(), Error>;

/// The side of a game that sends, which has a part in some calls and must hear of others.
pub(crate) trait Clients {
    /// Changes an object's state, and marks it dirty.
    fn change(&mut self, net: &mut Replicator, object: ObjectId) -> Result<(), Error>;

    /// Has a client clear its world, and tells the replicator.
    fn resync(&mut self, net: &mut Replicator, connection: ConnectionId) -> Result<(), Error>;

    fn on_spawn(&mut self, _object: ObjectRef<'_>) {}

    /// Hears that an object was torn off, for one connection or for all.
    fn on_tear_off(&mut self, _object: ObjectId, _connection: Option<ConnectionId>) {}

    /// Hears that some destruction records, or all, were dropped.
    fn on_drop_records(&mut self, _world: &World) {}

    /// Hears that a packet was reported lost, whatever became of it.
    fn on_lost(&mut self, _connection: ConnectionId) {}

    /// Hears of a new connection that gets output.
    fn on_connect(&mut self, _world: &World, _connection: ConnectionId) {}

    fn on_disconnect(&mut self, _connection: ConnectionId) {}
}

pub(crate) struct Server<C> {
    pub(crate) net: Replicator,
    pub(crate) clients: C,
    pub(crate) handles: Handles,
    pub(crate) terrain: Terrain,
    pub(crate) rng: Rng,
    calls: u64,
}

impl<C: Clients> Server<C> {
    pub(crate) fn new(net: Replicator, clients: C, terrain: Terrain, rng: Rng) -> Self {
        Self { net, clients, handles: Handles::default(), terrain, rng, calls: 0 }
    }

    /// The number of calls so far.
    pub(crate) fn calls(&self) -> u64 {
        self.calls
    }

    /// Makes one of some weighted calls.
    pub(crate) fn call_one_of(&mut self, calls: &[(u32, Call<C>)]) {
        let call = self.rng.pick_weighted(calls);
        self.call(call);
    }

    /// Makes a call and counts it. Now and then it checks that a refusal changes nothing.
    pub(crate) fn call(&mut self, call: impl FnOnce(&mut Self) -> Result<(), Error>) {
        self.calls += 1;
        // A snapshot reads every object, so a larger world gets fewer of them.
        let interval = 16.max(self.handles.objects().len().next_power_of_two() as u64 / 16);
        let before = self.calls.is_multiple_of(interval).then(|| snapshot::of(self.net.world()));
        if let (Err(error), Some(before)) = (call(self), before) {
            assert!(before == snapshot::of(self.net.world()), "a refusal changed facts: {error}");
        }
    }

    pub(crate) fn any_object(&mut self) -> ObjectId {
        self.handles.any_object(&mut self.rng)
    }

    pub(crate) fn any_connection(&mut self) -> ConnectionId {
        self.handles.any_connection(&mut self.rng)
    }

    pub(crate) fn any_group(&mut self) -> GroupId {
        self.handles.any_group(&mut self.rng)
    }

    pub(crate) fn forget_some_stale_handles(&mut self) {
        self.handles.forget_some_stale(self.net.world(), &mut self.rng);
    }

    /// Reads an object that must be alive, since a call about it has just been accepted.
    pub(crate) fn read(&self, object: ObjectId) -> ObjectRef<'_> {
        self.net.world().object(object).expect("a call about this object was accepted")
    }

    /// The connections that get output.
    pub(crate) fn heads(&self) -> Vec<ConnectionId> {
        let heads = self.net.world().connections().filter(|it| it.parent().is_none());
        heads.map(|head| head.id()).collect()
    }

    pub(crate) fn set_every_budget(&mut self, bytes: Option<u32>) {
        for connection in self.heads() {
            self.net.set_budget(connection, bytes).unwrap();
        }
    }

    /// Ends every object and connection and ticks, after which no page may be left.
    pub(crate) fn empty_the_world(&mut self) {
        for &object in self.handles.objects() {
            if self.net.world().object(object).is_ok() {
                self.net.destroy(object).unwrap();
            }
        }
        for connection in self.heads() {
            self.disconnect(connection).unwrap();
        }
        self.net.drop_destruction_records(None).unwrap();
        self.net.tick();
        let stats = self.net.stats();
        assert_eq!(stats.pages, 0, "an emptied world still has {stats:?}");
    }
}
