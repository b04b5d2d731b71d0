//! Timers for one connection's objects: how long they linger, and how long they are kept.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

#![warn(clippy::wildcard_enum_match_arm)]

mod lingers;
mod timers;

use relevancy_index::ConnectionIndex;

pub use lingers::Lingers;
pub use timers::Timers;

/// Rounds a deadline up to the connection's next turn, which comes every `throttle` ticks.
/// Connections take their turns on different ticks.
pub fn throttled(deadline: u64, connection: ConnectionIndex, throttle: u32) -> u64 {
    let phase = connection.get() as u64;
    (deadline + phase).next_multiple_of(throttle.max(1).into()) - phase
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..Default::default() })]

        #[test]
        fn a_throttle_delays_by_less_than_itself(at in 0..999u64, who in 0..99u32, by in 1..=128u32) {
            let turn = throttled(at, ConnectionIndex::new(who as usize), by);
            prop_assert!((at..at + u64::from(by)).contains(&turn));
            prop_assert_eq!((turn + u64::from(who)) % u64::from(by), 0);
        }
    }
}
