//! On which ticks each node offers an update.

use repgraph::{RepGraphControl, Stage, View};

use crate::game::{Game, sorted};

fn paced_by(kind: &str, settings: &str) -> Game {
    Game::graph(
        r#""Pawn": (relevance: Always)"#,
        &format!(
            r#"nodes: {{"it": (kind: "{kind}", settings: ({settings}))}},
            classes: {{"Pawn": (route: ["it"])}}"#
        ),
    )
}

#[test]
fn the_default_graph_holds_nothing_back() {
    let classes = r#""Pawn": (), "Score": (relevance: Always), "Bag": (relevance: OwnerOnly)"#;
    let mut game = Game::graph(classes, "");
    let player = game.player;
    let all = ["Pawn", "Score", "Bag"]
        .map(|class| game.add_with(class, |new| new.at([5000.0; 3]).owner(player)));
    assert_eq!(game.timeline(&all, 4), ["SUUU"; 3]);
}

#[test]
fn buckets_offer_one_bucket_a_tick() {
    let mut game = paced_by("FrequencyBuckets", "");
    let pawns = game.add_many::<4>("Pawn", 0.0);
    assert_eq!(game.timeline(&pawns, 7), ["S.U..U.", "S..U..U", "SU..U..", "S.U..U."]);
}

#[test]
fn buckets_rise_with_the_number_of_objects() {
    let mut game = paced_by("FrequencyBuckets", "buckets: 1, thresholds: [(3, 2), (4, 4)]");
    let first = game.add("Pawn", 0.0);
    for updates in [8, 4, 2, 2] {
        game.add("Pawn", 0.0);
        game.step();
        assert_eq!(game.timeline(&[first], 8)[0].matches('U').count(), updates);
    }
}

#[test]
fn buckets_stay_even_as_objects_go() {
    let mut game = paced_by("FrequencyBuckets", "");
    let mut pawns = game.add_many::<90>("Pawn", 0.0).to_vec();
    for one_bucket in (0..90).step_by(3).rev() {
        game.destroy(pawns.remove(one_bucket)).unwrap();
    }
    game.step();
    assert_eq!([(); 3].map(|()| game.change(&pawns).len()), [20; 3]);
}

#[test]
fn targets_and_forced_objects_need_no_turn() {
    let mut game = paced_by("FrequencyBuckets", "buckets: 100");
    let [target, forced] = game.add_many("Pawn", 0.0);
    game.look(View::at([0.0; 3]).target(target));
    assert_eq!(game.timeline(&[target, forced], 3), ["SUU", "S.."]);
    game.force_update(forced).unwrap();
    assert_eq!(game.timeline(&[forced], 2), ["U."]);
}

#[test]
fn the_limiter_offers_two_in_turn_and_a_connections_own_every_second_tick() {
    let mut game = paced_by("FrequencyLimiter", "");
    let (states, player) = (game.add_many::<8>("Pawn", 0.0), game.player);
    game.set_owner(states[0], Some(player)).unwrap();
    let expected = [
        "SU.U.U.U", "S..U...U", "S...U...", "S...U...", "SU...U..", "SU...U..", "S.U...U.",
        "S.U...U.",
    ];
    assert_eq!(game.timeline(&states, 8), expected);
}

fn period_at(game: &mut Game, [x, y]: [f32; 2]) -> Option<usize> {
    let pawn = game.add_with("Pawn", |pawn| pawn.at([x, y, 0.0]));
    game.timeline(&[pawn], 24)[0].find('U')
}

#[test]
fn spatial_frequency_goes_by_zone_and_distance() {
    let mut game = paced_by("DynamicSpatialFrequency", "");
    for (position, period) in [
        ([0.0, 0.0], 1),
        ([1000.0, 0.0], 1),
        ([15_000.0, 0.0], 4),
        ([30_000.0, 29_000.0], 4), // A cosine of 0.719: ahead.
        ([30_000.0, 30_000.0], 8), // 0.707: to the side.
        ([1.0, 900.0], 2),
        ([1.0, 8000.0], 5),
        ([0.0, 900.0], 4), // 0: behind.
        ([-8000.0, 0.0], 8),
        ([-1e6, 0.0], 12),
    ] {
        assert_eq!(period_at(&mut game, position), Some(period), "{position:?}");
    }
}

#[test]
fn spatial_frequency_takes_the_fastest_view_and_its_own_zones() {
    let zones = "near_distance: 0, far_distance: 100, zones: [
        (max_cosine: 0, period: (20, 20), fast_period: (1, 1)),
        (max_cosine: 1, period: (1, 11), fast_period: (1, 1))]";
    let mut game = paced_by("DynamicSpatialFrequency", zones);
    assert_eq!(period_at(&mut game, [-50.0, 0.0]), Some(20));
    let player = game.player;
    game.set_view_slot(player, 1, Some(View::at([-20.0, 0.0, 0.0]))).unwrap();
    assert_eq!(period_at(&mut game, [-50.0, 0.0]), Some(4));
    let placeless = game.add_with("Pawn", |pawn| pawn);
    assert_eq!(game.timeline(&[placeless], 3), ["SUU"]);
}

#[test]
fn the_grid_paces_only_what_is_dynamic_now() {
    let mut game = Game::graph(
        r#""Rock": (mobility: Static), "Pawn": (), "Chest": (mobility: Dormancy)"#,
        r#"nodes: {"grid": (kind: "GridSpatialization2D", children: {
            "slow": (kind: "FrequencyBuckets", settings: (buckets: 100))})}"#,
    );
    let all @ [_, _, chest] = ["Rock", "Pawn", "Chest"].map(|class| game.add(class, 0.0));
    assert_eq!(game.timeline(&all, 3), ["SUU", "S..", "S.."]);
    assert_eq!(game.graph().unwrap().objects_in("slow"), Some(2));
    game.set_dormant(chest, true).unwrap();
    assert_eq!(game.graph().unwrap().objects_in("slow"), Some(1));
    assert_eq!(game.timeline(&[chest], 3), ["U.."]);
}

#[test]
fn the_dormancy_node_stops_at_the_last_state() {
    let mut game = paced_by("Dormancy", "");
    let door = game.add("Pawn", 0.0);
    assert_eq!(game.timeline(&[door], 2), ["SU"]);
    game.set_dormant(door, true).unwrap();
    assert_eq!(game.timeline(&[door], 3), ["U.."]);
    game.flush(door).unwrap();
    assert_eq!(game.timeline(&[door], 2), ["U."]);
    game.set_dormant(door, false).unwrap();
    assert_eq!(game.timeline(&[door], 2), ["UU"]);
}

#[test]
fn nested_pacers_whose_turns_never_meet_starve_nothing() {
    for inner in ["FrequencyBuckets", "FrequencyLimiter"] {
        let mut game = Game::graph(
            r#""Pawn": (relevance: Always)"#,
            &format!(
                r#"nodes: {{"outer": (kind: "FrequencyBuckets", children: {{
                    "other": (kind: "ActorList"), "inner": (kind: "{inner}")}})}},
                classes: {{"Pawn": (route: ["inner"])}}"#
            ),
        );
        // It shifts the others by one in the outer node alone.
        let shifter = game.add("Pawn", 0.0);
        game.set_route(shifter, &["other"]).unwrap();
        let pawns = game.add_many::<6>("Pawn", 0.0);
        game.timeline(&pawns, 4);
        for line in game.timeline(&pawns, 30) {
            assert_eq!(line.matches('U').count(), 10, "{inner}: {line}");
        }
    }
}

#[test]
fn what_no_node_gathers_goes_by_its_period_alone() {
    let mut game = Game::graph(
        r#""Pawn": (cull_distance: 100, period: 2)"#,
        r#"nodes: {"grid": (kind: "GridSpatialization2D", children: {
            "slow": (kind: "FrequencyBuckets", settings: (buckets: 100))})}"#,
    );
    let player = game.player;
    let owned = game.add_with("Pawn", |pawn| pawn.at([1e6; 3]).owner(player));
    assert_eq!(game.timeline(&[owned], 5), ["S.U.U"]);
}

#[test]
fn the_most_specific_period_wins() {
    let mut game = Game::graph(r#""Pawn": (period: 2)"#, "");
    let (pawns @ [_, own, personal], player) = (game.add_many("Pawn", 0.0), game.player);
    game.set_period(own, Some(3)).unwrap();
    game.set_period(personal, Some(3)).unwrap();
    game.set_period_for(personal, player, Some(1)).unwrap();
    assert_eq!(game.timeline(&pawns, 5), ["S.U.U", "S..U.", "SUUUU"]);
}

#[test]
fn the_limiter_staggers_the_owners_turns() {
    let mut game = paced_by("FrequencyLimiter", "count: 1, owner_period: 2");
    game.add_many::<50>("Pawn", 0.0);
    let owners = [game.player, game.join(0.0)];
    let states = owners.map(|owner| game.add_with("Pawn", |state| state.owner(owner)));
    game.step();
    for _ in 0..6 {
        game.change(&states);
        let is_served = |at: &usize| {
            let mut pending = game.stage(owners[*at], Stage::Pending).unwrap().into_iter();
            pending.all(|object| object != states[*at])
        };
        assert_eq!((0..2).filter(is_served).count(), 1);
    }
}

#[test]
fn a_turn_that_meets_no_drain_is_kept_under_every_pacing_node() {
    for (kind, settings) in [
        ("FrequencyBuckets", "buckets: 2"),
        ("FrequencyBuckets", "buckets: 1, thresholds: [(4, 2)], count: Gathered"),
        ("FrequencyLimiter", ""),
    ] {
        let mut game = paced_by(kind, settings);
        let pawns = game.add_many::<4>("Pawn", 0.0);
        game.step();
        for _ in 0..3 {
            for pawn in pawns {
                game.mark_dirty(pawn).unwrap();
            }
            game.tick();
            assert_eq!(sorted(game.order(&pawns)), pawns, "{kind}");
        }
    }
}

#[test]
fn gathered_thresholds_count_what_is_near_each_connection() {
    let mut game = Game::graph(
        r#""Pawn": (cull_distance: 100, linger: 0)"#,
        r#"nodes: {"grid": (kind: "GridSpatialization2D", children: {"pace": (
            kind: "FrequencyBuckets", settings: (buckets: 1, thresholds: [(4, 4)], count: Gathered))})}"#,
    );
    game.add_many::<50>("Pawn", 9000.0);
    let [pawn, ..] = game.add_many::<3>("Pawn", 0.0);
    // A destruction record gives the connection a row that has no scope.
    let ruin = game.add_with("Pawn", |ruin| ruin.at([0.0; 3]).preplaced());
    game.destroy(ruin).unwrap();
    assert_eq!(game.timeline(&[pawn], 9), ["SUUUUUUUU"]);
    game.add("Pawn", 0.0);
    assert_eq!(game.timeline(&[pawn], 8)[0].matches('U').count(), 2);
}
