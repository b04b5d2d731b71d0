//! The built-in prioritizers. They use nothing that a game's own cannot.

mod field_of_view;
mod limiter;
mod sphere;

use relevancy_core::ConfigError;
use relevancy_core::driver::lanes::{max, min};
use relevancy_core::driver::{Batch, LANES, Lanes, Registry, Viewer};
use serde::{Deserialize, Serialize};

pub use field_of_view::FieldOfViewSettings;
pub use limiter::{CountLimiterSettings, LimiterOrder};
pub use sphere::SphereSettings;

use crate::Prioritizer;

pub(crate) fn built_in() -> Registry<dyn Prioritizer> {
    let mut registry = Registry::<dyn Prioritizer>::new("prioritizer kind");
    registry.add("Static", |settings| {
        let StaticSettings { priority } = settings.parse()?;
        check_non_negative(&[("priority", priority)])?;
        Ok(Box::new(Static(priority)))
    });
    registry.add("Sphere", |settings| Ok(Box::new(sphere::Sphere::new(settings, 0.0)?)));
    registry
        .add("SphereWithOwnerBoost", |settings| Ok(Box::new(sphere::Sphere::new(settings, 2.0)?)));
    registry
        .add("FieldOfView", |settings| Ok(Box::new(field_of_view::FieldOfView::new(settings)?)));
    registry.add("CountLimiter", |settings| Ok(Box::new(limiter::CountLimiter::new(settings)?)));
    registry
}

/// The settings of the `Static` prioritizer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct StaticSettings {
    /// The priority of every object. Default 1. Raising it takes budget from the objects of other
    /// prioritizers.
    pub priority: f32,
}

impl Default for StaticSettings {
    fn default() -> Self {
        Self { priority: 1.0 }
    }
}

struct Static(f32);

impl Prioritizer for Static {
    fn prioritize(&self, _viewer: Viewer<'_>, _batch: Batch<'_>, priorities: &mut Lanes) {
        *priorities = [self.0; LANES];
    }
}

fn check_non_negative(fields: &[(&str, f32)]) -> Result<(), ConfigError> {
    for &(name, value) in fields {
        ConfigError::unless(value.is_finite() && value >= 0.0, name, "finite and at least 0")?;
    }
    Ok(())
}

/// A priority that is flat up to one distance, and changes linearly from there to another.
#[derive(Clone, Copy)]
struct Ramp {
    start: f32,
    end: f32,
    at_start: f32,
    slope: f32,
}

impl Ramp {
    fn new([start, end]: [f32; 2], [at_start, at_end]: [f32; 2]) -> Self {
        let slope = if end > start { (at_end - at_start) / (end - start) } else { 0.0 };
        Self { start, end, at_start, slope }
    }

    #[inline(always)]
    fn at(self, distance: f32) -> f32 {
        self.at_start + max(min(distance, self.end) - self.start, 0.0) * self.slope
    }
}
