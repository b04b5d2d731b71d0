//! The way to the other machines. The tick's thread only fills and empties queues, since a call to
//! Zenoh can wait for a peer.

mod options;
mod queue;
mod session;

use std::fmt;
use std::sync::Arc;
use std::thread::JoinHandle;

pub use options::NetworkOptions;
use parking_lot::{Condvar, Mutex};
pub(crate) use queue::{MAX_QUEUED, Queue};

use crate::maps::Map;
use crate::protocol::Channel;
use crate::{Error, Stats};

/// One server's or gateway's link to the others: a Zenoh session, on a thread of its own.
pub struct Network {
    mailbox: Arc<Mailbox>,
    thread: Option<JoinHandle<()>>,
}

/// What the tick's thread and Zenoh's share.
#[derive(Default)]
pub(crate) struct Mailbox {
    pub(crate) incoming: Mutex<Queue>,
    pub(crate) outgoing: Mutex<Outgoing>,
    has_work: Condvar,
}

#[derive(Default)]
pub(crate) struct Outgoing {
    pub(crate) messages: Queue,
    /// Whether to be subscribed, for each channel where that has changed.
    pub(crate) subscriptions: Map<Channel, bool>,
    is_closing: bool,
}

impl Network {
    /// Starts Zenoh. Peers that are not up yet are tried again until they are, and so is one that
    /// goes away. This and dropping it can take a moment. Nothing else waits for the network.
    pub fn open(options: &NetworkOptions) -> Result<Self, Error> {
        let mailbox = Arc::<Mailbox>::default();
        let thread = session::start(options, mailbox.clone())?;
        Ok(Self { mailbox, thread: Some(thread) })
    }

    /// A network whose messages a test carries.
    #[cfg(test)]
    pub(crate) fn over(mailbox: Arc<Mailbox>) -> Self {
        Self { mailbox, thread: None }
    }

    pub(crate) fn set_subscribed(&self, channel: Channel, is_subscribed: bool) {
        self.mailbox.outgoing.lock().subscriptions.insert(channel, is_subscribed);
    }

    pub(crate) fn publish(&self, channel: Channel, message: Vec<u8>) {
        self.mailbox.outgoing.lock().messages.push(channel, message);
    }

    /// Wakes the network's thread, once for all of a tick's work.
    pub(crate) fn flush(&self) {
        self.mailbox.has_work.notify_one();
    }

    pub(crate) fn receive(&self) -> impl Iterator<Item = (Channel, Vec<u8>)> + use<> {
        self.mailbox.incoming.lock().take().into_iter()
    }

    pub(crate) fn add_to(&self, stats: &mut Stats) {
        let sent = self.mailbox.outgoing.lock().messages.counts();
        let received = self.mailbox.incoming.lock().counts();
        stats.bytes_sent += sent.total_bytes;
        stats.bytes_received += received.total_bytes;
        stats.queued_bytes += sent.queued_bytes + received.queued_bytes;
        stats.dropped += sent.dropped + received.dropped;
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        self.mailbox.outgoing.lock().is_closing = true;
        self.flush();
        if self.thread.take().is_some_and(|thread| thread.join().is_err()) {
            tracing::error!("the network's thread panicked");
        }
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").finish_non_exhaustive()
    }
}
