use std::cmp::Reverse;

use relevancy_core::ConfigError;
use relevancy_core::driver::{Batch, LANES, Lanes, Settings, Viewer};
use serde::{Deserialize, Serialize};

use super::check_non_negative;
use crate::{Candidate, Prioritizer};

/// Which updates a count limiter lets go first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LimiterOrder {
    /// The update whose object was sent to the connection least recently.
    #[default]
    InTurn,
    /// The update that has been pending longest.
    LongestWaiting,
}

/// The settings of the `CountLimiter` prioritizer, which is meant for player states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CountLimiterSettings {
    /// The most updates a tick for each connection, not counting those of the objects that it owns.
    /// Default 2. With `n` changing objects, each is up to `n / count` ticks stale.
    pub count: u32,
    /// Which updates go when there are more than that. Default `InTurn`.
    pub order: LimiterOrder,
    /// The priority of every object. Default 1. Raising it takes budget from the objects of other
    /// prioritizers.
    pub priority: f32,
}

impl Default for CountLimiterSettings {
    fn default() -> Self {
        Self { count: 2, order: LimiterOrder::default(), priority: 1.0 }
    }
}

pub(super) struct CountLimiter(CountLimiterSettings);

impl CountLimiter {
    pub(super) fn new(source: Settings<'_>) -> Result<Self, ConfigError> {
        let settings: CountLimiterSettings = source.parse()?;
        ConfigError::unless(settings.count > 0, "count", "at least 1")?;
        check_non_negative(&[("priority", settings.priority)])?;
        Ok(Self(settings))
    }
}

impl Prioritizer for CountLimiter {
    fn prioritize(&self, _viewer: Viewer<'_>, _batch: Batch<'_>, priorities: &mut Lanes) {
        *priorities = [self.0.priority; LANES];
    }

    fn limits(&self) -> bool {
        true
    }

    fn limit(&self, _viewer: Viewer<'_>, due: &mut [Candidate]) -> usize {
        let allowed = due.iter().filter(|update| update.owned).count() + self.0.count as usize;
        if allowed < due.len() {
            // Owned objects sort first. The handle breaks ties, so that the order in which the
            // updates were collected does not matter.
            due.select_nth_unstable_by_key(allowed, |update| {
                let ticks = match self.0.order {
                    LimiterOrder::InTurn => update.since_sent,
                    LimiterOrder::LongestWaiting => update.waited,
                };
                (!update.owned, Reverse(ticks), update.object)
            });
        }
        allowed
    }
}
