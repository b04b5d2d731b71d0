use std::sync::Arc;

use relevancy_core::driver::{Call, Preparation, Roster, Selection};
use relevancy_core::{Class, ConnectionId, Error, World};

use crate::{Arrival, Node};

const JOIN_CALL: &str = "join";

/// The call that puts a connection in one of a node's teams, or takes it out.
pub(crate) fn join_call(node: &str, team: &str, connection: ConnectionId, member: bool) -> Call {
    let mut call = Call::new(JOIN_CALL, node);
    call.names = vec![team.to_owned()];
    call.connection = Some(connection);
    call.value = member;
    call
}

/// A list for each team, which its connections gather with no distance test. An entry names the team.
#[derive(Default)]
pub(crate) struct Team {
    teams: Roster<Arc<str>>,
}

impl Team {
    pub(crate) fn teams_of(&self, connection: ConnectionId) -> impl Iterator<Item = &str> {
        self.teams.lists_of(connection).map(|team| &**team)
    }

    fn set_member(&mut self, Arrival { object, entry }: Arrival<'_>, on: bool) {
        // An object that comes by no entry is on no team's list, so nobody gathers it here.
        if let Some(team) = entry {
            self.teams.set_member(&team.into(), object.id(), on);
        }
    }
}

impl Node for Team {
    fn gather(&self, selection: &mut Selection<'_>) {
        self.teams.select(selection, |_| false);
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn ignores_distant_changes(&self) -> bool {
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
        self.teams.forget_connection(connection);
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.teams.prepare(preparation);
    }

    fn finish(&mut self, _world: &World) {
        self.teams.finish();
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        let mut calls = Vec::new();
        for connection in world.connections() {
            for team in self.teams_of(connection.id()) {
                calls.push(join_call("", team, connection.id(), true));
            }
        }
        calls
    }

    fn call(&mut self, call: &Call, _world: &World) -> Result<(), Error> {
        let (JOIN_CALL, [team], Some(connection)) = (&*call.name, &call.names[..], call.connection)
        else {
            return Err(call.refusal());
        };
        self.teams.set_reader(&team.as_str().into(), connection, call.value);
        Ok(())
    }
}
