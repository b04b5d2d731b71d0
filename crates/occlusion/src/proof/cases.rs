//! Divides a pair that no one patch separates into smaller pairs, and proves each of those.

use glam::{DVec2, DVec3};

use super::openings::{openings, seen_through};
use super::part::{Kind, Part, Reach};
use super::separation::{Patch, Separation};
use crate::blockers::{Blockers, Hit};
use crate::geometry::{HalfPlane, Plane, Prism};

/// The pairs of parts that one attempt may look at.
const MAX_CASES: u32 = 48;
/// Cases inside each other take a few kilobytes of the caller's stack each.
const MAX_DEPTH: u32 = 12;

pub(super) struct Cases<'a> {
    blockers: &'a Blockers<'a>,
    patch: &'a mut Patch,
    /// What is left of the steps.
    cases: u32,
    faces: u32,
    /// The number of cases that the present one is inside of.
    depth: u32,
}

impl<'a> Cases<'a> {
    pub(super) fn new(blockers: &'a Blockers<'a>, patch: &'a mut Patch, faces: u32) -> Self {
        Self { blockers, patch, cases: MAX_CASES, faces, depth: 0 }
    }

    /// Whether every line between two reaches is proved blocked. `hits` are on the line between their
    /// points, and have not separated them.
    pub(super) fn block(mut self, reaches: &mut [Reach; 2], hits: &[Hit]) -> bool {
        if self.has_line_at_rim(&Part::whole(&reaches[0]), &Part::whole(&reaches[1])) {
            return false;
        }
        let is_trimmed = self.trim(&mut reaches[0]) | self.trim(&mut reaches[1]);
        let [a, b] = reaches.each_ref().map(Part::whole);
        is_trimmed && self.separates(&a, &b, hits) || self.blocks_in_cases(&a, &b, hits)
    }

    /// Whether a few rays between the rims of two reaches find a line. That saves a long search for
    /// a proof that there cannot be.
    fn has_line_at_rim(&self, a: &Part<'_>, b: &Part<'_>) -> bool {
        let left = (b.point - a.point).truncate().normalize_or(DVec2::X).perp();
        let rim = |part: &Part<'_>, outward: DVec2| {
            let rim = part.prism.ground.farthest(outward).extend(part.prism.heights[1]);
            let point = rim.lerp(part.point, 0.1);
            self.blockers.is_clear([part.point, point]).then_some(point)
        };
        [left, -left].into_iter().any(|outward| {
            let ends = rim(a, outward).zip(rim(b, outward));
            ends.is_some_and(|ends| self.blockers.is_clear(ends.into()))
        })
    }

    /// Cuts off what a reach has under its floor and over its ceiling. Lines from there would pass
    /// beneath each wall that only stands on the floor. Returns whether there was any.
    fn trim(&mut self, reach: &mut Reach) -> bool {
        let Some(source) = reach.source else { return false };
        let mut is_trimmed = false;
        for (end, keeps_high_side) in [(0, true), (1, false)] {
            let hits = self.blockers.cast([source, source.with_z(reach.prism.heights[end])]);
            if let Some(plane @ Plane::Horizontal(_)) = hits.first().and_then(|&it| self.plane(it))
                && plane.distance(source).abs() > 2.0 * self.gap()
                && let Some(beyond) = reach.prism.beside(plane, !keeps_high_side, self.gap())
                && self.is_out_of_reach(reach, &beyond)
                && let Some(prism) = reach.prism.beside(plane, keeps_high_side, self.gap())
            {
                reach.prism = prism;
                is_trimmed = true;
            }
        }
        is_trimmed
    }

    fn gap(&self) -> f64 {
        self.blockers.tolerance.gap
    }

    fn plane(&self, hit: Hit) -> Option<Plane> {
        self.blockers.face(hit)?.plane(self.blockers.tolerance.rounding)
    }

    fn separates(&mut self, a: &Part<'_>, b: &Part<'_>, hits: &[Hit]) -> bool {
        !hits.is_empty()
            && Separation::new(self.blockers, [a, b], self.patch, &mut self.faces)
                .find(hits)
                .is_some()
    }

    /// Whether an end cannot get to any point of a prism that is inside its reach.
    fn is_out_of_reach(&mut self, reach: &Reach, prism: &Prism) -> bool {
        let (whole, part) = (Part::whole(reach), Part::new(prism.clone(), Kind::Loose));
        self.separates(&whole, &part, &self.blockers.cast([whole.point, part.point]))
            || reach.is_walled_off_from(self.blockers, prism)
    }

    /// What a part has on the low and on the high side of a plane, as far as its end can get there.
    fn cut<'p>(&mut self, part: &Part<'p>, plane: Plane) -> [Option<Part<'p>>; 2] {
        let gap = self.gap();
        let side = part.side_of(plane, gap);
        [false, true].map(|is_high| {
            if let Some(side) = side {
                return (side == is_high).then(|| part.clone());
            }
            let prism = part.prism.beside(plane, is_high, gap)?;
            let is_unreachable = part.home().is_some_and(|(reach, source)| {
                (plane.distance(source) > 0.0) != is_high && self.is_out_of_reach(reach, &prism)
            });
            (!is_unreachable).then(|| part.piece(prism))
        })
    }

    /// Whether every line between two parts is proved blocked.
    fn blocks(&mut self, a: &Part<'_>, b: &Part<'_>) -> bool {
        if self.cases == 0 || self.depth == MAX_DEPTH {
            return false;
        }
        self.cases -= 1;
        self.depth += 1;
        let hits = self.blockers.cast([a.point, b.point]);
        let blocks = if hits.is_empty() {
            self.blocks_by_reach(a, b)
        } else {
            self.separates(a, b, &hits) || self.blocks_in_cases(a, b, &hits)
        };
        self.depth -= 1;
        blocks
    }

    /// As [`blocks`](Self::blocks), where the line between their points is clear. The only hope is
    /// that an end cannot get to its point.
    fn blocks_by_reach(&mut self, a: &Part<'_>, b: &Part<'_>) -> bool {
        for (part, other) in [(a, b), (b, a)] {
            let Kind::Piece(reach, source) = part.kind else { continue };
            if self.blockers.is_clear([source, part.point]) {
                continue;
            }
            if self.is_out_of_reach(reach, &part.prism) {
                return true;
            }
            let cuts = |plane| part.side_of(plane, self.gap()).is_none();
            if let Some(plane) = reach.plane_walling_off(self.blockers, part.point, cuts) {
                let pieces = self.cut(part, plane);
                return pieces.iter().flatten().all(|piece| self.blocks(piece, other));
            }
        }
        false
    }

    /// As [`blocks`](Self::blocks), where no one patch does.
    fn blocks_in_cases(&mut self, a: &Part<'_>, b: &Part<'_>, hits: &[Hit]) -> bool {
        let Some(plane) = self.best_plane(a, b, hits) else { return self.blocks_in_halves(a, b) };
        let [a_low, a_high] = self.cut(a, plane);
        let [b_low, b_high] = self.cut(b, plane);
        // A clear line is likeliest where the plane is not between them, and it ends the search.
        let on_one_side = [(&a_low, &b_low), (&a_high, &b_high)];
        let across = [(&a_low, &b_high), (&a_high, &b_low)];
        let mut on_one_side =
            on_one_side.into_iter().filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
        let mut across = across.into_iter().filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
        on_one_side.all(|(a, b)| self.blocks(a, b))
            && across.all(|(a, b)| self.blocks_across(plane, a, b))
    }

    /// The plane of a face in the way that cuts the fewest of the two parts.
    fn best_plane(&self, a: &Part<'_>, b: &Part<'_>, hits: &[Hit]) -> Option<Plane> {
        let planes = hits.iter().filter_map(|&hit| self.plane(hit));
        let usable = planes.filter_map(|plane| {
            let sides = [a, b].map(|part| part.side_of(plane, self.gap()));
            let can_cut =
                |part: &Part<'_>, side: Option<bool>| side.is_some() || part.can_be_cut_by(plane);
            let cuts = sides.iter().filter(|side| side.is_none()).count();
            (can_cut(a, sides[0]) && can_cut(b, sides[1])).then_some((cuts, plane))
        });
        usable.min_by_key(|&(cuts, _)| cuts).map(|(_, plane)| plane)
    }

    /// As [`blocks`](Self::blocks), for parts on opposite sides of a plane.
    fn blocks_across(&mut self, plane: Plane, a: &Part<'_>, b: &Part<'_>) -> bool {
        let Some(all) = openings(self.blockers, plane, [a, b]) else {
            return self.blocks_in_halves(a, b);
        };
        let margin = self.blockers.tolerance.rounding;
        all.iter().all(|opening| {
            let narrow = |from: &Prism, to| seen_through(from, &opening.prism, plane, to, margin);
            let Some(b) = narrow(&a.prism, &b.prism).map(|it| b.piece(it)) else { return true };
            let Some(a) = narrow(&b.prism, &a.prism).map(|it| a.piece(it)) else { return true };
            if self.is_line(&a, &b) {
                return false;
            }
            self.blocks(&a, opening) || self.blocks(opening, &b) || self.blocks_in_halves(&a, &b)
        })
    }

    /// Whether the points of two parts see each other, and their ends can go straight to them.
    fn is_line(&self, a: &Part<'_>, b: &Part<'_>) -> bool {
        let can_be_reached = |part: &Part<'_>| {
            part.home().is_none_or(|(_, source)| self.blockers.is_clear([source, part.point]))
        };
        self.blockers.is_clear([a.point, b.point]) && can_be_reached(a) && can_be_reached(b)
    }

    /// As [`blocks`](Self::blocks), by halving the part that is wider as seen from the other.
    fn blocks_in_halves(&mut self, a: &Part<'_>, b: &Part<'_>) -> bool {
        // Only the ends are halved. What a line does beyond an opening is better not forgotten.
        if a.is_opening() || b.is_opening() {
            return false;
        }
        let direction = (b.point - a.point).normalize_or(DVec3::X);
        let [(a_width, a_plane), (b_width, b_plane)] =
            [a, b].map(|it| halving(&it.prism, direction));
        let (part, plane, other) =
            if a_width > b_width { (a, a_plane, b) } else { (b, b_plane, a) };
        let halves = [true, false].map(|is_high| part.prism.beside(plane, is_high, 0.0));
        halves.into_iter().flatten().all(|half| self.blocks(&part.piece(half), other))
    }
}

/// The plane that halves a prism where it is widest as seen along a direction, and that width.
fn halving(prism: &Prism, direction: DVec3) -> (f64, Plane) {
    let along = direction.truncate().normalize_or(DVec2::X);
    let vertical = |normal: DVec2, weight: f64| {
        let [low, high] = prism.ground.extent(normal);
        ((high - low) * weight, Plane::Vertical(HalfPlane { normal, offset: (low + high) / 2.0 }))
    };
    let [low, high] = prism.heights;
    let upright =
        ((high - low) * direction.truncate().length(), Plane::Horizontal((low + high) / 2.0));
    // Depth matters too, where a face is seen at a slant.
    let others = [upright, vertical(along, direction.z.abs().max(0.4))];
    others
        .into_iter()
        .fold(vertical(along.perp(), 1.0), |best, it| if it.0 > best.0 { it } else { best })
}
