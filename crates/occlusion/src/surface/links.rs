//! Which side of which face one walks onto over each edge.
//!
//! The faces around an edge divide the air into wedges, and the two sides that bound a wedge are
//! neighbours. So a walk stays in the same air: it turns the corner where three walls meet, and goes
//! round a free edge onto the back of the same face.
//!
//! A proof needs only that the sides at an edge are paired off somehow. If rounding puts two faces
//! in the wrong order, less is hidden and nothing is hidden wrongly.

use std::cmp::Ordering;

use glam::{DVec3, Vec3};

use super::{Corners, Side, count};
use crate::geometry::is_straight;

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

/// For each side and edge, the side that one walks onto. Walking back leads back.
pub(super) struct Neighbours(Vec<[Side; 4]>);

/// A part of the border of a face, with the sides that its back and its front lead to.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    to: [Side; 2],
    pub(super) ends: [u32; 2],
}

impl Link {
    /// The side that one walks onto from a side of its face.
    #[inline]
    pub(crate) fn beyond(&self, side: Side) -> Side {
        self.to[usize::from(side.is_front())]
    }
}

impl Neighbours {
    pub(super) fn over(&self, side: Side, edge: usize) -> Side {
        self.0[side.number()][edge]
    }

    /// The links of the faces that these have been merged into, each after its face's number and
    /// sorted by that. `fronts` says which side each of their fronts has become.
    pub(super) fn links(
        &self,
        vertices: &[Vec3],
        faces: &[Corners],
        fronts: &[Side],
    ) -> Vec<(u32, Link)> {
        let merged = |side: Side| fronts[side.face() as usize].facing(side.is_front());
        let mut links = Vec::new();
        for ((face, corners), front) in (0..).zip(faces).zip(fronts) {
            for edge in 0..count(corners) {
                let sides =
                    [false, true].map(|is_front| Side::of(face, is_front == front.is_front()));
                let to = sides.map(|side| merged(self.over(side, edge)));
                if to != sides.map(merged) {
                    let ends = [corners[edge], corners[(edge + 1) % count(corners)]];
                    links.push((front.face(), Link { to, ends }));
                }
            }
        }

        // Along one line, the order of coordinates is the order of points.
        let point = |vertex: u32| vertices[vertex as usize];
        let compare =
            |a, b| point(a).to_array().partial_cmp(&point(b).to_array()).unwrap_or(Ordering::Equal);
        for (_, link) in &mut links {
            link.ends.sort_by(|&a, &b| compare(a, b));
        }
        links.sort_by(|a, b| {
            (a.0, a.1.to).cmp(&(b.0, b.1.to)).then_with(|| compare(a.1.ends[0], b.1.ends[0]))
        });
        links.dedup_by(|(face, next), (kept_face, kept)| {
            let line =
                [kept.ends[0], kept.ends[1], next.ends[1]].map(|vertex| point(vertex).as_dvec3());
            let goes_on = (*face, next.to, next.ends[0]) == (*kept_face, kept.to, kept.ends[1])
                && is_straight(line);
            if goes_on {
                kept.ends[1] = next.ends[1];
            }
            goes_on
        });
        links
    }
}

pub(super) fn neighbours(vertices: &[Vec3], faces: &[Corners]) -> Neighbours {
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
            neighbours[own.number()][usize::from(edge.number)] = other;
            neighbours[other.number()][usize::from(next.number)] = own;
        }
    }
    Neighbours(neighbours)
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
