//! What a driver starts from, and what it says of itself and of each object.

use relevancy_index::Class;

use super::{CreditKind, Route};
use crate::internal::Locate;
use crate::{ClassConfig, Config, ConfigError, DriverKind};

/// What a driver starts from.
#[non_exhaustive]
pub struct Setup<'a> {
    /// The config.
    pub config: &'a Config,
    /// Its classes, resolved, by id.
    pub classes: &'a [Class],
    /// The driver that the config asks for.
    pub driver: Option<DriverKind>,
}

impl Setup<'_> {
    /// Refuses a config that asks for another driver.
    pub fn expect_driver(&self, own: DriverKind) -> Result<(), ConfigError> {
        let Some(other) = self.driver.filter(|&asked| asked != own) else { return Ok(()) };
        let message = format!(
            "{other:?} is asked for, and this crate has only {own:?}: depend on `relevancy` to choose in the config"
        );
        Err(ConfigError::new(message).within("driver"))
    }

    /// A distance in the game's units.
    pub fn meters(&self, meters: f32) -> f32 {
        self.config.meters(meters)
    }

    /// For each class, its settings in a driver's section merged into those of its ancestors.
    pub fn inherit<W: Default, T: Clone + Default>(
        &self,
        written: &crate::Named<W>,
        merge: impl Fn(&mut T, ClassSection<'_, W>),
    ) -> Result<Vec<T>, ConfigError> {
        let all = &self.config.classes;
        if let Some(name) = written.names().find(|name| all.get(name).is_none()) {
            return Err(
                ConfigError::from(super::unknown_name("class", name, all.names())).near("classes")
            );
        }
        let parent = |class: usize| all.position(self.classes[class].extends.as_deref()?);
        let unwritten = W::default();
        let no_fields = ClassConfig::default();
        let mut merged: Vec<Option<T>> = vec![None; self.classes.len()];
        for start in 0..merged.len() {
            let ancestors = std::iter::successors(Some(start), |&class| parent(class));
            let chain: Vec<_> = ancestors.take_while(|&class| merged[class].is_none()).collect();
            for class in chain.into_iter().rev() {
                let mut settings =
                    parent(class).and_then(|parent| merged[parent].clone()).unwrap_or_default();
                let Class { name, relevance, .. } = &self.classes[class];
                let section = ClassSection {
                    own: written.get(name).unwrap_or(&unwritten),
                    fields: all.get(name).unwrap_or(&no_fields),
                    changes_relevance: parent(class)
                        .is_some_and(|parent| self.classes[parent].relevance != *relevance),
                };
                merge(&mut settings, section);
                merged[class] = Some(settings);
            }
        }
        Ok(merged.into_iter().flatten().collect())
    }
}

/// What one class says for itself, for [`Setup::inherit`].
pub struct ClassSection<'a, W> {
    /// Its settings in the driver's section.
    pub own: &'a W,
    /// Its common fields.
    pub fields: &'a ClassConfig,
    /// Whether its relevance is not its parent's. It must then inherit nothing that decides scope.
    pub changes_relevance: bool,
}

/// A driver's settings for the parts that all drivers share.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Tuning {
    /// What the driver keeps for each waiting item.
    pub credit: CreditKind,
    /// The bytes a tick of the fast shared path.
    pub fast_budget: u32,
    /// A connection's lingering objects expire only every so many ticks.
    pub linger_throttle: u32,
    /// Whether to check every tick against a full recomputation.
    pub validate: bool,
}

/// Where a driver puts an object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Routing {
    /// Its route.
    pub route: Route,
    /// Replaces its class's cull distance.
    pub cull_distance: Option<f32>,
    /// Replaces its class's linger.
    pub linger: Option<u32>,
}

impl From<Route> for Routing {
    fn from(route: Route) -> Self {
        Self { route, cull_distance: None, linger: None }
    }
}
