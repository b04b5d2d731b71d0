//! Large games keep every promise, are as large as they are meant to be, and have pinned output.
//!
//! A change in a hash is a change in what clients are sent, or in an answer. It must be meant.
//! The games under Iris and RepGraph were chosen because their cells both merge and split, and
//! objects change page twice on one tick. The public API shows that only as `Repacking`.

use relevancy::{DriverKind, InstructionSet};
use relevancy_tests::{Condition, Kind, Run};

use crate::{assert_met, play};

/// What every large game must meet.
const SIZE: [(Condition, u64); 5] = [
    (Condition::LargeWorld, 16),
    (Condition::FullPages, 16),
    (Condition::LongBacklog, 50),
    (Condition::LongDrain, 5),
    (Condition::FinalCopy, 500),
];
/// What one must meet under a driver that has a grid.
const GRID: [(Condition, u64); 3] =
    [(Condition::ManyPages, 10), (Condition::Repacking, 2), (Condition::DriverCall, 100)];

const REPGRAPH_SEED: u64 = 3;
const REPGRAPH_HASH: u64 = 0x5700_ce77_a7cd_5b27;

fn short_game(seed: u64, driver: DriverKind) -> Run {
    Run { ticks: 16, threads: 3, ..Run::new(Kind::Large, seed, driver) }
}

#[test]
fn iris_over_lossy_links() {
    let outcome = play(short_game(8, DriverKind::Iris));
    assert_met(&outcome.coverage, &SIZE);
    assert_met(&outcome.coverage, &GRID);
    assert_met(&outcome.coverage, &[(Condition::PacketDropped, 100)]);
    assert_eq!(outcome.output_hash, 0x9de1_b3a7_549f_bf78);
}

#[test]
fn repgraph_over_reliable_links() {
    let outcome = play(short_game(REPGRAPH_SEED, DriverKind::RepGraph));
    assert_met(&outcome.coverage, &SIZE);
    assert_met(&outcome.coverage, &GRID);
    assert_met(&outcome.coverage, &[(Condition::OutboxOnWorker, 100)]);
    assert_eq!(outcome.output_hash, REPGRAPH_HASH);
}

#[test]
fn legacy_with_a_ready_config() {
    let outcome = play(short_game(8, DriverKind::Legacy));
    assert_met(&outcome.coverage, &SIZE);
    assert_met(&outcome.coverage, &[(Condition::ReadyConfig, 1)]);
    assert_eq!(outcome.output_hash, 0x9342_dadc_e070_3687);
}

#[test]
fn threads_instruction_sets_and_stress_change_no_output() {
    let usual = short_game(REPGRAPH_SEED, DriverKind::RepGraph);
    let run = Run { threads: 1, instructions: InstructionSet::scalar(), stress: false, ..usual };
    assert_eq!(play(run).output_hash, REPGRAPH_HASH);
}
