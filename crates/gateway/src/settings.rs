use relevancy::Config;

use crate::Error;
use crate::protocol::Layout;

/// How a world is cut up, and how long its machines wait for each other. Times are in ticks, so
/// servers and gateways should tick at about the same rate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The side of a region, in the game's units. Default 400 m. It must be the same everywhere.
    ///
    /// An object that can be seen from more than half of this goes to every gateway.
    pub region_size: Option<f32>,
    /// How long a gateway goes on sending a server's objects after it last heard from it. Default 8.
    pub silence: u32,
    /// How long a gateway's clients keep an object that no server vouches for, frozen. Default 150.
    /// A successor that spawns it again within that time causes no despawn.
    pub grace: u32,
    /// The bytes a tick that a server spends on snapshots, on average. Default 1 MiB.
    pub snapshot_bytes: u32,
    /// Of two objects with one id, gateways believe the one with the higher epoch. By default that is
    /// the time of its spawn. If your machines' clocks disagree, give each server process a number
    /// here that is higher than that of all before it.
    pub epoch: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { region_size: None, silence: 8, grace: 150, snapshot_bytes: 1 << 20, epoch: None }
    }
}

impl Settings {
    /// Checks the settings, and cuts up the world of a config by them.
    pub(crate) fn layout(&self, config: &Config) -> Result<Layout, Error> {
        let size = self.region_size.unwrap_or(400.0 * config.units_per_meter);
        Error::unless(size.is_normal() && size > 0.0, "`region_size`", "finite and above 0")?;
        Error::unless(self.grace >= self.silence, "`grace`", "at least `silence`")?;
        Error::unless(self.snapshot_bytes > 0, "`snapshot_bytes`", "above 0")?;
        Ok(Layout::new(size, config.up_axis))
    }
}
