//! Where an end can get to among flat faces, whichever occluders they are of.
//!
//! The planes of those faces divide its reach into convex *cells*. It starts in one, and can go on to
//! the next wherever the faces leave some of the border between them uncovered.

use glam::DVec3;
use smallvec::SmallVec;

use super::openings::{Cover, faces_in, shadow};
use crate::blockers::Blockers;
use crate::geometry::{HalfSpace, Plane, Prism, Tolerance, clip_in_plane};

/// Leaving a face out only lets the end go farther, so these bound the work safely.
const MAX_FACES: usize = 128;
const MAX_PLANES: usize = 12;
const MAX_CELLS: usize = 48;

/// Bit n is set for the high side of plane n.
type Cell = u16;

/// It explores no farther than the questions so far have needed.
pub(super) struct Cells {
    reach: Prism,
    planes: Vec<(Plane, Cover)>,
    /// The cells that the end can get to, of which so many have had their borders looked at.
    found: SmallVec<[Cell; 16]>,
    explored: usize,
    tolerance: Tolerance,
}

impl Cells {
    pub(super) fn new(blockers: &Blockers<'_>, reach: &Prism, source: DVec3) -> Self {
        let Tolerance { rounding, gap, .. } = blockers.tolerance;
        let mut planes = Vec::<(Plane, Cover)>::new();
        let faces = faces_in(blockers, reach.bounds().grown(gap), MAX_FACES, |_| true);
        for face in faces.unwrap_or_default() {
            if let Some((plane, cover)) = planes.iter_mut().find(|it| face.lies_in(it.0, rounding))
            {
                cover.add(&face, *plane, gap);
            } else if let Some(plane) = face.plane(rounding)
                && planes.len() < MAX_PLANES
                && plane.distance(source).abs() > rounding
                && reach.meets_face(&face, gap)
            {
                let mut cover = Cover::default();
                cover.add(&face, plane, gap);
                planes.push((plane, cover));
            }
        }
        let bits = planes.iter().rev().map(|(plane, _)| Cell::from(plane.distance(source) > 0.0));
        let found = SmallVec::from_slice(&[bits.fold(0, |cell, bit| cell << 1 | bit)]);
        Self { reach: reach.clone(), planes, found, explored: 0, tolerance: blockers.tolerance }
    }

    /// Whether the end may be able to get to some point of a prism.
    pub(super) fn may_reach(&mut self, prism: &Prism) -> bool {
        for at in 0..MAX_CELLS {
            while at == self.found.len() {
                if self.explored == at {
                    return false;
                }
                self.explore(self.found[self.explored]);
                self.explored += 1;
            }
            let margin = -self.tolerance.rounding;
            let inside = |part: Prism, (plane, is_high)| part.beside(plane, is_high, margin);
            if self.sides(self.found[at]).try_fold(prism.clone(), inside).is_some() {
                return true;
            }
        }
        true
    }

    pub(super) fn planes(&self) -> impl Iterator<Item = Plane> {
        self.planes.iter().map(|&(plane, _)| plane)
    }

    /// Each plane, and whether a cell is on its high side.
    fn sides(&self, cell: Cell) -> impl Iterator<Item = (Plane, bool)> {
        self.planes().enumerate().map(move |(at, plane)| (plane, cell >> at & 1 != 0))
    }

    fn explore(&mut self, cell: Cell) {
        let margin = self.tolerance.rounding;
        let bounds = self.reach.bounds().grown(margin);
        for (at, (plane, cover)) in self.planes.iter().enumerate() {
            let beyond = cell ^ 1 << at;
            if self.found.contains(&beyond) {
                continue;
            }
            let others = self.sides(cell).enumerate().filter(|&(other, _)| other != at);
            let others =
                others.map(|(_, (plane, is_high))| HalfSpace::beside(plane, is_high).grown(margin));
            let sides = others.chain(self.reach.half_spaces(margin));
            let border = clip_in_plane(sides, *plane, shadow(bounds, *plane));
            if border.is_some_and(|border| !cover.covers(border)) {
                self.found.push(beyond);
            }
        }
    }
}
