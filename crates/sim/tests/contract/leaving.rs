use relevancy::{Audience, Group, GroupKind, Object, PacketId, View};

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
