//! A basic game: the calls that all drivers share, sent through the harness of `relevancy-sim`.
//!
//! The seed alone decides its calls, so every driver must give it the same scopes. New calls
//! belong in the wide games, since any change to the random choices here changes the pinned hashes.

use fastrand::Rng;
use relevancy::{ConnectionId, Error, ObjectId, Replicator, Section};
use relevancy_sim::harness::{Harness, Link};

use crate::choose::Choose;
use crate::model::{Audit, DriverRules, Model, check_item};
use crate::server::{Call, Clients, Server, Terrain};
use crate::{Coverage, Digest, Outcome, Run, setting};

/// Pacing, which never changes scope, so the model need not know of it.
const PACED_IRIS: &str = r#"(send_threshold: 1, classes: {
    "C0": (prioritizer: "FieldOfView"),
    "C1": (prioritizer: "SphereWithOwnerBoost"),
    "C3": (prioritizer: "CountLimiter"),
})"#;
const PACED_GRAPH: &str = r#"(
    nodes: {
        "grid": (kind: "GridSpatialization2D", settings: (cell_size: 70, bias: (13, -7)), children: {
            "buckets": (kind: "FrequencyBuckets", children: {"zones": (kind: "DynamicSpatialFrequency")}),
            "still": (kind: "Dormancy"),
        }),
        "always": (kind: "AlwaysRelevant", children: {"limiter": (kind: "FrequencyLimiter")}),
        "owner": (kind: "AlwaysRelevantForConnection"),
    },
    classes: {"C0": (fast_shared: true), "C3": (fast_shared: true, bias: -1)},
    fast_shared: (budget: 20),
)"#;

/// Each call, with its weight.
const CALLS: &[(u32, Call<Harness>)] = &[
    (14, Server::spawn),
    (5, Server::end_object),
    (30, Server::move_object),
    (14, Server::set_view),
    (2, Server::connect),
    (1, Server::tend_connection),
    (10, Server::set_rule),
    (6, Server::link),
    (3, Server::tend_group),
    (9, Server::use_group),
    (12, Server::change),
    (9, Server::tune_delivery),
    (2, Server::report),
];

struct Game {
    server: Server<Harness>,
    model: Model,
    items: u64,
    output: Digest,
}

pub(crate) fn play(run: Run, prepare: impl FnOnce(&mut Replicator)) -> Outcome {
    let mut game = Game::new(run);
    prepare(&mut game.server.net);
    for _ in 0..run.ticks {
        game.play_tick();
    }
    game.wind_down();
    Outcome {
        calls: game.server.calls(),
        items: game.items,
        scope_hash: game.model.scope_hash(),
        output_hash: game.output.value(),
        coverage: Coverage::default(),
    }
}

impl Game {
    fn new(run: Run) -> Self {
        let mut rng = Rng::with_seed(run.seed);
        let mut config = setting::random_config(&mut rng);
        if rng.bool() {
            config.iris = Section::from_ron(PACED_IRIS);
            config.repgraph = Section::from_ron(PACED_GRAPH);
        }
        let terrain = Terrain::one_town(&config);
        let net = run.replicator(config, &mut rng);
        let harness = Harness::new(random_link(&mut rng));
        Self {
            server: Server::new(net, harness, terrain, rng),
            model: Model::new(Audit::EVERYTHING),
            items: 0,
            output: Digest::default(),
        }
    }

    fn play_tick(&mut self) {
        let server = &mut self.server;
        for _ in 0..server.rng.pick(&[0, 0, 1, 3, 12, 40, 60]) {
            server.call_one_of(CALLS);
        }
        server.clients.tick(&mut server.net).unwrap_or_else(|violation| panic!("{violation}"));
        self.model.check_tick(&server.net, &DriverRules::default(), &server.handles);
        self.take_output();
        self.server.forget_some_stale_handles();
    }

    fn take_output(&mut self) {
        let Server { net, clients: harness, handles, .. } = &self.server;
        for connection in net.world().connections().filter(|it| it.parent().is_none()) {
            let id = connection.id();
            for event in net.entered(id).unwrap().iter().chain(net.left(id).unwrap()) {
                self.output.add(event.key);
            }
            for item in harness.sent(id) {
                assert_eq!(item.key, handles.key(item.object), "{item:?} has the wrong key");
                check_item(net.world(), id, item);
                self.output.add(item.key);
                self.output.add_kind(item.kind);
                self.items += 1;
            }
        }
    }

    /// Once changes stop every client catches up, and once all is gone nothing is held back.
    fn wind_down(&mut self) {
        let server = &mut self.server;
        server.set_every_budget(Some(200));
        server.clients.settle(&mut server.net).unwrap_or_else(|violation| panic!("{violation}"));
        server.empty_the_world();
    }
}

fn random_link(rng: &mut Rng) -> Link {
    Link::new(rng.u64(..))
        .loss(rng.pick(&[0.0, 0.1, 0.5]))
        .delay(0, rng.pick(&[0, 2, 5]))
        .duplicates(0.1)
        .packet_bytes(rng.pick(&[70, 1200]))
        .skips(rng.pick(&[0.0, 0.0, 0.1]))
}

impl Clients for Harness {
    fn change(&mut self, net: &mut Replicator, object: ObjectId) -> Result<(), Error> {
        Harness::change(self, net, object)
    }

    fn resync(&mut self, net: &mut Replicator, connection: ConnectionId) -> Result<(), Error> {
        Harness::resync(self, net, connection)
    }
}
