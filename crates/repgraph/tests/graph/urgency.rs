//! The score, each term measured against a class's bias.

use repgraph::{ObjectId, RepGraphControl};

use crate::game::{Game, cause};

/// Brackets the score that `prepare` leaves its object with, between two rulers whose score is
/// their bias plus 1.
#[track_caller]
fn assert_score(
    score: f32,
    pawn: &str,
    section: &str,
    prepare: impl FnOnce(&mut Game) -> ObjectId,
) {
    let ruler = |offset: f32| format!("(bias: {}, starvation_scale: 0)", score + offset - 1.0);
    let mut game = Game::graph(
        r#""Pawn": (cull_distance: inf), "Low": (relevance: Always), "High": (relevance: Always)"#,
        &format!(
            r#"classes: {{"Pawn": ({pawn}), "Low": {}, "High": {}}}, {section}"#,
            ruler(-0.001),
            ruler(0.001)
        ),
    );
    let [high, low] = ["High", "Low"].map(|class| game.add_with(class, |ruler| ruler));
    let pawn = prepare(&mut game);
    assert_eq!(game.order(&[high, low]), [low, pawn, high], "score {score}");
}

/// An object at `x` whose update will have waited for some ticks.
fn waiting(x: f32, ticks: usize) -> impl FnOnce(&mut Game) -> ObjectId {
    move |game| {
        let pawn = game.add("Pawn", x);
        game.step();
        game.mark_dirty(pawn).unwrap();
        (1..ticks).for_each(|_| _ = game.tick());
        pawn
    }
}

#[test]
fn distance_counts_by_its_square_up_to_the_maximum() {
    assert_score(0.95, "", "", waiting(0.0, 1));
    assert_score(1.2, "", "", waiting(30_000.0, 1));
    assert_score(1.95, "", "", waiting(1e6, 1));
    assert_score(1.2, "", "max_distance: 100", waiting(50.0, 1));
    assert_score(3.95, "distance_scale: 4, bias: 2", "", waiting(30_000.0, 1));
}

#[test]
fn an_object_without_a_position_has_no_distance_term() {
    assert_score(0.95, r#"route: ["always"]"#, "", |game| {
        game.look(repgraph::View::at([1e6; 3]));
        let pawn = game.add_with("Pawn", |pawn| pawn);
        game.step();
        game.mark_dirty(pawn).map(|()| pawn).unwrap()
    });
}

#[test]
fn waiting_counts_on_past_the_horizon() {
    assert_score(0.5, "", "", waiting(0.0, 10));
    assert_score(-2.0, "", "", waiting(0.0, 60));
    assert_score(0.0, "", "horizon: 10", waiting(0.0, 10));
    assert_score(-0.5, "starvation_scale: 3", "", waiting(0.0, 10));
}

#[test]
fn priority_multiplies_the_starvation_scale() {
    assert_score(-2.0, "starvation_scale: 3", "", |game| {
        let pawn = waiting(0.0, 10)(game);
        game.set_priority(pawn, Some(2.0)).map(|()| pawn).unwrap()
    });
}

#[test]
fn the_last_update_before_dormancy_goes_sooner() {
    assert_score(-0.55, "", "", |game| {
        let pawn = waiting(0.0, 1)(game);
        game.set_dormant(pawn, true).map(|()| pawn).unwrap()
    });
}

#[test]
fn near_objects_cannot_starve_a_far_one() {
    let mut game = Game::graph(r#""Pawn": (cull_distance: inf)"#, "");
    let pawns = [1e6, 0.0, 0.0].map(|x| game.add("Pawn", x));
    game.step();
    game.room_for(1);
    let far = &game.timeline(&pawns, 100)[0];
    assert!((20..24).contains(&far.find('U').unwrap()) && far.matches('U').count() == 4, "{far}");
}

#[test]
fn an_objects_own_terms_replace_those_of_its_class() {
    let with_terms = |bias, distance_scale, starvation_scale| {
        move |game: &mut Game| {
            let pawn = waiting(30_000.0, 1)(game);
            game.set_bias(pawn, Some(99.0)).unwrap();
            game.set_bias(pawn, bias).unwrap();
            game.set_distance_scale(pawn, distance_scale).unwrap();
            game.set_starvation_scale(pawn, starvation_scale).unwrap();
            pawn
        }
    };
    assert_score(3.2, "bias: 2", "", with_terms(None, None, None));
    assert_score(6.2, "bias: 2", "", with_terms(Some(5.0), None, None));
    assert_score(1.95, "", "", with_terms(None, Some(4.0), None));
    assert_score(0.75, "", "", with_terms(None, None, Some(10.0)));
}

#[test]
fn a_term_out_of_range_is_refused_and_changes_nothing() {
    let mut game = Game::graph(r#""Pawn": ()"#, "");
    let pawn = game.add("Pawn", 0.0);
    let before = game.graph_settings_of(pawn);
    assert!(cause(game.set_distance_scale(pawn, Some(-1.0))).contains("at least 0"));
    assert!(cause(game.set_bias(pawn, Some(f32::NAN))).contains("finite"));
    assert_eq!(game.graph_settings_of(pawn), before);
}
