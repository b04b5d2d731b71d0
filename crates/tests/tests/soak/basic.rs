//! Basic games keep every promise, and give one answer on every path.

use relevancy::InstructionSet;
use relevancy_tests::{DRIVERS, Kind, Run};

use crate::play;

#[test]
fn every_driver_gives_the_models_scope_and_keeps_the_delivery_contract() {
    let mut items = 0;
    for seed in 0..60 {
        let [iris, graph, legacy] = DRIVERS.map(|driver| play(Run::new(Kind::Basic, seed, driver)));
        assert_eq!([iris.scope_hash, graph.scope_hash], [legacy.scope_hash; 2], "seed {seed}");
        items += iris.items;
    }
    assert!(items > 10_000, "the games sent only {items} items");
}

#[test]
fn threads_and_instruction_sets_change_no_output() {
    let output = |run| {
        let outcome = play(run);
        (outcome.calls, outcome.items, outcome.scope_hash, outcome.output_hash)
    };
    for (seed, driver) in (100..112).zip(DRIVERS.into_iter().cycle()) {
        let usual = Run::new(Kind::Basic, seed, driver);
        let expected = output(Run { instructions: InstructionSet::scalar(), ..usual });
        for (instructions, threads) in
            InstructionSet::available().into_iter().zip([3, 1, 2].into_iter().cycle())
        {
            let found = output(Run { instructions, threads, ..usual });
            assert_eq!(found, expected, "{instructions}, seed {seed}");
        }
    }
}

/// A change here is a change in what clients are sent. It must be meant, and alike on every machine.
#[test]
fn a_long_game_has_the_same_output_everywhere() {
    let pinned = [16094570408843469670, 17670899933615439294, 10619234186351116053];
    for (instructions, threads) in
        InstructionSet::available().into_iter().zip([1, 2, 4].into_iter().cycle())
    {
        let hashes = DRIVERS.map(|driver| {
            let usual = Run::new(Kind::Basic, 5, driver);
            play(Run { ticks: 600, threads, instructions, ..usual }).output_hash
        });
        assert_eq!(hashes, pinned, "{instructions} on {threads} threads");
    }
}
