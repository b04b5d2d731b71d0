//! The waiting items, as a driver sees them.

use relevancy_index::PageId;
use relevancy_index::lanes::{LANES, Lanes};

use crate::clock::Stamp;
use crate::state::{Masks, Rows, Wait};
use crate::{Context, CreditKind};

/// What all the waits of a backlog share.
#[derive(Clone, Copy)]
struct Shared<'a> {
    rows: &'a Rows,
    now: Stamp,
    keeps_turns: bool,
}

/// Every spawn and update that waits for one connection.
pub struct Backlog<'a> {
    waits: &'a mut [Wait],
    shared: Shared<'a>,
}

impl<'a> Backlog<'a> {
    #[inline]
    pub(super) fn new(waits: &'a mut [Wait], rows: &'a Rows, cx: &Context<'_>) -> Self {
        let keeps_turns = cx.settings.credit == CreditKind::Turns;
        Self { waits, shared: Shared { rows, now: cx.clock.now(), keeps_turns } }
    }

    /// The pages in which something waits.
    #[inline]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = Waiting<'_>> {
        let shared = self.shared;
        let scored = self.waits.iter_mut().filter(|wait| wait.schedule().scored() != 0);
        scored.map(move |wait| Waiting { wait, shared })
    }

    /// The pages in which something is due that goes by its score, each with its part of `scores`.
    #[inline]
    pub fn to_score<'b>(
        &'b mut self,
        scores: &'b mut [Lanes],
    ) -> impl Iterator<Item = (Waiting<'b>, &'b mut Lanes)> {
        let shared = self.shared;
        let all = self.waits.iter_mut().zip(scores);
        all.filter(|(wait, _)| wait.schedule().ordinary() != 0)
            .map(move |(wait, scores)| (Waiting { wait, shared }, scores))
    }
}

/// The spawns and updates that wait in one page.
pub struct Waiting<'a> {
    wait: &'a mut Wait,
    shared: Shared<'a>,
}

impl Waiting<'_> {
    #[inline]
    fn masks(&self) -> &Masks {
        self.shared.rows.masks(self.wait.row())
    }

    /// The page.
    #[inline]
    pub fn page(&self) -> PageId {
        self.wait.page()
    }

    /// The lanes that wait.
    #[inline]
    pub fn scored(&self) -> u32 {
        self.wait.schedule().scored()
    }

    /// The lanes that are due unless they are held. Spawns, targets and forced items never are.
    #[inline]
    pub fn holdable(&self) -> u32 {
        self.wait.schedule().holdable() & self.wait.schedule().due()
    }

    /// The lanes that need an update, and not a spawn.
    #[inline]
    pub fn updates(&self) -> u32 {
        self.scored() & self.masks().confirmed()
    }

    /// The sum of each lane's priorities since it was last sent. It needs [`CreditKind::Priority`].
    #[inline(always)]
    pub fn priority_sums(&self) -> Lanes {
        debug_assert!(!self.shared.keeps_turns, "this driver's credit is turns");
        let mut sums = [0.0; LANES];
        for (sum, &credit) in sums.iter_mut().zip(self.wait.credit()) {
            *sum = f32::from_bits(credit);
        }
        sums
    }

    /// Replaces those sums. Lanes that do not wait may be given any value.
    #[inline(always)]
    pub fn set_priority_sums(&mut self, sums: &Lanes) {
        debug_assert!(!self.shared.keeps_turns, "this driver's credit is turns");
        for (credit, sum) in self.wait.credit_mut().iter_mut().zip(sums) {
            *credit = sum.to_bits();
        }
    }

    /// For each lane, the set of turns that it has had since it was last sent. It needs
    /// [`CreditKind::Turns`].
    #[inline]
    pub fn turns_mut(&mut self) -> &mut [u32; LANES] {
        debug_assert!(self.shared.keeps_turns, "this driver's credit is priority");
        self.wait.credit_mut()
    }

    /// The ticks for which a lane has waited, this one included.
    #[inline(always)]
    pub fn waited(&self, lane: usize) -> u32 {
        self.wait.waited(lane, self.shared.now).wrapping_add(1)
    }

    /// The ticks since a lane was last sent.
    #[inline(always)]
    pub fn since_sent(&self, lane: usize) -> u32 {
        self.shared.now.wrapping_sub(self.shared.rows.last_sent(self.wait.row()).get(lane))
    }

    /// The connection's whole scope, page by page.
    pub fn scope(&self) -> impl Iterator<Item = (PageId, u32)> {
        self.shared.rows.scope().filter(|&(_, lanes)| lanes != 0)
    }

    /// Holds some lanes back for this tick.
    #[inline]
    pub fn hold(&mut self, lanes: u32) {
        self.wait.schedule_mut().hold(lanes);
    }

    /// Lets some lanes take the fast shared path, if they are not due and have changed.
    pub fn share(&mut self, lanes: u32) {
        let changed = lanes & self.updates() & self.masks().fast_stale();
        self.wait.schedule_mut().allow_fast(changed);
    }
}
