//! One client's books.

use relevancy_bitset::ones;
use relevancy_hysteresis::Timers;
use relevancy_index::lanes::LANES;
use relevancy_index::{List, PageId, PageTable, Slot};

use crate::acks::Packets;
use crate::clock::Stamp;
use crate::fast::FastPath;
use crate::offer::Offer;
use crate::ranking::Ranking;
use crate::row::{Masks, Place, Row, Wait};
use crate::stamps::Stamps;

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
/// A tick calls [`begin_tick`](Self::begin_tick), then [`set_scope`](Self::set_scope) for each
/// page whose scope changed, then [`advance`](Self::advance). The game then takes items.
#[derive(Default)]
#[repr(C)] // Keeps what an outbox reads in the first cache lines.
pub struct Ledger {
    pub(crate) offer: Offer,
    pub(crate) traffic: Traffic,
    /// The number of `owed` lanes out of scope. One that has returned gets no more despawns, so
    /// counting it could stall the client for good.
    pub(crate) unacked_farewells: u32,
    /// Whether any lane may be `doomed`.
    pub(crate) any_doomed: bool,
    /// Whether any lane has ever been `torn`.
    pub(crate) any_torn: bool,
    pub(crate) acked: bool,
    /// Whether anything has been written since the last packet was closed.
    pub(crate) packet_open: bool,
    pub(crate) fast: FastPath,
    pub(crate) ranking: Ranking,
    pub(crate) rows: PageTable<Row>,
    pub(crate) waits: List<Wait>,
    /// The rows in which lanes have come or gone. Only tidying them removes a row.
    pub(crate) untidy: List<u32>,
    /// By row, when packets are acked. Otherwise the same as `since`.
    pub(crate) last_sent: List<Stamps>,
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
            || self.offer.balance.in_debt()
            || self.fast.balance.in_debt()
            || self.packet_open
            || self.acked && self.packets.any_outstanding()
    }

    /// The number of pages in which something waits.
    pub fn workload(&self) -> usize {
        self.waits.len()
    }

    /// Moves every stamp back, as [`Clock::advance_to`](crate::Clock::advance_to) asks.
    pub fn rebase(&mut self, shift: u32) {
        let move_back =
            |stamps: &mut [Stamp; LANES]| *stamps = stamps.map(|at| at.saturating_sub(shift));
        let since = self.rows.iter_mut().map(|(_, row)| &mut row.since);
        since.chain(self.last_sent.iter_mut()).for_each(|stamps| stamps.edit(move_back));
        self.waits.iter_mut().for_each(|wait| move_back(&mut wait.began));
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
        Some(Place::new(self.rows.get(slot.page())?.wait()?, slot.lane()))
    }

    #[inline]
    pub(crate) fn masks_at(&self, place: Place) -> &Masks {
        &self.rows[self.waits[place.wait()].row as usize].masks
    }

    #[inline]
    pub(crate) fn last_sent(&self, row: usize) -> &Stamps {
        if self.acked { &self.last_sent[row] } else { &self.rows[row].since }
    }

    #[inline]
    pub(crate) fn last_sent_mut(&mut self, row: usize) -> &mut Stamps {
        if self.acked { &mut self.last_sent[row] } else { &mut self.rows[row].since }
    }

    pub(crate) fn backlog(&mut self, now: Stamp) -> crate::Backlog<'_> {
        let Self { waits, rows, last_sent, .. } = self;
        crate::Backlog { waits, rows, last_sent, now }
    }

    pub(crate) fn row_for(&mut self, page: PageId) -> usize {
        let row = self.rows.find_or_add(page);
        if self.acked && row == self.last_sent.len() {
            self.last_sent.push(Stamps::default());
        }
        row
    }

    pub(crate) fn remove_row(&mut self, row: usize) {
        if let Some(wait) = self.rows[row].wait() {
            self.remove_wait(wait);
        }
        self.rows.swap_remove(row);
        if self.acked {
            self.last_sent.swap_remove(row);
        }
        if let Some(wait) = self.rows.pages().get(row).and_then(|_| self.rows[row].wait()) {
            self.waits[wait].row = row as u32;
        }
    }

    #[inline]
    pub(crate) fn wait_for(&mut self, row: usize) -> &mut Wait {
        let page = self.rows.pages()[row];
        let wait = self.rows[row].wait().unwrap_or_else(|| {
            self.rows[row].set_wait(Some(self.waits.len()));
            self.waits.push(Wait { row: row as u32, page, ..Wait::default() });
            self.waits.len() - 1
        });
        &mut self.waits[wait]
    }

    /// Makes a lane wait with the urgency that it had elsewhere or before.
    pub(crate) fn resume(&mut self, row: usize, lane: usize, credit: f32, began: Stamp) {
        let wait = self.wait_for(row);
        wait.lanes |= 1 << lane;
        (wait.credit[lane], wait.began[lane]) = (credit, began);
    }

    pub(crate) fn remove_wait(&mut self, wait: usize) {
        self.rows[self.waits.swap_remove(wait).row as usize].set_wait(None);
        if let Some(moved) = self.waits.get(wait) {
            self.rows[moved.row as usize].set_wait(Some(wait));
        }
    }
}
