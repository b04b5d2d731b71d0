//! The consequences that the manual gives in prose, and its own code does not show.

use relevancy::{Audience, Group, GroupKind, Order, View};

use crate::game::Game;
use crate::{FAR, NOTHING, kinds, under_each_driver};

const PAWNS: &str = r#"classes: {"Pawn": (linger: 0)}"#;

#[test]
fn a_rider_that_was_not_moved_gets_out_where_it_got_in() {
    under_each_driver(PAWNS, |game| {
        let [car, rider] = game.add_many("Pawn", FAR);
        game.attach(rider, car).unwrap();
        game.move_to(car, 0.0);
        assert_eq!(game.next_scope(), [car, rider]);
        game.detach(rider).unwrap();
        assert_eq!(game.next_scope(), [car]);
    });
}

#[test]
fn a_tear_off_waits_for_ever_and_an_event_for_its_ttl() {
    under_each_driver(PAWNS, |game| {
        let ragdoll = game.add("Pawn", 0.0);
        game.step();
        game.tear_off(ragdoll).unwrap();
        for _ in 0..150 {
            game.tick();
        }
        assert_eq!(kinds(game.step()), ["tear_off"]);

        for (ttl, sent) in [(3, &["tear_off"][..]), (2, &[])] {
            let shot = game.add("Pawn", 0.0);
            game.emit(shot, ttl).unwrap();
            game.tick();
            game.tick();
            assert_eq!(kinds(game.step()), sent, "ttl {ttl}");
        }
    });
}

#[test]
fn a_kill_cam_by_target_has_none_of_the_killers_secrets() {
    under_each_driver(PAWNS, |game| {
        let (victim, killer) = (game.player, game.join(FAR));
        let [pawn, hidden_ally] = game.add_many("Pawn", FAR);
        game.set_audience(hidden_ally, Audience::Only(vec![killer])).unwrap();
        game.look(View::at([0.0; 3]).target(pawn));
        assert_eq!(game.next_scope(), [pawn]);
        game.spectate(victim, Some(killer)).unwrap();
        assert_eq!(game.next_scope(), [pawn, hidden_ally]);
    });
}

#[test]
fn members_that_outlive_their_level_are_shown() {
    under_each_driver(PAWNS, |game| {
        let door = game.add("Pawn", 0.0);
        let level = game.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.add_to_group(level, door).unwrap();
        assert_eq!(game.next_scope(), []);
        game.destroy_group(level).unwrap();
        assert_eq!(game.next_scope(), [door]);
    });
}

#[test]
fn a_level_that_is_unloaded_in_order_tells_nothing_to_those_without_it() {
    under_each_driver(PAWNS, |game| {
        let door = game.add_with("Pawn", |door| door.at([0.0; 3]).preplaced());
        let level = game.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.add_to_group(level, door).unwrap();
        game.step();
        game.destroy(door).unwrap();
        game.drop_destruction_records(Some(level)).unwrap();
        game.destroy_group(level).unwrap();
        assert_eq!(kinds(game.step()), NOTHING);
        assert_eq!(kinds(game.step()), NOTHING);
    });
}

#[test]
fn a_level_that_is_loaded_again_is_told_of_its_destroyed_objects_only_after_a_resync() {
    under_each_driver(PAWNS, |game| {
        let player = game.player;
        let door = game.add_with("Pawn", |door| door.at([0.0; 3]).preplaced());
        let level = game.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.add_to_group(level, door).unwrap();
        game.allow(level, player, true).unwrap();
        game.step();
        game.destroy(door).unwrap();
        assert_eq!(kinds(game.step()), ["despawn"]);
        game.allow(level, player, false).unwrap();
        game.step();
        game.allow(level, player, true).unwrap();
        assert_eq!(kinds(game.step()), NOTHING);
        game.resync(player).unwrap();
        assert_eq!(kinds(game.step()), ["despawn"]);
    });
}

#[test]
fn a_view_that_names_no_space_leaves_its_instance() {
    under_each_driver(PAWNS, |game| {
        let boss = game.add_with("Pawn", |boss| boss.at([0.0; 3]).space(1));
        game.look(View::at([0.0; 3]).space(1));
        assert_eq!(game.next_scope(), [boss]);
        game.look(View::at([0.0; 3]));
        assert_eq!(game.next_scope(), []);
    });
}

#[test]
fn an_object_is_not_sent_again_when_one_that_it_names_arrives() {
    under_each_driver(PAWNS, |game| {
        let (beam, caster) = (game.add("Pawn", 0.0), game.add("Pawn", FAR));
        game.step();
        game.add_dependency(caster, beam, Order::Before).unwrap();
        assert_eq!(game.order(&[]), [caster]);
    });
}

#[test]
fn a_kept_building_stays_until_a_shared_view_is_close() {
    let fields = r#"destruction_distance: 0, classes: {"Tower": (on_leave: Keep, linger: 0)}"#;
    under_each_driver(fields, |game| {
        let (player, tower) = (game.player, game.add("Tower", FAR));
        let team = game.create_group(Group::new(None)).unwrap();
        let scout = Some(View::at([FAR, 0.0, 0.0]));
        game.allow(team, player, true).unwrap();
        game.set_group_view(team, 0, scout).unwrap();
        assert_eq!(kinds(game.step()), ["spawn"]);
        game.set_group_view(team, 0, None).unwrap();
        assert_eq!(kinds(game.step()), NOTHING);
        game.destroy(tower).unwrap();
        assert_eq!(kinds(game.step()), NOTHING);
        game.set_group_view(team, 0, scout).unwrap();
        assert_eq!(kinds(game.step()), ["despawn"]);
    });
}

#[test]
fn a_client_that_is_sent_every_third_tick_needs_three_times_the_budget() {
    under_each_driver(PAWNS, |game| {
        let pawns = game.add_many::<9>("Pawn", 0.0);
        for room in [1, 3] {
            game.room_for(room);
            game.tick();
            game.tick();
            assert_eq!(game.change(&pawns).len(), room as usize);
        }
    });
}

#[test]
fn a_round_trip_beyond_the_ack_timeout_never_ends_the_resends() {
    for (timeout, ends) in [(4, false), (16, true)] {
        let fields = format!("delivery: Acked, ack_timeout: {timeout}, {PAWNS}");
        under_each_driver(&fields, |game| {
            let player = game.player;
            game.add("Pawn", 0.0);
            let mut packets = Vec::new();
            for tick in 0..100_usize {
                if let Some(packet) = tick.checked_sub(8).and_then(|sent| packets[sent]) {
                    game.ack(player, packet).unwrap();
                }
                game.tick();
                let mut outbox = game.outbox(player).unwrap();
                outbox.drain(|_| 1);
                packets.push(outbox.close_packet());
            }
            assert_eq!(packets[80..].iter().all(Option::is_none), ends);
        });
    }
}

#[test]
fn a_fifth_of_the_priority_is_about_a_fifth_of_the_updates() {
    let mut game = Game::iris(r#""Pawn": ()"#, "");
    let pawns = [game.add_many::<10>("Pawn", 0.0), game.add_many("Pawn", 10_000.0)].concat();
    game.room_for(1);
    let lines = game.timeline(&pawns, 1200);
    let [near, far] = [&lines[..10], &lines[10..]].map(|part| part.concat().matches('U').count());
    assert!((4 * far..6 * far).contains(&near), "{near} and {far}");
}
