//! What is allowed: owners, audiences, exclusion groups and rooms.

use relevancy_core::{Audience, Group, GroupKind, Order, View};

use crate::stage::{NOTHING, on_each_driver};

#[test]
fn an_owner_only_object_and_its_subobjects_go_with_the_owner() {
    on_each_driver("", |game| {
        let player = game.player;
        let other = game.connect().unwrap();
        let bag = game.add("bag", "Bag");
        game.add_part("coin", bag);
        assert_eq!(game.next_scope(), NOTHING);
        game.set_owner(bag, Some(player)).unwrap();
        assert_eq!(game.next_scope(), ["bag", "coin"]);
        assert_eq!(game.scope_of(other), NOTHING);
        game.set_owner(bag, Some(other)).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        assert_eq!(game.scope_of(other), ["bag", "coin"]);
    });
}

#[test]
fn each_audience_allows_those_that_it_says_from_the_next_tick() {
    on_each_driver("", |game| {
        let [owner, named, bystander] = [(); 3].map(|()| game.connect().unwrap());
        let thing = game.add_with("thing", "Thing", |object| object.owner(owner));
        for (audience, expected) in [
            (Audience::Only(vec![named]), [false, true, false]),
            (Audience::Except(vec![named]), [true, false, true]),
            (Audience::Owner, [true, false, false]),
            (Audience::Everyone, [true, true, true]),
        ] {
            game.set_audience(thing, audience).unwrap();
            game.tick();
            let sees = [owner, named, bystander].map(|who| game.is_in_scope(who, thing).unwrap());
            assert_eq!(sees, expected);
        }
    });
}

#[test]
fn every_exclusion_group_must_allow_and_one_room_is_enough() {
    for (kind, with_one) in [(GroupKind::Exclusion, &[][..]), (GroupKind::Room, &["thing"])] {
        on_each_driver("", |game| {
            let player = game.player;
            let thing = game.add("thing", "Thing");
            assert_eq!(game.next_scope(), ["thing"]);
            let [first, second] = [(); 2].map(|()| game.create_group(Group::new(kind)).unwrap());
            game.add_to_group(first, thing).unwrap();
            game.add_to_group(second, thing).unwrap();
            assert_eq!(game.next_scope(), NOTHING);
            game.allow(first, player, true).unwrap();
            assert_eq!(game.next_scope(), with_one);
            game.allow(second, player, true).unwrap();
            assert_eq!(game.next_scope(), ["thing"]);
        });
    }
}

#[test]
fn nothing_that_wants_an_object_overrides_a_ban() {
    for fields in ["", "cull: false,"] {
        on_each_driver(fields, |game| {
            let player = game.player;
            let leader = game.add("leader", "Thing");
            let secret = game.add_with("secret", "Prop", |new| new.at([0.0; 3]).owner(player));
            let team = Group::new(GroupKind::Inclusion).allow_by_default(true);
            let team = game.create_group(team).unwrap();
            game.add_to_group(team, secret).unwrap();
            game.add_dependency(secret, leader, Order::After).unwrap();
            game.set_view(player, View::at([0.0; 3]).target(secret)).unwrap();
            assert_eq!(game.next_scope(), ["leader", "secret"]);
            game.set_audience(secret, Audience::Except(vec![player])).unwrap();
            assert_eq!(game.next_scope(), ["leader"]);
        });
    }
}

#[test]
fn a_parent_connection_is_allowed_what_its_child_is() {
    on_each_driver("", |game| {
        let player = game.player;
        let child = game.connect_child(player).unwrap();
        game.add_with("bag", "Bag", |object| object.owner(child));
        let [letter, door] = ["letter", "door"].map(|name| game.add(name, "Thing"));
        game.set_audience(letter, Audience::Only(vec![child])).unwrap();
        let level = game.create_group(Group::new(GroupKind::Exclusion)).unwrap();
        game.add_to_group(level, door).unwrap();
        game.allow(level, child, true).unwrap();
        assert_eq!(game.next_scope(), ["bag", "letter", "door"]);
        assert_eq!(game.scope_of(child), NOTHING);
        game.disconnect(child).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
    });
}

#[test]
fn an_audience_can_be_given_in_any_order() {
    on_each_driver("", |game| {
        let (thing, all) = (game.add("thing", "Thing"), [(); 4].map(|()| game.connect().unwrap()));
        game.set_audience(thing, Audience::Only(all.into_iter().rev().collect())).unwrap();
        game.tick();
        assert_eq!(game.watchers(thing).unwrap().collect::<Vec<_>>(), all);
    });
}

#[test]
fn objects_in_the_rooms_of_others_count_as_forbidden_and_come_with_the_room() {
    on_each_driver("", |game| {
        let player = game.player;
        // The first room's members are rechecked one by one, and the second is too large for that.
        let rooms = [3, 70].map(|members| {
            let room = game.create_group(Group::new(GroupKind::Room)).unwrap();
            for _ in 0..members {
                let thing = game.add("thing", "Thing");
                game.add_to_group(room, thing).unwrap();
            }
            room
        });
        for (allowed, in_scope) in [([false, false], 0), ([true, false], 3), ([false, true], 70)] {
            for (room, allowed) in rooms.into_iter().zip(allowed) {
                game.allow(room, player, allowed).unwrap();
            }
            game.tick();
            let stats = game.connection_stats(player).unwrap();
            assert_eq!((stats.in_scope, stats.forbidden), (in_scope, 73 - in_scope));
        }
        let late = game.connect().unwrap();
        assert_eq!(game.connection_stats(late).unwrap().forbidden, 0);
        game.allow(rooms[1], late, true).unwrap();
        game.tick();
        assert_eq!(game.scope_of(late).len(), 70);
    });
}
