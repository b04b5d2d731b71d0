//! All that is kept for one connection, and one tick's work on it.

mod cap;
mod changes;
mod judge;
mod look_ahead;
mod picks;
mod scope;

use std::ops::Range;

use relevancy_bitset::{SparseSet, ones};
use relevancy_delivery::Ledger;
use relevancy_grid::Probe;
use relevancy_hysteresis::Lingers;
use relevancy_index::{Buffer, Eye, News, ObjectId, PageId, PageTable, Slot};
use smallvec::SmallVec;
use tracing::trace_span;

pub(crate) use judge::Referee;
pub(crate) use look_ahead::LookAhead;
pub(crate) use picks::{Picks, Want, picked_on_path, want};
pub(crate) use scope::ScopeRow;

use crate::World;
use crate::driver::{Route, Selector, Viewer};
use crate::tick::Tick;

/// An object that has entered or left a scope, or has been released.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScopeEvent {
    /// Its handle, which is stale if it has been destroyed.
    pub object: ObjectId,
    /// The game's key for it.
    pub key: u64,
}

impl ScopeEvent {
    #[inline]
    pub(crate) fn of(tag: relevancy_index::Tag) -> Self {
        Self { object: tag.id, key: tag.key }
    }
}

/// What a tick needs to know of a connection without reading its [`Client`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Status {
    /// Whether it exists and gets output.
    pub(crate) active: bool,
    pub(crate) replay: bool,
    /// Whether the next tick has work for it even if nothing changes.
    pub(crate) busy: bool,
    pub(crate) has_events: bool,
    pub(crate) has_offer: bool,
}

/// Where a connection's events of the last tick are.
#[derive(Default)]
pub(crate) struct EventRanges {
    scratch: usize,
    entered: Range<usize>,
    left: Range<usize>,
}

impl EventRanges {
    /// What entered and what left.
    #[inline]
    pub(crate) fn of<'a>(&self, all: &'a [Scratch]) -> [&'a [ScopeEvent]; 2] {
        let scratch = &all[self.scratch];
        [&scratch.entered[self.entered.clone()], &scratch.left[self.left.clone()]]
    }
}

/// The lists that one thread reuses from connection to connection.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The pages whose rows are to be worked out again.
    pages: Vec<PageId>,
    /// Those of them that have rows, with the place of each.
    visits: Vec<(PageId, usize)>,
    /// What the driver wants of each.
    wants: Vec<Want>,
    /// The rows of followers whose scope is still to be settled.
    wave: Vec<(PageId, usize)>,
    /// Each page whose scope has changed, with that scope.
    rescoped: Vec<(PageId, u32)>,
    rows: Vec<usize>,
    sets: [SparseSet; 2],
    targets: Vec<ObjectId>,
    contenders: Vec<cap::Contender>,
    /// Its place among the others.
    number: usize,
    /// The events of all its connections, which are cheaper to write and read in one run.
    pub(crate) entered: Buffer<ScopeEvent>,
    pub(crate) left: Buffer<ScopeEvent>,
    /// Each ghost that a connection has started (`true`) or stopped needing.
    pub(crate) claims: Vec<(u32, bool)>,
    /// A measure of the work done, by which the next tick decides on threads.
    pub(crate) workload: usize,
}

impl Scratch {
    pub(crate) fn numbered(number: usize) -> Self {
        Self { number, ..Self::default() }
    }
}

#[derive(Default)]
#[repr(C)] // Keeps the fields that every tick reads in the first cache lines.
pub(crate) struct Client {
    pub(crate) ledger: Option<Box<Ledger>>,
    any_displaced: bool,
    pub(crate) picks: SmallVec<[Picks; 1]>,
    pub(crate) rows: PageTable<ScopeRow>,
    pub(crate) linger: Lingers,
    pub(crate) events: EventRanges,
    /// The views' targets and what carries them, sorted.
    pub(crate) targets: Vec<ObjectId>,
    /// The views of a connection that has children or is a replay.
    pub(crate) merged_eyes: Vec<Eye>,
    /// Finds the destruction records that are close.
    records: Option<Box<Probe>>,
}

/// The views that serve a connection.
#[inline]
pub(crate) fn viewer<'a>(world: &'a World, connection: u32, merged: &'a [Eye]) -> Viewer<'a> {
    let own = &world.index.connections[connection].eyes;
    Viewer { world, connection, eyes: if merged.is_empty() { own } else { merged } }
}

impl Client {
    pub(crate) fn new(ledger: Option<Ledger>) -> Self {
        Self { ledger: ledger.map(Box::new), ..Self::default() }
    }

    /// One connection's part of a tick.
    pub(crate) fn update(
        &mut self,
        tick: &Tick<'_>,
        connection: u32,
        status: &mut Status,
        next: LookAhead<'_>,
        scratch: &mut Scratch,
    ) {
        let (world, all) = (tick.world, &tick.world.index.connections);
        let news = all.news(connection, status.replay);

        let mut merged = std::mem::take(&mut self.merged_eyes);
        if status.replay || !all[connection].children.is_empty() {
            all.merge_eyes(connection, &mut merged);
        } else {
            merged.clear();
        }
        let viewer = viewer(world, connection, &merged);

        next.to_lists();
        trace_span!("changes").in_scope(|| self.take_changes(tick, viewer, news, scratch));
        next.to_tested_pages(world);
        trace_span!("select").in_scope(|| self.select(tick, viewer, news, scratch));
        next.to_backlog();
        status.has_events = trace_span!("scope").in_scope(|| self.settle(tick, viewer, scratch));
        trace_span!("deliver").in_scope(|| self.deliver(tick, viewer, news, next, scratch));

        next.to_waiting_pages(world);

        self.merged_eyes = merged;
        let ledger = self.ledger.as_deref();
        status.has_offer = ledger.is_some_and(Ledger::has_offer);
        status.busy =
            status.has_events || !self.linger.is_empty() || ledger.is_some_and(Ledger::is_busy);
        let probes: usize = self.picks.iter().map(|picks| picks.probe.workload()).sum();
        scratch.workload += 16 + probes + 32 * ledger.map_or(0, Ledger::workload);
    }

    fn select(&mut self, tick: &Tick<'_>, viewer: Viewer<'_>, news: News, scratch: &mut Scratch) {
        if tick.world.config.cull {
            self.picks.resize_with(tick.world.plan.sources.len(), Picks::default);
            tick.driver.select(&mut Selector {
                viewer,
                news,
                rerouted: &tick.frame.rerouted,
                rows: &self.rows,
                picks: &mut self.picks,
                changed: &mut scratch.pages,
                spare: &mut scratch.sets,
            });
        }
    }

    fn deliver(
        &mut self,
        tick: &Tick<'_>,
        viewer: Viewer<'_>,
        news: News,
        next: LookAhead<'_>,
        scratch: &mut Scratch,
    ) {
        let Some(ledger) = &mut self.ledger else { return };
        let referee = Referee { viewer, driver: tick.driver, picks: &self.picks };
        let cx = referee.context(tick.postage);
        ledger.begin_tick(&cx);
        for &(page, scope) in &scratch.rescoped {
            ledger.set_scope(&cx, page, scope);
        }
        if tick.frame.any_records {
            let (world, probe) = (tick.world, self.records.get_or_insert_default());
            let query = world.query(viewer.eyes, false);
            probe.update(&query, |route| route == Route::RECORDS.0, &mut scratch.pages);
            scratch.pages.clear();
            let everywhere = tick.frame.records_close_to_all.iter().map(|&page| (page, !0));
            for (page, close) in
                probe.iter().map(|(page, lanes)| (page, lanes.inner)).chain(everywhere)
            {
                ledger.tell_of_records(&cx, page, close);
            }
        }
        ledger.advance(&cx, news, &self.targets, &mut scratch.claims, next.ledger(0));
    }

    /// Whether the object in a slot is in scope.
    #[inline]
    pub(crate) fn sees(&self, slot: Slot) -> bool {
        self.rows.get(slot.page()).is_some_and(|row| row.scope & slot.bit() != 0)
    }

    /// The slots in one mask of every row.
    pub(crate) fn slots(&self, mask: impl Fn(&ScopeRow) -> u32) -> impl Iterator<Item = Slot> {
        self.rows
            .iter()
            .flat_map(move |(page, row)| ones(mask(row)).map(move |lane| Slot::new(page, lane)))
    }
}
