//! The shapes that a view can be limited to.

use super::View;
use crate::Error;

/// The part of its range that a view is limited to. An object counts if any of its ball is inside.
///
/// Neither the view's scale nor a class's `leave_margin` or `ignore_height` changes a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box around the view, as for the screen of a 2D game.
    Box {
        /// How far it reaches along each of the world's axes, finite and at least 0.
        half_extents: [f32; 3],
    },
    /// A cone about the view's direction, as for a sniper's scope.
    Cone {
        /// Its whole angle, above 0 and at most 360.
        degrees: f32,
    },
}

impl Shape {
    pub(super) fn check(self, has_direction: bool) -> Result<(), Error> {
        match self {
            Self::Box { half_extents } => half_extents.into_iter().try_for_each(|extent| {
                let valid = extent.is_finite() && extent >= 0.0;
                Error::unless(valid, "box's half extent", "finite and at least 0", extent)
            }),
            Self::Cone { .. } if !has_direction => {
                Err(Error::Refused("a view with a cone needs a direction".to_owned()))
            }
            Self::Cone { degrees } => {
                let valid = degrees > 0.0 && degrees <= 360.0;
                Error::unless(valid, "cone's angle", "above 0 and at most 360", degrees)
            }
        }
    }
}

/// The cosine of half an angle, from its Taylor series. The platform's own cosine differs between
/// machines in its last bit, and scopes and priorities must not.
pub fn cosine_of_half(degrees: f32) -> f64 {
    let radians = f64::from(degrees / 2.0).to_radians();
    let squared = radians * radians;
    (1..=10).rev().fold(1.0, |rest, n| 1.0 - rest * squared / f64::from(2 * n * (2 * n - 1)))
}

/// A view's shape, ready to test many objects against.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "`Shape` describes the variants")]
pub enum Outline {
    Box { half_extents: [f32; 3] },
    Cone { forward: [f32; 3], cosine: f32, sine: f32 },
}

impl Outline {
    /// That of a view, if it has a shape.
    #[inline]
    pub fn of(view: &View) -> Option<Self> {
        Some(match view.shape? {
            Shape::Box { half_extents } => Self::Box { half_extents },
            Shape::Cone { degrees } => {
                let cosine = cosine_of_half(degrees);
                let sine = (1.0 - cosine * cosine).max(0.0).sqrt();
                let forward = view.forward().unwrap_or_default();
                Self::Cone { forward, cosine: cosine as f32, sine: sine as f32 }
            }
        })
    }

    /// Whether it touches a ball at an offset from the view. It has no branch but the one on its
    /// own variant, so a loop over lanes around it becomes vector code.
    #[inline(always)]
    pub fn touches(self, [x, y, z]: [f32; 3], radius: f32) -> bool {
        let squared = |x: f32, y: f32, z: f32| (x * x + y * y) + z * z;
        match self {
            Self::Box { half_extents: [a, b, c] } => {
                let gap = |offset: f32, extent: f32| crate::lanes::max(offset.abs() - extent, 0.0);
                squared(gap(x, a), gap(y, b), gap(z, c)) <= radius * radius
            }
            Self::Cone { forward: [a, b, c], cosine, sine } => {
                // In the plane through the axis and the ball, the cone's side is a ray.
                let along = (x * a + y * b) + z * c;
                let aside = squared(x - a * along, y - b * along, z - c * along).sqrt();
                let outside = aside * cosine - along * sine;
                let faces_the_side = along * cosine + aside * sine >= 0.0;
                let holds_the_apex = squared(x, y, z) <= radius * radius;
                (outside <= 0.0) | faces_the_side & (outside <= radius) | holds_the_apex
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_cone_touches_the_balls_that_its_angles_say(
            direction in prop::array::uniform3(0.1..1.0f32),
            offset in prop::array::uniform3(-100.0..100.0f32),
            degrees in prop_oneof![0.01..360.0f32, Just(180.0), Just(360.0)],
            radius in prop_oneof![Just(0.0), 0.0..80.0f32],
        ) {
            let view = View::at([0.0; 3]).facing(direction).shape(Shape::Cone { degrees });
            let center = DVec3::from(offset.map(f64::from));
            let angle = center.angle_between(DVec3::from(direction.map(f64::from)));
            let share = f64::from(radius) / center.length();
            let excess = angle - share.min(1.0).asin() - f64::from(degrees / 2.0).to_radians();
            prop_assume!(excess.abs() > 1e-3 && (share - 1.0).abs() > 1e-3);

            let touches = Outline::of(&view).unwrap().touches(offset, radius);
            prop_assert_eq!(touches, share > 1.0 || excess < 0.0);
        }
    }

    #[test]
    fn the_series_is_a_cosine() {
        for degrees in [1.0f32, 45.0, 90.0, 180.0, 360.0] {
            let exact = f64::from(degrees / 2.0).to_radians().cos();
            assert!((cosine_of_half(degrees) - exact).abs() < 1e-9);
        }
    }

    #[test]
    fn a_box_touches_a_ball_at_its_corner_only_within_the_radius() {
        let outline = Outline::Box { half_extents: [10.0, 20.0, 5.0] };
        assert!(outline.touches([-10.0, 20.0, 5.0], 0.0));
        assert!(outline.touches([-13.0, 24.0, 0.0], 5.0));
        assert!(!outline.touches([-14.0, 24.0, 0.0], 5.0));
    }
}
