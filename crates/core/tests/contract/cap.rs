//! A connection's cap on the objects that it has by range alone.

use relevancy_core::Order;

use crate::stage::{NOTHING, on_each_driver};

#[test]
fn the_nearest_stay_and_a_tie_goes_to_the_one_spawned_first() {
    on_each_driver("", |game| {
        let player = game.player;
        for (name, x) in [("far", 90.0), ("first", 50.0), ("second", -50.0), ("near", 10.0)] {
            game.add_at(name, "Prop", x);
        }
        game.set_cap(player, Some(2)).unwrap();
        assert_eq!(game.next_scope(), ["first", "near"]);
    });
}

#[test]
fn one_that_is_in_scope_counts_as_a_tenth_nearer_and_leaves_at_once_when_displaced() {
    on_each_driver("", |game| {
        let player = game.player;
        game.add_at("holder", "Walker", 100.0);
        game.set_cap(player, Some(1)).unwrap();
        game.tick();
        let rival = game.add_at("rival", "Walker", 91.0);
        assert_eq!(game.next_scope(), ["holder"]);
        game.set_position(rival, [89.0, 0.0, 0.0]).unwrap();
        assert_eq!(game.next_scope(), ["rival"]);
    });
}

#[test]
fn only_what_is_wanted_by_range_alone_counts() {
    on_each_driver("", |game| {
        let player = game.player;
        game.add("always", "Thing");
        game.add_with("owned", "Prop", |object| object.at([0.0; 3]).owner(player));
        let near = game.add_at("near", "Prop", 10.0);
        game.add_at("far", "Prop", 20.0);
        let dependent = game.add_at("dependent", "Prop", 30.0);
        game.add_dependency(dependent, near, Order::After).unwrap();
        game.set_cap(player, Some(1)).unwrap();
        assert_eq!(game.next_scope(), ["always", "owned", "near", "dependent"]);
    });
}

#[test]
fn lifting_a_cap_in_a_still_world_brings_back_what_it_displaced() {
    on_each_driver("", |game| {
        let player = game.player;
        game.add("near", "Prop");
        game.add_with("far", "Prop", |object| object.at([50.0, 0.0, 0.0]));
        game.set_cap(player, Some(1)).unwrap();
        assert_eq!(game.step(), ["spawn near"]);
        assert_eq!(game.step(), NOTHING);
        game.set_cap(player, None).unwrap();
        assert_eq!(game.step(), ["spawn far"]);
    });
}
