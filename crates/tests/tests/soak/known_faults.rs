//! The faults that `src/wide/known_faults.rs` lets pass, each in a few calls.
//!
//! Each test asserts the wrong result. It fails once the fault is mended, as a reminder to delete
//! the exception, and to move the test to core's with the right result.

use relevancy::{Config, ConnectionId, Object, Order, PacketId, Replicator, View};

fn game(fields: &str) -> (Replicator, ConnectionId, Object) {
    let text = format!(r#"({fields} classes: {{"Prop": (cull_distance: 100, linger: 0)}})"#);
    let mut net = Replicator::new(&Config::from_ron(&text).unwrap()).unwrap();
    let player = net.connect().unwrap();
    net.set_view(player, View::at([0.0; 3])).unwrap();
    let prop = Object::new(net.class("Prop").unwrap()).at([0.0; 3]);
    (net, player, prop)
}

/// Ticks, sends everything, and returns the kinds of the items.
fn step(net: &mut Replicator, player: ConnectionId) -> Vec<&'static str> {
    net.tick();
    let mut kinds = Vec::new();
    net.outbox(player).unwrap().drain(|item| {
        kinds.push(item.kind.name());
        1
    });
    kinds
}

#[test]
fn dropped_record_is_held_again() {
    let (mut net, player, prop) = game("");
    let tree = net.spawn(prop.preplaced()).unwrap();
    net.tick();
    net.destroy(tree).unwrap();
    net.drop_destruction_records(None).unwrap();
    assert_eq!(step(&mut net, player), ["despawn"]);

    // Both should be false.
    assert_eq!(net.holds(player, tree), Ok(true));
    assert!(net.outbox(player).unwrap().surely_holds(tree));
}

#[test]
fn tear_off_revives_a_despawned_copy() {
    let (mut net, player, prop) = game("delivery: Acked,");
    let prop = net.spawn(prop).unwrap();
    assert_eq!(step(&mut net, player), ["spawn"]);
    net.set_position(prop, [500.0, 0.0, 0.0]).unwrap();
    assert_eq!(step(&mut net, player), ["despawn"]);
    net.set_position(prop, [0.0; 3]).unwrap();
    net.tick();
    assert_eq!(net.holds(player, prop), Ok(false));
    net.tear_off(prop).unwrap();
    net.tick();

    // It should still be false, since nothing has been sent.
    assert_eq!(net.holds(player, prop), Ok(true));
}

#[test]
fn report_changes_the_item_on_offer() {
    let (mut net, player, prop) = game("delivery: Acked,");
    let prop = net.spawn(prop).unwrap();
    assert_eq!(step(&mut net, player), ["spawn"]);
    net.mark_dirty(prop).unwrap();
    net.tick();
    let offer = |net: &mut Replicator| net.outbox(player).unwrap().next_item().unwrap().kind.name();
    assert_eq!(offer(&mut net), "spawn");
    net.ack(player, PacketId::from_bits(0)).unwrap();

    // It should still be the spawn.
    assert_eq!(offer(&mut net), "update");
}

#[test]
fn torn_off_subobject_is_held_without_its_parent() {
    let (mut net, player, prop) = game("");
    let body = net.spawn(prop).unwrap();
    let arm = net.spawn(Object::new(net.class("Prop").unwrap()).parent(body)).unwrap();
    step(&mut net, player);
    net.tear_off(arm).unwrap();
    net.destroy(body).unwrap();
    net.tick();
    let mut outbox = net.outbox(player).unwrap();
    assert_eq!(outbox.next_item().map(|it| (it.kind.name(), it.object)), Some(("despawn", body)));
    outbox.sent(1);

    // It should be false, since a despawn removes an object's subobjects too.
    assert!(outbox.surely_holds(arm));
}

#[test]
fn escorted_subobject_is_left_due() {
    let (mut net, player, prop) = game("delivery: Acked, budget: 2,");
    let [leader, follower] = [(); 2].map(|()| net.spawn(prop.clone()).unwrap());
    net.spawn(Object::new(net.class("Prop").unwrap()).parent(follower)).unwrap();
    net.set_priority(follower, Some(0.0)).unwrap();
    net.add_dependency(follower, leader, Order::After).unwrap();
    assert_eq!(step(&mut net, player), ["spawn"; 2]);
    let packet = net.outbox(player).unwrap().close_packet().unwrap();
    net.lost(player, packet).unwrap();
    net.set_budget(player, None).unwrap();

    // The subobject's spawn should go too.
    assert_eq!(step(&mut net, player), ["spawn"; 2]);
}
