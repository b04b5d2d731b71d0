//! Convex shapes, and the tolerances of their arithmetic.

mod bounds;
mod exact;
mod face;
mod half_space;
mod hull;
mod plane;
mod polygon;
mod prism;
mod sieve;

pub(crate) use bounds::Bounds;
pub(crate) use exact::{depth, is_straight, turn};
pub(crate) use face::{Crossing, Face};
pub(crate) use half_space::{HalfSpace, clip_in_plane};
pub(crate) use hull::Hull;
pub(crate) use plane::Plane;
pub(crate) use polygon::{HalfPlane, Polygon};
pub(crate) use prism::Prism;
pub(crate) use sieve::Sieve;

/// Three lengths, each far above the one before, as shares of the largest coordinate in play.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerance {
    /// A bound on the rounding of any distance: about 500 steps of an `f64`, where one operation
    /// loses a few and a shape goes through at most a few dozen. Tests allow for it on the safe side.
    pub(crate) rounding: f64,
    /// How far a cut stays from its plane or its edge, so that what is left is provably clear of it.
    ///
    /// This is the one thing that a proof ignores: an opening a few times as narrow counts as
    /// closed. That is a thousandth of a step of an `f32`, and it is what lets faces that abut close
    /// their seam.
    pub(crate) gap: f64,
    /// What is added to every reach: one step of an `f32`. It keeps a reach far wider than the gap.
    pub(crate) padding: f64,
}

/// Below this the steps of an `f32` would no longer be in proportion to it.
const MIN_SCALE: f64 = 1e-20;

impl Tolerance {
    pub(crate) fn at(largest_coordinate: f64) -> Self {
        let scale = largest_coordinate.max(MIN_SCALE);
        let share = |bits: u32| scale / (1_u64 << bits) as f64;
        Self { rounding: share(44), gap: share(34), padding: share(24) }
    }
}
