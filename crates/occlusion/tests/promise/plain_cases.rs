//! Cases whose answer anyone can see. The eye is on the left, and the body on the right.

use relevancy_index::{Error, Geometry, Occluder};
use relevancy_occlusion::Level;

use crate::rays::box_triangles;
use crate::stage::{Stage, cuboid, panel, soup, tiles, walls};

const LEFT: [f32; 3] = [-500.0, 0.0, 160.0];
const RIGHT: [f32; 3] = [500.0, 0.0, 0.0];

fn long_wall() -> Occluder {
    walls(&[[0.0, -2000.0, 0.0, 2000.0]])
}

fn floor() -> Occluder {
    cuboid([-3000.0, -3000.0, -30.0], [3000.0, 3000.0, 0.0])
}

#[test]
fn the_look_ahead_decides_how_near_a_corner_a_body_is_hidden() {
    // The line between them can move 20 a tick towards the wall's end, and 20 for the body's radius.
    for (look_ahead, is_hidden) in [(0, true), (4, true), (9, true), (10, false), (30, false)] {
        let mut stage = Stage::new([walls(&[[0.0, -2000.0, 0.0, 210.0]])]);
        stage.look_ahead = look_ahead;
        assert_eq!(stage.hides(LEFT, RIGHT), is_hidden, "{look_ahead}");
    }
}

#[test]
fn a_low_wall_hides_only_what_cannot_rise_over_it() {
    for (height, is_hidden) in [(150.0, false), (205.0, false), (215.0, true)] {
        let wall = cuboid([-5.0, -2000.0, 0.0], [5.0, 2000.0, height]);
        assert_eq!(Stage::new([floor(), wall]).hides(LEFT, RIGHT), is_hidden, "{height}");
    }
}

#[test]
fn a_wall_hides_those_who_are_pressed_against_it() {
    let standing = || cuboid([-1.0, -2000.0, 0.0], [1.0, 2000.0, 400.0]);
    for level in [vec![long_wall()], vec![floor(), standing()]] {
        assert!(Stage::new(level).hides([-1.5, 0.0, 160.0], [1.5, 0.0, 0.0]));
    }
}

#[test]
fn one_who_is_on_a_wall_is_on_both_sides() {
    let mut stage = Stage::new([long_wall()]);
    for x in [-500.0, 500.0] {
        assert!(!stage.hides([0.0, 0.0, 160.0], [x, 0.0, 0.0]));
        assert!(!stage.hides([x, 0.0, 160.0], [0.0, 0.0, 0.0]));
    }
}

#[test]
fn feet_may_sink_into_a_floor_but_a_body_that_it_cuts_shows_below() {
    let sheet = || soup([[[-9e3, -9e3, 0.0], [9e3, -9e3, 0.0], [0.0, 9e3, 0.0]]]);
    for (feet, is_hidden) in [(0.0, true), (-20.0, true), (-40.0, false), (-80.0, false)] {
        let hides = Stage::new([sheet()]).hides([300.0, 0.0, -300.0], [0.0, 0.0, feet]);
        assert_eq!(hides, is_hidden, "{feet}");
    }
}

#[test]
fn a_solid_hides_nothing_that_is_inside_it() {
    let map = || tiles(&["....", ".##.", "...."]);
    assert!(!Stage::new([map()]).hides([-500.0, 150.0, 160.0], [150.0, 150.0, 0.0]));
    assert!(!Stage::new([cuboid([0.0, -900.0, -900.0], [900.0; 3])]).hides(LEFT, RIGHT));
}

#[test]
fn tiles_that_touch_at_their_corners_make_a_wall() {
    let rows = ["......#", ".....#.", "....#..", "...#...", "..#....", ".#.....", "#......"];
    assert!(Stage::new([tiles(&rows)]).hides([100.0, 100.0, 160.0], [600.0, 600.0, 0.0]));
}

#[test]
fn smoke_hides_only_while_both_are_sure_to_stay_out_of_it() {
    let (min, max) = ([-200.0, -900.0, -900.0], [200.0, 900.0, 900.0]);
    let ring = [[-200.0, -900.0, 200.0, -900.0], [200.0, -900.0, 200.0, 900.0]];
    let rest = [[200.0, 900.0, -200.0, 900.0], [-200.0, 900.0, -200.0, -900.0]];
    for smoke in [cuboid(min, max), soup(box_triangles(min, max)), walls(&[ring, rest].concat())] {
        let mut stage = Stage::new([smoke.soft(true)]);
        assert!(stage.hides(LEFT, RIGHT));
        let mut pacing =
            (0..200).map(|tick| [-300.0, 10.0 * (tick % 40 - 20_i32).abs() as f32, 160.0]);
        assert!(pacing.all(|eye| stage.hides(eye, RIGHT)), "leeway must not reach into it");
        assert!(!stage.hides([-270.0, 0.0, 160.0], RIGHT), "the eye can get in");
        assert!(!stage.hides(LEFT, [310.0, 0.0, 0.0]), "the body can get in");
        assert!(!stage.hides([0.0, 0.0, 160.0], RIGHT), "the eye is in");
    }
}

/// Levels with a doorway 100 wide, each with a door as its last occluder.
fn doorways() -> Vec<(&'static str, Vec<Occluder>)> {
    let frame = [
        ([-15.0, -2000.0, 0.0], [15.0, -50.0, 400.0]),
        ([-15.0, 50.0, 0.0], [15.0, 2000.0, 400.0]),
        ([-15.0, -50.0, 210.0], [15.0, 50.0, 400.0]),
    ];
    let boxes = |door| {
        let frame = frame.map(|(min, max)| cuboid(min, max));
        [floor()].into_iter().chain(frame).chain([door]).collect()
    };
    let mesh = soup(frame.into_iter().flat_map(|(min, max)| box_triangles(min, max)));
    let thin = || walls(&[[0.0, -2000.0, 0.0, -50.0], [0.0, 50.0, 0.0, 2000.0]]);
    let blocked = [[true; 20], [true; 20]].join(&false);
    let map = || {
        Occluder::new(Geometry::Tiles {
            origin: [-50.0, -2050.0],
            size: 100.0,
            width: 1,
            blocked: blocked.clone(),
        })
    };
    let recessed = || cuboid([-3.0, -50.0, 0.0], [3.0, 50.0, 210.0]);
    vec![
        ("walls", vec![thin(), walls(&[[0.0, -50.0, 0.0, 50.0]])]),
        ("overlapping walls", vec![thin(), walls(&[[0.0, -55.0, 0.0, 55.0]])]),
        ("a folding door", vec![thin(), walls(&[[0.0, -50.0, 20.0, 0.0], [20.0, 0.0, 0.0, 50.0]])]),
        ("tiles", vec![map(), walls(&[[0.0, -50.0, 0.0, 50.0]])]),
        ("tiles and a box", vec![map(), cuboid([-3.0, -50.0, -900.0], [3.0, 50.0, 900.0])]),
        ("a flush box", boxes(cuboid([-15.0, -50.0, 0.0], [15.0, 50.0, 210.0]))),
        ("a recessed box", boxes(recessed())),
        ("a sunken box", boxes(cuboid([-3.0, -52.0, -2.0], [3.0, 52.0, 212.0]))),
        ("a panel", boxes(soup(panel([0.0, -50.0, 0.0, 50.0], [0.0, 210.0])))),
        ("a mesh and a box", vec![floor(), mesh, recessed()]),
    ]
}

#[test]
fn a_door_closes_its_frame_and_reveals_on_the_tick_that_it_opens() {
    let near = [[-60.0, 10.0, 160.0], [70.0, -5.0, 0.0]];
    let slanted = [[-400.0, 300.0, 160.0], [400.0, -300.0, 0.0]];
    let mut failures = Vec::new();
    for (name, level) in doorways() {
        for [eye, body] in [[LEFT, RIGHT], [LEFT, near[1]], near, slanted] {
            let mut stage = Stage::new(level.clone());
            let door = *stage.ids.last().unwrap();
            for is_closed in [true, true, false, true, false] {
                stage.level.set_enabled(door, is_closed).unwrap();
                if stage.hides(eye, body) != is_closed {
                    failures.push(format!("{name}, from {eye:?} to {body:?}, closed: {is_closed}"));
                }
            }
        }
    }
    failures.dedup();
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn two_walls_hide_together_what_neither_hides_alone() {
    let first = [-200.0, -2000.0, -200.0, 100.0];
    let second = [200.0, -100.0, 200.0, 2000.0];
    let [eye, body] = [[-500.0, 60.0, 160.0], [500.0, -60.0, 0.0]];
    assert!(!Stage::new([walls(&[first])]).hides(eye, body));
    assert!(!Stage::new([walls(&[second])]).hides(eye, body));
    assert!(Stage::new([walls(&[first]), walls(&[second])]).hides(eye, body));
}

#[test]
fn a_step_through_a_wall_reveals_at_once() {
    let mut stage = Stage::new([long_wall()]);
    // It creeps, so that the step stays within the leeway of the last proof.
    for x in (1..40).rev() {
        assert!(stage.hides(LEFT, [x as f32, 0.0, 0.0]));
    }
    assert!(!stage.hides(LEFT, [-1.0, 0.0, 0.0]));
}

#[test]
fn a_longer_look_ahead_or_a_lost_wall_reveals_at_once() {
    let mut stage = Stage::new([walls(&[[0.0, -2000.0, 0.0, 300.0]])]);
    assert!(stage.hides(LEFT, RIGHT));
    stage.look_ahead = 20;
    assert!(!stage.hides(LEFT, RIGHT));
    stage.look_ahead = 4;
    assert!(stage.hides(LEFT, RIGHT));
    stage.level.remove(stage.ids[0]).unwrap();
    assert!(!stage.hides(LEFT, RIGHT));
}

#[test]
fn a_body_that_comes_to_rest_behind_a_wall_is_hidden() {
    let mut stage = Stage::new([walls(&[[0.0, -2000.0, 0.0, 300.0]])]);
    for y in (0..=45).rev() {
        stage.hides(LEFT, [500.0, 20.0 * y as f32, 0.0]);
    }
    assert!((0..20).all(|_| stage.hides(LEFT, RIGHT)));
}

#[test]
fn occluders_are_found_as_many_come_and_go() {
    let mut stage = Stage::new([]);
    let post = |at: usize| cuboid([at as f32, 900.0, 0.0], [at as f32 + 1.0, 901.0, 1.0]);
    let mut posts = Vec::new();
    for round in 0..100 {
        posts.push(stage.level.add(post(round)).unwrap());
        if round % 3 == 0 {
            stage.level.remove(posts.swap_remove(0)).unwrap();
        }
        let wall = stage.level.add(long_wall()).unwrap();
        assert!(stage.hides(LEFT, RIGHT));
        stage.level.remove(wall).unwrap();
        assert!(!stage.hides(LEFT, RIGHT));
    }
}

#[test]
fn a_stale_or_foreign_handle_is_refused() {
    let [mut own, mut other] = [0, 1000].map(|salt| Level::new([0, 1], 2, salt));
    let [first, foreign] = [&mut own, &mut other].map(|level| level.add(long_wall()).unwrap());
    assert_eq!(own.remove(foreign), Err(Error::StaleOccluder(foreign)));
    own.remove(first).unwrap();
    let second = own.add(long_wall()).unwrap();
    assert_eq!(own.set_enabled(first, false), Err(Error::StaleOccluder(first)));
    assert!(own.get(second).unwrap().1);
}
