//! Whatever arrives, nothing panics, and what cannot be read is counted.

use relevancy::{ClassConfig, View};

use super::cluster::{ALICE, Cluster};
use super::game::Game;
use crate::protocol::{Channel, Header, MAX_MESSAGE, Topic};
use crate::{GlobalId, Object, ServerId};

const THING: GlobalId = GlobalId(1);

fn small_world() -> Cluster {
    let mut cluster = Cluster::new(2, 1);
    cluster.servers[0].spawn(THING, Object::new("Score").state(b"old")).unwrap();
    cluster.join(ALICE, 0, View::at([0.0; 3]));
    cluster.run(10);
    cluster
}

#[test]
fn malformed_oversized_and_newer_messages_are_each_counted() {
    let mut cluster = small_world();
    for (port, channel) in [(0, Channel::Server(ServerId(0))), (2, Channel::Directory)] {
        for message in
            [vec![], vec![0, 0, 1], vec![1, 0, 255], vec![1; MAX_MESSAGE + 1], vec![2, 0, 1]]
        {
            cluster.switch.inject(port, channel, message);
        }
    }
    cluster.run(1);
    for stats in [cluster.servers[0].stats(), cluster.gateways[0].stats()] {
        assert_eq!((stats.malformed, stats.oversized, stats.newer), (3, 1, 1));
    }
}

#[test]
fn no_part_of_a_damaged_batch_is_used() {
    let mut cluster = small_world();
    let channel = Channel::Objects(Topic::Everywhere);
    cluster.switch.cut = Box::new(move |_, on| on == channel);
    cluster.switch.tap = Some(Vec::new());
    cluster.servers[0].set_state(THING, b"new").unwrap();
    cluster.run(1);
    let (_, mut batch) =
        cluster.switch.tap.take().unwrap().into_iter().find(|(on, _)| *on == channel).unwrap();
    batch.push(0);
    cluster.switch.inject(2, channel, batch);
    cluster.switch.cut = Box::new(|_, _| false);
    cluster.run(1);
    assert_eq!(
        (cluster.gateways[0].stats().malformed, cluster.copy(ALICE, THING).unwrap()),
        (1, "old".into())
    );
    cluster.run(10);
    assert_eq!(cluster.copy(ALICE, THING).as_deref(), Some("new"));
}

#[test]
fn a_server_with_other_regions_is_refused() {
    let mut cluster = small_world();
    cluster.settings.region_size = Some(2000.0);
    cluster.servers[1] = cluster.start_server(1);
    cluster.servers[1].spawn(GlobalId(2), Object::new("Score")).unwrap();
    cluster.run(10);
    assert!(cluster.gateways[0].stats().malformed >= 10);
    assert_eq!(cluster.copies(ALICE).len(), 1);
}

#[test]
fn an_object_of_an_unknown_class_waits_until_the_class_is_known() {
    let mut cluster = small_world();
    cluster.config.classes.insert("Dragon", ClassConfig::new().extends("Score"));
    cluster.servers[1] = cluster.start_server(1);
    for id in [GlobalId(2), GlobalId(3)] {
        cluster.servers[1].spawn(id, Object::new("Dragon")).unwrap();
    }
    cluster.servers[1].hand_over(GlobalId(3), ServerId(0), &[]).unwrap();
    cluster.run(10);
    assert_eq!((cluster.gateways[0].stats().refused_objects, cluster.copies(ALICE).len()), (1, 1));
    assert_eq!(cluster.servers[1].stats().hand_overs, 1);

    cluster.gateways[0]
        .replicator_mut()
        .add_class("Dragon", ClassConfig::new().extends("Score"))
        .unwrap();
    cluster.servers[0] = cluster.start_server(0);
    cluster.run(40);
    assert!([2, 3].iter().all(|&id| cluster.copy(ALICE, GlobalId(id)).is_some()));
}

/// The bytes that a later release must go on reading, or else give a new format version.
#[test]
fn the_format_is_version_1() {
    let mut cluster = Cluster::new(1, 0);
    cluster.servers[0].spawn(THING, Object::new("Score").state(b"hi")).unwrap();
    cluster.switch.tap = Some(Vec::new());
    cluster.run(1);
    let header = [1, 0, 0, 1, 0, 0, 122, 68, 0, 1];
    let record = [&[0, 1, 1, 1, 0, 0, 0, 1, 5][..], b"Score", &[0; 16], &[1, 2], b"hi"].concat();
    let expected = [
        (Channel::Objects(Topic::Everywhere), [&header[..], &[1, 0, 1], &record].concat()),
        (Channel::Directory, [&header[..], &[0, 0, 1], &[0, 0]].concat()),
    ];
    assert_eq!(cluster.switch.tap.unwrap(), expected);
}

/// Damages the messages of a live game in flight, so that most pass the header and many are valid
/// but wrong. Set `GAMES` to play more.
#[test]
fn the_reader_survives_fuzzing() {
    let games = std::env::var("GAMES").map_or(24, |games| games.parse().unwrap());
    let (mut damaged, mut refused) = (0, 0);
    for seed in 0..games {
        println!("seed {seed}");
        let mut game = Game::new(seed);
        let mut random = fastrand::Rng::with_seed(seed);
        game.cluster.switch.cut = Box::new(|_, _| true);
        for _ in 0..150 {
            game.cluster.switch.tap = Some(Vec::new());
            game.step_with_gateways_unchecked();
            for (channel, mut message) in game.cluster.switch.tap.take().unwrap() {
                let Channel::Server(server) = channel else {
                    let header = message.len() - Header::read(&message).unwrap().1.len();
                    for port in [3, 4] {
                        let mut message = message.clone();
                        if random.u32(..if message.len() > header { 4 } else { 400 }) == 0 {
                            let from = if random.u32(..100) == 0 { 0 } else { header };
                            damage(&mut message, from, &mut random);
                            damaged += 1;
                        }
                        game.cluster.switch.inject(port, channel, message);
                    }
                    continue;
                };
                // A gateway that was lied to writes to servers that do not exist.
                if server.0 < 3 {
                    game.cluster.switch.inject(server.0 as usize, channel, message.clone());
                }
                // The game would lose track of its objects, so a server that is no part of it is used.
                let mut bystander = Cluster::new(1, 0);
                damage(&mut message, 0, &mut random);
                bystander.switch.inject(0, channel, message);
                bystander.run(2);
                damaged += 1;
                refused += bystander.servers[0].stats().malformed;
            }
        }
        refused +=
            game.cluster.gateways.iter().map(|gateway| gateway.stats().malformed).sum::<u64>();
    }
    println!("{damaged} damaged, {refused} refused");
    assert!(refused > damaged / 10 && refused < damaged * 9 / 10);
}

fn damage(message: &mut Vec<u8>, from: usize, random: &mut fastrand::Rng) {
    let at = random.usize(from..=message.len());
    match (random.u32(..8), message.get_mut(at)) {
        (0..3, Some(byte)) => *byte = random.u8(..40),
        (3..5, Some(byte)) => *byte ^= 1 << random.u32(..8),
        (5, _) => message.truncate(at),
        (6, _) => drop(message.splice(at..at, [255, 255, 255, 255, 255, 255, 255, 255, 255, 1])),
        _ => message.extend_from_within(from..at),
    }
}
