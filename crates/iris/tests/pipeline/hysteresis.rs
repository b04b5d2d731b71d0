//! Lingering, as the `iris` section tunes it.

use std::collections::BTreeSet;

use iris::{Audience, IrisControl, View};

use crate::game::Game;

const PAWN: &str = r#""Pawn": (linger: 3)"#;

fn linger(mut game: Game) -> usize {
    let pawn = game.add("Pawn", 0.0);
    game.step();
    game.move_to(pawn, 1e6);
    game.stays_for(pawn)
}

fn with_profile(profile: &str, hysteresis: &str) -> Game {
    let classes = format!(r#"classes: {{"Pawn": (profile: "{profile}")}}"#);
    Game::iris(PAWN, &format!("{classes}, hysteresis: ({hysteresis})"))
}

#[test]
fn the_shipped_profiles_replace_the_classs_linger() {
    assert_eq!(linger(Game::iris(PAWN, "")), 3);
    for (profile, ticks) in [("Default", 4), ("Important", 8), ("Decoration", 2), ("Pawn", 30)] {
        assert_eq!(linger(with_profile(profile, "")), ticks, "{profile}");
    }
}

#[test]
fn the_larger_of_two_lingers_with_one_name_wins() {
    assert_eq!(linger(with_profile("LongRange", r#"profiles: {"LongRange": 5}"#)), 8);
    assert_eq!(linger(with_profile("LongRange", r#"profiles: {"LongRange": 11}"#)), 11);
}

#[test]
fn it_can_be_switched_off() {
    assert_eq!(linger(Game::iris(PAWN, "hysteresis: (enabled: false)")), 0);
    assert_eq!(linger(with_profile("Pawn", "enabled: false")), 0);
    assert_eq!(linger(with_profile("LongRange", "enabled: false")), 0);
}

#[test]
fn a_throttle_adds_less_than_itself() {
    let lingers = (0..8).map(|delay| {
        let mut game = Game::iris(PAWN, "hysteresis: (throttle: 4)");
        (0..delay).for_each(|_| drop(game.step()));
        linger(game)
    });
    assert_eq!(lingers.collect::<BTreeSet<_>>(), BTreeSet::from([3, 4, 5, 6]));
}

#[test]
fn only_what_a_filter_drops_lingers() {
    let mut game = Game::iris(PAWN, "");
    let ([forbidden, refiltered], player) = (game.add_many("Pawn", 0.0), game.player);
    let disowned = game.add_with("Pawn", |pawn| pawn.at([1e6, 0.0, 0.0]).owner(player));
    game.step();
    game.set_audience(forbidden, Audience::Owner).unwrap();
    game.set_owner(disowned, None).unwrap();
    game.set_filters(refiltered, &["Connection"]).unwrap();
    assert_eq!(game.next_scope(), [refiltered]);
    assert_eq!(game.stays_for(refiltered), 2);
}

#[test]
fn what_does_not_go_by_distance_lingers_in_any_space() {
    let mut game = Game::iris(PAWN, r#"classes: {"Pawn": (filters: ["Nop"])}"#);
    let pawn = game.add("Pawn", 0.0);
    game.look(View::at([0.0; 3]).space(1));
    game.step();
    game.set_filters(pawn, &["Connection"]).unwrap();
    assert_eq!(game.stays_for(pawn), 3);
}
