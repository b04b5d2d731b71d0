use glam::{DVec2, DVec3};

use super::HalfPlane;

/// A plane that cuts a [`Prism`](super::Prism) into two prisms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Plane {
    /// Over the border of a half-plane on the ground, whose inside is the low side.
    Vertical(HalfPlane),
    /// At a height.
    Horizontal(f64),
}

impl Plane {
    /// It points to the high side.
    pub(crate) fn normal(&self) -> DVec3 {
        match self {
            Self::Vertical(line) => line.normal.extend(0.0),
            Self::Horizontal(_) => DVec3::Z,
        }
    }

    /// How far a point is on the high side.
    #[inline]
    pub(crate) fn distance(&self, point: DVec3) -> f64 {
        match self {
            Self::Vertical(line) => line.excess(point.truncate()),
            Self::Horizontal(height) => point.z - height,
        }
    }

    /// The origin and the two axes of its own coordinates. The second of a vertical one is up.
    pub(crate) fn frame(&self) -> (DVec3, [DVec3; 2]) {
        match *self {
            Self::Vertical(HalfPlane { normal, offset }) => {
                ((normal * offset).extend(0.0), [normal.perp().extend(0.0), DVec3::Z])
            }
            Self::Horizontal(height) => (DVec3::Z * height, [DVec3::X, DVec3::Y]),
        }
    }

    /// A point in its own coordinates.
    #[inline]
    pub(crate) fn project(&self, point: DVec3) -> DVec2 {
        let (_, [first, second]) = self.frame();
        DVec2::new(first.dot(point), second.dot(point))
    }
}
