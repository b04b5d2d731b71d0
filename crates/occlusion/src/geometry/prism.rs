use glam::{DVec2, DVec3};

use super::half_space::{meets_face, meets_segment};
use super::{Bounds, Face, HalfSpace, Plane, Polygon};

/// A convex polygon on the ground, between two heights. It may be flat in any direction.
#[derive(Clone, Debug)]
pub(crate) struct Prism {
    pub(crate) ground: Polygon,
    pub(crate) heights: [f64; 2],
}

impl Prism {
    /// The prism that is one point.
    pub(crate) fn at(point: DVec3) -> Self {
        let ground = Polygon::rectangle(DVec2::X, [point.x; 2], [point.y; 2]);
        Self { ground, heights: [point.z; 2] }
    }

    pub(crate) fn bounds(&self) -> Bounds {
        let [x, y] = [DVec2::X, DVec2::Y].map(|axis| self.ground.extent(axis));
        let corner = |end: usize| DVec3::new(x[end], y[end], self.heights[end]);
        Bounds { min: corner(0), max: corner(1) }
    }

    /// As [`Polygon::inner_point`].
    pub(crate) fn inner_point(&self) -> DVec3 {
        let [low, high] = self.heights;
        self.ground.inner_point().extend(low + (high - low) * (0.5 + std::f64::consts::PI / 300.0))
    }

    /// The least and the greatest distance of its points from a plane.
    pub(crate) fn distances(&self, plane: Plane) -> [f64; 2] {
        match plane {
            Plane::Vertical(line) => self.ground.extent(line.normal).map(|at| at - line.offset),
            Plane::Horizontal(height) => self.heights.map(|at| at - height),
        }
    }

    /// Its part on one side of a plane, and at least `gap` away from it.
    pub(crate) fn beside(&self, plane: Plane, is_high_side: bool, gap: f64) -> Option<Self> {
        let [low, high] = self.heights;
        let heights = match plane {
            Plane::Vertical(line) => {
                let kept = if is_high_side { line.flipped() } else { line };
                return Some(Self { ground: self.ground.clipped(kept.grown(-gap))?, ..*self });
            }
            Plane::Horizontal(height) if is_high_side => [low.max(height + gap), high],
            Plane::Horizontal(height) => [low, high.min(height - gap)],
        };
        (heights[0] <= heights[1]).then(|| Self { ground: self.ground.clone(), heights })
    }

    #[inline]
    pub(crate) fn half_spaces(&self, margin: f64) -> impl Iterator<Item = HalfSpace> {
        let sides = self.ground.sides().map(HalfSpace::over);
        HalfSpace::between(self.heights).into_iter().chain(sides).map(move |it| it.grown(margin))
    }

    /// Whether a segment may come within `margin` of it.
    pub(crate) fn meets_segment(&self, ends: [DVec3; 2], margin: f64) -> bool {
        meets_segment(self.half_spaces(margin), ends)
    }

    /// Whether a face may come within `margin` of it.
    pub(crate) fn meets_face(&self, face: &Face, margin: f64) -> bool {
        meets_face(self.half_spaces(margin), face)
    }
}
