//! What becomes of a client's copy once its object is out of scope.

use relevancy_bitset::{assign, ones};
use relevancy_index::{Flag, News, OnLeave, Page, PageId, Slot};

use crate::{Context, Ledger};

enum Fate {
    Keep,
    /// Telling a distant client would make its kept objects a radar.
    DespawnWhenClose,
    Despawn {
        destroyed: bool,
    },
    TearOff,
    /// A preplaced object's destruction record will tell the client, in its own time.
    LeaveToRecord,
}

impl Ledger {
    /// Decides the fate of what has just left, and of kept objects whose rules may have changed.
    pub(crate) fn review_departures(&mut self, cx: &Context<'_>, news: News) {
        let everything = news.has(News::RULES);
        if everything {
            self.untidy.extend(0..self.rows.pages().len() as u32);
        }
        for at in 0..self.untidy.len() {
            let row = self.untidy[at] as usize;
            let page = self.rows.pages()[row];
            let touched = if everything { !0 } else { cx.index.store[page].changes.touched };
            let masks = &mut self.rows[row].masks;
            let left = std::mem::take(&mut masks.left);
            let plain = plain_departures(cx, &cx.index.store[page], left);
            masks.settle(plain & !masks.held);
            masks.leaving |= plain & masks.held;
            for lane in ones((left | touched & masks.held & !masks.scope) & !plain) {
                self.review(cx, Slot::new(page, lane), left >> lane & 1 != 0);
            }
        }
        for &object in &cx.index.connections[cx.connection].inbox {
            let slot = cx.index.slot(object);
            if self.test(slot, |masks| masks.held & !masks.scope) {
                self.review(cx, slot, false);
            }
        }
        while let Some(object) = self.keep_timers.pop_expired(cx.clock.tick()) {
            self.despawn(cx, object, false);
        }
        if self.any_doomed {
            self.despawn_doomed(cx);
        }
        if self.any_torn {
            self.recall_forbidden_tear_offs(cx);
        }
    }

    fn review(&mut self, cx: &Context<'_>, slot: Slot, just_left: bool) {
        if !just_left && self.test(slot, |masks| masks.leaving | masks.torn) {
            return;
        }
        let object = cx.index.store[slot.page()].object(slot.lane());
        let row = self.row_for(slot.page());
        let fate = self.fate(cx, object, just_left);
        let masks = &mut self.rows[row].masks;
        masks.settle(slot.bit() & !masks.held);
        match fate {
            Fate::Keep if just_left => self.start_keeping(cx, object),
            Fate::Keep => {}
            Fate::DespawnWhenClose => {
                masks.doomed |= slot.bit();
                self.any_doomed = true;
            }
            Fate::Despawn { destroyed } => self.despawn(cx, object, destroyed),
            Fate::TearOff => self.tear_off(cx, row, slot),
            Fate::LeaveToRecord => {
                masks.let_go(slot.bit());
                if !cx.allows_lineage(object) {
                    self.despawn(cx, object, false);
                } else if just_left {
                    self.tell(cx, object);
                }
            }
        }
    }

    fn fate(&self, cx: &Context<'_>, object: u32, just_left: bool) -> Fate {
        let (index, root) = (cx.index, cx.index.root(object));
        let allowed = cx.allows_lineage(object);
        let torn_here = index.is_torn_off_for(object, cx.connection);
        let dead = index.has(object, Flag::Dead);
        let torn = index.has(object, Flag::Torn) || torn_here && !index.data(object).died_alone();
        if just_left && allowed && torn {
            return Fate::TearOff;
        }
        if dead && index.has(object, Flag::Preplaced) {
            return Fate::LeaveToRecord;
        }
        if !allowed {
            return Fate::Despawn { destroyed: false };
        }
        if dead || torn_here && !index.has(object, Flag::Preplaced) {
            return if just_left {
                Fate::Despawn { destroyed: true }
            } else {
                Fate::DespawnWhenClose
            };
        }
        if root != object || index.has(object, Flag::Preplaced) {
            return Fate::Keep;
        }
        match index.class_of(object).on_leave {
            OnLeave::Keep => Fate::Keep,
            OnLeave::KeepIfDormant if index.is_dormant_for(object, cx.connection) => Fate::Keep,
            OnLeave::KeepIfDormant if !just_left => Fate::DespawnWhenClose,
            _ => Fate::Despawn { destroyed: false },
        }
    }

    fn start_keeping(&mut self, cx: &Context<'_>, object: u32) {
        let Some(ticks) = cx.index.class_of(object).keep_for else { return };
        let expires = cx.index.root(object) == object && !cx.index.has(object, Flag::Preplaced);
        if expires && self.test(cx.index.slot(object), |masks| masks.held) {
            self.keep_timers.start(object, cx.clock.tick() + u64::from(ticks));
        }
    }

    /// Queues a despawn for each member of an object's family that the client was sent.
    fn despawn(&mut self, cx: &Context<'_>, object: u32, may_say_destroyed: bool) {
        self.keep_timers.cancel(object);
        for member in cx.index.family(object) {
            let slot = cx.index.slot(member);
            let Some(row) = self.rows.find(slot.page()) else { continue };
            let masks = &mut self.rows[row].masks;
            masks.doomed &= !slot.bit();
            let staying = masks.held & !masks.leaving & !masks.torn & slot.bit() != 0;
            if staying && !cx.index.has(member, Flag::Preplaced) {
                masks.leaving |= slot.bit();
                let destroyed = may_say_destroyed && cx.allows_lineage(member);
                assign(&mut masks.destroyed, slot.bit(), destroyed);
                self.untidy.push(row as u32);
            }
        }
    }

    fn tear_off(&mut self, cx: &Context<'_>, row: usize, slot: Slot) {
        let crowded =
            self.offer.farewells >= cx.index.limits.unacked_despawns || self.is_stalled(cx.index);
        let masks = &mut self.rows[row].masks;
        masks.told |= slot.bit() & cx.index.store[slot.page()].flagged(Flag::Preplaced);
        // An unacked despawn may have been lost, so the client may still have a copy.
        let was_owed = masks.owed & slot.bit();
        masks.held |= was_owed;
        masks.end_farewell(slot.bit());
        self.unacked_farewells -= was_owed.count_ones();
        // A client that takes nothing in must not collect every projectile that it was near.
        if masks.held & slot.bit() != 0 || !crowded {
            masks.leaving |= slot.bit();
            masks.torn |= slot.bit();
            self.any_torn = true;
        }
    }

    /// A tear-off carries state, so one that still waits needs permission on every tick.
    fn recall_forbidden_tear_offs(&mut self, cx: &Context<'_>) {
        for at in 0..self.waits.len() {
            let (page, row) = (self.waits[at].page, self.waits[at].row);
            let masks = &mut self.rows[row as usize].masks;
            for lane in ones(masks.torn & masks.leaving) {
                let (object, bit) = (cx.index.store[page].object(lane), 1 << lane);
                if !cx.allows_lineage(object) {
                    masks.torn &= !bit;
                    masks.leaving &= !bit | masks.held | masks.owed;
                    self.untidy.push(row);
                }
            }
        }
    }

    fn despawn_doomed(&mut self, cx: &Context<'_>) {
        self.any_doomed = false;
        for row in 0..self.rows.pages().len() {
            let page = &cx.index.store[self.rows.pages()[row]];
            for object in ones(self.rows[row].masks.doomed).map(|lane| page.object(lane)) {
                let root = cx.index.root(object);
                if is_close(cx, root) || self.test(cx.index.slot(root), |masks| masks.scope) {
                    let torn = cx.index.is_torn_off_for(root, cx.connection);
                    self.despawn(cx, object, torn || cx.index.has(object, Flag::Dead));
                } else {
                    self.any_doomed = true;
                }
            }
        }
    }

    /// Tells the client of the destruction records in some lanes that it is close to.
    pub fn tell_of_records(&mut self, cx: &Context<'_>, id: PageId, close: u32) {
        let page = &cx.index.store[id];
        // What has just left scope is told, or torn off, when the departures are reviewed.
        let handled = self.rows.get(id).map_or(0, |row| row.masks.told | row.masks.left);
        for lane in ones(close & page.flagged(Flag::Record) & !handled) {
            if cx.allows_lineage(page.object(lane)) {
                self.tell(cx, page.object(lane));
            }
        }
    }

    fn tell(&mut self, cx: &Context<'_>, object: u32) {
        let slot = cx.index.slot(object);
        let row = self.row_for(slot.page());
        let masks = &mut self.rows[row].masks;
        masks.let_go(slot.bit());
        for mask in [&mut masks.told, &mut masks.leaving, &mut masks.destroyed] {
            *mask |= slot.bit();
        }
        self.untidy.push(row as u32);
        self.despawn(cx, object, true);
    }
}

/// Those of some lanes that are simply despawned, which their page alone can tell.
#[inline]
fn plain_departures(cx: &Context<'_>, page: &Page, lanes: u32) -> u32 {
    let special = [Flag::Dead, Flag::Preplaced, Flag::Personal, Flag::Leads, Flag::Follows];
    let lanes = special.into_iter().fold(lanes, |lanes, flag| lanes & !page.flagged(flag));
    let despawned =
        ones(lanes).filter(|&lane| cx.index.class_in(page, lane).on_leave == OnLeave::Despawn);
    despawned.fold(0, |mask, lane| mask | 1 << lane)
}

fn is_close(cx: &Context<'_>, root: u32) -> bool {
    let (index, least) = (cx.index, cx.settings.destruction_distance);
    let Some(position) = index.position(root).filter(|_| least.is_finite()) else { return true };
    cx.eyes.iter().filter(|eye| eye.view.space == index.data(root).space).any(|eye| {
        let range = least.max(index.cull_distance_for(root, cx.connection, eye.holder));
        eye.view.distance_squared(position) <= range * range
    })
}
