//! Calls about classes.

use relevancy_index::{ClassId, Error};

use super::Replicator;
use crate::driver::{Driver, NewClass};
use crate::internal::Locate;
use crate::log::Op;
use crate::{ClassConfig, ConfigError};

impl<D: Driver> Replicator<D> {
    /// The handle of the class with a name. To read the class behind a handle, use
    /// [`World::class`](crate::World::class).
    pub fn class(&self, name: &str) -> Result<ClassId, Error> {
        self.world().class_id(name)
    }

    /// Adds a class while the game runs, for content that loads late. It is checked as one in a
    /// config is, and may extend any class that exists. A class is never removed.
    pub fn add_class(&mut self, name: &str, settings: ClassConfig) -> Result<ClassId, ConfigError> {
        let world = &mut self.engine.world;
        let classes = world.index.classes();
        let class = settings
            .resolve_as_next(name, &world.config, classes)
            .map_err(|error| error.about("class", name))?;
        let parent = settings.extends.as_ref().and_then(|it| world.config.classes.position(it));
        self.driver.add_class(&NewClass { class: &class, fields: &settings, parent, classes })?;
        let id = world.add_class(class, settings.clone());
        self.note(|_| Op::Class { name: name.to_owned(), settings: Some(Box::new(settings)) });
        Ok(id)
    }
}
