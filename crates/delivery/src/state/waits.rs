//! The part of a row that exists only while something in it needs an item.

use std::ops::{Index, IndexMut};

use relevancy_bitset::index_type;
use relevancy_index::lanes::{Across, LANES};
use relevancy_index::{PageId, PooledVec, Pools, Relocation, RowIndex, Slot};

use super::Rows;
use super::credit::Credit;
use crate::clock::Stamp;
use crate::schedule::Schedule;

index_type! {
    /// The position of a wait among a client's waits. It holds from one tick's offer to the next.
    pub(crate) WaitIndex
}

/// A lane of a wait. Equally urgent items go in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WaitLane(u32);

impl WaitLane {
    #[inline]
    pub(crate) fn new(wait: WaitIndex, lane: usize) -> Self {
        Self((wait.get() * LANES + lane) as u32)
    }

    #[inline]
    pub(crate) fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// A number that is below 32 times the number of waits.
    #[inline]
    pub(crate) fn number(self) -> u32 {
        self.0
    }

    #[inline]
    pub(crate) fn wait(self) -> WaitIndex {
        WaitIndex::new(self.0 as usize / LANES)
    }

    #[inline]
    pub(crate) fn lane(self) -> usize {
        self.0 as usize % LANES
    }

    #[inline]
    pub(crate) fn bit(self) -> u32 {
        1 << self.lane()
    }

    /// Whether its bit is set in a mask of its page.
    #[inline]
    pub(crate) fn is_in(self, mask: u32) -> bool {
        mask & self.bit() != 0
    }
}

/// How long one item has waited, and what that has earned it.
#[derive(Clone, Copy)]
pub(crate) struct Urgency {
    pub(crate) credit: Credit,
    pub(crate) began: Stamp,
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))] // Five cache lines, which no vector straddles.
pub(crate) struct Wait {
    credit: [Credit; LANES],
    began: [Stamp; LANES],
    row: RowIndex,
    page: PageId,
    /// The lanes that `credit` and `began` speak of.
    lanes: u32,
    /// The lanes whose updates are being booked together. At any other time there are none.
    booking: u32,
    /// Worked out anew on every tick.
    schedule: Schedule,
}

impl Wait {
    #[inline]
    pub(crate) fn row(&self) -> RowIndex {
        self.row
    }

    #[inline]
    pub(crate) fn page(&self) -> PageId {
        self.page
    }

    #[inline]
    pub(crate) fn slot(&self, lane: usize) -> Slot {
        Slot::new(self.page, lane)
    }

    /// The lanes that have been waiting since a tick, and have not been booked as sent.
    #[inline]
    pub(crate) fn lanes(&self) -> u32 {
        self.lanes
    }

    #[inline]
    pub(crate) fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    #[inline]
    pub(crate) fn schedule_mut(&mut self) -> &mut Schedule {
        &mut self.schedule
    }

    #[inline]
    pub(crate) fn credit(&self) -> &[Credit; LANES] {
        &self.credit
    }

    #[inline]
    pub(crate) fn credit_mut(&mut self) -> &mut [Credit; LANES] {
        &mut self.credit
    }

    /// The whole ticks since a lane began to wait.
    #[inline(always)]
    pub(crate) fn waited(&self, lane: usize, now: Stamp) -> u32 {
        now.wrapping_sub(self.began[lane])
    }

    /// Makes exactly the `outstanding` lanes wait. The new ones begin now, and only the `spawns`
    /// among them with any credit.
    #[inline(always)]
    pub(crate) fn start(
        &mut self,
        across: impl Across,
        outstanding: u32,
        spawns: u32,
        now: Stamp,
        spawn_credit: Credit,
    ) {
        let new = outstanding & !self.lanes;
        if new != 0 {
            // A plain select of the old values would compile to slow masked stores.
            let kept = across.select_integers(new, &[0; LANES], &self.credit);
            let granted = across.select_integers(new & spawns, &[spawn_credit; LANES], &[0; LANES]);
            let began = across.select_integers(new, &[now; LANES], &[0; LANES]);
            for lane in 0..LANES {
                self.credit[lane] = kept[lane] | granted[lane];
                self.began[lane] = self.began[lane].max(began[lane]);
            }
        }
        self.lanes = outstanding;
    }

    /// A lane's urgency, if it waits.
    #[inline]
    pub(super) fn urgency(&self, lane: usize) -> Option<Urgency> {
        // There is no `..`, since whatever is kept by lane has to outlast a loss and a change of page.
        let Self { credit, began, lanes, booking: _, row: _, page: _, schedule: _ } = self;
        (lanes >> lane & 1 != 0).then(|| Urgency { credit: credit[lane], began: began[lane] })
    }

    /// Makes a lane wait with the urgency that it had elsewhere or before.
    pub(super) fn resume(&mut self, lane: usize, Urgency { credit, began }: Urgency) {
        self.lanes |= 1 << lane;
        self.credit[lane] = credit;
        self.began[lane] = began;
    }

    /// Adds a lane to those that are being booked, and returns whether it is the first.
    #[inline(always)]
    pub(super) fn add_to_booking(&mut self, bit: u32) -> bool {
        debug_assert!(self.lanes & !self.booking & bit != 0, "an item is booked once, as it waits");
        let is_first = self.booking == 0;
        self.booking |= bit;
        is_first
    }

    /// Ends the wait of the lanes that are being booked, and returns them.
    #[inline(always)]
    pub(super) fn end_booking(&mut self) -> u32 {
        let lanes = std::mem::take(&mut self.booking);
        self.end(lanes);
        lanes
    }

    /// Ends the wait of some lanes.
    #[inline]
    pub(super) fn end(&mut self, lanes: u32) {
        self.lanes &= !lanes;
        self.schedule.cancel(lanes);
    }
}

/// One client's waits. Each points to its row, and that row points back.
#[derive(Clone, Default)]
pub(crate) struct Waits(PooledVec<Wait>);

impl Waits {
    #[inline]
    pub(crate) fn as_slice(&self) -> &[Wait] {
        &self.0
    }

    #[inline]
    pub(super) fn as_mut_slice(&mut self) -> &mut [Wait] {
        &mut self.0
    }

    #[inline]
    pub(super) fn find_or_add(&mut self, rows: &mut Rows, row: RowIndex) -> &mut Wait {
        let wait = rows.wait(row).unwrap_or_else(|| {
            let wait = WaitIndex::new(self.0.len());
            self.0.push(Wait { row, page: rows.page(row), ..Wait::default() });
            rows.link_wait(row, Some(wait));
            wait
        });
        &mut self[wait]
    }

    /// Removes a wait. The last one takes its index.
    pub(super) fn swap_remove(&mut self, rows: &mut Rows, wait: WaitIndex) {
        rows.link_wait(self.0.swap_remove(wait.get()).row, None);
        if let Some(moved) = self.0.get(wait.get()) {
            rows.link_wait(moved.row, Some(wait));
        }
    }

    /// Removes a row together with its wait.
    pub(super) fn remove_row(&mut self, rows: &mut Rows, row: RowIndex) {
        if let Some(wait) = rows.wait(row) {
            self.swap_remove(rows, wait);
        }
        if let Some(of_moved_row) = rows.swap_remove(row) {
            self[of_moved_row].row = row;
        }
    }

    pub(super) fn clear(&mut self, rows: &mut Rows) {
        for wait in self.0.iter() {
            rows.link_wait(wait.row, None);
        }
        self.0.clear();
    }

    /// Moves an object's urgency from the wait of its old page to that of its new one.
    pub(super) fn relocate(
        &mut self,
        rows: &mut Rows,
        [from, to]: [RowIndex; 2],
        relocation: Relocation,
    ) {
        if let Some(old) = rows.wait(from)
            && let Some(urgency) = self[old].urgency(relocation.from.lane())
        {
            self[old].end(relocation.from.bit());
            self.find_or_add(rows, to).resume(relocation.to.lane(), urgency);
        }
    }

    pub(super) fn rebase(&mut self, shift: u32) {
        for wait in self.0.iter_mut() {
            wait.began = wait.began.map(|stamp| stamp.saturating_sub(shift));
        }
    }

    #[inline]
    pub(super) fn fit(&mut self, pools: &Pools) {
        self.0.fit(pools);
    }
}

impl Index<WaitIndex> for Waits {
    type Output = Wait;

    #[inline]
    fn index(&self, wait: WaitIndex) -> &Wait {
        &self.0[wait.get()]
    }
}

impl IndexMut<WaitIndex> for Waits {
    #[inline]
    fn index_mut(&mut self, wait: WaitIndex) -> &mut Wait {
        &mut self.0[wait.get()]
    }
}
