//! Sent items are booked late, which no call between two ticks may show.

use relevancy_core::{Object, ObjectId, Order, PacketId};

use crate::stage::{ACKED, NOTHING, Stage, on_each_driver};

/// Objects that go in the order given.
fn add_in_order<const N: usize>(game: &mut Stage, names: [&'static str; N]) -> [ObjectId; N] {
    let mut priority = 1e6;
    names.map(|name| {
        let object = game.add(name, "Thing");
        priority /= 20.0;
        game.set_priority(object, Some(priority)).unwrap();
        object
    })
}

fn offer(game: &mut Stage) -> String {
    let player = game.player;
    let item = game.outbox(player).unwrap().next_item().unwrap();
    game.describe(item)
}

fn answer(game: &mut Stage) {
    let player = game.player;
    game.outbox(player).unwrap().sent(32);
}

/// Sends one item, and leaves its packet open.
fn send_one(game: &mut Stage) -> String {
    let item = offer(game);
    answer(game);
    item
}

fn behind(others: &str) -> String {
    format!("waiting: its spawn is behind {others}")
}

#[test]
fn every_question_knows_of_an_item_as_soon_as_it_is_sent() {
    on_each_driver("", |game| {
        let ([old, gone], player) =
            (["old", "gone"].map(|name| game.add(name, "Thing")), game.player);
        game.step();
        let [new, late] = add_in_order(game, ["new", "late"]);
        game.set_priority(late, Some(0.0)).unwrap();
        game.mark_dirty(old).unwrap();
        game.destroy(gone).unwrap();
        game.tick();
        let sent = [(); 3].map(|()| send_one(game));
        assert_eq!(sent, ["destroy gone", "spawn new", "update old since 1"]);

        let (all, held) = ([gone, new, old, late], [false, true, true, false]);
        assert_eq!(all.map(|object| game.holds(player, object).unwrap()), held);
        assert_eq!(all.map(|object| game.outbox(player).unwrap().surely_holds(object)), held);
        assert_eq!(
            [gone, new, old].map(|object| game.why_waiting(object)),
            ["sent on this tick"; 3]
        );
        assert_eq!(game.stage(player, relevancy_core::Stage::Pending).unwrap(), [late]);
    });
}

#[test]
fn a_preplaced_object_is_not_held_once_its_despawn_is_sent() {
    on_each_driver("", |game| {
        let tree = game.add_with("tree", "Thing", Object::preplaced);
        game.step();
        game.destroy(tree).unwrap();
        game.tick();
        assert!(game.holds(game.player, tree).unwrap());
        assert_eq!(send_one(game), "destroy tree");
        assert!(!game.holds(game.player, tree).unwrap());
    });
}

#[test]
fn the_place_in_the_queue_follows_ticks_and_sends() {
    on_each_driver("", |game| {
        let [_, second] = add_in_order(game, ["first", "second"]);
        game.tick();
        assert_eq!(game.why_waiting(second), behind("1 other"));
        add_in_order(game, ["rival"]);
        game.set_priority(second, Some(1e-6)).unwrap();
        game.tick();
        assert_eq!(game.why_waiting(second), behind("2 others"));
        send_one(game);
        assert_eq!(game.why_waiting(second), behind("1 other"));
    });
}

#[test]
fn the_place_in_the_queue_follows_a_loss() {
    on_each_driver("delivery: Acked, budget: 0,", |game| {
        let (old, player) = (game.add("old", "Thing"), game.player);
        (0..30).for_each(|_| _ = game.step());
        game.set_budget(player, Some(32)).unwrap();
        assert_eq!(game.step(), ["spawn old"]);
        game.set_budget(player, Some(0)).unwrap();
        game.mark_dirty(old).unwrap();
        let rival = game.add("rival", "Thing");
        game.set_priority(rival, Some(3.0)).unwrap();
        game.tick();
        assert_eq!(game.why_waiting(old), behind("1 other, and the budget is spent"));
        game.lost(player, PacketId::from_bits(0)).unwrap();
        assert_eq!(game.why_waiting(old), behind("0 others, and the budget is spent"));
    });
}

#[test]
fn an_ack_among_the_items_moves_since_and_keeps_the_item_on_offer() {
    on_each_driver(ACKED, |game| {
        let (both, player) = (add_in_order(game, ["a", "b"]), game.player);
        game.step_acked();
        both.into_iter().for_each(|object| game.mark_dirty(object).unwrap());
        game.step();
        both.into_iter().for_each(|object| game.mark_dirty(object).unwrap());
        game.tick();
        assert_eq!(offer(game), "update a since 1");
        game.ack(player, PacketId::from_bits(1)).unwrap();
        answer(game);
        assert_eq!(game.send(player), ["update b since 2"]);
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn the_ack_of_a_despawn_keeps_the_item_on_offer() {
    on_each_driver(ACKED, |game| {
        let (gone, player) = (game.add("gone", "Thing"), game.player);
        game.step_acked();
        game.destroy(gone).unwrap();
        game.step();
        let new = game.add("new", "Thing");
        game.tick();
        assert_eq!(offer(game), "spawn new");
        game.ack(player, PacketId::from_bits(1)).unwrap();
        answer(game);
        assert!(game.holds(player, new).unwrap());
        assert_eq!(game.send(player), NOTHING);
    });
}

#[test]
fn closing_a_packet_takes_back_the_item_on_offer() {
    on_each_driver(ACKED, |game| {
        let player = game.player;
        game.add("thing", "Thing");
        game.tick();
        offer(game);
        assert_eq!(game.outbox(player).unwrap().close_packet(), None);
        answer(game);
        assert_eq!(game.send(player), ["spawn thing"]);
    });
}

#[test]
fn the_loss_of_an_item_that_was_just_replaced_counts_for_nothing() {
    on_each_driver(ACKED, |game| {
        let (thing, player) = (game.add("thing", "Thing"), game.player);
        game.step_acked();
        game.mark_dirty(thing).unwrap();
        game.step();
        game.mark_dirty(thing).unwrap();
        game.tick();
        send_one(game);
        game.lost(player, PacketId::from_bits(1)).unwrap();
        assert_eq!((game.step(), game.stats().longest_wait), (vec![], 0));
    });
}

#[test]
fn the_longest_wait_outlasts_a_tick_and_a_resync() {
    for resync in [false, true] {
        on_each_driver("", |game| {
            let player = game.player;
            game.add("thing", "Thing");
            (0..5).for_each(|_| _ = game.tick());
            assert_eq!(game.step(), ["spawn thing"]);
            if resync {
                game.resync(player).unwrap();
            }
            game.tick();
            assert_eq!(game.stats().longest_wait, 5);
        });
    }
}

#[test]
fn a_multicast_among_the_items_repeats_none_and_leaves_the_one_on_offer() {
    for fields in ["", ACKED] {
        on_each_driver(fields, |game| {
            let ([.., loud], player) = (add_in_order(game, ["a", "b", "c", "loud"]), game.player);
            game.tick();
            assert_eq!([send_one(game), offer(game)], ["spawn a", "spawn b"]);
            assert_eq!(game.recipients(loud).unwrap(), [player]);
            answer(game);
            assert_eq!(game.send(player), ["spawn loud", "spawn c"]);
            assert_eq!(game.connection_stats(player).unwrap().items, 4);
        });
    }
}

#[test]
fn a_multicast_about_what_was_just_spawned_disturbs_nothing() {
    on_each_driver("", |game| {
        let ([loud, _], player) = (add_in_order(game, ["loud", "b"]), game.player);
        game.tick();
        assert_eq!([send_one(game), offer(game)], ["spawn loud", "spawn b"]);
        assert_eq!(game.recipients(loud).unwrap(), [player]);
        answer(game);
        assert_eq!(game.send(player), NOTHING);
    });
}

#[test]
fn a_multicast_among_the_items_keeps_a_dependent_after_its_leader() {
    on_each_driver("", |game| {
        let [follower, leader, loud] = add_in_order(game, ["follower", "leader", "loud"]);
        game.add_dependency(follower, leader, Order::After).unwrap();
        game.tick();
        assert_eq!(offer(game), "spawn leader");
        game.recipients(loud).unwrap();
        let player = game.player;
        assert_eq!(game.send(player), ["spawn leader", "spawn follower", "spawn loud"]);
    });
}

#[test]
fn a_subobject_that_is_hurried_still_waits_for_its_skipped_parent() {
    on_each_driver("", |game| {
        let ([parent, other], player) = (add_in_order(game, ["parent", "other"]), game.player);
        let part = game.add_part("part", parent);
        game.tick();
        assert_eq!(offer(game), "spawn parent");
        game.outbox(player).unwrap().skip();
        assert_eq!(offer(game), "spawn other");
        for object in [part, other] {
            game.recipients(object).unwrap();
        }
        assert_eq!(game.send(player), ["spawn other"]);
        assert_eq!(game.step(), ["spawn parent", "spawn part"]);
    });
}
