//! What each client holds, and what to send it now: items, order, budgets, acks and dormancy.
//!
//! A [`Ledger`] is told one connection's scope, and asks a [`Policy`] for permission and urgency. It
//! knows no driver.
//!
//! | Folder | Owns |
//! |---|---|
//! | `state` | What the client has. Its masks change only by named transitions. |
//! | `schedule` | What is due on this tick, its rank, and the order among linked objects |
//! | `offer` | Next, sent and skip; the budget; and the gate that hides late booking |
//! | `packets` | Packet ids, time-outs, acks and losses; the link's measures and its budget; the client's receiver |
//!
//! # Terms
//!
//! - A *row* is what one client has of one page: a set of masks, and a tick stamp for each lane.
//! - A *wait* is the part of a row that exists only while something in it needs an item.
//! - A *removal* is a despawn or a tear-off: the last item that a client gets for an object.
//! - To *book* an item is to write into its row that it was sent.
//! - A *report* says that packets have arrived or were lost.
//!
//! # One connection and one object
//!
//! ```text
//!            enters scope           Spawn is sent              Spawn is acked
//!   Absent ───────────────▶ Pending ─────────────▶ Spawn unacked ────────────▶ Held ◀─┐ a change,
//!    ▲  ▲                    │   ▲                  │     │                    │ ▲ └──┘ an Update
//!    │  └────────────────────┘   └──────────────────┘     │                    │ │
//!    │       leaves scope          lost, or changed       └──── leaves scope ──┤ │ returns
//!    │                                                                         ▼ │
//!    │  removal is acked                  removal is sent                     Out of scope:
//!    └────────────────── Removal unacked ◀─────────────── Removal pending ◀─── kept, or not
//!                                        ───────────────▶
//!                                              lost
//! ```
//!
//! On a reliable link, sending counts as the ack. `state/masks.rs` says which masks stand for each
//! state, and checks their combinations.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

#![warn(clippy::wildcard_enum_match_arm)]

mod clock;
mod context;
mod item;
mod ledger;
mod offer;
mod packets;
mod schedule;
mod state;
mod status;

pub use clock::Clock;
pub use context::{Context, Delivery, PageDetail, Policy, Settings};
pub use item::{DespawnReason, Item, ItemKind, Role};
pub use ledger::{Ledger, Turn};
pub use offer::Traffic;
pub use packets::{Acks, LinkStats, PacketReceiver, Report};
pub use schedule::{Backlog, Waiting};
pub use state::{CreditKind, FAST_TURNS, Retention};
pub use status::SendStatus;
