//! What a sent item does to the books.

use crate::acks::Sent;
use crate::clock::Stamp;
use crate::row::Place;
use crate::{Context, ItemKind, Ledger};

impl Ledger {
    /// Books the plain items that have been sent. Whatever else reads or writes the rows and
    /// waits of their lanes, or adds to the stack, has to do this first.
    #[inline]
    pub(crate) fn catch_up(&mut self, cx: &Context<'_>) {
        if self.offer.stack.unbooked().next().is_some() {
            self.book_plain(cx);
        }
        self.offer.stack.drop_taken();
    }

    fn book_plain(&mut self, cx: &Context<'_>) {
        let (stack, now) = (std::mem::take(&mut self.offer.stack), cx.clock.stamp(self.offer.tick));
        for entry in stack.unbooked() {
            if let Some(kind) = entry.kind(cx.clock) {
                self.book(cx, entry.place, kind, now);
            }
        }
        self.offer.stack = stack;
    }

    #[inline(always)]
    pub(crate) fn book(&mut self, cx: &Context<'_>, place: Place, kind: ItemKind, now: Stamp) {
        let (wait, lane, bit) = (&mut self.waits[place.wait()], place.lane(), place.bit());
        let (at, waited) = (wait.row as usize, now.wrapping_sub(wait.began[lane]));
        wait.lanes &= !bit;
        wait.due &= !bit;
        self.traffic.longest_wait = self.traffic.longest_wait.max(waited);
        let row = &mut self.rows[at];
        if self.acked {
            let (object, forced) =
                (cx.index.store[wait.page].tag(lane).id, row.masks.forced & bit != 0);
            self.packets.push(Sent::new(object, kind, forced, wait.credit[lane], waited));
        }
        row.masks.settle(bit);
        self.last_sent_mut(at).set(lane, now);
        match kind {
            ItemKind::Update { .. } | ItemKind::FastShared => {}
            ItemKind::Spawn => self.book_spawn(at, lane, now),
            ItemKind::Despawn { .. } | ItemKind::TearOff => self.book_farewell(at, lane, now),
        }
    }

    fn book_spawn(&mut self, row: usize, lane: usize, now: Stamp) {
        let (row, bit) = (&mut self.rows[row], 1 << lane);
        if row.masks.held & bit == 0 {
            row.masks.end_farewell(bit);
            row.masks.held |= bit;
            row.since.set(lane, now);
        }
        *if self.acked { &mut row.masks.in_packet } else { &mut row.masks.confirmed } |= bit;
    }

    fn book_farewell(&mut self, row: usize, lane: usize, now: Stamp) {
        self.untidy.push(row as u32);
        let (row, bit) = (&mut self.rows[row], 1 << lane);
        row.masks.let_go(bit);
        if !self.acked {
            return row.masks.end_farewell(bit);
        }
        row.masks.leaving &= !bit;
        row.masks.in_packet |= bit & row.masks.torn;
        if row.masks.owed & bit == 0 {
            row.masks.owed |= bit;
            row.since.set(lane, now);
            self.unacked_farewells += 1;
        }
    }
}
