//! Random games keep every promise, and give one answer on every path.

use relevancy::{DriverKind, InstructionSet};
use relevancy_tests::{Outcome, Run};

const DRIVERS: [DriverKind; 3] = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];

fn play(run: Run) -> Outcome {
    run.play().unwrap_or_else(|failure| panic!("{failure}"))
}

#[test]
fn every_driver_gives_the_models_scope_and_keeps_the_delivery_contract() {
    let mut items = 0;
    for seed in 0..60 {
        let [iris, graph, legacy] = DRIVERS.map(|driver| play(Run::new(seed, driver)));
        assert_eq!([iris.scope_hash, graph.scope_hash], [legacy.scope_hash; 2], "seed {seed}");
        items += iris.items;
    }
    assert!(items > 10_000, "the games sent only {items} items");
}

#[test]
fn threads_and_instruction_sets_change_no_output() {
    for (seed, driver) in (100..112).zip(DRIVERS.into_iter().cycle()) {
        let plain = Run { instructions: InstructionSet::scalar(), ..Run::new(seed, driver) };
        let expected = play(plain);
        for (instructions, threads) in
            InstructionSet::available().into_iter().zip([3, 1, 2].into_iter().cycle())
        {
            assert_eq!(
                play(Run { instructions, threads, ..plain }),
                expected,
                "{instructions}, seed {seed}"
            );
        }
    }
}

/// A change here is a change in what clients are sent. It must be meant, and alike on every machine.
#[test]
fn a_long_game_has_the_same_output_everywhere() {
    let pinned = [1372020008906762261, 11969824256999627600, 11747623688540685330];
    for (instructions, threads) in
        InstructionSet::available().into_iter().zip([1, 2, 4].into_iter().cycle())
    {
        let hashes = DRIVERS.map(|driver| {
            play(Run { seed: 5, ticks: 600, driver, threads, instructions }).output_hash
        });
        assert_eq!(hashes, pinned, "{instructions} on {threads} threads");
    }
}
