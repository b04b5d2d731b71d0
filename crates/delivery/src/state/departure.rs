//! What becomes of a client's copy once its object is out of scope.

use relevancy_bitset::{ones, ones_where};
use relevancy_hysteresis::Timers;
use relevancy_index::{
    Dirty, Flag, Index, ObjectIndex, OnLeave, Page, PageId, RowIndex, Slot, check_empty,
};

use super::{Masks, Rows, Waits};
use crate::Context;

enum Fate {
    Keep,
    /// Telling a distant client at once would make its kept objects a radar.
    DespawnWhenClose,
    Despawn {
        destroyed: bool,
    },
    TearOff,
    /// A preplaced object's destruction record will tell the client, in its own time.
    LeaveToRecord,
}

/// Decides the fate of the copies that are out of scope, and counts their removals.
#[derive(Default)]
pub(super) struct Departures {
    /// The number of lanes in [`Masks::owed_acks`].
    owed_acks: u32,
    /// The removals that waited when the last tick was scheduled.
    waiting_removals: u32,
    /// Whether any lane may be in `despawn_when_close`.
    any_despawn_when_close: bool,
    /// Whether any lane has ever been in `torn_off`.
    any_torn_off: bool,
    keep_timers: Timers,
}

impl Departures {
    #[inline]
    pub(super) fn is_stalled(&self, index: &Index) -> bool {
        self.owed_acks > index.limits().unacked_despawns
    }

    #[inline]
    pub(super) fn has_timers(&self) -> bool {
        !self.keep_timers.is_empty()
    }

    /// Counts the lanes that have left and joined [`Masks::owed_acks`].
    #[inline]
    pub(super) fn count_owed_acks(&mut self, no_longer: u32, newly: u32) {
        self.owed_acks = self.owed_acks + newly.count_ones() - no_longer.count_ones();
    }

    #[inline]
    pub(super) fn set_waiting_removals(&mut self, removals: u32) {
        self.waiting_removals = removals;
    }

    /// Stops the timers of some lanes that are back in scope.
    #[inline]
    pub(super) fn stop_keeping(&mut self, page: &Page, lanes: u32) {
        if self.has_timers() {
            for object in page.objects(lanes) {
                self.keep_timers.cancel(object);
            }
        }
    }

    /// Forgets every copy, for a client that has cleared its world.
    pub(super) fn forget(&mut self) {
        self.owed_acks = 0;
        self.keep_timers = Timers::default();
    }

    pub(super) fn review(
        &mut self,
        rows: &mut Rows,
        waits: &Waits,
        cx: &Context<'_>,
        dirty: Dirty,
    ) {
        let all_rules_changed = dirty.contains(Dirty::RULES);
        if all_rules_changed {
            rows.mark_all_dirty();
        }
        // Rows that become dirty on the way have had their review.
        for at in 0..rows.dirty().len() {
            self.review_row(rows, cx, rows.dirty()[at], all_rules_changed);
        }
        for &object in cx.index.connections()[cx.connection].rechecks() {
            let slot = cx.index.slot(object);
            if let Some(row) = rows.find(slot.page())
                && slot.is_in(rows.masks(row).kept())
            {
                self.review_copy(rows, cx, row, slot, false);
            }
        }
        while let Some(object) = self.keep_timers.pop_expired(cx.clock.tick()) {
            self.despawn(rows, cx, object, false);
        }
        if self.any_despawn_when_close {
            self.despawn_what_is_close(rows, cx);
        }
        if self.any_torn_off {
            recall_forbidden_tear_offs(rows, waits, cx);
        }
    }

    #[inline]
    fn review_row(&mut self, rows: &mut Rows, cx: &Context<'_>, row: RowIndex, review_all: bool) {
        let id = rows.page(row);
        let page = cx.page(id);
        let masks = rows.masks_mut(row);
        let left = masks.take_left();
        let plain = plain_departures(cx, page, left);
        masks.queue_plain_despawns(plain);
        let touched = if review_all { !0 } else { page.changes().touched() };
        for slot in Slot::each(id, (left | touched & masks.kept()) & !plain) {
            self.review_copy(rows, cx, row, slot, slot.is_in(left));
        }
    }

    fn review_copy(
        &mut self,
        rows: &mut Rows,
        cx: &Context<'_>,
        row: RowIndex,
        slot: Slot,
        just_left: bool,
    ) {
        let masks = rows.masks_mut(row);
        if !just_left && slot.is_in(masks.removing() | masks.torn_off()) {
            return;
        }
        let object = cx.index.store().object(slot);
        match fate(cx, object, just_left) {
            Fate::Keep if just_left && slot.is_in(masks.held()) => self.start_keeping(cx, object),
            Fate::Keep => {}
            Fate::DespawnWhenClose => {
                masks.set_despawn_when_close(slot.bit(), true);
                self.any_despawn_when_close = true;
            }
            Fate::Despawn { destroyed } => self.despawn(rows, cx, object, destroyed),
            Fate::TearOff => self.tear_off(masks, cx, slot),
            Fate::LeaveToRecord => {
                masks.drop_copy(slot.bit());
                if !cx.allows_with_parents(object) {
                    self.despawn(rows, cx, object, false);
                } else if just_left {
                    self.send_record(rows, cx, object);
                }
            }
        }
    }

    fn start_keeping(&mut self, cx: &Context<'_>, object: ObjectIndex) {
        // Subobjects go with their root, and what is preplaced stays for good.
        if let Some(ticks) = cx.index.class_of(object).keep_for
            && cx.index.root(object) == object
            && !cx.index.has(object, Flag::Preplaced)
        {
            self.keep_timers.start(object, cx.clock.tick() + u64::from(ticks));
        }
    }

    /// Queues a despawn for an object and each of its subobjects, if the client was sent them.
    fn despawn(
        &mut self,
        rows: &mut Rows,
        cx: &Context<'_>,
        object: ObjectIndex,
        may_say_destroyed: bool,
    ) {
        self.keep_timers.cancel(object);
        for member in cx.index.with_subobjects(object) {
            let slot = cx.index.slot(member);
            let Some(row) = rows.find(slot.page()) else { continue };
            let masks = rows.masks_mut(row);
            masks.set_despawn_when_close(slot.bit(), false);
            if masks.is_staying(slot.bit()) && !cx.index.has(member, Flag::Preplaced) {
                masks
                    .queue_despawn(slot.bit(), may_say_destroyed && cx.allows_with_parents(member));
                rows.mark_dirty(row);
            }
        }
    }

    fn tear_off(&mut self, masks: &mut Masks, cx: &Context<'_>, slot: Slot) {
        // A client that takes nothing in must not collect every projectile that it was near.
        let is_backed_up = self.waiting_removals >= cx.index.limits().unacked_despawns
            || self.is_stalled(cx.index);
        self.count_owed_acks(masks.removal_unacked() & slot.bit(), 0);
        masks.queue_tear_off(slot.bit(), cx.page(slot.page()), !is_backed_up);
        self.any_torn_off |= slot.is_in(masks.torn_off());
    }

    fn despawn_what_is_close(&mut self, rows: &mut Rows, cx: &Context<'_>) {
        self.any_despawn_when_close = false;
        for row in rows.table().indices() {
            for object in cx.page(rows.page(row)).objects(rows.masks(row).despawn_when_close()) {
                let root = cx.index.root(object);
                if is_close(cx, root) || rows.test(cx.index.slot(root), Masks::scope) {
                    let is_gone = cx.index.is_torn_off_for(root, cx.connection)
                        || cx.index.has(object, Flag::Destroyed);
                    self.despawn(rows, cx, object, is_gone);
                } else {
                    self.any_despawn_when_close = true;
                }
            }
        }
    }

    /// Tells the client of the destruction records in some lanes that it is close to.
    pub(super) fn note_close_records(
        &mut self,
        rows: &mut Rows,
        cx: &Context<'_>,
        id: PageId,
        close: u32,
    ) {
        let page = cx.page(id);
        // What has just left scope gets its record, or its tear-off, in the review.
        let masks = rows.find(id).map(|row| rows.masks(row));
        let handled = masks.map_or(0, |masks| masks.level_copy_removed() | masks.left());
        for record in page.objects(close & page.flagged(Flag::Record) & !handled) {
            if cx.allows_with_parents(record) {
                self.send_record(rows, cx, record);
            }
        }
    }

    fn send_record(&mut self, rows: &mut Rows, cx: &Context<'_>, record: ObjectIndex) {
        let slot = cx.index.slot(record);
        let row = rows.find_or_add(slot.page());
        rows.masks_mut(row).queue_record(slot.bit());
        rows.mark_dirty(row);
        self.despawn(rows, cx, record, true);
    }

    pub(super) fn check(&self, rows: &Rows) -> Result<(), &'static str> {
        let count = |mask| rows.slots(mask).count() as u32;
        let unless = |flag: bool, mask| if flag { 0 } else { count(mask) };
        check_empty([
            (count(Masks::owed_acks) ^ self.owed_acks, "the count of unacked removals is wrong"),
            (unless(self.any_torn_off, Masks::torn_off), "no tear-off would be recalled"),
            (
                unless(self.any_despawn_when_close, Masks::despawn_when_close),
                "no copy would be despawned when a view is close",
            ),
        ])
    }
}

/// Those of some lanes that are simply despawned, which their page alone can tell.
#[inline]
fn plain_departures(cx: &Context<'_>, page: &Page, lanes: u32) -> u32 {
    let special = page.flagged(Flag::Destroyed)
        | page.flagged(Flag::Preplaced)
        | page.flagged(Flag::Overridden)
        | page.linked();
    ones_where(lanes & !special, |lane| cx.index.class_in(page, lane).on_leave == OnLeave::Despawn)
}

fn fate(cx: &Context<'_>, object: ObjectIndex, just_left: bool) -> Fate {
    let index = cx.index;
    let is_allowed = cx.allows_with_parents(object);
    let is_destroyed = index.has(object, Flag::Destroyed);
    let is_preplaced = index.has(object, Flag::Preplaced);
    let is_torn_off_here = index.is_torn_off_for(object, cx.connection);
    let is_torn_off = index.has(object, Flag::TornOff)
        || is_torn_off_here && !index.data(object).destroyed_before_root();

    if just_left && is_allowed && is_torn_off {
        Fate::TearOff
    } else if is_destroyed && is_preplaced {
        Fate::LeaveToRecord
    } else if !is_allowed {
        Fate::Despawn { destroyed: false }
    } else if is_destroyed || is_torn_off_here && !is_preplaced {
        if just_left { Fate::Despawn { destroyed: true } } else { Fate::DespawnWhenClose }
    } else if index.root(object) != object
        || is_preplaced
        || index.is_kept_by(object, cx.connection)
    {
        // A subobject is despawned with its root, when that one's fate says so.
        Fate::Keep
    } else if !just_left && index.class_of(object).on_leave == OnLeave::KeepIfDormant {
        Fate::DespawnWhenClose
    } else {
        Fate::Despawn { destroyed: false }
    }
}

/// A tear-off carries state, so one that still waits needs permission on every tick.
fn recall_forbidden_tear_offs(rows: &mut Rows, waits: &Waits, cx: &Context<'_>) {
    for wait in waits.as_slice() {
        let masks = rows.masks(wait.row());
        for lane in ones(masks.torn_off() & masks.removing()) {
            if !cx.allows_with_parents(cx.page(wait.page()).object(lane)) {
                rows.masks_mut(wait.row()).recall_tear_off(1 << lane);
                rows.mark_dirty(wait.row());
            }
        }
    }
}

/// Whether a view is near enough to a root object to learn that it has gone.
fn is_close(cx: &Context<'_>, root: ObjectIndex) -> bool {
    let min_range = cx.settings.destruction_distance;
    let Some(position) = cx.index.position(root).filter(|_| min_range.is_finite()) else {
        return true;
    };
    let space = cx.index.data(root).space();
    cx.viewpoints.iter().filter(|viewpoint| viewpoint.view.space == space).any(|viewpoint| {
        let range =
            min_range.max(cx.index.cull_distance_for(root, cx.connection, viewpoint.holder));
        viewpoint.view.distance_squared(position) <= range * range
    })
}
