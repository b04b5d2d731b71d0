//! All that a wide game keeps beside its replicator: its state, and a peer for each client.

use std::collections::BTreeMap;

use fastrand::Rng;
use relevancy::{ConnectionId, Error, ObjectId, ObjectRef, Replicator, World};

use super::calls::NextTick;
use super::peer::Peer;
use super::state::{Field, GameState};
use crate::choose::Choose;
use crate::model::{DriverRules, Model};
use crate::server::Clients;
use crate::{Coverage, Digest, Set};

/// What a game, or one client's part of it, has come to so far.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) items: u64,
    pub(super) digest: Digest,
    pub(super) coverage: Coverage,
}

pub(super) struct Network {
    pub(super) state: GameState,
    pub(super) peers: BTreeMap<ConnectionId, Peer>,
    /// The drivers' own calls so far, for the model.
    pub(super) rules: DriverRules,
    pub(super) next_tick: NextTick,
    /// What `fast_shared` listed after the last tick.
    pub(super) fast_shared: Set<ObjectId>,
    /// A peer has a tally of its own, since it may be on any thread. That is added here when it goes.
    pub(super) tally: Tally,
    /// Whether it uses the features that are off by default.
    pub(super) is_rich: bool,
    rng: Rng,
}

impl Network {
    pub(super) fn new(world: &World, is_rich: bool, rng: Rng) -> Self {
        Self {
            state: GameState::new(world),
            peers: BTreeMap::new(),
            rules: DriverRules::default(),
            next_tick: NextTick::default(),
            fast_shared: Set::default(),
            tally: Tally::default(),
            is_rich,
            rng,
        }
    }

    pub(super) fn peer_mut(&mut self, connection: ConnectionId) -> &mut Peer {
        self.peers.get_mut(&connection).expect("a connection that gets output has a peer")
    }

    /// Takes in what a tick has decided, before any fact changes again.
    pub(super) fn begin_tick(&mut self, net: &Replicator) {
        for released in net.released() {
            self.state.release(released.object, released.key);
        }
        self.tally.digest.add_list(net.released().iter().map(|released| released.key));
        self.state.begin_tick(net.world());

        let fast_shared = net.fast_shared();
        let key = |&object| net.world().object(object).unwrap().key();
        self.tally.digest.add_list(fast_shared.iter().map(key));
        self.fast_shared = Set::from_iter(fast_shared);

        for peer in self.peers.values_mut() {
            peer.account.begin_tick(net, &self.state);
        }
    }

    pub(super) fn check_kept_copies(&mut self, net: &Replicator, model: &Model) {
        for Peer { kept, account, tally, .. } in self.peers.values_mut() {
            kept.check_tick(net, model, &self.rules, account, &mut tally.coverage);
        }
    }

    pub(super) fn mend_links(&mut self) {
        for peer in self.peers.values_mut() {
            peer.link.mend();
        }
    }
}

impl Clients for Network {
    fn change(&mut self, net: &mut Replicator, object: ObjectId) -> Result<(), Error> {
        net.world().object(object)?;
        let field = self.rng.pick(&Field::GAMES_OWN);
        if self.is_rich {
            net.mark_dirty_at_tier(object, field.coarsest_tier())?;
        } else {
            net.mark_dirty(object)?;
        }
        self.state.change(object, field);
        Ok(())
    }

    fn resync(&mut self, net: &mut Replicator, connection: ConnectionId) -> Result<(), Error> {
        net.resync(connection)?;
        self.peer_mut(connection).resync();
        Ok(())
    }

    fn on_spawn(&mut self, object: ObjectRef<'_>) {
        self.state.spawn(object);
    }

    fn on_tear_off(&mut self, object: ObjectId, connection: Option<ConnectionId>) {
        self.state.tear_off(object, connection);
    }

    fn on_drop_records(&mut self, world: &World) {
        self.state.drop_records(world);
    }

    fn on_lost(&mut self, connection: ConnectionId) {
        self.peer_mut(connection).account.note_report();
    }

    fn on_connect(&mut self, world: &World, connection: ConnectionId) {
        self.peers.insert(connection, Peer::new(connection, world.config(), self.rng.fork()));
    }

    fn on_disconnect(&mut self, connection: ConnectionId) {
        // A child connection has no peer.
        if let Some(Peer { tally, .. }) = self.peers.remove(&connection) {
            self.tally.items += tally.items;
            self.tally.digest.add(tally.digest.value());
            self.tally.coverage.merge(&tally.coverage);
        }
    }
}
