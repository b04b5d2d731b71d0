//! What a driver starts from, and what it says of itself and of each object.

use relevancy_index::Class;
use serde::de::DeserializeOwned;

use super::{CreditKind, Route};
use crate::internal::Locate;
use crate::{ClassConfig, Config, ConfigError, DriverKind, Named, Section};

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

    /// For each class, its settings for a driver merged into those of its ancestors. `written` has
    /// the classes of the driver's section.
    pub fn inherit<T: DriverClass>(
        &self,
        written: &Named<T::Written>,
    ) -> Result<Vec<T>, ConfigError> {
        let all = &self.config.classes;
        if let Some(name) = written.names().find(|name| all.get(name).is_none()) {
            return Err(
                ConfigError::from(super::unknown_name("class", name, all.names())).near("classes")
            );
        }
        let fields = Vec::from_iter(all.iter().map(|(_, fields)| fields));
        let parent = |class: usize| all.position(self.classes[class].extends.as_deref()?);
        let mut merged: Vec<Option<T>> = vec![None; self.classes.len()];
        for start in 0..merged.len() {
            let ancestors = std::iter::successors(Some(start), |&class| parent(class));
            let chain: Vec<_> = ancestors.take_while(|&class| merged[class].is_none()).collect();
            for index in chain.into_iter().rev() {
                let class = &self.classes[index];
                let parent = parent(index)
                    .and_then(|parent| Some((&self.classes[parent], merged[parent].as_ref()?)));
                merged[index] =
                    Some(merge(class, fields[index], written.get(&class.name), parent)?);
            }
        }
        Ok(merged.into_iter().flatten().collect())
    }
}

/// A class that is being added while the game runs.
pub struct NewClass<'a> {
    /// The class, resolved.
    pub class: &'a Class,
    pub(crate) fields: &'a ClassConfig,
    pub(crate) parent: Option<usize>,
    /// The classes before it.
    pub(crate) classes: &'a [Class],
}

impl NewClass<'_> {
    /// The index that it is to have.
    pub fn index(&self) -> usize {
        self.classes.len()
    }

    /// As [`Setup::inherit`], given the result for each earlier class.
    pub fn inherit<T: DriverClass>(&self, earlier: &[T]) -> Result<T, ConfigError> {
        let parent = self.parent.map(|parent| (&self.classes[parent], &earlier[parent]));
        merge(self.class, self.fields, None, parent)
    }
}

/// A driver's settings for a class, with what it inherits filled in.
pub trait DriverClass: Clone + Default {
    /// Those settings as one class writes them.
    type Written: DeserializeOwned;

    /// The field in which a class has them, unless they are in the driver's section.
    fn section_in(fields: &ClassConfig) -> &Section;

    /// Turns a parent's settings, or the defaults, into those of a class.
    fn merge(&mut self, class: ClassSection<'_, Self::Written>);
}

fn merge<T: DriverClass>(
    class: &Class,
    fields: &ClassConfig,
    in_driver_section: Option<&T::Written>,
    parent: Option<(&Class, &T)>,
) -> Result<T, ConfigError> {
    let about_class = |error: ConfigError| error.about("class", &class.name);
    let section = T::section_in(fields);
    if in_driver_section.is_some() && !section.is_empty() {
        let message = "it has settings both here and among its own fields: keep one of them";
        return Err(about_class(ConfigError::new(message)));
    }
    let in_class = section.parse().map_err(about_class)?;
    let mut settings = parent.map(|(_, settings)| settings.clone()).unwrap_or_default();
    settings.merge(ClassSection {
        own: in_driver_section.unwrap_or(&in_class),
        fields,
        changes_relevance: parent.is_some_and(|(parent, _)| parent.relevance != class.relevance),
    });
    Ok(settings)
}

/// What one class says for itself, for [`DriverClass::merge`].
pub struct ClassSection<'a, W> {
    /// Its settings for the driver.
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
    /// Whether nothing lingers, not even an object with a linger of its own.
    pub never_lingers: bool,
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
