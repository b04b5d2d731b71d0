//! What sending an item, and its ack or its loss, do to the state.

use relevancy_bitset::ones;
use relevancy_index::{ObjectIndex, RowIndex, Slot};

use super::credit::Credit;
use super::waits::Urgency;
use super::{Masks, State, Wait, WaitIndex, WaitLane};
use crate::clock::Stamp;
use crate::{Context, CreditKind, ItemKind};

/// See [`State::book_updates`].
pub(crate) const MAX_BOOKED_TOGETHER: usize = 128;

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
    /// That of an item which is about to be booked.
    #[inline(always)]
    fn new(wait: &Wait, masks: &Masks, lane: usize, content: Content, sent_on: Stamp) -> Self {
        Self {
            slot: wait.slot(lane),
            row_hint: wait.row().get() as u16,
            content,
            forced: masks.forced() >> lane & 1 != 0,
            credit: wait.credit()[lane],
            waited: wait.waited(lane, sent_on),
        }
    }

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
            keep(Receipt::new(wait, masks, lane, Content::of(kind), sending.on));
        }
        let is_first = masks.send(bit, kind, acked, sending.in_open_packet);
        self.rows.last_sent_mut(row).set(lane, sending.on);
        if is_first {
            self.rows.set_since(row, lane, sending.on);
        }
        if !kind.is_removal() {
            self.book_tiers(row, bit, sending.on);
        } else {
            self.rows.mark_dirty(row);
            if is_first {
                self.departures.count_owed_acks(0, bit);
            }
        }
    }

    /// As [`book`](Self::book), for up to [`MAX_BOOKED_TOGETHER`] updates. Most share their row with
    /// others, and a row is written once for all of them.
    #[inline(always)]
    pub(crate) fn book_updates(
        &mut self,
        updates: impl Iterator<Item = WaitLane>,
        sent_on: Stamp,
        mut keep: impl FnMut(Receipt),
    ) {
        let mut waits = [WaitIndex::new(0); MAX_BOOKED_TOGETHER];
        let mut count = 0;
        let mut longest_wait = self.longest_wait;
        for at in updates {
            let wait = &mut self.waits[at.wait()];
            longest_wait = longest_wait.max(wait.waited(at.lane(), sent_on));
            // Whether a wait is new to the list is too hard to predict for a branch.
            waits[count] = at.wait();
            count += usize::from(wait.add_to_booking(at.bit()));
        }
        self.longest_wait = longest_wait;
        for &wait in &waits[..count] {
            let wait = &mut self.waits[wait];
            let (lanes, row) = (wait.end_booking(), wait.row());
            if self.rows.is_acked() {
                let masks = self.rows.masks(row);
                ones(lanes).for_each(|lane| {
                    keep(Receipt::new(wait, masks, lane, Content::Update, sent_on))
                });
            }
            self.rows.masks_mut(row).send_updates(lanes);
            self.rows.last_sent_mut(row).raise(lanes, sent_on);
            self.book_tiers(row, lanes, sent_on);
        }
    }

    #[inline(always)]
    fn book_tiers(&mut self, row: RowIndex, lanes: u32, sent_on: Stamp) {
        let acked = self.rows.is_acked();
        if let Some(tiers) = self.rows.tiers_mut(row) {
            for lane in ones(tiers.send(lanes, acked)) {
                self.rows.set_since(row, lane, sent_on);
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

    /// Takes the acks of some items. Updates that share a row are taken together.
    #[inline]
    pub(crate) fn all_arrived(&mut self, mut receipts: &[Receipt], sent_on: Stamp) {
        while let Some(first) = receipts.first() {
            let is_alike = |receipt: &&Receipt| {
                receipt.slot.page() == first.slot.page() && receipt.content == Content::Update
            };
            let alike = receipts.iter().take_while(is_alike);
            let (count, lanes) = alike
                .fold((0, 0), |(count, lanes), receipt| (count + 1, lanes | receipt.slot.bit()));
            let (run, rest) = receipts.split_at(usize::max(count, 1));
            receipts = rest;
            let complete = |row| self.rows.masks(row).confirmed() & !self.rows.incomplete(row);
            match self.row_of(first) {
                // All that such an ack does to a complete copy is to move its `since`.
                Some(row) if lanes != 0 && lanes & !complete(row) == 0 => {
                    self.rows.raise_since(row, lanes, sent_on);
                }
                Some(row) => run.iter().for_each(|receipt| self.arrived(row, receipt, sent_on)),
                None => {}
            }
        }
    }

    fn arrived(&mut self, row: RowIndex, receipt: &Receipt, sent_on: Stamp) {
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
            if let Some(tiers) = self.rows.tiers_mut(row) {
                tiers.confirm(slot.bit());
            }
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
        let is_back = content.is_removal() && slot.is_in(self.rows.masks(row).scope());
        let wait = self.waits.find_or_add(&mut self.rows, row);
        // The object is back in scope, so a spawn waits, which must not take the removal's urgency.
        if is_back {
            return;
        }
        // A change since then may have waited long enough to be the more urgent.
        let credit = match wait.urgency(slot.lane()) {
            Some(newer) => credit_kind.merge(newer.credit, receipt.credit),
            None => receipt.credit,
        };
        wait.resume(slot.lane(), Urgency { credit, began: sent_on.saturating_sub(receipt.waited) });
    }
}
