//! Packets in flight, and what their acks and losses do.

use std::collections::VecDeque;

use relevancy_index::ObjectId;

use crate::clock::Stamp;
use crate::{Acks, Context, ItemKind, Ledger};

/// With more in flight, a 16-bit id could name two packets.
const MOST_IN_FLIGHT: usize = 1 << 15;

/// An item in a packet, with the urgency to give back if that is lost.
#[derive(Clone, Copy)]
pub(crate) struct Sent {
    object: ObjectId,
    credit: f32,
    waited: u32,
    farewell: bool,
    whole: bool,
    forced: bool,
}

impl Sent {
    pub(crate) fn new(
        object: ObjectId,
        kind: ItemKind,
        forced: bool,
        credit: f32,
        waited: u32,
    ) -> Self {
        let farewell = matches!(kind, ItemKind::Despawn { .. } | ItemKind::TearOff);
        let whole = matches!(kind, ItemKind::Spawn | ItemKind::TearOff);
        Self { object, credit, waited, farewell, whole, forced }
    }
}

struct Packet {
    tick: u64,
    /// Its items, counted from the first that was ever sent.
    items: std::ops::Range<u64>,
    reported: bool,
}

/// The packets from the oldest unreported one on.
#[derive(Default)]
pub(crate) struct Packets {
    closed: VecDeque<Packet>,
    items: VecDeque<Sent>,
    first_id: u64,
    first_item: u64,
    /// The first item of the open packet, and the tick on which that is being written.
    open_from: u64,
    open_tick: u64,
}

impl Packets {
    pub(crate) fn push(&mut self, item: Sent) {
        self.items.push_back(item);
    }

    pub(crate) fn any_outstanding(&self) -> bool {
        !self.closed.is_empty()
    }

    /// Makes every report of the packets so far count for nothing.
    pub(crate) fn abandon(&mut self, one_is_open: bool) {
        self.first_id = self.next_id() + u64::from(one_is_open);
        self.closed.clear();
        self.items.clear();
        (self.first_item, self.open_from) = (0, 0);
    }

    fn next_id(&self) -> u64 {
        self.first_id + self.closed.len() as u64
    }

    fn item(&self, number: u64) -> Sent {
        self.items[(number - self.first_item) as usize]
    }

    fn drop_reported(&mut self) {
        while let Some(Packet { items, reported: true, .. }) = self.closed.front() {
            self.items.drain(..(items.end - items.start) as usize);
            self.first_item = items.end;
            self.first_id += 1;
            self.closed.pop_front();
        }
        if self.items.capacity() > 16 * self.items.len() + 4096 {
            self.items.shrink_to(4 * self.items.len() + 1024);
        }
    }
}

impl Ledger {
    /// The id that the packet being written will have.
    pub fn open_packet_id(&self) -> u64 {
        self.packets.next_id()
    }

    /// Ends the packet being written, and returns its id unless it is empty.
    pub fn close_packet(&mut self, cx: &Context<'_>) -> Option<u64> {
        self.retract_item();
        let tick = std::mem::replace(&mut self.packets.open_tick, cx.clock.tick());
        if !std::mem::take(&mut self.packet_open) {
            return None;
        }
        self.catch_up(cx);
        let end = self.packets.first_item + self.packets.items.len() as u64;
        let items = std::mem::replace(&mut self.packets.open_from, end)..end;
        for number in items.clone() {
            let sent = self.packets.item(number);
            let slot = sent.whole.then(|| cx.index.locate_even_dead(sent.object)).flatten();
            if let Some(row) = slot.and_then(|slot| self.rows.find(slot.page())) {
                self.rows[row].masks.in_packet = 0;
            }
        }
        let id = self.packets.next_id();
        self.packets.closed.push_back(Packet { tick, items, reported: false });
        if self.packets.closed.len() > MOST_IN_FLIGHT {
            self.report(cx, self.packets.first_id, false);
        }
        Some(id)
    }

    pub(crate) fn time_out_packets(&mut self, cx: &Context<'_>) {
        let overdue =
            |packet: &Packet| packet.tick + u64::from(cx.settings.ack_timeout) <= cx.clock.tick();
        while self.packets.closed.front().is_some_and(overdue) {
            self.report(cx, self.packets.first_id, false);
        }
    }

    /// Takes a client's acks. It never applies a packet after a later one, so a gap is a loss.
    pub fn report_acks(&mut self, cx: &Context<'_>, acks: Acks) {
        let Some(newest) = self.packets.next_id().checked_sub(1) else { return };
        let Some(latest) = newest.checked_sub((newest as u16).wrapping_sub(acks.latest).into())
        else {
            return;
        };
        self.report(cx, latest, true);
        for back in 1..=latest.min(32) {
            self.report(cx, latest - back, acks.earlier >> (back - 1) & 1 != 0);
        }
    }

    /// Takes the first report of a packet, and ignores any other.
    pub fn report(&mut self, cx: &Context<'_>, id: u64, arrived: bool) {
        let place =
            id.checked_sub(self.packets.first_id).and_then(|place| usize::try_from(place).ok());
        let Some(packet) = place.and_then(|place| self.packets.closed.get_mut(place)) else {
            return;
        };
        if std::mem::replace(&mut packet.reported, true) {
            return;
        }
        let (sent_on, items) = (cx.clock.stamp(packet.tick), packet.items.clone());
        self.catch_up(cx);
        self.doubt_stack(cx);
        for number in items {
            let sent = self.packets.item(number);
            let Some(slot) = cx.index.locate_even_dead(sent.object) else { continue };
            let Some(row) = self.rows.find(slot.page()) else { continue };
            match arrived {
                true => self.arrived(row, slot.lane(), sent, sent_on),
                false => self.lost(row, slot.lane(), sent, sent_on),
            }
        }
        self.packets.drop_reported();
    }

    fn arrived(&mut self, at: usize, lane: usize, sent: Sent, sent_on: Stamp) {
        let (row, bit) = (&mut self.rows[at], 1 << lane);
        if sent_on < row.since.get(lane) {
            return;
        }
        if !sent.farewell && row.masks.held & bit != 0 {
            row.masks.confirmed |= bit;
            row.since.set(lane, sent_on);
        } else if sent.farewell && row.masks.owed & bit != 0 {
            row.masks.end_farewell(bit);
            if let Some(wait) = row.wait().filter(|_| row.masks.scope & bit == 0) {
                self.waits[wait].due &= !bit;
                self.waits[wait].lanes &= !bit;
            }
            self.unacked_farewells -= (bit & !row.masks.scope).count_ones();
            self.untidy.push(at as u32);
        }
    }

    fn lost(&mut self, row: usize, lane: usize, sent: Sent, sent_on: Stamp) {
        let (replaced, bit) = (self.last_sent(row).get(lane) != sent_on, 1 << lane);
        let masks = &mut self.rows[row].masks;
        if replaced || bit & if sent.farewell { masks.owed } else { masks.held } == 0 {
            return;
        }
        *if sent.farewell { &mut masks.leaving } else { &mut masks.pending } |= bit;
        masks.forced |= if sent.forced { bit } else { 0 };
        // A change since then may have waited long enough to be the more urgent.
        let wait = self.wait_for(row);
        let credit =
            if wait.lanes & bit != 0 { wait.credit[lane].max(sent.credit) } else { sent.credit };
        self.resume(row, lane, credit, sent_on.saturating_sub(sent.waited));
    }
}
