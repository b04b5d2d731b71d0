//! The calls of `RepGraphControl`. A ready config has only some of the nodes, and refuses the rest.

use relevancy::{Error, ObjectId, RepGraphControl};

use crate::choose::Choose;
use crate::server::{Clients, Server};
use crate::wide::network::Network;

const ROUTES: [&str; 15] = [
    "grid",
    "grid",
    "grid/Static",
    "grid/Dormancy",
    "always",
    "owner",
    "close friends",
    "teams/red",
    "teams/blue",
    "squads/red",
    "levels",
    "levels/cave",
    "levels/tower",
    "torn",
    "torn",
];

impl Server<Network> {
    pub(super) fn call_repgraph(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let on = !self.rng.one_in(4);
        match self.rng.u8(..12) {
            0..5 => {
                let object = self.any_object();
                let routes = Vec::from_iter((0..self.rng.u8(..4)).map(|_| self.rng.pick(&ROUTES)));
                self.net.set_route(object, &routes)?;
                assert_eq!(self.net.route_of(object).unwrap(), routes);
                self.clients.rules.set_route(object, &routes);
            }
            5..8 => {
                let node = self.rng.pick(&["owner", "close friends"]);
                let object = self.any_object_routed_to(node);
                self.net.set_listed(node, object, connection, on)?;
                assert_eq!(self.net.is_listed(node, object, connection), Some(on));
                self.clients.rules.set_listed(node, object, connection, on);
            }
            8..11 => {
                let (node, team) =
                    self.rng.pick(&[("teams", "red"), ("teams", "blue"), ("squads", "red")]);
                self.net.set_team(node, team, connection, on)?;
                assert_eq!(self.net.teams_of(node, connection).unwrap().contains(&team), on);
                self.clients.rules.set_team(node, team, connection, on);
            }
            _ => {
                let object = self.any_object_routed_to("torn");
                self.net.tear_off_through("torn", object, connection)?;
                self.clients.next_tick.tear_offs.push((object, connection));
                self.clients.on_tear_off(object, Some(connection));
            }
        }
        Ok(())
    }

    fn any_object_routed_to(&mut self, node: &str) -> ObjectId {
        self.any_object_that(|net, object| {
            net.route_of(object).is_some_and(|routes| routes.iter().any(|route| route == node))
        })
    }
}
