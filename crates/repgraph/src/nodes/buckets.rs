use relevancy_core::ConfigError;
use relevancy_core::driver::Rotation;
use serde::{Deserialize, Serialize};

use crate::{Arrival, Node, Pacing};

/// The objects that the `thresholds` of a `FrequencyBuckets` node count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BucketCount {
    /// All of the node's, wherever they are. Every connection has the same number of buckets.
    #[default]
    All,
    /// Those that each connection gathers there. Under a grid, only a crowd nearby slows updates.
    Gathered,
}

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
    /// Which objects the thresholds count. Default `All`. `Gathered` costs a pass over each
    /// connection's pages on every tick.
    #[serde(skip_serializing_if = "is_default")]
    pub count: BucketCount,
    /// The ticks between chances to take the fast shared path, for objects whose turn it is not.
    /// With 0 they never take it. Default 1. Raising it saves bandwidth, and looks jerkier.
    pub fast_shared_every: u32,
}

impl Default for FrequencyBucketsSettings {
    fn default() -> Self {
        Self { buckets: 3, thresholds: Vec::new(), count: BucketCount::All, fast_shared_every: 1 }
    }
}

fn is_default(count: &BucketCount) -> bool {
    *count == BucketCount::default()
}

pub(super) struct Buckets {
    settings: FrequencyBucketsSettings,
    rotation: Rotation,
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
        Ok(Self { settings, rotation: Rotation::default() })
    }

    fn bucket_count(&self, pacing: &mut Pacing<'_>) -> u32 {
        let FrequencyBucketsSettings { buckets, thresholds, count, .. } = &self.settings;
        if thresholds.is_empty() {
            return *buckets;
        }
        let objects = match count {
            BucketCount::All => self.rotation.count(),
            BucketCount::Gathered => pacing.gathered(),
        };
        let reached = thresholds.iter().rfind(|&&(threshold, _)| threshold <= objects);
        reached.map_or(*buckets, |&(_, buckets)| buckets)
    }
}

impl Node for Buckets {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn paces(&self) -> bool {
        let FrequencyBucketsSettings { buckets, thresholds, fast_shared_every, .. } =
            &self.settings;
        *buckets > 1 || !thresholds.is_empty() || *fast_shared_every != 1
    }

    fn pace(&self, pacing: &mut Pacing<'_>) {
        // Turns follow the tick number, since a recording that begins mid-game could not restore a
        // counter of the node's own.
        let tick = pacing.viewer().world().tick();
        let bucket_count = self.bucket_count(pacing);
        let turn = (tick % u64::from(bucket_count)) as u32;
        pacing.hold(|object| self.rotation.index_of(object.id()) % bucket_count != turn);
        let every = u64::from(self.settings.fast_shared_every);
        let is_fast_turn = every > 0 && tick.is_multiple_of(every);
        pacing.hold_fast(|_| !is_fast_turn);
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
}
