//! How much of each object in scope a connection is sent: its tier, or nothing while it is quiet.
//!
//! Each reason for being in scope gives an object a *level*, and the best counts. Its own reasons
//! depend on distances, so they are worked out on every tick, for each page that has tiers. What its
//! leaders give it is kept, and looked at again only when one of theirs changes.

use std::collections::VecDeque;

use relevancy_bitset::{SparseSet, ones};
use relevancy_delivery::PageDetail;
use relevancy_index::{
    Features, Flag, Index, ObjectIndex, Page, PageId, Relocation, RowIndex, Slot, TierMasks,
};

use super::tiers::{self, Reasons};
use super::{Scope, ScopeRow, Visit};
use crate::client::Sources;
use crate::driver::Viewer;

/// A level for each lane of a page.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Levels {
    tiers: TierMasks,
    /// The lanes with no reason to be sent. Their tiers count only if another reason sends them.
    quiet: u32,
}

impl Levels {
    const NONE: Self = Self { tiers: TierMasks::COARSEST, quiet: !0 };

    fn relocate(&mut self, new: &mut Self, relocation: Relocation) {
        self.tiers.relocate(&mut new.tiers, relocation);
        relocation.move_bit(&mut self.quiet, &mut new.quiet);
    }

    fn differences(self, other: Self) -> u32 {
        self.tiers.differences(other.tiers) | self.quiet ^ other.quiet
    }

    /// The better of two in each lane.
    fn best(mut self, other: Self) -> Self {
        self.tiers.refine(!0, other.tiers);
        Self { quiet: self.quiet & other.quiet, ..self }
    }
}

/// Lanes that are not in scope hold leftovers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct DetailRow {
    own: Levels,
    /// The best among the leaders that are in scope. It holds for the `led` lanes.
    led: Levels,
    /// What the connection was last told. A quiet lane keeps the tier that it had.
    told: Levels,
    /// Whether its levels follow from its scope's row alone, and so hold until that is visited.
    is_settled: bool,
}

/// That of a row which was there before the game used any detail.
impl Default for DetailRow {
    fn default() -> Self {
        Self {
            own: Levels::NONE,
            led: Levels::NONE,
            told: Levels { tiers: TierMasks::FINEST, quiet: 0 },
            is_settled: false,
        }
    }
}

impl DetailRow {
    fn levels(&self, row: &ScopeRow) -> Levels {
        let mut led = self.led;
        led.tiers.set(!row.led(), TierMasks::COARSEST);
        led.quiet |= !row.led();
        self.own.best(led)
    }

    fn relocate(&mut self, new: &mut Self, relocation: Relocation) {
        let Self { own, led, told, is_settled: _ } = self;
        new.is_settled = false;
        own.relocate(&mut new.own, relocation);
        led.relocate(&mut new.led, relocation);
        told.relocate(&mut new.told, relocation);
    }
}

/// By row. It is empty until the game uses tiers or quiet lingering, and may lack the last rows.
#[derive(Clone, Default)]
pub(super) struct Details(Vec<DetailRow>);

impl Details {
    #[inline]
    pub(super) fn relocate(
        &mut self,
        [from, to]: [RowIndex; 2],
        relocation: Relocation,
        rows: usize,
    ) {
        if !self.0.is_empty() {
            self.0.resize(rows, DetailRow::default());
            if let Ok([old, new]) = self.0.get_disjoint_mut([from.get(), to.get()]) {
                old.relocate(new, relocation);
            }
        }
    }

    /// Removes a row, as the scope's table does. There is one for each of its rows, or none.
    #[inline]
    pub(super) fn swap_remove(&mut self, row: RowIndex) {
        if !self.0.is_empty() {
            self.0.swap_remove(row.get());
        }
    }
}

/// The lists that one thread reuses from scope to scope.
#[derive(Default)]
pub(super) struct Scratch {
    /// The objects whose leaders may give them another level.
    followers: VecDeque<ObjectIndex>,
    /// What the connection owns and does not see for that alone.
    owned: SparseSet<PageId>,
}

impl Scratch {
    /// Notes some lanes whose leaders may be others now.
    pub(super) fn note_relinked(&mut self, index: &Index, page: PageId, lanes: u32) {
        let page = &index.store()[page];
        self.followers.extend(page.objects(lanes));
        // A lane that has just become led may hold the right level as a leftover. Then no change
        // would show, though that level did not count before.
        let leaders = page.objects(lanes & page.flagged(Flag::Leads));
        self.followers.extend(leaders.flat_map(|leader| index.followers(leader)));
    }
}

impl Scope {
    fn told(&self, row: RowIndex) -> Levels {
        self.details.0.get(row.get()).copied().unwrap_or_default().told
    }

    pub(super) fn tiers_in(&self, row: RowIndex) -> TierMasks {
        self.told(row).tiers
    }

    pub(super) fn quiet_in(&self, row: RowIndex) -> u32 {
        self.told(row).quiet & self.rows[row].scope()
    }

    /// The tier of the object in a slot, if it is in scope.
    pub(crate) fn tier(&self, slot: Slot) -> Option<u8> {
        let row = self.rows.find(slot.page()).filter(|&row| slot.is_in(self.rows[row].scope()))?;
        Some(self.tiers_in(row).get(slot.lane()))
    }

    /// Whether it is in scope only through an object that lingers without updates.
    pub(crate) fn is_quiet(&self, slot: Slot) -> bool {
        self.rows.find(slot.page()).is_some_and(|row| slot.is_in(self.quiet_in(row)))
    }

    /// Works out every level, once the scope is resolved. Lists what the ledger has to hear of.
    pub(super) fn update_details(
        &mut self,
        viewer: Viewer<'_>,
        sources: &Sources,
        visits: &[Visit],
        scratch: &mut Scratch,
        changed: &mut Vec<PageDetail>,
    ) {
        let index = &viewer.world.index;
        if self.details.0.is_empty() {
            let led = self.slots(|row| row.led());
            scratch.followers.extend(led.map(|slot| index.store().object(slot)));
        }
        self.details.0.resize(self.rows.len(), DetailRow::default());

        for visit in visits {
            self.details.0[visit.row.get()].is_settled = false;
        }

        let all = index.connections();
        let owned = all.with_children(viewer.connection).flat_map(|member| all[member].owned());
        let slots =
            owned.filter(|&root| !index.class_of(root).owner_sees).map(|root| index.slot(root));
        scratch.owned.refill(slots.map(|slot| (slot.page(), slot.bit())));

        for row in self.rows.indices() {
            if self.details.0[row.get()].is_settled || self.rows[row].scope() == 0 {
                continue;
            }
            let id = self.rows.page(row);
            let mut own = self.own_levels(viewer, sources, row);
            own.tiers.refine(scratch.owned.word(id), TierMasks::FINEST);
            let before = std::mem::replace(&mut self.details.0[row.get()].own, own);
            let flipped = before.differences(own) & self.rows[row].scope();
            if flipped != 0 {
                let page = &index.store()[id];
                let leaders = page.objects(flipped & page.flagged(Flag::Leads));
                scratch.followers.extend(leaders.flat_map(|leader| index.followers(leader)));
            }
        }
        // Links have no cycles, so following them until nothing changes reaches the one right answer.
        while let Some(follower) = scratch.followers.pop_front() {
            if self.update_led(index, follower) {
                scratch.followers.extend(index.followers(follower));
            }
        }

        for row in self.rows.indices() {
            if !self.details.0[row.get()].is_settled {
                let levels = self.details.0[row.get()].levels(&self.rows[row]);
                self.tell(index, row, levels, changed);
                self.details.0[row.get()].is_settled = self.can_settle(index, row);
            }
        }
    }

    /// Whether no distance, group or other object bears on a row's levels.
    #[inline]
    fn can_settle(&self, index: &Index, at: RowIndex) -> bool {
        let (id, row) = (self.rows.page(at), &self.rows[at]);
        let page = &index.store()[id];
        !(page.has_traits() && page.traits().has_tiers())
            && row.pinned() | row.led() | row.lingering() == 0
            && self.reveals.as_ref().is_none_or(|reveals| reveals.lanes(id) == 0)
    }

    #[inline]
    fn own_levels(&self, viewer: Viewer<'_>, sources: &Sources, at: RowIndex) -> Levels {
        let (id, row) = (self.rows.page(at), &self.rows[at]);
        let index = &viewer.world.index;
        let page = &index.store()[id];
        let selected = row.selected() & !row.displaced();
        let lingering =
            if page.traits().linger_updates { row.lingering() & !row.displaced() } else { 0 };
        let mut reasons = Reasons {
            listed: selected & row.listed(),
            // What the cap lets in as it lingers has no tier to keep.
            ranged: selected | lingering & !row.reported(),
            pinned: row.pinned() & row.scope(),
            were_in_scope: row.reported(),
            last: self.tiers_in(at),
            hidden: sources.hidden(),
        };

        let revealed = self.reveals.as_ref().map_or(0, |reveals| reveals.lanes(id))
            & row.scope()
            & !row.displaced();
        if revealed != 0
            && let Some(reveals) = &self.reveals
        {
            let want = sources.want(viewer.world, id);
            reasons.listed &= !revealed | want.listed;
            reasons.ranged &= !revealed | reveals.also_wanted(want, id);
        }
        let mut tiers = tiers::of(viewer, id, reasons, &self.targets);
        tiers.refine(lingering & row.reported(), reasons.last);
        for lane in ones(revealed) {
            tiers.refine(1 << lane, TierMasks::all(self.revealed_tier(index, page, lane)));
        }

        // What is carried is in scope through its carrier alone, however else it is wanted.
        let sent = (selected | lingering | row.pinned()) & !page.flagged(Flag::Carried);
        Levels { tiers, quiet: !sent }
    }

    fn revealed_tier(&self, index: &Index, page: &Page, lane: usize) -> u8 {
        let carrier = page.object(lane);
        let reveal = self.reveals.as_ref().and_then(|reveals| reveals.get(carrier));
        reveal.filter(|_| !index.is_always_finest(carrier)).map_or(0, |(tier, _)| tier)
    }

    /// Gives a follower the best level of its leaders. Returns whether that has changed.
    fn update_led(&mut self, index: &Index, follower: ObjectIndex) -> bool {
        let slot = index.slot(follower);
        let Some(row) = self.rows.find(slot.page()) else { return false };
        let sent_tier = |leader| {
            let slot = index.slot(leader);
            let row = self.rows.find(slot.page())?;
            let levels = self.details.0[row.get()].levels(&self.rows[row]);
            slot.is_in(self.rows[row].scope() & !levels.quiet)
                .then(|| levels.tiers.get(slot.lane()))
        };
        let tier = index.leaders(follower).filter_map(sent_tier).min();
        let new = match tier {
            Some(_) if index.is_always_finest(follower) => {
                Levels { tiers: TierMasks::FINEST, quiet: 0 }
            }
            Some(tier) => Levels { tiers: TierMasks::all(tier), quiet: 0 },
            None => Levels::NONE,
        };

        let led = &mut self.details.0[row.get()].led;
        let has_changed = slot.is_in(led.differences(new));
        led.tiers.set(slot.bit(), new.tiers);
        led.quiet = led.quiet & !slot.bit() | new.quiet & slot.bit();
        has_changed
    }

    /// Notes a row's levels, and lists them if they or its scope have changed.
    #[inline]
    fn tell(
        &mut self,
        index: &Index,
        row: RowIndex,
        levels: Levels,
        changed: &mut Vec<PageDetail>,
    ) {
        let (scope, reported) = (self.rows[row].scope(), self.rows[row].reported());
        let told = &mut self.details.0[row.get()].told;
        let before = *told;
        // An object that is quiet from the start has no tier to keep, and gets the coarsest.
        if index.features().contains(Features::TIERS) {
            told.tiers.set(scope & !reported, TierMasks::COARSEST);
        }
        told.tiers.set(scope & !levels.quiet, levels.tiers);
        told.quiet = levels.quiet;
        if (before.differences(*told) | !reported) & scope != 0 {
            changed.push(PageDetail {
                page: self.rows.page(row),
                lanes: scope,
                tiers: told.tiers,
                quiet: told.quiet,
            });
        }
    }

    /// Gives a union the best level of its two parts.
    pub(super) fn unite_details(
        &mut self,
        index: &Index,
        parts: [&Self; 2],
        changed: &mut Vec<PageDetail>,
    ) {
        self.details.0.resize(self.rows.len(), DetailRow::default());
        for row in self.rows.indices() {
            let of_part = |part: &Self| {
                let Some(own) = part.rows.find(self.rows.page(row)) else { return Levels::NONE };
                let mut levels = part.told(own);
                levels.quiet |= !part.rows[own].scope();
                levels.tiers.set(levels.quiet, TierMasks::COARSEST);
                levels
            };
            self.tell(index, row, of_part(parts[0]).best(of_part(parts[1])), changed);
        }
    }

    /// Checks that what was kept from the leaders is up to date, just after a tick.
    pub(super) fn check_details(&self, index: &Index) -> Result<(), String> {
        if self.details.0.is_empty() {
            return Ok(());
        }
        if self.details.0.len() != self.rows.len() {
            return Err("its details are out of step with its rows".to_owned());
        }
        let mut copy =
            Self { rows: self.rows.clone(), details: self.details.clone(), ..Self::default() };
        let mut followers = self.slots(|row| row.led()).map(|slot| index.store().object(slot));
        match followers.find(|&follower| copy.update_led(index, follower)) {
            Some(stale) => Err(format!("{}: its leaders' tier is out of date", index.id(stale))),
            None => Ok(()),
        }
    }
}
