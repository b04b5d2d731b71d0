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

use fixedbitset::FixedBitSet;
use glam::{DVec2, DVec3};
use relevancy_bitset::ones;
use smallvec::SmallVec;

use super::part::{Kind, Part};
use crate::blockers::{Blockers, Hit};
use crate::geometry::{Crossing, Hull, Prism};
use crate::surface::{Side, Surface};

/// The last patch that was walked.
#[derive(Default)]
pub(super) struct Patch {
    /// In the order in which they were found.
    sides: Vec<Side>,
    /// The same, by number.
    set: FixedBitSet,
    /// Those whose neighbours have yet to be looked at.
    unwalked: Vec<Side>,
}

impl Patch {
    fn start(&mut self, surface: &Surface, first: Side) {
        for side in self.sides.drain(..) {
            self.set.remove(side.number());
        }
        self.unwalked.clear();
        self.set.grow(surface.side_count());
        self.add(first);
    }

    #[inline]
    fn contains(&self, side: Side) -> bool {
        self.set.contains(side.number())
    }

    #[inline]
    fn add(&mut self, side: Side) {
        self.sides.push(side);
        self.unwalked.push(side);
        self.set.insert(side.number());
    }
}

/// The hull of two parts.
pub(super) fn hull_of(a: &Part<'_>, b: &Part<'_>, margin: f64) -> Hull {
    let along = (b.point - a.point).truncate().normalize_or(DVec2::X);
    Hull::of(&a.prism, &b.prism, along, margin)
}

/// Where to start a walk. No proof rests on it, so one from an earlier tick will do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lead {
    pub(crate) start: Hit,
    /// If the start is the first side of its occluder that faces one end: the first that faces the other.
    far_side: Option<Side>,
}

impl Lead {
    /// From one of the hits on the line between two parts.
    pub(super) fn among(hits: &[Hit], at: usize) -> Self {
        let start = hits[at];
        let is_own = |hit: &&Hit| hit.occluder == start.occluder;
        let last = hits.iter().rfind(is_own).filter(|_| !hits[..at].iter().any(|hit| is_own(&hit)));
        Self { start, far_side: last.map(|last| last.side.opposite()) }
    }
}

/// What a patch does for two parts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outcome {
    Separates,
    /// It faces both, so they are in the same air, and no patch of its occluder can separate them.
    Joins,
    Fails,
}

/// Attempts to separate one pair of parts.
pub(super) struct Separation<'a> {
    blockers: &'a Blockers<'a>,
    parts: [&'a Part<'a>; 2],
    hull: Hull,
    patch: &'a mut Patch,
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
        Self { blockers, parts: [a, b], hull, patch, budget }
    }

    /// One of the sides on the line between the two whose patch separates them.
    pub(super) fn find(&mut self, hits: &[Hit]) -> Option<Lead> {
        let mut ruled_out = SmallVec::<[bool; 16]>::from_elem(false, hits.len());
        for at in 0..hits.len() {
            if ruled_out[at] {
                continue;
            }
            let lead = Lead::among(hits, at);
            let outcome = self.follow(lead);
            if outcome == Outcome::Separates {
                return Some(lead);
            }
            for (hit, is_out) in hits.iter().zip(&mut ruled_out) {
                // The other side of a face of the patch would lead over the same faces again.
                let is_walked =
                    self.patch.contains(hit.side) || self.patch.contains(hit.side.opposite());
                *is_out |=
                    hit.occluder == lead.start.occluder && (is_walked || outcome == Outcome::Joins);
            }
        }
        None
    }

    /// Walks one patch.
    pub(super) fn follow(&mut self, Lead { start, far_side }: Lead) -> Outcome {
        let Some(surface) = self.blockers.surface(start.occluder) else { return Outcome::Fails };
        // Only a source is sure to be in the air that its end moves in.
        let far_side =
            far_side.filter(|_| self.parts.iter().all(|it| matches!(it.kind, Kind::Whole(_))));
        // With the same air on both its sides, a face separates nothing.
        let dead_ends = [start.side.opposite(), far_side.unwrap_or(start.side.opposite())];

        self.patch.start(surface, start.side);
        match self.walk(surface, dead_ends) {
            Some(homes) if self.has_odd_crossings(surface, homes) => Outcome::Separates,
            _ if far_side.is_some_and(|side| self.patch.contains(side)) => Outcome::Joins,
            _ => Outcome::Fails,
        }
    }

    /// Completes the patch, unless it gets to a dead end or can prove nothing. Returns the reach and
    /// the source of each part that it touches.
    fn walk(
        &mut self,
        surface: &Surface,
        dead_ends: [Side; 2],
    ) -> Option<[Option<(&'a Prism, DVec3)>; 2]> {
        let margin = self.blockers.tolerance.rounding;
        let heights = self.blockers.heights;
        let sieve = self.hull.sieve(!surface.is_unbounded(), self.blockers.tolerance.padding);
        let mut homes = [None; 2];
        while let Some(side) = self.patch.unwalked.pop() {
            *self.budget = self.budget.checked_sub(1)?;
            let face = || self.blockers.face_of(surface, side.face());
            for (part, home) in self.parts.iter().zip(&mut homes) {
                let is_settled = home.is_some() || matches!(part.kind, Kind::Whole(_));
                if !is_settled && part.prism.meets_face(&face(), margin) {
                    let (reach, source) = part.home()?;
                    *home = Some((&reach.prism, source));
                    // The sides so far may have edges in that reach.
                    self.patch.unwalked.clone_from(&self.patch.sides);
                }
            }

            // Whether an edge is inside is a toss-up. So the likely ones are first picked out with no
            // branch, which takes half the time.
            let only_hull = homes.iter().all(Option::is_none);
            for links in surface.links(side).chunks(32) {
                let mut likely = 0;
                for (at, link) in links.iter().enumerate() {
                    let is_out = only_hull & surface.is_rejected_by(&sieve, link);
                    likely |= u32::from(!is_out & !self.patch.contains(link.beyond(side))) << at;
                }
                for link in ones(likely).map(|at| &links[at]) {
                    let (edge, neighbour) = (surface.ends(link, heights), link.beyond(side));
                    let mut reaches = homes.iter().flatten();
                    if !self.patch.contains(neighbour)
                        && (self.hull.meets_segment(edge)
                            || reaches.any(|(reach, _)| reach.meets_segment(edge, margin)))
                    {
                        self.patch.add(neighbour);
                        if dead_ends.contains(&neighbour) {
                            return None;
                        }
                    }
                }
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
                match face.crossing(leg) {
                    Crossing::Misses => {}
                    Crossing::Crosses { .. } => is_odd = !is_odd,
                    Crossing::Touches => return false,
                }
            }
        }
        is_odd
    }
}
