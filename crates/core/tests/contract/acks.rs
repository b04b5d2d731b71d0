//! Acks, losses and time-outs, with `delivery: Acked`.

use relevancy_core::internal::ReplicatorInternals;
use relevancy_core::{Acks, Group, GroupKind, Object, PacketId, PacketReceiver};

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
fn an_ack_counts_if_it_comes_before_the_tick_that_would_close_its_packet() {
    for is_from_a_receiver in [false, true] {
        on_each_driver(ACKED, |game| {
            let (thing, player) = (game.add("thing", "Thing"), game.player);
            game.tick();
            let mut outbox = game.outbox(player).unwrap();
            outbox.drain(|_| 32);
            let left_open = outbox.packet_id();
            if is_from_a_receiver {
                game.receive_acks(player, Acks { latest: left_open.wire(), earlier: 0 }).unwrap();
            } else {
                game.ack(player, left_open).unwrap();
            }
            game.mark_dirty(thing).unwrap();
            assert_eq!(game.step(), ["update thing since 1"]);
            assert_eq!(game.packet, Some(PacketId::from_bits(1)));
        });
    }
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

#[test]
fn only_the_first_report_counts_while_an_older_packet_is_unreported() {
    on_each_driver(ACKED, |game| {
        for name in ["a", "b"] {
            game.add(name, "Thing");
            game.step();
        }
        report(game, 1, true);
        report(game, 1, false);
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn one_acks_covers_33_packets() {
    on_each_driver(ACKED, |game| {
        let (mut receiver, player) = (PacketReceiver::new(), game.player);
        let mut things = Vec::new();
        for _ in 0..34 {
            things.push(game.add("thing", "Thing"));
            game.step();
            assert!(receiver.accept(game.packet.unwrap().wire()));
        }
        game.receive_acks(player, receiver.acks().unwrap()).unwrap();
        let outbox = game.outbox(player).unwrap();
        things.iter().enumerate().for_each(|(at, &id)| assert_eq!(outbox.surely_holds(id), at > 0));
    });
}

#[test]
fn a_packet_half_the_ids_ahead_is_an_old_one() {
    let mut receiver = PacketReceiver::new();
    assert_eq!([0, 0x8000, 0x7fff].map(|id| receiver.accept(id)), [true, false, true]);
}

#[test]
fn a_packet_is_lost_before_its_wire_id_could_be_ambiguous() {
    on_each_driver("delivery: Acked, ack_timeout: 100000,", |game| {
        game.add("first", "Thing");
        game.step();
        let busy = game.add("busy", "Thing");
        for _ in 0..1 << 15 {
            game.mark_dirty(busy).unwrap();
            assert_eq!(game.step(), ["spawn busy"]);
        }
        assert_eq!(game.step(), ["spawn first"]);
    });
}

#[test]
fn a_resync_retires_the_id_of_the_open_packet() {
    on_each_driver(ACKED, |game| {
        let player = game.player;
        game.add("thing", "Thing");
        game.tick();
        game.outbox(player).unwrap().drain(|_| 32);
        game.resync(player).unwrap();
        assert_eq!(game.step(), ["spawn thing"]);
        assert_eq!(game.packet, Some(PacketId::from_bits(1)));
    });
}

#[test]
fn a_lost_forced_item_is_still_forced() {
    on_each_driver(ACKED, |game| {
        let thing = game.add("thing", "Thing");
        game.set_period(thing, Some(50)).unwrap();
        game.step_acked();
        game.force_update(thing).unwrap();
        game.step();
        report(game, 1, false);
        assert_eq!(game.step(), ["update thing since 1"]);
    });
}

#[test]
fn a_loss_does_not_lower_the_urgency_of_a_later_change() {
    on_each_driver(ACKED, |game| {
        let [old, rival] = ["old", "rival"].map(|name| game.add(name, "Thing"));
        game.step_acked();
        game.mark_dirty(old).unwrap();
        game.step();
        game.mark_dirty(old).unwrap();
        (0..30).for_each(|_| _ = game.tick());
        report(game, 1, false);
        game.set_priority(rival, Some(5.0)).unwrap();
        game.mark_dirty(rival).unwrap();
        assert_eq!(game.step(), ["update old since 1", "update rival since 1"]);
    });
}

#[test]
fn the_late_ack_of_a_despawn_releases_its_object() {
    on_each_driver(ACKED, |game| {
        let thing = game.add("thing", "Thing");
        game.step_acked();
        game.destroy(thing).unwrap();
        (0..3).for_each(|_| _ = game.step());
        report(game, 1, true);
        game.tick();
        assert_eq!(game.released_names(), ["thing"]);
    });
}

#[test]
fn the_ack_of_a_spawn_does_not_count_once_its_despawn_is_acked() {
    for respawned in [false, true] {
        on_each_driver(ACKED, |game| {
            let prop = game.add("prop", "Prop");
            game.step();
            game.look_from(500.0);
            assert_eq!(game.step_acked(), ["despawn prop"]);
            game.tick();
            game.look_from(0.0);
            if respawned {
                assert_eq!(game.step(), ["spawn prop"]);
            } else {
                game.tick();
            }
            report(game, 0, true);
            game.mark_dirty(prop).unwrap();
            assert_eq!(game.step(), ["spawn prop"]);
        });
    }
}

/// Leaves a despawn unacked in packet 1, and its object back in scope with no spawn sent.
fn return_before_the_ack(game: &mut Stage) -> relevancy_core::ObjectId {
    let prop = game.add("prop", "Prop");
    game.step_acked();
    game.look_from(500.0);
    assert_eq!(game.step(), ["despawn prop"]);
    game.look_from(0.0);
    game.tick();
    prop
}

#[test]
fn a_new_spawn_ends_the_wait_for_a_despawns_ack() {
    on_each_driver(ACKED, |game| {
        let prop = return_before_the_ack(game);
        assert_eq!(game.step_acked(), ["spawn prop"]);
        game.tick();
        assert_eq!(game.why_waiting(prop), "nothing to send: the client has its newest state");
    });
}

#[test]
fn a_tear_off_replaces_an_unacked_despawn_and_needs_its_own_ack() {
    on_each_driver("delivery: Acked, limits: (unacked_despawns: 1),", |game| {
        let prop = return_before_the_ack(game);
        game.tear_off(prop).unwrap();
        assert_eq!(game.step(), ["tear_off prop"]);
        assert!(!game.is_stalled(game.player).unwrap());
        report(game, 1, true);
        report(game, 2, false);
        assert_eq!(game.step(), ["tear_off prop"]);
    });
}

#[test]
fn a_forbidden_tear_off_gives_back_the_despawn_that_it_replaced() {
    on_each_driver(ACKED, |game| {
        let (prop, player) = (return_before_the_ack(game), game.player);
        let level =
            game.create_group(Group::new(GroupKind::Exclusion).allow_by_default(true)).unwrap();
        game.add_to_group(level, prop).unwrap();
        game.tear_off(prop).unwrap();
        game.tick();
        game.allow(level, player, false).unwrap();
        assert_eq!(game.step(), ["despawn prop"]);
    });
}

#[test]
fn a_subobjects_tear_off_shares_its_parents_packet_or_waits_for_its_ack() {
    on_each_driver(ACKED, |game| {
        let (body, player) = (game.add("body", "Thing"), game.player);
        ["arm", "leg"].into_iter().for_each(|name| _ = game.add_part(name, body));
        game.step_acked();
        game.set_budget(player, Some(64)).unwrap();
        game.tear_off(body).unwrap();
        assert_eq!(game.step(), ["tear_off body", "tear_off arm"]);
        assert_eq!(game.step(), NOTHING);
        report(game, 1, true);
        assert_eq!(game.step(), ["tear_off leg"]);
    });
}
