//! The calls that only walled games make.

use relevancy::{Error, Geometry, Occluder, OccluderId};

use crate::choose::Choose;
use crate::server::{Call, Server};
use crate::wide::network::Network;

/// Each call, with its weight.
pub(super) const CALLS: &[(u32, Call<Network>)] = &[
    (2, Server::add_wall),
    (1, Server::destroy_wall),
    (3, Server::use_door),
    (1, Server::set_look_ahead),
];

const MAX_WALLS: usize = 4;
/// In metres. No body comes near a wall's end.
const HALF_LENGTH: f32 = 50_000.0;

impl Server<Network> {
    fn add_wall(&mut self) -> Result<(), Error> {
        if self.net.world().occluders().count() >= MAX_WALLS {
            return self.destroy_wall();
        }
        let meter = self.net.world().config().units_per_meter;
        // Positions are whole decimetres, so none is on a wall, and some are pressed against one.
        let at = (self.rng.pick(&[-60.0, -20.0, 0.0, 10.0, 40.0, 500.0, f32::NAN]) + 0.05) * meter;
        let cuts = [-HALF_LENGTH, -20.0, 0.0, 35.0, HALF_LENGTH].map(|meters| meters * meter);
        let is_across_x = self.rng.bool();
        let pieces = cuts.windows(2).map(|ends| match is_across_x {
            true => [at, ends[0], at, ends[1]],
            false => [ends[0], at, ends[1], at],
        });
        let wall = Occluder::new(Geometry::Walls(pieces.collect()));
        let name = format!("wall {}", self.rng.u8(..12));
        self.net.add_occluder(wall.name(name).space(self.rng.pick(&[0, 0, 0, 1])))?;
        Ok(())
    }

    /// It names nothing if there is no wall.
    fn any_wall(&mut self) -> OccluderId {
        let walls = self.net.world().occluders().map(|it| it.id());
        self.rng.choice(Vec::from_iter(walls)).unwrap_or(OccluderId::from_bits(1))
    }

    fn destroy_wall(&mut self) -> Result<(), Error> {
        let wall = self.any_wall();
        self.net.remove_occluder(wall)?;
        assert!(self.net.world().occluder(wall).is_err(), "{wall} has outlived its end");
        Ok(())
    }

    fn use_door(&mut self) -> Result<(), Error> {
        let (wall, is_shut) = (self.any_wall(), !self.rng.one_in(3));
        self.net.set_occluder_enabled(wall, is_shut)?;
        assert_eq!(self.net.world().occluder(wall).unwrap().is_enabled(), is_shut);
        Ok(())
    }

    fn set_look_ahead(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let ticks = self.rng.pick(&[None, Some(0), Some(7), Some(u32::MAX)]);
        self.net.set_look_ahead(connection, ticks)
    }
}
