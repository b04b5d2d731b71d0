//! What holds under every driver, with exact values.

mod driver_sections;
mod pacing;
mod stalling;
mod starvation;
mod thread_safety;

/// Core's own tests, which run here again under the real drivers.
#[path = "../../../core/tests/contract"]
mod core_tests {
    mod acks;
    mod bad_calls;
    mod booking;
    mod cap;
    pub(crate) mod config;
    mod dormancy;
    mod events;
    mod explain;
    mod extremes;
    mod kept_copies;
    mod leaving;
    mod lingering;
    mod links;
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
    pub(crate) mod stage;
    mod tiers;
    mod views;
    mod wire;
}

use core_tests::{config, stage};
use relevancy::DriverKind;

/// The driver of every [`stage::Stage`].
type TestedDriver = relevancy::Drivers;

/// What the config says after `driver`, for each run of a test.
const DRIVERS: [Option<DriverKind>; 3] =
    [Some(DriverKind::Iris), Some(DriverKind::RepGraph), Some(DriverKind::Legacy)];
