//! What each client holds, and what to send it now: items, order, budgets, acks and dormancy.
//!
//! A [`Ledger`] is told a connection's scope, and asks a [`Judge`] for permission and urgency. It
//! knows no driver.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

mod acks;
mod backlog;
mod balance;
mod booking;
mod clock;
mod departure;
mod fast;
mod intake;
mod item;
mod ledger;
mod offer;
mod order;
mod prefetch;
mod queue;
mod ranking;
mod receiver;
mod row;
mod stack;
mod stamps;
mod status;

use relevancy_index::lanes::{InstructionSet, Lanes};
use relevancy_index::{Eye, Index};
use serde::{Deserialize, Serialize};

pub use backlog::{Backlog, Waiting};
pub use clock::Clock;
pub use item::{DespawnReason, Item, ItemKind, Role};
pub use ledger::{Ledger, Traffic};
pub use receiver::{Acks, PacketReceiver};
pub use status::SendStatus;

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
    /// Whether packets are acked.
    pub acked: bool,
    /// The ticks after which an unreported packet is lost.
    pub ack_timeout: u32,
    /// How near a view must be to learn that a kept object has gone.
    pub destruction_distance: f32,
    /// The credit that a new spawn starts from.
    pub spawn_credit: f32,
    /// The bytes a tick of the fast shared path.
    pub fast_budget: u32,
    /// The instructions to select with.
    pub instructions: InstructionSet,
}

/// What a ledger asks of the rules and the driver, for its one connection.
pub trait Judge {
    /// Whether an object's own owner, audience and groups allow the connection.
    fn allows(&self, object: u32) -> bool;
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
    pub connection: u32,
    /// The views that serve it.
    pub eyes: &'a [Eye],
    /// Its rules and its driver.
    pub judge: &'a dyn Judge,
}

impl Context<'_> {
    /// Whether an object and all its parents allow the connection.
    fn allows_lineage(&self, object: u32) -> bool {
        self.index.lineage(object).all(|member| self.judge.allows(member))
    }
}
