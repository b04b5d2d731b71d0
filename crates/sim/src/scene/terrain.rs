//! Where things appear, and how they move.

use super::Scene;
use super::random::Random;

const HEIGHT: f32 = 2_000.0;
const HOT_SPOTS: usize = 10;
const HOT_SPOT_SIGMA: f32 = 8_000.0;

/// A square of ground, perhaps with places that draw a crowd.
#[derive(Clone, Debug)]
pub(super) struct Terrain {
    side: f32,
    hot_spots: Vec<[f32; 2]>,
}

impl Terrain {
    pub(super) fn new(scene: &Scene, random: &mut Random) -> Self {
        let count = if scene.style.is_untidy() { HOT_SPOTS } else { 0 };
        // Away from the edges, which would cut a crowd in half.
        let mut inland = || scene.side * (0.1 + 0.8 * random.unit());
        Self { side: scene.side, hot_spots: (0..count).map(|_| [inland(), inland()]).collect() }
    }

    /// Anywhere on the ground, but two times in three at a hot spot if there are any.
    pub(super) fn position(&self, random: &mut Random) -> [f32; 3] {
        let [x, y] = if !self.hot_spots.is_empty() && random.below(3) < 2 {
            let [x, y] = self.hot_spots[random.below(self.hot_spots.len())];
            let [dx, dy] = random.normal(HOT_SPOT_SIGMA);
            [x + dx, y + dy].map(|coordinate| coordinate.clamp(0.0, self.side))
        } else {
            [random.unit() * self.side, random.unit() * self.side]
        };
        [x, y, random.unit() * HEIGHT]
    }

    /// Moves for one tick, turning back at the edges.
    pub(super) fn advance(&self, position: &mut [f32; 3], velocity: &mut [f32; 2]) {
        for (coordinate, speed) in position.iter_mut().zip(velocity) {
            if !(0.0..=self.side).contains(&(*coordinate + *speed)) {
                *speed = -*speed;
            }
            *coordinate += *speed;
        }
    }
}
