use relevancy_core::ConfigError;
use relevancy_core::driver::{Preparation, Rotation};
use serde::{Deserialize, Serialize};

use crate::{Arrival, Node, Pacing};

/// The settings of a `FrequencyLimiter` node, which is meant for player states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FrequencyLimiterSettings {
    /// How many objects have a turn on each tick. Default 2. With `n` objects, each has a turn every
    /// `n / count` ticks.
    pub count: u32,
    /// The ticks between the extra turns that an object has for its owner. Default 2. Raising it
    /// saves bandwidth, and makes a connection's own objects staler.
    pub owner_period: u32,
}

impl Default for FrequencyLimiterSettings {
    fn default() -> Self {
        Self { count: 2, owner_period: 2 }
    }
}

pub(super) struct Limiter {
    settings: FrequencyLimiterSettings,
    rotation: Rotation,
}

impl Limiter {
    pub(super) fn new(settings: FrequencyLimiterSettings) -> Result<Self, ConfigError> {
        ConfigError::unless(settings.count > 0, "count", "at least 1")?;
        ConfigError::unless(settings.owner_period > 0, "owner_period", "at least 1")?;
        Ok(Self { settings, rotation: Rotation::default() })
    }
}

impl Node for Limiter {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn paces(&self) -> bool {
        true
    }

    fn pace(&self, pacing: &mut Pacing<'_>) {
        let viewer = pacing.viewer();
        // Owners take their turns on different ticks, which evens out the server's load.
        let phase = viewer.world().tick() + viewer.connection().id().index() as u64;
        let is_owners_turn = phase.is_multiple_of(self.settings.owner_period.into());
        pacing.hold(|object| {
            let has_turn = self.rotation.had_turn(object.id(), self.settings.count, 1)
                || (is_owners_turn && viewer.owns(object));
            !has_turn
        });
    }

    fn add_object(&mut self, arrival: Arrival<'_>) -> Result<(), String> {
        self.rotation.add(arrival.object.id());
        Ok(())
    }

    fn remove_object(&mut self, arrival: Arrival<'_>) {
        self.rotation.remove(arrival.object.id());
    }

    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {
        self.rotation.advance(self.settings.count);
    }
}
