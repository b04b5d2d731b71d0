//! Changes of the rules that random games seldom make by themselves.

use relevancy::Audience;

use crate::stage::{NOTHING, on_each_driver};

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

#[test]
fn being_attached_starts_no_linger() {
    on_each_driver("", |game| {
        let (gun, hidden) = (game.add("gun", "Pawn"), game.add("hidden", "Part"));
        game.step();
        game.attach(gun, hidden).unwrap();
        assert_eq!(game.step(), ["despawn gun"]);
        game.detach(gun).unwrap();
        game.set_position(gun, [1e6, 0.0, 0.0]).unwrap();
        assert_eq!(game.step(), NOTHING);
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
fn a_new_space_is_a_change() {
    on_each_driver("", |game| {
        let thing = game.add("thing", "Thing");
        game.step();
        game.set_space(thing, 1).unwrap();
        assert_eq!(game.step(), ["update thing since 1"]);
    });
}
