//! Questions that a game may ask at any moment, even between two items.
//!
//! Each answer is checked against the model, what was sent, or what the client has, and is hashed.
//! What the library does not promise is left out of the hash: wording, handles and `Stats::pages`.

mod counts;
mod pair;

use relevancy::{ConnectionId, Delivery, ObjectId, SendStatus, Stage};

use super::Game;
use crate::Set;
use crate::choose::Choose;
use crate::server::Server;

impl Game {
    pub(super) fn ask_at_random(&mut self) {
        if let Some(connection) = self.server.rng.choice(self.server.clients.peers.keys().copied())
        {
            self.ask_about(connection, None);
        }
        if self.server.rng.one_in(4) {
            self.ask_about_world();
        }
    }

    /// Asks about a client's stages and counts, about `object`, and about a few other objects.
    pub(super) fn ask_about(&mut self, connection: ConnectionId, object: Option<ObjectId>) {
        let pending = self.ask_stages(connection);
        let stats = self.server.net.connection_stats(connection).unwrap();
        assert_eq!(stats.pending, pending.len(), "{}: `pending`", self.place(connection));
        self.check_connection_stats(&stats);

        let Server { net, clients: network, handles, rng, .. } = &mut self.server;
        let in_scope = Vec::from_iter(net.scope(connection).unwrap());
        let recent = network.peers[&connection].account.recent();
        let lists = [recent, recent, &pending, &in_scope, &in_scope, handles.objects()];
        let others = lists.map(|list| rng.choice(list).copied());
        for object in object.into_iter().chain(others.into_iter().flatten()) {
            self.ask_about_pair(connection, object, pending.contains(&object));
        }
    }

    /// Asks who should get an event about an object. Returns those whose spawn that has forced.
    pub(super) fn multicast(&mut self, object: ObjectId) -> Vec<ConnectionId> {
        let Server { net, clients: network, .. } = &mut self.server;
        let Ok(class) = net.world().object(object).map(|object| object.class()) else {
            assert!(net.recipients(object).is_err(), "{object} has recipients after its end");
            return Vec::new();
        };
        let opens = class.multicast_opens || net.world().config().delivery == Delivery::Off;
        let reference = network.state.reference(object);
        let holds = |connection: &ConnectionId| network.peers[connection].account.holds(reference);
        let mut expected = Vec::from_iter(network.peers.keys().copied());
        expected.retain(|it| self.model.scope(*it).tier(object).is_some() && (opens || holds(it)));

        let mut recipients = net.recipients(object).unwrap();
        recipients.sort_unstable();
        assert_eq!(recipients, expected, "tick {}: recipients of {object}", net.world().tick());
        network.tally.digest.add(recipients.len() as u64);
        recipients.retain(|recipient| !holds(recipient));
        recipients
    }

    /// Once the game has taken all that it was offered, nothing may be due while budget is left.
    /// That also shows a client which `outboxes` has passed over by mistake.
    pub(super) fn check_nothing_is_left_due(&self) {
        let Server { net, clients: network, .. } = &self.server;
        for (&connection, peer) in &network.peers {
            if !peer.account.has_budget_left() {
                continue;
            }
            for object in net.stage(connection, Stage::Pending).unwrap() {
                let why = net.explain(connection, object).unwrap();
                assert!(
                    !matches!(why.delivery, Some(SendStatus::Queued { .. })),
                    "{}: the key {} was not offered, and is {why}",
                    self.place(connection),
                    self.server.handles.key(object)
                );
            }
        }
    }

    /// Asks for the stages that the facts since the last tick have no part in. Returns `Pending`.
    fn ask_stages(&mut self, connection: ConnectionId) -> Vec<ObjectId> {
        let place = self.place(connection);
        let Server { net, clients: network, handles, .. } = &mut self.server;
        let mut ask = |stage| {
            let objects = net.stage(connection, stage).unwrap();
            network.tally.digest.add_list(objects.iter().map(|&object| handles.key(object)));
            objects
        };
        let scope = self.model.scope(connection);
        let lingered = Set::from_iter(scope.selected().iter().copied().chain(scope.lingering()));
        for (stage, expected) in [
            (Stage::Selected, scope.selected()),
            (Stage::Lingered, &lingered),
            (Stage::Scope, scope.objects()),
        ] {
            assert_eq!(&Set::from_iter(ask(stage)), expected, "{place}: the stage {stage:?}");
        }
        ask(Stage::Pending)
    }

    /// The start of a failure's message.
    fn place(&self, connection: ConnectionId) -> String {
        format!("tick {}, {connection}", self.server.net.world().tick())
    }
}
