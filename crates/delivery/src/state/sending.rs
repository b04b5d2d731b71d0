//! What sending an item, and its ack or its loss, do to the state.

use relevancy_index::{ObjectId, ObjectIndex, RowIndex, Slot};

use super::credit::Credit;
use super::waits::Urgency;
use super::{State, WaitLane};
use crate::clock::Stamp;
use crate::{Context, ItemKind};

/// What a packet keeps of an item, to take its ack or to send it again.
#[derive(Clone, Copy)]
pub(crate) struct Receipt {
    /// By handle, since the object may change page while the packet is in flight.
    object: ObjectId,
    credit: Credit,
    waited: u32,
    is_removal: bool,
    has_whole_state: bool,
    forced: bool,
}

impl State {
    /// Writes into its row that an item was sent. `keep` gets its receipt, if packets are acked.
    #[inline(always)]
    pub(crate) fn book(
        &mut self,
        cx: &Context<'_>,
        at: WaitLane,
        kind: ItemKind,
        sent_on: Stamp,
        keep: impl FnOnce(Receipt),
    ) {
        let (lane, bit) = (at.lane(), at.bit());
        let wait = &mut self.waits[at.wait()];
        debug_assert!(at.is_in(wait.lanes()), "an item is booked once, and only while it waits");
        wait.end(bit);
        let row = wait.row();
        let waited = wait.waited(lane, sent_on);
        self.longest_wait = self.longest_wait.max(waited);

        let acked = self.rows.is_acked();
        let masks = self.rows.masks_mut(row);
        if acked {
            keep(Receipt {
                object: cx.page(wait.page()).id(lane),
                credit: wait.credit()[lane],
                waited,
                is_removal: kind.is_removal(),
                has_whole_state: kind.has_whole_state(),
                forced: at.is_in(masks.forced()),
            });
        }
        let is_first = masks.send(bit, kind, acked);
        self.rows.set_last_sent(row, lane, sent_on);
        if is_first {
            self.rows.set_since(row, lane, sent_on);
        }
        if kind.is_removal() {
            self.rows.mark_dirty(row);
            if is_first {
                self.departures.count_owed_acks(0, bit);
            }
        }
    }

    /// Notes that a fast shared item was sent. It is never acked, and the update still waits.
    pub(crate) fn book_fast(&mut self, cx: &Context<'_>, at: WaitLane) {
        let wait = &mut self.waits[at.wait()];
        let credit = &mut wait.credit_mut()[at.lane()];
        *credit = cx.settings.credit.after_fast_item(*credit);
        self.rows.masks_mut(wait.row()).send_fast(at.bit());
    }

    /// Notes that a despawn has taken an object's subobjects from the client too. Only those that
    /// are torn off can still be waiting, since the others go first.
    pub(crate) fn note_parent_despawned(&mut self, cx: &Context<'_>, parent: ObjectIndex) {
        for member in cx.index.with_subobjects(parent).into_iter().skip(1) {
            let slot = cx.index.slot(member);
            if let Some(row) = self.rows.find(slot.page())
                && slot.is_in(self.rows.masks(row).torn_off() & self.rows.masks(row).held())
            {
                self.rows.masks_mut(row).unconfirm(slot.bit());
                if self.rows.is_acked() {
                    // The ack of an earlier item must not confirm it again.
                    self.rows.set_since(row, slot.lane(), cx.clock.now());
                }
            }
        }
    }

    /// Lets an item lead the ordinary ones of the next tick, should this one end before it goes.
    pub(crate) fn note_cut_off(&mut self, at: WaitLane) {
        self.rows.masks_mut(self.waits[at.wait()].row()).note_cut_off(at.bit());
    }

    /// Makes an object's spawn go ahead of the ordinary items, if it waits for one.
    pub(crate) fn force_spawn(&mut self, cx: &Context<'_>, object: ObjectIndex) {
        let slot = cx.index.slot(object);
        let Some(row) = self.rows.find(slot.page()) else { return };
        let spawn = self.rows.masks_mut(row).force_spawn(slot.bit());
        if let Some(wait) = self.rows.wait(row) {
            let waiting = self.waits[wait].lanes();
            self.waits[wait].schedule_mut().force(spawn, waiting);
        }
    }

    #[inline]
    fn find_receipt(&self, cx: &Context<'_>, receipt: Receipt) -> Option<(RowIndex, Slot)> {
        let slot = cx.index.locate_even_destroyed(receipt.object)?;
        Some((self.rows.find(slot.page())?, slot))
    }

    /// Notes that the packet with an item has been closed.
    #[inline]
    pub(crate) fn packet_closed(&mut self, cx: &Context<'_>, receipt: Receipt) {
        if receipt.has_whole_state
            && let Some((row, _)) = self.find_receipt(cx, receipt)
        {
            self.rows.masks_mut(row).close_packet();
        }
    }

    /// Takes the ack of an item.
    #[inline]
    pub(crate) fn arrived(&mut self, cx: &Context<'_>, receipt: Receipt, sent_on: Stamp) {
        let Some((row, slot)) = self.find_receipt(cx, receipt) else { return };
        // The client has newer state, or the item is from an earlier stay in its scope.
        if sent_on < self.rows.since(row, slot.lane()) {
            return;
        }
        let masks = self.rows.masks_mut(row);
        if !receipt.is_removal && slot.is_in(masks.held()) {
            masks.confirm(slot.bit());
            self.rows.set_since(row, slot.lane(), sent_on);
        } else if receipt.is_removal && slot.is_in(masks.removal_unacked()) {
            // An object that is back in scope waits for its spawn, and was no longer counted.
            let gone = slot.bit() & !masks.scope();
            masks.confirm_removal(slot.bit());
            if let Some(wait) = self.rows.wait(row) {
                self.waits[wait].end(gone);
            }
            self.departures.count_owed_acks(gone, 0);
            self.rows.mark_dirty(row);
        }
    }

    /// Makes a lost item pending again with its old urgency, unless a later one has replaced it.
    pub(crate) fn lost(&mut self, cx: &Context<'_>, receipt: Receipt, sent_on: Stamp) {
        let Some((row, slot)) = self.find_receipt(cx, receipt) else { return };
        let is_replaced = self.rows.last_sent(row).get(slot.lane()) != sent_on;
        if is_replaced
            || !self.rows.masks_mut(row).resend(slot.bit(), receipt.is_removal, receipt.forced)
        {
            return;
        }
        let wait = self.waits.find_or_add(&mut self.rows, row);
        // A change since then may have waited long enough to be the more urgent.
        let credit = match wait.urgency(slot.lane()) {
            Some(newer) => cx.settings.credit.merge(newer.credit, receipt.credit),
            None => receipt.credit,
        };
        wait.resume(slot.lane(), Urgency { credit, began: sent_on.saturating_sub(receipt.waited) });
    }
}
