//! What is wanted: by range, by ownership, as a view's target, and through a group.

use relevancy_core::{Group, GroupKind, ScopeEvent, View};

use crate::stage::{NOTHING, Stage, on_each_driver};

#[test]
fn range_is_inclusive_scaled_and_within_one_space() {
    on_each_driver("", |game| {
        let player = game.player;
        game.add_at("edge", "Prop", 100.0);
        game.add_with("above", "Prop", |object| object.at([0.0, 0.0, 101.0]));
        game.add_with("elsewhere", "Prop", |object| object.at([0.0; 3]).space(1));
        assert_eq!(game.next_scope(), ["edge"]);
        game.set_view(player, View::at([0.0; 3]).scale(2.0)).unwrap();
        assert_eq!(game.next_scope(), ["edge", "above"]);
        game.set_view(player, View::at([0.0; 3]).space(1)).unwrap();
        assert_eq!(game.next_scope(), ["elsewhere"]);
    });
}

#[test]
fn the_most_specific_cull_distance_counts() {
    on_each_driver("", |game| {
        let player = game.player;
        let prop = game.add_at("prop", "Prop", 150.0);
        assert_eq!(game.next_scope(), NOTHING);
        game.set_cull_distance(prop, Some(200.0)).unwrap();
        assert_eq!(game.next_scope(), ["prop"]);
        game.set_cull_distance_for(prop, player, Some(120.0)).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        game.set_cull_distance_for(prop, player, None).unwrap();
        assert_eq!(game.next_scope(), ["prop"]);
    });
}

#[test]
fn owners_targets_and_inclusion_groups_want_at_any_distance() {
    on_each_driver("", |game| {
        let player = game.player;
        let [owned, target, included] =
            ["owned", "target", "included"].map(|name| game.add_at(name, "Prop", 1e6));
        let unseen = game.add_at("unseen", "Turret", 1e6);
        let team = game.create_group(Group::new(GroupKind::Inclusion)).unwrap();
        game.add_to_group(team, included).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        game.set_owner(owned, Some(player)).unwrap();
        game.set_owner(unseen, Some(player)).unwrap();
        game.set_view(player, View::at([0.0; 3]).target(target)).unwrap();
        game.allow(team, player, true).unwrap();
        assert_eq!(game.next_scope(), ["owned", "target", "included"]);
    });
}

#[test]
fn a_parent_sees_through_its_childs_views_and_a_replay_through_everyones() {
    on_each_driver("", |game| {
        let player = game.player;
        let child = game.connect_child(player).unwrap();
        let other = game.connect().unwrap();
        let replay = game.connect_replay().unwrap();
        for (name, x) in [("here", 0.0), ("by the child", 1000.0), ("by the other", 2000.0)] {
            game.add_at(name, "Prop", x);
        }
        game.set_view(child, View::at([1000.0, 0.0, 0.0])).unwrap();
        game.set_view(other, View::at([2000.0, 0.0, 0.0])).unwrap();
        assert_eq!(game.next_scope(), ["here", "by the child"]);
        assert_eq!(game.scope_of(replay), ["here", "by the child", "by the other"]);
    });
}

#[test]
fn events_are_the_difference_in_scope_and_a_change_of_page_causes_none() {
    on_each_driver("", |game| {
        let player = game.player;
        let objects = |events: &[ScopeEvent]| Vec::from_iter(events.iter().map(|it| it.object));
        let [crosser, leaver] = ["crosser", "leaver"].map(|name| game.add_at(name, "Prop", 50.0));
        let comer = game.add_at("comer", "Prop", 500.0);
        game.tick();
        for (object, x) in [(crosser, -50.0), (leaver, 500.0), (comer, 0.0)] {
            game.set_position(object, [x, 0.0, 0.0]).unwrap();
        }
        game.tick();
        assert_eq!(objects(game.entered(player).unwrap()), [comer]);
        assert_eq!(objects(game.left(player).unwrap()), [leaver]);
        game.tick();
        assert_eq!(game.changes().count(), 0);
    });
}

#[test]
fn a_new_space_is_a_change() {
    on_each_driver("", |game| {
        let thing = game.add("thing", "Thing");
        game.step();
        game.set_space(thing, 1).unwrap();
        assert_eq!(game.step(), ["update thing since 1"]);
    });
}

#[test]
fn watchers_are_the_same_however_often_they_are_asked_for() {
    on_each_driver("", |game| {
        let [second, third] = [(); 2].map(|()| game.connect().unwrap());
        game.set_view(third, View::at([500.0, 0.0, 0.0])).unwrap();
        let (thing, prop) = (game.add("thing", "Thing"), game.add_at("prop", "Prop", 500.0));
        game.tick();
        let check = |game: &Stage, object, expected: &[_]| {
            for _ in 0..8 {
                assert_eq!(Vec::from_iter(game.watchers(object).unwrap()), expected);
            }
        };
        check(game, thing, &[game.player, second, third]);
        check(game, prop, &[third]);
        let newcomer = game.add_at("newcomer", "Pawn", 1e6);
        check(game, newcomer, &[]);
        game.disconnect(second).unwrap();
        check(game, thing, &[game.player, third]);
        game.look_from(450.0);
        game.tick();
        check(game, prop, &[game.player, third]);
    });
}
