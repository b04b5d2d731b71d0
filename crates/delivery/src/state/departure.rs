//! What becomes of a client's copy once its object is out of scope.

use relevancy_bitset::{ones, ones_where};
use relevancy_hysteresis::Timers;
use relevancy_index::{
    Dirty, Features, Flag, Index, ObjectIndex, OnLeave, Page, PageId, Place, RowIndex, Slot,
    check_empty,
};

use super::left_behind::LeftBehind;
use super::visits::Visits;
use super::{Masks, Rows, Waits};
use crate::Context;

enum Fate {
    Keep,
    /// Telling a distant client at once would make its kept objects a radar.
    DespawnWhenClose,
    /// The same for a copy that is forbidden. Should it be allowed again, it starts over.
    HideWhenClose,
    Despawn {
        destroyed: bool,
    },
    TearOff,
    /// A preplaced object's destruction record will tell the client, in its own time.
    LeaveToRecord,
}

/// Decides the fate of the copies that are out of scope, and counts their removals.
#[derive(Clone, Default)]
pub(super) struct Departures {
    /// The number of lanes in [`Masks::owed_acks`].
    owed_acks: u32,
    /// The removals that waited when the last tick was scheduled.
    waiting_removals: u32,
    /// Whether any lane may be in `despawn_when_close`.
    any_despawn_when_close: bool,
    /// Whether any lane has ever been in `torn_off`.
    any_torn_off: bool,
    /// Whether a copy in `despawn_when_close` waits for its space to count as abandoned.
    awaits_abandonment: bool,
    keep_timers: Timers,
    left_behind: LeftBehind,
    visits: Visits,
}

impl Departures {
    #[inline]
    pub(super) fn is_stalled(&self, index: &Index) -> bool {
        self.owed_acks > index.limits().unacked_despawns
    }

    #[inline]
    pub(super) fn may_stall(&self, index: &Index) -> bool {
        self.owed_acks + self.waiting_removals > index.limits().unacked_despawns
    }

    #[inline]
    pub(super) fn has_timers(&self) -> bool {
        self.awaits_abandonment || !self.keep_timers.is_empty()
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

    /// Stops the timers of some copies whose objects are back in scope.
    #[inline]
    pub(super) fn stop_keeping(&mut self, page: &Page, lanes: u32) {
        if !self.keep_timers.is_empty() {
            page.objects(lanes).for_each(|object| self.keep_timers.cancel(object));
        }
    }

    /// Forgets the places of some copies that get updates again.
    #[inline]
    pub(super) fn thaw(&mut self, page: &Page, masks: &mut Masks, lanes: u32) {
        for object in page.objects(lanes & masks.left_behind()) {
            self.left_behind.remove(object);
        }
        masks.set_left_behind(lanes, false);
    }

    /// Notes the place of each copy, among some frozen ones, whose object has just moved for the
    /// first time. That includes the move by which it has left scope.
    pub(super) fn note_moves(
        &mut self,
        cx: &Context<'_>,
        page: &Page,
        masks: &mut Masks,
        lanes: u32,
    ) {
        let lanes = lanes
            & masks.frozen()
            & !masks.removing()
            & !masks.left_behind()
            & page.flagged(Flag::Keepable);
        for lane in ones(lanes) {
            let object = page.object(lane);
            let last_place = cx.index.last_place(object);
            if cx.index.place(object) != last_place {
                masks.set_left_behind(1 << lane, true);
                self.left_behind.insert(cx, object, last_place);
            }
        }
    }

    /// Forgets every copy, for a client that has cleared its world.
    pub(super) fn forget(&mut self) {
        self.owed_acks = 0;
        self.keep_timers = Timers::default();
        self.left_behind = LeftBehind::default();
    }

    pub(super) fn review(
        &mut self,
        rows: &mut Rows,
        waits: &Waits,
        cx: &Context<'_>,
        dirty: Dirty,
    ) {
        if dirty.contains(Dirty::SPACES) {
            self.visits.update(cx.viewpoints, cx.clock.tick());
        }
        let all_rules_changed = dirty.contains(Dirty::RULES);
        if all_rules_changed {
            rows.mark_all_dirty();
        }
        // Rows that become dirty on the way have had their review.
        for at in 0..rows.dirty().len() {
            self.review_row(rows, cx, rows.dirty()[at], all_rules_changed);
        }
        for &object in cx.index.connections()[cx.connection].rechecks() {
            self.review_family(rows, cx, object);
        }
        while let Some(object) = self.keep_timers.pop_expired(cx.clock.tick()) {
            self.despawn(rows, cx, object, false);
        }
        if self.any_despawn_when_close {
            self.despawn_what_is_close(rows, cx);
        }
        // This comes second, since a client that is close may be told why its copy goes.
        if self.left_behind.len() > 0 {
            for root in self.left_behind.phantoms(cx, !dirty.is_empty()) {
                // A quiet copy is looked at again once it has left scope.
                if !rows.test(cx.index.slot(root), Masks::scope) {
                    self.despawn(rows, cx, root, false);
                }
            }
        }
        if self.any_torn_off {
            self.recall_tear_offs(rows, waits, cx);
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
        let parents = page.changes().touched() & page.flagged(Flag::Leads);
        if parents != 0 && is_spectator(cx) {
            for parent in page.objects(parents & rows.masks(row).known()) {
                self.review_family(rows, cx, parent);
            }
        }
    }

    /// Reviews the kept copies whose fate an object's rules bear on.
    fn review_family(&mut self, rows: &mut Rows, cx: &Context<'_>, object: ObjectIndex) {
        let members = match is_spectator(cx) {
            true => cx.index.with_subobjects(object),
            false => cx.index.to_review(object),
        };
        for member in members {
            let slot = cx.index.slot(member);
            if let Some(row) = rows.find(slot.page())
                && slot.is_in(rows.masks(row).kept())
            {
                self.review_copy(rows, cx, row, slot, false);
            }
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
        let masks = rows.masks(row);
        if !just_left && slot.is_in(masks.removing() | masks.torn_off()) {
            return;
        }
        let object = cx.index.store().object(slot);
        if slot.is_in(masks.left_behind()) {
            self.left_behind.insert(cx, object, self.left_behind.place_of_copy(cx, object));
        }
        let fate = fate(rows, cx, object, just_left);
        let masks = rows.masks_mut(row);
        match fate {
            Fate::Keep if just_left && slot.is_in(masks.held()) => self.start_keeping(cx, object),
            Fate::Keep => {}
            Fate::DespawnWhenClose => {
                masks.set_despawn_when_close(slot.bit(), true);
                self.any_despawn_when_close = true;
            }
            Fate::HideWhenClose => {
                masks.set_despawn_when_close(slot.bit(), true);
                masks.require_spawn(slot.bit());
                self.any_despawn_when_close = true;
                if rows.is_acked() {
                    // The ack of an earlier item must not confirm it again.
                    rows.set_since(row, slot.lane(), cx.clock.now());
                }
            }
            Fate::Despawn { destroyed } => self.despawn(rows, cx, object, destroyed),
            Fate::TearOff => self.tear_off(rows, cx, row, slot),
            Fate::LeaveToRecord => {
                masks.drop_copy(slot.bit());
                if !cx.policy.allows(object) {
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
        self.left_behind.remove(object);
        for member in cx.index.with_subobjects(object) {
            let slot = cx.index.slot(member);
            let Some(row) = rows.find(slot.page()) else { continue };
            let masks = rows.masks_mut(row);
            masks.set_despawn_when_close(slot.bit(), false);
            masks.set_left_behind(slot.bit(), false);
            if masks.is_staying(slot.bit()) && !cx.index.has(member, Flag::Preplaced) {
                masks.queue_despawn(slot.bit(), may_say_destroyed && cx.policy.allows(member));
                rows.mark_dirty(row);
            }
        }
    }

    fn tear_off(&mut self, rows: &mut Rows, cx: &Context<'_>, row: RowIndex, slot: Slot) {
        // A client that takes nothing in must not collect every projectile that it was near.
        let is_backed_up = self.waiting_removals >= cx.index.limits().unacked_despawns
            || self.is_stalled(cx.index);
        let masks = rows.masks_mut(row);
        masks.queue_tear_off(slot.bit(), cx.page(slot.page()), !is_backed_up);
        masks.set_left_behind(slot.bit(), false);
        self.left_behind.remove(cx.index.store().object(slot));
        self.any_torn_off |= slot.is_in(masks.torn_off());
        if slot.is_in(masks.removal_unacked()) {
            // The ack of the earlier despawn must not count for the tear-off.
            rows.set_since(row, slot.lane(), cx.clock.now());
        }
    }

    /// A tear-off carries state, so one that still waits needs permission on every tick, and time.
    fn recall_tear_offs(&mut self, rows: &mut Rows, waits: &Waits, cx: &Context<'_>) {
        for wait in waits.as_slice() {
            let page = cx.page(wait.page());
            let waiting = rows.masks(wait.row()).torn_off() & rows.masks(wait.row()).removing();
            let forbidden = ones_where(waiting, |lane| !cx.policy.allows(page.object(lane)));
            let expired =
                ones_where(waiting & !forbidden, |lane| cx.index.has_expired(page.object(lane)));
            if forbidden | expired == 0 {
                continue;
            }
            let masks = rows.masks_mut(wait.row());
            let preplaced = forbidden & page.flagged(Flag::Preplaced);
            self.count_owed_acks(masks.owed_acks() & preplaced, 0);
            masks.recall_preplaced_tear_off(preplaced, page);
            masks.recall_tear_off(forbidden & !preplaced);
            masks.expire_tear_off(expired);
            rows.mark_dirty(wait.row());
        }
    }

    fn despawn_what_is_close(&mut self, rows: &mut Rows, cx: &Context<'_>) {
        self.any_despawn_when_close = false;
        self.awaits_abandonment = false;
        for row in rows.table().indices() {
            for object in cx.page(rows.page(row)).objects(rows.masks(row).despawn_when_close()) {
                let root = cx.index.root(object);
                let place = self.left_behind.place_of_copy(cx, root);
                let is_destroyed = cx.index.has_ended(object);
                let abandoned_on = place
                    .filter(|_| is_destroyed)
                    .and_then(|place| self.visits.abandoned_on(place.space));
                if is_close(cx, root, place)
                    || rows.test(cx.index.slot(root), Masks::scope)
                    || abandoned_on.is_some_and(|tick| tick <= cx.clock.tick())
                {
                    let is_gone = is_destroyed || cx.index.is_torn_off_for(root, cx.connection);
                    self.despawn(rows, cx, object, is_gone);
                } else {
                    self.any_despawn_when_close = true;
                    self.awaits_abandonment |= abandoned_on.is_some();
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
            if cx.policy.allows(record) {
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

    pub(super) fn check(&self, index: &Index, rows: &Rows) -> Result<(), &'static str> {
        let count = |mask| rows.slots(mask).count() as u32;
        let unless = |flag: bool, mask| if flag { 0 } else { count(mask) };
        let is_placed = |slot| self.left_behind.contains(index.store().object(slot));
        let places_match = count(Masks::left_behind) as usize == self.left_behind.len()
            && rows.slots(Masks::left_behind).all(is_placed);
        check_empty([
            (u32::from(!places_match), "the copies that were left behind are listed wrongly"),
            (count(Masks::owed_acks) ^ self.owed_acks, "the count of unacked removals is wrong"),
            (unless(self.any_torn_off, Masks::torn_off), "no tear-off would be recalled"),
            (
                unless(self.any_despawn_when_close, Masks::despawn_when_close),
                "no copy would be despawned when a view is close",
            ),
        ])
    }
}

/// Whether a connection can lose a subobject to its parent's new rule, and still be allowed that parent
/// by its other sight. Any other loses both, and the parent's despawn takes the subobject along.
fn is_spectator(cx: &Context<'_>) -> bool {
    cx.index.connections().spectated(cx.connection).is_some()
}

/// Those of some lanes that are simply despawned, which their page alone can tell.
#[inline]
fn plain_departures(cx: &Context<'_>, page: &Page, lanes: u32) -> u32 {
    let special = page.ended()
        | page.flagged(Flag::Preplaced)
        | page.flagged(Flag::Overridden)
        | page.linked();
    ones_where(lanes & !special, |lane| cx.index.class_in(page, lane).on_leave == OnLeave::Despawn)
}

fn fate(rows: &Rows, cx: &Context<'_>, object: ObjectIndex, just_left: bool) -> Fate {
    let index = cx.index;
    let is_allowed = cx.policy.allows(object);
    let is_destroyed = index.has_ended(object);
    let is_preplaced = index.has(object, Flag::Preplaced);
    let is_torn_off_here = index.is_torn_off_for(object, cx.connection);
    let is_torn_off = index.has(object, Flag::TornOff)
        || is_torn_off_here && !index.data(object).destroyed_before_root();

    let is_quiet = || {
        index.features().contains(Features::QUIET_LINGER)
            && index.with_parents(object).any(|member| rows.test(index.slot(member), Masks::quiet))
    };

    if just_left && is_allowed && is_torn_off && !is_quiet() {
        Fate::TearOff
    } else if is_destroyed && is_preplaced {
        Fate::LeaveToRecord
    } else if !is_allowed {
        // An exclusion group may stand for a level that the client has unloaded.
        let can_wait = !just_left
            && !is_preplaced
            && index.class_of(index.root(object)).keep_when_forbidden
            && !cx.policy.is_excluded(object);
        if can_wait { Fate::HideWhenClose } else { Fate::Despawn { destroyed: false } }
    } else if is_destroyed || is_torn_off_here && !is_preplaced {
        if just_left { Fate::Despawn { destroyed: true } } else { Fate::DespawnWhenClose }
    } else if is_preplaced {
        Fate::Keep
    } else if index.root(object) != object {
        subobject_fate(rows, cx, object)
    } else if index.is_kept_by(object, cx.connection) {
        Fate::Keep
    } else if !just_left && index.class_of(object).on_leave == OnLeave::KeepIfDormant {
        Fate::DespawnWhenClose
    } else {
        Fate::Despawn { destroyed: false }
    }
}

/// The fate of a subobject that is alive and allowed.
fn subobject_fate(rows: &Rows, cx: &Context<'_>, object: ObjectIndex) -> Fate {
    let index = cx.index;
    let root = index.root(object);
    let is_beyond_own_range = rows.test(index.slot(root), Masks::scope);
    let is_kept = || index.has(root, Flag::Preplaced) || index.is_kept_by(root, cx.connection);
    if is_beyond_own_range && !is_kept() {
        Fate::Despawn { destroyed: false }
    } else {
        // It is despawned with its root, when that one's fate says so.
        Fate::Keep
    }
}

/// Whether a view is near enough to the copy of a root object to learn that it has gone.
fn is_close(cx: &Context<'_>, root: ObjectIndex, place: Option<Place>) -> bool {
    let min_range = cx.settings.destruction_distance;
    let Some(place) = place.filter(|_| min_range.is_finite()) else { return true };
    let copy = cx.index.body_at(root, place);
    cx.viewpoints.iter().any(|viewpoint| {
        let cull_distance = cx.index.cull_distance_for(root, cx.connection, viewpoint.holder);
        copy.is_within(&viewpoint.view, min_range.max(cull_distance))
    })
}
