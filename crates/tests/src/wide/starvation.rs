//! A stretch in which some objects change on every tick, and none may starve.
//!
//! Random calls hide starvation, since sooner or later one of them upsets the rhythm that causes
//! it. So here nothing else happens, and the game sends in one rhythm from start to end.

use relevancy::{ConnectionId, Delivery, ObjectId, View};

use super::Game;
use super::verdict::is_muted;
use crate::choose::Choose;
use crate::server::{Clients, Server};
use crate::{Condition, Map};

const BUSY_OBJECTS: usize = 10;
/// The first item may have been due before the rhythm set in.
const ITEMS_NEEDED: u32 = 3;
/// Far more than the lowest priority needs among the highest, under the slowest pacing.
const MAX_TICKS: u32 = 20_000;

/// The ticks on which items can go.
#[derive(Clone, Copy, Debug)]
enum Rhythm {
    /// The game sends on one tick in so many.
    Every(u32),
    /// It sends on a third of the ticks, chosen at random.
    Random,
    /// It sends on every tick, but an item overshoots this budget and eats the next ticks'.
    Overshoot(u32),
}

impl Game {
    /// Call it when the game has settled.
    pub(super) fn check_that_nothing_starves(&mut self) {
        if self.server.net.world().config().delivery == Delivery::Off {
            return;
        }
        let rhythms = [
            Rhythm::Every(2),
            Rhythm::Every(3),
            Rhythm::Random,
            Rhythm::Overshoot(2),
            Rhythm::Overshoot(3),
        ];
        let rhythm = self.server.rng.pick(&rhythms);
        self.server.set_every_budget(match rhythm {
            Rhythm::Overshoot(bytes) => Some(bytes),
            Rhythm::Every(_) | Rhythm::Random => None,
        });
        self.drop_view_targets();
        let busy = self.choose_busy_objects();
        // For each pair that must not starve, the number of items that it still needs.
        let mut owed =
            Map::from_iter(self.pairs_in_scope(&busy).into_iter().map(|it| (it, ITEMS_NEEDED)));
        for tick in 0..MAX_TICKS {
            if owed.is_empty() {
                return;
            }
            for &object in &busy {
                self.server.call(|server| server.clients.change(&mut server.net, object));
            }
            self.tick();
            let sends = match rhythm {
                Rhythm::Every(ticks) => tick.is_multiple_of(ticks),
                Rhythm::Random => self.server.rng.one_in(3),
                Rhythm::Overshoot(_) => true,
            };
            if sends {
                self.send_diligently();
            }
            let network = &mut self.server.clients;
            owed.retain(|&(connection, object), items| {
                if network.peers[&connection].account.was_just_sent(object) {
                    network.tally.coverage.note(Condition::SteadyUpdate);
                    *items -= 1;
                }
                *items > 0 && self.model.scope(connection).contains(object)
            });
        }
        let (connection, object) = owed.into_keys().min().expect("something is owed");
        let why = self.server.net.explain(connection, object).unwrap();
        panic!("with {rhythm:?}, {object} starves for {connection}, and is {why}");
    }

    /// A target that always changes may rightly take a small budget for itself.
    fn drop_view_targets(&mut self) {
        let connections = self.server.net.world().connections();
        let views = connections.flat_map(|it| it.views().map(move |view| (it.id(), view)));
        for (connection, (slot, mut view)) in Vec::<(_, (_, View))>::from_iter(views) {
            view.target = None;
            self.server.call(|server| server.net.set_view_slot(connection, slot, Some(view)));
        }
    }

    fn choose_busy_objects(&mut self) -> Vec<ObjectId> {
        let Server { net, handles, rng, .. } = &mut self.server;
        let mut objects = handles.objects().to_vec();
        objects.retain(|&object| net.watchers(object).is_ok_and(|mut it| it.next().is_some()));
        rng.shuffle(&mut objects);
        objects.truncate(BUSY_OBJECTS);
        objects
    }

    /// The pairs of a client and one of some objects whose changes it is to be sent.
    fn pairs_in_scope(&self, objects: &[ObjectId]) -> Vec<(ConnectionId, ObjectId)> {
        let net = &self.server.net;
        let mut pairs = Vec::new();
        for &id in objects.iter().filter(|&&object| !is_muted(net.world(), object)) {
            let object = net.world().object(id).unwrap();
            let awake = net.watchers(id).unwrap().filter(|&it| !object.is_dormant_for(it));
            pairs.extend(awake.map(|connection| (connection, id)));
        }
        pairs
    }
}
