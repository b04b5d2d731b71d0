//! The last step of a scope's tick: what has changed, as events and for the ledger.

use relevancy_bitset::ones_where;
use relevancy_delivery::{PageDetail, Turn};
use relevancy_index::{Features, Flag, PageId, TierMasks};

use super::{Scope, Scratch, Visit, sort_and_dedup};
use crate::World;
use crate::client::EventLog;

/// What one tick has changed in a scope.
#[derive(Default)]
pub(in crate::client) struct Outcome {
    /// Each page whose scope has changed, with that scope.
    rescoped: Vec<(PageId, u32)>,
    /// The emitted objects that would have been in scope.
    reached: Vec<(PageId, u32)>,
    /// Where two speak of one lane, the later holds.
    pub(super) details: Vec<PageDetail>,
}

impl Outcome {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.rescoped.clear();
        self.reached.clear();
        self.details.clear();
    }

    #[inline]
    pub(in crate::client) fn has_events(&self) -> bool {
        !self.rescoped.is_empty()
    }

    #[inline]
    pub(in crate::client) fn tell(&self, turn: &mut Turn<'_>) {
        for &(page, lanes) in &self.rescoped {
            turn.set_scope(page, lanes);
        }
        for &(page, lanes) in &self.reached {
            turn.reach(page, lanes);
        }
        for detail in &self.details {
            turn.set_detail(detail);
        }
    }
}

impl Scope {
    /// Turns the visited rows' differences into events, and drops the rows that are left empty.
    #[inline]
    pub(in crate::client) fn conclude(
        &mut self,
        world: &World,
        scratch: &mut Scratch,
        events: &mut EventLog,
    ) {
        let Scratch { visits, rows: empty_rows, outcome, .. } = scratch;
        if visits.is_empty() {
            return;
        }
        let any_quiet = world.index.features().contains(Features::QUIET_LINGER);
        let any_ending = !world.index.emitted().is_empty();

        empty_rows.clear();
        for &visit in visits.iter() {
            if any_quiet {
                self.hush_tear_offs(world, visit, outcome);
            }
            if any_ending {
                self.end_emitted(world, visit, outcome);
            }
            let row = &mut self.rows[visit.row];
            let before = row.report();
            if before != row.scope() {
                events.push(&world.index.store()[visit.page], before, row.scope());
                outcome.rescoped.push((visit.page, row.scope()));
            }
            if row.known() == 0 {
                empty_rows.push(visit.row);
            }
        }

        // Removing a row moves the last, so the later ones go first.
        sort_and_dedup(empty_rows);
        for &row in empty_rows.iter().rev() {
            self.rows.swap_remove(row);
            self.details.swap_remove(row);
        }
        self.rows.fit(world.index.pools());
    }

    /// Finds the tear-offs that would give away where an object has gone. For a class that lingers
    /// without updates, only those who would have had it on this very tick may get one.
    fn hush_tear_offs(&self, world: &World, visit: Visit, outcome: &mut Outcome) {
        let row = &self.rows[visit.row];
        let left = row.reported() & !row.scope();
        if left == 0 {
            return;
        }
        let index = &world.index;
        let page = &index.store()[visit.page];
        // A tear-off for one connection forbids the object, but leaves its reasons to be read.
        let wanted = row.wanted() | row.listed() | row.pinned() | row.led();
        let personal =
            if page.traits().linger_updates { 0 } else { page.flagged(Flag::Overridden) & !wanted };
        let emitted = ones_where(left & page.ending(), |lane| {
            !index.class_of(index.root(page.object(lane))).linger_updates
        });
        let lanes = left & personal | emitted;
        if lanes != 0 {
            outcome.details.push(PageDetail {
                page: visit.page,
                lanes,
                tiers: TierMasks::COARSEST,
                quiet: !0,
            });
        }
    }

    /// Notes which emitted objects are in scope, and takes them all out before anyone sees that.
    fn end_emitted(&mut self, world: &World, visit: Visit, outcome: &mut Outcome) {
        let row = &self.rows[visit.row];
        let ending = world.index.store()[visit.page].ending() & row.known();
        if ending == 0 {
            return;
        }
        let reached = ending & row.scope() & !self.quiet_in(visit.row);
        if reached != 0 {
            outcome.reached.push((visit.page, reached));
        }
        self.lingers.cancel(visit.page, ending);
        self.rows[visit.row].forget(ending);
    }
}
