//! The detail tiers of one client's copies, and the fields that were left out of them.
//!
//! A row has one `since` for each object, which every item moves, whatever its tier. So once an item
//! has left some fields out, that `since` is wrong for them. The first item at a finer tier therefore
//! has all of that tier's fields, and so has each further one until the client has acked one of them.

use relevancy_index::{COARSE_TIERS, Relocation, TierMasks};

/// The tiers of one row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tiers {
    /// The tier of the next item. Out of scope, it is the last one that the object had.
    present: TierMasks,
    /// The tier of the last spawn or update.
    sent: TierMasks,
    /// The lanes whose tier has become finer, and for which no item since then has been acked.
    incomplete: u32,
    /// By tier: the lanes with a change that no coarser tier has, made while they were coarser or
    /// out of scope.
    missed: [u32; COARSE_TIERS],
}

impl Tiers {
    #[inline]
    pub(super) fn present(&self) -> TierMasks {
        self.present
    }

    #[inline]
    pub(super) fn incomplete(&self) -> u32 {
        self.incomplete
    }

    /// The lanes in which the client may lack a field of the present tier.
    #[inline]
    pub(super) fn may_lack_fields(&self) -> u32 {
        self.present.finer_than(self.sent) | self.incomplete
    }

    /// Forgets the past of some lanes, which the client has nothing of, or has whole from the level.
    pub(super) fn start(&mut self, lanes: u32) {
        self.sent.set(lanes, TierMasks::FINEST);
        self.incomplete &= !lanes;
        self.missed = self.missed.map(|missed| missed & !lanes);
    }

    /// Takes the tiers of some lanes. Returns those of them that are now owed what was left out.
    pub(super) fn set(&mut self, lanes: u32, tiers: TierMasks) -> u32 {
        self.present.set(lanes, tiers);
        let mut owed = lanes & self.present.finer_than(self.sent);
        for (tier, missed) in self.missed.iter_mut().enumerate() {
            let now_visible = *missed & lanes & !self.present.coarser_than(tier);
            *missed &= !now_visible;
            owed |= now_visible;
        }
        owed
    }

    /// Takes a page's changes by tier. Returns those that the tiers of the lanes in scope have.
    pub(super) fn take_changes(&mut self, changes: [u32; COARSE_TIERS], scope: u32) -> u32 {
        let mut visible = 0;
        for (tier, changed) in changes.into_iter().enumerate() {
            let fine_enough = scope & !self.present.coarser_than(tier);
            visible |= changed & fine_enough;
            self.missed[tier] |= changed & !fine_enough;
        }
        visible
    }

    /// Books the spawns or updates of some lanes. Returns those for which older acks must no longer
    /// count, since those items lacked fields that these have.
    #[inline]
    pub(super) fn send(&mut self, lanes: u32, acked: bool) -> u32 {
        let finer = if acked { lanes & self.present.finer_than(self.sent) } else { 0 };
        self.incomplete |= finer;
        self.sent.set(lanes, self.present);
        // What these lanes have missed is in finer tiers, and those are sent whole in any case.
        self.missed = self.missed.map(|missed| missed & !lanes);
        finer
    }

    /// Takes the ack of an item that counts.
    pub(super) fn confirm(&mut self, bit: u32) {
        self.incomplete &= !bit;
    }

    pub(super) fn relocate(&mut self, new: &mut Self, relocation: Relocation) {
        // There is no `..`, so a new field must say how it follows.
        let Self { present, sent, incomplete, missed } = self;
        present.relocate(&mut new.present, relocation);
        sent.relocate(&mut new.sent, relocation);
        relocation.move_bit(incomplete, &mut new.incomplete);
        for (old, new) in missed.iter_mut().zip(&mut new.missed) {
            relocation.move_bit(old, new);
        }
    }
}
