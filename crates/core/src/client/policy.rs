use relevancy_delivery::{self as delivery, Context, Policy};
use relevancy_index::ObjectIndex;
use relevancy_index::lanes::Lanes;

use super::Sources;
use crate::driver::{Backlog, Driver, Scoring, Viewer};
use crate::tick::DeliverySettings;

/// Answers one connection's ledger, from the rules and the driver.
#[derive(Clone, Copy)]
pub(crate) struct ConnectionPolicy<'a> {
    viewer: Viewer<'a>,
    driver: &'a dyn Driver,
    sources: &'a Sources,
}

impl<'a> ConnectionPolicy<'a> {
    #[inline]
    pub(super) fn new(viewer: Viewer<'a>, driver: &'a dyn Driver, sources: &'a Sources) -> Self {
        Self { viewer, driver, sources }
    }

    #[inline]
    pub(crate) fn viewer(&self) -> Viewer<'a> {
        self.viewer
    }

    #[inline]
    pub(crate) fn context<'b>(&'b self, delivery: &'b DeliverySettings) -> Context<'b> {
        let Viewer { world, connection, viewpoints } = self.viewer;
        Context {
            index: &world.index,
            settings: &delivery.settings,
            clock: delivery.clock,
            connection,
            viewpoints,
            policy: self,
        }
    }
}

impl Policy for ConnectionPolicy<'_> {
    fn allows(&self, object: ObjectIndex) -> bool {
        self.viewer.world.ban(object, self.viewer.connection).is_none()
    }

    fn pace(&self, inner: delivery::Backlog<'_>) {
        self.driver.pace(&mut Backlog { viewer: self.viewer, sources: self.sources, inner });
    }

    fn score(&self, inner: delivery::Backlog<'_>, scores: &mut [Lanes]) {
        let backlog = Backlog { viewer: self.viewer, sources: self.sources, inner };
        self.driver.score(Scoring { backlog, scores });
    }
}
