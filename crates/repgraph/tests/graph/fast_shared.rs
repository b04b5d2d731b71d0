//! The fast shared path.

use repgraph::{ItemKind, RepGraphControl, View};

use crate::game::{Game, sorted};

const CLASSES: &str = r#""Pawn": (cull_distance: 1000, period: 4), "Crate": (period: 4)"#;
const OPT_IN: &str = r#"classes: {"Pawn": (fast_shared: true)}"#;

fn under(kind: &str, settings: &str) -> Game {
    let nodes = format!(
        r#"nodes: {{"grid": (kind: "GridSpatialization2D", children: {{
            "pace": (kind: "{kind}", settings: ({settings}))}})}}"#
    );
    Game::graph(r#""Pawn": ()"#, &format!("{nodes}, {OPT_IN}"))
}

#[test]
fn it_fills_the_ticks_between_updates_for_classes_that_opt_in() {
    let mut game = Game::graph(CLASSES, OPT_IN);
    let objects = ["Pawn", "Crate"].map(|class| game.add(class, 10.0));
    assert_eq!(game.timeline(&objects, 9), ["SfffUfffU", "S...U...U"]);
}

#[test]
fn one_change_is_shared_once_and_still_sent_in_full() {
    let mut game = Game::graph(CLASSES, OPT_IN);
    let pawn = game.add("Pawn", 10.0);
    game.step();
    game.mark_dirty(pawn).unwrap();
    let kinds = [(); 5].map(|()| game.step().first().map(|item| item.kind.name()));
    assert_eq!(kinds, [Some("fast_shared"), None, None, Some("update"), None]);
}

#[test]
fn it_is_for_what_is_ahead_or_close() {
    let mut game = Game::graph(CLASSES, OPT_IN);
    let pawns = [1000.0, -316.0, -317.0].map(|x| game.add("Pawn", x));
    assert_eq!(game.timeline(&pawns, 2), ["Sf", "Sf", "S."]);

    let mut game = Game::graph(CLASSES, &format!("{OPT_IN}, fast_shared: (distance_share: 0.25)"));
    let pawns = [-500.0, -501.0].map(|x| game.add("Pawn", x));
    assert_eq!(game.timeline(&pawns, 2), ["Sf", "S."]);
}

#[test]
fn close_goes_by_the_cull_distance_that_the_view_has() {
    let mut game = Game::graph(CLASSES, OPT_IN);
    let (pawns @ [_, personal], player) = (game.add_many("Pawn", -600.0), game.player);
    game.set_cull_distance_for(personal, player, Some(2000.0)).unwrap();
    assert_eq!(game.timeline(&pawns, 2), ["S.", "Sf"]);
    game.look(View::at([0.0; 3]).scale(2.0));
    assert_eq!(game.timeline(&pawns, 1), ["f", "f"]);
}

#[test]
fn it_has_its_own_budget_and_serves_all_in_turn() {
    for (setting, each_tick) in [("", 26), ("budget: 20", 2), ("budget: 0", 0)] {
        let section = format!("{OPT_IN}, fast_shared: ({setting})");
        let mut game = Game::graph(r#""Pawn": (period: 1000)"#, &section);
        let pawns = game.add_many::<40>("Pawn", 10.0);
        game.step();
        game.room_for(0);
        let items = game.change(&pawns);
        assert_eq!(items.len(), each_tick);
        assert!(items.iter().all(|item| item.kind == ItemKind::FastShared));
        if each_tick == 2 {
            assert!(game.timeline(&pawns, 20).iter().all(|line| line.matches('f').count() == 1));
        }
    }
}

#[test]
fn the_payloads_that_a_tick_needs_are_listed_once() {
    let mut game = Game::graph(CLASSES, OPT_IN);
    let [both, ahead, behind] = [10.0, 900.0, -900.0].map(|x| game.add("Pawn", x));
    game.join(0.0);
    game.step();
    [both, ahead, behind].into_iter().for_each(|pawn| game.mark_dirty(pawn).unwrap());
    game.tick();
    assert_eq!(sorted(game.fast_shared()), [both, ahead]);
}

#[test]
fn buckets_share_on_every_nth_tick() {
    for (every, line) in [(1, "SffffUfffffU"), (2, "Sf.f.U.f.f.U"), (0, "S....U.....U")] {
        let mut game =
            under("FrequencyBuckets", &format!("buckets: 6, fast_shared_every: {every}"));
        let pawn = game.add("Pawn", 10.0);
        assert_eq!(game.timeline(&[pawn], 12), [line]);
    }
}

#[test]
fn spatial_frequency_has_a_period_for_each_path() {
    let mut game = under("DynamicSpatialFrequency", "");
    let pawns = [15_000.0, -1000.0].map(|x| game.add("Pawn", x));
    assert_eq!(game.timeline(&pawns, 9), ["S.f.U.f.U"; 2]);
}

#[test]
fn one_object_can_opt_in_or_out() {
    let mut game = Game::graph(CLASSES, OPT_IN);
    let objects @ [pawn, barrel] = ["Pawn", "Crate"].map(|class| game.add(class, 10.0));
    game.set_fast_shared(pawn, false).unwrap();
    game.set_fast_shared(barrel, true).unwrap();
    assert_eq!(game.timeline(&objects, 5), ["S...U", "SfffU"]);
}

#[test]
fn a_fast_turn_that_meets_no_drain_is_kept() {
    let mut game = under("FrequencyBuckets", "buckets: 100, fast_shared_every: 2");
    let pawn = game.add("Pawn", 10.0);
    game.step();
    for _ in 0..3 {
        game.mark_dirty(pawn).unwrap();
        assert!(game.tick().is_multiple_of(2));
        assert_eq!(game.timeline(&[pawn], 1), ["f"]);
    }
}
