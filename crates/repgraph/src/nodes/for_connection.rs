use relevancy_core::driver::{Call, Preparation, Roster, Selection};
use relevancy_core::{Class, ConnectionId, Error, ObjectId, Relevance, World};

use crate::{Arrival, Node};

pub(crate) const LIST_CALL: &str = "list";

/// A list for each connection, with no distance test: what it owns, and what the game has added.
#[derive(Default)]
pub(crate) struct ForConnection {
    /// One list for each connection, which only that connection reads.
    lists: Roster<ConnectionId>,
}

impl ForConnection {
    pub(crate) fn is_listed(&self, object: ObjectId, connection: ConnectionId) -> bool {
        self.lists.contains(&connection, object)
    }
}

impl Node for ForConnection {
    fn gather(&self, selection: &mut Selection<'_>) {
        self.lists.select(selection, |_| true);
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn ignores_distant_changes(&self) -> bool {
        true
    }

    fn is_meant_for(&self, class: &Class) -> bool {
        class.relevance == Relevance::OwnerOnly
    }

    fn remove_object(&mut self, arrival: Arrival<'_>) {
        self.lists.forget_object(arrival.object.id());
    }

    fn remove_connection(&mut self, connection: ConnectionId) {
        self.lists.forget_connection(connection);
        self.lists.clear_list(&connection);
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.lists.prepare(preparation);
    }

    fn finish(&mut self, _world: &World) {
        self.lists.finish();
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        self.lists.restate(LIST_CALL, world)
    }

    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        let (LIST_CALL, Some(object), Some(connection)) =
            (&*call.name, call.object, call.connection)
        else {
            return Err(call.refusal());
        };
        self.lists.set_reader(&connection, connection, true);
        self.lists.set_member(&connection, object, call.value);
        Ok(())
    }
}
