//! Timers for one connection's objects: how long they linger, and how long they are kept.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

mod lingers;
mod timers;

pub use lingers::Lingers;
pub use timers::Timers;

/// The first tick from `deadline` on that is the turn of a connection served every `throttle` ticks.
pub fn throttled(deadline: u64, connection: u32, throttle: u32) -> u64 {
    let (throttle, phase) = (u64::from(throttle.max(1)), u64::from(connection));
    (deadline + phase).next_multiple_of(throttle) - phase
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
            let turn = throttled(at, who, by);
            prop_assert!((at..at + u64::from(by)).contains(&turn));
            prop_assert_eq!((turn + u64::from(who)) % u64::from(by), 0);
        }
    }
}
