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
    /// Default 3. Bandwidth falls by this factor, and an update waits up to `buckets - 1` ticks.
    pub buckets: u32,
    /// Pairs of `(objects, buckets)`, in rising order of objects. Once the node has that many
    /// objects, it uses that many buckets. Default none. More buckets save bandwidth, and make
    /// objects staler.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub thresholds: Vec<(u32, u32)>,
    /// The ticks between chances to take the fast shared path, for objects whose turn it is not.
    /// With 0 they never take it. Default 1. Raising it saves bandwidth, and looks jerkier.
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
    // The rest is set for each tick by `prepare`.
    bucket_count: u32,
    /// The bucket whose turn it is.
    turn: u32,
    fast_turn: bool,
}

impl Buckets {
    pub(super) fn new(settings: FrequencyBucketsSettings) -> Result<Self, ConfigError> {
        ConfigError::unless(settings.buckets > 0, "buckets", "at least 1")?;
        let thresholds = &settings.thresholds;
        let valid = thresholds.is_sorted_by(|(fewer, _), (more, _)| fewer < more)
            && thresholds.iter().all(|&(_, buckets)| buckets > 0);
        ConfigError::unless(
            valid,
            "thresholds",
            "in rising order of objects, each with at least 1 bucket",
        )?;
        Ok(Self {
            settings,
            rotation: Rotation::default(),
            bucket_count: 1,
            turn: 0,
            fast_turn: false,
        })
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
        pacing.hold(|object| self.rotation.index_of(object.id()) % self.bucket_count != self.turn);
        pacing.hold_fast(|_| !self.fast_turn);
    }

    fn add_object(&mut self, arrival: Arrival<'_>) -> Result<(), String> {
        // The default graph sends every dynamic object through one bucket, which must cost nothing.
        if self.paces() {
            self.rotation.add(arrival.object.id());
        }
        Ok(())
    }

    fn remove_object(&mut self, arrival: Arrival<'_>) {
        self.rotation.remove(arrival.object.id());
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        let thresholds = &self.settings.thresholds;
        let reached = thresholds.iter().rfind(|&&(objects, _)| objects <= self.rotation.len());
        self.bucket_count = reached.map_or(self.settings.buckets, |&(_, buckets)| buckets);
        // Turns follow the tick number, since a recording that begins mid-game could not restore a
        // counter of the node's own.
        let tick = preparation.world().tick();
        self.turn = (tick % u64::from(self.bucket_count)) as u32;
        let every = u64::from(self.settings.fast_shared_every);
        self.fast_turn = every > 0 && tick.is_multiple_of(every);
    }
}
