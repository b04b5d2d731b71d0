//! The order of updates, and who may take the fast shared path.

use std::hash::{Hash, Hasher};

use glam::Vec3;
use relevancy_core::ConfigError;
use relevancy_core::driver::lanes::{BIT, min};
use relevancy_core::driver::{Batch, LANES, Lanes, Pending, Setup, Viewer};
use relevancy_core::internal::BatchInternals;

use crate::{RepGraphClass, RepGraphConfig};

/// Taken off the score of a dormant object's update. It is the last one for a while, so it should
/// not be left waiting.
const DORMANCY_BONUS: f32 = 1.5;

/// How an object's updates are sent: its terms in the score, and its use of the fast shared path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SendSettings {
    bias: f32,
    distance_scale: f32,
    starvation_scale: f32,
    pub(crate) fast_shared: bool,
}

impl SendSettings {
    pub(crate) fn new(class: &RepGraphClass) -> Result<Self, ConfigError> {
        let bias = class.bias.unwrap_or(0.0);
        let distance_scale = class.distance_scale.unwrap_or(1.0);
        let starvation_scale = class.starvation_scale.unwrap_or(1.0);
        ConfigError::unless(bias.is_finite(), "bias", "finite")?;
        for (field, scale) in
            [("distance_scale", distance_scale), ("starvation_scale", starvation_scale)]
        {
            ConfigError::unless(scale.is_finite() && scale >= 0.0, field, "finite and at least 0")?;
        }
        let fast_shared = class.fast_shared.unwrap_or(false);
        Ok(Self { bias, distance_scale, starvation_scale, fast_shared })
    }

    /// The settings are part of the keys of maps, and floats can be hashed only by their bits.
    fn bits(self) -> ([u32; 3], bool) {
        let Self { bias, distance_scale, starvation_scale, fast_shared } = self;
        ([bias, distance_scale, starvation_scale].map(f32::to_bits), fast_shared)
    }
}

impl PartialEq for SendSettings {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for SendSettings {}

impl Hash for SendSettings {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

/// The terms that all classes share.
#[derive(Clone, Copy, Default)]
pub(crate) struct Urgency {
    max_distance: f32,
    horizon: f32,
    fast_distance_share: f32,
}

impl Urgency {
    pub(crate) fn new(config: &RepGraphConfig, setup: &Setup<'_>) -> Result<Self, ConfigError> {
        let max_distance = config.max_distance.unwrap_or(setup.meters(600.0));
        for (field, value) in [("max_distance", max_distance), ("horizon", config.horizon)] {
            ConfigError::unless((1e-6..=1e15).contains(&value), field, "from 0.000001 to 1e15")?;
        }
        let share = config.fast_shared.distance_share;
        ConfigError::unless((0.0..=1.0).contains(&share), "distance_share", "from 0 to 1")?;
        Ok(Self { max_distance, horizon: config.horizon, fast_distance_share: share })
    }

    /// The score of each lane, negated: here the lowest score is the most urgent, and delivery
    /// sends the highest first.
    #[inline(always)]
    pub(crate) fn score(
        self,
        send: SendSettings,
        viewer: Viewer<'_>,
        pending: &Pending<'_>,
    ) -> Lanes {
        let batch = pending.batch();
        // Objects without a position count as right next to the view.
        let distance_scale = if batch.space().is_some() { send.distance_scale } else { 0.0 };
        let per_square = 1.0 / (self.max_distance * self.max_distance);
        let per_tick = send.starvation_scale / self.horizon;
        let dormant = batch.dormant().mask() & pending.updates().mask();
        let priorities = batch.priorities();
        let squares = viewer.distances_squared(batch);
        let waited = pending.waits();
        let mut negated = [0.0; LANES];
        for lane in 0..LANES {
            let distance = distance_scale * min(squares[lane] * per_square, 1.0);
            // Not clamped at the horizon, or near objects could starve far ones for ever.
            let starvation = 1.0 - per_tick * priorities[lane] * waited[lane];
            let bonus = if dormant & BIT[lane] != 0 { DORMANCY_BONUS } else { 0.0 };
            negated[lane] = bonus - (send.bias + distance + starvation);
        }
        negated
    }

    /// The lanes that may take the fast shared path: those that are ahead of a view, close to one,
    /// or without a position.
    pub(crate) fn sharable(self, viewer: Viewer<'_>, batch: Batch<'_>) -> u32 {
        let sharable = batch.filter(|object| {
            let Some(position) = object.position() else { return true };
            let mut views = viewer.cull_distances(object);
            views.any(|(view, cull_distance)| {
                let range = cull_distance * view.scale;
                let offset = Vec3::from(position) - Vec3::from(view.position);
                let close =
                    view.distance_squared(position) <= self.fast_distance_share * range * range;
                let ahead = view.direction.is_some_and(|ahead| offset.dot(ahead.into()) > 0.0);
                view.space == object.space() && (close || ahead)
            })
        });
        sharable.mask()
    }
}
