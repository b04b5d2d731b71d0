use relevancy_core::ConfigError;
use relevancy_core::driver::Preparation;
use serde::{Deserialize, Serialize};

use super::rotation::Rotation;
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
    /// The index in the rotation of the first object whose turn it is.
    first: u32,
    owners_turn: bool,
}

impl Limiter {
    pub(super) fn new(settings: FrequencyLimiterSettings) -> Result<Self, ConfigError> {
        ConfigError::unless(settings.count > 0, "count", "at least 1")?;
        ConfigError::unless(settings.owner_period > 0, "owner_period", "at least 1")?;
        Ok(Self { settings, rotation: Rotation::default(), first: 0, owners_turn: false })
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
        let len = self.rotation.len().max(1);
        pacing.hold(|object| {
            // The turn goes to `count` objects from `first` on, wrapping round at the end.
            let after_first = (self.rotation.index_of(object.id()) + len - self.first) % len;
            let has_turn =
                after_first < self.settings.count || (self.owners_turn && viewer.owns(object));
            !has_turn
        });
    }

    fn add_object(&mut self, arrival: Arrival<'_>) -> Result<(), String> {
        self.rotation.add(arrival.object.id());
        Ok(())
    }

    fn remove_object(&mut self, arrival: Arrival<'_>) {
        self.rotation.remove(arrival.object.id());
        // An empty node must act like a new one, since that is what a recording begun now replays.
        if self.rotation.len() == 0 {
            self.first = 0;
        }
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.first = self.first.saturating_add(self.settings.count) % self.rotation.len().max(1);
        self.owners_turn =
            preparation.world().tick().is_multiple_of(self.settings.owner_period.into());
    }
}
