//! Where things appear, and how they move.

use glam::Vec2;

use super::Scene;
use super::random::Random;

const HEIGHT: f32 = 2_000.0;
const HOT_SPOTS: usize = 10;
const HOT_SPOT_SIGMA: f32 = 8_000.0;

/// A square of ground, perhaps with places that draw a crowd.
#[derive(Clone, Debug)]
pub(super) struct Terrain {
    /// The lowest coordinate on either axis.
    low: f32,
    side: f32,
    /// Measured from the low corner.
    hot_spots: Vec<Vec2>,
}

impl Terrain {
    pub(super) fn new(scene: &Scene, random: &mut Random) -> Self {
        let count = if scene.style.is_irregular() { HOT_SPOTS } else { 0 };
        // Away from the edges, which would cut a crowd in half.
        let mut inland = || scene.side * (0.1 + 0.8 * random.unit());
        let hot_spots = (0..count).map(|_| Vec2::new(inland(), inland())).collect();
        let low = if scene.is_centred { -scene.side / 2.0 } else { 0.0 };
        Self { low, side: scene.side, hot_spots }
    }

    /// Anywhere on the ground, but two times in three at a hot spot if there are any.
    pub(super) fn position(&self, random: &mut Random) -> [f32; 3] {
        let ground = if !self.hot_spots.is_empty() && random.below(3) < 2 {
            let hot_spot = self.hot_spots[random.below(self.hot_spots.len())];
            (hot_spot + random.normal(HOT_SPOT_SIGMA)).clamp(Vec2::ZERO, Vec2::splat(self.side))
        } else {
            Vec2::new(random.unit(), random.unit()) * self.side
        };
        (ground + self.low).extend(random.unit() * HEIGHT).into()
    }

    /// Moves for one tick, turning back at the edges.
    pub(super) fn advance(&self, position: &mut [f32; 3], velocity: &mut Vec2) {
        for (coordinate, speed) in position.iter_mut().zip(velocity.as_mut()) {
            if !(self.low..=self.low + self.side).contains(&(*coordinate + *speed)) {
                *speed = -*speed;
            }
            *coordinate += *speed;
        }
    }
}
