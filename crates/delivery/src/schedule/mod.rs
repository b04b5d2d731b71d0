//! Which of the waiting items are due on this tick, and in which order they go.

mod backlog;
pub(crate) mod blocking;
mod counting;
pub(crate) mod links;
mod masks;
pub(crate) mod rank;

use relevancy_bitset::{assign, ones};
use relevancy_index::lanes::{self, Across, Kernel, mask_of};
use relevancy_index::{Flag, ObjectId, Page, TierMasks};

pub use backlog::{Backlog, Waiting};
pub(crate) use masks::Schedule;

use crate::Context;
use crate::clock::Stamp;
use crate::state::{Prefetcher, Rows, Stamps, State, Wait, WaitIndex};

/// Works out every wait's schedule for this tick, and lets the driver pace it.
pub(crate) fn find_due(
    state: &mut State,
    cx: &Context<'_>,
    targets: &[ObjectId],
    next: Option<Prefetcher<'_>>,
) {
    let removals = lanes::run(cx.settings.instructions, StartWaits { state, cx, next });
    state.end_scheduling(removals, cx.index.pools());
    if state.waits().is_empty() {
        return;
    }
    for &target in targets {
        if let Ok(slot) = cx.index.locate(target)
            && let Some(at) = state.find_wait(slot)
        {
            state.schedule_mut(at).add_target(at.bit());
        }
    }
    let (waits, rows) = state.waits_mut();
    cx.policy.pace(Backlog::new(waits, rows, cx));
}

/// Drops the waits that have nothing left, sets the others up, and counts their removals.
struct StartWaits<'a> {
    state: &'a mut State,
    cx: &'a Context<'a>,
    next: Option<Prefetcher<'a>>,
}

impl Kernel for StartWaits<'_> {
    type Output = u32;

    #[inline(always)]
    fn run(self, across: impl Across) -> u32 {
        let mut removals = 0;
        let mut at = 0;
        while at < self.state.waits().len() {
            if let Some(next) = self.next {
                next.wait(WaitIndex::new(at));
            }
            if self.state.drop_wait_if_idle(WaitIndex::new(at)) {
                continue;
            }
            let (waits, rows) = self.state.waits_mut();
            removals += rows.masks(waits[at].row()).removals().count_ones();
            start_wait(across, self.cx, &mut waits[at], rows);
            at += 1;
        }
        removals
    }
}

#[inline(always)]
fn start_wait(across: impl Across, cx: &Context<'_>, wait: &mut Wait, rows: &Rows) {
    let page = cx.page(wait.page());
    let masks = rows.masks(wait.row());
    let spawns = masks.sendable() & !masks.confirmed();
    let updates = masks.sendable() & masks.confirmed();
    let last_sent = rows.last_sent(wait.row());
    let mut period_passed = updates & period_passed(cx, page, last_sent, updates);
    if let Some(tiers) = rows.present_tiers(wait.row())
        && period_passed & tiers.coarser_than(0) != 0
    {
        period_passed &= tier_period_passed(cx, page, last_sent, tiers);
    }
    *wait.schedule_mut() = Schedule::new(masks, page, period_passed);
    wait.start(
        across,
        masks.outstanding(),
        spawns,
        cx.clock.now(),
        cx.settings.credit.of_new_spawn(),
    );
}

/// The lanes whose period has passed since they were last sent. Only `lanes` must be right.
#[inline(always)]
fn period_passed(cx: &Context<'_>, page: &Page, last_sent: &Stamps, lanes: u32) -> u32 {
    let now = cx.clock.now();

    let mut passed = !0;
    if page.has_own_rates() {
        let periods = page.periods();
        let sent_on = last_sent.all();
        passed = mask_of(|lane| has_passed(periods[lane], sent_on[lane], now));
    }
    for lane in ones(lanes & page.flagged(Flag::Overridden)) {
        let period = cx.index.period_for(page.object(lane), cx.connection);
        assign(&mut passed, 1 << lane, has_passed(period, last_sent.get(lane), now));
    }
    passed
}

/// The lanes for which the period of their tier has passed.
#[inline(always)]
fn tier_period_passed(cx: &Context<'_>, page: &Page, last_sent: &Stamps, tiers: TierMasks) -> u32 {
    let mut passed = !0;
    for (finer, period) in page.traits().tier_periods.into_iter().enumerate() {
        let in_tier = tiers.coarser_than(finer) & !tiers.coarser_than(finer + 1);
        if period > 1 && in_tier != 0 {
            let sent_on = last_sent.all();
            passed &= !in_tier | mask_of(|lane| has_passed(period, sent_on[lane], cx.clock.now()));
        }
    }
    passed
}

#[inline(always)]
fn has_passed(period: u32, sent_on: Stamp, now: Stamp) -> bool {
    (sent_on == 0) | (now.wrapping_sub(sent_on) >= period)
}
