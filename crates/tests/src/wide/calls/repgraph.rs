//! The calls of `RepGraphControl`. A ready config has only some of the nodes, and refuses the rest.

use relevancy::{Error, ObjectId, RepGraphControl, Replicator};

use crate::choose::Choose;
use crate::server::{Clients, Server};
use crate::wide::network::Network;

const ROUTES: [&str; 18] = [
    "grid",
    "grid",
    "grid/Static",
    "grid/Dormancy",
    "always",
    "owner",
    "close friends",
    "friend grid",
    "friend grid/Static",
    "sleepy",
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
        match self.rng.u8(..14) {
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
            11 | 12 => self.set_send_setting()?,
            _ => {
                let object = self.any_object_routed_to("torn");
                self.net.tear_off_through("torn", object, connection)?;
                self.clients.next_tick.tear_offs.push((object, connection));
                self.clients.on_tear_off(object, Some(connection));
            }
        }
        Ok(())
    }

    fn set_send_setting(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let number = self.rng.pick(&[None, Some(0.5), Some(2.0), Some(-1.0), Some(f32::NAN)]);
        let settings = |net: &Replicator| net.graph_settings_of(object).unwrap();
        let read = match self.rng.u8(..4) {
            0 => self.net.set_bias(object, number).map(|()| settings(&self.net).bias)?,
            1 => {
                self.net.set_distance_scale(object, number)?;
                settings(&self.net).distance_scale
            }
            2 => {
                self.net.set_starvation_scale(object, number)?;
                settings(&self.net).starvation_scale
            }
            _ => {
                let on = self.rng.bool();
                self.net.set_fast_shared(object, on)?;
                assert_eq!(settings(&self.net).fast_shared, Some(on));
                return Ok(());
            }
        };
        assert!(number.is_none() || read == number, "{number:?} reads back as {read:?}");
        Ok(())
    }

    fn any_object_routed_to(&mut self, node: &str) -> ObjectId {
        self.any_object_that(|net, object| {
            net.route_of(object).is_some_and(|routes| routes.iter().any(|route| route == node))
        })
    }
}
