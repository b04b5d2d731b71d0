//! Cramped games keep every promise, reach all that they are meant to, and have pinned output.

use std::io;
use std::sync::LazyLock;

use relevancy::InstructionSet;
use relevancy_tests::{Condition, Coverage, DRIVERS, Digest, Kind, Outcome, Run};

use crate::{assert_met, play};

const SEEDS: u64 = 10;

/// The games of each driver, by seed. Several tests read them, and they are played once.
static OUTCOMES: LazyLock<[Vec<Outcome>; 3]> = LazyLock::new(|| {
    DRIVERS
        .map(|driver| (0..SEEDS).map(|seed| play(Run::new(Kind::Cramped, seed, driver))).collect())
});

/// A change here is a change in what clients are sent, or in an answer. It must be meant.
#[test]
fn the_output_is_the_pinned_one() {
    let hashes = OUTCOMES.each_ref().map(|outcomes| {
        let mut digest = Digest::default();
        for outcome in outcomes {
            digest.add(outcome.output_hash);
        }
        digest.value()
    });
    assert_eq!(hashes, [0xcf86_2971_3178_fc37, 0x5911_2510_c018_f74b, 0xf259_46e4_2118_7e7f]);
}

#[test]
fn threads_instruction_sets_stress_and_recording_change_no_output() {
    let available = InstructionSet::available();
    for seed in 0..SEEDS {
        let number = seed as usize;
        let driver = number % DRIVERS.len();
        let run = Run {
            threads: 3,
            instructions: available[number % available.len()],
            stress: seed % 4 != 0,
            ..Run::new(Kind::Cramped, seed, DRIVERS[driver])
        };
        let outcome = run.play_with(|net| {
            if seed % 2 == 1 {
                net.record(io::sink()).unwrap();
            }
        });
        let outcome = outcome.unwrap_or_else(|failure| panic!("{failure}"));
        assert_eq!(outcome.output_hash, OUTCOMES[driver][number].output_hash, "{run}");
    }
}

#[test]
fn the_games_reach_every_call_loop_and_mishap() {
    let mut coverage = Coverage::default();
    for outcome in OUTCOMES.iter().flatten() {
        coverage.merge(&outcome.coverage);
    }
    assert_met(
        &coverage,
        &[
            (Condition::ReadyConfig, 3),
            (Condition::BulkMove, 100),
            (Condition::PulledPosition, 100),
            (Condition::DriverCall, 500),
            (Condition::Lingering, 500),
            (Condition::Displaced, 200),
            (Condition::Stalled, 100),
            (Condition::Spawn, 2000),
            (Condition::PartialUpdate, 2000),
            (Condition::Despawn, 1000),
            (Condition::TearOff, 200),
            (Condition::FastShared, 20),
            (Condition::Reference, 1000),
            (Condition::UpToDate, 1000),
            (Condition::FinalCopy, 300),
            (Condition::Predecessor, 20),
            (Condition::Phantom, 20),
            (Condition::CloseToDestroyedCopy, 5),
            (Condition::SteadyUpdate, 300),
            (Condition::Outboxes, 500),
            (Condition::Drain, 500),
            (Condition::FillPacket, 500),
            (Condition::SkippedItem, 200),
            (Condition::PartialDrain, 20),
            (Condition::SkippedDrain, 100),
            (Condition::PacketLeftOpen, 200),
            (Condition::CallAmidItems, 300),
            (Condition::ReportAmidItems, 100),
            (Condition::MulticastAmidItems, 100),
            (Condition::ResyncAmidItems, 30),
            (Condition::QuestionAmidItems, 300),
            (Condition::PacketDropped, 200),
            (Condition::PacketRefused, 200),
            (Condition::ReceiveAcks, 500),
            (Condition::Ack, 500),
            (Condition::Lost, 200),
        ],
    );
}
