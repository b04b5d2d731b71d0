use relevancy_core::ConfigError;
use relevancy_core::driver::Preparation;
use serde::{Deserialize, Serialize};

use super::rotation::Rotation;
use crate::{Arrival, Node, Pacing};

/// The settings of a `FrequencyBuckets` node, which offers the updates of one bucket a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FrequencyBucketsSettings {
    /// Default 3. Bandwidth falls by this factor, and an update waits up to this less one ticks.
    pub buckets: u32,
    /// Pairs of (objects, buckets), rising: from so many objects on, there are so many buckets.
    /// Default none. More buckets save bandwidth, and make objects staler.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub thresholds: Vec<(u32, u32)>,
    /// Off-turn objects may take the fast shared path on every so many ticks, or with 0 on none.
    /// Default 1. Raising it saves bandwidth, and looks jerkier.
    pub fast_shared_every: u32,
}

impl Default for FrequencyBucketsSettings {
    fn default() -> Self {
        Self { buckets: 3, thresholds: Vec::new(), fast_shared_every: 1 }
    }
}

pub(super) struct Buckets {
    settings: FrequencyBucketsSettings,
    rotation: Rotation,
    buckets: u32,
    turn: u32,
    fast_turn: bool,
}

impl Buckets {
    pub(super) fn new(settings: FrequencyBucketsSettings) -> Result<Self, ConfigError> {
        ConfigError::unless(settings.buckets > 0, "buckets", "at least 1")?;
        let steps = &settings.thresholds;
        let valid = steps.is_sorted_by(|a, b| a.0 < b.0) && steps.iter().all(|step| step.1 > 0);
        ConfigError::unless(
            valid,
            "thresholds",
            "in rising order of objects, each with at least 1 bucket",
        )?;
        Ok(Self { settings, rotation: Rotation::default(), buckets: 1, turn: 0, fast_turn: false })
    }
}

impl Node for Buckets {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn paces(&self) -> bool {
        let FrequencyBucketsSettings { buckets, thresholds, fast_shared_every } = &self.settings;
        *buckets > 1 || !thresholds.is_empty() || *fast_shared_every != 1
    }

    fn pace(&self, pacing: &mut Pacing<'_>) {
        pacing.hold(|object| self.rotation.number(object.id()) % self.buckets != self.turn);
        pacing.hold_fast(|_| !self.fast_turn);
    }

    fn add_object(&mut self, arrival: Arrival<'_>) -> Result<(), String> {
        if self.paces() {
            self.rotation.add(arrival.object.id());
        }
        Ok(())
    }

    fn remove_object(&mut self, arrival: Arrival<'_>) {
        self.rotation.remove(arrival.object.id());
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        let reached = self.settings.thresholds.iter().rfind(|step| step.0 <= self.rotation.len());
        self.buckets = reached.map_or(self.settings.buckets, |step| step.1);
        // By the tick and not by a count of its own, which a recording would lack.
        let tick = preparation.world().tick();
        self.turn = (tick % u64::from(self.buckets)) as u32;
        self.fast_turn = tick.checked_rem(self.settings.fast_shared_every.into()) == Some(0);
    }
}
