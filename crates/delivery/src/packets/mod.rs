//! Packets in flight: their ids, and the items that each one holds.

mod receiver;

use std::collections::VecDeque;
use std::ops::Range;

pub use receiver::{Acks, PacketReceiver};

use crate::Context;
use crate::state::{Receipt, State};

/// With more in flight, a 16-bit id could name two packets.
const MAX_IN_FLIGHT: usize = 1 << 15;

/// A receiver refuses a packet that is this far ahead of the last one that it applied.
const OUT_OF_REACH: u64 = 1 << 15;

/// An ack that seems to be farther than this beyond the newest known arrival is ignored.
///
/// A client that has heard nothing repeats its last ack, and 65,536 packets later that looks like
/// the ack of a new one. The other quarter of the ids covers old acks that were overtaken.
const MAX_ACK_LEAP: u64 = 3 << 14;

struct Packet {
    written_on: u64,
    /// The numbers of its receipts.
    receipts: Range<u64>,
    reported: bool,
}

/// The packets from the oldest unreported one on. On a reliable link there are none.
#[derive(Default)]
pub(crate) struct Packets {
    /// The first is never one that has been reported.
    closed: VecDeque<Packet>,
    /// Those of the closed packets in order, then those of the open one.
    receipts: VecDeque<Receipt>,
    /// The id of the first of `closed`, and the number of the first of `receipts`.
    first_id: u64,
    first_receipt: u64,
    /// One more than the id of the newest packet that is known to have arrived.
    after_arrivals: u64,
}

impl Packets {
    /// The id of the open packet.
    pub(crate) fn next_id(&self) -> u64 {
        self.first_id + self.closed.len() as u64
    }

    pub(crate) fn any_in_flight(&self) -> bool {
        !self.closed.is_empty()
    }

    /// Whether so many packets have gone unacked that the client's receiver may refuse all others.
    pub(crate) fn is_out_of_reach(&self) -> bool {
        self.next_id() + 1 - self.after_arrivals >= OUT_OF_REACH
    }

    #[inline]
    pub(crate) fn note_arrival(&mut self, id: u64) {
        if id < self.next_id() {
            self.after_arrivals = self.after_arrivals.max(id + 1);
        }
    }

    fn position(&self, id: u64) -> Option<usize> {
        usize::try_from(id.checked_sub(self.first_id)?).ok()
    }

    /// Whether a packet has been closed, and not yet reported.
    pub(crate) fn is_in_flight(&self, id: u64) -> bool {
        self.position(id).and_then(|at| self.closed.get(at)).is_some_and(|packet| !packet.reported)
    }

    /// The oldest packet, if it has timed out or its id is about to be ambiguous.
    #[inline]
    pub(crate) fn oldest_given_up(&self, cx: &Context<'_>) -> Option<u64> {
        let deadline = self.closed.front()?.written_on + u64::from(cx.settings.ack_timeout);
        (deadline <= cx.clock.tick() || self.closed.len() > MAX_IN_FLIGHT).then_some(self.first_id)
    }

    /// Each packet that a client's acks speak of, newest first, with whether it arrived.
    ///
    /// A client never applies a packet after a later one, so a gap is a loss.
    pub(crate) fn decode(&self, acks: Acks) -> impl Iterator<Item = (u64, bool)> + use<> {
        // It is the newest packet with these low 16 bits.
        let latest = self.next_id().checked_sub(1).and_then(|newest| {
            newest.checked_sub((newest as u16).wrapping_sub(acks.latest).into())
        });
        let latest = latest.filter(|&latest| latest < self.after_arrivals + MAX_ACK_LEAP);
        let arrived = u64::from(acks.earlier) << 1 | 1;
        latest.into_iter().flat_map(move |latest| {
            (0..=latest.min(32)).map(move |back| (latest - back, arrived >> back & 1 != 0))
        })
    }

    /// Adds an item to the open packet.
    #[inline]
    pub(crate) fn push(&mut self, receipt: Receipt) {
        self.receipts.push_back(receipt);
    }

    fn receipts(&self, numbers: Range<u64>) -> impl Iterator<Item = Receipt> {
        let [start, end] =
            [numbers.start, numbers.end].map(|at| (at - self.first_receipt) as usize);
        self.receipts.range(start..end).copied()
    }

    /// Closes the open packet, all of whose items have been booked, and returns its id.
    pub(crate) fn close(&mut self, state: &mut State, cx: &Context<'_>, written_on: u64) -> u64 {
        let start = self.closed.back().map_or(self.first_receipt, |last| last.receipts.end);
        let receipts = start..self.first_receipt + self.receipts.len() as u64;
        for receipt in self.receipts(receipts.clone()) {
            state.packet_closed(cx, receipt);
        }
        let id = self.next_id();
        self.closed.push_back(Packet { written_on, receipts, reported: false });
        id
    }

    /// Takes the report of a packet that is in flight.
    pub(crate) fn report(&mut self, state: &mut State, cx: &Context<'_>, id: u64, arrived: bool) {
        debug_assert!(self.is_in_flight(id));
        let Some(packet) = self.position(id).and_then(|at| self.closed.get_mut(at)) else { return };
        packet.reported = true;
        let sent_on = cx.clock.stamp(packet.written_on);
        let receipts = packet.receipts.clone();
        for receipt in self.receipts(receipts) {
            if arrived {
                state.arrived(cx, receipt, sent_on);
            } else {
                state.lost(cx, receipt, sent_on);
            }
        }
        self.drop_reported();
    }

    fn drop_reported(&mut self) {
        while let Some(Packet { receipts, .. }) = self.closed.pop_front_if(|first| first.reported) {
            self.receipts.drain(..(receipts.end - receipts.start) as usize);
            self.first_receipt = receipts.end;
            self.first_id += 1;
        }
        if self.receipts.capacity() > 16 * self.receipts.len() + 4096 {
            self.receipts.shrink_to(4 * self.receipts.len() + 1024);
        }
    }

    /// Makes every report of the packets so far count for nothing. The game may have put the id of
    /// an open one in a header, so that id is not used again.
    pub(crate) fn abandon(&mut self, one_is_open: bool) {
        self.first_id = self.next_id() + u64::from(one_is_open);
        self.closed.clear();
        self.receipts.clear();
    }
}
