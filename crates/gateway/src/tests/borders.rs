//! Crossing from one region or server to the next.

use relevancy::{DespawnReason, ItemKind, Order, View};

use super::cluster::{ALICE, Cluster};
use super::switch::Weather;
use crate::protocol::{Channel, Topic};
use crate::{GlobalId, Object, ServerId};

const CAR: GlobalId = GlobalId(1);
const WHEEL: GlobalId = GlobalId(2);
const DRIVER: GlobalId = GlobalId(3);
const FLAG: GlobalId = GlobalId(4);

/// A car with a subobject, a rider and a dependent, in sight of a player where four regions meet.
fn traffic(seed: u64) -> Cluster {
    let mut cluster = Cluster::with(seed, "driver: Iris", 2, 1);
    let server = &mut cluster.servers[0];
    server.spawn(CAR, Object::new("Pawn").at([-50.0, 0.0, 0.0]).state(b"start")).unwrap();
    server.spawn(WHEEL, Object::new("Pawn").parent(CAR)).unwrap();
    server.spawn(DRIVER, Object::new("Mate").at([-50.0, 0.0, 0.0])).unwrap();
    server.spawn(FLAG, Object::new("Quest")).unwrap();
    server.attach(DRIVER, CAR).unwrap();
    server.add_dependency(FLAG, DRIVER, Order::Before).unwrap();
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    cluster.run(15);
    assert_eq!(cluster.news(ALICE).len(), 4);
    cluster
}

#[test]
fn no_client_sees_a_despawn_at_a_border_whatever_the_network_does() {
    for seed in 0..40 {
        let mut cluster = traffic(seed);
        cluster.switch.weather =
            Weather { loss: [0.0, 0.05, 0.2][seed as usize % 3], repeats: 0.1, delay: seed % 7 };
        let mut random = fastrand::Rng::with_seed(seed);
        let mut last_state = String::new();
        let mut hand_overs = 0;
        for tick in 0..400 {
            for (server, at) in
                cluster.servers.iter_mut().zip(0..).filter(|(server, _)| server.contains(CAR))
            {
                let position = [random.i32(-30..30) as f32, random.i32(-30..30) as f32, 0.0];
                last_state = tick.to_string();
                server.set_position(CAR, position).unwrap();
                server.set_position(DRIVER, position).unwrap();
                server.set_state(CAR, last_state.as_bytes()).unwrap();
                if u32::from(position[0] > 0.0) != at {
                    assert_eq!(server.hand_over(WHEEL, ServerId(1 - at), &[]).unwrap().len(), 4);
                    hand_overs += 1;
                }
            }
            cluster.run(1);
        }
        cluster.switch.weather = Weather::default();
        cluster.run(200);

        let news = cluster.news(ALICE);
        assert!(hand_overs > 10 && !news.is_empty(), "seed {seed}");
        let other = news.iter().find(|item| !matches!(item.kind, ItemKind::Update { .. }));
        assert_eq!(other, None, "seed {seed}");
        let ticks = news
            .iter()
            .filter(|item| item.id == CAR)
            .map(|item| String::from_utf8_lossy(&item.state).parse::<u32>().ok());
        assert!(ticks.is_sorted(), "seed {seed}: an older state followed a newer one");
        assert_eq!(cluster.copy(ALICE, CAR), Some(last_state), "seed {seed}");
    }
}

#[test]
fn a_hand_over_arrives_once_with_its_cargo_which_no_gateway_is_sent() {
    let mut cluster = traffic(0);
    cluster.switch.tap = Some(Vec::new());
    cluster.switch.cut =
        Box::new(|from, channel| from == 1 && channel == Channel::Server(ServerId(0)));
    let sent = cluster.servers[0].hand_over(FLAG, ServerId(1), b"the plan").unwrap();
    assert!(!cluster.servers[0].contains(CAR));
    cluster.run(2);

    let [arrival] = cluster.servers[1].arrivals() else { panic!("one arrival") };
    assert_eq!(
        (arrival.from, &arrival.objects, &*arrival.cargo),
        (ServerId(0), &sent, &b"the plan"[..])
    );
    assert_eq!(sent[0], CAR);
    let [car, wheel, driver] =
        [CAR, WHEEL, DRIVER].map(|id| cluster.servers[1].object(id).unwrap());
    assert_eq!(
        (car.class(), car.state(), car.position()),
        ("Pawn", &b"start"[..], Some([-50.0, 0.0, 0.0]))
    );
    assert_eq!((car.space(), car.owner(), car.groups().count()), (0, None, 0));
    assert_eq!((wheel.parent(), driver.attached_to()), (Some(CAR), Some(CAR)));
    assert!(cluster.servers[1].objects().all(|object| sent.contains(&object.id())));

    // The acks are lost, so it is repeated after the car has been destroyed.
    cluster.servers[1].destroy(CAR).unwrap();
    cluster.run(60);
    assert_eq!(cluster.servers[0].stats().hand_overs, 1);
    cluster.switch.cut = Box::new(|_, _| false);
    cluster.run(30);
    assert_eq!(cluster.servers[0].stats().hand_overs, 0);
    assert!(!cluster.servers[1].contains(CAR));

    let mut with_cargo = cluster.switch.tap.take().unwrap();
    with_cargo.retain(|(_, message)| message.windows(8).any(|bytes| bytes == b"the plan"));
    assert!(with_cargo.len() > 2);
    assert!(with_cargo.iter().all(|(channel, _)| *channel == Channel::Server(ServerId(1))));
}

#[test]
fn an_object_that_jumps_out_of_the_followed_regions_leaves_scope_at_once() {
    for is_handed_over in [false, true] {
        let mut cluster = traffic(0);
        let server = &mut cluster.servers[0];
        server.set_position(CAR, [90_000.0, 0.0, 0.0]).unwrap();
        server.set_position(DRIVER, [90_000.0, 0.0, 0.0]).unwrap();
        if is_handed_over {
            server.hand_over(CAR, ServerId(1), &[]).unwrap();
        }
        cluster.run(8);
        let kinds: Vec<_> = cluster.news(ALICE).iter().map(|item| item.kind).collect();
        assert_eq!(kinds, [ItemKind::Despawn { reason: DespawnReason::OutOfScope }; 4]);
        cluster.run(cluster.settings.grace);
        assert_eq!(cluster.gateways[0].stats().objects, 0);
    }
}

#[test]
fn a_gateway_follows_regions_ahead_of_its_views_and_lets_go_late() {
    let mut cluster = Cluster::new(1, 1);
    let follows = |cluster: &Cluster, x| {
        cluster.switch.is_subscribed(1, Channel::Objects(Topic::Region { space: 0, cell: [x, 0] }))
    };
    cluster.join(ALICE, 0, View::at([400.0, 500.0, 0.0]));
    cluster.run(2);
    assert_eq!([-2, -1, 0, 1, 2].map(|x| follows(&cluster, x)), [false, true, true, true, false]);
    cluster.look(ALICE, View::at([1700.0, 500.0, 0.0]));
    cluster.run(30);
    assert_eq!([-1, 0, 1, 2].map(|x| follows(&cluster, x)), [true; 4]);
    cluster.run(40);
    assert_eq!([-1, 0, 1, 2].map(|x| follows(&cluster, x)), [false, false, true, true]);
}

#[test]
fn a_view_of_a_huge_scale_follows_only_the_regions_that_have_objects() {
    let mut cluster = Cluster::new(1, 1);
    cluster.servers[0].spawn(CAR, Object::new("Pawn").at([1e9, -1e9, 0.0]).state(b"far")).unwrap();
    cluster.join(ALICE, 0, View::at([0.0; 3]).scale(1e12));
    cluster.run(15);
    assert_eq!(cluster.copy(ALICE, CAR).as_deref(), Some("far"));
}

#[test]
fn regions_lie_on_the_ground_of_the_config() {
    let mut cluster = Cluster::with(0, "up_axis: Y", 1, 1);
    for (id, z) in [(CAR, 100.0), (DRIVER, 9000.0)] {
        cluster.servers[0].spawn(id, Object::new("Pawn").at([0.0, 0.0, z])).unwrap();
    }
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    cluster.run(15);
    assert_eq!([CAR, DRIVER].map(|id| cluster.gateways[0].object(id).is_some()), [true, false]);
}

#[test]
fn a_region_that_nobody_follows_is_not_published_until_somebody_does() {
    let mut cluster = Cluster::new(1, 1);
    cluster.servers[0].spawn(CAR, Object::new("Pawn").at([0.0; 3])).unwrap();
    cluster.run(200);
    cluster.switch.tap = Some(Vec::new());
    cluster.servers[0].set_state(CAR, b"unseen").unwrap();
    cluster.run(10);
    assert!(
        cluster
            .switch
            .tap
            .take()
            .unwrap()
            .iter()
            .all(|(channel, _)| !matches!(channel, Channel::Objects(_)))
    );

    cluster.join(ALICE, 0, View::at([0.0; 3]));
    cluster.run(4);
    assert_eq!(cluster.copy(ALICE, CAR).as_deref(), Some("unseen"));
    // It stays published for as long as it is followed, with no further snapshot.
    let asked = cluster.gateways[0].stats().snapshots;
    cluster.run(400);
    assert_eq!(cluster.gateways[0].stats().snapshots, asked);
}
