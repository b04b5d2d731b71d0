//! Proves that two parts are on different sides of one occluder.
//!
//! A *patch* is the set of sides that can be walked to from one, over the edges that are inside the
//! hull of the two parts. Sides are paired off at every edge, so a patch has no border inside the
//! hull. It then divides the hull in two colours: whether a path from one point to another crosses it
//! an odd number of times does not depend on the path. If the two parts have different colours, every
//! line between them crosses a face.
//!
//! A part has one colour if the patch is clear of it. An end that hugs a wall has both in its reach,
//! but can get only to the colour of its source. That holds if the patch has no border anywhere in
//! that reach either, so the walk then takes in the whole of it.

use std::collections::HashSet;

use glam::{DVec2, DVec3};
use relevancy_index::Hasher;
use smallvec::SmallVec;

use super::part::{Kind, Part};
use crate::blockers::{Blockers, Hit};
use crate::geometry::{Crossing, Face, Hull, Prism};
use crate::surface::{Side, Surface};

/// The last patch that was walked.
#[derive(Default)]
pub(super) struct Patch {
    /// In the order in which they were found.
    sides: Vec<Side>,
    /// The same, once they are too many to search.
    set: HashSet<Side, Hasher>,
}

impl Patch {
    const MAX_SEARCHED: usize = 32;

    fn start(&mut self, first: Side) {
        self.sides.clear();
        self.set.clear();
        self.sides.push(first);
    }

    #[inline]
    fn contains(&self, side: Side) -> bool {
        if self.set.is_empty() { self.sides.contains(&side) } else { self.set.contains(&side) }
    }

    #[inline]
    fn add(&mut self, side: Side) {
        self.sides.push(side);
        if self.sides.len() > Self::MAX_SEARCHED {
            self.set.extend(&self.sides[self.set.len()..]);
        }
    }
}

/// The hull of two parts.
pub(super) fn hull_of(a: &Part<'_>, b: &Part<'_>, margin: f64) -> Hull {
    let along = (b.point - a.point).truncate().normalize_or(DVec2::X);
    Hull::of(&a.prism, &b.prism, along, margin)
}

/// Attempts to separate one pair of parts.
pub(super) struct Separation<'a> {
    blockers: &'a Blockers<'a>,
    parts: [&'a Part<'a>; 2],
    hull: Hull,
    patch: &'a mut Patch,
    /// The occluder that the patch is of, if it was walked for this pair.
    walked: Option<Hit>,
    /// The faces that the proof may still look at.
    budget: &'a mut u32,
}

impl<'a> Separation<'a> {
    pub(super) fn new(
        blockers: &'a Blockers<'a>,
        [a, b]: [&'a Part<'a>; 2],
        patch: &'a mut Patch,
        budget: &'a mut u32,
    ) -> Self {
        let hull = hull_of(a, b, blockers.tolerance.rounding);
        Self { blockers, parts: [a, b], hull, patch, walked: None, budget }
    }

    /// Whether the patch around a side separates the two.
    pub(super) fn succeeds_from(&mut self, start: Hit) -> bool {
        let Some(surface) = self.blockers.surface(start.occluder) else { return false };
        let is_same_occluder = self.walked.is_some_and(|last| last.occluder == start.occluder);
        if is_same_occluder && self.patch.contains(start.side) {
            return false;
        }
        self.walked = Some(start);
        self.patch.start(start.side);
        self.walk(surface).is_some_and(|homes| self.has_odd_crossings(surface, homes))
    }

    /// Completes the patch. Returns, for each part that it touches, the reach and the source. It is
    /// `None` if the patch can prove nothing.
    fn walk(&mut self, surface: &Surface) -> Option<[Option<(&'a Prism, DVec3)>; 2]> {
        let margin = self.blockers.tolerance.rounding;
        let mut homes = [None; 2];
        let mut next = 0;
        while let Some(&side) = self.patch.sides.get(next) {
            *self.budget = self.budget.checked_sub(1)?;
            next += 1;
            let face = self.blockers.face_of(surface, side.face());
            for (part, home) in self.parts.iter().zip(&mut homes) {
                let is_settled = home.is_some() || matches!(part.kind, Kind::Whole(_));
                if !is_settled && part.prism.meets_face(&face, margin) {
                    let (reach, source) = part.home()?;
                    *home = Some((&reach.prism, source));
                    // The sides so far may have edges in that reach.
                    next = 0;
                }
            }

            for (edge, neighbour) in face.edges().zip(surface.neighbours(side)) {
                let is_inside = || {
                    self.hull.meets_segment(edge)
                        || homes
                            .iter()
                            .flatten()
                            .any(|(reach, _)| reach.meets_segment(edge, margin))
                };
                if self.patch.contains(neighbour) || !is_inside() {
                    continue;
                }
                // With the same air on both sides, the first face is not what separates them.
                if neighbour == self.patch.sides[0].opposite() {
                    return None;
                }
                self.patch.add(neighbour);
            }
        }
        Some(homes)
    }

    /// Whether the path from one part to the other, and on to each source that matters, crosses the
    /// patch an odd number of times.
    fn has_odd_crossings(&self, surface: &Surface, homes: [Option<(&Prism, DVec3)>; 2]) -> bool {
        let points = self.parts.map(|part| part.point);
        let mut legs = SmallVec::<[[DVec3; 2]; 3]>::from_slice(&[points]);
        for (point, home) in points.into_iter().zip(homes) {
            legs.extend(home.map(|(_, source)| [point, source]));
        }

        let mut is_odd = false;
        let faces = self.patch.sides.iter().map(|side| self.blockers.face_of(surface, side.face()));
        for face in faces {
            for &leg in &legs {
                match Face::crossing(&face, leg) {
                    Crossing::Misses => {}
                    Crossing::Crosses { .. } => is_odd = !is_odd,
                    Crossing::Touches => return false,
                }
            }
        }
        is_odd
    }
}
