//! Cleans raw faces up, without moving any point: that could close a crack that one can see through.

use glam::Vec3;
use relevancy_index::{Map, OrderedSet};

use super::{Corners, NO_CORNER, count};
use crate::geometry::{depth, turn};

/// Joins the vertices that are at the same point, pairs triangles into quads, and drops the faces
/// that have collapsed or come twice.
pub(super) fn weld(raw: &[Vec3], mut faces: Vec<Corners>) -> (Vec<Vec3>, Vec<Corners>) {
    let mut vertices = Vec::new();
    let mut numbers = Map::default();
    let mut number_of = |&vertex: &Vec3| {
        // Adding 0 turns -0 into 0.
        *numbers.entry((vertex + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let welded: Vec<u32> = raw.iter().map(&mut number_of).collect();
    for corner in faces.as_flattened_mut().iter_mut().filter(|corner| **corner != NO_CORNER) {
        *corner = welded[*corner as usize];
    }

    faces.retain(|&face| sorted(face).is_sorted_by(|a, b| a < b));
    let mut faces = pair_triangles(&vertices, &faces);
    // The two copies of a doubled face would cancel in a count of crossings.
    let mut seen = OrderedSet::default();
    faces.retain(|&face| seen.insert(sorted(face)));
    (vertices, faces)
}

fn sorted(mut face: Corners) -> Corners {
    face.sort_unstable();
    face
}

/// Exporters write a quad as two triangles in a row. Joined again, it is half the work.
fn pair_triangles(vertices: &[Vec3], mut rest: &[Corners]) -> Vec<Corners> {
    let mut faces = Vec::with_capacity(rest.len());
    while let Some(first) = rest.first() {
        let quad = rest.get(1).and_then(|second| quad_of(vertices, first, second));
        faces.push(quad.unwrap_or(*first));
        rest = &rest[if quad.is_some() { 2 } else { 1 }..];
    }
    faces
}

/// The flat and strictly convex quad that two triangles make, if they do.
fn quad_of(vertices: &[Vec3], first: &Corners, second: &Corners) -> Option<Corners> {
    if count(first) != 3 || count(second) != 3 {
        return None;
    }
    let own = |of: &Corners, other: &Corners| {
        let mut unshared = (0..3).filter(|&at| !other.contains(&of[at]));
        unshared.next().filter(|_| unshared.next().is_none())
    };
    let at = own(first, second)?;
    let quad = [first[at], first[(at + 1) % 3], second[own(second, first)?], first[(at + 2) % 3]];

    let [a, b, c, d] = quad.map(|corner| vertices[corner as usize].as_dvec3());
    if depth(a, b, c, d) != 0.0 {
        return None;
    }
    let axis = (b - a).cross(d - a).abs().max_position();
    let turns = [[a, b, c], [b, c, d], [c, d, a], [d, a, b]].map(|corner| turn(corner, axis));
    (turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0)).then_some(quad)
}
