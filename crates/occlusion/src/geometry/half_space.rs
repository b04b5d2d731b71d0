//! Convex volumes as the half-spaces that they are in, and what is left of a shape inside them.

use glam::DVec3;
use smallvec::SmallVec;

use super::{Face, HalfPlane, Plane, Polygon};

/// The points with `normal · point <= offset`. The normal has length 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub(super) normal: DVec3,
    pub(super) offset: f64,
}

impl HalfSpace {
    #[inline]
    pub(super) fn over(ground: HalfPlane) -> Self {
        Self { normal: ground.normal.extend(0.0), offset: ground.offset }
    }

    /// The high or the low side of a plane.
    pub(crate) fn beside(plane: Plane, is_high: bool) -> Self {
        let sign = if is_high { -1.0 } else { 1.0 };
        Self { normal: plane.normal() * sign, offset: -plane.distance(DVec3::ZERO) * sign }
    }

    #[inline]
    pub(super) fn between([low, high]: [f64; 2]) -> [Self; 2] {
        [Self { normal: DVec3::NEG_Z, offset: -low }, Self { normal: DVec3::Z, offset: high }]
    }

    #[inline]
    pub(crate) fn grown(self, by: f64) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    #[inline]
    pub(super) fn excess(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }
}

/// Whether a segment has a point that is in all of some half-spaces.
#[inline]
pub(super) fn meets_segment(sides: impl Iterator<Item = HalfSpace>, [a, b]: [DVec3; 2]) -> bool {
    let mut enters: f64 = 0.0;
    let mut leaves: f64 = 1.0;
    for side in sides {
        let (from, to) = (side.excess(a), side.excess(b));
        match (from > 0.0, to > 0.0) {
            (true, true) => return false,
            (true, false) => enters = enters.max(from / (from - to)),
            (false, true) => leaves = leaves.min(from / (from - to)),
            (false, false) => {}
        }
    }
    enters <= leaves
}

/// Whether a face has a point that is in all of some half-spaces.
#[inline]
pub(super) fn meets_face(sides: impl Iterator<Item = HalfSpace>, face: &Face) -> bool {
    let mut corners = SmallVec::<[DVec3; 8]>::from_slice(face.corners());
    for side in sides {
        let outside = corners.iter().filter(|&&corner| side.excess(corner) > 0.0).count();
        if outside == corners.len() {
            return false;
        }
        if outside == 0 {
            continue;
        }
        let mut from = corners[corners.len() - 1];
        for to in std::mem::take(&mut corners) {
            let (from_excess, to_excess) = (side.excess(from), side.excess(to));
            if (from_excess > 0.0) != (to_excess > 0.0) {
                corners.push(from + (to - from) * (from_excess / (from_excess - to_excess)));
            }
            if to_excess <= 0.0 {
                corners.push(to);
            }
            from = to;
        }
    }
    true
}

/// The part of a polygon in a plane's coordinates that is in all of some half-spaces.
pub(crate) fn clip_in_plane(
    mut sides: impl Iterator<Item = HalfSpace>,
    plane: Plane,
    polygon: Polygon,
) -> Option<Polygon> {
    let (origin, _) = plane.frame();
    sides.try_fold(polygon, |part, side| {
        let (normal, offset) = (plane.project(side.normal), -side.excess(origin));
        let [least, greatest] = part.extent(normal);
        if least > offset {
            return None;
        }
        // A side that is all but parallel has no border to speak of. Leaving it out is safe.
        let length = normal.length();
        if greatest <= offset || length < 1e-9 {
            return Some(part);
        }
        part.clipped(HalfPlane { normal: normal / length, offset: offset / length })
    })
}
