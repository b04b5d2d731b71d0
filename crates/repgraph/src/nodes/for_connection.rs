use relevancy_core::driver::{Call, Preparation, Roster, Selection};
use relevancy_core::{Class, ConnectionId, Error, ObjectId, Relevance, World};

use crate::{Arrival, Node};

pub(crate) const LIST_CALL: &str = "list";

/// A list for each connection, with no distance test: what it owns, and what the game has added.
#[derive(Default)]
pub(crate) struct ForConnection(Roster<ConnectionId>);

impl ForConnection {
    pub(crate) fn lists(&self, object: ObjectId, connection: ConnectionId) -> bool {
        self.0.contains(&connection, object)
    }
}

impl Node for ForConnection {
    fn gather(&self, selection: &mut Selection<'_>) {
        self.0.select(selection, |_| true);
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn is_meant_for(&self, class: &Class) -> bool {
        class.relevance == Relevance::OwnerOnly
    }

    fn remove_object(&mut self, arrival: Arrival<'_>) {
        self.0.forget_object(arrival.object.id());
    }

    fn remove_connection(&mut self, connection: ConnectionId) {
        self.0.forget_connection(connection, Some(&connection));
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.0.prepare(preparation);
    }

    fn finish(&mut self, _world: &World) {
        self.0.finish();
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        self.0.restate(LIST_CALL, world)
    }

    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        let (LIST_CALL, Some(object), Some(connection)) =
            (&*call.name, call.object, call.connection)
        else {
            return Err(call.refusal());
        };
        self.0.set_reader(&connection, connection, true);
        self.0.set_member(&connection, object, call.value);
        Ok(())
    }
}
