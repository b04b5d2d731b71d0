//! A wide game: every call and every way of sending, with clients that hold objects field by field.
//!
//! | Module | Holds |
//! |---|---|
//! | `setting`, `population` | The config, and what is in the world from the start |
//! | `calls` | The random calls that basic games lack, the drivers' own among them |
//! | `events` | The events whose exact audience is checked |
//! | `herd` | The moves that make a large world's cells widen and narrow |
//! | `state` | The fields of each object, and the messages that carry them |
//! | `sending` | The loops over outboxes, and what interrupts them |
//! | `peer` | One client: its sender, the checks of its items, its link and its copies |
//! | `questions` | The questions that are asked at any moment, and their right answers |
//! | `verdict` | What must hold once a game has settled |
//! | `starvation` | A stretch of steady sending, in which every change must get through |
//! | `survey` | The signs that a world is as large as it is meant to be |

mod calls;
mod events;
mod herd;
mod network;
mod peer;
mod population;
mod questions;
mod sending;
mod setting;
mod starvation;
mod state;
mod survey;
mod verdict;

use fastrand::Rng;
use relevancy::{Replicator, ScopeEvent};

use crate::choose::Choose;
use crate::model::{Audit, Model};
use crate::server::{Server, Terrain};
use crate::{Condition, Kind, Outcome, Run};
use herd::Herd;
use network::Network;
use survey::Survey;

/// A game that has not settled after so many ticks without a call never will.
const MAX_SETTLING_TICKS: u32 = 1000;

struct Game {
    server: Server<Network>,
    model: Model,
    /// Present in a large world.
    large: Option<Large>,
}

/// What only a large world has.
struct Large {
    herd: Herd,
    survey: Survey,
}

pub(crate) fn play(run: Run, prepare: impl FnOnce(&mut Replicator)) -> Outcome {
    let mut game = Game::new(run, prepare);
    for _ in 0..run.ticks {
        game.make_calls();
        game.tick();
        game.send_erratically();
        game.server.forget_some_stale_handles();
    }
    game.settle();
    if game.large.is_none() {
        game.check_that_nothing_starves();
        game.settle();
    }
    game.end()
}

impl Game {
    fn new(run: Run, prepare: impl FnOnce(&mut Replicator)) -> Self {
        let is_large = run.kind == Kind::Large;
        // One seed is not to give every kind of game the same config.
        let mut rng = Rng::with_seed(!run.seed ^ u64::from(is_large) << 32);
        let is_ready_config = rng.one_in(3);
        let mut config = if is_ready_config {
            setting::ready_config(&mut rng)
        } else {
            setting::random_config(&mut rng)
        };
        let is_walled = run.kind == Kind::Walled || is_large && run.seed % 8 == 6;
        let is_rich = run.kind == Kind::Rich || is_walled || is_large && run.seed % 4 == 2;
        if is_rich {
            setting::enrich(&mut config, &mut rng);
        }
        if is_walled {
            setting::occlude(&mut config, &mut rng);
        }
        if is_large {
            setting::enlarge(&mut config, &mut rng);
        }
        let terrain = Terrain::with_towns(&config, if is_large { 8 } else { 1 });
        let mut net = run.replicator(config, &mut rng);
        prepare(&mut net);

        let mut network = Network::new(net.world(), is_rich, rng.fork());
        network.tally.coverage.note_if(is_ready_config, Condition::ReadyConfig);
        let mut server = Server::new(net, network, terrain, rng);
        if is_large {
            population::fill_large_world(&mut server);
            let large = Large { herd: Herd::new(&mut server), survey: Survey::default() };
            Self { server, model: Model::new(Audit { period: 40 }), large: Some(large) }
        } else {
            population::fill_cramped_world(&mut server);
            Self { server, model: Model::new(Audit::EVERYTHING), large: None }
        }
    }

    /// Makes the calls between two ticks. Some ticks have none, since the engine then skips work.
    fn make_calls(&mut self) {
        let (counts, calls_per_question) = match self.large {
            Some(_) => ([0, 1, 30, 200, 400, 400, 800], 100),
            None => ([0, 0, 1, 3, 12, 40, 60], 20),
        };
        let count = self.server.rng.pick(&counts);
        for _ in 0..count {
            self.server.make_any_call();
            if self.server.rng.one_in(calls_per_question) {
                self.ask_at_random();
            }
        }
        // A tick with a single call shows whether that call wakes all that it should.
        if count <= 1 {
            return;
        }
        population::change_the_oldest(&mut self.server);
        if let Some(large) = &mut self.large {
            population::bustle(&mut self.server);
            large.herd.advance(&mut self.server);
        }
    }

    /// Runs a tick, and checks all that it has decided.
    fn tick(&mut self) {
        let event = self.emit_before_the_tick();
        self.server.tick();
        if let Some(event) = event {
            self.check_audience(event);
        }
        let Server { net, clients: network, handles, .. } = &mut self.server;
        self.model.check_tick(net, &network.rules, handles);
        network.begin_tick(net);
        network.check_kept_copies(net, &self.model);
        self.take_events();
        if let Some(large) = &mut self.large {
            large.survey.look(&self.server.net, &mut self.server.clients.tally.coverage);
        }
    }

    /// Checks that `changes` has the events that the model has approved, and hashes them.
    fn take_events(&mut self) {
        let mut eventful = self.server.heads();
        let Server { net, clients: network, .. } = &mut self.server;
        let events_of = |head| (net.entered(head).unwrap(), net.left(head).unwrap());
        eventful.retain(|&head| events_of(head) != (&[][..], &[][..]));
        let listed = Vec::from_iter(net.changes().map(|changes| changes.connection));
        assert_eq!(listed, eventful, "tick {}: the connections in `changes`", net.world().tick());

        let key = |event: &ScopeEvent| event.key;
        for changes in net.changes() {
            assert_eq!((changes.entered, changes.left), events_of(changes.connection));
            let digest = &mut network.peer_mut(changes.connection).tally.digest;
            digest.add_list(changes.entered.iter().map(key));
            digest.add_list(changes.left.iter().map(key));
        }
    }

    /// Stops making calls and sends diligently, until every client must have caught up.
    fn settle(&mut self) {
        if self.large.is_some() {
            // The ticks of a large world are too costly to wait for every client and backlog.
            population::disconnect_most(&mut self.server);
            self.server.set_every_budget(None);
        } else {
            self.server.set_every_budget(Some(200));
        }
        // The last packets take hundreds of ticks to cross a link that loses half of them.
        let ticks_on_bad_links = if self.large.is_some() { 0 } else { 40 };
        let mut ticks = 0;
        loop {
            if ticks == ticks_on_bad_links {
                self.server.clients.mend_links();
            }
            self.tick();
            self.send_diligently();
            ticks += 1;
            match verdict::unfinished_business(&self.server) {
                Some(business) => assert!(ticks < MAX_SETTLING_TICKS, "never settles: {business}"),
                None => break,
            }
        }
        verdict::check_copies(&mut self.server);
    }

    /// Empties the world, after which every object must have been released.
    fn end(mut self) -> Outcome {
        self.server.empty_the_world();
        let calls = self.server.calls();
        let Server { net, clients: mut network, .. } = self.server;
        network.begin_tick(&net);
        assert_eq!(network.state.count(), 0, "an emptied world has objects that were not released");
        Outcome {
            calls,
            items: network.tally.items,
            scope_hash: self.model.scope_hash(),
            output_hash: network.tally.digest.value(),
            coverage: network.tally.coverage,
        }
    }
}
