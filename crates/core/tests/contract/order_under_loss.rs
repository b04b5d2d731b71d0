//! What has to be on a client before another object gets there, even if packets are lost.

use relevancy_core::{Audience, ObjectId, Order};

use crate::stage::{NOTHING, Stage, on_each_driver};

const ONE_ITEM_A_PACKET: &str = "delivery: Acked, budget: 32,";

/// Two objects of which "first" has to arrive first, in each of the three ways to say so.
fn on_each_link(fields: &str, test: impl Fn(&mut Stage, ObjectId, ObjectId)) {
    for order in [None, Some(Order::Before), Some(Order::BeforeFirstSend)] {
        on_each_driver(fields, |game| {
            let [second, first] = ["second", "first"].map(|name| game.add(name, "Thing"));
            match order {
                Some(order) => game.add_dependency(first, second, order).unwrap(),
                None => game.attach(second, first).unwrap(),
            }
            test(game, first, second);
        });
    }
}

#[test]
fn a_spawn_waits_for_the_ack_of_the_one_before_it() {
    on_each_link(ONE_ITEM_A_PACKET, |game, first, second| {
        assert_eq!(game.step(), ["spawn first"]);
        let (player, packet) = (game.player, game.packet.unwrap());
        assert_eq!(game.step(), NOTHING);
        assert_eq!(
            game.why_waiting(second),
            format!("waiting: {first} has to reach the client first")
        );
        game.lost(player, packet).unwrap();
        assert_eq!([game.step_acked(), game.step()], [["spawn first"], ["spawn second"]]);
    });
}

#[test]
fn two_that_share_a_packet_wait_for_nothing() {
    on_each_link("delivery: Acked,", |game, _, _| {
        assert_eq!(game.step(), ["spawn first", "spawn second"]);
    });
}

#[test]
fn a_spawn_does_not_wait_for_one_that_the_game_always_skips() {
    on_each_link("delivery: Acked,", |game, first, _| {
        let player = game.player;
        let sent_on = (1..100).find(|_| {
            game.tick();
            let mut outbox = game.outbox(player).unwrap();
            if outbox.next_item().is_some_and(|item| item.object == first) {
                outbox.skip();
            }
            game.send(player) == ["spawn second"]
        });
        assert_eq!(sent_on, Some(31));
    });
}

#[test]
fn the_time_for_which_a_despawn_was_lost_does_not_count_as_that_of_skipping_a_spawn() {
    for is_lost_before_the_return in [true, false] {
        on_each_link("delivery: Acked, ack_timeout: 100,", |game, first, second| {
            let player = game.player;
            let show_to = |game: &mut Stage, audience: Audience| {
                game.set_audience(first, audience.clone()).unwrap();
                game.set_audience(second, audience).unwrap();
            };
            game.step_acked();
            show_to(game, Audience::Owner);
            assert_eq!(game.step().len(), 2);
            let despawns = game.packet.unwrap();
            for _ in 0..40 {
                game.tick();
            }
            if is_lost_before_the_return {
                game.lost(player, despawns).unwrap();
            }
            show_to(game, Audience::Everyone);
            game.tick();
            game.lost(player, despawns).unwrap();

            game.tick();
            let mut outbox = game.outbox(player).unwrap();
            assert_eq!(outbox.next_item().map(|item| item.object), Some(first));
            outbox.skip();
            assert_eq!(game.send(player), NOTHING);
            assert_eq!(game.step(), ["spawn first", "spawn second"]);
        });
    }
}

#[test]
fn a_leader_does_not_bring_back_a_follower_that_was_sent_and_lost_on_the_same_tick() {
    on_each_driver("delivery: Acked,", |game| {
        let player = game.player;
        let [first, follower, second, other] =
            ["first", "follower", "second", "other"].map(|name| game.add(name, "Thing"));
        for object in [follower, second, other] {
            game.set_priority(object, Some(0.0)).unwrap();
        }
        game.add_dependency(follower, first, Order::After).unwrap();
        game.add_dependency(follower, second, Order::After).unwrap();
        assert_eq!(game.step(), ["spawn first", "spawn follower"]);
        let packet = game.packet.unwrap();
        game.lost(player, packet).unwrap();

        // Each multicast forces a spawn, and has all that is due ranked again.
        game.recipients(second).unwrap();
        assert_eq!(game.send(player), ["spawn second"]);
        game.recipients(other).unwrap();
        assert_eq!(game.send(player), ["spawn other"]);
    });
}

#[test]
fn an_attachment_wins_over_a_dependency_that_asks_for_the_other_order() {
    on_each_driver(ONE_ITEM_A_PACKET, |game| {
        let [gun, hero] = ["gun", "hero"].map(|name| game.add(name, "Thing"));
        game.attach(gun, hero).unwrap();
        game.add_dependency(gun, hero, Order::Before).unwrap();
        let sent: Vec<_> = (0..4).flat_map(|_| game.step_acked()).collect();
        assert_eq!(sent, ["spawn hero", "spawn gun"]);
    });
}

#[test]
fn a_spawn_does_not_wait_for_a_carrier_of_priority_zero() {
    on_each_driver(ONE_ITEM_A_PACKET, |game| {
        let [gun, hero] = ["gun", "hero"].map(|name| game.add(name, "Thing"));
        game.attach(gun, hero).unwrap();
        game.set_priority(hero, Some(0.0)).unwrap();
        assert_eq!(game.step(), ["spawn gun"]);
    });
}
