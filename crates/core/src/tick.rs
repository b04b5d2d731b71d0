//! The order of a tick.

use relevancy_bitset::ones;
use relevancy_delivery::{Clock, Settings};
use relevancy_index::{Buffer, Flag, News, PageId, Slot};
use tracing::debug_span;

use crate::World;
use crate::client::{Client, LookAhead, Status};
use crate::driver::{Driver, Preparation, Requests, Route, Tuning};
use crate::ghosts::Ghosts;
use crate::workers::Workers;

/// Room for a wave of respawns: so many of them, each with so many events.
const RESPAWNS_KEPT: usize = 128;
const EVENTS_A_RESPAWN: usize = 512;

/// What every ledger goes by.
pub(crate) struct Postage {
    pub(crate) settings: Settings,
    pub(crate) clock: Clock,
}

/// What is worked out once a tick, for all connections.
#[derive(Default)]
pub(crate) struct Frame {
    /// The objects that went to another route.
    pub(crate) rerouted: Buffer<u32>,
    /// The touched pages that every connection wants.
    pub(crate) open_pages: Buffer<PageId>,
    /// (leader, follower) for each touched follower, sorted.
    links: Buffer<(Slot, Slot)>,
    pub(crate) any_records: bool,
    pub(crate) records_close_to_all: Vec<PageId>,
}

impl Frame {
    pub(crate) fn links_from(&self, page: PageId) -> &[(Slot, Slot)] {
        let links = &self.links[self.links.partition_point(|link| link.0.page() < page)..];
        &links[..links.partition_point(|link| link.0.page() == page)]
    }

    fn build(&mut self, world: &mut World) {
        self.rerouted.reset();
        self.open_pages.reset();
        self.links.reset();
        world.place_objects(&mut self.rerouted);

        let index = &world.index;
        for &id in index.store.touched().as_slice() {
            let (page, touched) =
                (&index.store[id], index.store[id].changes.touched & index.store[id].alive());
            if touched != 0 && (world.plan.route(page.route).open || !world.config.cull) {
                self.open_pages.push(id);
            }
            for lane in ones(touched & page.flagged(Flag::Follows)) {
                let leaders = index.leaders(page.object(lane));
                self.links.extend(leaders.map(|leader| (index.slot(leader), Slot::new(id, lane))));
            }
        }
        self.links.sort_unstable();
        self.links.iter().for_each(|link| world.index.store.alert(link.0.page()));

        if !world.index.store.touched().is_empty() {
            let (store, everywhere) =
                (&world.index.store, world.destruction_distance().is_infinite());
            let records = || world.grid.pages_of(Route::RECORDS.0);
            self.any_records = records().next().is_some();
            self.records_close_to_all.clear();
            self.records_close_to_all
                .extend(records().filter(|&page| everywhere || store[page].space().is_none()));
        }
    }
}

/// What each connection's part of a tick reads.
pub(crate) struct Tick<'a> {
    pub(crate) world: &'a World,
    pub(crate) driver: &'a dyn Driver,
    pub(crate) tuning: &'a Tuning,
    pub(crate) postage: &'a Postage,
    pub(crate) frame: &'a Frame,
}

/// A replicator without its driver, so that none of this is compiled again for each.
pub(crate) struct Engine {
    pub(crate) world: World,
    /// By connection.
    pub(crate) clients: Vec<Client>,
    pub(crate) statuses: Vec<Status>,
    pub(crate) ghosts: Ghosts,
    pub(crate) postage: Postage,
    pub(crate) tuning: Tuning,
    pub(crate) workers: Workers,
    pub(crate) frame: Frame,
    pub(crate) requests: Requests,
    pub(crate) inconsistency: Option<String>,
}

impl Engine {
    pub(crate) fn tick(&mut self, driver: &mut dyn Driver) {
        self.world.index.tick += 1;
        let _tick = debug_span!("tick", number = self.world.tick()).entered();
        self.advance_clock();
        debug_span!("prepare").in_scope(|| self.prepare(driver));
        debug_span!("place").in_scope(|| self.frame.build(&mut self.world));
        debug_span!("connections").in_scope(|| self.update_clients(driver));
        debug_span!("finish").in_scope(|| self.finish(driver));
        if self.tuning.validate && self.inconsistency.is_none() {
            self.inconsistency = debug_span!("validate").in_scope(|| self.validate().err());
            self.inconsistency.iter().for_each(|fault| tracing::error!("{fault}"));
        }
    }

    fn advance_clock(&mut self) {
        if let Some(shift) = self.postage.clock.advance_to(self.world.tick()) {
            let ledgers = self.clients.iter_mut().filter_map(|client| client.ledger.as_mut());
            ledgers.for_each(|ledger| ledger.rebase(shift));
        }
    }

    fn prepare(&mut self, driver: &mut dyn Driver) {
        self.world.index.store.count_moves_as_changes();
        driver.prepare(&mut Preparation { world: &self.world, requests: &mut self.requests });
        let index = &mut self.world.index;
        for connection in self.requests.wake.drain(..) {
            if let Ok(connection) = index.connections.resolve(connection) {
                index.connections.notify(connection, News::VISIT);
            }
        }
        for (object, connection) in self.requests.tear_off.drain(..) {
            let _ = index.tear_off_for(object, connection);
        }
    }

    fn update_clients(&mut self, driver: &dyn Driver) {
        let changed = self.world.grid.begin_tick(&self.world.index.store);
        let everyone = std::mem::take(&mut self.requests.wake_all) | changed;
        let Self { world, tuning, postage, frame, .. } = self;
        let tick = Tick { world, driver, tuning, postage, frame };
        let kept =
            self.clients.len().min(RESPAWNS_KEPT) * EVENTS_A_RESPAWN / self.workers.scratch.len();
        for scratch in &mut self.workers.scratch {
            scratch.entered.reset_keeping(kept);
            scratch.left.reset_keeping(kept);
        }
        let outgrows_cache = self.workers.outgrows_cache();
        self.workers.run(
            &mut self.clients,
            &mut self.statuses,
            |(first, clients, statuses), scratch| {
                for (at, status) in statuses.iter_mut().enumerate() {
                    let connection = first + at as u32;
                    let has_news =
                        || tick.world.index.connections.news(connection, status.replay).any();
                    if status.active && (everyone || status.busy || has_news()) {
                        let Some((client, next)) = clients[at..].split_first_mut() else { break };
                        let next = LookAhead(if outgrows_cache { next } else { &[] });
                        client.update(&tick, connection, status, next, scratch);
                    }
                }
            },
        );
        self.workers.workload = 0;
        for scratch in &mut self.workers.scratch {
            self.workers.workload += std::mem::take(&mut scratch.workload);
            scratch.claims.drain(..).for_each(|(ghost, needed)| self.ghosts.claim(ghost, needed));
            scratch.claims.shrink_to(1 << 14);
        }
    }

    fn finish(&mut self, driver: &mut dyn Driver) {
        driver.finish(&self.world);
        self.ghosts.bury(&mut self.world);
        self.world.grid.end_tick(&mut self.world.index.store);
        self.world.index.end_tick();
        self.frame.records_close_to_all.retain(|&page| self.world.index.store[page].occupied != 0);
    }
}
