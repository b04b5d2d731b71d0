//! One face of an occluder, and the exact test of a segment against it.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::{Bounds, HalfPlane, Plane, depth};

/// A triangle, or a convex quad that is exactly flat.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    corners: [DVec3; 4],
    count: usize,
}

/// How a segment meets a face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Crossing {
    Misses,
    /// It passes through the inside, after this share of its length.
    Crosses {
        share: f64,
        from_front: bool,
    },
    /// It ends on the face, passes through its border or lies in its plane, so parity says nothing.
    Touches,
}

impl Face {
    /// A triangle has its last corner twice.
    #[inline]
    pub(crate) fn new(corners: [DVec3; 4], count: usize) -> Self {
        Self { corners, count }
    }

    #[inline]
    pub(crate) fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    /// Each runs from the corner with its number to the next.
    #[inline]
    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let next = |at: usize| if at + 1 == self.count { 0 } else { at + 1 };
        (0..self.count).map(move |at| [self.corners[at], self.corners[next(at)]])
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::around(self.corners().iter().copied())
    }

    /// It is exact, so no segment slips between two faces that share an edge, or counts for both.
    #[inline]
    pub(crate) fn crossing(&self, [from, to]: [DVec3; 2]) -> Crossing {
        if self.is_plainly_beside([from, to]) {
            return Crossing::Misses;
        }
        let [a, b, c, _] = self.corners;
        let (start, end) = (depth(a, b, c, from), depth(a, b, c, to));
        if start > 0.0 && end > 0.0 || start < 0.0 && end < 0.0 {
            return Crossing::Misses;
        }
        let (mut any_left, mut any_right, mut any_through) = (false, false, false);
        for [first, second] in self.edges() {
            let turn = depth(from, to, first, second);
            any_left |= turn > 0.0;
            any_right |= turn < 0.0;
            any_through |= turn == 0.0;
        }
        if any_left && any_right {
            Crossing::Misses
        } else if start != 0.0 && end != 0.0 && !any_through {
            Crossing::Crosses { share: start / (start - end), from_front: start < 0.0 }
        } else if self.bounds().meets(&Bounds::around([from, to])) {
            Crossing::Touches
        } else {
            Crossing::Misses
        }
    }

    /// As [`crossing`](Self::crossing), but quick and not exact. It never says that they touch.
    #[inline]
    pub(crate) fn rough_crossing(&self, [from, to]: [DVec3; 2]) -> Crossing {
        let ray = to - from;
        let [a, b, c, d] = self.corners;
        let (a, b, c, d) = (a - from, b - from, c - from, d - from);
        let turn = |first: DVec3, second: DVec3| first.cross(second).dot(ray);
        let turns = [turn(a, b), turn(b, c), turn(c, d), turn(d, a)];
        let is_within = turns.iter().fold(true, |all, &turn| all & (turn >= 0.0))
            | turns.iter().fold(true, |all, &turn| all & (turn <= 0.0));
        let normal = (b - a).cross(c - a);
        let share = normal.dot(a) / normal.dot(ray);
        if is_within & (share > 0.0) & (share < 1.0) {
            Crossing::Crosses { share, from_front: normal.dot(ray) < 0.0 }
        } else {
            Crossing::Misses
        }
    }

    /// Whether, seen from above, it is all on one side of a segment's line. Most faces are.
    #[inline]
    fn is_plainly_beside(&self, [from, to]: [DVec3; 2]) -> bool {
        let along = (to - from).truncate();
        let (mut all_left, mut all_right) = (true, true);
        for corner in self.corners() {
            let offset = (*corner - from).truncate();
            let (left, right) = (along.x * offset.y, along.y * offset.x);
            // Each product is off by at most three roundings.
            let doubt = (left.abs() + right.abs()) * (4.0 * f64::EPSILON);
            all_left &= left - right > doubt;
            all_right &= right - left > doubt;
        }
        all_left || all_right
    }

    /// Whether it is within `margin` of a plane.
    pub(crate) fn lies_in(&self, plane: Plane, margin: f64) -> bool {
        self.corners().iter().all(|&corner| plane.distance(corner).abs() <= margin)
    }

    /// Its plane, if that is horizontal or vertical to within `margin`.
    pub(crate) fn plane(&self, margin: f64) -> Option<Plane> {
        let first = self.corners[0];
        let horizontal = Plane::Horizontal(first.z);
        if self.lies_in(horizontal, 0.0) {
            return Some(horizontal);
        }
        let longer =
            |a: DVec2, b: DVec2| if b.length_squared() > a.length_squared() { b } else { a };
        let along = self.edges().map(|[from, to]| (to - from).truncate()).reduce(longer)?;
        let normal = along.perp().try_normalize()?;
        let vertical = Plane::Vertical(HalfPlane::through(first.truncate(), normal));
        self.lies_in(vertical, margin).then_some(vertical)
    }

    /// Its sides in the coordinates of a plane that it lies in, moved out by `gap`. One that is no
    /// wider than that has none: its sides would not be sure to enclose anything.
    pub(crate) fn sides_in(&self, plane: Plane, gap: f64) -> Option<SmallVec<[HalfPlane; 4]>> {
        let points = self.corners.map(|corner| plane.project(corner));
        let points = &points[..self.count];
        let is_clockwise = (points[1] - points[0]).perp_dot(points[2] - points[0]) < 0.0;
        let side = |[from, to]: [DVec2; 2]| {
            let left = (to - from).perp().try_normalize()?;
            let side = HalfPlane::through(from, if is_clockwise { left } else { -left });
            let is_wide = points.iter().any(|&point| side.excess(point) < -gap);
            (is_wide && from.distance(to) > gap).then(|| side.grown(gap))
        };
        self.edges().map(|ends| side(ends.map(|end| plane.project(end)))).collect()
    }
}
