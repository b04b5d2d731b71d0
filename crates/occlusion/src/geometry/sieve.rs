//! A quick test that most edges near a hull fail: in `f32`, four sides at a time, with no branch.

use glam::{Vec3, Vec4};

use super::HalfSpace;

#[derive(Clone, Copy)]
pub(crate) struct Sieve {
    /// The x, y and z of four normals, and their offsets.
    groups: [[Vec4; 4]; 2],
}

impl Sieve {
    /// It takes the first eight sides. `step` is that of an `f32` at the largest coordinate in play.
    pub(super) fn new(sides: impl Iterator<Item = HalfSpace>, step: f64) -> Self {
        let mut groups = [[Vec4::ZERO; 4]; 2];
        for (at, HalfSpace { normal, offset }) in sides.take(8).enumerate() {
            // A distance has three terms and an offset, and each is rounded at most four times.
            let values = [normal.x, normal.y, normal.z, offset + 32.0 * step];
            for (group, value) in groups[at / 4].iter_mut().zip(values) {
                group[at % 4] = value as f32;
            }
        }
        Self { groups }
    }

    /// Whether a segment is all outside one of the sides.
    #[inline]
    pub(crate) fn rejects(&self, from: Vec3, to: Vec3) -> bool {
        let is_out = |[x, y, z, offsets]: [Vec4; 4]| {
            let is_beyond = |end: Vec3| (x * end.x + y * end.y + z * end.z).cmpgt(offsets);
            is_beyond(from) & is_beyond(to)
        };
        (is_out(self.groups[0]) | is_out(self.groups[1])).any()
    }
}
