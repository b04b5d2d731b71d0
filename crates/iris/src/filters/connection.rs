use relevancy_core::driver::{Call, Preparation, Roster, Selection};
use relevancy_core::{ConnectionId, Error, ObjectId, ObjectRef, World};

use crate::Filter;

pub(crate) const STATUS_CALL: &str = "status";

/// A status for each object and connection, denied until it is set.
#[derive(Default)]
pub(crate) struct ConnectionFilter {
    /// One list for each connection, which only that connection reads.
    admitted: Roster<ConnectionId>,
}

impl ConnectionFilter {
    pub(crate) fn admits(&self, object: ObjectId, connection: ConnectionId) -> bool {
        self.admitted.contains(&connection, object)
    }
}

impl Filter for ConnectionFilter {
    fn filter(&self, selection: &mut Selection<'_>) {
        self.admitted.select(selection, |_| false);
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn ignores_distant_changes(&self) -> bool {
        true
    }

    fn add_connection(&mut self, connection: ConnectionId) {
        self.admitted.set_reader(&connection, connection, true);
    }

    fn remove_connection(&mut self, connection: ConnectionId) {
        self.admitted.forget_connection(connection);
        self.admitted.clear_list(&connection);
    }

    fn remove_object(&mut self, object: ObjectRef<'_>) {
        self.admitted.forget_object(object.id());
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.admitted.prepare(preparation);
    }

    fn finish(&mut self, _world: &World) {
        self.admitted.finish();
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        self.admitted.restate(STATUS_CALL, world)
    }

    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        let (STATUS_CALL, Some(object), Some(connection)) =
            (&*call.name, call.object, call.connection)
        else {
            return Err(call.refusal());
        };
        self.admitted.set_member(&connection, object, call.value);
        Ok(())
    }
}
