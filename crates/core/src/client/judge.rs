use relevancy_delivery::{self as delivery, Context, Judge};
use relevancy_index::lanes::Lanes;

use super::Picks;
use crate::driver::{Backlog, Driver, Scoring, Viewer};
use crate::tick::Postage;

/// Answers a ledger from the rules and the driver.
#[derive(Clone, Copy)]
pub(crate) struct Referee<'a> {
    pub(crate) viewer: Viewer<'a>,
    pub(crate) driver: &'a dyn Driver,
    pub(crate) picks: &'a [Picks],
}

impl Referee<'_> {
    #[inline]
    pub(crate) fn context<'a>(&'a self, postage: &'a Postage) -> Context<'a> {
        let Viewer { world, connection, eyes } = self.viewer;
        let (settings, clock) = (&postage.settings, postage.clock);
        Context { index: &world.index, settings, clock, connection, eyes, judge: self }
    }
}

impl Judge for Referee<'_> {
    fn allows(&self, object: u32) -> bool {
        self.viewer.world.ban(object, self.viewer.connection).is_none()
    }

    fn pace(&self, inner: delivery::Backlog<'_>) {
        self.driver.pace(&mut Backlog { viewer: self.viewer, picks: self.picks, inner });
    }

    fn score(&self, inner: delivery::Backlog<'_>, scores: &mut [Lanes]) {
        self.driver.score(Scoring {
            backlog: Backlog { viewer: self.viewer, picks: self.picks, inner },
            scores,
        });
    }
}
