//! Works out a connection's scope, 32 objects at a time, in the pages where it may have changed.

use relevancy_bitset::{assign, ones};
use relevancy_hysteresis::throttled;
use relevancy_index::{Flag, Page, PageId, Slot, prefetch};

use super::{Client, EventRanges, ScopeEvent, Scratch, Want, want};
use crate::World;
use crate::driver::Viewer;
use crate::tick::Tick;

/// What one connection makes of one page.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScopeRow {
    /// The driver wants it. An attached object counts too, so that its row is here when it is dropped.
    pub(crate) selected: u32,
    /// The driver wants it by something other than distance, so no cap applies.
    pub(crate) listed: u32,
    /// The driver wants it, it is allowed, and nothing carries it.
    pub(crate) picked: u32,
    pub(crate) lingering: u32,
    /// The cap has no room for it.
    pub(crate) displaced: u32,
    /// Wanted as owned, as a view target, or through an inclusion group.
    pub(crate) pinned: u32,
    /// What carries it, or something that it depends on, is in scope.
    pub(crate) led: u32,
    pub(crate) scope: u32,
    /// The scope as it was last reported.
    pub(super) reported: u32,
    /// The lanes whose rules have been read since they last changed, and those that they forbid.
    judged: u32,
    pub(crate) banned: u32,
    /// The lanes whose `pinned` and `led` are out of date.
    pub(super) repin: u32,
    pub(super) relead: u32,
}

impl ScopeRow {
    /// The lanes that are, or might come, in scope. A row without any is dropped.
    #[inline]
    pub(super) fn known(&self) -> u32 {
        self.selected | self.lingering | self.pinned | self.led | self.scope
    }

    /// The lanes that are wanted by distance alone, if the page's route goes by distance.
    pub(crate) fn by_range(&self) -> u32 {
        (self.picked | self.lingering) & !self.listed & !self.pinned
    }

    #[inline]
    pub(super) fn reconsider(&mut self, lanes: u32) {
        self.judged &= !lanes;
        self.repin |= lanes & self.pinned;
        self.relead |= lanes & self.led;
    }

    /// The masks that go with an object to another page.
    pub(super) fn portable(&mut self) -> [&mut u32; 8] {
        let Self { selected, picked, lingering, displaced, pinned, led, scope, reported, .. } =
            self;
        [selected, picked, lingering, displaced, pinned, led, scope, reported]
    }

    /// Those of some lanes that are allowed. Rules are read only where they exist and are unread.
    #[inline]
    fn allowed(&mut self, viewer: Viewer<'_>, page: &Page, lanes: u32) -> u32 {
        let (lanes, ruled) = (lanes & page.alive(), page.flagged(Flag::Ruled));
        for (bit, object) in viewer.world.to_judge(page, lanes & ruled & !self.judged) {
            assign(&mut self.banned, bit, !viewer.world.admits(object, viewer.connection));
        }
        self.judged |= lanes & ruled;
        lanes & !(self.banned & ruled)
    }
}

impl Client {
    /// Reports what entered and left in `scratch.pages`, and returns whether anything did. Lists the
    /// pages whose scope changed in `scratch.rescoped`.
    #[inline]
    pub(super) fn settle(
        &mut self,
        tick: &Tick<'_>,
        viewer: Viewer<'_>,
        scratch: &mut Scratch,
    ) -> bool {
        let cap = viewer.world.index.connections[viewer.connection].cap;
        self.events = EventRanges::default();
        scratch.rescoped.clear();
        if scratch.pages.is_empty() && cap.is_none() && !self.any_displaced {
            return false;
        }
        self.find_rows(viewer.world, scratch);
        for (&(page, row), &want) in scratch.visits.iter().zip(&scratch.wants) {
            self.take_selection(tick, viewer, page, row, want);
        }
        self.linger.put_in_order();
        if cap.is_some() || self.any_displaced {
            self.apply_cap(viewer, cap, scratch);
        }

        let Scratch { visits, wave, .. } = scratch;
        let mut resolved = 0;
        while resolved < visits.len() {
            visits[resolved..]
                .iter()
                .for_each(|&(page, row)| self.resolve(viewer, page, row, wave));
            resolved = visits.len();
            sort(wave);
            visits.append(wave);
        }
        self.report(viewer.world, scratch);
        !scratch.rescoped.is_empty()
    }

    /// Turns pages into visits, for those that have a row or need one.
    #[inline]
    fn find_rows(&mut self, world: &World, Scratch { pages, visits, wants, .. }: &mut Scratch) {
        sort(pages);
        visits.clear();
        wants.clear();
        for page in pages.drain(..) {
            let row = self.rows.find(page).inspect(|&row| prefetch(&self.rows[row]));
            let want = want(world, &self.picks, page);
            if row.is_some() || want.given(0) & world.index.store[page].alive() != 0 {
                visits.push((page, row.unwrap_or_else(|| self.rows.add(page))));
                wants.push(want);
            }
        }
    }

    /// Applies the rules and lingering to what the driver wants.
    #[inline]
    fn take_selection(
        &mut self,
        tick: &Tick<'_>,
        viewer: Viewer<'_>,
        id: PageId,
        row: usize,
        want: Want,
    ) {
        let (world, page) = (viewer.world, &viewer.world.index.store[id]);
        let roots = page.alive() & !page.flagged(Flag::Carried);

        let row = &mut self.rows[row];
        for (bit, object) in world.to_judge(page, std::mem::take(&mut row.repin)) {
            assign(
                &mut row.pinned,
                bit,
                world.pin(object, viewer.connection, &self.targets).is_some(),
            );
        }
        row.pinned &= page.alive();
        (row.selected, row.listed) = (want.given(row.picked) & page.alive(), want.listed);

        let allowed = row.allowed(viewer, page, row.selected | row.picked | row.lingering);
        let picked = row.selected & allowed & roots;
        let dropped = std::mem::replace(&mut row.picked, picked) & !picked;
        if dropped | row.lingering == 0 {
            return;
        }
        let unseen = world.plan.route(page.route).ranged
            && !viewer.views().any(|view| Some(view.space) == page.space());
        let may_linger = if unseen { 0 } else { allowed & roots & !picked };
        if row.lingering & !may_linger != 0 {
            self.linger.cancel(id, !may_linger);
        }
        row.lingering &= may_linger;
        for lane in ones(dropped & may_linger) {
            let (slot, throttle) = (Slot::new(id, lane), tick.tuning.linger_throttle);
            if let linger @ 1.. = world.index.linger_in(page, lane) {
                let deadline = world.tick() + u64::from(linger);
                self.linger.start(slot, throttled(deadline, viewer.connection, throttle));
                row.lingering |= 1 << lane;
            }
        }
    }

    /// Sets a row's scope, and lists the pages of the followers of what came or went.
    ///
    /// Links have no cycles, so doing this until nothing changes reaches the one right answer.
    #[inline]
    fn resolve(
        &mut self,
        viewer: Viewer<'_>,
        id: PageId,
        at: usize,
        next: &mut Vec<(PageId, usize)>,
    ) {
        let index = &viewer.world.index;
        let page = &index.store[id];
        for lane in ones(std::mem::take(&mut self.rows[at].relead) & page.alive()) {
            let led = index.leaders(page.object(lane)).any(|leader| self.sees(index.slot(leader)));
            assign(&mut self.rows[at].led, 1 << lane, led);
        }
        let row = &mut self.rows[at];
        row.led &= page.alive();
        let by_itself = (row.picked | row.lingering) & !row.displaced | row.pinned;
        let scope = row.allowed(viewer, page, by_itself & !page.flagged(Flag::Carried) | row.led);
        let flipped = std::mem::replace(&mut row.scope, scope) ^ scope;
        for lane in ones(flipped & page.flagged(Flag::Leads)) {
            for slot in index.followers(page.object(lane)).map(|follower| index.slot(follower)) {
                let row = self.rows.find_or_add(slot.page());
                self.rows[row].relead |= slot.bit();
                next.push((slot.page(), row));
            }
        }
    }

    /// Turns the visited rows' differences into events, and drops the rows that are left empty.
    #[inline]
    fn report(&mut self, world: &World, scratch: &mut Scratch) {
        let Scratch { visits, rows: empty, rescoped, entered, left, number, .. } = scratch;
        let starts = (entered.len(), left.len());
        empty.clear();
        for &(id, at) in visits.iter() {
            let (page, row) = (&world.index.store[id], &mut self.rows[at]);
            let before = std::mem::replace(&mut row.reported, row.scope);
            if before != row.scope {
                ones(row.scope & !before)
                    .for_each(|lane| entered.push(ScopeEvent::of(page.tag(lane))));
                ones(before & !row.scope)
                    .for_each(|lane| left.push(ScopeEvent::of(page.tag(lane))));
                rescoped.push((id, row.scope));
            }
            if row.known() == 0 {
                empty.push(at);
            }
        }
        if !rescoped.is_empty() {
            let (entered, left) = (starts.0..entered.len(), starts.1..left.len());
            self.events = EventRanges { scratch: *number, entered, left };
        }
        // Removing a row moves the last, so the later ones go first.
        sort(empty);
        empty.iter().rev().for_each(|&row| self.rows.swap_remove(row));
        self.rows.fit(&world.index.depots);
    }
}

/// The order also keeps that of events from depending on how they were found.
#[inline]
pub(super) fn sort<T: Ord>(list: &mut Vec<T>) {
    list.sort_unstable();
    list.dedup();
}
