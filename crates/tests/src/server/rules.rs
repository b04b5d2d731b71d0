//! Calls that set an object's own rules.

use relevancy::{Audience, Error};

use super::{Clients, Server};

impl<C: Clients> Server<C> {
    pub(crate) fn set_rule(&mut self) -> Result<(), Error> {
        let object = self.any_object();
        let connection = self.any_connection();
        let distance = self.terrain.distance(&mut self.rng);
        let on = self.rng.bool();
        let audience = match self.rng.u8(..6) {
            0 => Audience::Only(vec![connection]),
            1 => Audience::Except(vec![connection]),
            2 => Audience::Owner,
            _ => Audience::Everyone,
        };
        match self.rng.u8(..9) {
            0..3 => {
                self.net.set_audience(object, audience.clone())?;
                assert_eq!(self.read(object).audience(), audience);
            }
            3..6 => {
                let owner = on.then_some(connection);
                self.net.set_owner(object, owner)?;
                assert_eq!(self.read(object).owner(), owner);
            }
            6 => {
                self.net.set_role_swap(object, on)?;
                assert_eq!(self.read(object).role_swap(), on);
            }
            7 => {
                self.net.set_cull_distance(object, distance)?;
                assert_eq!(self.read(object).own_cull_distance(), distance);
            }
            _ => {
                self.net.set_cull_distance_for(object, connection, distance)?;
                assert_eq!(self.read(object).cull_distance_for(connection), distance);
            }
        }
        Ok(())
    }
}
