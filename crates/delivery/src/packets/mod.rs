//! Packets in flight: their ids, and the items that each one holds.

mod control;
mod link;
mod receiver;
mod reports;

use std::collections::VecDeque;
use std::ops::Range;

use relevancy_index::{Slot, prefetch, prefetch_lines};

use link::Link;
pub use link::LinkStats;
pub use receiver::{Acks, PacketReceiver};
pub use reports::Report;
pub(crate) use reports::Reports;

use crate::state::{Receipt, State};
use crate::{Clock, Context, CreditKind};

/// With more in flight, a 16-bit id could name two packets.
const MAX_IN_FLIGHT: usize = 1 << 15;

/// A receiver refuses a packet that is this far ahead of the last one that it applied.
const OUT_OF_REACH: u64 = 1 << 15;

/// An ack that seems to be farther than this beyond the newest known arrival is ignored.
///
/// A client that has heard nothing repeats its last ack, and 65,536 packets later that looks like
/// the ack of a new one. The other quarter of the ids covers old acks that were overtaken.
const MAX_ACK_LEAP: u64 = 3 << 14;

/// When a packet was written, and its size.
#[derive(Clone, Copy)]
pub(crate) struct Written {
    pub(crate) on: u64,
    pub(crate) bytes: u32,
}

#[derive(Clone)]
struct Packet {
    written_on: u64,
    bytes: u32,
    /// The numbers of its receipts.
    receipts: Range<u64>,
    reported: bool,
}

/// The packets from the oldest unreported one on. On a reliable link there are none.
///
/// Receipts are numbered in the order of their packets. A packet may be closed before its items are
/// booked, so its receipts may be yet to come. They are all here before it is reported.
#[derive(Clone, Default)]
pub(crate) struct Packets {
    /// The first is never one that has been reported.
    closed: VecDeque<Packet>,
    receipts: VecDeque<Receipt>,
    /// The id of the first of `closed`, and the number of the first of `receipts`.
    first_id: u64,
    first_receipt: u64,
    /// The number of the open packet's first receipt.
    first_open_receipt: u64,
    /// One more than the id of the newest packet that is known to have arrived.
    after_arrivals: u64,
    /// What the credit of a lost item means.
    credit: CreditKind,
    link: Link,
}

impl Packets {
    pub(crate) fn new(credit: CreditKind) -> Self {
        Self { credit, ..Self::default() }
    }

    #[inline]
    pub(crate) fn link(&self) -> &Link {
        &self.link
    }

    /// The id of the open packet.
    #[inline]
    pub(crate) fn next_id(&self) -> u64 {
        self.first_id + self.closed.len() as u64
    }

    /// The tick on which the oldest packet counts as lost, unless it is reported first.
    #[inline]
    pub(crate) fn deadline(&self, ack_timeout: u32) -> Option<u64> {
        Some(self.closed.front()?.written_on + u64::from(ack_timeout))
    }

    /// Whether so many packets have gone unacked that the client's receiver may refuse all others.
    pub(crate) fn is_out_of_reach(&self) -> bool {
        self.next_id() + 1 - self.after_arrivals >= OUT_OF_REACH
    }

    /// The oldest packet, if its id is about to be ambiguous.
    #[inline]
    pub(crate) fn surplus(&self) -> Option<u64> {
        (self.closed.len() > MAX_IN_FLIGHT).then_some(self.first_id)
    }

    /// Takes the packets that have gone unreported for too long as lost, and sums up the link.
    #[inline]
    pub(crate) fn tick(&mut self, state: &mut State, cx: &Context<'_>) {
        while self.deadline(cx.settings.ack_timeout).is_some_and(|tick| tick <= cx.clock.tick())
            || self.surplus().is_some()
        {
            self.apply(state, cx.clock, Report::Lost(self.first_id), cx.clock.tick());
        }
        self.link.tick(cx);
    }

    /// Adds a receipt to the first packet that lacks one.
    #[inline]
    pub(crate) fn push(&mut self, receipt: Receipt) {
        self.receipts.push_back(receipt);
    }

    /// The number of the next receipt to be pushed.
    #[inline]
    fn next_receipt(&self) -> u64 {
        self.first_receipt + self.receipts.len() as u64
    }

    /// The receipts with some numbers. They are in two parts if they wrap around.
    #[inline]
    fn receipts(&self, numbers: Range<u64>) -> [&[Receipt]; 2] {
        let [start, end] =
            [numbers.start, numbers.end].map(|at| (at - self.first_receipt) as usize);
        let (front, back) = self.receipts.as_slices();
        let seam = front.len();
        [
            &front[start.min(seam)..end.min(seam)],
            &back[start.max(seam) - seam..end.max(seam) - seam],
        ]
    }

    /// Closes the open packet, whose last `unbooked` items have no receipts yet. Returns its id.
    #[inline]
    pub(crate) fn close(&mut self, state: &mut State, written: Written, unbooked: usize) -> u64 {
        let start = self.first_open_receipt;
        let booked = start..self.next_receipt().max(start);
        if !booked.is_empty() {
            self.receipts(booked.clone())
                .into_iter()
                .flatten()
                .for_each(|receipt| state.packet_closed(receipt));
        }
        self.first_open_receipt = booked.end + unbooked as u64;
        let id = self.next_id();
        let receipts = start..self.first_open_receipt;
        let Written { on: written_on, bytes } = written;
        self.closed.push_back(Packet { written_on, bytes, receipts, reported: false });
        self.link.sent(bytes);
        id
    }

    /// Takes the first report of each packet, and ignores any other.
    pub(crate) fn apply(&mut self, state: &mut State, clock: Clock, report: Report, heard_on: u64) {
        debug_assert!(self.next_receipt() >= self.first_open_receipt, "items are booked first");
        match report {
            Report::Arrived(id) => self.settle(state, clock, id, Some(heard_on)),
            Report::Lost(id) => self.settle(state, clock, id, None),
            Report::Acks(acks) => {
                let Some(latest) = self.latest_in(acks) else { return };
                // A client never applies a packet after a later one, so a gap is a loss.
                let arrived = u64::from(acks.earlier) << 1 | 1;
                for back in 0..=latest.saturating_sub(self.first_id).min(32) {
                    let acked_on = (arrived >> back & 1 != 0).then_some(heard_on);
                    self.settle(state, clock, latest - back, acked_on);
                }
            }
        }
        self.drop_reported();
    }

    /// The id of the newest packet that some acks speak of, unless they cannot be meant for us.
    fn latest_in(&self, acks: Acks) -> Option<u64> {
        // It is the newest packet with these low 16 bits.
        let newest = self.next_id().checked_sub(1)?;
        let latest = newest.checked_sub((newest as u16).wrapping_sub(acks.latest).into())?;
        (latest < self.after_arrivals + MAX_ACK_LEAP).then_some(latest)
    }

    /// Takes the ack of a packet, or with `None` its loss.
    #[inline]
    fn settle(&mut self, state: &mut State, clock: Clock, id: u64, acked_on: Option<u64>) {
        if id >= self.next_id() {
            return;
        }
        let arrived = acked_on.is_some();
        let is_newest = id >= self.after_arrivals;
        if arrived {
            self.after_arrivals = self.after_arrivals.max(id + 1);
        }
        let Some(position) = id.checked_sub(self.first_id) else { return };
        let packet = &mut self.closed[position as usize];
        if std::mem::replace(&mut packet.reported, true) {
            return;
        }
        match acked_on {
            // The first ack of an older packet was lost, so the time until this one says nothing.
            Some(tick) => {
                self.link.arrived(packet.bytes, is_newest.then(|| tick - packet.written_on))
            }
            None => self.link.lost(packet.bytes),
        }
        let sent_on = clock.stamp(packet.written_on);
        let numbers = packet.receipts.clone();
        for receipts in self.receipts(numbers) {
            if arrived {
                state.all_arrived(receipts, sent_on);
            } else {
                receipts.iter().for_each(|receipt| state.lost(receipt, sent_on, self.credit));
            }
        }
    }

    #[inline]
    fn drop_reported(&mut self) {
        let first_kept = self.first_receipt;
        while let Some(Packet { receipts, .. }) = self.closed.pop_front_if(|first| first.reported) {
            self.first_receipt = receipts.end;
            self.first_id += 1;
        }
        self.receipts.drain(..(self.first_receipt - first_kept) as usize);
        if self.receipts.capacity() > 16 * self.receipts.len() + 4096 {
            self.receipts.shrink_to(4 * self.receipts.len() + 1024);
        }
    }

    /// Gives each receipt the slot that `forward` returns for its present one. With `None`, the
    /// receipt no longer counts.
    pub(crate) fn forward_receipts(&mut self, forward: impl Fn(Slot) -> Option<Slot>) {
        self.receipts.iter_mut().for_each(|receipt| receipt.forward(&forward));
    }

    /// Makes every report of the packets so far count for nothing. The game may have put the id of
    /// an open one in a header, so that id is not used again.
    pub(crate) fn abandon(&mut self, one_is_open: bool) {
        self.first_id = self.next_id() + u64::from(one_is_open);
        self.first_receipt = self.first_open_receipt;
        self.closed.clear();
        self.link.abandon();
        self.receipts.clear();
    }

    /// Prefetches what the next report is likely to read.
    #[inline]
    pub(crate) fn prefetch_oldest(&self) {
        if let Some(oldest) = self.closed.front() {
            prefetch(oldest);
            prefetch_lines(self.receipts.as_slices().0, 10);
        }
    }
}
