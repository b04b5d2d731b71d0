//! Convex polygons in two dimensions.

use glam::DVec2;
use smallvec::SmallVec;

/// The points with `normal · point <= offset`. The normal has length 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HalfPlane {
    pub(crate) normal: DVec2,
    pub(crate) offset: f64,
}

impl HalfPlane {
    pub(crate) fn through(point: DVec2, normal: DVec2) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// How far outside a point is.
    #[inline]
    pub(crate) fn excess(&self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub(crate) fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self { offset: self.offset + by, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    point: DVec2,
    /// That of the side which starts here. A cut can leave a side too short to give it back.
    normal: DVec2,
}

/// A convex polygon, which may have no area. It is never empty.
#[derive(Clone, Debug)]
pub(crate) struct Polygon(SmallVec<[Corner; 10]>);

impl Polygon {
    /// The points whose coordinates along a direction, and to the left of it, are in two ranges.
    pub(crate) fn rectangle(
        along: DVec2,
        [back, front]: [f64; 2],
        [right, left]: [f64; 2],
    ) -> Self {
        let across = along.perp();
        let corner = |x: f64, y: f64, normal| Corner { point: along * x + across * y, normal };
        Self(SmallVec::from_slice(&[
            corner(back, right, -across),
            corner(front, right, along),
            corner(front, left, across),
            corner(back, left, -along),
        ]))
    }

    /// The octagon around a disc that slides so far in a direction. Two sides run that way.
    pub(crate) fn around_disc(centre: DVec2, radius: f64, along: DVec2, slide: f64) -> Self {
        const TAN_OF_EIGHTH: f64 = std::f64::consts::SQRT_2 - 1.0;
        const DIAGONAL: f64 = std::f64::consts::FRAC_1_SQRT_2;
        let short = radius * TAN_OF_EIGHTH;
        let corner = |x: f64, y: f64, normal: [f64; 2]| Corner {
            point: centre + along.rotate(DVec2::new(x, y)),
            normal: along.rotate(normal.into()),
        };
        Self(SmallVec::from_slice(&[
            corner(slide + radius, -short, [1.0, 0.0]),
            corner(slide + radius, short, [DIAGONAL, DIAGONAL]),
            corner(slide + short, radius, [0.0, 1.0]),
            corner(-short, radius, [-DIAGONAL, DIAGONAL]),
            corner(-radius, short, [-1.0, 0.0]),
            corner(-radius, -short, [-DIAGONAL, -DIAGONAL]),
            corner(-short, -radius, [0.0, -1.0]),
            corner(slide + short, -radius, [DIAGONAL, -DIAGONAL]),
        ]))
    }

    #[inline]
    pub(crate) fn points(&self) -> impl Iterator<Item = DVec2> {
        self.0.iter().map(|corner| corner.point)
    }

    #[inline]
    pub(crate) fn sides(&self) -> impl Iterator<Item = HalfPlane> {
        self.0.iter().map(|corner| HalfPlane::through(corner.point, corner.normal))
    }

    /// The least and the greatest of `direction · point`.
    #[inline]
    pub(crate) fn extent(&self, direction: DVec2) -> [f64; 2] {
        let mut extent = [f64::INFINITY, f64::NEG_INFINITY];
        for at in self.points().map(|point| direction.dot(point)) {
            extent = [
                if at < extent[0] { at } else { extent[0] },
                if at > extent[1] { at } else { extent[1] },
            ];
        }
        extent
    }

    /// The corner that is farthest in a direction.
    #[inline]
    pub(crate) fn farthest(&self, direction: DVec2) -> DVec2 {
        let mut farthest = 0;
        let mut most = f64::NEG_INFINITY;
        for (at, distance) in self.points().map(|point| direction.dot(point)).enumerate() {
            farthest = std::hint::select_unpredictable(distance > most, at, farthest);
            most = if distance > most { distance } else { most };
        }
        self.0[farthest].point
    }

    /// A point inside, near the middle. Levels are built on round numbers and this is not one, so a
    /// line through it is all but sure to miss every edge.
    pub(crate) fn inner_point(&self) -> DVec2 {
        let mut sum = DVec2::ZERO;
        let mut total = 0.0;
        for (at, point) in self.points().enumerate() {
            let weight = 1.0 + at as f64 * (std::f64::consts::E / 100.0);
            sum += (point - self.0[0].point) * weight;
            total += weight;
        }
        self.0[0].point + sum / total
    }

    /// Its part in a half-plane, if it has any.
    pub(crate) fn clipped(&self, kept: HalfPlane) -> Option<Self> {
        let mut corners = SmallVec::new();
        let mut from = self.0[self.0.len() - 1];
        let mut from_excess = kept.excess(from.point);
        for &to in &self.0 {
            let to_excess = kept.excess(to.point);
            if (from_excess <= 0.0) != (to_excess <= 0.0) {
                let share = from_excess / (from_excess - to_excess);
                let point = from.point + (to.point - from.point) * share;
                let normal = if from_excess <= 0.0 { kept.normal } else { from.normal };
                corners.push(Corner { point, normal });
            }
            if to_excess <= 0.0 {
                corners.push(to);
            }
            (from, from_excess) = (to, to_excess);
        }
        (!corners.is_empty()).then_some(Self(corners))
    }

    /// Adds to `rest` convex pieces that make up what is outside the convex shape with some sides.
    pub(crate) fn subtract(self, sides: &[HalfPlane], rest: &mut Vec<Self>) {
        // Cutting along the sides of a shape that misses it would only make more pieces.
        let overlap = sides.iter().try_fold(self.clone(), |part, &side| part.clipped(side));
        if overlap.is_none() {
            return rest.push(self);
        }
        sides.iter().try_fold(self, |part, &side| {
            rest.extend(part.clipped(side.flipped()));
            part.clipped(side)
        });
    }
}
