//! Filters, prioritizers and nodes, made by name from a config.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::unknown_name;
use crate::{Config, ConfigError, Named, Section};

/// A filter or a prioritizer in a config.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ComponentConfig {
    /// The name under which its type is registered. Required.
    pub kind: String,
    /// The settings for that type. By default, that type's defaults.
    #[serde(default, skip_serializing_if = "Section::is_empty")]
    pub settings: Section,
}

impl ComponentConfig {
    /// A component of a kind, with its settings.
    pub fn new(kind: impl Into<String>, settings: &impl Serialize) -> Self {
        Self { kind: kind.into(), settings: Section::of(settings) }
    }
}

/// What a filter, a prioritizer or a node is made from.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    section: &'a Section,
    config: &'a Config,
}

impl<'a> Settings<'a> {
    /// Parses its `settings`. Derive the type with `deny_unknown_fields`, so that a misspelt rule
    /// is never ignored.
    pub fn parse<T: DeserializeOwned>(self) -> Result<T, ConfigError> {
        self.section.parse()
    }

    /// Refuses any setting, for a type that has none.
    pub fn expect_none(self) -> Result<(), ConfigError> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Nothing {}
        self.parse::<Nothing>().map(drop)
    }

    /// A distance in the game's units.
    pub fn meters(self, meters: f32) -> f32 {
        self.config.meters(meters)
    }

    /// The whole config.
    pub fn config(self) -> &'a Config {
        self.config
    }
}

type Factory<T> = Box<dyn Fn(Settings<'_>) -> Result<Box<T>, ConfigError> + Send + Sync>;

/// The types that a config can name.
pub struct Registry<T: ?Sized> {
    noun: &'static str,
    factories: Named<Factory<T>>,
}

impl<T: ?Sized> Registry<T> {
    /// No types yet, of what errors call `noun`.
    pub fn new(noun: &'static str) -> Self {
        Self { noun, factories: Named::default() }
    }

    /// Adds a type, in place of any with its name.
    pub fn add(
        &mut self,
        kind: &str,
        make: impl Fn(Settings<'_>) -> Result<Box<T>, ConfigError> + Send + Sync + 'static,
    ) {
        self.factories.insert(kind, Box::new(make));
    }

    /// The names of the types.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.factories.names()
    }

    /// Makes one of a type.
    pub fn make(
        &self,
        kind: &str,
        section: &Section,
        config: &Config,
    ) -> Result<Box<T>, ConfigError> {
        let make =
            self.factories.get(kind).ok_or_else(|| unknown_name(self.noun, kind, self.kinds()))?;
        make(Settings { section, config })
    }
}
