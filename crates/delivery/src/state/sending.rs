//! What sending an item, and its ack or its loss, do to the state.

use relevancy_index::{ObjectIndex, RowIndex, Slot};

use super::credit::Credit;
use super::waits::Urgency;
use super::{State, WaitLane};
use crate::clock::Stamp;
use crate::{Context, CreditKind, ItemKind};

/// What a packet keeps of an item, to take its ack or to send it again.
///
/// It names its object by slot, which saves looking that up. So it must never count for another
/// object that comes to have the slot:
///
/// - One that is spawned there sets `since` and `last_sent`, which shut out all older receipts.
/// - One that brings its stamps from another page, or that the client has from the level, does not.
///   The ledger then has [`forward`](Self::forward) void the lane's receipts.
#[derive(Clone, Copy)]
pub(crate) struct Receipt {
    slot: Slot,
    /// The low bits of the index that its row had. Rows seldom move, so this is tried first.
    row_hint: u16,
    content: Content,
    forced: bool,
    credit: Credit,
    waited: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Update,
    Spawn,
    Despawn,
    TearOff,
}

impl Content {
    #[inline(always)]
    fn of(kind: ItemKind) -> Self {
        match kind {
            ItemKind::Update { .. } | ItemKind::FastShared => Self::Update,
            ItemKind::Spawn => Self::Spawn,
            ItemKind::Despawn { .. } => Self::Despawn,
            ItemKind::TearOff => Self::TearOff,
        }
    }

    #[inline(always)]
    fn is_removal(self) -> bool {
        matches!(self, Self::Despawn | Self::TearOff)
    }
}

impl Receipt {
    /// Changes its slot, or with `None` voids it.
    #[inline]
    pub(crate) fn forward(&mut self, forward: impl Fn(Slot) -> Option<Slot>) {
        // The default slot is in the staging page, for which no client has a row.
        self.slot = forward(self.slot).unwrap_or_default();
    }
}

/// When and how an item went.
#[derive(Clone, Copy)]
pub(crate) struct Sending {
    pub(crate) on: Stamp,
    /// Whether it is in a packet that has yet to be closed. On a reliable link there are none.
    pub(crate) in_open_packet: bool,
}

impl State {
    /// Writes into its row that an item was sent. `keep` gets its receipt, if packets are acked.
    #[inline(always)]
    pub(crate) fn book(
        &mut self,
        at: WaitLane,
        kind: ItemKind,
        sending: Sending,
        keep: impl FnOnce(Receipt),
    ) {
        let (lane, bit) = (at.lane(), at.bit());
        let wait = &mut self.waits[at.wait()];
        debug_assert!(at.is_in(wait.lanes()), "an item is booked once, and only while it waits");
        wait.end(bit);
        let row = wait.row();
        let waited = wait.waited(lane, sending.on);
        self.longest_wait = self.longest_wait.max(waited);

        let acked = self.rows.is_acked();
        let masks = self.rows.masks_mut(row);
        if acked {
            keep(Receipt {
                slot: wait.slot(lane),
                row_hint: row.get() as u16,
                content: Content::of(kind),
                forced: at.is_in(masks.forced()),
                credit: wait.credit()[lane],
                waited,
            });
        }
        let is_first = masks.send(bit, kind, acked, sending.in_open_packet);
        self.rows.set_last_sent(row, lane, sending.on);
        if is_first {
            self.rows.set_since(row, lane, sending.on);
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

    #[inline(always)]
    fn row_of(&self, receipt: &Receipt) -> Option<RowIndex> {
        let (page, hint) = (receipt.slot.page(), usize::from(receipt.row_hint));
        if self.rows.pages().get(hint) == Some(&page) {
            Some(RowIndex::new(hint))
        } else {
            self.rows.find(page)
        }
    }

    /// Notes that the packet with an item has been closed.
    #[inline]
    pub(crate) fn packet_closed(&mut self, receipt: &Receipt) {
        if matches!(receipt.content, Content::Spawn | Content::TearOff)
            && let Some(row) = self.row_of(receipt)
        {
            self.rows.masks_mut(row).close_packet();
        }
    }

    /// Takes the ack of an item.
    #[inline(always)]
    pub(crate) fn arrived(&mut self, receipt: &Receipt, sent_on: Stamp) {
        let Some(row) = self.row_of(receipt) else { return };
        let slot = receipt.slot;
        // The client has newer state, or the item is from an earlier stay in its scope.
        if sent_on < self.rows.since(row, slot.lane()) {
            return;
        }
        let masks = self.rows.masks_mut(row);
        if receipt.content.is_removal() {
            self.removal_arrived(row, slot);
        } else if slot.is_in(masks.held()) {
            masks.confirm(slot.bit());
            self.rows.set_since(row, slot.lane(), sent_on);
        }
    }

    fn removal_arrived(&mut self, row: RowIndex, slot: Slot) {
        let masks = self.rows.masks_mut(row);
        if !slot.is_in(masks.removal_unacked()) {
            return;
        }
        // An object that is back in scope waits for its spawn, and was no longer counted.
        let gone = slot.bit() & !masks.scope();
        masks.confirm_removal(slot.bit());
        if let Some(wait) = self.rows.wait(row) {
            self.waits[wait].end(gone);
        }
        self.departures.count_owed_acks(gone, 0);
        self.rows.mark_dirty(row);
    }

    /// Makes a lost item pending again with its old urgency, unless a later one has replaced it.
    pub(crate) fn lost(&mut self, receipt: &Receipt, sent_on: Stamp, credit_kind: CreditKind) {
        let Some(row) = self.row_of(receipt) else { return };
        let Receipt { slot, content, forced, .. } = *receipt;
        let is_replaced = self.rows.last_sent(row).get(slot.lane()) != sent_on;
        if is_replaced || !self.rows.masks_mut(row).resend(slot.bit(), content.is_removal(), forced)
        {
            return;
        }
        let wait = self.waits.find_or_add(&mut self.rows, row);
        // A change since then may have waited long enough to be the more urgent.
        let credit = match wait.urgency(slot.lane()) {
            Some(newer) => credit_kind.merge(newer.credit, receipt.credit),
            None => receipt.credit,
        };
        wait.resume(slot.lane(), Urgency { credit, began: sent_on.saturating_sub(receipt.waited) });
    }
}
