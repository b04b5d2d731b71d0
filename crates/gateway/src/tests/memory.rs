//! Nothing grows without bound.

use relevancy::{GroupKind, View};

use super::cluster::{ALICE, BOB, Cluster};
use crate::network::MAX_QUEUED;
use crate::protocol::Channel;
use crate::{Error, GlobalId, Object, ServerId};

/// Publishes 3 MB on each tick, and returns the most that a server or a gateway has queued.
fn flood(cluster: &mut Cluster, ticks: u8) -> usize {
    let mut most = 0;
    for tick in 0..ticks {
        for id in 0..30 {
            cluster.servers[0].set_state(GlobalId(id), &vec![tick; 100_000]).unwrap();
        }
        cluster.run(1);
        cluster.news(BOB);
        let queued = cluster.gateways.iter().map(|gateway| gateway.stats().queued_bytes);
        most = queued.fold(most.max(cluster.servers[0].stats().queued_bytes), usize::max);
    }
    most
}

fn heavy_world() -> Cluster {
    let mut cluster = Cluster::new(1, 2);
    for id in 0..30 {
        cluster.servers[0].spawn(GlobalId(id), Object::new("Score")).unwrap();
    }
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    cluster.join(BOB, 1, View::at([0.0; 3]));
    cluster.run(10);
    cluster
}

#[test]
fn a_gateway_that_stops_reading_costs_bounded_memory_and_then_catches_up() {
    let mut cluster = heavy_world();
    cluster.frozen.push(1);
    assert!((MAX_QUEUED / 2..=MAX_QUEUED).contains(&flood(&mut cluster, 40)));
    assert!(cluster.gateways[0].stats().dropped > 0);
    assert_eq!(cluster.copies(BOB)[&GlobalId(0)][0], 39);

    cluster.frozen.clear();
    cluster.run(20);
    assert_eq!(cluster.copies(ALICE), cluster.copies(BOB));
}

#[test]
fn batches_behind_a_gap_cost_bounded_memory() {
    let mut cluster = heavy_world();
    cluster.switch.cut = Box::new(|_, channel| channel == Channel::Directory);
    assert!((MAX_QUEUED / 2..=MAX_QUEUED).contains(&flood(&mut cluster, 30)));
    cluster.switch.cut = Box::new(|_, _| false);
    cluster.run(20);
    assert_eq!(cluster.copies(ALICE)[&GlobalId(0)][0], 29);
}

#[test]
fn a_server_whose_network_takes_nothing_queues_a_bounded_amount() {
    let mut cluster = heavy_world();
    let server = &mut cluster.servers[0];
    for tick in 0..30 {
        (0..30).for_each(|id| server.set_state(GlobalId(id), &vec![tick; 100_000]).unwrap());
        server.tick();
    }
    assert!(server.stats().queued_bytes <= MAX_QUEUED && server.stats().dropped > 0);
}

#[test]
fn hand_overs_to_a_dead_server_are_refused_once_too_many_wait() {
    let mut cluster = Cluster::new(1, 0);
    let server = &mut cluster.servers[0];
    let refused = (0..1000).map(GlobalId).find_map(|id| {
        server.spawn(id, Object::new("Pawn")).unwrap();
        Some((id, server.hand_over(id, ServerId(9), &[0; 100_000]).err()?))
    });
    let Some((id, Error::TooLarge { .. })) = refused else { panic!("{refused:?}") };
    assert!(server.contains(id) && id.0 > 100);
}

#[test]
fn a_world_that_has_emptied_leaves_nothing_behind() {
    let mut cluster = Cluster::new(1, 1);
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    for round in 0..50 {
        let (server, id, group) =
            (&mut cluster.servers[0], GlobalId(round), format!("squad {round}"));
        server.create_group(&group, GroupKind::Inclusion).unwrap();
        server.allow(&group, ALICE, true).unwrap();
        server.spawn(id, Object::new("Pawn").at([round as f32 * 1000.0, 0.0, 0.0])).unwrap();
        server.add_to_group(&group, id).unwrap();
        cluster.run(8);
        assert!(cluster.copy(ALICE, id).is_some());
        cluster.servers[0].tear_off(id).unwrap();
        cluster.servers[0].destroy_group(&group).unwrap();
    }
    cluster.run(200);
    for stats in [cluster.servers[0].stats(), cluster.gateways[0].stats()] {
        assert_eq!((stats.objects, stats.streams), (0, 1));
    }
    assert_eq!(cluster.gateways[0].replicator().world().groups().count(), 0);
}
