//! Seeded random games that mix every rule, played through a lossy link and checked on every tick
//! against a model that shares no code with the library.

mod arguments;
mod calls;
mod game;
mod model;
mod setting;

use relevancy::DriverKind;

pub use game::{Failure, Outcome, Run};

/// Every driver.
pub const DRIVERS: [DriverKind; 3] = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];

/// Runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/scope.md")]
#[doc = include_str!("../../../docs/delivery.md")]
#[doc = include_str!("../../../docs/testing.md")]
struct Manual;
