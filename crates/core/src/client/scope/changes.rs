//! Finds the rows and lanes that a tick's changes concern, for one connection.

use relevancy_index::{Dirty, ObjectId, PageId, Relocation, RowIndex, Slot, prefetch};

use super::{Scope, Scratch, sort_and_dedup};
use crate::driver::Viewer;
use crate::tick::Tick;

impl Scope {
    /// Invalidates what has changed since the last tick, and adds its pages to `dirty_pages`.
    #[inline]
    pub(in crate::client) fn take_changes(
        &mut self,
        tick: &Tick<'_>,
        viewer: Viewer<'_>,
        dirty: Dirty,
        dirty_pages: &mut Vec<PageId>,
        scratch: &mut Scratch,
    ) {
        let world = tick.world;
        if !world.index.store().touched().is_empty() {
            self.take_touched_pages(tick, dirty_pages, &mut scratch.rows);
            dirty_pages.extend_from_slice(tick.summary.open_pages().touched());
        }
        self.lingers.expire(world.tick(), world.index.pools(), |page, lanes| {
            let row = self.rows.find_or_add(page);
            self.rows[row].set_lingering(lanes, false);
            dirty_pages.push(page);
        });
        // A view that has only moved, the usual case, changes nothing that is read there.
        if !dirty.difference(Dirty::WAKE).is_empty() {
            self.take_own_changes(tick, viewer, dirty, dirty_pages, &mut scratch.targets);
        }
    }

    fn take_touched_pages(
        &mut self,
        tick: &Tick<'_>,
        dirty_pages: &mut Vec<PageId>,
        touched_rows: &mut Vec<RowIndex>,
    ) {
        let store = tick.world.index.store();
        // The rows are listed first, so that their cache misses overlap.
        touched_rows.clear();
        let mut cursor = self.rows.rows_in(store.touched());
        while let Some(row) = cursor.next_in(&self.rows) {
            prefetch(&self.rows[row]);
            store[self.rows.page(row)].prefetch_header();
            touched_rows.push(row);
        }
        for at in 0..touched_rows.len() {
            let row = touched_rows[at];
            let page = self.rows.page(row);
            for relocation in store.relocations(page, self.rows[row].known()) {
                touched_rows.push(self.relocate(row, relocation));
                // Only a visit drops an empty row.
                if self.rows[row].known() == 0 {
                    dirty_pages.push(page);
                }
            }
        }
        for &row in touched_rows.iter() {
            let page = self.rows.page(row);
            let touched = store[page].changes().touched();
            self.rows[row].invalidate_rules(touched);
            // An object that is new to this connection is for its sources to report.
            if touched & self.rows[row].known() != 0 {
                dirty_pages.push(page);
            }
            for link in tick.summary.links_from(page) {
                if link.leader.is_in(self.rows[row].scope()) {
                    let row = self.rows.find_or_add(link.follower.page());
                    self.rows[row].invalidate_lead(link.follower.bit());
                    dirty_pages.push(link.follower.page());
                }
            }
        }
    }

    /// Follows an object from a row to another page, and returns that page's row.
    pub(super) fn relocate(&mut self, from: RowIndex, relocation: Relocation) -> RowIndex {
        // There is no `..`, so a new field must say how it follows. Targets go by handle, and
        // what is revealed is found anew on every tick.
        let Self { rows, lingers, details, reveals: _, any_displaced: _, has_run: _, targets: _ } =
            self;
        let to = rows.find_or_add(relocation.to.page());
        if relocation.from.is_in(rows[from].lingering()) {
            lingers.relocate(relocation);
        }
        if let Some([old, new]) = rows.pair_mut(from, to) {
            old.relocate(new, relocation);
        }
        details.relocate([from, to], relocation, rows.len());
        to
    }

    /// Takes what has changed for this connection alone.
    fn take_own_changes(
        &mut self,
        tick: &Tick<'_>,
        viewer: Viewer<'_>,
        dirty: Dirty,
        dirty_pages: &mut Vec<PageId>,
        new_targets: &mut Vec<ObjectId>,
    ) {
        let world = viewer.world;
        if dirty.contains(Dirty::RESTART) {
            self.has_run = true;
            if world.config.cull {
                dirty_pages.extend(tick.summary.open_pages().public());
            } else {
                dirty_pages
                    .extend(world.plan.routes().flat_map(|route| world.grid.pages_of(route)));
            }
        }
        if dirty.contains(Dirty::RULES) {
            for (page, row) in self.rows.iter_mut() {
                row.invalidate_rules(!0);
                dirty_pages.push(page);
            }
            for object in world.pin_candidates(viewer.connection) {
                self.recheck(world.index.slot(object), dirty_pages);
            }
            let visit = |page| _ = self.visit(page, dirty_pages);
            if viewer.recipient == viewer.connection {
                tick.summary.open_pages().behind_statuses(world, viewer.connection, visit);
            } else {
                // A spectator comes late to the objects that name its player.
                tick.summary.open_pages().private_pages().for_each(visit);
            }
        } else if dirty.contains(Dirty::SPACES) && self.has_lingers() {
            let lingering = self.rows.iter().filter(|(_, row)| row.lingering() != 0);
            dirty_pages.extend(lingering.map(|(page, _)| page));
        }
        for &object in world.index.connections()[viewer.recipient].rechecks() {
            self.recheck(world.index.slot(object), dirty_pages);
        }
        if dirty.contains(Dirty::TARGETS) {
            self.update_targets(viewer, dirty_pages, new_targets);
        }
    }

    /// Has an object's rules and pins checked again, even if its page has no row yet.
    fn recheck(&mut self, slot: Slot, dirty_pages: &mut Vec<PageId>) {
        let row = self.visit(slot.page(), dirty_pages);
        self.rows[row].invalidate_rules(slot.bit());
        self.rows[row].invalidate_pin(slot.bit());
    }

    /// Has a page's scope worked out on this tick, even if it has no row yet.
    fn visit(&mut self, page: PageId, dirty_pages: &mut Vec<PageId>) -> RowIndex {
        if dirty_pages.last() != Some(&page) {
            dirty_pages.push(page);
        }
        self.rows.find_or_add(page)
    }

    fn update_targets(
        &mut self,
        viewer: Viewer<'_>,
        dirty_pages: &mut Vec<PageId>,
        new: &mut Vec<ObjectId>,
    ) {
        let index = &viewer.world.index;
        new.clear();
        for target in viewer.views().filter_map(|view| index.resolve(view.target?).ok()) {
            new.push(index.id(target));
            // An emitted target is gone when this tick ends, so it holds no live carrier in scope.
            let carrier = index.last_carrier(target);
            if !index.has_ended(target) || index.has_ended(carrier) {
                new.push(index.id(carrier));
            }
        }
        sort_and_dedup(new);
        if *new == self.targets {
            return;
        }
        let old = std::mem::take(&mut self.targets);
        for slot in old.iter().chain(&*new).filter_map(|&id| index.locate(id).ok()) {
            self.recheck(slot, dirty_pages);
        }
        // The old list's memory is used again.
        self.targets = old;
        self.targets.clone_from(new);
    }
}
