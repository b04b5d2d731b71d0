//! A recorded game replays to what happened.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use relevancy::{Config, Delivery, DriverKind, Geometry, Object, Occluder, Replicator};
use relevancy_core::log::Op;
use relevancy_sim::play::{Options, Player, Tick};

use crate::game::{Game, Output, describe};
use crate::{DRIVERS, play};

/// A file with room for so many bytes.
#[derive(Clone)]
struct Disk(Arc<Mutex<Vec<u8>>>, usize);

impl Disk {
    fn new(room: usize) -> Self {
        Self(Arc::default(), room)
    }

    fn recording(net: &mut Replicator) -> Self {
        let disk = Self::new(usize::MAX);
        net.record(disk.clone()).unwrap();
        disk
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut file = self.0.lock().unwrap();
        match bytes.len().min(self.1 - file.len()) {
            0 => Err(io::ErrorKind::StorageFull.into()),
            fits => file.write(&bytes[..fits]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn output(tick: &Tick) -> Output {
    let all = tick.connections.iter().map(|each| {
        let [entered, left] = [&each.entered, &each.left]
            .map(|objects| objects.iter().map(|object| object.id.index()).collect());
        let sent = each.sent.iter().map(|sent| describe(&sent.item, sent.bytes)).collect();
        (each.id.index(), (entered, left, sent))
    });
    all.collect()
}

fn record(mut game: Game, frames: u32) -> (String, Vec<Output>) {
    let disk = Disk::recording(&mut game.net);
    let live = (0..frames).map(|frame| game.frame(frame % 3 == 0)).collect();
    drop(game);
    (disk.text(), live)
}

#[test]
fn a_random_game_replays_exactly() {
    let mut ops = BTreeSet::new();
    let modes = [Delivery::Reliable, Delivery::Acked, Delivery::Off];
    for (driver, delivery) in DRIVERS.into_iter().flat_map(|each| modes.map(|mode| (each, mode))) {
        for seed in 0..6 {
            let (log, live) = record(Game::new(seed, driver, delivery), 60);
            let mut player = Player::open(log.as_bytes(), &Options::default()).unwrap();
            for (tick, live) in (1..).zip(&live) {
                assert_eq!(player.advance(), Ok(true));
                assert_eq!(
                    output(player.last_tick()),
                    *live,
                    "{driver:?} {delivery:?} {seed} {tick}"
                );
            }
            assert_eq!((player.advance(), player.take_warnings()), (Ok(false), vec![]));
            ops.extend(log.lines().map(|line| line.split('"').nth(3).unwrap().to_owned()));
        }
    }
    let unused: Vec<_> = Op::NAMES.iter().filter(|op| !ops.contains(**op)).collect();
    assert_eq!(unused, [&"resume", &"expect", &"allow_all"]);
}

#[test]
fn threads_leave_no_mark_on_a_recording() {
    let [first, second] = [1, 1].map(|seed| Game::new(seed, DriverKind::Iris, Delivery::Acked));
    assert_eq!(record(first, 40).0, record(second, 40).0);
}

/// Everything that can be read back, in terms that do not depend on handles.
fn facts(net: &Replicator) -> Vec<String> {
    let world = net.world();
    let place = |id| format!("{:?}", world.object(id).map(|it| (it.position(), &it.class().name)));
    let count = |test: &dyn Fn(_) -> bool| world.connections().filter(|it| test(it.id())).count();
    let objects = world.objects().map(|it| {
        let audience = std::mem::discriminant(&it.audience());
        let range = (it.space(), it.cull_distance(), it.linger(), it.radius());
        let own = (range, it.priority(), it.period(), it.is_dormant());
        let rules = (it.owner().is_some(), it.role_swap(), audience, it.is_preplaced());
        let links = (it.parent().map(place), it.attached_to().map(place), it.dependents().count());
        let personal = [
            count(&|client| it.cull_distance_for(client).is_some()),
            count(&|client| it.period_for(client).is_some()),
            count(&|client| it.is_dormant_for(client)),
            count(&|client| it.is_torn_off_for(client)),
        ];
        format!("{} {own:?} {rules:?} {links:?} {personal:?}", place(it.id()))
    });
    let connections = world.connections().map(|it| {
        let views = it
            .views()
            .map(|(slot, view)| (slot, view.position, view.shape, view.target.map(place)));
        let own = (it.budget(), it.cap(), it.is_replay(), it.children().count());
        let gameplay = (it.budget_control(), it.spectating().is_some(), it.look_ahead());
        format!("{own:?} {gameplay:?} {:?}", views.collect::<Vec<_>>())
    });
    let groups = world.groups().map(|it| {
        let own = (
            it.kind(),
            it.allows_by_default(),
            it.members().count(),
            it.tier(),
            Vec::from_iter(it.views()),
        );
        format!("{} {own:?} {}", it.name(), count(&|client| it.allows(client)))
    });
    let occluders = world.occluders().map(|it| {
        format!("{:?}", (it.name(), it.geometry(), it.space(), it.is_soft(), it.is_enabled()))
    });
    let mut facts: Vec<_> = objects.chain(connections).chain(groups).chain(occluders).collect();
    facts.sort();
    facts.push(format!("cull: {}", world.config().cull));
    facts
}

#[test]
fn a_recording_begun_mid_game_opens_with_the_present_world() {
    for (seed, driver) in (0..12).zip(DRIVERS.into_iter().cycle()) {
        let mut game = Game::new(seed, driver, Delivery::Acked);
        (0..30).for_each(|_| drop(game.frame(false)));
        let disk = Disk::recording(&mut game.net);
        let opening = disk.text();
        assert_eq!(
            facts(play(&opening, &Options::default()).unwrap().replicator()),
            facts(&game.net)
        );

        (0..10).for_each(|_| drop(game.frame(true)));
        game.net.stop_recording().unwrap();
        let log = disk.text();
        let player = play(&log, &Options::default()).unwrap();
        assert_eq!((player.last_tick().number, facts(player.replicator())), (40, facts(&game.net)));
    }
}

#[test]
fn a_level_that_is_too_large_for_one_line_is_recorded_whole() {
    let numbers = (0..60_000).map(|it| it as f32 / 3.0);
    let mesh = Geometry::Mesh {
        vertices: numbers.clone().map(|it| [it, it % 7.0, it % 5.0]).collect(),
        triangles: vec![[0, 1, 59_999], [59_998, 1, 59_999]],
    };
    let walls = Geometry::Walls(numbers.map(|it| [it, 0.0, it, 1.0]).collect());
    let blocked = (0..1_100_000).map(|it| it % 100_003 == 0).collect();
    let tiles = Geometry::Tiles { origin: [0.0; 2], size: 1.0, width: 1000, blocked };

    let mut net = Replicator::new(&Config::default()).unwrap();
    let disk = Disk::recording(&mut net);
    for geometry in [mesh, walls, tiles] {
        net.add_occluder(Occluder::new(geometry)).unwrap();
    }
    net.tick();
    let log = disk.text();
    assert_eq!(log.matches(r#""more":true"#).count(), 3);
    assert!(facts(play(&log, &Options::default()).unwrap().replicator()) == facts(&net));
}

#[test]
fn a_recording_begun_mid_game_has_what_was_set_through_the_driver() {
    use relevancy::{Config, IrisControl, Object, RepGraphControl};
    let graph = r#"repgraph: (nodes: {"teams": (kind: "Team"), "own": (kind: "AlwaysRelevantForConnection")})"#;
    for (driver, section) in [("Iris", ""), ("RepGraph", graph)] {
        let text =
            format!(r#"(driver: {driver}, classes: {{"Part": (relevance: Manual)}}, {section})"#);
        let mut net = Replicator::new(&Config::from_ron(&text).unwrap()).unwrap();
        let (player, class) = (net.connect().unwrap(), net.class("Part").unwrap());
        let [a, b, _] = [1, 2, 3].map(|key| net.spawn(Object::new(class).key(key)).unwrap());
        let calls = match driver {
            "Iris" => [
                net.set_filters(a, &["Connection"]),
                net.set_filter_status("Connection", a, player, true),
                net.set_filters(b, &["Nop"]),
                net.set_profile(b, Some("Pawn")),
            ],
            _ => [
                net.set_route(a, &["teams/red"]),
                net.set_team("teams", "red", player, true),
                net.set_route(b, &["own"]),
                net.set_listed("own", b, player, true),
            ],
        };
        calls.into_iter().for_each(Result::unwrap);
        net.tick();
        let disk = Disk::recording(&mut net);
        net.tick();
        let log = disk.text() + r#"{"op":"expect","conn":0,"scope":[1,2]}"#;
        assert_eq!(play(&log, &Options::default()).unwrap().take_warnings(), [""; 0]);
    }
}

#[test]
fn a_recording_begun_mid_game_has_queued_tear_offs_own_settings_and_late_classes() {
    use relevancy::repgraph::RepGraphClass;
    use relevancy::{ClassConfig, RepGraphControl};
    let text = r#"(driver: RepGraph, repgraph: (nodes: {
        "always": (kind: "AlwaysRelevant"), "torn": (kind: "TearOffForConnection")}))"#;
    let mut net = Replicator::new(&Config::from_ron(text).unwrap()).unwrap();
    let player = net.connect().unwrap();
    let mut in_graph = RepGraphClass::default();
    in_graph.route = Some(vec!["always".to_owned(), "torn".to_owned()]);
    in_graph.bias = Some(4.0);
    let settings = ClassConfig::new().relevance(relevancy::Relevance::Always).repgraph(&in_graph);
    let class = net.add_class("Flag", settings).unwrap();
    let [torn, own] = [1, 2].map(|key| net.spawn(Object::new(class).key(key)).unwrap());
    net.set_starvation_scale(own, Some(0.25)).unwrap();
    net.tick();
    net.tear_off_through("torn", torn, player).unwrap();

    let disk = Disk::recording(&mut net);
    net.tick();
    let log = disk.text() + r#"{"op":"expect","conn":0,"scope":[2]}"#;
    let replayed = play(&log, &Options::default()).unwrap();
    let twin = replayed.names().find_object("2").unwrap();
    assert_eq!(replayed.replicator().graph_settings_of(twin), net.graph_settings_of(own));
}

#[test]
fn a_recording_begun_mid_game_has_distances_that_only_an_objects_own_filters_accept() {
    use relevancy::IrisControl;
    let text = r#"(
        classes: {"Pawn": (cull_distance: 100), "Giant": (cull_distance: 900), "Imp": (extends: "Giant", linger: 1)},
        iris: (
            filters: {"Grid": (kind: "Grid", settings: (max_cull_distance: 200, profiles: {
                "Near": (cull_distance: 50, linger: 9), "Small": (cull_distance: 60)})),
                "Wide": (kind: "Grid", settings: (profiles: {"Small": (cull_distance: 70)}))},
            classes: {"Giant": (profile: "Near")},
        ),
    )"#;
    let mut net = Replicator::new(&Config::from_ron(text).unwrap()).unwrap();
    let player = net.connect().unwrap();
    let [own, personal, giant, imp] = ["Pawn", "Pawn", "Giant", "Imp"]
        .map(|class| net.spawn(Object::new(net.class(class).unwrap())).unwrap());
    let calls = [
        net.set_filters(own, &["Wide"]),
        net.set_cull_distance(own, Some(500.0)),
        net.set_filters(personal, &["Wide"]),
        net.set_cull_distance_for(personal, player, Some(500.0)),
        // Without a profile, its class's distance is too long for its class's filter.
        net.set_profile(giant, Some("Small")),
        net.set_filters(giant, &["Wide"]),
        net.set_profile(imp, Some("Near")),
    ];
    calls.into_iter().for_each(Result::unwrap);

    let opening = Disk::recording(&mut net).text();
    let replayed = play(&opening, &Options::default()).unwrap();
    let lingers =
        |net: &Replicator| net.world().objects().map(|it| it.linger()).collect::<Vec<_>>();
    assert_eq!(facts(replayed.replicator()), facts(&net));
    assert_eq!(lingers(replayed.replicator()), lingers(&net));
}

#[test]
fn a_recording_begun_on_an_empty_world_keeps_the_nodes_turns() {
    for kind in ["FrequencyBuckets", "FrequencyLimiter"] {
        let text = format!(
            r#"(driver: RepGraph, classes: {{"Sun": (relevance: Always)}},
                repgraph: (nodes: {{"pace": (kind: "{kind}")}}, classes: {{"Sun": (route: ["pace"])}}))"#
        );
        let mut net = Replicator::new(&Config::from_ron(&text).unwrap()).unwrap();
        let sun = Object::new(net.class("Sun").unwrap());
        let earlier = [(); 5].map(|()| net.spawn(sun.clone()).unwrap());
        (0..4).for_each(|_| _ = net.tick());
        earlier.into_iter().for_each(|object| net.destroy(object).unwrap());

        let disk = Disk::recording(&mut net);
        let client = net.connect().unwrap();
        let suns = [1, 2, 3, 4, 5].map(|key| net.spawn(sun.clone().key(key)).unwrap());
        for _ in 0..6 {
            suns.iter().for_each(|&sun| net.mark_dirty(sun).unwrap());
            net.tick();
            net.outbox(client).unwrap().drain(|_| 10);
        }
        net.stop_recording().unwrap();
        assert_eq!(
            play(&disk.text(), &Options::default()).unwrap().take_warnings(),
            [""; 0],
            "{kind}"
        );
    }
}

/// One object with the key 77, whose spawn took 123 bytes and was never acked.
fn small_recording() -> String {
    let config = Config::from_ron(r#"(delivery: Acked, classes: {"Sun": (relevance: Always)})"#);
    let mut net = Replicator::new(&config.unwrap()).unwrap();
    let disk = Disk::recording(&mut net);
    let client = net.connect().unwrap();
    let sun = net.spawn(Object::new(net.class("Sun").unwrap()).key(77)).unwrap();
    for _ in 0..2 {
        net.mark_dirty(sun).unwrap();
        net.tick();
        net.outbox(client).unwrap().drain(|_| 123);
    }
    net.stop_recording().unwrap();
    disk.text()
}

fn last_item(player: &Player<'_>) -> String {
    let sent = &player.last_tick().connections[0].sent[0];
    format!("{} {} {}", sent.item.kind, sent.name, sent.bytes)
}

#[test]
fn another_driver_gets_the_recorded_sizes_and_a_perfect_link() {
    let log = small_recording();
    assert_eq!(last_item(&play(&log, &Options::default()).unwrap()), "spawn 77 123");
    let options = Options::default().driver(DriverKind::Legacy);
    let mut other = Player::open(log.as_bytes(), &options).unwrap();
    for expected in ["spawn 77 123", "update 77 32"] {
        assert_eq!((other.advance(), &*last_item(&other)), (Ok(true), expected));
    }
}

#[test]
fn a_send_that_is_not_on_offer_is_a_warning() {
    let log = small_recording().replacen(r#"["spawn",77"#, r#"["despawn",77"#, 1);
    let mut player = play(&log, &Options::default()).unwrap();
    assert!(player.take_warnings()[0].contains("not on offer"));
}

#[test]
fn a_full_disk_stops_the_recording_and_not_the_game() {
    let [mut game, twin] = [3, 3].map(|seed| Game::new(seed, DriverKind::Iris, Delivery::Acked));
    assert!(game.net.record(Disk::new(10)).is_err() && !game.net.is_recording());
    let disk = Disk::new(9000);
    game.net.record(disk.clone()).unwrap();
    let live: Vec<_> = (0..30).map(|frame| game.frame(frame % 3 == 0)).collect();

    let (whole, expected) = record(twin, 30);
    assert_eq!((live, &*disk.text()), (expected, &whole[..9000]));
    assert!(!game.net.is_recording());
    assert_eq!(game.net.recording_error().unwrap().kind(), io::ErrorKind::StorageFull);
    assert_eq!(game.net.stop_recording().unwrap_err().kind(), io::ErrorKind::StorageFull);
}

/// Release 0.1.0 recorded these, in a world full of equally urgent items, with a tight budget, links
/// and losses.
#[test]
fn a_released_recording_is_followed_item_by_item() {
    for log in [include_str!("released/iris.jsonl"), include_str!("released/repgraph.jsonl")] {
        let mut recorded = Vec::new();
        for line in log.lines().filter(|line| line.contains(r#""op":"send""#)) {
            let line: serde_json::Value = serde_json::from_str(line).unwrap();
            let items = line["items"].as_array().unwrap();
            recorded.extend(items.iter().map(|item| item[1].to_string()));
        }
        let mut player = Player::open(log.as_bytes(), &Options::default()).unwrap();
        let mut sent = Vec::new();
        while player.advance().unwrap() {
            let items = player.last_tick().connections.iter().flat_map(|it| &it.sent);
            sent.extend(items.map(|item| item.name.to_string()));
        }
        assert_eq!(player.take_warnings(), [""; 0]);
        assert!(sent.len() > 500 && sent == recorded);
    }
}
