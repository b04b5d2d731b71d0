//! What a client is told of an object that leaves its scope, or ends.

use relevancy_core::{Audience, Group, GroupKind, Object, PacketId, View};

use crate::stage::{ACKED, NOTHING, on_each_driver};

const CLOSE: &str = "destruction_distance: 1000,";

#[test]
fn a_kept_family_is_despawned_as_soon_as_it_is_forbidden() {
    on_each_driver(CLOSE, |game| {
        let tower = game.add("tower", "Tower");
        let [flag, _] = ["flag", "door"].map(|name| game.add_part(name, tower));
        game.step();
        game.look_from(5000.0);
        assert_eq!(game.step(), NOTHING);
        assert_eq!(game.why_waiting(flag), "kept: the client has a copy, and gets no updates");
        game.set_audience(flag, Audience::Owner).unwrap();
        assert_eq!(game.step(), ["despawn flag"]);
        game.set_audience(tower, Audience::Owner).unwrap();
        assert_eq!(game.step(), ["despawn door", "despawn tower"]);
    });
}

#[test]
fn a_group_of_any_size_takes_kept_objects_back() {
    for members in [1, 50] {
        on_each_driver(CLOSE, |game| {
            let (level, player) = (
                game.create_group(Group::new(GroupKind::Exclusion).allow_by_default(true)).unwrap(),
                game.player,
            );
            for _ in 0..members {
                let tower = game.add("tower", "Tower");
                game.add_to_group(level, tower).unwrap();
            }
            game.step();
            game.look_from(5000.0);
            game.step();
            game.allow(level, player, false).unwrap();
            assert_eq!(game.step(), vec!["despawn tower"; members]);
        });
    }
}

#[test]
fn keep_for_runs_out_alike_for_the_living_and_the_destroyed_and_a_return_restarts_it() {
    on_each_driver(CLOSE, |game| {
        let [_, burnt] = ["standing", "burnt"].map(|name| game.add(name, "Tent"));
        game.step();
        for x in [5000.0, 5000.0, 0.0, 5000.0] {
            game.look_from(x);
            assert_eq!(game.step(), NOTHING);
        }
        game.destroy(burnt).unwrap();
        assert_eq!([game.step(), game.step()], [NOTHING; 2]);
        assert_eq!(game.step_sorted(), ["despawn burnt", "despawn standing"]);
    });
}

#[test]
fn a_kept_object_that_wakes_is_despawned_once_a_view_in_its_space_is_close() {
    on_each_driver(CLOSE, |game| {
        let ([chest, awake], player) =
            (["chest", "awake"].map(|name| game.add(name, "Chest")), game.player);
        game.set_dormant(awake, false).unwrap();
        game.step();
        game.look_from(1001.0);
        assert_eq!(game.step(), ["despawn awake"]);
        game.set_dormant(chest, false).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.set_view(player, View::at([0.0; 3]).space(1)).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.look_from(1000.0);
        assert_eq!(game.step(), ["despawn chest"]);
    });
}

#[test]
fn a_destruction_record_waits_for_permission_is_told_once_and_can_be_dropped() {
    on_each_driver(CLOSE, |game| {
        let (level, player) =
            (game.create_group(Group::new(GroupKind::Exclusion)).unwrap(), game.player);
        let tree = game.add_with("tree", "Prop", |object| object.at([500.0, 0.0, 0.0]).preplaced());
        game.add_with("branch", "Part", |object| object.parent(tree).preplaced());
        let rule = game.add_with("rule", "Thing", Object::preplaced);
        game.add_to_group(level, tree).unwrap();
        game.destroy(tree).unwrap();
        game.destroy(rule).unwrap();
        assert_eq!(game.step(), ["destroy rule"]);
        game.allow(level, player, true).unwrap();
        assert_eq!(game.step(), ["destroy branch", "destroy tree"]);
        for x in [9000.0, 0.0] {
            game.look_from(x);
            assert_eq!((game.step(), game.released_names()), (vec![], vec![]));
        }
        game.drop_destruction_records(Some(level)).unwrap();
        game.resync(player).unwrap();
        assert_eq!(
            (game.step(), game.released_names()),
            (vec!["destroy rule".to_owned()], vec!["branch", "tree"])
        );
    });
}

#[test]
fn a_preplaced_object_is_never_despawned_for_leaving_and_catches_up_on_return() {
    on_each_driver(CLOSE, |game| {
        let door = game.add_with("door", "Prop", |object| object.at([0.0; 3]).preplaced());
        assert_eq!(game.step(), NOTHING);
        game.set_audience(door, Audience::Owner).unwrap();
        game.mark_dirty(door).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.set_audience(door, Audience::Everyone).unwrap();
        assert_eq!(game.step(), ["update door since 0"]);
    });
}

#[test]
fn a_tear_off_needs_no_spawn_and_subobjects_follow_unless_forbidden() {
    on_each_driver("", |game| {
        let body = game.add("body", "Thing");
        let [_, secret] = ["arm", "secret"].map(|name| game.add_part(name, body));
        game.step();
        let dart = game.add("dart", "Thing");
        game.tick();
        game.tear_off(dart).unwrap();
        assert_eq!(game.step(), ["tear_off dart"]);
        game.set_audience(secret, Audience::Owner).unwrap();
        game.tear_off(body).unwrap();
        assert_eq!(game.step(), ["despawn secret", "tear_off body", "tear_off arm"]);
    });
}

#[test]
fn a_lost_tear_off_goes_again_only_while_it_is_allowed() {
    on_each_driver(ACKED, |game| {
        let (body, player) = (game.add("body", "Thing"), game.player);
        let level =
            game.create_group(Group::new(GroupKind::Exclusion).allow_by_default(true)).unwrap();
        game.add_to_group(level, body).unwrap();
        game.step_acked();
        game.tear_off(body).unwrap();
        for packet in 1..3 {
            assert_eq!(game.step(), ["tear_off body"]);
            game.lost(player, PacketId::from_bits(packet)).unwrap();
        }
        game.allow(level, player, false).unwrap();
        assert_eq!(game.step(), ["despawn body"]);
    });
}

#[test]
fn a_tear_off_for_one_connection_leaves_the_others_be() {
    on_each_driver("", |game| {
        let (body, player, other) =
            (game.add("body", "Thing"), game.player, game.connect().unwrap());
        game.add_part("arm", body);
        game.step();
        game.send(other);
        game.tear_off_for(body, player).unwrap();
        game.mark_dirty(body).unwrap();
        assert_eq!(game.step(), ["tear_off body", "tear_off arm"]);
        assert_eq!(game.send(other), ["update body since 1"]);
        game.destroy(body).unwrap();
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn a_torn_off_subobject_does_not_wait_for_a_parent_that_is_never_sent() {
    on_each_driver("", |game| {
        let body = game.add("body", "Thing");
        let arm = game.add_part("arm", body);
        game.set_priority(body, Some(0.0)).unwrap();
        game.step();
        game.tear_off(arm).unwrap();
        assert_eq!(game.step(), ["tear_off arm"]);
    });
}

#[test]
fn a_tear_off_for_one_connection_outlasts_a_destroy_on_the_same_tick() {
    on_each_driver("", |game| {
        let (body, player, other) =
            (game.add("body", "Thing"), game.player, game.connect().unwrap());
        let [_, hat] = ["arm", "hat"].map(|name| game.add_part(name, body));
        game.step();
        game.send(other);
        game.destroy(hat).unwrap();
        game.tear_off_for(body, player).unwrap();
        game.destroy(body).unwrap();
        assert_eq!(game.step(), ["destroy hat", "tear_off body", "tear_off arm"]);
        assert_eq!(game.send(other), ["destroy arm", "destroy hat", "destroy body"]);
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn a_kept_object_that_is_torn_off_is_destroyed_once_within_its_cull_distance() {
    for for_all in [false, true] {
        on_each_driver("destruction_distance: 10,", |game| {
            let (tower, player) = (game.add("tower", "Tower"), game.player);
            game.step();
            game.look_from(101.0);
            game.step();
            if for_all { game.tear_off(tower) } else { game.tear_off_for(tower, player) }.unwrap();
            assert_eq!(game.step(), NOTHING);
            game.look_from(100.0);
            assert_eq!(game.step(), ["destroy tower"]);
        });
    }
}

#[test]
fn a_client_with_its_fill_of_farewells_is_torn_off_only_what_it_has() {
    on_each_driver("limits: (unacked_despawns: 1),", |game| {
        let [first, second] = ["first", "second"].map(|name| game.add(name, "Thing"));
        let tree = game.add_with("tree", "Thing", Object::preplaced);
        game.tick();
        game.tear_off(first).unwrap();
        game.tick();
        [second, tree].into_iter().for_each(|object| game.tear_off(object).unwrap());
        assert_eq!(game.step(), ["tear_off first", "tear_off tree"]);
    });
}

#[test]
fn a_kept_subobject_goes_by_its_roots_keep_for_and_its_destruction_is_told_on_return() {
    on_each_driver(CLOSE, |game| {
        let (tower, player) = (game.add("tower", "Tower"), game.player);
        let awning = game.add_with("awning", "Tent", |object| object.parent(tower));
        game.step();
        game.look_from(5000.0);
        assert!((0..6).all(|_| game.step().is_empty()));
        game.destroy(awning).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.set_view(player, View::at([5000.0, 0.0, 0.0]).target(tower)).unwrap();
        assert_eq!(game.step(), ["destroy awning"]);
    });
}

#[test]
fn a_despawn_ends_keep_for() {
    on_each_driver(CLOSE, |game| {
        let tent = game.add("tent", "Tent");
        game.step();
        game.look_from(5000.0);
        game.step();
        game.set_audience(tent, Audience::Owner).unwrap();
        assert_eq!(game.step(), ["despawn tent"]);
        game.set_audience(tent, Audience::Everyone).unwrap();
        game.look_from(0.0);
        assert_eq!(game.step(), ["spawn tent"]);
        game.step();
        game.look_from(5000.0);
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn a_forbidden_subobject_is_not_said_to_be_destroyed_with_its_parent() {
    on_each_driver("", |game| {
        let hero = game.add("hero", "Thing");
        let secret = game.add_part("secret", hero);
        game.step();
        game.set_audience(secret, Audience::Owner).unwrap();
        game.destroy(hero).unwrap();
        assert_eq!(game.step(), ["despawn secret", "destroy hero"]);
    });
}

#[test]
fn a_destruction_record_takes_the_kept_subobjects_with_it() {
    on_each_driver("destruction_distance: 0,", |game| {
        let tree = game.add_with("tree", "Prop", |object| object.at([0.0; 3]).preplaced());
        let player = game.player;
        game.add_part("nest", tree);
        game.set_cull_distance_for(tree, player, Some(10.0)).unwrap();
        assert_eq!(game.step(), ["spawn nest"]);
        game.look_from(500.0);
        game.step();
        game.destroy(tree).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.look_from(50.0);
        assert_eq!(game.step(), ["destroy nest", "destroy tree"]);
    });
}

#[test]
fn a_forced_spawn_that_leaves_unsent_returns_as_an_ordinary_one() {
    for class in ["Prop", "Tower"] {
        on_each_driver("", |game| {
            let [forced, rival] = ["forced", "rival"].map(|name| game.add(name, class));
            game.set_priority(rival, Some(1000.0)).unwrap();
            game.force_update(forced).unwrap();
            for audience in [Audience::Owner, Audience::Everyone] {
                game.tick();
                game.set_audience(forced, audience).unwrap();
            }
            assert_eq!(game.step(), ["spawn rival", "spawn forced"]);
        });
    }
}

#[test]
fn a_destroyed_level_object_is_not_held_again_when_its_record_is_dropped() {
    on_each_driver(ACKED, |game| {
        let door = game.add_with("door", "Prop", |door| door.at([0.0; 3]).preplaced());
        let player = game.player;
        game.step();
        game.destroy(door).unwrap();
        assert_eq!(game.step(), ["destroy door"]);
        game.drop_destruction_records(None).unwrap();
        for _ in 0..3 {
            assert_eq!(game.holds(player, door), Ok(false));
            assert_eq!(game.step(), NOTHING);
        }
    });
}
