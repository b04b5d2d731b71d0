use glam::Vec3;
use relevancy_core::driver::{Batch, LANES, Settings, Viewer};
use relevancy_core::{ConfigError, View};
use serde::{Deserialize, Serialize};

use crate::{Node, Pacing};

/// The settings of a `DynamicSpatialFrequency` node, which sets each object's period from where it
/// is in the view.
///
/// Distances are in game units. Their defaults are given in metres, and scaled by
/// `units_per_meter`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SpatialFrequencySettings {
    /// Up to this distance, a zone's near periods apply. Default 10 m. Raising it keeps more
    /// objects fresh, for more bandwidth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub near_distance: Option<f32>,
    /// From this distance on, its far periods apply. Default 150 m. Lowering it saves bandwidth,
    /// and makes objects staler.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub far_distance: Option<f32>,
    /// From behind the view to ahead of it. The last also takes what no other does, and everything
    /// for a view without a direction. By default:
    ///
    /// | Zone | `max_cosine` | `period` | `fast_period` |
    /// |---|---|---|---|
    /// | behind | 0 | (4, 12) | (2, 6) |
    /// | to the side | 0.71 | (2, 8) | (1, 4) |
    /// | ahead | 1 | (1, 4) | (1, 2) |
    pub zones: Vec<Zone>,
}

impl Default for SpatialFrequencySettings {
    fn default() -> Self {
        let zones = vec![
            Zone::new(0.0, [4, 12], [2, 6]),
            Zone::new(0.71, [2, 8], [1, 4]),
            Zone::new(1.0, [1, 4], [1, 2]),
        ];
        Self { near_distance: None, far_distance: None, zones }
    }
}

/// A band of angles to the view's direction. Longer periods save bandwidth, and look jerkier. Every
/// field is required.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Zone {
    /// The largest cosine, of the angle to the view's direction, that is in this zone.
    pub max_cosine: f32,
    /// The ticks between full updates, near and far.
    pub period: [u32; 2],
    /// The ticks between fast shared ones, near and far.
    pub fast_period: [u32; 2],
}

impl Zone {
    /// A zone with these fields.
    pub fn new(max_cosine: f32, period: [u32; 2], fast_period: [u32; 2]) -> Self {
        Self { max_cosine, period, fast_period }
    }
}

/// The ticks between updates of one object.
#[derive(Clone, Copy, Default, PartialEq)]
struct Periods {
    full: u32,
    fast: u32,
}

pub(super) struct SpatialFrequency {
    near: f32,
    far: f32,
    zones: Vec<Zone>,
    /// No view beyond `far` gives shorter periods.
    shortest_far: Periods,
}

impl Periods {
    /// A zone's periods at a fraction of the way from near to far.
    fn of(zone: &Zone, fraction: f32) -> Self {
        // Adding a half makes the cast round to the nearest tick.
        let interpolate = |[near, far]: [u32; 2]| {
            (near as f32 + (far as f32 - near as f32) * fraction + 0.5) as u32
        };
        Self { full: interpolate(zone.period), fast: interpolate(zone.fast_period) }
    }

    fn min(self, other: Self) -> Self {
        Self { full: self.full.min(other.full), fast: self.fast.min(other.fast) }
    }
}

impl SpatialFrequency {
    pub(super) fn new(source: Settings<'_>) -> Result<Self, ConfigError> {
        let SpatialFrequencySettings { near_distance, far_distance, zones } = source.parse()?;
        let near = near_distance.unwrap_or(source.meters(10.0));
        let far = far_distance.unwrap_or(source.meters(150.0));
        ConfigError::unless(far.is_finite(), "far_distance", "finite")?;
        ConfigError::unless(
            (0.0..far).contains(&near),
            "near_distance",
            "at least 0, and below `far_distance`",
        )?;
        let rising = zones.is_sorted_by(|a, b| a.max_cosine < b.max_cosine);
        let cosines =
            !zones.is_empty() && rising && zones.iter().all(|zone| zone.max_cosine.abs() <= 1.0);
        ConfigError::unless(
            cosines,
            "zones",
            "one or more, with `max_cosine` rising from -1 to 1",
        )?;
        let mut periods =
            zones.iter().flat_map(|zone| zone.period.into_iter().chain(zone.fast_period));
        ConfigError::unless(periods.all(|period| period > 0), "period", "at least 1")?;
        let far_periods = zones.iter().map(|zone| Periods::of(zone, 1.0));
        let shortest_far = far_periods.reduce(Periods::min).unwrap_or_default();
        Ok(Self { near, far, zones, shortest_far })
    }

    /// The periods of an object at a position, for one view. Its surface is at `distance`.
    fn periods(
        &self,
        view: &View,
        forward: Option<[f32; 3]>,
        position: [f32; 3],
        distance: f32,
    ) -> Periods {
        let offset = Vec3::from(position) - Vec3::from(view.position);
        let to_center = view.distance_squared(position).sqrt();
        // NaN matches no zone, so the last one takes everything for a view without a direction,
        // and an object that is right at the view.
        let cosine = forward.map_or(f32::NAN, |forward| offset.dot(forward.into()) / to_center);
        let Some(zone) =
            self.zones.iter().find(|zone| cosine <= zone.max_cosine).or(self.zones.last())
        else {
            return Periods { full: 1, fast: 1 };
        };
        Periods::of(zone, ((distance - self.near) / (self.far - self.near)).clamp(0.0, 1.0))
    }

    /// The shortest periods of each lane over all the views, if any view measures it.
    fn shortest_periods(&self, viewer: Viewer<'_>, batch: Batch<'_>) -> [Option<Periods>; LANES] {
        let mut shortest: [Option<Periods>; LANES] = [None; LANES];
        let shorten = |shortest: &mut [Option<Periods>; LANES], view: &View| {
            let forward = view.forward();
            for object in batch.iter() {
                let (Some(position), Some(distance)) =
                    (object.position(), object.distance_from(view.position))
                else {
                    continue;
                };
                let periods = self.periods(view, forward, position, distance);
                let least = shortest[object.lane()].get_or_insert(periods);
                *least = least.min(periods);
            }
        };
        let mut near_views = 0;
        for view in viewer.views_near(batch, self.far) {
            shorten(&mut shortest, view);
            near_views += 1;
        }
        if near_views == viewer.views().count() {
            return shortest;
        }
        // A far view still counts if it faces the object, but among many one soon does.
        for view in viewer.views_of(batch) {
            let is_settled = |periods: Periods| periods.min(self.shortest_far) == periods;
            if batch.iter().all(|object| shortest[object.lane()].is_some_and(is_settled)) {
                break;
            }
            shorten(&mut shortest, view);
        }
        shortest
    }
}

impl Node for SpatialFrequency {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn paces(&self) -> bool {
        true
    }

    fn pace(&self, pacing: &mut Pacing<'_>) {
        let batch = pacing.batch();
        // A lane that no view measures is never held.
        let shortest = self.shortest_periods(pacing.viewer(), batch);
        let mut since_sent = [0; LANES];
        for object in batch.iter() {
            since_sent[object.lane()] = pacing.since_sent(object);
        }
        pacing.hold(|object| {
            shortest[object.lane()].is_some_and(|periods| since_sent[object.lane()] < periods.full)
        });
        pacing.hold_fast(|object| {
            shortest[object.lane()]
                .is_some_and(|periods| !since_sent[object.lane()].is_multiple_of(periods.fast))
        });
    }
}
