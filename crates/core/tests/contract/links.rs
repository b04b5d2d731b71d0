//! Objects that follow others into scope: subobjects, attached objects and dependents.

use relevancy_core::{Audience, Order, View};

use crate::stage::{NOTHING, on_each_driver};

#[test]
fn a_subobject_is_in_scope_with_its_parent_if_it_is_allowed_and_ends_with_it() {
    on_each_driver("", |game| {
        let hero = game.add_at("hero", "Prop", 500.0);
        let bag = game.add_part("bag", hero);
        let coin = game.add_part("coin", bag);
        assert_eq!(game.next_scope(), NOTHING);
        game.look_from(500.0);
        assert_eq!(game.next_scope(), ["hero", "bag", "coin"]);
        game.set_audience(bag, Audience::Owner).unwrap();
        assert_eq!(game.next_scope(), ["hero"]);
        game.destroy(hero).unwrap();
        assert!(game.world().object(coin).is_err());
    });
}

#[test]
fn an_attached_object_is_in_scope_exactly_when_its_carrier_is_and_outlives_it() {
    on_each_driver("", |game| {
        let gun = game.add("gun", "Prop");
        let hero = game.add_at("hero", "Prop", 500.0);
        game.attach(gun, hero).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        game.look_from(500.0);
        assert_eq!(game.next_scope(), ["gun", "hero"]);
        game.destroy(hero).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        game.look_from(0.0);
        assert_eq!(game.next_scope(), ["gun"]);
    });
}

#[test]
fn a_view_target_brings_in_what_carries_it() {
    on_each_driver("", |game| {
        let player = game.player;
        let [rider, horse] = ["rider", "horse"].map(|name| game.add_at(name, "Prop", 500.0));
        game.attach(rider, horse).unwrap();
        game.set_view(player, View::at([0.0; 3]).target(rider)).unwrap();
        assert_eq!(game.next_scope(), ["rider", "horse"]);
    });
}

#[test]
fn a_dependent_is_in_scope_by_itself_or_through_any_number_of_links() {
    on_each_driver("", |game| {
        let [first, second, third] = [("first", 0.0), ("second", 1000.0), ("third", 2000.0)]
            .map(|(name, x)| game.add_at(name, "Prop", x));
        game.add_dependency(second, first, Order::After).unwrap();
        game.add_dependency(third, second, Order::After).unwrap();
        assert_eq!(game.next_scope(), ["first", "second", "third"]);
        game.look_from(1000.0);
        assert_eq!(game.next_scope(), ["second", "third"]);
        game.remove_dependency(third, second).unwrap();
        assert_eq!(game.next_scope(), ["second"]);
    });
}

#[test]
fn a_subobject_beyond_its_own_range_is_despawned_or_kept_as_its_root_would_be() {
    for (class, is_kept) in [("Prop", false), ("Tower", true)] {
        on_each_driver("", |game| {
            let wearer = game.add("wearer", class);
            let ring = game.add_with("ring", "Ring", |ring| ring.parent(wearer));
            assert_eq!(game.step(), ["spawn wearer", "spawn ring"]);
            game.look_from(50.0);
            assert_eq!(game.step(), if is_kept { vec![] } else { vec!["despawn ring"] });
            assert_eq!(game.holds(game.player, ring), Ok(is_kept));
            game.look_from(0.0);
            assert_eq!(game.step(), if is_kept { vec![] } else { vec!["spawn ring"] });
        });
    }
}
