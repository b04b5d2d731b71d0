//! What servers and gateways say to each other. Nothing here knows of sockets or clocks.
//!
//! A *stream* is what one server publishes on one [`Channel`]: a *batch* on every tick, numbered by
//! that tick, and empty when nothing has changed. A *snapshot* says all that the stream holds at
//! the end of a tick, so a gateway that joins late or loses a batch goes on from there.
//!
//! Objects travel on the streams of their [`Topic`]s. A server's *directory* is one more stream. It
//! says which of the others exist, and holds the server's groups and the players' rights in them.
//!
//! **The rule that keeps secrets:** a gateway reads no stream beyond the tick of its server's
//! directory, and sends an object only while one of its streams has reached that very tick. So an
//! object's state, its rules and its server's groups are always those of one moment.

mod layout;
mod message;
mod record;
mod state;

pub(crate) use layout::{Channel, Layout, Topic};
pub(crate) use message::{
    Batch, BatchWriter, End, Entry, GroupSettings, Header, MAX_MESSAGE, Mail, Notice, Offer,
    Refusal, Request,
};
pub use record::Audience;
pub(crate) use record::{Epoch, Life, Name, Record, Rules, check_name, check_position};
pub(crate) use state::State;

/// The ticks after which an unanswered request or hand-over is first repeated.
pub(crate) const RETRY: u64 = 6;

/// The ticks between a gateway's reminders of which streams it follows.
pub(crate) const RENEWAL: u64 = 30;

/// The ticks for which a server goes on publishing a stream after the last reminder.
pub(crate) const LEASE: u64 = 5 * RENEWAL;
