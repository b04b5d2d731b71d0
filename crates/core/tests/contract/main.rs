//! What core promises under any driver, with exact values.
//!
//! Here the tests run under a driver that does as little as one can. The `relevancy-tests` package
//! runs the same files under Iris, RepGraph and Legacy, so list a new file there as well.

mod acks;
mod bad_calls;
mod booking;
mod cap;
mod config;
mod dormancy;
mod events;
mod explain;
mod extremes;
mod kept_copies;
mod leaving;
mod lingering;
mod links;
mod minimal_driver;
#[cfg(feature = "occlusion")]
mod occlusion;
mod order;
mod order_under_loss;
mod outages;
mod outbox;
mod recorder;
mod rules;
mod run_time;
mod scope;
mod spectators;
mod stage;
mod tiers;
mod views;
mod wire;
#[cfg(not(feature = "occlusion"))]
mod without_occlusion;

/// The driver of every [`stage::Stage`].
type TestedDriver = minimal_driver::Minimal;

/// What the config says after `driver`, for each run of a test.
const DRIVERS: [Option<relevancy_core::DriverKind>; 1] = [None];
