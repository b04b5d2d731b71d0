//! What a ledger is given.

use relevancy_index::lanes::{InstructionSet, Lanes};
use relevancy_index::{ConnectionIndex, Index, ObjectIndex, Page, PageId, TierMasks, Viewpoint};
use serde::{Deserialize, Serialize};

use crate::{Backlog, Clock, CreditKind};

/// What the link to a client promises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Delivery {
    /// Whatever is sent arrives, in order.
    #[default]
    Reliable,
    /// Packets may be lost, and the game reports which.
    Acked,
    /// The game does its own sending. There are no items, and they cost nothing.
    Off,
}

/// The settings that hold for every ledger.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The ticks after which an unreported packet is lost.
    pub ack_timeout: u32,
    /// Ticks a second.
    pub tick_rate: f32,
    /// How near a view must be to learn that a kept object has gone.
    pub destruction_distance: f32,
    /// What the driver keeps for each waiting item.
    pub credit: CreditKind,
    /// The bytes a tick of the fast shared path.
    pub fast_budget: u32,
    /// The vector instructions to use.
    pub instructions: InstructionSet,
}

/// What a ledger asks of the rules and the driver, for its one connection.
pub trait Policy {
    /// Whether the owner, audience and groups of an object and of all its parents allow the connection.
    fn allows(&self, object: ObjectIndex) -> bool;

    /// Whether an exclusion group of an object, or of one of its parents, does not allow it.
    fn is_excluded(&self, object: ObjectIndex) -> bool;

    /// Adds a tick's credit to what waits, and holds back what is not to go yet.
    fn pace(&self, backlog: Backlog<'_>);

    /// Scores the lanes of each page in which something is due. The highest goes first. It may be
    /// asked more than once a tick.
    fn score(&self, backlog: Backlog<'_>, scores: &mut [Lanes]);
}

/// The world, as one ledger sees it.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The facts.
    pub index: &'a Index,
    /// The settings.
    pub settings: &'a Settings,
    /// The time.
    pub clock: Clock,
    /// The ledger's connection.
    pub connection: ConnectionIndex,
    /// The views that serve it.
    pub viewpoints: &'a [Viewpoint],
    /// Its rules and its driver.
    pub policy: &'a dyn Policy,
}

impl<'a> Context<'a> {
    #[inline(always)]
    pub(crate) fn page(&self, page: PageId) -> &'a Page {
        &self.index.store()[page]
    }
}

/// How much of some objects in a page a client is to get.
#[derive(Clone, Copy, Debug)]
pub struct PageDetail {
    /// The page.
    pub page: PageId,
    /// The lanes that this speaks of. One that has just left scope can be among them.
    pub lanes: u32,
    /// Their tiers, which mean nothing where they are quiet.
    pub tiers: TierMasks,
    /// Those that get no item but a despawn.
    pub quiet: u32,
}
