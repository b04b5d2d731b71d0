//! What a client has, and what it still needs.
//!
//! Outside this folder the masks can only be read. [`State`] changes them in three ways:
//!
//! | File | Cause |
//! |---|---|
//! | `changes.rs` | A tick: objects change, change page, and enter or leave scope |
//! | `departure.rs` | An object is out of scope: it is kept, despawned or torn off |
//! | `sending.rs` | An item is sent, acked or lost |

mod changes;
mod credit;
mod departure;
mod left_behind;
mod masks;
mod prefetch;
mod rows;
mod sending;
mod stamps;
mod tiers;
mod visits;
mod waits;

use relevancy_index::{Dirty, Index, PageId, Pools, Slot, check_empty};

pub use changes::Retention;
pub use credit::{CreditKind, FAST_TURNS};
use departure::Departures;
pub(crate) use masks::Masks;
pub(crate) use prefetch::Prefetcher;
pub(crate) use rows::Rows;
pub(crate) use sending::{MAX_BOOKED_TOGETHER, Receipt, Sending};
pub(crate) use stamps::Stamps;
use waits::Waits;
pub(crate) use waits::{Wait, WaitIndex, WaitLane};

use crate::schedule::Schedule;
use crate::{Clock, Context, ItemKind};

#[derive(Clone)]
#[repr(C)] // What every tick reads comes first.
pub(crate) struct State {
    rows: Rows,
    waits: Waits,
    /// The most ticks that a booked item had waited.
    longest_wait: u32,
    departures: Departures,
}

impl State {
    pub(crate) fn new(acked: bool) -> Self {
        Self {
            rows: Rows::new(acked),
            waits: Waits::default(),
            longest_wait: 0,
            departures: Departures::default(),
        }
    }

    #[inline]
    pub(crate) fn rows(&self) -> &Rows {
        &self.rows
    }

    #[inline]
    pub(crate) fn waits(&self) -> &[Wait] {
        self.waits.as_slice()
    }

    /// The waits, to be scheduled, beside the rows that they belong to.
    #[inline]
    pub(crate) fn waits_mut(&mut self) -> (&mut [Wait], &Rows) {
        (self.waits.as_mut_slice(), &self.rows)
    }

    #[inline]
    pub(crate) fn wait(&self, at: WaitLane) -> &Wait {
        &self.waits[at.wait()]
    }

    #[inline]
    pub(crate) fn schedule_mut(&mut self, at: WaitLane) -> &mut Schedule {
        self.waits[at.wait()].schedule_mut()
    }

    #[inline]
    pub(crate) fn masks(&self, at: WaitLane) -> &Masks {
        self.rows.masks(self.wait(at).row())
    }

    #[inline]
    pub(crate) fn slot(&self, at: WaitLane) -> Slot {
        self.wait(at).slot(at.lane())
    }

    /// A slot's lane in its page's wait, if there is one. The lane itself may not be waiting.
    pub(crate) fn find_wait(&self, slot: Slot) -> Option<WaitLane> {
        Some(WaitLane::new(self.rows.wait(self.rows.find(slot.page())?)?, slot.lane()))
    }

    /// The kind of item that a waiting lane needs.
    #[inline]
    pub(crate) fn kind(&self, at: WaitLane, clock: Clock) -> ItemKind {
        let row = self.wait(at).row();
        self.rows
            .masks(row)
            .kind(at.bit(), || clock.tick_of(self.rows.since_and_tier(row, at.lane()).0))
    }

    /// The tier of a waiting lane's item. A despawn has no fields, and so tier 0.
    pub(crate) fn tier(&self, at: WaitLane, kind: ItemKind) -> u8 {
        let tiers = self.rows.present_tiers(self.wait(at).row());
        tiers
            .filter(|_| !matches!(kind, ItemKind::Despawn { .. }))
            .map_or(0, |tiers| tiers.get(at.lane()))
    }

    /// Drops a wait if nothing in its row needs an item. The last wait then takes its index.
    #[inline]
    pub(crate) fn drop_wait_if_idle(&mut self, wait: WaitIndex) -> bool {
        let is_idle = self.rows.masks(self.waits[wait].row()).outstanding() == 0;
        if is_idle {
            self.waits.swap_remove(&mut self.rows, wait);
        }
        is_idle
    }

    /// Ends a pass over all waits, which found so many removals.
    #[inline]
    pub(crate) fn end_scheduling(&mut self, removals: u32, pools: &Pools) {
        self.departures.set_waiting_removals(removals);
        self.waits.fit(pools);
    }

    /// Decides the fate of what has just left scope, and of kept objects whose rules may have changed.
    #[inline]
    pub(crate) fn review_departures(&mut self, cx: &Context<'_>, dirty: Dirty) {
        self.departures.review(&mut self.rows, &self.waits, cx, dirty);
    }

    pub(crate) fn note_close_records(&mut self, cx: &Context<'_>, page: PageId, close: u32) {
        self.departures.note_close_records(&mut self.rows, cx, page, close);
    }

    /// Whether the client owes so many acks for removals that it gets no spawn.
    #[inline]
    pub(crate) fn is_stalled(&self, index: &Index) -> bool {
        self.departures.is_stalled(index)
    }

    /// Whether the client would be stalled once all the removals that wait have been sent.
    #[inline]
    pub(crate) fn may_stall(&self, index: &Index) -> bool {
        self.departures.may_stall(index)
    }

    /// Whether the next tick has work here even if nothing changes.
    pub(crate) fn is_busy(&self) -> bool {
        !self.waits().is_empty() || !self.rows.dirty().is_empty() || self.departures.has_timers()
    }

    pub(crate) fn longest_wait(&self) -> u32 {
        self.longest_wait
    }

    pub(crate) fn rebase(&mut self, shift: u32) {
        self.rows.rebase(shift);
        self.waits.rebase(shift);
    }

    /// Checks every rule that holds just after a tick. `scope` has each page's part of the scope.
    pub(crate) fn check(
        &self,
        index: &Index,
        scope: impl Iterator<Item = (PageId, u32)>,
    ) -> Result<(), String> {
        for row in self.rows.table().indices() {
            let id = self.rows.page(row);
            let masks = self.rows.masks(row);
            let wait = self.rows.wait(row).map(|wait| &self.waits[wait]);
            let is_linked = wait.is_none_or(|wait| wait.row() == row && wait.page() == id);
            let waiting = wait.map_or(0, Wait::lanes);
            masks
                .check(&index.store()[id])
                .and(check_empty([
                    (u32::from(masks.known() == 0), "an empty row was kept"),
                    (u32::from(!is_linked), "its wait belongs to another row"),
                    (waiting ^ masks.outstanding(), "what waits is not what needs an item"),
                ]))
                .and(wait.map_or(Ok(()), |wait| wait.schedule().check(masks)))
                .map_err(|broken| format!("page {}: {broken}, in {masks:x?}", id.get()))?;
        }

        let mut in_scope = 0;
        for (page, lanes) in scope {
            in_scope += lanes.count_ones() as usize;
            if self.rows.find(page).map_or(0, |row| self.rows.masks(row).scope()) != lanes {
                return Err(format!("page {}: the ledger has another scope", page.get()));
            }
        }
        let linked = self.rows.table().indices().filter_map(|row| self.rows.wait(row)).count();
        check_empty([
            (
                u32::from(self.rows.slots(Masks::scope).count() != in_scope),
                "its scope is too large",
            ),
            (u32::from(linked != self.waits().len()), "a wait has no row"),
            (self.rows.dirty().len() as u32, "dirty rows are left"),
        ])
        .and(self.departures.check(index, &self.rows))
        .map_err(str::to_owned)
    }
}
