//! The trait of prioritizers.

use std::any::Any;

use relevancy_core::ObjectId;
use relevancy_core::driver::{Batch, Lanes, Viewer};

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
