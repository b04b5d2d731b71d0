//! All that is kept for one connection, and one tick's work on it.
//!
//! | Part | Owns |
//! |---|---|
//! | [`Views`] | The views that serve it |
//! | [`Sources`] | What each filter or node has selected, and what of it is [`Hidden`] |
//! | [`Scope`] | What follows from that and from the rules |
//! | [`Sights`] | Those three, and for a spectator a second set of them |
//! | [`Ledger`] | What the client has of it, and what it is sent |

mod events;
mod hidden;
mod policy;
mod prefetch;
mod scope;
mod selected;
mod sight;
mod sleep;
mod sources;
mod table;
mod views;
mod watchers;

use std::num::NonZeroU64;

use relevancy_delivery::{Ledger, Retention, Turn};
use relevancy_grid::Probe;
use relevancy_index::{ConnectionIndex, Dirty, Features, PageId};
use tracing::trace_span;

pub use events::ScopeEvent;
pub(crate) use events::{EventLog, EventSpan};
pub(crate) use hidden::Hidden;
pub(crate) use policy::ConnectionPolicy;
pub(crate) use prefetch::Upcoming;
pub(crate) use scope::{Scope, ScopeRow, own_range};
pub(crate) use selected::Selected;
pub(crate) use sight::{Sight, Sights};
pub(crate) use sleep::Alarm;
use sleep::Watchlist;
pub(crate) use sources::{Sources, Want, selected_on_path};
pub(crate) use table::{Clients, Share, Status};
pub(crate) use views::Views;

use crate::World;
use crate::driver::{Driver, Route, Viewer};
use crate::internal::ViewerInternals;
use crate::spans::enter_if_traced;
use crate::tick::Tick;

/// The lists that one thread reuses from connection to connection.
#[derive(Default)]
pub(crate) struct Scratch {
    sights: sight::Scratch,
    record_pages: Vec<PageId>,
    pub(crate) output: Output,
}

/// What one thread's connections leave for the rest of the tick.
#[derive(Default)]
pub(crate) struct Output {
    pub(crate) events: EventLog,
    pub(crate) retentions: Vec<Retention>,
    /// A measure of the work done, by which the next tick decides on threads.
    pub(crate) workload: usize,
}

impl Scratch {
    /// The scratch of the share of the connections with this number.
    pub(crate) fn new(share: usize) -> Self {
        let output = Output { events: EventLog::new(share), ..Output::default() };
        Self { output, ..Self::default() }
    }
}

#[derive(Default)]
#[repr(C)] // Keeps the fields that every tick reads in the first cache lines.
pub(crate) struct Client {
    /// Absent with `delivery: Off`.
    ledger: Option<Box<Ledger>>,
    sights: Sights,
    events: EventSpan,
    /// Finds the destruction records that are close.
    records: Option<Box<Probe>>,
}

impl Client {
    fn new(ledger: Option<Ledger>) -> Self {
        Self { ledger: ledger.map(Box::new), ..Self::default() }
    }

    #[inline]
    pub(crate) fn scope(&self) -> &Scope {
        self.sights.scope()
    }

    #[inline]
    pub(crate) fn sights(&self) -> &Sights {
        &self.sights
    }

    #[inline]
    pub(crate) fn ledger(&self) -> Option<&Ledger> {
        self.ledger.as_deref()
    }

    /// Where its events of the last tick are.
    #[inline]
    pub(crate) fn events(&self) -> &EventSpan {
        &self.events
    }

    /// What its ledger asks for permission and urgency.
    pub(crate) fn policy<'a>(
        &'a self,
        world: &'a World,
        driver: &'a dyn Driver,
        connection: ConnectionIndex,
    ) -> ConnectionPolicy<'a> {
        ConnectionPolicy::new(world, driver, connection, &self.sights)
    }

    /// Its ledger, to change, beside its [`policy`](Self::policy).
    #[inline]
    pub(crate) fn ledger_and_policy<'a>(
        &'a mut self,
        world: &'a World,
        driver: &'a dyn Driver,
        connection: ConnectionIndex,
    ) -> (Option<&'a mut Ledger>, ConnectionPolicy<'a>) {
        (self.ledger.as_deref_mut(), ConnectionPolicy::new(world, driver, connection, &self.sights))
    }

    /// One connection's part of a tick.
    fn update(
        &mut self,
        tick: &Tick<'_>,
        connection: ConnectionIndex,
        status: &mut Status,
        upcoming: Upcoming<'_>,
        scratch: &mut Scratch,
    ) {
        let Self { ledger, sights, events, records } = self;
        let Scratch { sights: scratch, record_pages, output } = scratch;
        let world = tick.world;
        let _span = enter_if_traced(
            || trace_span!("connection", id = %world.index.connections().id(connection)),
        );
        let mut dirty = world.index.connections().dirty(connection, status.is_replay);
        if dirty.contains(Dirty::GROUPS) && world.index.features().contains(Features::SHARED_VIEWS)
        {
            dirty |= Dirty::VIEWS;
        }

        let start = output.events.mark();
        sights.update(tick, connection, dirty, upcoming, scratch, &mut output.events);
        *events = output.events.span_since(start);

        let outcome = scratch.outcome();
        // Without occlusion nothing is hidden, and one flag is cheaper than asking each sight.
        let has_occlusion = world.index.features().contains(Features::OCCLUSION);
        if let Some(ledger) = ledger {
            let _span = enter_if_traced(|| trace_span!("deliver"));
            let policy = ConnectionPolicy::new(world, tick.driver, connection, sights);
            let cx = policy.context(tick.delivery);
            let mut turn = ledger.begin_tick(&cx);
            outcome.tell(&mut turn);
            if has_occlusion {
                for &slot in sights.hidden().flat_map(Hidden::revealed) {
                    turn.hurry(slot);
                }
            }
            if tick.summary.any_records() {
                let probe = records.get_or_insert_default();
                find_close_records(probe, tick, policy.viewer(), &mut turn, record_pages);
            } else if records.is_some() {
                *records = None;
            }
            turn.finish(
                dirty,
                sights.scope().targets(),
                &mut output.retentions,
                upcoming.next_ledger(),
            );
        }
        upcoming.prefetch_waiting_pages(world);

        let ledger = ledger.as_deref();
        status.has_events = outcome.has_events();
        status.has_offer = ledger.is_some_and(Ledger::has_offer);
        // The next tick has to run to clear the events.
        status.is_busy = status.has_events
            || sights.has_lingers()
            || has_occlusion && sights.hidden().any(Hidden::is_busy)
            || ledger.is_some_and(Ledger::is_busy);
        let next_timeout = ledger
            .filter(|_| !status.is_busy)
            .and_then(|ledger| ledger.next_timeout(&tick.delivery.settings));
        status.next_timeout = next_timeout.and_then(NonZeroU64::new);
        // The unit is the time of one page's slack test.
        output.workload +=
            16 + sights.sources().workload() + 32 * ledger.map_or(0, Ledger::workload);
    }

    fn probes(&self) -> impl Iterator<Item = &Probe> {
        self.sights.sources().probes().chain(self.records.as_deref())
    }

    /// Every page in which a change may concern it. One can come twice.
    fn watched_pages<'a>(
        &'a self,
        world: &'a World,
        connection: ConnectionIndex,
    ) -> impl Iterator<Item = PageId> {
        let rows = self.scope().pages().iter().chain(self.ledger().map_or(&[][..], Ledger::pages));
        let overridden = self.sights.viewer(world, connection).exceptions();
        rows.copied()
            .chain(self.sights.sources().listed_pages())
            .chain(self.probes().flat_map(Probe::pages))
            .chain(overridden.map(|object| object.slot.page()))
    }

    /// Fills in its watchlist after its turn, unless one of its pages has just changed, and so is
    /// likely to change again.
    fn try_to_sleep(
        &self,
        world: &World,
        connection: ConnectionIndex,
        watchlist: &mut Option<Box<Watchlist>>,
    ) -> bool {
        let changed = world.index.store().changed();
        // A spectator's second sight is on no watchlist.
        if self.sights.is_spectating()
            || self.watched_pages(world, connection).any(|page| changed.contains(page))
        {
            return false;
        }
        let pages = self.watched_pages(world, connection);
        let regions = self.probes().flat_map(Probe::regions).copied();
        watchlist.get_or_insert_default().refill(&world.grid, pages, regions);
        true
    }

    /// Tells its probes that they have missed nothing while it slept.
    fn wake(&mut self, world: &World, watchlist: &Watchlist) {
        for probe in self.sights.sources_mut().probes_mut().chain(self.records.as_deref_mut()) {
            probe.skip_quiet_ticks(watchlist.epoch(), &world.grid);
        }
    }

    /// Whether a tick can leave it out. It cannot if one of its pages has changed, since steps and
    /// forwarding addresses are gone once the tick ends.
    fn can_skip_tick(&self, world: &World, connection: ConnectionIndex) -> bool {
        let changed = world.index.store().changed();
        !self.watched_pages(world, connection).any(|page| changed.contains(page))
    }
}

/// Tells a ledger which destruction records are close to its views. `spare` is left empty.
fn find_close_records(
    probe: &mut Probe,
    tick: &Tick<'_>,
    viewer: Viewer<'_>,
    turn: &mut Turn<'_>,
    spare: &mut Vec<PageId>,
) {
    // Closeness takes no account of a view's scale.
    let query = tick.world.query(viewer.viewpoints, false);
    probe.update(&query, |route| route == Route::RECORDS.0, spare);
    spare.clear();
    for (page, lanes) in probe.iter() {
        turn.note_close_records(page, lanes.inner);
    }
    for &page in tick.summary.records_close_to_all() {
        turn.note_close_records(page, !0);
    }
}
