//! Which of the waiting items are due on this tick.

use relevancy_bitset::ones;
use relevancy_index::lanes::{BIT, LANES, Lanes, mask_of};
use relevancy_index::{Flag, ObjectId, Page, PageId, PageTable, prefetch_lines};

use crate::clock::Stamp;
use crate::row::{Row, Wait};
use crate::{Context, Ledger};

/// Every spawn and update that waits for one connection.
pub struct Backlog<'a> {
    pub(crate) waits: &'a mut [Wait],
    pub(crate) rows: &'a PageTable<Row>,
    pub(crate) last_sent: &'a [[Stamp; LANES]],
    pub(crate) now: Stamp,
}

impl Backlog<'_> {
    /// The pages in which something waits.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = Waiting<'_>> {
        let (rows, last_sent, now) = (self.rows, self.last_sent, self.now);
        self.waits.iter_mut().filter(|wait| wait.scored != 0).map(move |wait| {
            let row = &rows[wait.row as usize];
            let last_sent = last_sent.get(wait.row as usize).unwrap_or(&row.since);
            Waiting { wait, row, last_sent, now }
        })
    }

    #[inline]
    pub(crate) fn get(&mut self, wait: usize) -> Waiting<'_> {
        let wait = &mut self.waits[wait];
        let row = &self.rows[wait.row as usize];
        let last_sent = self.last_sent.get(wait.row as usize).unwrap_or(&row.since);
        Waiting { wait, row, last_sent, now: self.now }
    }
}

/// The spawns and updates that wait in one page.
pub struct Waiting<'a> {
    wait: &'a mut Wait,
    row: &'a Row,
    last_sent: &'a [Stamp; LANES],
    now: Stamp,
}

impl Waiting<'_> {
    /// The page.
    #[inline]
    pub fn page(&self) -> PageId {
        self.wait.page
    }

    /// The lanes that wait.
    #[inline]
    pub fn scored(&self) -> u32 {
        self.wait.scored
    }

    /// The lanes that are due unless they are held. Spawns, targets and the forced never are.
    #[inline]
    pub fn holdable(&self) -> u32 {
        self.wait.holdable & self.wait.due
    }

    /// The lanes that need an update, and not a spawn.
    #[inline]
    pub fn updates(&self) -> u32 {
        self.wait.scored & self.row.masks.confirmed
    }

    /// The driver's running sum for each lane, which starts over when a lane is sent.
    #[inline]
    pub fn credit(&self) -> &Lanes {
        &self.wait.credit
    }

    /// The same, to add to. Lanes that do not wait may be given any value.
    #[inline]
    pub fn credit_mut(&mut self) -> &mut Lanes {
        &mut self.wait.credit
    }

    /// The ticks for which a lane has waited, this one included.
    #[inline(always)]
    pub fn waited(&self, lane: usize) -> u32 {
        self.now.wrapping_sub(self.wait.began[lane]).wrapping_add(1)
    }

    /// The ticks since a lane was last sent.
    #[inline(always)]
    pub fn since_sent(&self, lane: usize) -> u32 {
        self.now.wrapping_sub(self.last_sent[lane])
    }

    /// Holds some lanes back for this tick.
    #[inline]
    pub fn hold(&mut self, lanes: u32) {
        self.wait.due &= !(lanes & self.wait.holdable);
    }

    /// Lets some lanes take the fast shared path, if they are not due and have news.
    pub fn share(&mut self, lanes: u32) {
        self.wait.fast |= lanes & self.updates() & self.row.masks.unshared;
    }
}

impl Ledger {
    pub(crate) fn pace(&mut self, cx: &Context<'_>, targets: &[ObjectId]) {
        self.offer.farewells = 0;
        cx.settings.instructions.vectorize(
            #[inline(always)]
            || {
                let mut at = 0;
                while let Some(wait) = self.waits.get(at) {
                    self.waits
                        .get(at + 6)
                        .inspect(|&later| prefetch_lines(std::slice::from_ref(later), 3));
                    match self.rows[wait.row as usize].masks.outstanding() {
                        0 => self.remove_wait(at),
                        outstanding => {
                            self.start_over(cx, at, outstanding);
                            at += 1;
                        }
                    }
                }
            },
        );
        self.waits.fit(2 + cx.index.connections.spare_rows() / 2, 1);
        if self.waits.is_empty() {
            return;
        }
        for &target in targets {
            if let Some(place) = cx.index.locate(target).ok().and_then(|slot| self.place_of(slot)) {
                let wait = &mut self.waits[place.wait()];
                wait.targets |= place.bit() & wait.scored;
                wait.special |= wait.targets;
                wait.holdable &= !place.bit();
            }
        }
        cx.judge.pace(self.backlog(cx.clock.now()));
    }

    /// Sets a wait up for this tick, with all due that the driver has no say in holding.
    #[inline(always)]
    fn start_over(&mut self, cx: &Context<'_>, at: usize, outstanding: u32) {
        let (row, page) = (self.waits[at].row as usize, &cx.index.store[self.waits[at].page]);
        let masks = &self.rows[row].masks;
        let (farewells, sendable) = (masks.farewells(), masks.pending & masks.scope);
        let (spawns, updates) = (sendable & !masks.confirmed, sendable & masks.confirmed);
        let (forced, escorted) = (sendable & masks.forced, sendable & masks.escorted);
        let rested = updates & rested(cx, page, self.last_sent(row), updates);
        self.offer.farewells += farewells.count_ones();

        let wait = &mut self.waits[at];
        let (fresh, now, spawn_credit) =
            (outstanding & !wait.lanes, cx.clock.now(), cx.settings.spawn_credit);
        if fresh != 0 {
            for (lane, bit) in BIT.into_iter().enumerate() {
                let credit = if spawns & bit != 0 { spawn_credit } else { 0.0 };
                wait.began[lane] = if fresh & bit != 0 { now } else { wait.began[lane] };
                wait.credit[lane] = if fresh & bit != 0 { credit } else { wait.credit[lane] };
            }
        }
        wait.lanes = outstanding;
        wait.scored = sendable & !page.flagged(Flag::Muted);
        wait.rested = rested;
        wait.special = farewells | forced | escorted;
        wait.due = farewells | forced | (spawns | rested) & (wait.scored | escorted);
        wait.holdable = rested & !wait.special;
        wait.planned = !(page.flagged(Flag::Leads) | page.flagged(Flag::Follows));
        (wait.targets, wait.fast, wait.skipped) = (0, 0, 0);
    }
}

/// The lanes whose period has passed since they were last sent. Only `lanes` must be right.
#[inline(always)]
fn rested(cx: &Context<'_>, page: &Page, last_sent: &[Stamp; LANES], lanes: u32) -> u32 {
    let now = cx.clock.now();
    let passed = |lane: usize, period| {
        (last_sent[lane] == 0) | (now.wrapping_sub(last_sent[lane]) >= period)
    };
    let mut rested = !0;
    if page.is_paced() {
        let periods = page.periods();
        rested = mask_of(|lane| passed(lane, periods[lane]));
    }
    for lane in ones(lanes & page.flagged(Flag::Personal)) {
        let period = cx.index.period_for(page.object(lane), cx.connection);
        relevancy_bitset::assign(&mut rested, 1 << lane, passed(lane, period));
    }
    rested
}
