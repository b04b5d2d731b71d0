//! The trait of prioritizers.

use std::any::Any;

use relevancy_core::driver::{Batch, Call, Lanes, Preparation, Viewer};
use relevancy_core::{ConnectionId, Error, ObjectId, ObjectRef, World};

use crate::Admission;

/// Says how much urgency a pending update gains on each tick.
///
/// The update with the highest sum goes first, and sending it resets its sum.
///
/// ```
/// use iris::{Batch, Lanes, Prioritizer, Viewer};
///
/// /// Favours what flies.
/// struct Altitude;
///
/// impl Prioritizer for Altitude {
///     fn prioritize(&self, _viewer: Viewer<'_>, batch: Batch<'_>, priorities: &mut Lanes) {
///         for object in batch.iter() {
///             let flying = object.position().is_some_and(|[_, _, z]| z > 500.0);
///             priorities[object.lane()] = if flying { 1.0 } else { 0.25 };
///         }
///     }
/// }
/// ```
pub trait Prioritizer: Any + Send + Sync {
    /// Sets the priority of each object of a batch, by its lane. All start at 1. A value that is
    /// negative or NaN counts as 0. Connections may be prioritized in parallel.
    fn prioritize(&self, viewer: Viewer<'_>, batch: Batch<'_>, priorities: &mut Lanes);

    /// Whether to call [`limit`](Self::limit).
    fn limits(&self) -> bool {
        false
    }

    /// Moves the updates that may go on this tick to the front, and returns their number.
    fn limit(&self, _viewer: Viewer<'_>, due: &mut [Candidate]) -> usize {
        due.len()
    }

    /// Called when a connection is added. It may be a split-screen child.
    fn add_connection(&mut self, _connection: ConnectionId) {}

    /// Called when a connection is removed.
    fn remove_connection(&mut self, _connection: ConnectionId) {}

    /// Accepts an object, which may be a subobject, or refuses it with a reason for the caller.
    fn add_object(&mut self, _admission: Admission<'_>) -> Result<(), String> {
        Ok(())
    }

    /// Called when one of its objects is destroyed, or is given another prioritizer.
    fn remove_object(&mut self, _object: ObjectRef<'_>) {}

    /// Called at the start of a tick, before any connection is prioritized.
    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {}

    /// The calls that would rebuild the state that [`call`](Self::call) has set, for a recording
    /// that begins mid-game. The driver fills in their target.
    fn restate(&self, _world: &World) -> Vec<Call> {
        Vec::new()
    }

    /// Handles a call whose target is this prioritizer. Unlike a change made through
    /// [`prioritizer_mut`](crate::IrisControl::prioritizer_mut), a call is recorded.
    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        Err(call.refusal())
    }
}

/// An update that is due for one connection.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// Its object.
    pub object: ObjectId,
    /// Whether the connection owns the object.
    pub owned: bool,
    /// The ticks for which it has waited, this one included.
    pub waited: u32,
    /// The ticks since the object was last sent to the connection.
    pub since_sent: u32,
}
