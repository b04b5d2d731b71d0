//! The order of a tick.

use relevancy_delivery::{Clock, Delivery, Settings};
use relevancy_index::Dirty;
use tracing::debug_span;

use crate::client::{Alarm, Clients};
use crate::driver::{Driver, Plan, Preparation, Requests, Setup, Tuning};
use crate::summary::Summary;
use crate::tombstones::Tombstones;
use crate::workers::Workers;
use crate::{Config, ConfigError, World};

/// What every ledger goes by.
pub(crate) struct DeliverySettings {
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
}

/// What each connection's part of a tick reads.
pub(crate) struct Tick<'a> {
    pub(crate) world: &'a World,
    pub(crate) driver: &'a dyn Driver,
    pub(crate) tuning: &'a Tuning,
    pub(crate) delivery: &'a DeliverySettings,
    pub(crate) summary: &'a Summary,
    pub(crate) alarm: Alarm,
    /// Whether the driver lets a connection sleep through changes that are far from it.
    pub(crate) allows_sleep: bool,
    /// Whether the world is too large for the cache.
    pub(crate) prefetches: bool,
}

/// A replicator without its driver, so that none of this is compiled again for each.
pub(crate) struct Engine {
    pub(crate) world: World,
    pub(crate) clients: Clients,
    pub(crate) tombstones: Tombstones,
    pub(crate) delivery: DeliverySettings,
    pub(crate) tuning: Tuning,
    pub(crate) workers: Workers,
    pub(crate) requests: Requests,
    pub(crate) summary: Summary,
    inconsistency: Option<String>,
}

impl Engine {
    pub(crate) fn new(config: &Config, driver: &mut dyn Driver) -> Result<Self, ConfigError> {
        let classes = config.resolve_classes()?;
        let mut setup = Setup { config, classes: &classes, driver: config.driver };
        let tuning = driver.start(&mut setup).map_err(|error| config.locate(error))?;
        let world = World::new(config, classes, Plan::default());
        let settings = Settings {
            ack_timeout: config.ack_timeout,
            tick_rate: config.tick_rate,
            destruction_distance: world.destruction_distance(),
            credit: tuning.credit,
            fast_budget: tuning.fast_budget,
            instructions: world.instructions,
        };
        Ok(Self {
            world,
            clients: Clients::default(),
            tombstones: Tombstones::default(),
            delivery: DeliverySettings { settings, clock: Clock::default() },
            tuning,
            workers: Workers::new(config.threads).map_err(|error| config.locate(error))?,
            requests: Requests::default(),
            summary: Summary::default(),
            inconsistency: None,
        })
    }

    /// Whether the library does the sending.
    pub(crate) fn delivers(&self) -> bool {
        self.world.config.delivery != Delivery::Off
    }

    /// The first fault that validation has found.
    pub(crate) fn inconsistency(&self) -> Option<&str> {
        self.inconsistency.as_deref()
    }

    pub(crate) fn tick(&mut self, driver: &mut dyn Driver) {
        let _tick = debug_span!("tick", number = self.world.tick() + 1).entered();
        // Placing comes first, since a batch that the driver is shown has its page's space.
        debug_span!("place").in_scope(|| self.place());
        debug_span!("prepare").in_scope(|| self.prepare(driver));
        debug_span!("connections").in_scope(|| self.update_clients(driver));
        debug_span!("finish").in_scope(|| self.finish(driver));
        if self.tuning.validate
            && self.inconsistency.is_none()
            && let Err(fault) = debug_span!("validate").in_scope(|| self.validate())
        {
            tracing::error!("{fault}");
            self.inconsistency = Some(fault);
        }
    }

    fn place(&mut self) {
        self.world.index.begin_tick();
        if let Some(shift) = self.delivery.clock.advance_to(self.world.tick()) {
            self.clients.rebase(shift);
        }
        self.summary.place_objects(&mut self.world);
    }

    fn prepare(&mut self, driver: &mut dyn Driver) {
        let rerouted = self.summary.rerouted().all();
        driver.prepare(&mut Preparation {
            world: &self.world,
            rerouted,
            requests: &mut self.requests,
        });
        // A handle that a filter or a node has made up is ignored.
        let index = &mut self.world.index;
        for connection in self.requests.wake.drain(..) {
            if let Ok(connection) = index.connections().resolve(connection) {
                index.connections_mut().notify(connection, Dirty::WAKE);
            }
        }
        for (object, connection) in self.requests.tear_off.drain(..) {
            let _ = index.tear_off_for(object, connection);
        }
        self.summary.read_changes(&mut self.world);
    }

    fn update_clients(&mut self, driver: &dyn Driver) {
        let world_changed = self.world.grid.begin_tick(self.world.index.store());
        self.world.update_views();
        let allows_sleep = driver.ignores_distant_changes();
        let alarm =
            if std::mem::take(&mut self.requests.wake_all) || self.summary.concerns_everyone() {
                Alarm::Everyone
            } else if !world_changed {
                Alarm::Nobody
            } else if allows_sleep {
                Alarm::for_changes(&self.world)
            } else {
                Alarm::Everyone
            };
        let tick = Tick {
            world: &self.world,
            driver,
            tuning: &self.tuning,
            delivery: &self.delivery,
            summary: &self.summary,
            alarm,
            allows_sleep,
            prefetches: self.workers.prefetches(),
        };
        self.clients.begin_tick();
        self.workers.begin_tick(self.clients.bound());
        self.workers.run(&mut self.clients, |share, scratch| share.update(&tick, scratch));
        self.workers.end_tick(|retention| self.tombstones.count(retention));
    }

    fn finish(&mut self, driver: &mut dyn Driver) {
        driver.finish(&self.world);
        for &object in self.world.index.emitted() {
            driver.remove(self.world.object_at(object));
        }
        self.summary.drop_ending(&self.world);
        self.world.index.destroy_emitted();
        self.world.occluders.end_tick(&self.world.index);
        self.tombstones.release(&mut self.world);
        self.world.grid.end_tick(self.world.index.store_mut());
        self.world.index.end_tick();
        self.summary.end_tick(&self.world);
    }
}
