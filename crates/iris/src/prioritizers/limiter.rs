use std::cmp::Reverse;

use relevancy_core::driver::{Batch, LANES, Lanes, Preparation, Rotation, Settings, Viewer};
use relevancy_core::{ConfigError, ObjectRef};
use serde::{Deserialize, Serialize};

use super::check_non_negative;
use crate::{Admission, Candidate, Prioritizer};

/// Which updates a count limiter lets go first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LimiterOrder {
    /// The update whose object was sent to the connection least recently.
    #[default]
    InTurn,
    /// The update that has been pending longest.
    LongestWaiting,
    /// All objects take turns in a fixed order, whether they have changed or not, so a tick may
    /// send fewer than `count`. A turn that could not be used is kept, so it may also send more.
    RoundRobin,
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
    /// The priority of an object for its owner. By default it is `priority`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner_priority: Option<f32>,
}

impl Default for CountLimiterSettings {
    fn default() -> Self {
        Self { count: 2, order: LimiterOrder::default(), priority: 1.0, owner_priority: None }
    }
}

pub(super) struct CountLimiter {
    settings: CountLimiterSettings,
    /// Empty unless the order is `RoundRobin`.
    rotation: Rotation,
}

impl CountLimiter {
    pub(super) fn new(source: Settings<'_>) -> Result<Self, ConfigError> {
        let settings: CountLimiterSettings = source.parse()?;
        ConfigError::unless(settings.count > 0, "count", "at least 1")?;
        check_non_negative(&[
            ("priority", settings.priority),
            ("owner_priority", settings.owner_priority.unwrap_or_default()),
        ])?;
        Ok(Self { settings, rotation: Rotation::default() })
    }

    /// Chooses the owned updates, and `count` of the others: those with the most `ticks`.
    fn choose_oldest(&self, due: &mut [Candidate], ticks: fn(&Candidate) -> u32) -> usize {
        let allowed =
            due.iter().filter(|update| update.owned).count() + self.settings.count as usize;
        if allowed < due.len() {
            // Owned objects sort first. The handle breaks ties, so that the order in which the
            // updates were collected does not matter.
            due.select_nth_unstable_by_key(allowed, |update| {
                (!update.owned, Reverse(ticks(update)), update.object)
            });
        }
        allowed
    }

    /// Chooses the owned updates, and those whose turn has come while they waited.
    fn choose_by_turn(&self, due: &mut [Candidate]) -> usize {
        let mut chosen = 0;
        for at in 0..due.len() {
            let Candidate { object, owned, waited, .. } = due[at];
            if owned || self.rotation.had_turn(object, self.settings.count, waited) {
                due.swap(chosen, at);
                chosen += 1;
            }
        }
        chosen
    }
}

impl Prioritizer for CountLimiter {
    fn prioritize(&self, viewer: Viewer<'_>, batch: Batch<'_>, priorities: &mut Lanes) {
        *priorities = [self.settings.priority; LANES];
        if let Some(priority) = self.settings.owner_priority {
            for object in viewer.owned(batch).iter() {
                priorities[object.lane()] = priority;
            }
        }
    }

    fn limits(&self) -> bool {
        true
    }

    fn limit(&self, _viewer: Viewer<'_>, due: &mut [Candidate]) -> usize {
        match self.settings.order {
            LimiterOrder::InTurn => self.choose_oldest(due, |update| update.since_sent),
            LimiterOrder::LongestWaiting => self.choose_oldest(due, |update| update.waited),
            LimiterOrder::RoundRobin => self.choose_by_turn(due),
        }
    }

    fn add_object(&mut self, admission: Admission<'_>) -> Result<(), String> {
        if self.settings.order == LimiterOrder::RoundRobin {
            self.rotation.add(admission.object.id());
        }
        Ok(())
    }

    fn remove_object(&mut self, object: ObjectRef<'_>) {
        self.rotation.remove(object.id());
    }

    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {
        self.rotation.advance(self.settings.count);
    }
}
