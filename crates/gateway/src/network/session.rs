//! The only file that calls Zenoh.

use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use zenoh::Wait;
use zenoh::pubsub::Subscriber;
use zenoh::qos::CongestionControl;

use super::{Mailbox, NetworkOptions};
use crate::Error;
use crate::maps::Map;
use crate::protocol::{Channel, Topic};

struct Session {
    zenoh: zenoh::Session,
    prefix: String,
    mailbox: Arc<Mailbox>,
    subscribers: Map<Channel, Subscriber<()>>,
}

/// Opens the session on its own thread. Zenoh would panic on a caller's single-threaded Tokio runtime.
pub(super) fn start(
    options: &NetworkOptions,
    mailbox: Arc<Mailbox>,
) -> Result<JoinHandle<()>, Error> {
    // Zenoh has no other way to set this, and cargo gives it the same environment as this crate.
    if option_env!("TCP_LINGER_TIMEOUT") != Some("0") {
        tracing::warn!(
            "a frozen peer can stop all traffic for 10 s: build with TCP_LINGER_TIMEOUT=0, \
             as under [env] in .cargo/config.toml"
        );
    }
    let prefix = options.prefix()?;
    let config = zenoh::Config::from_json5(&options.to_json().to_string()).map_err(failure)?;
    let (report, outcome) = mpsc::sync_channel(1);
    let run = move || match zenoh::open(config).wait() {
        Ok(zenoh) => {
            let _ = report.send(Ok(()));
            Session { zenoh, prefix, mailbox, subscribers: Map::default() }.run();
        }
        Err(error) => {
            let _ = report.send(Err(failure(error)));
        }
    };
    let builder = std::thread::Builder::new().name("relevancy-network".into());
    let thread = builder.spawn(run).map_err(failure)?;
    outcome.recv().map_err(failure)??;
    Ok(thread)
}

fn failure(cause: impl ToString) -> Error {
    Error::Network(cause.to_string())
}

impl Session {
    fn run(mut self) {
        loop {
            let mut outgoing = self.mailbox.outgoing.lock();
            self.mailbox.has_work.wait_while(&mut outgoing, |work| {
                work.subscriptions.is_empty() && work.messages.is_empty() && !work.is_closing
            });
            let subscriptions = std::mem::take(&mut outgoing.subscriptions);
            let messages = outgoing.messages.take();
            let is_closing = outgoing.is_closing;
            drop(outgoing);

            // A request for a snapshot must not overtake the subscription that is to receive it.
            for (channel, is_subscribed) in subscriptions {
                report(self.set_subscribed(channel, is_subscribed));
            }
            for (channel, message) in messages {
                let put = self.zenoh.put(self.key(channel), message);
                report(put.congestion_control(CongestionControl::Drop).wait());
            }
            if is_closing {
                return report(self.zenoh.close().wait());
            }
        }
    }

    fn set_subscribed(&mut self, channel: Channel, is_subscribed: bool) -> zenoh::Result<()> {
        if !is_subscribed {
            self.subscribers.remove(&channel);
        } else if !self.subscribers.contains_key(&channel) {
            let mailbox = self.mailbox.clone();
            let subscriber =
                self.zenoh.declare_subscriber(self.key(channel)).callback(move |sample| {
                    let message = sample.payload().to_bytes().into_owned();
                    mailbox.incoming.lock().push(channel, message);
                });
            self.subscribers.insert(channel, subscriber.wait()?);
        }
        Ok(())
    }

    /// The manual lists these, since access control is written in terms of them.
    fn key(&self, channel: Channel) -> String {
        let prefix = &self.prefix;
        match channel {
            Channel::Server(server) => format!("{prefix}/server/{}", server.0),
            Channel::Directory => format!("{prefix}/stream/directory"),
            Channel::Objects(Topic::Everywhere) => format!("{prefix}/stream/everywhere"),
            Channel::Objects(Topic::Region { space, cell: [x, y] }) => {
                format!("{prefix}/stream/region/{space}/{x}/{y}")
            }
            Channel::Objects(Topic::Player(player)) => {
                format!("{prefix}/stream/player/{}", player.0)
            }
            Channel::Objects(Topic::Group(hash)) => format!("{prefix}/stream/group/{hash:x}"),
        }
    }
}

/// A message that could not go is a lost one, which the protocol makes up for.
fn report(outcome: zenoh::Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("Zenoh failed: {error}");
    }
}
