//! Geometry as it comes out of real tools, and numbers at their limits.

use crate::rays::box_triangles;
use crate::stage::{Build, Stage, cuboid, panel, soup, walls};

const LEFT: [f32; 3] = [-500.0, 0.0, 90.0];
const RIGHT: [f32; 3] = [500.0, 0.0, 0.0];
const TALL: [f32; 2] = [-1000.0, 1000.0];

fn hides(triangles: &[[[f32; 3]; 3]]) -> bool {
    Stage::new([soup(triangles.to_vec())]).hides(LEFT, RIGHT)
}

#[test]
fn a_line_through_a_vertex_or_along_an_edge_is_blocked() {
    // The line between the two middles runs through the vertex that these all share.
    let halves = [[0.0, -1000.0, 0.0, 0.0], [0.0, 0.0, 0.0, 1000.0]];
    let quarters = halves.map(|half| [panel(half, [-1000.0, 90.0]), panel(half, [90.0, 1000.0])]);
    assert!(hides(quarters.as_flattened().as_flattened()));

    // It lies in the plane of a third wall.
    let with_fin = [halves[0], halves[1], [0.0, 0.0, 200.0, 0.0]];
    assert!(Stage::new([walls(&with_fin)]).hides(LEFT, RIGHT));
    assert!(!Stage::new([walls(&with_fin[2..])]).hides(LEFT, RIGHT));
}

#[test]
fn doubled_and_flipped_faces_still_block() {
    let [first, second] = panel([0.0, -1000.0, 0.0, 1000.0], TALL);
    let flip = |[a, b, c]: [[f32; 3]; 3]| [c, b, a];
    assert!(hides(&[first, flip(second)]));
    assert!(hides(&[first, second, flip(first), flip(second)]));
    assert!(hides(&[first, first, second, second]));
    assert!(hides(&[[first, second], panel([0.0, 1000.0, 0.0, -1000.0], TALL)].concat()));
}

#[test]
fn a_t_junction_is_closed() {
    let left = panel([0.0, -1000.0, 0.0, 0.0], TALL);
    let right = [[-1000.0, 50.0], [50.0, 1000.0]].map(|it| panel([0.0, 0.0, 0.0, 1000.0], it));
    assert!(hides(&[left, right[0], right[1]].concat()));
}

#[test]
fn the_narrowest_crack_that_can_be_written_is_open() {
    for offset in [0.0, 1e6] {
        let edge = offset + 10.0_f32;
        for (other_edge, is_hidden) in [(edge, true), (edge.next_up(), false)] {
            let halves =
                [[0.0, offset - 1000.0, 0.0, edge], [0.0, other_edge, 0.0, offset + 1000.0]];
            let boxes =
                halves.map(|[_, from, _, to]| cuboid([0.0, from, -900.0], [5.0, to, 900.0]));
            let panels = soup(halves.map(|half| panel(half, TALL)).concat());
            for level in [vec![walls(&halves)], boxes.to_vec(), vec![panels]] {
                let hides = Stage::new(level).hides([-500.0, offset, 90.0], [500.0, offset, 0.0]);
                // Near the origin an `f32` is finer than at the level's far end, which sets the limit.
                assert_eq!(hides, is_hidden, "{offset}");
            }
        }
    }
}

#[test]
fn slivers_and_collapsed_triangles_hide_nothing() {
    let spike = [[0.0, 0.0, -1000.0], [0.0, 1e-4, -1000.0], [0.0, 0.0, 1000.0]];
    let line = [[0.0, -1000.0, 90.0], [0.0, 0.0, 90.0], [0.0, 1000.0, 90.0]];
    let point = [[0.0, 0.0, 90.0]; 3];
    assert!(!hides(&[spike, line, point]));
    assert!(hides(&[&[spike, line, point][..], &panel([0.0, -900.0, 0.0, 900.0], TALL)].concat()));
    assert!(!hides(&[]));
    assert!(!Stage::new([walls(&[[0.0; 4]]), cuboid([0.0; 3], [0.0; 3])]).hides(LEFT, RIGHT));
}

#[test]
fn a_wall_far_from_the_origin_hides() {
    for far in [1e5, 1e7, -3e8] {
        let wall = box_triangles([far, far - 4000.0, -900.0], [far + 64.0, far + 4000.0, 900.0]);
        let mut stage = Stage::new([soup(wall)]);
        assert!(stage.hides([far - 512.0, far, 90.0], [far + 512.0, far, 0.0]), "{far}");
        assert!(!stage.hides([far - 512.0, far + 3968.0, 90.0], [far + 512.0, far + 3968.0, 0.0]));
    }
}

#[test]
fn ends_without_size_or_speed_are_hidden_as_by_one_ray() {
    let point = Build { radius: 0.0, heights: [0.0; 2], top_step: [0.0; 2] };
    let mut stage = Stage::new([walls(&[[0.0, -0.5, 0.0, 0.5]])]);
    stage.builds = [point; 2];
    assert!(stage.hides([-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]));
    assert!(!stage.hides([-1.0, 0.0, 0.0], [1.0, 1.01, 0.0]));
    assert!(!stage.hides([1.0, 0.0, 0.0], [1.0, 0.0, 0.0]));
}

#[test]
fn no_number_is_too_large_or_too_small() {
    let sizes = [0.0, f32::MIN_POSITIVE, 1.0, 1e12];
    let mut hidden = 0;
    for size in sizes {
        let level = [cuboid([-size; 3], [size; 3]), walls(&[[0.0, -size, 0.0, size]]).soft(true)];
        for far in sizes.into_iter().chain([2.0, f32::MAX]) {
            for (reach, look_ahead) in [(0.0, 0), (1e-30, 1), (f32::MAX, u32::MAX)] {
                let mut stage = Stage::new(level.clone());
                let top_step = [f64::from(reach).powi(2); 2];
                stage.builds = [Build { radius: reach, heights: [reach; 2], top_step }; 2];
                stage.look_ahead = look_ahead;
                hidden += usize::from(stage.hides([-far, 0.0, 0.0], [far, 0.0, 0.0]));
                assert!(!stage.hides([far; 3], [far; 3]));
            }
        }
    }
    assert!(hidden > 0);
}

#[test]
fn a_heap_of_faces_in_one_place_loads_and_blocks() {
    // Every triangle has the same bounds, and one edge is shared by them all.
    let fan =
        (0..30_000).map(|at| [[0.0, -2e3, -2e3], [0.0, 2e3, 2e3], [1.0, at as f32 / 16.0, -2e3]]);
    let wall = panel([-5.0, -1000.0, -5.0, 1000.0], TALL);
    assert!(hides(&wall.into_iter().chain(fan).collect::<Vec<_>>()));
}
