use relevancy_core::driver::{Call, Preparation};
use relevancy_core::{ConnectionId, Error, ObjectId, World};

use crate::Node;

pub(crate) const TEAR_OFF_CALL: &str = "tear_off";

/// Carries the final state of its objects to single connections. It gathers nothing, so an object
/// is routed here as well as to the node that finds it.
#[derive(Default)]
pub(super) struct TearOffForConnection {
    /// The tear-offs that were asked for since the last tick.
    queued: Vec<(ObjectId, ConnectionId)>,
}

impl Node for TearOffForConnection {
    fn only_reports_changes(&self) -> bool {
        true
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        for (object, connection) in self.queued.drain(..) {
            preparation.tear_off(object, connection);
        }
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        let (TEAR_OFF_CALL, Some(object), Some(connection)) =
            (&*call.name, call.object, call.connection)
        else {
            return Err(call.refusal());
        };
        if world.connection(connection)?.parent().is_some() {
            return Err(Error::ChildConnection("a tear-off"));
        }
        self.queued.push((object, connection));
        Ok(())
    }
}
