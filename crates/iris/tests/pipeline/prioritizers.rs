//! Priorities, measured by how long an update takes to reach the threshold.

use iris::{IrisControl, Object, View};

use crate::game::Game;

/// At this threshold, a priority of 0.2 takes 300 ticks.
const THRESHOLD: f32 = 60.0;

fn scored_by(kind: &str, settings: &str, threshold: f32) -> Game {
    Game::iris(
        r#""Pawn": (cull_distance: inf)"#,
        &format!(
            r#"prioritizers: {{"It": (kind: "{kind}", settings: ({settings}))}},
            classes: {{"Pawn": (prioritizer: "It")}}, send_threshold: {threshold}"#
        ),
    )
}

#[track_caller]
fn assert_priority(game: &mut Game, edit: impl FnOnce(Object) -> Object, priority: f32) {
    let pawn = game.add_with("Pawn", edit);
    game.step();
    game.mark_dirty(pawn).unwrap();
    let ticks = (1..2000).find(|_| game.step().iter().any(|item| item.object == pawn));
    assert_eq!(ticks, Some((THRESHOLD / priority).round() as usize), "priority {priority}");
    game.destroy(pawn).unwrap();
}

#[track_caller]
fn assert_priorities(game: &mut Game, expected: &[([f32; 2], f32)]) {
    for &([x, y], priority) in expected {
        assert_priority(game, |pawn| pawn.at([x, y, 0.0]), priority);
    }
}

#[test]
fn static_is_the_same_everywhere() {
    let mut game = scored_by("Static", "", THRESHOLD);
    assert_priorities(&mut game, &[([0.0, 0.0], 1.0), ([1e6, 0.0], 1.0)]);
    assert_priorities(&mut scored_by("Static", "priority: 3", THRESHOLD), &[([0.0, 0.0], 3.0)]);
}

#[test]
fn sphere_falls_linearly_between_its_radii() {
    assert_priorities(
        &mut scored_by("Sphere", "", THRESHOLD),
        &[
            ([0.0, 0.0], 1.0),
            ([-2000.0, 0.0], 1.0),
            ([0.0, 6000.0], 0.6),
            ([10_000.0, 0.0], 0.2),
            ([10_001.0, 0.0], 0.1),
        ],
    );
    let settings = "inner_radius: 10, outer_radius: 20, inner_priority: 6, outer_priority: 2, outside_priority: 1";
    assert_priorities(
        &mut scored_by("Sphere", settings, THRESHOLD),
        &[([10.0, 0.0], 6.0), ([15.0, 0.0], 4.0), ([20.0, 0.0], 2.0), ([21.0, 0.0], 1.0)],
    );
}

#[test]
fn the_highest_of_several_views_in_the_objects_space_counts() {
    let mut game = scored_by("Sphere", "", THRESHOLD);
    let player = game.player;
    game.set_view_slot(player, 1, Some(View::at([15_000.0, 0.0, 0.0]))).unwrap();
    game.set_view_slot(player, 2, Some(View::at([9000.0, 0.0, 0.0]).space(1))).unwrap();
    assert_priorities(&mut game, &[([9000.0, 0.0], 0.6)]);
}

#[test]
fn the_owner_is_boosted_by_two() {
    let mut game = scored_by("SphereWithOwnerBoost", "", THRESHOLD);
    let (player, other) = (game.player, game.join(0.0));
    assert_priority(&mut game, |pawn| pawn.at([0.0; 3]).owner(player), 3.0);
    assert_priority(&mut game, |pawn| pawn.at([8000.0, 0.0, 0.0]).owner(player), 2.4);
    assert_priority(&mut game, |pawn| pawn.at([0.0; 3]).owner(other), 1.0);
}

#[test]
fn field_of_view_takes_its_highest_shape() {
    assert_priorities(
        &mut scored_by("FieldOfView", "", THRESHOLD),
        &[
            ([-3000.0, 0.0], 1.0),     // The inner sphere.
            ([-3001.0, 0.0], 0.2),     // The outer one.
            ([-10_001.0, 0.0], 0.1),   // Behind both.
            ([11_040.0, 3220.0], 0.6), // Halfway along the cone, 16° off its axis.
            ([19_200.0, 5600.0], 0.2), // Its end.
            ([12_000.0, 5000.0], 0.1), // 22.6° off.
            ([19_000.0, 100.0], 1.0),  // The edge of the line of sight.
            ([20_101.0, 0.0], 0.1),    // Past its end.
        ],
    );
}

#[test]
fn field_of_view_follows_the_view() {
    let mut game = scored_by("FieldOfView", "", THRESHOLD);
    game.look(View::at([0.0; 3]).facing([0.0, 5.0, 0.0]).fov(120.0));
    assert_priorities(&mut game, &[([9200.0, 6900.0], 0.6), ([11_500.0, 0.0], 0.1)]);
    game.look(View::at([0.0; 3]));
    assert_priorities(&mut game, &[([9000.0, 0.0], 0.2)]);
}

#[test]
fn a_fifth_means_every_fifth_tick_and_a_spawn_goes_at_once() {
    let mut game = scored_by("Sphere", "", 1.0);
    let [fifth, doubled] = game.add_many("Pawn", 10_000.0);
    game.set_priority(doubled, Some(2.5)).unwrap();
    assert_eq!(game.timeline(&[fifth, doubled], 11), ["S....U....U", "S.U.U.U.U.U"]);
}

#[test]
fn targets_and_forced_objects_skip_the_threshold() {
    let mut game = scored_by("Static", "", THRESHOLD);
    let [target, forced] = game.add_many("Pawn", 0.0);
    game.look(View::at([0.0; 3]).target(target));
    assert_eq!(game.timeline(&[target, forced], 3), ["SUU", "S.."]);
    game.force_update(forced).unwrap();
    assert_eq!(game.timeline(&[forced], 2), ["U."]);
}

#[test]
fn without_a_threshold_priority_only_orders() {
    let mut game = scored_by("Sphere", "", 0.0);
    let [far, near, middle] = [50_000.0, 0.0, 6000.0].map(|x| game.add("Pawn", x));
    game.step();
    assert_eq!(game.order(&[far, near, middle]), [near, middle, far]);
}

#[test]
fn priority_adds_up_until_the_update_is_sent() {
    let mut game = scored_by("Static", "", 0.0);
    let [high, low] = game.add_many("Pawn", 0.0);
    game.set_priority(low, Some(0.3)).unwrap();
    game.step();
    game.room_for(1);
    assert_eq!(game.timeline(&[high, low], 8), ["UUU.UUU.", "...U...U"]);
}

#[test]
fn a_spawn_starts_from_one_plus_its_priority() {
    let mut game = scored_by("Static", "", 0.0);
    let [above, below] = game.add_many("Pawn", 0.0);
    game.step();
    let new = game.add("Pawn", 0.0);
    for (object, priority) in [(above, 1.51), (new, 0.5), (below, 1.49)] {
        game.set_priority(object, Some(priority)).unwrap();
    }
    assert_eq!(game.order(&[above, below]), [above, new, below]);
}

#[test]
fn the_count_limiter_serves_two_in_turn_and_the_owner_beside_them() {
    let mut game = scored_by("CountLimiter", "", 0.0);
    let (states, player) = (game.add_many::<6>("Pawn", 0.0), game.player);
    game.set_owner(states[5], Some(player)).unwrap();
    let sent = game.timeline(&states, 51);
    assert_eq!(sent[5], format!("S{}", "U".repeat(50)));
    for tick in 1..51 {
        assert_eq!(sent[..5].iter().filter(|line| &line[tick..=tick] == "U").count(), 2);
    }
    assert!(sent.iter().all(|line| !line.contains("...")), "{sent:?}");
}

#[test]
fn the_count_limiter_has_two_orders() {
    for (order, old_wait_wins) in [("InTurn", false), ("LongestWaiting", true)] {
        let mut game = scored_by("CountLimiter", &format!("count: 1, order: {order}"), 0.0);
        let [blocker, idle, waiting] = game.add_many("Pawn", 0.0);
        game.step();
        assert_eq!(game.order(&[waiting]), [waiting]);
        assert_eq!(game.order(&[blocker, waiting]), [blocker]);
        assert_eq!(game.order(&[idle]), [if old_wait_wins { waiting } else { idle }]);
    }
}

#[test]
fn one_object_can_be_given_another_prioritizer() {
    let mut game = scored_by("Sphere", "", 1.0);
    let [plain, chosen] = game.add_many("Pawn", 10_000.0);
    game.set_prioritizer(chosen, "Static").unwrap();
    assert_eq!(game.timeline(&[plain, chosen], 6), ["S....U", "SUUUUU"]);
}

#[test]
fn a_round_robin_gives_turns_to_objects_that_have_not_changed() {
    let mut game = scored_by("CountLimiter", "count: 1, order: RoundRobin", 0.0);
    let [busy, ..] = game.add_many::<4>("Pawn", 0.0);
    game.step();
    assert_eq!(game.timeline(&[busy], 12)[0].matches('U').count(), 3);
}

#[test]
fn a_round_robin_keeps_the_turns_that_meet_no_drain() {
    let mut game = scored_by("CountLimiter", "count: 1, order: RoundRobin", 0.0);
    let states = game.add_many::<2>("Pawn", 0.0);
    game.step();
    for state in states {
        game.mark_dirty(state).unwrap();
    }
    game.tick();
    assert_eq!(game.step().len(), 2);
}

#[test]
fn the_count_limiter_has_a_priority_for_the_owner() {
    let mut game = scored_by("CountLimiter", "priority: 2, owner_priority: 6", THRESHOLD);
    let player = game.player;
    assert_priority(&mut game, |pawn| pawn.at([0.0; 3]), 2.0);
    assert_priority(&mut game, |pawn| pawn.at([0.0; 3]).owner(player), 6.0);
}
