//! How a tick brings the state up to date.

use relevancy_bitset::{assign, ones};
use relevancy_index::{
    Features, Flag, ObjectIndex, Page, PageId, Relocation, RowIndex, Slot, Store,
};

use super::{Masks, Prefetcher, State};
use crate::{Context, PageDetail};

/// A tombstone that a client has started or stopped needing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retention {
    /// The tombstone.
    pub object: ObjectIndex,
    /// Whether the client needs it from now on.
    pub needed: bool,
}

impl State {
    /// Follows the objects that have gone to other pages. Nothing else may read a page before this.
    ///
    /// If there are any, `before_first` is called while the rows still have them in their old slots.
    #[inline]
    pub(crate) fn follow_relocations(
        &mut self,
        cx: &Context<'_>,
        before_first: impl FnOnce(&Self),
    ) {
        let store = cx.index.store();
        let mut before_first = Some(before_first);
        let mut touched = self.rows.table().rows_in(store.touched());
        while let Some(row) = touched.next_in(self.rows.table()) {
            for relocation in store.relocations(self.rows.page(row), self.rows.masks(row).known()) {
                if let Some(before_first) = before_first.take() {
                    before_first(self);
                }
                self.relocate(row, relocation);
            }
        }
    }

    /// Where the object that the rows have in a slot is after this tick's relocations. It is `None`
    /// if they have none there, and another may be arriving.
    #[inline]
    pub(crate) fn forwarded(&self, store: &Store, slot: Slot) -> Option<Slot> {
        if !store.touched().contains(slot.page()) {
            return Some(slot);
        }
        if !self.rows.test(slot, Masks::known) {
            return None;
        }
        let relocation = store.relocations(slot.page(), slot.bit()).next();
        Some(relocation.map_or(slot, |relocation| relocation.to))
    }

    fn relocate(&mut self, from: RowIndex, relocation: Relocation) {
        // There is no `..`, so a new part must say how it follows. Departures go by object index.
        let Self { rows, waits, departures: _, longest_wait: _ } = self;
        let to = rows.find_or_add(relocation.to.page());
        rows.relocate(from, to, relocation);
        waits.relocate(rows, [from, to], relocation);
    }

    /// Takes the new scope of a page. Returns the lanes that the client has from the level, and
    /// meets for the first time.
    pub(crate) fn set_scope(&mut self, cx: &Context<'_>, id: PageId, scope: u32) -> u32 {
        let page = cx.page(id);
        let row = self.rows.find_or_add(id);
        let masks = self.rows.masks_mut(row);
        let unacked = masks.removal_unacked();
        let now_spawns = masks.removals() & scope & !masks.confirmed();
        let change = masks.set_scope(scope, page);
        self.departures.count_owed_acks(unacked & change.entered, unacked & change.left);
        self.departures.stop_keeping(page, change.returned);
        // Otherwise `set_detail` follows, and knows which of them get updates again.
        if !cx.index.features().contains(Features::QUIET_LINGER) {
            self.departures.thaw(page, masks, change.returned);
        }
        if let Some(tiers) = self.rows.tiers_mut(row) {
            tiers.start(change.entered & !change.returned);
        }

        // A spawn's wait is its own, and does not go on from that of a removal.
        if now_spawns != 0
            && let Some(wait) = self.rows.wait(row)
        {
            self.waits[wait].end(now_spawns);
        }

        // The level's copy is as of the start of time.
        for lane in ones(change.from_level) {
            self.rows.set_since(row, lane, 0);
            self.rows.last_sent_mut(row).set(lane, 0);
        }
        self.rows.mark_dirty(row);
        change.from_level
    }

    /// Has each row keep its tiers from now on, if the game uses any.
    #[inline]
    pub(crate) fn keep_tiers(&mut self, cx: &Context<'_>) {
        if cx.index.features().contains(Features::TIERS) {
            self.rows.keep_tiers();
        }
    }

    /// The part of a page that is in scope.
    pub(crate) fn scope_in(&self, page: PageId) -> u32 {
        self.rows.find(page).map_or(0, |row| self.rows.masks(row).scope())
    }

    /// Takes how much of some objects the client is to get. Their scope has been set.
    pub(crate) fn set_detail(&mut self, cx: &Context<'_>, detail: &PageDetail) {
        let &PageDetail { page, lanes, tiers, quiet } = detail;
        let Some(row) = self.rows.find(page) else { return };
        let in_scope = lanes & self.rows.masks(row).scope();
        let owed = self.rows.tiers_mut(row).map_or(0, |own| own.set(lanes & !quiet, tiers));

        let masks = self.rows.masks_mut(row);
        masks.set_quiet(lanes & (masks.scope() | masks.left()), quiet);
        masks.owe_fields(owed & in_scope & masks.held());
        self.departures.thaw(cx.page(page), masks, in_scope & !quiet);
        if masks.outstanding() != 0 {
            self.waits.find_or_add(&mut self.rows, row);
        }
    }

    /// Forces an object's item, if it needs one on this tick. Its scope and its detail have been set.
    pub(crate) fn hurry(&mut self, cx: &Context<'_>, slot: Slot) {
        if let Some(row) = self.rows.find(slot.page()) {
            self.rows.masks_mut(row).hurry(slot.bit(), cx.page(slot.page()));
        }
    }

    /// Reads each page's changes as masks, so that a change costs nothing for each of its watchers.
    pub(crate) fn take_changes(&mut self, cx: &Context<'_>, next: Option<Prefetcher<'_>>) {
        let mut changed_rows = self.rows.table().rows_in(cx.index.store().changed());
        while let Some(row) = changed_rows.next_in(self.rows.table()) {
            if let Some(next) = next {
                next.row(row);
            }
            let page = cx.page(self.rows.page(row));
            let mut changed = page.changes().changed();
            let scope = self.rows.masks(row).scope();
            if let Some(tiers) = self.rows.tiers_mut(row) {
                changed |= tiers.take_changes(page.fine_changes(), scope);
            }
            let masks = self.rows.masks_mut(row);
            masks.take_changes(page, changed, |lanes| passing_dormancy(cx, page, lanes));

            // A change of rules reaches what is in scope through the scope. The rest need a review,
            // and so do its kept subobjects.
            // Most pages have no touched lane, and then the row's later masks need not be loaded.
            let touched = page.changes().touched();
            let needs_review = touched != 0
                && touched & masks.known() & (!masks.scope() | page.flagged(Flag::Leads)) != 0;
            if changed & masks.frozen() != 0 {
                self.departures.note_moves(cx, page, masks, changed);
            }
            if masks.outstanding() != 0 && self.rows.wait(row).is_none() {
                self.waits.find_or_add(&mut self.rows, row);
            }
            if needs_review {
                self.rows.mark_dirty(row);
            }
        }
    }

    /// Goes through the dirty rows: retains tombstones, starts waits, and drops what is empty.
    pub(crate) fn clean_up(&mut self, cx: &Context<'_>, retentions: &mut Vec<Retention>) {
        if self.rows.dirty().is_empty() {
            return;
        }
        self.rows.sort_dirty();
        while let Some(row) = self.rows.pop_dirty() {
            let page = cx.page(self.rows.page(row));
            let masks = self.rows.masks_mut(row);
            masks.end_review();
            for lane in ones(masks.update_retained(page)) {
                let needed = masks.retained() >> lane & 1 != 0;
                retentions.push(Retention { object: page.object(lane), needed });
            }
            if masks.known() == 0 {
                self.waits.remove_row(&mut self.rows, row);
            } else if masks.outstanding() != 0 {
                self.waits.find_or_add(&mut self.rows, row);
            }
        }
        self.rows.fit(cx.index.pools());
    }

    /// Forgets what the client holds, as if it had just connected with the present scope.
    pub(crate) fn resync(&mut self, cx: &Context<'_>) {
        self.waits.clear(&mut self.rows);
        self.departures.forget();
        for row in self.rows.table().indices() {
            let scope = self.rows.forget(row);
            self.set_scope(cx, self.rows.page(row), scope);
        }
    }
}

/// Those of some lanes whose changes dormancy lets through on this tick.
#[inline]
fn passing_dormancy(cx: &Context<'_>, page: &Page, lanes: u32) -> u32 {
    let mut awake = !page.flagged(Flag::Dormant) | page.changes().was_awake();
    for lane in ones(lanes & page.flagged(Flag::Overridden)) {
        if let Some(overrides) = cx.index.root_overrides(page.object(lane), cx.connection)
            && let Some(dormant) = overrides.dormant
        {
            assign(&mut awake, 1 << lane, !dormant || overrides.was_awake_on == cx.clock.tick());
        }
    }
    lanes & (awake | page.changes().flushed())
}
