//! The leave margin and the linger, which keep an object from flickering at the edge of range.

use relevancy_core::{Audience, View};

use crate::stage::{NOTHING, Stage, on_each_driver};

/// The number of objects in the player's scope after each of the next four ticks.
fn next_sizes(game: &mut Stage) -> [usize; 4] {
    [(); 4].map(|()| game.next_scope().len())
}

#[test]
fn an_object_stays_for_its_linger_and_a_return_starts_that_over() {
    on_each_driver("", |game| {
        game.add("walker", "Walker");
        for x in [0.0, 500.0, 500.0, 0.0] {
            game.look_from(x);
            assert_eq!(game.next_scope(), ["walker"]);
        }
        game.look_from(500.0);
        assert_eq!(next_sizes(game), [1, 1, 0, 0]);
    });
}

#[test]
fn the_margin_keeps_an_object_in_range_and_brings_none_in() {
    on_each_driver("", |game| {
        game.add("walker", "Walker");
        for (x, sizes) in [(101.0, [0; 4]), (100.0, [1; 4]), (120.0, [1; 4]), (121.0, [1, 1, 0, 0])]
        {
            game.look_from(x);
            assert_eq!(next_sizes(game), sizes, "from {x}");
        }
    });
}

#[test]
fn a_linger_follows_its_object_from_page_to_page() {
    on_each_driver("", |game| {
        let walker = game.add("walker", "Walker");
        game.tick();
        let sizes = [1e3, 1e4, 1e5].map(|x| {
            game.set_position(walker, [x, 0.0, 0.0]).unwrap();
            game.next_scope().len()
        });
        assert_eq!(sizes, [1, 1, 0]);
    });
}

#[test]
fn a_ban_ends_a_linger_for_good() {
    on_each_driver("", |game| {
        let walker = game.add("walker", "Walker");
        game.tick();
        game.look_from(500.0);
        game.set_audience(walker, Audience::Owner).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        game.set_audience(walker, Audience::Everyone).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
    });
}

#[test]
fn nothing_lingers_in_a_space_without_a_view() {
    on_each_driver("", |game| {
        let player = game.player;
        game.add("walker", "Walker");
        assert_eq!(game.next_scope(), ["walker"]);
        game.set_view(player, View::at([0.0; 3]).space(1)).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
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
