//! Failing closed, and recovering.

use relevancy::{GroupKind, View};

use super::cluster::{ALICE, BOB, Cluster};
use crate::protocol::{Channel, Header};
use crate::{Audience, GlobalId, Object, PlayerId, ServerId};

const PLAN: GlobalId = GlobalId(1);
const CLOCK: GlobalId = GlobalId(2);

/// Server 0 has a team with Alice in it. Server 1 has the team's plan, and a clock for everyone.
fn teams() -> Cluster {
    let mut cluster = Cluster::new(2, 1);
    cluster.servers[0].create_group("red", GroupKind::Exclusion).unwrap();
    cluster.servers[0].allow("red", ALICE, true).unwrap();
    cluster.servers[1].spawn(PLAN, Object::new("Pawn").at([0.0; 3]).state(b"old")).unwrap();
    cluster.servers[1].add_to_group("red", PLAN).unwrap();
    cluster.servers[1].spawn(CLOCK, Object::new("Score").state(b"old")).unwrap();
    for player in [ALICE, BOB] {
        cluster.join(player, 0, View::at([0.0; 3]));
    }
    cluster.run(15);
    assert_eq!([ALICE, BOB].map(|player| cluster.news(player).len()), [2, 1]);
    cluster
}

fn renew(cluster: &mut Cluster) {
    for id in [PLAN, CLOCK] {
        cluster.servers[1].set_state(id, b"new").unwrap();
    }
}

#[test]
fn a_player_whose_rights_are_silent_is_sent_despawns_alone() {
    let mut cluster = teams();
    cluster.switch.cut = Box::new(|from, _| from == 0);
    cluster.servers[0].allow("red", ALICE, false).unwrap();
    cluster.run(cluster.settings.silence + 1);
    renew(&mut cluster);
    cluster.run(20);
    assert_eq!(cluster.news(ALICE), []);
    assert_eq!([ALICE, BOB].map(|player| cluster.gateways[0].is_paused(player)), [true, false]);
    assert_eq!(cluster.copy(BOB, CLOCK).as_deref(), Some("new"));

    cluster.servers[1].destroy(CLOCK).unwrap();
    cluster.run(1);
    assert_eq!(cluster.copy(ALICE, CLOCK), None);
    cluster.switch.cut = Box::new(|_, _| false);
    cluster.run(10);
    assert!(cluster.news(ALICE).iter().all(|item| item.is_despawn()));
    assert!(cluster.copies(ALICE).is_empty());
}

#[test]
fn a_gap_in_the_rights_pauses_a_player_at_once_until_a_snapshot() {
    let mut cluster = teams();
    cluster.switch.cut = Box::new(|from, _| from == 0);
    cluster.run(1);
    cluster.switch.cut = Box::new(|_, channel| matches!(channel, Channel::Server(_)));
    renew(&mut cluster);
    cluster.run(3);
    assert_eq!(cluster.news(ALICE), []);
    cluster.switch.cut = Box::new(|_, _| false);
    cluster.run(10);
    assert_eq!(cluster.copy(ALICE, PLAN).as_deref(), Some("new"));
}

#[test]
fn a_silent_group_withholds_its_members_even_from_those_that_it_never_named() {
    let mut cluster = teams();
    cluster.servers[0].set_group_default("red", true).unwrap();
    cluster.run(2);
    cluster.switch.cut = Box::new(|from, _| from == 0);
    cluster.servers[0].allow("red", BOB, false).unwrap();
    cluster.run(cluster.settings.silence + 1);
    renew(&mut cluster);
    cluster.run(5);
    assert_eq!([PLAN, CLOCK].map(|id| cluster.copy(BOB, id).unwrap()), ["old", "new"]);
}

#[test]
fn a_group_that_no_server_defines_or_two_disagree_on_hides_its_members() {
    let mut cluster = teams();
    cluster.servers[1].create_group("red", GroupKind::Inclusion).unwrap();
    cluster.servers[1].allow("red", ALICE, true).unwrap();
    cluster.run(2);
    assert_eq!(cluster.copy(ALICE, PLAN), None);

    let mut cluster = teams();
    cluster.servers[0].destroy_group("red").unwrap();
    cluster.run(2);
    assert_eq!([ALICE, BOB].map(|player| cluster.copy(player, PLAN)), [None, None]);
    cluster.servers[1].remove_from_group("red", PLAN).unwrap();
    cluster.run(2);
    assert!(cluster.copy(BOB, PLAN).is_some());
    assert_eq!(cluster.gateways[0].replicator().world().groups().count(), 0);
}

#[test]
fn a_forgotten_player_goes_back_to_the_default() {
    let mut cluster = teams();
    cluster.servers[0].forget_player(ALICE);
    cluster.run(2);
    assert_eq!(cluster.copy(ALICE, PLAN), None);
    cluster.servers[0].set_group_default("red", true).unwrap();
    cluster.run(2);
    assert!(cluster.copy(ALICE, PLAN).is_some());
}

#[test]
fn an_except_outlasts_a_reconnect() {
    let mut cluster = teams();
    cluster.servers[1].set_audience(CLOCK, Audience::Except(vec![BOB])).unwrap();
    cluster.run(2);
    cluster.join(BOB, 0, View::at([0.0; 3]));
    cluster.run(5);
    assert_eq!(cluster.news(BOB), []);
}

#[test]
fn a_dead_servers_objects_stay_frozen_for_the_grace() {
    let mut cluster = teams();
    cluster.frozen.push(1);
    cluster.run(cluster.settings.grace);
    assert_eq!(cluster.news(BOB), []);
    cluster.run(2);
    assert!(cluster.copies(BOB).is_empty());
    assert_eq!(
        (cluster.gateways[0].stats().objects, cluster.gateways[0].stats().late_streams),
        (0, 0)
    );
}

#[test]
fn a_successor_takes_objects_over_with_no_despawn_whatever_its_name() {
    for successor in [0, 1] {
        let mut cluster = teams();
        cluster.frozen.push(1);
        cluster.run(50);
        cluster.servers[successor] = cluster.start_server(successor);
        cluster.servers[successor].spawn(CLOCK, Object::new("Score").state(b"restored")).unwrap();
        cluster.run(400);
        let news = cluster.news(BOB);
        assert!(
            matches!(&news[..], [item] if item.state == b"restored" && item.kind != relevancy::ItemKind::Spawn),
            "{news:?}"
        );
    }
}

#[test]
fn a_replaced_server_that_comes_back_is_not_believed() {
    let mut cluster = teams();
    cluster.servers[0] = cluster.start_server(0);
    cluster.servers[0].spawn(CLOCK, Object::new("Score").state(b"successor")).unwrap();
    cluster.run(10);
    cluster.servers[1].set_state(CLOCK, b"zombie").unwrap();
    cluster.run(5);
    cluster.servers[1].destroy(CLOCK).unwrap();
    cluster.run(5);
    assert_eq!(cluster.copy(BOB, CLOCK).as_deref(), Some("successor"));
}

#[test]
fn when_a_hand_over_meets_a_restored_object_the_higher_epoch_stays() {
    for (from, to, state) in [(0, 1, "restored"), (1, 0, "restored")] {
        let mut cluster = teams();
        cluster.servers[0] = cluster.start_server(0);
        cluster.servers[0].spawn(CLOCK, Object::new("Score").state(b"restored")).unwrap();
        cluster.run(5);
        cluster.servers[from].hand_over(CLOCK, ServerId(to as u32), &[]).unwrap();
        cluster.run(200);
        assert_eq!(cluster.servers[to].object(CLOCK).unwrap().state(), state.as_bytes());
        assert_eq!(cluster.copy(BOB, CLOCK).as_deref(), Some(state));
        assert!(!cluster.news(BOB).iter().any(|item| item.is_despawn()));
    }
}

#[test]
fn the_rest_of_a_hand_over_arrives_though_one_object_was_restored() {
    let mut cluster = teams();
    cluster.servers[1].attach(PLAN, CLOCK).unwrap();
    cluster.servers[0] = cluster.start_server(0);
    cluster.servers[0].spawn(CLOCK, Object::new("Score")).unwrap();
    cluster.servers[1].hand_over(CLOCK, ServerId(0), &[]).unwrap();
    cluster.run(2);
    assert_eq!(cluster.servers[0].arrivals()[0].objects, [PLAN]);
    assert_eq!(cluster.servers[0].object(PLAN).unwrap().attached_to(), Some(CLOCK));
}

#[test]
fn a_successor_that_takes_the_same_hand_over_again_is_believed() {
    let mut cluster = teams();
    cluster.run(500);
    cluster.switch.cut =
        Box::new(|from, channel| from == 0 && matches!(channel, Channel::Server(_)));
    cluster.servers[1].hand_over(CLOCK, ServerId(0), &[]).unwrap();
    cluster.run(5);
    cluster.servers[0] = cluster.start_server(0);
    cluster.run(30);
    cluster.servers[0].set_audience(CLOCK, Audience::Only(vec![ALICE])).unwrap();
    cluster.servers[0].set_state(CLOCK, b"new").unwrap();
    cluster.run(2);
    assert_eq!([ALICE, BOB].map(|player| cluster.copy(player, CLOCK)), [Some("new".into()), None]);
}

#[test]
fn by_default_a_server_that_started_earlier_can_take_over_too() {
    let mut cluster = Cluster::new(2, 1);
    cluster.settings.epoch = None;
    cluster.servers = vec![cluster.start_server(0), cluster.start_server(1)];
    cluster.servers[1].spawn(CLOCK, Object::new("Score")).unwrap();
    cluster.join(BOB, 0, View::at([0.0; 3]));
    cluster.run(10);
    cluster.frozen.push(1);
    std::thread::sleep(std::time::Duration::from_millis(20));
    cluster.run(20);
    cluster.servers[0].spawn(CLOCK, Object::new("Score").state(b"restored")).unwrap();
    cluster.run(5);
    assert_eq!(cluster.copy(BOB, CLOCK).as_deref(), Some("restored"));
    assert_eq!(cluster.news(BOB).len(), 2);
}

#[test]
fn a_server_that_destroys_its_groups_before_it_stops_pauses_nobody() {
    let mut cluster = teams();
    cluster.servers[0].destroy_group("red").unwrap();
    cluster.run(1);
    cluster.frozen.push(0);
    cluster.run(20);
    renew(&mut cluster);
    cluster.run(1);
    assert_eq!(cluster.copy(ALICE, CLOCK).as_deref(), Some("new"));
}

#[test]
fn a_gap_in_the_rights_is_mended_however_many_regions_wait_for_snapshots() {
    let mut cluster = Cluster::new(1, 1);
    cluster.settings.snapshot_bytes = 1;
    cluster.servers[0] = cluster.start_server(0);
    let server = &mut cluster.servers[0];
    server.create_group("red", GroupKind::Room).unwrap();
    server.allow("red", ALICE, true).unwrap();
    for id in 0..20 {
        server.spawn(GlobalId(id), Object::new("Pawn").at([id as f32 * 1000.0, 0.0, 0.0])).unwrap();
    }
    cluster.run(10);
    cluster.join(ALICE, 0, View::at([0.0; 3]).scale(60.0));
    cluster.run(5);
    cluster.switch.cut = Box::new(|_, _| true);
    cluster.run(1);
    cluster.switch.cut = Box::new(|_, _| false);
    cluster.run(1);
    assert!(cluster.gateways[0].is_paused(ALICE));
    cluster.run(5);
    assert!(!cluster.gateways[0].is_paused(ALICE));
}

#[test]
fn gateways_share_snapshots_which_keep_to_their_budget() {
    let mut cluster = Cluster::new(1, 8);
    cluster.settings.snapshot_bytes = 10_000;
    cluster.servers[0] = cluster.start_server(0);
    for id in 0..400 {
        let position = [(id % 20) as f32 * 1000.0, 0.0, 0.0];
        cluster.servers[0]
            .spawn(GlobalId(id), Object::new("Pawn").at(position).state(&[0; 1000]))
            .unwrap();
    }
    cluster.run(20);
    let before = cluster.servers[0].stats().snapshots;
    cluster.switch.tap = Some(Vec::new());
    for gateway in 0..8 {
        cluster.join(PlayerId(gateway as u64), gateway, View::at([0.0; 3]).scale(60.0));
    }

    cluster.run(20);
    let tapped = cluster.switch.tap.take().unwrap().into_iter();
    let snapshots = tapped.filter(|(channel, message)| {
        matches!(channel, Channel::Objects(_)) && Header::read(message).unwrap().0.is_snapshot
    });
    let bytes: usize = snapshots.map(|(_, message)| message.len()).sum();
    assert!((150_000..225_000).contains(&bytes), "{bytes}");
    cluster.run(30);
    assert_eq!(cluster.servers[0].stats().snapshots - before, 20);
    assert!(cluster.clients.keys().all(|&player| cluster.copies(player).len() == 400));
}
