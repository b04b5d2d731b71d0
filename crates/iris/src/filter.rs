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

    /// The answer, if it is the same for every object and connection. The filter is then never run.
    fn constant(&self) -> Option<bool> {
        None
    }

    /// Whether [`filter`](Self::filter) may be skipped for a connection while neither the world
    /// nor its views change, and [`prepare`](Self::prepare) does not wake it. That makes a quiet
    /// tick free.
    fn only_reports_changes(&self) -> bool {
        false
    }

    /// Whether a filter that only reports changes may also be skipped while the world changes far
    /// from the connection. It may if all that it does is [`Selection::select_in_range`], or set
    /// objects for the connections that it wakes. Idle players then cost nothing in a busy world.
    ///
    /// One that relies on [`Selection::unsettled`] must not say so, since a new route wakes only the
    /// object's owner.
    fn ignores_distant_changes(&self) -> bool {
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

    /// Called when a connection is added. It may be a split-screen child.
    fn add_connection(&mut self, _connection: ConnectionId) {}

    /// Called when a connection is removed.
    fn remove_connection(&mut self, _connection: ConnectionId) {}

    /// Accepts a root object, or refuses it with a reason for the caller. It is called again for
    /// an object that the filter already has whenever the game sets its filters or its profile.
    fn add_object(&mut self, _admission: Admission<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Called when one of its objects is destroyed, or no longer has this filter.
    fn remove_object(&mut self, _object: ObjectRef<'_>) {}

    /// Accepts or refuses a cull distance, for a new object or for one that it has.
    fn check_cull_distance(&self, _distance: f32) -> Result<(), String> {
        Ok(())
    }

    /// Called for each batch of its objects that were spawned, moved or changed since the last tick.
    fn objects_changed(&mut self, _batch: Batch<'_>) {}

    /// Called at the start of a tick, before any connection is filtered.
    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {}

    /// Called at the end of a tick, after every connection is filtered.
    fn finish(&mut self, _world: &World) {}

    /// The calls that would rebuild the state that [`call`](Self::call) has set, for a recording
    /// that begins mid-game. The driver fills in their target.
    fn restate(&self, _world: &World) -> Vec<Call> {
        Vec::new()
    }

    /// Handles a call whose target is this filter. Unlike a change made through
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

/// An object that is being given to a filter or a prioritizer.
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
