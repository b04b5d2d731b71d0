//! Works out a connection's scope, 32 objects at a time, in the pages where it may have changed.
//!
//! | Step | File | Decides |
//! |---|---|---|
//! | `take_changes` | `changes` | Which pages to visit |
//! | `select` | `reveals`, `row` | What is wanted and allowed, and what lingers |
//! | `apply_cap` | `cap` | What there is no room for |
//! | `resolve` | `own_range`, `tiers`, `detail` | What follows into scope, and how much of each object is sent |
//! | `unite` | `union` | What a spectator's two sights add up to |
//! | `conclude` | `outcome` | The events, and what the ledger is told |

mod cap;
mod changes;
mod detail;
mod outcome;
pub(crate) mod own_range;
mod reveals;
mod row;
mod tiers;
mod union;

use relevancy_bitset::ones_where;
use relevancy_hysteresis::{Lingers, throttled};
use relevancy_index::{
    Features, Flag, ObjectId, ObjectIndex, Page, PageId, PageTable, RowIndex, Slot, prefetch,
    prefetch_lines,
};

use detail::Details;
pub(super) use outcome::Outcome;
use reveals::Reveals;
use row::Reselection;
pub(crate) use row::ScopeRow;

use super::{Sources, Want};
use crate::World;
use crate::driver::Viewer;
use crate::tick::Tick;

/// A row to be worked out again. Visits go in the order of their pages, so that the order of events
/// does not depend on how they were found.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    page: PageId,
    row: RowIndex,
}

/// The lists that one thread reuses from scope to scope.
#[derive(Default)]
pub(super) struct Scratch {
    visits: Vec<Visit>,
    /// What the driver wants of each of the first visits.
    wants: Vec<Want>,
    /// The rows of the followers of what has just entered or left.
    followers: Vec<Visit>,
    rows: Vec<RowIndex>,
    targets: Vec<ObjectId>,
    contenders: Vec<cap::Contender>,
    details: detail::Scratch,
    outcome: Outcome,
}

impl Scratch {
    /// What the last scope's tick has changed.
    #[inline]
    pub(super) fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// Starts a scope's tick.
    #[inline]
    pub(super) fn clear(&mut self) {
        self.visits.clear();
        self.wants.clear();
        self.outcome.clear();
    }
}

/// One connection's scope, and the steps that led to it.
#[derive(Default)]
#[repr(C)] // Keeps the fields that every tick reads first.
pub(crate) struct Scope {
    rows: PageTable<ScopeRow>,
    /// A deadline for exactly the `lingering` lanes.
    lingers: Lingers,
    /// Whether any lane is `displaced`.
    any_displaced: bool,
    has_run: bool,
    /// The views' targets and what carries them, sorted.
    targets: Vec<ObjectId>,
    details: Details,
    /// Present once the game has a class that reveals its carrier.
    reveals: Option<Box<Reveals>>,
}

/// Questions.
impl Scope {
    /// Whether the object in a slot is in scope.
    #[inline]
    pub(crate) fn contains(&self, slot: Slot) -> bool {
        self.test(slot, |row| row.scope())
    }

    /// Whether a slot's bit is set in a mask of its row.
    #[inline]
    pub(crate) fn test(&self, slot: Slot, mask: impl FnOnce(&ScopeRow) -> u32) -> bool {
        self.rows.get(slot.page()).is_some_and(|row| slot.is_in(mask(row)))
    }

    pub(crate) fn row(&self, page: PageId) -> ScopeRow {
        self.rows.get(page).copied().unwrap_or_default()
    }

    /// The pages that it has rows for.
    pub(crate) fn pages(&self) -> &[PageId] {
        self.rows.pages()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = (PageId, &ScopeRow)> {
        self.rows.iter()
    }

    /// The slots in one mask of every row.
    pub(crate) fn slots(&self, mask: impl Fn(&ScopeRow) -> u32) -> impl Iterator<Item = Slot> {
        self.rows().flat_map(move |(page, row)| Slot::each(page, mask(row)))
    }

    /// Whether it has had a tick.
    pub(crate) fn has_run(&self) -> bool {
        self.has_run
    }

    /// The views' targets and what carries them, sorted.
    #[inline]
    pub(crate) fn targets(&self) -> &[ObjectId] {
        &self.targets
    }

    /// What is wanted of a page: what the driver wants, and the carriers that are revealed.
    #[inline]
    pub(crate) fn want(&self, world: &World, sources: &Sources, page: PageId) -> Want {
        let want = sources.want(world, page);
        self.reveals.as_ref().map_or(want, |reveals| reveals.add_to(want, page))
    }

    /// The attached object that revealed a carrier on the last tick.
    pub(crate) fn revealed_by(&self, carrier: ObjectIndex) -> Option<ObjectIndex> {
        Some(self.reveals.as_ref()?.get(carrier)?.1)
    }

    /// The first tick on which a lingering object is gone.
    pub(crate) fn linger_deadline(&self, slot: Slot) -> Option<u64> {
        self.lingers.deadline(slot)
    }

    #[inline]
    pub(super) fn has_lingers(&self) -> bool {
        !self.lingers.is_empty()
    }

    #[inline]
    pub(super) fn prefetch_lists(&self) {
        prefetch_lines(self.rows.pages(), 16);
        self.lingers.prefetch();
    }

    /// Checks each row's masks against each other, just after a tick.
    pub(crate) fn check(&self, viewer: Viewer<'_>) -> Result<(), String> {
        for (page, row) in self.rows() {
            row.check(viewer, &viewer.world.index.store()[page])
                .map_err(|broken| format!("page {}: {broken}, in {row:x?}", page.get()))?;
        }
        if !self.any_displaced && self.rows().any(|(_, row)| row.displaced() != 0) {
            return Err("the cap would not be applied again".to_owned());
        }
        self.check_details(&viewer.world.index)
    }
}

/// The steps of a tick.
impl Scope {
    /// Applies the rules to what is wanted in the dirty pages, and empties that list.
    #[inline]
    pub(super) fn select(
        &mut self,
        tick: &Tick<'_>,
        viewer: Viewer<'_>,
        sources: &Sources,
        dirty_pages: &mut Vec<PageId>,
        scratch: &mut Scratch,
    ) {
        scratch.clear();
        let index = &viewer.world.index;
        if index.features().contains(Features::REVEALS) {
            self.find_reveals(tick, viewer, sources, dirty_pages);
        }
        if index.features().contains(Features::OWN_RANGE) {
            let has_own_range =
                |page: &Page| page.has_traits() && page.traits().own_range.is_some();
            let led = self.rows().filter(|(_, row)| row.led() != 0).map(|(page, _)| page);
            dirty_pages.extend(led.filter(|&page| has_own_range(&index.store()[page])));
        }
        if dirty_pages.is_empty() {
            return;
        }

        self.find_rows(tick, sources, dirty_pages, scratch);
        for (&visit, &want) in scratch.visits.iter().zip(&scratch.wants) {
            self.select_row(tick, viewer, visit, want);
        }
        self.lingers.sort();
    }

    /// Sets the scope of the visited rows and of those that follow them, and then every level of detail.
    #[inline]
    pub(super) fn resolve(&mut self, viewer: Viewer<'_>, sources: &Sources, scratch: &mut Scratch) {
        let has_details = viewer.world.index.features().intersects(Features::DETAIL);
        // Links have no cycles, so following them until nothing flips reaches the one right answer.
        let Scratch { visits, followers, details, outcome, .. } = scratch;
        let mut resolved = 0;
        while resolved < visits.len() {
            for &visit in &visits[resolved..] {
                let relinked = self.resolve_row(viewer, visit, followers);
                if has_details && relinked != 0 {
                    details.note_relinked(&viewer.world.index, visit.page, relinked);
                }
            }
            resolved = visits.len();
            sort_and_dedup(followers);
            visits.append(followers);
        }
        if has_details {
            self.update_details(viewer, sources, visits, details, &mut outcome.details);
        }
    }

    /// Turns pages into visits, for those that have a row or need one.
    #[inline]
    fn find_rows(
        &mut self,
        tick: &Tick<'_>,
        sources: &Sources,
        pages: &mut Vec<PageId>,
        Scratch { visits, wants, .. }: &mut Scratch,
    ) {
        let world = tick.world;
        sort_and_dedup(pages);
        for page in pages.drain(..) {
            let row = self.rows.find(page);
            if let Some(row) = row {
                prefetch(&self.rows[row]);
            }
            let want = self.want(world, sources, page);
            // Whoever may be allowed a private object has been given a row for it.
            let public =
                || world.index.store()[page].alive() & !tick.summary.open_pages().private(page);
            if row.is_some() || want.lanes(0) & public() != 0 {
                visits.push(Visit { page, row: row.unwrap_or_else(|| self.rows.add(page)) });
                wants.push(want);
            }
        }
    }

    /// Applies the rules and lingering to what the driver wants.
    #[inline]
    fn select_row(&mut self, tick: &Tick<'_>, viewer: Viewer<'_>, visit: Visit, want: Want) {
        let world = viewer.world;
        let page = &world.index.store()[visit.page];
        let row = &mut self.rows[visit.row];
        row.update_pins(viewer, page, &self.targets);
        let private = tick.summary.open_pages().private(visit.page);
        let Reselection { dropped, mut may_linger } = row.select(viewer, page, want, private);
        if dropped | row.lingering() == 0 {
            return;
        }
        // Nothing lingers in a space that the connection has left.
        if world.plan.route(page.route()).is_ranged()
            && !viewer.views().any(|view| Some(view.space) == page.space())
        {
            may_linger = 0;
        }
        // What lingers without updates is exempt from the cap, and must not come back by that.
        if !page.traits().linger_updates {
            may_linger &= !row.displaced();
        }
        if row.lingering() & !may_linger != 0 {
            self.lingers.cancel(visit.page, !may_linger);
            row.set_lingering(!may_linger, false);
        }
        for slot in Slot::each(visit.page, dropped & may_linger) {
            let linger = world.index.linger_in(page, slot.lane());
            if linger > 0 && !tick.tuning.never_lingers {
                let deadline = world.tick() + u64::from(linger);
                let throttle = tick.tuning.linger_throttle;
                self.lingers.start(slot, throttled(deadline, viewer.connection, throttle));
                row.set_lingering(slot.bit(), true);
            }
        }
    }

    /// Sets a row's scope, and lists the rows of the followers of what entered or left. Returns the
    /// lanes whose leaders it has looked at.
    #[inline]
    fn resolve_row(&mut self, viewer: Viewer<'_>, visit: Visit, followers: &mut Vec<Visit>) -> u32 {
        let index = &viewer.world.index;
        let page = &index.store()[visit.page];
        let stale_leads = self.rows[visit.row].stale_leads(page);
        let now_led = ones_where(stale_leads, |lane| {
            index.leaders(page.object(lane)).any(|leader| self.contains(index.slot(leader)))
        });
        let flipped = self.rows[visit.row].resolve(viewer, page, now_led);
        debug_assert!(
            flipped == 0
                || page.objects(self.rows[visit.row].scope()).all(|object| viewer.admits(object)),
            "a forbidden object is in scope: its rule was set without `Index::change_rules`"
        );
        for leader in page.objects(flipped & page.flagged(Flag::Leads)) {
            for slot in index.followers(leader).map(|follower| index.slot(follower)) {
                let row = self.rows.find_or_add(slot.page());
                self.rows[row].invalidate_lead(slot.bit());
                followers.push(Visit { page: slot.page(), row });
            }
        }
        stale_leads
    }
}

#[inline]
fn sort_and_dedup<T: Ord>(list: &mut Vec<T>) {
    list.sort_unstable();
    list.dedup();
}
