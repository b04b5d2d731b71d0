//! The order of updates, and who may take the fast shared path.

use glam::Vec3;
use relevancy_core::ConfigError;
use relevancy_core::driver::lanes::{BIT, min};
use relevancy_core::driver::{Batch, LANES, Lanes, Pending, Setup, Viewer};
use relevancy_core::internal::{BatchInternals, ViewerInternals};

use crate::RepGraphConfig;
use crate::send_settings::Terms;

/// Taken off the score of a dormant object's update. It is the last one for a while, so it should
/// not be left waiting.
const DORMANCY_BONUS: f32 = 1.5;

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
    /// sends the highest first. `terms` gives those of a lane.
    #[inline(always)]
    pub(crate) fn score(
        self,
        terms: impl Fn(usize) -> Terms,
        viewer: Viewer<'_>,
        pending: &Pending<'_>,
    ) -> Lanes {
        let batch = pending.batch();
        // Objects without a position count as right next to the view.
        let has_positions = batch.space().is_some();
        let per_square = 1.0 / (self.max_distance * self.max_distance);
        let dormant = batch.dormant().mask() & pending.updates().mask();
        let priorities = batch.priorities();
        let squares = viewer.distances_squared_to_objects(batch);
        let waited = pending.waits();
        let mut negated = [0.0; LANES];
        for lane in 0..LANES {
            let terms = terms(lane);
            let distance_scale = if has_positions { terms.distance_scale } else { 0.0 };
            let per_tick = terms.starvation_scale / self.horizon;
            let distance = distance_scale * min(squares[lane] * per_square, 1.0);
            // Not clamped at the horizon, or near objects could starve far ones for ever.
            let starvation = 1.0 - per_tick * priorities[lane] * waited[lane];
            let bonus = if dormant & BIT[lane] != 0 { DORMANCY_BONUS } else { 0.0 };
            negated[lane] = bonus - (terms.bias + distance + starvation);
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
