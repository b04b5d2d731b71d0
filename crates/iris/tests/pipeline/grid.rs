//! The grid filter.

use iris::{IrisControl, Shape, View};

use crate::game::{Game, cause};

fn grid(settings: &str) -> Game {
    Game::iris(
        r#""Pawn": (cull_distance: 100, linger: 0)"#,
        &format!(r#"filters: {{"Grid": (kind: "Grid", settings: ({settings}))}}"#),
    )
}

fn sees(game: &mut Game, position: [f32; 3]) -> bool {
    let pawn = game.add_with("Pawn", |pawn| pawn.at(position));
    game.next_scope().contains(&pawn)
}

#[test]
fn exact_mode_goes_by_distance_whatever_the_cells() {
    for settings in [
        "",
        "cell_size: (0.000001, 0.000001)",
        "cell_size: (7, 1000)",
        "cell_size: (1e15, 1e15)",
        "bounds: ((0, 0), (1, 1))",
    ] {
        let mut game = grid(settings);
        assert!(sees(&mut game, [-60.0, 0.0, 80.0]), "{settings}");
        assert!(!sees(&mut game, [-60.0, 1.0, 80.0]), "{settings}");
    }
}

#[test]
fn cells_mode_admits_a_square_that_touches_the_views_cell() {
    let mut game = grid("mode: Cells, cell_size: (1000, 500)");
    game.look(View::at([10.0, 10.0, 0.0]));
    for (position, admitted) in [
        ([1099.0, 599.0, 1e6], true),
        ([1100.0, 0.0, 0.0], false),
        ([0.0, 600.0, 0.0], false),
        ([-100.0, -100.0, 0.0], true),
        ([-101.0, 0.0, 0.0], false),
    ] {
        assert_eq!(sees(&mut game, position), admitted, "{position:?}");
    }
    let elsewhere = game.add_with("Pawn", |pawn| pawn.at([0.0; 3]).space(1));
    let nowhere = game.add_with("Pawn", |pawn| pawn);
    assert!(game.next_scope().iter().all(|object| ![elsewhere, nowhere].contains(object)));
}

#[test]
fn cells_mode_follows_overrides_and_the_views_scale() {
    let mut game = grid("mode: Cells, cell_size: (1000, 1000)");
    let ([own, personal, plain], player) = (game.add_many("Pawn", 5000.0), game.player);
    game.set_cull_distance(own, Some(4001.0)).unwrap();
    game.set_cull_distance_for(personal, player, Some(4001.0)).unwrap();
    assert_eq!(game.next_scope(), [own, personal]);
    game.look(View::at([0.0; 3]).scale(41.0));
    assert_eq!(game.next_scope(), [own, personal, plain]);
}

#[test]
fn cells_mode_adds_the_radius_and_tests_a_shaped_view_exactly() {
    let mut game = grid("mode: Cells, cell_size: (1000, 1000)");
    let [near, large, small] = [50.0, 1500.0, 1500.0].map(|x| game.add("Pawn", x));
    game.set_radius(large, Some(401.0)).unwrap();
    game.set_radius(small, Some(399.0)).unwrap();
    assert_eq!(game.next_scope(), [near, large]);

    game.look(View::at([0.0; 3]).shape(Shape::Box { half_extents: [49.0; 3] }));
    for _ in 0..3 {
        game.tick();
    }
    assert_eq!(game.next_scope(), []);
}

#[test]
fn a_cell_counts_for_some_ticks_after_the_view_has_left() {
    for (setting, ticks) in [("", 2), ("view_cell_ticks: 0", 0), ("view_cell_ticks: 5", 5)] {
        let mut game = grid(&format!("mode: Cells, {setting}"));
        let pawn = game.add("Pawn", 10_000.0);
        assert_eq!(game.next_scope(), [pawn]);
        game.look(View::at([90_000.0, 0.0, 0.0]));
        assert_eq!(game.stays_for(pawn), ticks);
    }
}

#[test]
fn cells_mode_clamps_to_its_bounds() {
    let mut game = grid("mode: Cells, cell_size: (1000, 1000), bounds: ((0, 0), (4500, 4500))");
    assert!(sees(&mut game, [-1e6, 0.0, 0.0]));
    assert!(!sees(&mut game, [1e6, 0.0, 0.0]));
    game.look(View::at([2e6, 0.0, 0.0]));
    assert!(sees(&mut game, [4000.0, 0.0, 0.0]));
}

#[test]
fn a_cull_distance_above_the_maximum_is_refused() {
    let mut game = grid("max_cull_distance: 200");
    let (pawn, player) = (game.add("Pawn", 150.0), game.player);
    let giant = game.object("Pawn").at([0.0; 3]).cull_distance(201.0);
    assert_eq!(
        cause(game.spawn(giant)),
        r#"the filter "Grid" refuses the object: a cull distance of 201 is above its `max_cull_distance` of 200"#
    );
    assert!(game.set_cull_distance(pawn, Some(201.0)).is_err());
    assert!(game.set_cull_distance_for(pawn, player, Some(f32::INFINITY)).is_err());
    assert!(game.set_profile(pawn, Some("LongRange")).is_err());
    assert_eq!(game.next_scope(), []);
    game.set_cull_distance(pawn, Some(200.0)).unwrap();
    assert_eq!(game.next_scope(), [pawn]);
}

#[test]
fn new_filters_must_accept_every_distance_that_an_object_has_or_falls_back_on() {
    let mut game = grid("max_cull_distance: 200");
    let (pawn, player) = (game.add("Pawn", 0.0), game.player);
    game.set_filters(pawn, &[]).unwrap();
    game.set_cull_distance_for(pawn, player, Some(500.0)).unwrap();
    assert!(cause(game.set_filters(pawn, &["Grid"])).contains("500 is above"));
    assert_eq!(game.filters_of(pawn).unwrap(), [""; 0]);

    game.set_cull_distance_for(pawn, player, None).unwrap();
    game.set_filters(pawn, &["Grid"]).unwrap();
    game.set_cull_distance(pawn, Some(10.0)).unwrap();
    assert!(cause(game.set_profile(pawn, Some("LongRange"))).contains("30000 is above"));
}

#[test]
fn a_profile_gives_a_cull_distance_and_a_linger() {
    for (profile, distance, linger) in [
        ("Default", 15_000.0, 4),
        ("LongRange", 30_000.0, 8),
        ("ShortRange", 5000.0, 2),
        ("VeryLongRange", 50_000.0, 16),
        ("Own", 77.0, 6),
    ] {
        let mut game = grid(r#"profiles: {"Own": (cull_distance: 77, linger: 6)}"#);
        let pawn = game.add("Pawn", distance);
        game.set_profile(pawn, Some(profile)).unwrap();
        assert_eq!(game.next_scope(), [pawn], "{profile}");
        game.move_to(pawn, distance + 1.0);
        assert_eq!(game.stays_for(pawn), linger, "{profile}");

        game.set_profile(pawn, None).unwrap();
        assert_eq!(game.world().object(pawn).unwrap().cull_distance(), 100.0);
    }
}

#[test]
fn an_objects_own_cull_distance_beats_its_profile() {
    let mut game = grid("");
    let pawn = game.add_with("Pawn", |pawn| pawn.at([20.0, 0.0, 0.0]).cull_distance(10.0));
    game.set_profile(pawn, Some("LongRange")).unwrap();
    assert_eq!(game.next_scope(), []);
    game.set_cull_distance(pawn, None).unwrap();
    assert_eq!(game.next_scope(), [pawn]);
}

#[test]
fn positions_are_pulled_for_changed_objects_only() {
    let mut game = grid("");
    let [moved, broken, _still] = game.add_many("Pawn", 500.0);
    game.step();
    game.mark_dirty(moved).unwrap();
    game.mark_dirty(broken).unwrap();
    let mut asked = Vec::new();
    let refused = game.tick_with_positions(|object| {
        asked.push(object.id());
        Some([if object.id() == moved { 5.0 } else { f32::NAN }, 0.0, 0.0])
    });
    assert_eq!(asked, [moved, broken]);
    assert_eq!(refused, [(broken, iris::Error::NotFinite("position"))]);
    assert_eq!(game.scope_of(game.player), [moved]);
}
