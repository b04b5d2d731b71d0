use relevancy_core::driver::{Call, Preparation};
use relevancy_core::{ConnectionId, Error, ObjectId, World};

use crate::Node;

const TEAR_OFF_CALL: &str = "tear_off";

pub(crate) fn tear_off_call(node: &str, object: ObjectId, connection: ConnectionId) -> Call {
    let mut call = Call::new(TEAR_OFF_CALL, node);
    call.object = Some(object);
    call.connection = Some(connection);
    call
}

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

    fn ignores_distant_changes(&self) -> bool {
        true
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        for (object, connection) in self.queued.drain(..) {
            preparation.tear_off(object, connection);
        }
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        let live = self.queued.iter().filter(|&&(object, connection)| {
            world.object(object).is_ok() && world.connection(connection).is_ok()
        });
        live.map(|&(object, connection)| tear_off_call("", object, connection)).collect()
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
