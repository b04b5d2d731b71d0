//! A kept copy stands where the client last saw its object, whatever that has done since.

use relevancy_core::{ObjectId, View};

use crate::stage::{NOTHING, Stage, on_each_driver};

const CLOSE: &str = "destruction_distance: 1000,";

/// A tower at the origin, which the player has seen and has left far behind.
fn keep_tower(game: &mut Stage) -> ObjectId {
    let tower = game.add("tower", "Tower");
    game.step();
    game.look_from(5000.0);
    assert_eq!(game.step(), NOTHING);
    tower
}

#[test]
fn a_copy_whose_object_has_moved_goes_once_its_place_is_in_range() {
    for moves_to_another_space in [false, true] {
        on_each_driver(CLOSE, |game| {
            let tower = keep_tower(game);
            if moves_to_another_space {
                game.set_space(tower, 1).unwrap();
            } else {
                game.set_position(tower, [-9000.0, 0.0, 0.0]).unwrap();
            }
            game.look_from(101.0);
            assert_eq!(game.step(), NOTHING);
            game.look_from(100.0);
            assert_eq!(game.step(), ["despawn tower"]);
        });
    }
}

#[test]
fn an_object_that_drives_out_of_range_is_despawned_with_its_subobjects() {
    on_each_driver(CLOSE, |game| {
        let tower = game.add_at("tower", "Tower", 90.0);
        game.add_part("flag", tower);
        game.step();
        game.set_position(tower, [110.0, 0.0, 0.0]).unwrap();
        assert_eq!(game.step(), ["despawn flag", "despawn tower"]);
    });
}

#[test]
fn a_copy_whose_object_is_met_elsewhere_is_only_updated() {
    on_each_driver(CLOSE, |game| {
        let tower = keep_tower(game);
        game.set_position(tower, [9000.0, 0.0, 0.0]).unwrap();
        game.step();
        game.look_from(9000.0);
        assert_eq!(game.step(), ["update tower since 1"]);
        game.look_from(0.0);
        assert_eq!(game.step(), NOTHING);
    });
}

#[test]
fn being_close_to_where_an_object_was_destroyed_tells_nothing_of_a_distant_copy() {
    on_each_driver(CLOSE, |game| {
        let tower = keep_tower(game);
        game.set_position(tower, [5500.0, 0.0, 0.0]).unwrap();
        game.step();
        game.destroy(tower).unwrap();
        assert_eq!(game.step(), NOTHING);
        game.look_from(1000.0);
        assert_eq!(game.step(), ["destroy tower"]);
    });
}

#[test]
fn what_is_destroyed_in_a_space_is_released_1800_ticks_after_the_last_view_left_it() {
    on_each_driver(CLOSE, |game| {
        let ([burnt, _], player) =
            (["burnt", "standing"].map(|name| game.add(name, "Tower")), game.player);
        game.step();
        game.set_view(player, View::at([0.0; 3]).space(1)).unwrap();
        game.step();
        game.destroy(burnt).unwrap();
        assert!((1..1800).all(|_| game.step().is_empty()));
        assert_eq!(game.step(), ["destroy burnt"]);
        assert_eq!(game.step(), NOTHING);
        assert_eq!(game.released_names(), ["burnt"]);
    });
}

#[test]
fn a_visit_to_a_space_starts_those_ticks_over() {
    on_each_driver(CLOSE, |game| {
        let (tower, player) = (keep_tower(game), game.player);
        game.destroy(tower).unwrap();
        for space in [1, 0, 1] {
            game.set_view(player, View::at([5000.0, 0.0, 0.0]).space(space)).unwrap();
            assert!((0..1800).all(|_| game.step().is_empty()));
        }
        assert_eq!(game.step(), ["destroy tower"]);
    });
}
