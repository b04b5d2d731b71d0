//! Which side of which face one walks onto over each edge.
//!
//! The faces around an edge divide the air into wedges, and the two sides that bound a wedge are
//! neighbours. So a walk stays in the same air: it turns the corner where three walls meet, and goes
//! round a free edge onto the back of the same face.
//!
//! A proof needs only that the sides at an edge are paired off somehow. If rounding puts two faces
//! in the wrong order, less is hidden and nothing is hidden wrongly.

use glam::{DVec3, Vec3};

use super::{Corners, Side, count};

/// One edge of one face.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    /// The lower number first.
    ends: [u32; 2],
    /// Whether the face runs from the first end to the second. Its front then faces counterclockwise
    /// about the edge.
    is_forward: bool,
    face: u32,
    number: u8,
}

/// By side and edge.
pub(super) fn neighbours(vertices: &[Vec3], faces: &[Corners]) -> Vec<[Side; 4]> {
    let mut edges = Vec::with_capacity(faces.iter().map(count).sum());
    for (face, corners) in (0..).zip(faces) {
        for number in 0..count(corners) {
            let (from, to) = (corners[number], corners[(number + 1) % count(corners)]);
            let ends = [from.min(to), from.max(to)];
            edges.push(Edge { ends, is_forward: from < to, face, number: number as u8 });
        }
    }
    edges.sort_unstable();

    let mut neighbours = vec![[Side::default(); 4]; 2 * faces.len()];
    for fan in edges.chunk_by_mut(|a, b| a.ends == b.ends) {
        if fan.len() > 2 {
            sort_counterclockwise(fan, vertices, faces);
        }
        for (edge, next) in fan.iter().zip(fan.iter().cycle().skip(1)) {
            let own = Side::of(edge.face, edge.is_forward);
            let other = Side::of(next.face, !next.is_forward);
            neighbours[own.0 as usize][usize::from(edge.number)] = other;
            neighbours[other.0 as usize][usize::from(next.number)] = own;
        }
    }
    neighbours
}

/// The sort is stable, so faces that coincide stay back to back, as those of a two-sided wall are.
fn sort_counterclockwise(fan: &mut [Edge], vertices: &[Vec3], faces: &[Corners]) {
    let point = |vertex: u32| vertices[vertex as usize].as_dvec3();
    let [from, to] = fan[0].ends.map(point);
    let x = (to - from).any_orthogonal_vector();
    let y = (to - from).normalize_or(DVec3::Z).cross(x);
    let angle = |edge: &Edge| {
        let corners = &faces[edge.face as usize];
        let inward = point(corners[(usize::from(edge.number) + 2) % count(corners)]) - from;
        // This rises with the angle, and needs no trigonometry.
        let (x, y) = (inward.dot(x), inward.dot(y));
        let cosine = x / (x.abs() + y.abs()).max(f64::MIN_POSITIVE);
        if y >= 0.0 { 1.0 - cosine } else { 3.0 + cosine }
    };
    fan.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
}
