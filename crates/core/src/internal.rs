//! What the other crates of the workspace need of public types, and games must not reach.
//!
//! A hidden method could still be called. One in a trait that no facade exports cannot.

pub use relevancy_grid::Neighbourhood;
pub use relevancy_index::cosine_of_half;

pub use crate::spans::enter_if_traced;

use crate::driver::{Area, Batch, Driver, Lanes, Route};
use crate::{Config, ConfigError, ConnectionId, GroupRef, ObjectId, ObjectRef, View};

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

pub trait OutboxInternals {
    /// Makes an object's item the next one, if it is due. This lets a recording be followed
    /// whatever order the release that made it had.
    fn put_first(&mut self, object: ObjectId);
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

    /// Whether it touches a view's shape, or the view has none.
    fn touches_shape(self, view: &View) -> bool;
}

pub trait BatchInternals<'a> {
    /// The route that its objects share.
    fn route(self) -> Route;

    /// The priority of each lane.
    fn priorities(self) -> &'a Lanes;

    /// The position of each lane on the two ground axes.
    fn ground(self) -> [&'a Lanes; 2];

    /// The cull distance of each lane, for the connections that have none of their own.
    fn cull_distances(self) -> &'a Lanes;

    /// The radius of each lane.
    fn radii(self) -> &'a Lanes;

    /// The factor on its cull distances, for a view with a scale.
    fn scale(self, view_scale: f32) -> f32;

    /// Those of its objects that may have settings for single connections.
    #[must_use]
    fn overridden(self) -> Self;
}

pub trait SelectionInternals {
    /// Whether the connection wanted an object on the last tick, by any source and not by lingering.
    fn was_selected(&self, object: ObjectId) -> bool;

    /// Whether the connection or a child has been set in a group since the last call.
    fn statuses_changed(&self) -> bool;

    /// As `retain_near`, for a source that runs on every tick and keeps the pages that it has found.
    /// While those are not cleared, the areas and the test must be the same as before, and only the
    /// pages that have changed are tested. An object outside `bounds` counts as on their edge.
    fn retain_near_again(
        &mut self,
        found: &mut Neighbourhood,
        areas: impl Iterator<Item = Area>,
        bounds: [[f32; 2]; 2],
        test: impl FnMut(Batch<'_>) -> u32,
    );
}

pub trait PreparationInternals {
    /// The objects that have gone to another route on this tick.
    fn rerouted(&self) -> impl Iterator<Item = ObjectId>;

    /// Whether a group may have come, gone or changed its default since the last tick.
    fn groups_changed(&self) -> bool;
}

pub trait GroupInternals {
    /// The connections that have been set, to be allowed or not.
    fn with_status(self) -> impl Iterator<Item = ConnectionId>;
}

pub trait ViewerInternals<'a> {
    /// The objects that may have a cull distance of their own for this connection or a child.
    fn exceptions(self) -> impl Iterator<Item = ObjectRef<'a>>;

    /// As `distances_squared`, but right only in the lanes of the batch's objects. That is far
    /// quicker for a replay connection.
    fn distances_squared_to_objects(self, batch: Batch<'_>) -> Lanes;

    /// Each status that the connection or a child has been given in a group.
    fn statuses(self) -> impl Iterator<Item = (ConnectionId, GroupRef<'a>, bool)>;
}

/// Parses the JSON form of a config, which a log starts with.
pub fn config_from_json(text: &str) -> Result<Config, ConfigError> {
    Config::from_json(text)
}
