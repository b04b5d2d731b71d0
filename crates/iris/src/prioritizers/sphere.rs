use relevancy_core::driver::lanes::{self, Across, Kernel, max, min};
use relevancy_core::driver::{Batch, LANES, Lanes, Settings, Viewer};
use relevancy_core::{ConfigError, View};
use serde::{Deserialize, Serialize};

use super::{Ramp, check_non_negative};
use crate::Prioritizer;

/// The settings of the `Sphere` and `SphereWithOwnerBoost` prioritizers.
///
/// The wider the priorities spread, the longer far objects wait under a tight budget.
///
/// Distances are in game units. Their defaults are given in metres, and scaled by
/// `units_per_meter`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SphereSettings {
    /// How far an object has the inner priority. Default 20 m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inner_radius: Option<f32>,
    /// Where its priority has fallen to the outer one. Default 100 m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outer_radius: Option<f32>,
    /// The priority inside the inner radius. Default 1.
    pub inner_priority: f32,
    /// The priority that it falls to at the outer radius. Default 0.2.
    pub outer_priority: f32,
    /// The priority beyond that, and without a position or a view. Default 0.1.
    pub outside_priority: f32,
    /// Added for the owner. Default 0, and 2 in `SphereWithOwnerBoost`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner_boost: Option<f32>,
}

impl Default for SphereSettings {
    fn default() -> Self {
        Self {
            inner_radius: None,
            outer_radius: None,
            inner_priority: 1.0,
            outer_priority: 0.2,
            outside_priority: 0.1,
            owner_boost: None,
        }
    }
}

pub(super) struct Sphere {
    ramp: Ramp,
    outside: f32,
    /// No view that is farther away can raise a priority.
    reach: f32,
    /// Whether the priority never rises with distance, so that the nearest view decides.
    nearest_decides: bool,
    owner_boost: f32,
}

impl Sphere {
    pub(super) fn new(source: Settings<'_>, default_boost: f32) -> Result<Self, ConfigError> {
        let settings: SphereSettings = source.parse()?;
        let inner = settings.inner_radius.unwrap_or(source.meters(20.0));
        let outer = settings.outer_radius.unwrap_or(source.meters(100.0));
        let owner_boost = settings.owner_boost.unwrap_or(default_boost);
        check_non_negative(&[
            ("inner_radius", inner),
            ("outer_radius", outer),
            ("inner_priority", settings.inner_priority),
            ("outer_priority", settings.outer_priority),
            ("outside_priority", settings.outside_priority),
            ("owner_boost", owner_boost),
        ])?;
        ConfigError::unless(inner <= outer, "inner_radius", "at most `outer_radius`")?;
        let ramp = Ramp::new([inner, outer], [settings.inner_priority, settings.outer_priority]);
        let outside = settings.outside_priority;
        let is_least = outside <= ramp.at(inner) && outside <= ramp.at(outer);
        let reach = if is_least { outer } else { f32::INFINITY };
        let nearest_decides = is_least && ramp.slope <= 0.0;
        Ok(Self { ramp, outside, reach, nearest_decides, owner_boost })
    }

    #[inline(always)]
    fn priorities_at(&self, across: impl Across, squares: &Lanes) -> Lanes {
        let Self { ramp, outside, .. } = *self;
        let distances = across.roots(squares);
        let mut inside = [0.0; LANES];
        for lane in 0..LANES {
            inside[lane] = ramp.at(distances[lane]);
        }
        across.select(across.at_most(&distances, &[ramp.end; LANES]), &inside, &[outside; LANES])
    }
}

impl Prioritizer for Sphere {
    fn prioritize(&self, viewer: Viewer<'_>, batch: Batch<'_>, priorities: &mut Lanes) {
        let instructions = viewer.world().instruction_set();
        let mut views = viewer.views_near(batch, self.reach);
        match (views.next(), views.next()) {
            (None, _) => *priorities = [self.outside; LANES],
            (Some(view), None) => lanes::run(
                instructions,
                OneView { sphere: self, batch: &batch, eye: view.position, priorities },
            ),
            (Some(first), Some(second)) => {
                let others = std::iter::once(second).chain(views);
                *priorities = lanes::run(
                    instructions,
                    ManyViews { sphere: self, batch: &batch, first, others },
                );
            }
        }
        if self.owner_boost != 0.0 {
            for object in viewer.owned(batch).iter() {
                priorities[object.lane()] += self.owner_boost;
            }
        }
    }
}

/// Writes the priorities of a batch, as seen from one point.
struct OneView<'a> {
    sphere: &'a Sphere,
    batch: &'a Batch<'a>,
    eye: [f32; 3],
    priorities: &'a mut Lanes,
}

impl Kernel for OneView<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, across: impl Across) {
        let Self { sphere, batch, eye, priorities } = self;
        *priorities = sphere.priorities_at(across, &batch.distances_squared(eye));
    }
}

/// Gives the highest priorities that any of several views gives a batch.
struct ManyViews<'a, Views> {
    sphere: &'a Sphere,
    batch: &'a Batch<'a>,
    first: &'a View,
    others: Views,
}

impl<'v, Views: Iterator<Item = &'v View>> Kernel for ManyViews<'_, Views> {
    type Output = Lanes;

    #[inline(always)]
    fn run(self, across: impl Across) -> Lanes {
        let Self { sphere, batch, first, others } = self;
        let mut nearest = batch.distances_squared(first.position);
        if sphere.nearest_decides {
            for view in others {
                let squares = batch.distances_squared(view.position);
                for lane in 0..LANES {
                    nearest[lane] = min(squares[lane], nearest[lane]);
                }
            }
            return sphere.priorities_at(across, &nearest);
        }
        let mut highest = sphere.priorities_at(across, &nearest);
        for view in others {
            let priorities = sphere.priorities_at(across, &batch.distances_squared(view.position));
            for lane in 0..LANES {
                highest[lane] = max(priorities[lane], highest[lane]);
            }
        }
        highest
    }
}
