//! The order of updates, and who may take the fast shared path.

use std::hash::{Hash, Hasher};

use glam::Vec3;
use relevancy_core::driver::lanes::{BIT, min};
use relevancy_core::driver::{Batch, LANES, Lanes, Pending, Viewer};
use relevancy_core::internal::BatchInternals;

/// How much sooner an update goes when it is the last before its object sleeps.
const DORMANCY_BONUS: f32 = 1.5;

/// A class's terms in the score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scales {
    pub(crate) bias: f32,
    pub(crate) distance: f32,
    pub(crate) starvation: f32,
    pub(crate) fast_shared: bool,
}

impl Scales {
    fn bits(self) -> ([u32; 3], bool) {
        ([self.bias, self.distance, self.starvation].map(f32::to_bits), self.fast_shared)
    }
}

impl PartialEq for Scales {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Scales {}

impl Hash for Scales {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Urgency {
    pub(crate) max_distance: f32,
    pub(crate) horizon: f32,
    pub(crate) fast_distance_share: f32,
}

impl Urgency {
    /// The lowest score is the most urgent, and delivery takes the highest first, so it is negated.
    /// The wait counts on past the horizon: otherwise near objects could starve far ones for ever.
    #[inline(always)]
    pub(crate) fn score(self, scales: Scales, viewer: Viewer<'_>, pending: &Pending<'_>) -> Lanes {
        let batch = pending.batch();
        let by_distance = if batch.space().is_some() { scales.distance } else { 0.0 };
        let (per_square, per_tick) =
            (1.0 / (self.max_distance * self.max_distance), scales.starvation / self.horizon);
        let (dormant, priorities) =
            (batch.dormant().mask() & pending.updates().mask(), batch.priorities());

        let (squares, waited) = (viewer.distances_squared(batch), pending.waits());
        let mut negated = [0.0; LANES];
        for lane in 0..LANES {
            let distance = by_distance * min(squares[lane] * per_square, 1.0);
            let starvation = 1.0 - per_tick * priorities[lane] * waited[lane];
            let bonus = if dormant & BIT[lane] != 0 { DORMANCY_BONUS } else { 0.0 };
            negated[lane] = bonus - (scales.bias + distance + starvation);
        }
        negated
    }

    /// The lanes that are ahead of a view, or close to one.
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
