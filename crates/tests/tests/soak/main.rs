//! A few of the soak's games. `cargo xtask soak` plays many more.

mod basic;
mod cramped;
mod large;
mod rich;
mod walled;

use relevancy_tests::{Condition, Coverage, Outcome, Run};

fn play(run: Run) -> Outcome {
    run.play().unwrap_or_else(|failure| panic!("{failure}"))
}

/// Checks that each condition was met at least so often.
#[track_caller]
fn assert_met(coverage: &Coverage, conditions: &[(Condition, u64)]) {
    let mut rare = conditions.to_vec();
    rare.retain(|&(condition, least)| coverage.count(condition) < least);
    assert!(rare.is_empty(), "these were met less often: {rare:?}\nThe counts are {coverage:#?}");
}
