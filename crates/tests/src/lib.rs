//! The soak: seeded random games that mix every rule, and are checked on every tick against a
//! model that shares no code with the library.
//!
//! | Module | Holds |
//! |---|---|
//! | `run` | One game to play, and what it came to |
//! | `server` | The random calls, each of which must read back as it was made |
//! | `model` | The rules of scope, and the comparison of the library's answers with them |
//! | `basic` | Games that are sent through the harness of `relevancy-sim` |
//! | `wide` | Games with a sender, a link and clients of their own, in cramped or large worlds |
//!
//! Every check is an assertion. [`Run::play`] turns the panic into a [`Failure`].

mod basic;
mod choose;
mod coverage;
mod digest;
mod model;
mod run;
mod server;
mod setting;
mod wide;

use std::hash::BuildHasherDefault;

use relevancy::DriverKind;

pub use coverage::{Condition, Coverage};
pub use digest::Digest;
pub use run::{Failure, Kind, Outcome, Run};

/// Every driver.
pub const DRIVERS: [DriverKind; 3] = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];

/// Handles differ from one replicator to the next, and so does the order of a map or a set of
/// them. That order must never decide a call or reach a hash.
type Map<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<ahash::AHasher>>;
type Set<T> = std::collections::HashSet<T, BuildHasherDefault<ahash::AHasher>>;

/// Runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/config.md")]
#[doc = include_str!("../../../docs/scope.md")]
#[doc = include_str!("../../../docs/occlusion.md")]
#[doc = include_str!("../../../docs/delivery.md")]
#[doc = include_str!("../../../docs/testing.md")]
#[doc = include_str!("../../../docs/log.md")]
struct Manual;

/// Runs the recipes. A test in `tests/manual` fails if one is missing here.
#[cfg(doctest)]
mod cookbook {
    #[doc = include_str!("../../../docs/cookbook/bad-link.md")]
    struct BadLink;
    #[doc = include_str!("../../../docs/cookbook/changed-fields.md")]
    struct ChangedFields;
    #[doc = include_str!("../../../docs/cookbook/fog-of-war.md")]
    struct FogOfWar;
    #[doc = include_str!("../../../docs/cookbook/huge-objects.md")]
    struct HugeObjects;
    #[doc = include_str!("../../../docs/cookbook/instances.md")]
    struct Instances;
    #[doc = include_str!("../../../docs/cookbook/level-streaming.md")]
    struct LevelStreaming;
    #[doc = include_str!("../../../docs/cookbook/loot.md")]
    struct Loot;
    #[doc = include_str!("../../../docs/cookbook/projectiles.md")]
    struct Projectiles;
    #[doc = include_str!("../../../docs/cookbook/reconnecting.md")]
    struct Reconnecting;
    #[doc = include_str!("../../../docs/cookbook/references.md")]
    struct References;
    #[doc = include_str!("../../../docs/cookbook/send-rate.md")]
    struct SendRate;
    #[doc = include_str!("../../../docs/cookbook/sniper-scope.md")]
    struct SniperScope;
    #[doc = include_str!("../../../docs/cookbook/spectating.md")]
    struct Spectating;
    #[doc = include_str!("../../../docs/cookbook/squads.md")]
    struct Squads;
    #[doc = include_str!("../../../docs/cookbook/stealth.md")]
    struct Stealth;
    #[doc = include_str!("../../../docs/cookbook/vehicles.md")]
    struct Vehicles;
}
