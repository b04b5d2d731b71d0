//! Hills of a million triangles, 2.1 km across, in centimetres.

use fastrand::Rng;
use glam::Vec2;
use relevancy::Geometry;

/// Along each side.
const SQUARES: usize = 708;
const SQUARE: f32 = 300.0;
/// The squares between the random heights of each layer of hills, and how far those range.
const LAYERS: [(usize, f32); 4] = [(120, 6000.0), (40, 2000.0), (12, 450.0), (3, 60.0)];
/// In units a tick, over the ground and upwards.
const TOP_STEP: [f32; 2] = [19.9, 9.9];

pub(super) struct Terrain {
    /// Row by row.
    heights: Vec<f32>,
}

impl Terrain {
    pub(super) fn new() -> Self {
        let mut rng = Rng::with_seed(1);
        let mut heights = vec![0.0; (SQUARES + 1).pow(2)];
        for (spacing, range) in LAYERS {
            let side = SQUARES / spacing + 2;
            let knots: Vec<_> = (0..side * side).map(|_| rng.f32() * range).collect();
            for (at, height) in heights.iter_mut().enumerate() {
                let [x, y] = [at % (SQUARES + 1), at / (SQUARES + 1)];
                let blend = |low: f32, high: f32, index: usize| {
                    let share = (index % spacing) as f32 / spacing as f32;
                    low + (high - low) * share * share * (3.0 - 2.0 * share)
                };
                let row = |first: usize| blend(knots[first], knots[first + 1], x);
                let first = y / spacing * side + x / spacing;
                *height += blend(row(first), row(first + side), y);
            }
        }
        Self { heights }
    }

    pub(super) fn mesh(&self) -> Geometry {
        const ROW: u32 = SQUARES as u32 + 1;
        let vertex =
            |(at, &z): (u32, &f32)| [(at % ROW) as f32 * SQUARE, (at / ROW) as f32 * SQUARE, z];
        let firsts = (0..ROW * (ROW - 1)).filter(|at| at % ROW < ROW - 1);
        let halves = |at| [[at, at + 1, at + ROW + 1], [at, at + ROW + 1, at + ROW]];
        Geometry::Mesh {
            vertices: (0..).zip(&self.heights).map(vertex).collect(),
            triangles: firsts.flat_map(halves).collect(),
        }
    }

    /// That of the mesh.
    fn height(&self, ground: Vec2) -> f32 {
        let (square, within) = ((ground / SQUARE).floor(), (ground / SQUARE).fract());
        let first = square.y as usize * (SQUARES + 1) + square.x as usize;
        let between = if within.x > within.y { first + 1 } else { first + SQUARES + 1 };
        let [start, between, end] =
            [first, between, first + SQUARES + 2].map(|at| self.heights[at]);
        start + (between - start) * within.max_element() + (end - between) * within.min_element()
    }

    /// By tick and player. They run, and turn now and then.
    pub(super) fn walk(&self, players: usize, ticks: usize) -> Vec<Vec<[f32; 3]>> {
        let mut rng = Rng::with_seed(2);
        let side = SQUARES as f32 * SQUARE;
        let mut runners: Vec<_> =
            (0..players).map(|_| (Vec2::new(rng.f32(), rng.f32()) * side, Vec2::ZERO)).collect();
        let mut run = |(ground, step): &mut (Vec2, Vec2)| {
            if *step == Vec2::ZERO || rng.u8(..60) == 0 {
                *step = Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * TOP_STEP[0];
            }
            let next = (*ground + *step).clamp(Vec2::ZERO, Vec2::splat(side - 1.0));
            let rise = (self.height(next) - self.height(*ground)).abs();
            *ground = ground.lerp(next, (TOP_STEP[1] / rise).min(1.0));
            ground.extend(self.height(*ground)).to_array()
        };
        (0..ticks).map(|_| runners.iter_mut().map(&mut run).collect()).collect()
    }
}
