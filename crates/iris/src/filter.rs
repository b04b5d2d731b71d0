//! The trait of dynamic filters.

use std::any::Any;

use relevancy_core::driver::{Batch, Call, CellLayout, Preparation, Selection, distance};
use relevancy_core::{ConnectionId, Error, Named, ObjectRef, World};
use serde::{Deserialize, Serialize};

/// Decides which of its objects each connection wants.
///
/// Only [`filter`](Self::filter) is required. Whatever it selects, nothing that the owner,
/// audience and group rules forbid gets through.
///
/// ```
/// use iris::{Config, Filter, Iris, Replicator, Selection};
///
/// /// Hides what is under water.
/// struct AboveWater;
///
/// impl Filter for AboveWater {
///     fn filter(&self, selection: &mut Selection<'_>) {
///         selection.retain(|object| object.position().is_some_and(|[_, _, z]| z >= 0.0));
///     }
/// }
///
/// let config = Config::from_ron(
///     r#"(classes: {"Pawn": ()}, iris: (classes: {"Pawn": (filters: ["Grid", "AboveWater"])}))"#,
/// )?;
/// let net = Replicator::with_driver(&config, Iris::new().filter("AboveWater", |_| Ok(AboveWater)))?;
/// # Ok::<(), iris::ConfigError>(())
/// ```
pub trait Filter: Any + Send + Sync {
    /// Brings one connection's selection up to date. Connections may be filtered in parallel.
    fn filter(&self, selection: &mut Selection<'_>);

    /// Declares the filter spatial: its objects are laid out in these cells, so that it can search
    /// by range, and they count against a connection's cap.
    fn cells(&self) -> Option<CellLayout> {
        None
    }

    /// Whether it gives one answer for every object and connection, and so need never be called.
    fn constant(&self) -> Option<bool> {
        None
    }

    /// Whether [`filter`](Self::filter) may be left out for a connection while neither the world
    /// nor its views change, and [`prepare`](Self::prepare) does not wake it. That makes a quiet
    /// tick free.
    fn only_reports_changes(&self) -> bool {
        false
    }

    /// Whether to call [`objects_changed`](Self::objects_changed).
    fn wants_changes(&self) -> bool {
        false
    }

    /// The names and contents of its profiles.
    fn profiles(&self) -> Named<Profile> {
        Named::default()
    }

    /// Takes in a connection, which may be a split-screen child.
    fn add_connection(&mut self, _connection: ConnectionId) {}

    /// Forgets a connection.
    fn remove_connection(&mut self, _connection: ConnectionId) {}

    /// Takes in a root object, or refuses it with a reason for the caller. It is told again of
    /// one that it has whenever the game sets that object's filters.
    fn add_object(&mut self, _admission: Admission<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Forgets an object.
    fn remove_object(&mut self, _object: ObjectRef<'_>) {}

    /// Accepts or refuses a cull distance, for a new object or for one that it has.
    fn check_cull_distance(&self, _distance: f32) -> Result<(), String> {
        Ok(())
    }

    /// Takes some of its objects that were spawned, moved or changed since the last tick.
    fn objects_changed(&mut self, _batch: Batch<'_>) {}

    /// Gets ready for a tick, before any connection.
    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {}

    /// Ends a tick, after every connection.
    fn finish(&mut self, _world: &World) {}

    /// The calls that would set again what earlier ones have set, for a recording begun mid-game.
    /// Their target is filled in.
    fn restate(&self, _world: &World) -> Vec<Call> {
        Vec::new()
    }

    /// Carries out a call that names it as its target. Unlike a change made through
    /// [`filter_mut`](crate::IrisControl::filter_mut), a call is recorded.
    ///
    /// ```
    /// use iris::{Call, Config, Error, Filter, Iris, Replicator, Selection, World};
    ///
    /// struct Fog(bool);
    ///
    /// impl Filter for Fog {
    ///     fn filter(&self, selection: &mut Selection<'_>) {
    ///         selection.retain(|_| !self.0);
    ///     }
    ///
    ///     fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
    ///         if call.name != "thicken" {
    ///             return Err(call.refusal());
    ///         }
    ///         self.0 = true;
    ///         Ok(())
    ///     }
    /// }
    ///
    /// let iris = Iris::new().filter("Fog", |_| Ok(Fog(false)));
    /// let mut net = Replicator::with_driver(&Config::default(), iris)?;
    /// net.call_driver(&Call::new("thicken", "Fog"))?;
    /// assert!(net.call_driver(&Call::new("lift", "Fog")).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        Err(call.refusal())
    }
}

/// An object that is being given to a filter.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Admission<'a> {
    /// The object.
    pub object: ObjectRef<'a>,
    /// The name of its profile.
    pub profile: Option<&'a str>,
}

/// Settings that a class or an object can choose by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    /// Replaces the class's cull distance. By default the class's holds. Scope sizes grow with its
    /// square.
    #[serde(with = "distance", skip_serializing_if = "Option::is_none")]
    pub cull_distance: Option<f32>,
    /// Replaces the class's linger. By default the class's holds. Raising it saves spawns, and
    /// shows objects for longer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linger: Option<u32>,
}
