//! A bad call gets a clear error, and changes nothing.

use relevancy::{GroupKind, Order, View};

use super::cluster::{ALICE, Cluster};
use crate::{Audience, Error, GlobalId, Object, PlayerId, Server, ServerId, Settings};

const CAR: GlobalId = GlobalId(1);
const WHEEL: GlobalId = GlobalId(2);
const RIDER: GlobalId = GlobalId(3);
const NEW: GlobalId = GlobalId(4);

type Call = fn(&mut Server) -> Result<(), Error>;

const CALLS: [(Call, &str); 24] = [
    (|s| s.spawn(CAR, Object::new("Pawn")), "object 1 is on this server already"),
    (|s| s.spawn(NEW, Object::new("Pwan")), r#"unknown class "Pwan""#),
    (|s| s.spawn(NEW, Object::new("Pawn").at([f32::NAN; 3])), "position is not finite"),
    (|s| s.spawn(NEW, Object::new("Pawn").parent(NEW)), "object 4 is not on this server"),
    (|s| s.spawn(NEW, Object::new("Pawn").parent(WHEEL)), "`limits.nesting`) may be at most 1"),
    (|s| s.spawn(NEW, Object::new("Pawn").parent(CAR).owner(ALICE)), "cannot have an owner"),
    (|s| s.spawn(NEW, Object::new("Fuse").dormant(true)), "refuses dormancy"),
    (|s| s.destroy(NEW), "object 4 is not on this server"),
    (|s| s.emit(CAR, 0), "time to live must be at least 1"),
    (|s| s.set_position(CAR, [f32::INFINITY; 3]), "position is not finite"),
    (|s| s.set_position(WHEEL, [0.0; 3]), "a subobject cannot have a position"),
    (|s| s.set_state(CAR, &vec![0; 1 << 20]), "state may be at most 131072"),
    (|s| s.set_state_by_tier(CAR, &[&[][..]; 5]), "tiers may be at most 4"),
    (|s| s.set_cull_distance(CAR, Some(0.0)), "a cull distance of 0 is ambiguous"),
    (|s| s.set_priority(CAR, Some(-1.0)), "priority must be"),
    (|s| s.set_audience(CAR, Audience::Only(vec![PlayerId(0); 20_000])), "at most 16384"),
    (|s| s.attach(CAR, RIDER), "cycle"),
    (|s| s.add_dependency(CAR, CAR, Order::After), "cycle"),
    (|s| s.attach(RIDER, WHEEL), "a subobject cannot have an attachment"),
    (|s| s.create_group("red", GroupKind::Room), "already exists"),
    (|s| s.allow("blue", ALICE, true), r#"has not created a group named "blue""#),
    (|s| s.add_to_group(&"x".repeat(256), CAR), "name may be at most 255"),
    (|s| s.hand_over(CAR, ServerId(0), &[]).map(drop), "only be handed to another server"),
    (
        |s| s.hand_over(CAR, ServerId(1), &vec![0; 1 << 20]).map(drop),
        "one hand-over may be at most",
    ),
];

#[test]
fn a_server_publishes_the_same_bytes_with_or_without_bad_calls() {
    let published = [&CALLS[..], &[]].map(|calls| {
        let mut cluster = Cluster::with(0, "limits: (nesting: 1)", 1, 0);
        let server = &mut cluster.servers[0];
        server.spawn(CAR, Object::new("Pawn").at([0.0; 3])).unwrap();
        server.spawn(WHEEL, Object::new("Pawn").parent(CAR)).unwrap();
        server.spawn(RIDER, Object::new("Pawn")).unwrap();
        server.attach(RIDER, CAR).unwrap();
        server.create_group("red", GroupKind::Exclusion).unwrap();
        cluster.run(1);
        for (call, expected) in calls {
            let error = call(&mut cluster.servers[0]).expect_err(expected).to_string();
            assert!(error.contains(expected), "{error}");
        }
        cluster.switch.tap = Some(Vec::new());
        cluster.run(2);
        cluster.switch.tap.unwrap()
    });
    assert_eq!(published[0], published[1]);
}

#[test]
fn bad_settings_are_refused() {
    let mut cluster = Cluster::new(1, 0);
    let good = Settings::default;
    for (settings, expected) in [
        (Settings { region_size: Some(0.0), ..good() }, "`region_size` must be"),
        (Settings { region_size: Some(f32::NAN), ..good() }, "`region_size` must be"),
        (Settings { grace: 1, ..good() }, "`grace` must be at least `silence`"),
        (Settings { snapshot_bytes: 0, ..good() }, "`snapshot_bytes` must be"),
    ] {
        let error = Server::new(ServerId(0), &cluster.config, &settings, cluster.switch.plug(0))
            .unwrap_err();
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}

#[test]
fn a_player_has_one_connection_to_a_gateway_at_a_time() {
    let mut cluster = Cluster::new(0, 1);
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    let gateway = &mut cluster.gateways[0];
    assert!(matches!(gateway.connect(ALICE), Err(Error::DuplicatePlayer(ALICE))));
    gateway.replicator_mut().disconnect(cluster.clients[&ALICE].connection).unwrap();
    assert_eq!(gateway.connection(ALICE), None);
    let again = gateway.connect(ALICE).unwrap();
    gateway.tick();
    assert_eq!(gateway.connection(ALICE), Some(again));
    assert_eq!(gateway.outbox(again).unwrap().player(), Some(ALICE));
}

#[test]
fn a_server_needs_none_of_the_games_own_filters() {
    let mut cluster = Cluster::new(1, 0);
    let config = r#"(classes: {"Pawn": (iris: (filter: "Fog"))})"#;
    let config = relevancy::Config::from_ron(config).unwrap();
    assert!(relevancy::Replicator::new(&config).is_err());
    assert!(
        Server::new(ServerId(0), &config, &Settings::default(), cluster.switch.plug(0)).is_ok()
    );
}
