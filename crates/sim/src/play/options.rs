//! How to play an input.

use relevancy::{Config, DriverKind, Geometry};

use super::network::Conditions;
use crate::trace;

/// How to play an input. What is not set comes from the input itself.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) config: Option<Config>,
    pub(super) driver: Option<DriverKind>,
    pub(super) threads: Option<usize>,
    pub(super) scalar: bool,
    pub(super) drain: bool,
    pub(super) link: Option<Conditions>,
    pub(super) stand_ins: bool,
    pub(super) max_ticks: Option<u64>,
    pub(super) trace: trace::Options,
    pub(super) cull_distance: Option<f32>,
    pub(super) linger: Option<u32>,
    pub(super) eye_height: f32,
    pub(super) level: Option<Geometry>,
}

impl Options {
    /// Replaces the input's config.
    pub fn config(self, config: impl Into<Option<Config>>) -> Self {
        Self { config: config.into(), ..self }
    }

    /// Replaces the config's driver.
    pub fn driver(self, driver: impl Into<Option<DriverKind>>) -> Self {
        Self { driver: driver.into(), ..self }
    }

    /// Replaces the config's threads. It never changes a result.
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// Uses no vector instructions. It never changes a result. Default false.
    pub fn scalar(self, scalar: bool) -> Self {
        Self { scalar, ..self }
    }

    /// Drains every outbox instead of replaying a recording's sends and acks, as under another config.
    /// Default false.
    pub fn drain(self, drain: bool) -> Self {
        Self { drain, ..self }
    }

    /// Drains every outbox into a link that loses this share of packets and of acks, and takes
    /// `delay` ticks each way. The input's own acks and losses are ignored. The same seed loses the
    /// same ticks' packets. It has an effect only with `delivery: Acked`.
    pub fn link(self, loss: f64, delay: u32, seed: u64) -> Self {
        Self { link: Some(Conditions { loss, delay, seed }), ..self }
    }

    /// Takes a filter, prioritizer or node that a log names, and that is not built in, for the
    /// game's own. It then stands aside: it admits everything, at priority 1. Default false, which
    /// makes such a name an error.
    pub fn stand_ins(self, stand_ins: bool) -> Self {
        Self { stand_ins, ..self }
    }

    /// Stops after so many ticks. By default a file plays to its end, and a scene for 300.
    pub fn max_ticks(self, ticks: impl Into<Option<u64>>) -> Self {
        Self { max_ticks: ticks.into(), ..self }
    }

    /// How to read a trace. Its tick rate and up axis are taken from the config.
    pub fn trace(self, trace: trace::Options) -> Self {
        Self { trace, ..self }
    }

    /// The cull distance of every class of a trace that has no config. Default 15000.
    pub fn cull_distance(self, distance: impl Into<Option<f32>>) -> Self {
        Self { cull_distance: distance.into(), ..self }
    }

    /// The linger of every class of a trace that has no config. Default 4.
    pub fn linger(self, ticks: impl Into<Option<u32>>) -> Self {
        Self { linger: ticks.into(), ..self }
    }

    /// How far above its position each viewer of a trace has its view. Default 0.
    pub fn eye_height(self, height: f32) -> Self {
        Self { eye_height: height, ..self }
    }

    /// Adds an occluder named `level` to space 0, before the input's first line.
    pub fn level(self, level: impl Into<Option<Geometry>>) -> Self {
        Self { level: level.into(), ..self }
    }

    /// The config to play with, for an input that brings `own`.
    pub(super) fn resolve(&self, own: &Config) -> Config {
        let mut config = self.config.as_ref().unwrap_or(own).clone();
        config.driver = self.driver.or(config.driver);
        config.threads = self.threads.unwrap_or(config.threads);
        config
    }
}
