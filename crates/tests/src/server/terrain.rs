//! Random positions and distances, valid or not.

use fastrand::Rng;
use relevancy::{Config, UpAxis};

use crate::choose::Choose;

/// The metres between neighbouring towns. The longest cull distances reach from one to the next.
const TOWN_SPACING: f32 = 500.0;
const TOWNS_IN_A_ROW: u32 = 4;

/// The ground of a game. Objects and views are in towns, which are 280 metres wide.
///
/// A lone town is as high as it is wide. Several are flatter, as the worlds of real games are.
pub(crate) struct Terrain {
    /// The game's units in a metre.
    meter: f32,
    up_axis: UpAxis,
    towns: u32,
    /// Whether a position may be absurdly far. It could be beyond the end of a wall.
    is_boundless: bool,
}

impl Terrain {
    pub(crate) fn one_town(config: &Config) -> Self {
        Self::with_towns(config, 1)
    }

    pub(crate) fn with_towns(config: &Config, towns: u32) -> Self {
        let is_boundless = config.occlusion.is_none();
        Self { meter: config.units_per_meter, up_axis: config.up_axis, towns, is_boundless }
    }

    /// A position at a height of 0, from two coordinates in the game's units.
    pub(crate) fn on_the_ground(&self, across: f32, along: f32) -> [f32; 3] {
        if self.up_axis == UpAxis::Y { [across, 0.0, along] } else { [across, along, 0.0] }
    }

    /// Mostly a step from `from`, sometimes anywhere, and rarely absurd or invalid.
    pub(crate) fn position(&self, from: Option<[f32; 3]>, rng: &mut Rng) -> [f32; 3] {
        match (rng.u8(..100), from) {
            (0, _) if self.is_boundless => {
                [0.0, rng.pick(&[f32::NAN, f32::INFINITY, 1e9, -3e38]), 0.0]
            }
            (0, _) => [0.0, f32::NAN, 0.0],
            (20.., Some(from)) => self.step(from, rng),
            _ => self.anywhere(rng),
        }
    }

    /// A position near another. Steps of 10 metres land on the very edge of ranges.
    pub(crate) fn step(&self, from: [f32; 3], rng: &mut Rng) -> [f32; 3] {
        from.map(|at| at + rng.pick(&[-10.0, -0.7, 0.0, 0.0, 0.7, 10.0]) * self.meter)
    }

    /// A position in any town, on a lattice of 20 metres.
    pub(crate) fn anywhere(&self, rng: &mut Rng) -> [f32; 3] {
        let town = if self.towns == 1 { 0 } else { rng.u32(..self.towns) };
        let column = (town % TOWNS_IN_A_ROW) as f32;
        let row = (town / TOWNS_IN_A_ROW) as f32;
        let center = self.on_the_ground(column * TOWN_SPACING, row * TOWN_SPACING);
        let mut position = center.map(|at| (at + f32::from(rng.i8(-7..=7)) * 20.0) * self.meter);
        if self.towns > 1 {
            position[if self.up_axis == UpAxis::Y { 1 } else { 2 }] /= 4.0;
        }
        position
    }

    /// A cull distance, or `None` to clear one.
    pub(crate) fn distance(&self, rng: &mut Rng) -> Option<f32> {
        let options =
            [None, None, Some(20.0), Some(140.0), Some(f32::INFINITY), Some(0.0), Some(f32::NAN)];
        rng.pick(&options).map(|meters| meters * self.meter)
    }
}
