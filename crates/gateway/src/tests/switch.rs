//! A network that loses, delays, repeats and reorders, by a seed.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Network;
use crate::maps::Set;
use crate::network::Mailbox;
use crate::protocol::Channel;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weather {
    pub(super) loss: f64,
    pub(super) repeats: f64,
    /// Each message takes from 0 to so many ticks.
    pub(super) delay: u64,
}

pub(super) struct Switch {
    pub(super) weather: Weather,
    /// Whatever this says so of is lost. It is given the sender's port and the channel.
    pub(super) cut: Box<dyn Fn(usize, Channel) -> bool>,
    /// Every message that has been published, while this is present.
    pub(super) tap: Option<Vec<(Channel, Vec<u8>)>>,
    ports: Vec<Port>,
    /// By the tick of arrival.
    in_flight: BTreeMap<u64, Vec<(usize, Channel, Vec<u8>)>>,
    now: u64,
    random: fastrand::Rng,
}

#[derive(Default)]
struct Port {
    mailbox: Arc<Mailbox>,
    subscriptions: Set<Channel>,
}

impl Switch {
    pub(super) fn new(seed: u64, ports: usize) -> Self {
        Self {
            weather: Weather::default(),
            cut: Box::new(|_, _| false),
            tap: None,
            ports: (0..ports).map(|_| Port::default()).collect(),
            in_flight: BTreeMap::new(),
            now: 0,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// Gives a port to a new process. What was on its way to the old one is lost.
    pub(super) fn plug(&mut self, port: usize) -> Network {
        self.ports[port] = Port::default();
        for messages in self.in_flight.values_mut() {
            messages.retain(|&(to, ..)| to != port);
        }
        Network::over(self.ports[port].mailbox.clone())
    }

    pub(super) fn inject(&self, port: usize, channel: Channel, message: Vec<u8>) {
        self.ports[port].mailbox.incoming.lock().push(channel, message);
    }

    pub(super) fn is_subscribed(&self, port: usize, channel: Channel) -> bool {
        self.ports[port].subscriptions.contains(&channel)
    }

    /// Carries one tick's messages.
    pub(super) fn carry(&mut self) {
        self.now += 1;
        for port in &mut self.ports {
            for (channel, is_subscribed) in port.mailbox.outgoing.lock().subscriptions.drain() {
                if is_subscribed {
                    port.subscriptions.insert(channel);
                } else {
                    port.subscriptions.remove(&channel);
                }
            }
        }
        for from in 0..self.ports.len() {
            let messages = self.ports[from].mailbox.outgoing.lock().messages.take();
            for (channel, message) in messages {
                if !(self.cut)(from, channel) {
                    self.send(channel, &message);
                }
                if let Some(tap) = &mut self.tap {
                    tap.push((channel, message));
                }
            }
        }
        for (to, channel, message) in self.in_flight.remove(&self.now).unwrap_or_default() {
            self.inject(to, channel, message);
        }
    }

    fn send(&mut self, channel: Channel, message: &[u8]) {
        for to in 0..self.ports.len() {
            if !self.is_subscribed(to, channel) || self.random.f64() < self.weather.loss {
                continue;
            }
            let mut delays = vec![self.random.u64(..=self.weather.delay)];
            if self.random.f64() < self.weather.repeats {
                delays.push(self.random.u64(..=30));
            }
            for delay in delays {
                let arrivals = self.in_flight.entry(self.now + delay).or_default();
                arrivals.push((to, channel, message.to_vec()));
            }
        }
    }
}
