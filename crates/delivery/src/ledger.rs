//! One client's books, and how a tick brings them up to date.

use relevancy_bitset::{ones, transfer};
use relevancy_hysteresis::Timers;
use relevancy_index::lanes::LANES;
use relevancy_index::{
    Buffer, Flag, News, ObjectId, Page, PageId, PageTable, Slot, Store, prefetch, prefetch_lines,
};

use crate::Context;
use crate::acks::Packets;
use crate::clock::Stamp;
use crate::offer::Offer;
use crate::row::{Masks, Place, Row, Wait};

/// How many rows ahead of their use they are asked for.
const PREFETCHED: usize = 12;

/// What has been sent to a client since it connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// The number of items.
    pub items: u64,
    /// Their bytes.
    pub bytes: u64,
    /// The most ticks that one of them waited.
    pub longest_wait: u32,
}

/// What one client holds, and what it is still to be sent.
///
/// A tick calls [`follow_moves`](Self::follow_moves), then [`set_scope`](Self::set_scope) for each
/// page whose scope changed, then [`advance`](Self::advance). The game then takes items.
#[derive(Default)]
pub struct Ledger {
    pub(crate) rows: PageTable<Row>,
    pub(crate) waits: Buffer<Wait>,
    pub(crate) offer: Offer,
    /// Pages in which lanes have come or gone.
    pub(crate) untidy: Buffer<PageId>,
    pub(crate) traffic: Traffic,
    /// The number of `owed` lanes out of scope. One that has returned gets no more despawns, so
    /// counting it could stall the client for good.
    pub(crate) unacked_farewells: u32,
    /// Whether any lane may be `doomed`.
    pub(crate) any_doomed: bool,
    /// Whether any lane has ever been `torn`.
    pub(crate) any_torn: bool,
    pub(crate) acked: bool,
    /// By row, when packets are acked. Otherwise the same as `since`.
    last_sent: Buffer<[Stamp; LANES]>,
    pub(crate) keep_timers: Timers,
    pub(crate) packets: Packets,
}

impl Ledger {
    /// The books of a client that has nothing.
    pub fn new(acked: bool) -> Self {
        Self { acked, ..Self::default() }
    }

    /// Whether the next tick has work here even if nothing changes.
    pub fn is_busy(&self) -> bool {
        !(self.waits.is_empty() && self.untidy.is_empty() && self.keep_timers.is_empty())
            || self.offer.in_debt()
            || self.packets.any_outstanding()
    }

    /// The number of pages in which something waits.
    pub fn workload(&self) -> usize {
        self.waits.len()
    }

    /// Asks for the memory that a tick or an outbox starts with.
    #[inline]
    pub fn prefetch_tables(&self) {
        prefetch_lines(self.rows.pages(), 4);
        prefetch_lines(&self.waits, 40);
        prefetch_lines(&self.offer.stack, 4);
    }

    /// Asks for the rows and pages in which something waited on the last tick, as it will again.
    #[inline]
    pub fn prefetch_pages(&self, store: &Store) {
        for wait in self.waits.iter().take(PREFETCHED) {
            prefetch(&self.rows[wait.row as usize]);
            store[wait.page].prefetch_flags();
            store[wait.page].prefetch_positions();
        }
    }

    /// Follows the objects that have gone to other pages.
    pub fn follow_moves(&mut self, cx: &Context<'_>) {
        let touched = cx.index.store.touched();
        if touched.is_empty() {
            return;
        }
        for row in 0..self.rows.pages().len() {
            let page = self.rows.pages()[row];
            if touched.contains(page) {
                for (from, to) in cx.index.forwarded(page, self.rows[row].masks.known()) {
                    self.move_lane(row, from, to);
                }
            }
        }
    }

    fn move_lane(&mut self, source: usize, from: Slot, to: Slot) {
        let target = self.row_for(to.page());
        let Some([old, new]) = self.rows.pair_mut(source, target) else { return };
        for (old, new) in old.masks.all_mut().into_iter().zip(new.masks.all_mut()) {
            transfer(old, from.bit(), new, to.bit());
        }
        new.since[to.lane()] = old.since[from.lane()];
        let wait = old.wait.map(|wait| &mut self.waits[wait as usize]);
        if let Some(wait) = wait.filter(|wait| wait.lanes & from.bit() != 0) {
            wait.lanes &= !from.bit();
            let (credit, began) = (wait.credit[from.lane()], wait.began[from.lane()]);
            self.resume(target, to.lane(), credit, began);
        }
        self.last_sent_mut(target)[to.lane()] = match self.acked {
            true => self.last_sent[source][from.lane()],
            false => self.rows[target].since[to.lane()],
        };
        self.untidy.extend([from.page(), to.page()]);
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
            self.rows[row].since[lane] = 0;
            self.last_sent_mut(row)[lane] = 0;
        }
        if !self.keep_timers.is_empty() {
            ones(returned).for_each(|lane| self.keep_timers.cancel(page.object(lane)));
        }
        self.untidy.push(id);
    }

    /// Decides what is to be offered on this tick, and in which order.
    ///
    /// `claims` gets each ghost that this client starts (`true`) or stops needing.
    pub fn advance(
        &mut self,
        cx: &Context<'_>,
        news: News,
        targets: &[ObjectId],
        claims: &mut Vec<(u32, bool)>,
    ) {
        self.close_packet(cx);
        self.time_out_packets(cx);
        self.take_changes(cx);
        self.review_departures(cx, news);
        self.tidy(cx, claims);
        self.pace(cx, targets);
        self.open_offer(cx);
    }

    /// Reads each page's changes as masks, so that a change costs nothing for each of its watchers.
    fn take_changes(&mut self, cx: &Context<'_>) {
        let store = &cx.index.store;
        if store.changed().is_empty() {
            return;
        }
        for row in 0..self.rows.pages().len() {
            let id = self.rows.pages()[row];
            if !store.changed().contains(id) {
                continue;
            }
            if self
                .rows
                .pages()
                .get(row + PREFETCHED)
                .is_some_and(|&later| store.changed().contains(later))
            {
                prefetch(&self.rows[row + PREFETCHED]);
            }
            let (page, masks) = (&store[id], &mut self.rows[row].masks);
            let changed = page.changes.changed & masks.held;
            masks.stale |= changed;
            masks.unshared |= changed;
            masks.forced |= page.changes.forced & masks.scope;
            masks.pending |= passing(cx, page, masks.stale & !masks.pending);
            if page.changes.touched != 0 && page.changes.touched & masks.known() & !masks.scope != 0
            {
                self.untidy.push(id);
            }
            if masks.outstanding() != 0 && self.rows[row].wait.is_none() {
                self.wait_for(row);
            }
        }
    }

    /// Settles claims, starts waits, and drops the rows that have nothing left to say.
    fn tidy(&mut self, cx: &Context<'_>, claims: &mut Vec<(u32, bool)>) {
        if self.untidy.is_empty() {
            return;
        }
        for at in 0..self.untidy.len() {
            let id = self.untidy[at];
            let Some(row) = self.rows.find(id) else { continue };
            let (page, masks) = (&cx.index.store[id], &mut self.rows[row].masks);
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
        self.untidy.fit(16 + cx.index.connections.spare_rows(), 0);
        self.rows.fit(cx.index.connections.spare_rows());
        if self.acked {
            self.last_sent.fit(cx.index.connections.spare_rows(), 1);
        }
    }

    /// Forgets what the client holds, as if it had just connected with the present scope.
    pub fn resync(&mut self, cx: &Context<'_>) {
        self.packets.abandon();
        self.offer.withdraw();
        self.waits.clear();
        (self.keep_timers, self.unacked_farewells) = Default::default();
        for row in 0..self.rows.pages().len() {
            let Masks { scope, claimed, .. } = self.rows[row].masks;
            self.rows[row] = Row { masks: Masks { claimed, ..Masks::default() }, ..Row::default() };
            self.set_scope(cx, self.rows.pages()[row], scope);
        }
    }

    /// Moves every stamp back, as [`Clock::advance_to`](crate::Clock::advance_to) asks.
    pub fn rebase(&mut self, shift: u32) {
        let since = self.rows.iter_mut().map(|(_, row)| &mut row.since);
        let began = self.waits.iter_mut().map(|wait| &mut wait.began);
        let stamps = since.chain(began).chain(self.last_sent.iter_mut()).flatten();
        stamps.for_each(|stamp| *stamp = stamp.saturating_sub(shift));
    }

    /// The slots of the ghosts that this client needs.
    pub fn claimed(&self) -> impl Iterator<Item = Slot> {
        self.slots(|masks| masks.claimed)
    }

    pub(crate) fn slots(&self, mask: impl Fn(&Masks) -> u32) -> impl Iterator<Item = Slot> {
        let pages = self.rows.iter().map(move |(page, row)| (page, mask(&row.masks)));
        pages.flat_map(|(page, lanes)| ones(lanes).map(move |lane| Slot::new(page, lane)))
    }

    /// Whether a slot's bit is set in one of its row's masks.
    pub(crate) fn test(&self, slot: Slot, mask: impl FnOnce(&Masks) -> u32) -> bool {
        self.rows.get(slot.page()).is_some_and(|row| mask(&row.masks) & slot.bit() != 0)
    }

    /// A slot's place, if its page has a wait.
    pub(crate) fn place_of(&self, slot: Slot) -> Option<Place> {
        Some(Place::new(self.rows.get(slot.page())?.wait? as usize, slot.lane()))
    }

    #[inline]
    pub(crate) fn masks_at(&self, place: Place) -> &Masks {
        &self.rows[self.waits[place.wait()].row as usize].masks
    }

    #[inline]
    pub(crate) fn last_sent(&self, row: usize) -> &[Stamp; LANES] {
        if self.acked { &self.last_sent[row] } else { &self.rows[row].since }
    }

    #[inline]
    pub(crate) fn last_sent_mut(&mut self, row: usize) -> &mut [Stamp; LANES] {
        if self.acked { &mut self.last_sent[row] } else { &mut self.rows[row].since }
    }

    pub(crate) fn all_last_sent(&self) -> &[[Stamp; LANES]] {
        &self.last_sent
    }

    pub(crate) fn backlog(&mut self, now: Stamp) -> crate::Backlog<'_> {
        let Self { waits, rows, last_sent, .. } = self;
        crate::Backlog { waits, rows, last_sent, now }
    }

    pub(crate) fn row_for(&mut self, page: PageId) -> usize {
        let row = self.rows.find_or_add(page);
        if self.acked && row == self.last_sent.len() {
            self.last_sent.push([0; LANES]);
        }
        row
    }

    fn remove_row(&mut self, row: usize) {
        if let Some(wait) = self.rows[row].wait {
            self.remove_wait(wait as usize);
        }
        self.rows.swap_remove(row);
        if self.acked {
            self.last_sent.swap_remove(row);
        }
        if let Some(wait) = self.rows.pages().get(row).and_then(|_| self.rows[row].wait) {
            self.waits[wait as usize].row = row as u32;
        }
    }

    #[inline]
    pub(crate) fn wait_for(&mut self, row: usize) -> &mut Wait {
        let page = self.rows.pages()[row];
        let wait = *self.rows[row].wait.get_or_insert_with(|| {
            self.waits.push(Wait { row: row as u32, page, ..Wait::default() });
            self.waits.len() as u32 - 1
        });
        &mut self.waits[wait as usize]
    }

    /// Makes a lane wait with the urgency that it had elsewhere or before.
    pub(crate) fn resume(&mut self, row: usize, lane: usize, credit: f32, began: Stamp) {
        let wait = self.wait_for(row);
        wait.lanes |= 1 << lane;
        (wait.credit[lane], wait.began[lane]) = (credit, began);
    }

    pub(crate) fn remove_wait(&mut self, wait: usize) {
        self.rows[self.waits.swap_remove(wait).row as usize].wait = None;
        if let Some(moved) = self.waits.get(wait) {
            self.rows[moved.row as usize].wait = Some(wait as u32);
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
