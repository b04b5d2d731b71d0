//! What a server says of sending arrives in its gateways' outboxes.

use std::sync::atomic::{AtomicUsize, Ordering};

use relevancy::{GroupKind, ItemKind, PacketReceiver, Role, View};

use super::cluster::{ALICE, BOB, Cluster};
use crate::{GlobalId, Object};

const THING: GlobalId = GlobalId(7);

/// Alice is at the origin, and Bob 300 away.
fn with_thing(fields: &str, object: Object<'_>) -> Cluster {
    let mut cluster = Cluster::with(0, fields, 1, 1);
    cluster.servers[0].spawn(THING, object).unwrap();
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    cluster.join(BOB, 0, View::at([300.0, 0.0, 0.0]));
    cluster.run(10);
    cluster.news(ALICE);
    cluster.news(BOB);
    cluster
}

#[test]
fn each_client_gets_the_bytes_of_its_tier_and_no_item_for_finer_changes() {
    let mut cluster = with_thing("driver: Iris", Object::new("Pawn").at([0.0; 3]));
    for fine in ["here, 90 hp", "here, 80 hp"] {
        cluster.servers[0].set_state_by_tier(THING, &[fine.as_bytes(), b"here"]).unwrap();
        cluster.run(1);
    }
    assert_eq!([ALICE, BOB].map(|player| cluster.news(player).len()), [2, 1]);
    assert_eq!(
        [ALICE, BOB].map(|player| cluster.copy(player, THING).unwrap()),
        ["here, 80 hp", "here"]
    );
}

#[test]
fn a_squad_sees_its_members_anywhere_at_the_groups_tier() {
    let mut cluster = with_thing("driver: RepGraph", Object::new("Pawn").at([50_000.0, 0.0, 0.0]));
    let server = &mut cluster.servers[0];
    server.set_state_by_tier(THING, &[b"fine", b"coarse"]).unwrap();
    server.create_group("squad", GroupKind::Inclusion).unwrap();
    server.set_group_tier("squad", 1).unwrap();
    server.add_to_group("squad", THING).unwrap();
    server.allow("squad", ALICE, true).unwrap();
    cluster.run(10);
    assert_eq!(
        [ALICE, BOB].map(|player| cluster.copy(player, THING)),
        [Some("coarse".into()), None]
    );
}

#[test]
fn a_dormant_objects_changes_wait_for_a_flush_or_for_a_moment_awake() {
    let mut cluster = with_thing("driver: Iris", Object::new("Chest").at([0.0; 3]).state(b"full"));
    cluster.servers[0].set_state(THING, b"half").unwrap();
    cluster.run(5);
    assert_eq!(cluster.copy(ALICE, THING).as_deref(), Some("full"));
    cluster.servers[0].flush(THING).unwrap();
    cluster.run(1);
    assert_eq!(cluster.copy(ALICE, THING).as_deref(), Some("half"));

    let server = &mut cluster.servers[0];
    server.set_dormant(THING, false).unwrap();
    server.set_state(THING, b"empty").unwrap();
    server.set_dormant(THING, true).unwrap();
    cluster.run(1);
    assert_eq!(cluster.copy(ALICE, THING).as_deref(), Some("empty"));
}

#[test]
fn a_period_holds_a_change_back_unless_it_is_forced() {
    let mut cluster = with_thing("driver: Iris", Object::new("Pawn").at([0.0; 3]));
    cluster.servers[0].set_period(THING, Some(1000)).unwrap();
    for state in [b"1", b"2"] {
        cluster.servers[0].set_state(THING, state).unwrap();
        cluster.run(5);
    }
    assert_ne!(cluster.copy(ALICE, THING).as_deref(), Some("2"));
    cluster.servers[0].force_update(THING).unwrap();
    cluster.run(1);
    assert_eq!(cluster.copy(ALICE, THING).as_deref(), Some("2"));
}

#[test]
fn the_gateways_object_has_the_servers_overrides() {
    let mut cluster = with_thing(
        "driver: Iris",
        Object::new("Pawn").at([0.0; 3]).owner(ALICE).cull_distance(350.0),
    );
    let server = &mut cluster.servers[0];
    server.set_radius(THING, Some(20.0)).unwrap();
    server.set_linger(THING, Some(9)).unwrap();
    server.set_priority(THING, Some(3.0)).unwrap();
    server.set_role_swap(THING, true).unwrap();
    cluster.tick_without_sending();

    let gateway = &mut cluster.gateways[0];
    let object = gateway.replicator().world().object(gateway.object(THING).unwrap()).unwrap();
    assert_eq!(
        (object.cull_distance(), object.radius(), object.linger(), object.priority()),
        (350.0, 20.0, 9, 3.0)
    );
    let item = gateway.outbox(cluster.clients[&ALICE].connection).unwrap().next_item().unwrap();
    assert_eq!((item.id, item.role), (THING, Role::Authority));
}

#[test]
fn an_event_goes_once_to_those_in_range_even_in_an_empty_region() {
    let mut cluster = with_thing("driver: Iris", Object::new("Score"));
    let shot = GlobalId(8);
    let object = Object::new("Pawn").at([-200.0, 0.0, 0.0]).owner(ALICE).state(b"bang");
    cluster.servers[0].spawn(shot, object).unwrap();
    cluster.servers[0].emit(shot, 3).unwrap();
    cluster.run(10);
    let news = cluster.news(ALICE);
    assert!(
        matches!(&news[..], [item] if item.kind == ItemKind::TearOff && item.state == b"bang"),
        "{news:?}"
    );
    assert_eq!(cluster.news(BOB), []);
}

#[test]
fn a_subobject_whose_end_was_lost_is_despawned_when_its_parent_is_torn_off() {
    let mut cluster = with_thing("driver: Iris", Object::new("Score"));
    let part = GlobalId(8);
    cluster.servers[0].spawn(part, Object::new("Score").parent(THING)).unwrap();
    cluster.run(2);
    cluster.switch.cut = Box::new(|_, _| true);
    cluster.servers[0].destroy(part).unwrap();
    cluster.run(1);
    cluster.switch.cut = Box::new(|_, _| false);
    cluster.run(20);
    assert_eq!(cluster.copies(ALICE).len(), 2);
    cluster.servers[0].tear_off(THING).unwrap();
    cluster.run(1);
    assert!(cluster.copies(ALICE).is_empty());
}

#[test]
fn an_id_that_is_spawned_again_on_the_same_tick_is_a_new_object() {
    let mut cluster = with_thing("driver: Iris", Object::new("Score").state(b"first"));
    cluster.servers[0].tear_off(THING).unwrap();
    cluster.servers[0].spawn(THING, Object::new("Score").state(b"second")).unwrap();
    cluster.run(1);
    let news: Vec<_> =
        cluster.news(ALICE).into_iter().map(|item| (item.kind, item.state)).collect();
    assert_eq!(
        news,
        [(ItemKind::TearOff, b"first".to_vec()), (ItemKind::Spawn, b"second".to_vec())]
    );
}

#[test]
fn packets_are_filled_acked_and_sent_again_as_a_replicators_are() {
    let mut cluster = Cluster::with(0, "delivery: Acked", 1, 1);
    for id in 0..10 {
        cluster.servers[0]
            .spawn(GlobalId(id), Object::new("Score").state(&[id as u8; 40]))
            .unwrap();
    }
    cluster.servers[0].spawn(GlobalId(99), Object::new("Score").state(&[99; 200])).unwrap();
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    let connection = cluster.clients[&ALICE].connection;
    let mut receiver = PacketReceiver::new();
    let mut received = Vec::new();
    for _ in 0..20 {
        cluster.tick_without_sending();
        let mut outbox = cluster.gateways[0].outbox(connection).unwrap();
        loop {
            let (id, mut packet) = (outbox.packet_id().wire(), Vec::new());
            if !outbox.fill_packet(&mut packet, 100, |item, out| out.extend(item.state)) {
                break;
            }
            assert!(packet.len() <= 80);
            if id != 1 && receiver.accept(id) {
                received.extend(packet.into_iter().step_by(40));
            }
        }
        if let Some(acks) = receiver.acks() {
            cluster.gateways[0].replicator_mut().receive_acks(connection, acks).unwrap();
        }
    }
    received.sort_unstable();
    assert_eq!(received, Vec::from_iter(0..10));
}

#[test]
fn outboxes_can_be_written_on_the_replicators_threads() {
    let mut cluster = with_thing("driver: Iris", Object::new("Score"));
    cluster.servers[0].set_state(THING, b"12345").unwrap();
    cluster.tick_without_sending();
    let bytes = AtomicUsize::new(0);
    cluster.gateways[0].for_each_outbox(|mut outbox| {
        outbox.drain(|item| bytes.fetch_add(item.state.len(), Ordering::Relaxed))
    });
    assert_eq!(bytes.into_inner(), 10);
}
