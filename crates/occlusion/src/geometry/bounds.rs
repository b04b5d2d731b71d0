use glam::DVec3;

/// A box along the axes. Its height may be unbounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) min: DVec3,
    pub(crate) max: DVec3,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.and(Self { min: point, max: point }))
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub(crate) fn contains(&self, point: DVec3) -> bool {
        self.meets(&Self { min: point, max: point })
    }

    /// The largest of its coordinates that is finite, without the sign.
    pub(crate) fn largest_coordinate(&self) -> f64 {
        let all = [self.min.to_array(), self.max.to_array()];
        all.as_flattened()
            .iter()
            .filter(|it| it.is_finite())
            .fold(0.0, |most, it| it.abs().max(most))
    }
}
