//! Which of the waiting items are due on this tick.

use relevancy_bitset::ones;
use relevancy_index::lanes::{self, Across, Kernel, LANES, Lanes, mask_of};
use relevancy_index::{Flag, ObjectId, Page, PageId, PageTable};

use crate::clock::Stamp;
use crate::row::{Row, Wait};
use crate::stamps::Stamps;
use crate::{Context, Ledger};

/// Every spawn and update that waits for one connection.
pub struct Backlog<'a> {
    pub(crate) waits: &'a mut [Wait],
    pub(crate) rows: &'a PageTable<Row>,
    pub(crate) last_sent: &'a [Stamps],
    pub(crate) now: Stamp,
}

impl Backlog<'_> {
    /// The pages in which something waits.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = Waiting<'_>> {
        let (rows, last_sent, now) = (self.rows, self.last_sent, self.now);
        self.waits.iter_mut().filter(|wait| wait.scored != 0).map(move |wait| Waiting {
            wait,
            rows,
            last_sent,
            now,
        })
    }

    /// The pages in which something is due that goes by its score, each with its item of `beside`.
    #[inline]
    pub fn due_with<'b, T>(
        &'b mut self,
        beside: &'b mut [T],
    ) -> impl Iterator<Item = (Waiting<'b>, &'b mut T)> {
        let (rows, last_sent, now) = (self.rows, self.last_sent, self.now);
        let due =
            self.waits.iter_mut().zip(beside).filter(|(wait, _)| wait.due & !wait.special != 0);
        due.map(move |(wait, item)| (Waiting { wait, rows, last_sent, now }, item))
    }
}

/// The spawns and updates that wait in one page.
pub struct Waiting<'a> {
    wait: &'a mut Wait,
    rows: &'a PageTable<Row>,
    last_sent: &'a [Stamps],
    now: Stamp,
}

impl Waiting<'_> {
    #[inline]
    fn row(&self) -> &Row {
        &self.rows[self.wait.row as usize]
    }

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
        self.wait.scored & self.row().masks.confirmed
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
        let last_sent = self.last_sent.get(self.wait.row as usize).unwrap_or(&self.row().since);
        self.now.wrapping_sub(last_sent.get(lane))
    }

    /// Holds some lanes back for this tick.
    #[inline]
    pub fn hold(&mut self, lanes: u32) {
        self.wait.due &= !(lanes & self.wait.holdable);
    }

    /// Lets some lanes take the fast shared path, if they are not due and have news.
    pub fn share(&mut self, lanes: u32) {
        self.wait.fast |= lanes & self.updates() & self.row().masks.unshared;
    }
}

impl Ledger {
    pub(crate) fn pace(&mut self, cx: &Context<'_>, targets: &[ObjectId], next: Option<&Self>) {
        self.offer.farewells = 0;
        lanes::run(cx.settings.instructions, StartOver(self, cx, next));
        self.waits.fit(&cx.index.depots);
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
    fn start_over(&mut self, across: impl Across, cx: &Context<'_>, at: usize, outstanding: u32) {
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
            let credit = across.select(spawns, &[spawn_credit; LANES], &[0.0; LANES]);
            wait.credit = across.select(fresh, &credit, &wait.credit);
            wait.began = across.select_integers(fresh, &[now; LANES], &wait.began);
        }
        wait.lanes = outstanding;
        wait.scored = sendable & !page.flagged(Flag::Muted);
        wait.rested = rested;
        wait.special = farewells | forced | escorted;
        wait.due = farewells | forced | (spawns | rested) & (wait.scored | escorted);
        wait.holdable = rested & !wait.special;
        wait.planned = !(page.flagged(Flag::Leads) | page.flagged(Flag::Follows));
        wait.unlinked = wait.planned;
        (wait.targets, wait.fast, wait.skipped) = (0, 0, 0);
    }
}

/// Drops the waits that have nothing left, and sets the others up.
struct StartOver<'a>(&'a mut Ledger, &'a Context<'a>, Option<&'a Ledger>);

impl Kernel for StartOver<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, across: impl Across) {
        let (Self(ledger, cx, next), mut at) = (self, 0);
        while let Some(wait) = ledger.waits.get(at) {
            next.inspect(|next| next.prefetch_wait(at));
            match ledger.rows[wait.row as usize].masks.outstanding() {
                0 => ledger.remove_wait(at),
                outstanding => {
                    ledger.start_over(across, cx, at, outstanding);
                    at += 1;
                }
            }
        }
    }
}

/// The lanes whose period has passed since they were last sent. Only `lanes` must be right.
#[inline(always)]
fn rested(cx: &Context<'_>, page: &Page, last_sent: &Stamps, lanes: u32) -> u32 {
    let now = cx.clock.now();
    let passed = |sent_on: Stamp, period| (sent_on == 0) | (now.wrapping_sub(sent_on) >= period);
    let mut rested = !0;
    if page.is_paced() {
        let (periods, sent_on) = (page.periods(), last_sent.all());
        rested = mask_of(|lane| passed(sent_on[lane], periods[lane]));
    }
    for lane in ones(lanes & page.flagged(Flag::Personal)) {
        let period = cx.index.period_for(page.object(lane), cx.connection);
        relevancy_bitset::assign(&mut rested, 1 << lane, passed(last_sent.get(lane), period));
    }
    rested
}
