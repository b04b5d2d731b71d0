//! Joins quads that make up a larger one, so that a wall is one face however finely it is divided.
//!
//! The larger quad is exactly the union of its parts. Nothing is rounded, so a level that has been
//! turned or bent keeps more of its faces.

use glam::Vec3;

use super::links::Neighbours;
use super::{Corners, Side, count};
use crate::geometry::is_straight;

/// Some faces that have been joined.
#[derive(Clone, Copy)]
struct Group {
    corners: Corners,
    /// By edge: whether exactly two faces meet all along it. A wall that a third meets stays divided
    /// there, since its two halves bound different air.
    is_plain: [bool; 4],
}

/// Returns the joined faces, and for each of the given ones the side that its front has become.
pub(super) fn merge(
    vertices: &[Vec3],
    faces: &[Corners],
    neighbours: &Neighbours,
) -> (Vec<Corners>, Vec<Side>) {
    let group = |(face, &corners)| {
        let is_plain = |edge| {
            let [back, front] =
                [false, true].map(|is_front| neighbours.over(Side::of(face, is_front), edge));
            front == back.opposite() && front.face() != face
        };
        Group { corners, is_plain: [0, 1, 2, 3].map(is_plain) }
    };
    let mut merger = Merger {
        vertices,
        groups: (0..).zip(faces).map(group).collect(),
        fronts: (0..faces.len() as u32).map(|face| Side::of(face, true)).collect(),
    };
    // Rows come first, and then stacks of equal rows.
    for axis in [2, 1, 0] {
        merger.join_across_edges_along(axis);
    }

    let mut merged = Vec::new();
    let mut numbers = vec![0; faces.len()];
    for face in (0..faces.len()).filter(|&face| merger.fronts[face].face() as usize == face) {
        numbers[face] = merged.len() as u32;
        merged.push(merger.groups[face].corners);
    }
    let renumber = |side: Side| Side::of(numbers[side.face() as usize], side.is_front());
    (merged, (0..faces.len() as u32).map(|face| renumber(merger.front_of(face))).collect())
}

struct Merger<'a> {
    vertices: &'a [Vec3],
    /// By the first face of each. The other entries are out of date.
    groups: Vec<Group>,
    /// By face: the side of another face of its group that its front is part of, or its own front.
    fronts: Vec<Side>,
}

impl Merger<'_> {
    /// The side of its group that a face's front is part of.
    fn front_of(&mut self, face: u32) -> Side {
        let mut side = Side::of(face, true);
        while self.fronts[side.face() as usize].face() != side.face() {
            side = self.fronts[side.face() as usize].facing(side.is_front());
        }
        self.fronts[face as usize] = side;
        side
    }

    fn join_across_edges_along(&mut self, axis: usize) {
        let mut edges = Vec::new();
        for (face, Group { corners, is_plain }) in (0_u32..).zip(&self.groups) {
            if self.fronts[face as usize].face() != face || count(corners) != 4 {
                continue;
            }
            for edge in (0..4).filter(|&edge| is_plain[edge]) {
                let [from, to] = [corners[edge], corners[(edge + 1) % 4]];
                let along = self.vertices[to as usize] - self.vertices[from as usize];
                if along.abs().max_position() == axis {
                    edges.push(([from.min(to), from.max(to)], face));
                }
            }
        }
        edges.sort_unstable();
        for sharing in edges.chunk_by(|a, b| a.0 == b.0) {
            if let [(ends, first), (_, second)] = *sharing {
                let [first, second] = [first, second].map(|face| self.front_of(face).face());
                self.join([first.min(second), first.max(second)], ends);
            }
        }
    }

    /// Joins two groups if they have an edge with these ends, and run straight on across it.
    fn join(&mut self, [kept, other]: [u32; 2], ends: [u32; 2]) -> Option<()> {
        let [(own, is_forward), (added, is_added_forward)] = [
            self.groups[kept as usize].starting_with(ends)?,
            self.groups[other as usize].starting_with(ends)?,
        ];
        let ([a, b, c, d], [_, _, beyond_b, beyond_a]) = (own.corners, added.corners);
        if kept == other
            || !self.is_straight([d, a, beyond_a])
            || !self.is_straight([c, b, beyond_b])
        {
            return None;
        }
        let both = |edge: usize| own.is_plain[edge] && added.is_plain[edge];
        let joined = Group {
            corners: [beyond_a, beyond_b, c, d],
            is_plain: [added.is_plain[2], both(1), own.is_plain[2], both(3)],
        };
        self.groups[kept as usize] = if is_forward { joined } else { joined.reversed() };
        // Two faces that face the same way run along their common edge in opposite directions.
        self.fronts[other as usize] = Side::of(kept, is_forward != is_added_forward);
        Some(())
    }

    fn is_straight(&self, vertices: [u32; 3]) -> bool {
        is_straight(vertices.map(|vertex| self.vertices[vertex as usize].as_dvec3()))
    }
}

impl Group {
    /// It with the edge between two vertices first, and whether it ran that way round.
    fn starting_with(self, ends: [u32; 2]) -> Option<(Self, bool)> {
        [(self, true), (self.reversed(), false)].into_iter().find_map(|(mut group, is_forward)| {
            let first = group.corners.iter().position(|&corner| corner == ends[0])?;
            group.corners.rotate_left(first);
            group.is_plain.rotate_left(first);
            (group.corners[1] == ends[1]).then_some((group, is_forward))
        })
    }

    fn reversed(self) -> Self {
        let ([a, b, c, d], [ab, bc, cd, da]) = (self.corners, self.is_plain);
        Self { corners: [b, a, d, c], is_plain: [ab, da, cd, bc] }
    }
}
