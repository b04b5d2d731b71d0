//! Rich games, which add the gameplay features to cramped ones, keep every promise too.

use relevancy_tests::{Condition, Coverage, DRIVERS, Digest, Kind, Run};

use crate::{assert_met, play};

const SEEDS: u64 = 8;

#[test]
fn the_games_reach_every_feature_and_have_the_pinned_output() {
    let mut coverage = Coverage::default();
    let hashes = DRIVERS.map(|driver| {
        let mut digest = Digest::default();
        for seed in 0..SEEDS {
            let outcome = play(Run::new(Kind::Rich, seed, driver));
            coverage.merge(&outcome.coverage);
            digest.add(outcome.output_hash);
        }
        digest.value()
    });
    assert_met(
        &coverage,
        &[
            (Condition::CoarseUpdate, 100),
            (Condition::FinerTier, 20),
            (Condition::EventForStranger, 50),
            (Condition::Quiet, 50),
            (Condition::Revealed, 20),
            (Condition::BeyondOwnRange, 20),
            (Condition::ForbiddenCopyKept, 1),
            (Condition::ShapedView, 100),
            (Condition::SharedView, 100),
            (Condition::Spectator, 20),
            (Condition::PacketDropped, 200),
        ],
    );
    // A change here is a change in what clients are sent, or in an answer. It must be meant.
    assert_eq!(hashes, [0xb583_4a7d_7966_9051, 0x616c_75dc_62fb_4ac7, 0xeb3d_227b_994d_9d07]);
}
