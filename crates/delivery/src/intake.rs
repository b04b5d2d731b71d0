//! How a tick brings a client's books up to date.

use relevancy_bitset::{ones, transfer};
use relevancy_index::{Flag, News, ObjectId, Page, PageId, Slot};

use crate::row::{Masks, Row};
use crate::{Context, Ledger};

impl Ledger {
    /// Books what the last tick sent, and follows the objects that have gone to other pages.
    pub fn begin_tick(&mut self, cx: &Context<'_>) {
        self.catch_up(cx);
        let mut touched = self.rows.among(cx.index.store.touched());
        while let Some(row) = touched.next_in(&self.rows) {
            for (from, to) in
                cx.index.store.forwarded(self.rows.pages()[row], self.rows[row].masks.known())
            {
                self.move_lane(row, from, to);
            }
        }
    }

    fn move_lane(&mut self, source: usize, from: Slot, to: Slot) {
        let target = self.row_for(to.page());
        let Some([old, new]) = self.rows.pair_mut(source, target) else { return };
        for (old, new) in old.masks.all_mut().into_iter().zip(new.masks.all_mut()) {
            transfer(old, from.bit(), new, to.bit());
        }
        new.since.set(to.lane(), old.since.get(from.lane()));
        let wait = old.wait().map(|wait| &mut self.waits[wait]);
        if let Some(wait) = wait.filter(|wait| wait.lanes & from.bit() != 0) {
            wait.lanes &= !from.bit();
            let (credit, began) = (wait.credit[from.lane()], wait.began[from.lane()]);
            self.resume(target, to.lane(), credit, began);
        }
        if self.acked {
            let sent_on = self.last_sent[source].get(from.lane());
            self.last_sent[target].set(to.lane(), sent_on);
        }
        self.untidy.extend([source as u32, target as u32].into_iter());
    }

    /// Takes the new scope of a page.
    pub fn set_scope(&mut self, cx: &Context<'_>, id: PageId, scope: u32) {
        let (row, page) = (self.row_for(id), &cx.index.store[id]);
        let masks = &mut self.rows[row].masks;
        let entered = scope & !masks.scope;
        let left = std::mem::replace(&mut masks.scope, scope) & !scope;
        masks.left |= left;
        self.unacked_farewells += (masks.owed & left).count_ones();
        self.unacked_farewells -= (masks.owed & entered).count_ones();

        let returned = entered & masks.held;
        masks.end_farewell(returned);
        masks.doomed &= !returned;
        let from_level = entered & !returned & page.flagged(Flag::Preplaced);
        masks.held |= from_level;
        masks.confirmed |= from_level;
        masks.pending |= entered & !masks.held | from_level & page.flagged(Flag::Altered);
        for lane in ones(from_level) {
            self.rows[row].since.set(lane, 0);
            self.last_sent_mut(row).set(lane, 0);
        }
        if !self.keep_timers.is_empty() {
            ones(returned).for_each(|lane| self.keep_timers.cancel(page.object(lane)));
        }
        self.untidy.push(row as u32);
    }

    /// Decides what is to be offered on this tick, and in which order.
    ///
    /// `claims` gets each ghost that this client starts (`true`) or stops needing. `next` is
    /// the ledger whose turn is next, if its memory is worth asking for.
    pub fn advance(
        &mut self,
        cx: &Context<'_>,
        news: News,
        targets: &[ObjectId],
        claims: &mut Vec<(u32, bool)>,
        next: Option<&Self>,
    ) {
        if self.acked {
            self.close_packet(cx);
            self.time_out_packets(cx);
        }
        self.take_changes(cx, next);
        self.review_departures(cx, news);
        self.tidy(cx, claims);
        self.pace(cx, targets, next);
        self.open_offer(cx);
    }

    /// Reads each page's changes as masks, so that a change costs nothing for each of its watchers.
    fn take_changes(&mut self, cx: &Context<'_>, next: Option<&Self>) {
        let store = &cx.index.store;
        let mut changed = self.rows.among(store.changed());
        while let Some(row) = changed.next_in(&self.rows) {
            next.inspect(|next| next.prefetch_row(row));
            let id = self.rows.pages()[row];

            let (page, masks) = (&store[id], &mut self.rows[row].masks);
            let changed = page.changes.changed & masks.held;
            masks.stale |= changed;
            masks.unshared |= changed;
            masks.forced |= page.changes.forced & masks.scope;
            masks.pending |= passing(cx, page, masks.stale & !masks.pending);
            if page.changes.touched != 0 && page.changes.touched & masks.known() & !masks.scope != 0
            {
                self.untidy.push(row as u32);
            }
            if masks.outstanding() != 0 && self.rows[row].wait().is_none() {
                self.wait_for(row);
            }
        }
    }

    /// Settles claims, starts waits, and drops the rows that have nothing left to say.
    fn tidy(&mut self, cx: &Context<'_>, claims: &mut Vec<(u32, bool)>) {
        if self.untidy.is_empty() {
            return;
        }
        // Removing a row moves the last, so the later ones come first.
        self.untidy.sort_unstable();
        let mut previous = None;
        for at in (0..self.untidy.len()).rev() {
            let row = self.untidy[at] as usize;
            if previous.replace(row) == Some(row) {
                continue;
            }
            let (page, masks) =
                (&cx.index.store[self.rows.pages()[row]], &mut self.rows[row].masks);
            let dead = page.flagged(Flag::Dead);
            let needed = masks.in_use() & dead;
            let differing = ones(needed ^ std::mem::replace(&mut masks.claimed, needed));
            claims.extend(differing.map(|lane| (page.object(lane), needed >> lane & 1 != 0)));
            masks.told &= !dead | page.flagged(Flag::Record);
            if masks.known() == 0 {
                self.remove_row(row);
            } else if masks.outstanding() != 0 {
                self.wait_for(row);
            }
        }
        self.untidy.clear();
        self.untidy.fit(&cx.index.depots);
        self.rows.fit(&cx.index.depots);
        if self.acked {
            self.last_sent.fit(&cx.index.depots);
        }
    }

    /// Forgets what the client holds, as if it had just connected with the present scope.
    pub fn resync(&mut self, cx: &Context<'_>) {
        self.catch_up(cx);
        self.packets.abandon(std::mem::take(&mut self.packet_open));
        self.withdraw_offer();
        self.waits.clear();
        (self.keep_timers, self.unacked_farewells) = Default::default();
        for row in 0..self.rows.pages().len() {
            let Masks { scope, claimed, .. } = self.rows[row].masks;
            self.rows[row] = Row::default();
            self.rows[row].masks.claimed = claimed;
            self.set_scope(cx, self.rows.pages()[row], scope);
        }
    }
}

/// Those of some lanes whose changes dormancy lets through on this tick.
#[inline]
fn passing(cx: &Context<'_>, page: &Page, lanes: u32) -> u32 {
    let mut open = !page.flagged(Flag::Dormant) | page.changes.stirred;
    for lane in ones(lanes & page.flagged(Flag::Personal)) {
        let root = cx.index.data(cx.index.root(page.object(lane)));
        let Some(personal) = root.personal(cx.connection) else { continue };
        if let Some(dormant) = personal.dormant {
            let awake = !dormant || personal.stirred_for == cx.clock.tick();
            relevancy_bitset::assign(&mut open, 1 << lane, awake);
        }
    }
    lanes & (open | page.changes.flushed)
}
