//! The heap stays flat under churn, comes back down, and is left alone by a steady tick.
//!
//! The meter counts every thread, so this is one test in a process of its own.

use std::collections::VecDeque;

use relevancy::{
    Config, ConnectionId, DriverKind, Group, GroupKind, Object, Order, Replicator, View,
};
use relevancy_benches::feed::{Feed, SceneFeed};
use relevancy_benches::heap::Meter;
use relevancy_benches::job::{Contender, Events, Job};
use relevancy_benches::ours::Ours;
use relevancy_sim::scene::Scene;

fn replicator(driver: DriverKind, fields: &str) -> Replicator {
    let classes = r#"{"Pawn": (), "Part": (relevance: Manual), "Bag": (relevance: OwnerOnly)}"#;
    let config =
        Config::from_ron(&format!("(driver: {driver:?}, threads: 1, {fields} classes: {classes})"));
    Replicator::new(&config.unwrap()).unwrap()
}

/// Ticks and sends, with an ack from everyone but `deaf`.
fn play(net: &mut Replicator, connections: &[ConnectionId], deaf: Option<ConnectionId>) {
    net.tick();
    for &connection in connections {
        let mut outbox = net.outbox(connection).unwrap();
        outbox.drain(|_| 32);
        if let Some(packet) = outbox.close_packet().filter(|_| Some(connection) != deaf) {
            net.ack(connection, packet).unwrap();
        }
    }
}

/// Objects, connections and groups come and go, always somewhere new, before a client that never acks.
fn heap_stays_flat_under_churn(driver: DriverKind) {
    let meter = Meter::start();
    let mut net = replicator(driver, "delivery: Acked, limits: (unacked_despawns: 200),");
    let [pawn, part, bag] = ["Pawn", "Part", "Bag"].map(|name| net.class(name).unwrap());
    let (deaf, mut alive, mut early) = (net.connect_replay().unwrap(), VecDeque::new(), 0);
    for round in 0..6000u32 {
        let (place, space) = ([round as f32 * 3000.0, 0.0, 0.0], round / 50);
        let player = net.connect().unwrap();
        let hero = net.spawn(Object::new(pawn).at(place).space(space).owner(player)).unwrap();
        let pet = net.spawn(Object::new(bag).owner(player)).unwrap();
        let team = net.create_group(Group::new(GroupKind::Inclusion)).unwrap();
        net.spawn(Object::new(part).parent(hero)).unwrap();
        net.add_dependency(pet, hero, Order::After).unwrap();
        net.add_to_group(team, hero).unwrap();
        net.allow_all(team, true).unwrap();
        net.set_cull_distance_for(hero, deaf, Some(900.0)).unwrap();
        net.set_view(player, View::at(place).space(space).target(hero)).unwrap();
        alive.push_back((player, hero, pet, team));
        if alive.len() > 8 {
            let (player, hero, pet, team) = alive.pop_front().unwrap();
            net.disconnect(player)
                .and(net.destroy(hero))
                .and(net.tear_off(pet))
                .and(net.destroy_group(team))
                .unwrap();
        }
        let connections: Vec<_> = alive.iter().map(|own| own.0).chain([deaf]).collect();
        play(&mut net, &connections, Some(deaf));
        early = if round < 1500 { early.max(meter.live_bytes()) } else { early };
    }
    let late = meter.live_bytes();
    assert!(late <= early + early / 10, "{driver:?} grew from {early} to {late} bytes");
}

fn heap_comes_down_after_a_mass_destruction(driver: DriverKind) {
    let meter = Meter::start();
    let mut net = replicator(driver, "");
    let (pawn, players) = (net.class("Pawn").unwrap(), [net.connect().unwrap()]);
    net.set_view(players[0], View::at([0.0; 3]).scale(20.0)).unwrap();
    let spot = |n: u32| [n % 500, n / 500, 0].map(|steps| steps as f32 * 1500.0);
    let mut all: Vec<_> =
        (0..200_000).map(|n| net.spawn(Object::new(pawn).at(spot(n))).unwrap()).collect();
    play(&mut net, &players, None);
    // The newest survives, as the worst case for tables that are indexed by handle.
    all.pop();
    let peak = meter.live_bytes();
    all.into_iter().for_each(|object| net.destroy(object).unwrap());
    (0..5).for_each(|_| play(&mut net, &players, None));
    let after = meter.live_bytes();
    // Handles keep their generations for good, and a few lists keep the size that they reached.
    assert!(after < peak / 3, "{driver:?} still has {after} of {peak} bytes");
}

/// Objects and views go round, through cells and in and out of range.
fn a_steady_tick_allocates_nothing(driver: DriverKind, fields: &str) {
    const LAP: u32 = 200;
    let mut net = replicator(driver, fields);
    let spot = |n: u32, tick: u32| {
        let (sin, cos) = ((tick % LAP + n) as f32 / LAP as f32 * std::f32::consts::TAU).sin_cos();
        [(n % 60) as f32 * 1200.0 + sin * 2000.0, (n / 60) as f32 * 1200.0 + cos * 2000.0, 0.0]
    };
    let pawn = net.class("Pawn").unwrap();
    let objects: Vec<_> =
        (0..3600).map(|n| net.spawn(Object::new(pawn).at(spot(n, 0))).unwrap()).collect();
    let players: Vec<_> = (0..10).map(|_| net.connect().unwrap()).collect();
    let mut lap = |first: u32| {
        for tick in first..first + LAP {
            let moves = (0..).zip(&objects).step_by(10).map(|(n, &object)| (object, spot(n, tick)));
            assert_eq!(net.set_positions(moves), []);
            (0..).zip(&players).for_each(|(n, &player)| {
                net.set_view(player, View::at(spot(n * 357, tick))).unwrap()
            });
            play(&mut net, &players, None);
        }
    };
    (0..3).for_each(|warm_up| lap(warm_up * LAP));
    let meter = Meter::start();
    lap(3 * LAP);
    assert_eq!(meter.allocations(), 0, "{driver:?} with {fields}");
}

/// This covers the benchmark's link too, whose allocations would be reported as the library's.
fn the_acked_job_allocates_nothing(driver: DriverKind) {
    let mut feed = SceneFeed::new(&Scene::named("small").unwrap());
    let mut ours = Ours::new(driver, Job::Acked, 1, &feed.setup());
    let mut play = |ticks| {
        let meter = Meter::start();
        for _ in 0..ticks {
            ours.tick(&feed.next_tick().unwrap(), &mut Events::default());
        }
        meter.allocations()
    };
    play(300);
    assert_eq!(play(100), 0, "{driver:?}");
}

#[test]
fn memory_follows_the_world() {
    for driver in [DriverKind::Iris, DriverKind::RepGraph] {
        heap_stays_flat_under_churn(driver);
        heap_comes_down_after_a_mass_destruction(driver);
        the_acked_job_allocates_nothing(driver);
        for fields in ["delivery: Off,", "budget: 2048,", "delivery: Acked, budget: 2048,"] {
            a_steady_tick_allocates_nothing(driver, fields);
        }
    }
}
