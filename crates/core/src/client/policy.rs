use relevancy_delivery::{self as delivery, Context, Policy};
use relevancy_index::lanes::Lanes;
use relevancy_index::{ConnectionIndex, ObjectIndex};

use super::Sights;
use crate::World;
use crate::driver::{Backlog, Driver, Scoring, Viewer};
use crate::tick::DeliverySettings;

/// Answers one connection's ledger, from the rules and the driver.
#[derive(Clone, Copy)]
pub(crate) struct ConnectionPolicy<'a> {
    viewer: Viewer<'a>,
    driver: &'a dyn Driver,
    sights: &'a Sights,
}

impl<'a> ConnectionPolicy<'a> {
    #[inline]
    pub(super) fn new(
        world: &'a World,
        driver: &'a dyn Driver,
        connection: ConnectionIndex,
        sights: &'a Sights,
    ) -> Self {
        Self { viewer: sights.viewer(world, connection), driver, sights }
    }

    #[inline]
    pub(crate) fn viewer(&self) -> Viewer<'a> {
        self.viewer
    }

    #[inline]
    pub(crate) fn context<'b>(&'b self, delivery: &'b DeliverySettings) -> Context<'b> {
        let Viewer { world, connection, viewpoints, .. } = self.viewer;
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
        self.sights.allows(self.viewer.world, self.viewer.connection, object)
    }

    fn is_excluded(&self, object: ObjectIndex) -> bool {
        let Viewer { world, connection, .. } = self.viewer;
        let excluding =
            |member| world.groups.excluding(world.index.connections(), member, connection);
        world.index.with_parents(object).any(|member| excluding(member).is_some())
    }

    fn pace(&self, inner: delivery::Backlog<'_>) {
        self.driver.pace(&mut Backlog { viewer: self.viewer, sights: self.sights, inner });
    }

    fn score(&self, inner: delivery::Backlog<'_>, scores: &mut [Lanes]) {
        let backlog = Backlog { viewer: self.viewer, sights: self.sights, inner };
        self.driver.score(Scoring { backlog, scores });
    }
}
