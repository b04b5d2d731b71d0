//! What the other crates of the workspace need of public types, and games must not reach.
//!
//! A hidden method could still be called. One in a trait that no facade exports cannot.

use crate::driver::{Driver, Lanes, Route};
use crate::{Config, ConfigError, ObjectId, ObjectRef};

pub trait ReplicatorInternals {
    /// The driver at work, if it is a `T`.
    fn driver_as<T: Driver>(&self) -> Option<&T>;

    /// The driver, to change. The next tick calls it for every connection.
    fn driver_as_mut<T: Driver>(&mut self) -> Option<&mut T>;

    /// For tests: uses threads however small the world, and validates every tick.
    fn stress(&mut self);

    /// Lets ticks pass without running them.
    fn skip_ticks(&mut self, ticks: u32);
}

/// Leads from an error to its place in a config's text, innermost step first.
pub trait Locate {
    /// Says that the place is at, or after, this text.
    #[must_use]
    fn near(self, text: &str) -> Self;

    /// Says that the place is inside a field.
    #[must_use]
    fn within(self, field: &str) -> Self;

    /// Says that the place is inside the definition of something with a name.
    #[must_use]
    fn about(self, kind: &str, name: &str) -> Self;
}

pub trait ObjectInternals {
    /// The cull distances that were set on it, for all connections or for one.
    fn cull_overrides(self) -> impl Iterator<Item = f32>;
}

pub trait BatchInternals<'a> {
    /// The route that its objects share.
    fn route(self) -> Route;

    /// The priority of each lane.
    fn priorities(self) -> &'a Lanes;
}

pub trait SelectionInternals {
    /// Whether the connection wanted an object on the last tick, by any source and not by lingering.
    fn was_selected(&self, object: ObjectId) -> bool;
}

pub trait ViewerInternals<'a> {
    /// The objects that may have a cull distance of their own for this connection or a child.
    fn exceptions(self) -> impl Iterator<Item = ObjectRef<'a>>;
}

/// Parses the JSON form of a config, which a log starts with.
pub fn config_from_json(text: &str) -> Result<Config, ConfigError> {
    Config::from_json(text)
}
