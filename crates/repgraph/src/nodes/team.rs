use std::sync::Arc;

use relevancy_core::driver::{Call, Preparation, Roster, Selection};
use relevancy_core::{Class, ConnectionId, Error, World};

use crate::{Arrival, Node};

pub(crate) const JOIN_CALL: &str = "join";

/// A list for each team, which its connections gather with no distance test. An entry names the team.
#[derive(Default)]
pub(crate) struct Team(Roster<Arc<str>>);

impl Team {
    pub(crate) fn teams_of(&self, connection: ConnectionId) -> impl Iterator<Item = &str> {
        self.0.lists_of(connection).map(|team| &**team)
    }

    fn set_member(&mut self, Arrival { object, entry }: Arrival<'_>, on: bool) {
        entry.inspect(|&team| self.0.set_member(&team.into(), object.id(), on));
    }
}

impl Node for Team {
    fn gather(&self, selection: &mut Selection<'_>) {
        self.0.select(selection, |_| false);
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn check_route(&self, _class: &Class, _team: Option<&str>) -> Result<(), String> {
        Ok(())
    }

    fn add_object(&mut self, arrival: Arrival<'_>) -> Result<(), String> {
        self.set_member(arrival, true);
        Ok(())
    }

    fn remove_object(&mut self, arrival: Arrival<'_>) {
        self.set_member(arrival, false);
    }

    fn remove_connection(&mut self, connection: ConnectionId) {
        self.0.forget_connection(connection, None);
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.0.prepare(preparation);
    }

    fn finish(&mut self, _world: &World) {
        self.0.finish();
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        let joined = |id| {
            self.teams_of(id).map(move |team| {
                let mut call = Call::new(JOIN_CALL, "");
                (call.names, call.connection, call.value) = (vec![team.to_owned()], Some(id), true);
                call
            })
        };
        world.connections().map(|connection| connection.id()).flat_map(joined).collect()
    }

    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        let (JOIN_CALL, [team], Some(connection)) = (&*call.name, &call.names[..], call.connection)
        else {
            return Err(call.refusal());
        };
        self.0.set_reader(&team.as_str().into(), connection, call.value);
        Ok(())
    }
}
