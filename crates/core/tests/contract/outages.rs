//! A client that hears nothing for longer than packet ids can count.

use relevancy_core::{ObjectId, PacketReceiver};

use crate::stage::{Stage, on_each_driver};

const RESENDS_AT_ONCE: &str = "delivery: Acked, ack_timeout: 1,";

/// Delivers an object's spawn, and changes the object. Every tick then has a packet.
fn begin_outage(game: &mut Stage) -> (ObjectId, PacketReceiver) {
    let (thing, mut receiver) = (game.add("thing", "Thing"), PacketReceiver::new());
    game.step();
    assert!(deliver(game, &mut receiver));
    game.mark_dirty(thing).unwrap();
    (thing, receiver)
}

/// Hands the last packet to the client, and its acks to the server.
fn deliver(game: &mut Stage, receiver: &mut PacketReceiver) -> bool {
    let (player, is_accepted) = (game.player, receiver.accept(game.packet.unwrap().wire()));
    game.receive_acks(player, receiver.acks().unwrap()).unwrap();
    is_accepted
}

#[test]
fn an_ack_that_is_repeated_through_a_whole_wrap_of_the_ids_confirms_nothing() {
    on_each_driver(RESENDS_AT_ONCE, |game| {
        let ((_, receiver), player) = (begin_outage(game), game.player);
        for _ in 0..65_600 {
            assert_eq!(game.step(), ["update thing since 1"]);
            game.receive_acks(player, receiver.acks().unwrap()).unwrap();
        }
    });
}

#[test]
fn a_link_is_stalled_from_the_packet_after_the_last_that_could_save_it() {
    for (packets, recovers) in [(32_767, true), (32_768, false)] {
        on_each_driver(RESENDS_AT_ONCE, |game| {
            let ((_, mut receiver), player) = (begin_outage(game), game.player);
            for packet in 1..=packets {
                game.step();
                assert_eq!(game.is_stalled(player), Ok(packet >= 32_767), "packet {packet}");
            }
            assert_eq!(deliver(game, &mut receiver), recovers);
            assert_eq!(game.is_stalled(player), Ok(!recovers));
        });
    }
}
