//! Random numbers that are the same everywhere, whatever a platform's maths library does.

use std::f32::consts::TAU;

use glam::Vec2;

/// SplitMix64. Written out because a scene must not change with a dependency's version.
#[derive(Clone, Debug)]
pub(super) struct Random(u64);

impl Random {
    pub(super) fn new() -> Self {
        Self(1)
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut x = self.0;
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    }

    /// Uniform in `0..bound`, which must not be empty.
    pub(super) fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    /// `count` different numbers in `0..bound`, or all of them. Meant for a few out of many.
    pub(super) fn distinct(&mut self, count: usize, bound: usize) -> Vec<usize> {
        let mut chosen = Vec::new();
        while chosen.len() < count.min(bound) {
            let candidate = self.below(bound);
            if !chosen.contains(&candidate) {
                chosen.push(candidate);
            }
        }
        chosen
    }

    /// Uniform in `0.0..1.0`.
    pub(super) fn unit(&mut self) -> f32 {
        (self.next() >> 40) as f32 / (1 << 24) as f32
    }

    /// A velocity in any direction, at between a half and one and a half times `mean_speed`.
    ///
    /// At one speed, all views would use up their slack and search for cells on the same tick.
    pub(super) fn velocity(&mut self, mean_speed: f32) -> Vec2 {
        let speed = mean_speed * (0.5 + self.unit());
        self.heading(speed)
    }

    /// A vector of this length in any direction.
    fn heading(&mut self, length: f32) -> Vec2 {
        // Not `Vec2::from_angle`, which uses the platform's sine.
        let (sin, cos) = libm::sincosf(self.unit() * TAU);
        Vec2::new(cos, sin) * length
    }

    /// Two normal deviates, by the Box-Muller transform.
    pub(super) fn normal(&mut self, sigma: f32) -> Vec2 {
        let radius = (-2.0 * libm::logf(1.0 - self.unit())).sqrt();
        self.heading(radius * sigma)
    }
}
