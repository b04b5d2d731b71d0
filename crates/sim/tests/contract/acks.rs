use relevancy::{Acks, Object, PacketId};
use relevancy_core::internal::ReplicatorInternals;
use relevancy_sim::harness::{Harness, Link};

use crate::stage::{ACKED, NOTHING, Stage, on_each_driver};

fn report(game: &mut Stage, packet: u64, arrived: bool) {
    let (player, packet) = (game.player, PacketId::from_bits(packet));
    if arrived { game.ack(player, packet) } else { game.lost(player, packet) }.unwrap();
}

#[test]
fn since_moves_only_on_an_ack_and_never_back() {
    on_each_driver(ACKED, |game| {
        let thing = game.add("thing", "Thing");
        let change = |game: &mut Stage| game.mark_dirty(thing).map(|()| game.step()).unwrap();
        game.step_acked();
        assert_eq!([change(game), change(game)], [["update thing since 1"]; 2]);
        report(game, 2, true);
        report(game, 1, true);
        assert_eq!(change(game), ["update thing since 3"]);
    });
}

#[test]
fn made_up_repeated_and_late_reports_change_nothing() {
    on_each_driver("delivery: Acked, ack_timeout: 3,", |game| {
        let (thing, player) = (game.add("thing", "Thing"), game.player);
        report(game, 0, true);
        assert_eq!(game.step(), ["spawn thing"]);
        [1, 65536, u64::MAX].into_iter().for_each(|id| report(game, id, true));
        game.receive_acks(player, Acks { latest: 1, earlier: !0 }).unwrap();
        assert_eq!(game.why_waiting(thing), "sent on this tick");
        assert_eq!([game.step(), game.step()], [NOTHING; 2]);
        assert_eq!(game.why_waiting(thing), "sent, and waiting for an ack");
        assert_eq!(game.step(), ["spawn thing"]);
        report(game, 0, false);
        report(game, 1, true);
        report(game, 1, false);
        assert!((0..9).all(|_| game.step().is_empty()));
        assert_eq!(game.why_waiting(thing), "nothing to send: the client has its newest state");
    });
}

#[test]
fn a_mask_acks_its_ones_and_loses_its_zeros_across_the_wrap() {
    on_each_driver(ACKED, |game| {
        let (busy, player) = (game.add("busy", "Thing"), game.player);
        for _ in 0..65_534 {
            game.mark_dirty(busy).unwrap();
            game.step_acked();
        }
        for name in ["a", "b", "c", "d"] {
            game.add(name, "Thing");
            game.step();
        }
        game.receive_acks(player, Acks { latest: 1, earlier: 0b010 }).unwrap();
        assert_eq!(game.step_sorted(), ["spawn a", "spawn c"]);
    });
}

#[test]
fn a_lost_item_comes_back_at_its_old_urgency() {
    on_each_driver("delivery: Acked, budget: 0,", |game| {
        let player = game.player;
        game.add("old", "Thing");
        (0..30).for_each(|_| _ = game.step());
        game.set_budget(player, Some(32)).unwrap();
        let rival = game.add("rival", "Thing");
        game.set_priority(rival, Some(3.0)).unwrap();
        assert_eq!(game.step(), ["spawn old"]);
        report(game, 0, false);
        assert_eq!([game.step(), game.step()], [["spawn old"], ["spawn rival"]]);
    });
}

#[test]
fn a_spawn_that_may_have_arrived_is_despawned_until_that_is_acked() {
    on_each_driver(ACKED, |game| {
        let thing = game.add("thing", "Thing");
        game.step();
        report(game, 0, false);
        game.destroy(thing).unwrap();
        assert_eq!(game.step(), ["destroy thing"]);
        report(game, 1, false);
        assert_eq!(
            (game.step(), game.released_names()),
            (vec!["destroy thing".to_owned()], vec![])
        );
        report(game, 2, true);
        assert_eq!((game.step(), game.released_names()), (vec![], vec!["thing"]));
    });
}

#[test]
fn after_a_despawn_the_acks_of_earlier_spawns_do_not_count() {
    on_each_driver(ACKED, |game| {
        let prop = game.add("prop", "Prop");
        assert_eq!(game.step(), ["spawn prop"]);
        game.look_from(500.0);
        assert_eq!(game.step(), ["despawn prop"]);
        game.look_from(0.0);
        assert_eq!(game.step(), ["spawn prop"]);
        report(game, 0, true);
        game.mark_dirty(prop).unwrap();
        assert_eq!(game.step(), ["spawn prop"]);
        game.look_from(500.0);
        assert_eq!(game.step(), ["despawn prop"]);
        report(game, 1, true);
        report(game, 4, false);
        assert_eq!(game.step(), ["despawn prop"]);
    });
}

#[test]
fn a_subobject_shares_its_parents_packet_or_waits_for_its_ack() {
    on_each_driver("delivery: Acked, budget: 64,", |game| {
        let (hero, player) = (game.add("hero", "Thing"), game.player);
        game.add_part("gun", hero);
        let bag = game.add_part("bag", hero);
        assert_eq!(game.step(), ["spawn hero", "spawn gun"]);
        assert!(
            !game.outbox(player).unwrap().surely_holds(hero) && game.holds(player, hero).unwrap()
        );
        assert_eq!(game.step(), NOTHING);
        assert_eq!(game.why_waiting(bag), "waiting: its parent has to be acked first");
        report(game, 0, true);
        assert!(game.outbox(player).unwrap().surely_holds(hero));
        assert_eq!(game.step(), ["spawn bag"]);
    });
}

#[test]
fn a_client_that_owes_too_many_acks_gets_no_spawn_until_it_pays() {
    on_each_driver("delivery: Acked, limits: (unacked_despawns: 1),", |game| {
        let (doomed, player) = (["a", "b"].map(|name| game.add(name, "Thing")), game.player);
        game.step();
        doomed.into_iter().for_each(|object| game.destroy(object).unwrap());
        let late = game.add("late", "Thing");
        assert_eq!(game.step_sorted(), ["destroy a", "destroy b"]);
        assert!(game.is_stalled(player).unwrap());
        assert_eq!(
            game.why_waiting(late),
            "waiting: the client is stalled, and owes acks for despawns"
        );
        report(game, 1, true);
        assert!(!game.is_stalled(player).unwrap());
        assert_eq!(game.step(), ["spawn late"]);
    });
}

#[test]
fn objects_that_return_before_their_despawns_are_acked_end_a_stall() {
    on_each_driver("delivery: Acked, limits: (unacked_despawns: 1),", |game| {
        ["a", "b"].into_iter().for_each(|name| _ = game.add(name, "Prop"));
        game.step_acked();
        game.look_from(500.0);
        game.step();
        report(game, 1, false);
        game.look_from(0.0);
        assert_eq!(game.step_sorted(), ["spawn a", "spawn b"]);
    });
}

#[test]
fn a_client_that_never_acks_pins_a_bounded_number_of_destroyed_objects() {
    on_each_driver("delivery: Acked, limits: (unacked_despawns: 20),", |game| {
        let mut harness = Harness::new(Link::new(1).ack_loss(1.0));
        let class = game.class("Thing").unwrap();
        for round in 0..400 {
            let object = game.spawn(Object::new(class)).unwrap();
            harness.tick(game).unwrap();
            if round % 2 == 0 { game.destroy(object) } else { game.tear_off(object) }.unwrap();
        }
        assert_eq!(game.stats().destroyed, 22);
    });
}

#[test]
fn a_resync_starts_over_and_earlier_packets_no_longer_count() {
    on_each_driver(ACKED, |game| {
        let (thing, player) = (game.add("thing", "Thing"), game.player);
        let tree = game.add_with("tree", "Thing", Object::preplaced);
        game.mark_dirty(tree).unwrap();
        assert_eq!(game.step_sorted(), ["spawn thing", "update tree since 0"]);
        game.resync(player).unwrap();
        assert_eq!(game.step_sorted(), ["spawn thing", "update tree since 0"]);
        assert_eq!(game.packet, Some(PacketId::from_bits(1)));
        report(game, 0, true);
        game.mark_dirty(thing).unwrap();
        assert_eq!(game.step(), ["spawn thing"]);
    });
}

#[test]
fn ticks_past_32_bits_stay_exact_and_a_forgotten_one_asks_for_the_whole_state() {
    on_each_driver("", |game| {
        let [old, recent] = ["old", "recent"].map(|name| game.add(name, "Thing"));
        game.step();
        game.skip_ticks(u32::MAX - 2);
        game.mark_dirty(recent).unwrap();
        assert_eq!(game.step(), ["update recent since 0"]);
        game.skip_ticks((1 << 30) - 2);
        game.mark_dirty(recent).unwrap();
        assert_eq!(game.step(), ["update recent since 4294967295"]);
        game.mark_dirty(recent).unwrap();
        game.mark_dirty(old).unwrap();
        let last = game.world().tick();
        assert_eq!(
            game.step_sorted(),
            ["update old since 0".to_owned(), format!("update recent since {last}")]
        );
    });
}
