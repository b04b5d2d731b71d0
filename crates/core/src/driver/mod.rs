//! The interface between the replicator and a driver.
//!
//! A driver answers two questions: what each connection wants, and how urgent each pending update
//! is. It sorts objects onto [`Route`]s, and says which [`Source`]s must select an object on each
//! route. The replicator masks every answer by what is allowed, so a driver cannot leak an object.

mod backlog;
mod batch;
mod call;
mod plan;
mod preparation;
mod registry;
mod roster;
mod rotation;
mod selection;
mod setup;
mod viewer;

use std::any::Any;

pub use relevancy_delivery::{CreditKind, FAST_TURNS};
pub use relevancy_grid::CellLayout;
pub use relevancy_index::lanes::{self, LANES, Lanes};
use relevancy_index::{Class, ConnectionId, Error};

pub use backlog::{Backlog, Pending, Scoring};
pub use batch::Batch;
pub use call::Call;
pub use plan::{Plan, Reach, Route, Source};
pub use preparation::Preparation;
pub(crate) use preparation::Requests;
pub use registry::{ComponentConfig, Registry, Settings};
pub use roster::Roster;
pub use rotation::Rotation;
pub use selection::{Area, Selection, Selector};
pub use setup::{ClassSection, DriverClass, NewClass, Routing, Setup, Tuning};
pub use viewer::Viewer;

pub use crate::config::unknown_name;
use crate::{ConfigError, ObjectRef, World};

/// Reads and writes an optional distance that may be `inf`, for `#[serde(with)]`.
pub mod distance {
    pub use crate::config::distance::{deserialize, serialize};
}

/// Decides what each connection wants, and how urgently.
pub trait Driver: Any + Send + Sync {
    /// Its name, as a config writes it.
    fn name(&self) -> &'static str;

    /// Reads the config. It is called once, before anything else.
    fn start(&mut self, setup: &mut Setup<'_>) -> Result<Tuning, ConfigError>;

    /// How its section of the config gives the class with an index a smaller scope than the class
    /// itself asks for.
    fn narrowing(&self, _at: usize, _class: &Class) -> Option<String> {
        None
    }

    /// Takes in a class that is added while the game runs, or refuses it. Another driver may still
    /// refuse it afterwards, and the next class then has the same index.
    fn add_class(&mut self, _new: &NewClass<'_>) -> Result<(), ConfigError> {
        Ok(())
    }

    /// Takes in a new object, or refuses it and forgets it.
    fn add(&mut self, _object: ObjectRef<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// Says where an object goes: after `add`, a [`Call`] that names it, or a change of dormancy.
    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error>;

    /// Forgets an object that is being destroyed.
    fn remove(&mut self, _object: ObjectRef<'_>) {}

    /// Accepts or refuses a cull distance that is about to be set on an object.
    fn check_cull_distance(&self, _object: ObjectRef<'_>, _distance: f32) -> Result<(), Error> {
        Ok(())
    }

    /// Takes in a new connection, which may be a child.
    fn connect(&mut self, _connection: ConnectionId) {}

    /// Forgets a connection.
    fn disconnect(&mut self, _connection: ConnectionId) {}

    /// Carries out a call that only this driver knows. Its handles have been checked.
    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        Err(Error::Refused(format!("the {} driver has no call {:?}", self.name(), call.name)))
    }

    /// The calls that would set again what earlier ones have set, for a recording begun mid-game.
    fn restate(&self, _world: &World) -> Vec<Call> {
        Vec::new()
    }

    /// Gets ready for a tick, before any connection.
    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {}

    /// Brings one connection's sources up to date. Connections may be selected in parallel, and
    /// one is left out while neither the world nor its views change and nothing wakes it.
    fn select(&self, selector: &mut Selector<'_>);

    /// Whether [`select`](Self::select) may also be left out while the world changes, as long as
    /// nothing changes in range of the connection's views, or in a page that it has selected from.
    fn ignores_distant_changes(&self) -> bool {
        false
    }

    /// Adds a tick's credit to what waits for one connection, and holds back what is not to go.
    fn pace(&self, _backlog: &mut Backlog<'_>) {}

    /// Scores what is due for one connection. The highest goes first. It may be asked more than once.
    /// By default the score is the sum of priorities.
    fn score(&self, scoring: Scoring<'_>) {
        scoring.each(
            #[inline(always)]
            |pending, scores| *scores = pending.priority_sums(),
        );
    }

    /// Ends a tick, after every connection.
    fn finish(&mut self, _world: &World) {}

    /// The driver that does the work, if this one only chooses it.
    fn inner(&self) -> Option<&dyn Driver> {
        None
    }

    /// As [`inner`](Self::inner), to change.
    fn inner_mut(&mut self) -> Option<&mut dyn Driver> {
        None
    }
}
