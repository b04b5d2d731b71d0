//! Walled games, which add occluders to rich ones, keep every promise too.

use relevancy::{DriverKind, InstructionSet};
use relevancy_tests::{Condition, Coverage, DRIVERS, Kind, Run};

use crate::{assert_met, play};

#[test]
fn walls_hide_what_the_model_says_under_every_driver() {
    let mut coverage = Coverage::default();
    for seed in 0..6 {
        for driver in DRIVERS {
            coverage.merge(&play(Run::new(Kind::Walled, seed, driver)).coverage);
        }
    }
    assert_met(&coverage, &[(Condition::Occluded, 100), (Condition::LingeringBehindAWall, 10)]);
}

#[test]
fn threads_instruction_sets_and_stress_change_no_output() {
    let usual = Run::new(Kind::Walled, 1, DriverKind::Iris);
    let plain = Run { instructions: InstructionSet::scalar(), stress: false, ..usual };
    assert_eq!(play(Run { threads: 3, ..usual }).output_hash, play(plain).output_hash);
}
