//! Playing over a link with loss and delay, and measuring the loss of a recording.

use relevancy::DriverKind;
use relevancy_sim::play::{Options, Player};

use crate::{DRIVERS, play};

const START: &str = r#"{"op":"config","delivery":"Acked","classes":{"Sun":{"relevance":"Always"}}}
{"op":"connect","conn":0}
{"op":"spawn","obj":1,"class":"Sun"}
"#;

/// The kind of each tick's item, for an object that changes on every tick.
fn items(ticks: usize, options: &Options) -> Vec<relevancy::ItemKind> {
    let frame = "{\"op\":\"dirty\",\"obj\":1}\n{\"op\":\"tick\"}\n{\"op\":\"ack\",\"conn\":0,\"packet\":0}\n";
    let log = START.to_owned() + &frame.repeat(ticks);
    let mut player = Player::open(log.as_bytes(), options).unwrap();
    let mut items = Vec::new();
    while player.advance().unwrap() {
        items.push(player.last_tick().connections[0].sent[0].item.kind);
    }
    items
}

#[test]
fn a_spawn_is_acked_after_twice_the_delay() {
    for (delay, spawns) in [(0, 1), (1, 3), (4, 9)] {
        let items = items(20, &Options::default().link(0.0, delay, 1));
        assert_eq!(items.iter().filter(|kind| kind.name() == "spawn").count(), spawns);
    }
}

#[test]
fn the_loss_is_as_asked_and_follows_the_seed_under_every_driver() {
    let run = |driver, seed| items(2000, &Options::default().driver(driver).link(0.2, 0, seed));
    let first = run(DriverKind::Iris, 1);
    // An update is since the tick before only if both that tick's packet and its ack arrived.
    let is_fresh =
        |(since, kind): &(u64, &_)| **kind == relevancy::ItemKind::Update { since: *since };
    let fresh = (0..).zip(&first).filter(is_fresh).count();
    assert!((1200..1360).contains(&fresh), "{fresh} is not near 0.8 × 0.8 × 2000");
    assert!(DRIVERS.into_iter().all(|driver| run(driver, 1) == first));
    assert!(run(DriverKind::Iris, 2) != first);
}

#[test]
fn a_recordings_loss_is_found_however_it_was_reported() {
    let ack = |id| format!(r#"{{"op":"ack","conn":0,"packet":{id}}}"#);
    let acks = |id, bits| format!(r#"{{"op":"acks","conn":0,"latest":{id},"earlier":{bits}}}"#);
    let lost = r#"{"op":"lost","conn":0,"packet":3}"#.to_owned();
    for (reports, loss) in [
        (vec![ack(0), ack(1), ack(2), lost], Some(0.25)),
        (vec![ack(0), ack(1), ack(3)], Some(0.25)),
        (vec![ack(1), ack(0), ack(2), ack(2)], None),
        (vec![acks(65535, 0b1), acks(1, 0b110), acks(1, 0b110)], Some(0.25)),
        (vec![acks(0, 0), acks(3, 0b111), acks(2, 0b11)], None),
    ] {
        let log = format!("{START}{{\"op\":\"tick\",\"drain\":false}}\n{}", reports.join("\n"));
        let found = |drain| play(&log, &Options::default().drain(drain)).unwrap().unplayed_loss();
        assert_eq!((found(true), found(false)), (loss, None), "{reports:?}");
    }
}
