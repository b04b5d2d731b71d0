use relevancy_core::driver::lanes::{max, min};
use relevancy_core::driver::{Batch, LANES, Lanes, Settings, Viewer};
use relevancy_core::internal::cosine_of_half;
use relevancy_core::{ConfigError, View};
use serde::{Deserialize, Serialize};

use super::{Ramp, check_non_negative};
use crate::Prioritizer;

/// The settings of the `FieldOfView` prioritizer, which gives an object the highest priority of
/// the shapes that it is in. A view without a direction has only the spheres.
///
/// Wider shapes leave less of a tight budget for what is ahead. No setting changes a scope.
///
/// Distances are in game units. Their defaults are given in metres, and scaled by
/// `units_per_meter`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FieldOfViewSettings {
    /// The whole angle of the cone, for a view with no field of view of its own. Default 45.
    pub cone_degrees: f32,
    /// How far the cone has its full priority. Default 30 m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cone_inner_length: Option<f32>,
    /// Where the cone and the line of sight end. Default 200 m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cone_length: Option<f32>,
    /// The cone's full priority. Default 1.
    pub cone_inner_priority: f32,
    /// What that falls to at its end. Default 0.2.
    pub cone_outer_priority: f32,
    /// The radius of the inner sphere. Default 30 m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inner_radius: Option<f32>,
    /// The priority in the inner sphere. Default 1.
    pub inner_priority: f32,
    /// The radius of the outer sphere. Default 100 m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outer_radius: Option<f32>,
    /// The priority in the outer sphere. Default 0.2.
    pub outer_priority: f32,
    /// The width of the capsule along the line of sight. Default 2 m.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sight_width: Option<f32>,
    /// The priority in that capsule. Default 1.
    pub sight_priority: f32,
    /// The least priority. Default 0.1.
    pub outside_priority: f32,
}

impl Default for FieldOfViewSettings {
    fn default() -> Self {
        Self {
            cone_degrees: 45.0,
            cone_inner_length: None,
            cone_length: None,
            cone_inner_priority: 1.0,
            cone_outer_priority: 0.2,
            inner_radius: None,
            inner_priority: 1.0,
            outer_radius: None,
            outer_priority: 0.2,
            sight_width: None,
            sight_priority: 1.0,
            outside_priority: 0.1,
        }
    }
}

#[derive(Clone)]
pub(super) struct FieldOfView {
    settings: FieldOfViewSettings,
    cone: Ramp,
    inner_radius: f32,
    outer_radius: f32,
    sight_radius: f32,
    /// No shape extends farther from its view.
    reach: f32,
}

impl FieldOfView {
    pub(super) fn new(source: Settings<'_>) -> Result<Self, ConfigError> {
        let settings: FieldOfViewSettings = source.parse()?;
        let cone_inner_length = settings.cone_inner_length.unwrap_or(source.meters(30.0));
        let cone_length = settings.cone_length.unwrap_or(source.meters(200.0));
        let inner_radius = settings.inner_radius.unwrap_or(source.meters(30.0));
        let outer_radius = settings.outer_radius.unwrap_or(source.meters(100.0));
        let sight_width = settings.sight_width.unwrap_or(source.meters(2.0));
        check_non_negative(&[
            ("cone_inner_length", cone_inner_length),
            ("cone_length", cone_length),
            ("cone_inner_priority", settings.cone_inner_priority),
            ("cone_outer_priority", settings.cone_outer_priority),
            ("inner_radius", inner_radius),
            ("inner_priority", settings.inner_priority),
            ("outer_radius", outer_radius),
            ("outer_priority", settings.outer_priority),
            ("sight_width", sight_width),
            ("sight_priority", settings.sight_priority),
            ("outside_priority", settings.outside_priority),
        ])?;
        let degrees = settings.cone_degrees;
        ConfigError::unless(
            degrees > 0.0 && degrees <= 360.0,
            "cone_degrees",
            "above 0 and at most 360",
        )?;
        ConfigError::unless(
            cone_inner_length <= cone_length,
            "cone_inner_length",
            "at most `cone_length`",
        )?;
        let cone = Ramp::new(
            [cone_inner_length, cone_length],
            [settings.cone_inner_priority, settings.cone_outer_priority],
        );
        let sight_radius = sight_width / 2.0;
        let reach = (cone_length + sight_radius).max(inner_radius).max(outer_radius);
        Ok(Self { settings, cone, inner_radius, outer_radius, sight_radius, reach })
    }

    /// Raises each lane to the priority that one view gives it.
    ///
    /// The loop has no branch and works on plain floats, so that it compiles to vector code. It
    /// takes `self` by value, so that the settings can stay in registers.
    #[inline(always)]
    fn raise(self, view: &View, batch: Batch<'_>, priorities: &mut Lanes) {
        let Self { settings, cone, .. } = self;
        let directed = view.direction.is_some();
        let forward = view.forward().unwrap_or_default();
        let cosine = cosine_of_half(view.fov.unwrap_or(settings.cone_degrees)) as f32;
        let [x, y, z] = batch.positions();
        let squares = batch.distances_squared(view.position);
        let within = |inside: bool, priority: f32| if inside { priority } else { 0.0 };
        for lane in 0..LANES {
            let offset = [
                x[lane] - view.position[0],
                y[lane] - view.position[1],
                z[lane] - view.position[2],
            ];
            let along = (offset[0] * forward[0] + offset[1] * forward[1]) + offset[2] * forward[2];
            let distance = squares[lane].sqrt();
            // How far along the line of sight its closest point to the object is.
            let closest = max(min(along, cone.end), 0.0);
            let aside = [
                offset[0] - forward[0] * closest,
                offset[1] - forward[1] * closest,
                offset[2] - forward[2] * closest,
            ];
            let aside_squared = (aside[0] * aside[0] + aside[1] * aside[1]) + aside[2] * aside[2];

            let in_cone = directed & (along >= distance * cosine) & (distance <= cone.end);
            let in_sight = directed & (aside_squared <= self.sight_radius * self.sight_radius);
            let ahead =
                max(within(in_cone, cone.at(distance)), within(in_sight, settings.sight_priority));
            let inner = within(distance <= self.inner_radius, settings.inner_priority);
            let outer = within(distance <= self.outer_radius, settings.outer_priority);
            // A comparison with the old value would compile to slow masked stores.
            priorities[lane] = priorities[lane].max(max(ahead, max(inner, outer)));
        }
    }
}

impl Prioritizer for FieldOfView {
    fn prioritize(&self, viewer: Viewer<'_>, batch: Batch<'_>, priorities: &mut Lanes) {
        *priorities = [self.settings.outside_priority; LANES];
        for view in viewer.views_near(batch, self.reach) {
            viewer.world().instruction_set().vectorize(
                #[inline(always)]
                || self.clone().raise(view, batch, priorities),
            );
        }
    }
}
