//! One tick's verdict on the lanes of a wait.

use relevancy_index::{Flag, Page, check_empty, lane_masks};

use crate::state::Masks;

lane_masks! {
    /// What may be sent of one page on this tick. The next tick starts it over.
    pub(crate) struct Schedule {
        /// The spawns and updates for the driver to pace and score: all but those of priority 0.
        scored,
        /// May be offered on this tick, and has not been booked or skipped.
        due,
        /// The updates whose period has passed.
        period_passed,
        /// The updates that the driver may hold back.
        holdable,
        /// The lanes that go ahead of the driver's order.
        urgent,
        /// The view targets.
        targets,
        /// May be offered on the fast shared path.
        fast,
        /// Has been put in order with the objects that it is linked to, or has no links.
        ordered,
        /// The game has passed over it on this tick.
        skipped,
        /// Was due, and has been taken out to wait for another.
        blocked,
        /// Had no links when the tick ran.
        unlinked,
    }
}

impl Schedule {
    /// Makes everything due that its priority and its period allow. The driver then holds some back.
    #[inline(always)]
    pub(super) fn new(masks: &Masks, page: &Page, period_passed: u32) -> Self {
        let sendable = masks.sendable();
        let scored = sendable & !page.flagged(Flag::ZeroPriority);
        let unconditional = masks.removals() | sendable & masks.forced();
        let cut_off = sendable & masks.cut_off();
        let ready = sendable & !masks.confirmed() | period_passed;
        let urgent = unconditional | cut_off;
        Self {
            scored,
            due: unconditional | ready & (scored | cut_off),
            period_passed,
            holdable: period_passed & !urgent,
            urgent,
            targets: 0,
            fast: 0,
            ordered: !page.linked(),
            skipped: 0,
            blocked: 0,
            unlinked: !page.linked(),
        }
    }

    /// The due lanes that go by the driver's score.
    #[inline(always)]
    pub(crate) fn ordinary(&self) -> u32 {
        self.due & !self.urgent
    }

    pub(super) fn add_target(&mut self, bit: u32) {
        self.targets |= bit & self.scored;
        self.urgent |= self.targets;
        self.holdable &= !bit;
    }

    #[inline]
    pub(super) fn hold(&mut self, lanes: u32) {
        self.due &= !(lanes & self.holdable);
    }

    pub(super) fn allow_fast(&mut self, lanes: u32) {
        self.fast |= lanes;
    }

    /// Takes some lanes out of this tick's offer.
    #[inline]
    pub(crate) fn cancel(&mut self, lanes: u32) {
        self.due &= !lanes;
        self.blocked &= !lanes;
    }

    /// Takes a lane that has to wait for another out of the offer. Should a leader make it due
    /// again, it is put in order anew.
    pub(crate) fn block(&mut self, bit: u32) {
        self.due &= !bit;
        self.ordered &= !bit;
        self.blocked |= bit;
    }

    /// Makes a lane due again if it was taken out to wait for another.
    pub(crate) fn unblock(&mut self, bit: u32) {
        self.due |= bit & self.blocked;
    }

    /// Notes that the game has passed over a lane, which nothing makes due again on this tick.
    pub(crate) fn skip(&mut self, bit: u32) {
        self.skipped |= bit;
    }

    /// Makes some lanes urgent, and due if they are among the `waiting`.
    pub(crate) fn force(&mut self, lanes: u32, waiting: u32) {
        self.due |= lanes & waiting & !self.skipped;
        self.urgent |= lanes;
    }

    /// Makes a follower that is in scope due in spite of its priority and of the driver's pacing,
    /// though not of its period.
    pub(super) fn release(&mut self, bit: u32, masks: &Masks, page: &Page) {
        let unscored = page.flagged(Flag::ZeroPriority);
        let held_back = unscored & (!masks.confirmed() | self.period_passed) | self.holdable;
        // A follower that was linked after the tick waits for the next one. It is already marked as
        // `ordered`, so it would become due and never be offered.
        let passed_over = self.skipped | self.unlinked;
        let released = bit & held_back & masks.scope() & !masks.quiet() & !passed_over;
        self.due |= released;
        // It has no score to be ranked by.
        self.urgent |= released & unscored;
    }

    pub(crate) fn set_ordered(&mut self, bit: u32, ordered: bool) {
        relevancy_bitset::assign(&mut self.ordered, bit, ordered);
    }

    /// Checks the combinations that hold just after a tick.
    pub(crate) fn check(&self, masks: &Masks) -> Result<(), &'static str> {
        // There is no `..`, so a new mask does not compile until it has its rule here.
        let Self {
            scored,
            due,
            period_passed,
            holdable,
            urgent,
            targets,
            fast,
            ordered,
            skipped,
            blocked,
            unlinked,
        } = *self;
        let updates = masks.sendable() & masks.confirmed();
        check_empty([
            (scored & !masks.sendable(), "a lane is scored with nothing to send"),
            (due & !masks.outstanding(), "a lane is due with nothing to send"),
            (due & !urgent & !scored, "a lane is due with no score"),
            (masks.removals() & !(due & urgent), "a removal is held back"),
            (scored & !updates & !due, "a spawn is held back"),
            (period_passed & !updates, "only an update has a period"),
            (holdable & (urgent | !period_passed), "the driver may hold what it must not"),
            (urgent & !masks.outstanding(), "a lane is urgent with nothing to send"),
            (targets & !(urgent & scored), "a view target is not urgent"),
            (fast & !(updates & masks.fast_stale()), "a fast shared item has no news"),
            (ordered ^ unlinked, "linked items were ordered before any was offered"),
            (skipped | blocked, "an item was passed over before any was offered"),
        ])
    }

    #[cfg(test)]
    pub(super) fn with_due(due: u32) -> Self {
        Self { due, ..Self::EMPTY }
    }
}
