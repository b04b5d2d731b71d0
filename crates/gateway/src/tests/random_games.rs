//! Nothing leaks on any tick, and once messages are through each client has what one replicator gives.

use super::game::Game;
use super::switch::Weather;

const WEATHERS: [Weather; 4] = [
    Weather { loss: 0.0, repeats: 0.0, delay: 0 },
    Weather { loss: 0.0, repeats: 0.2, delay: 4 },
    Weather { loss: 0.03, repeats: 0.05, delay: 2 },
    Weather { loss: 0.25, repeats: 0.1, delay: 8 },
];

/// Set `GAMES` to play more.
#[test]
fn clients_end_with_the_scope_of_one_replicator_and_nothing_leaks() {
    let games = std::env::var("GAMES").map_or(48, |games| games.parse().unwrap());
    let mut totals = [0; 5];
    for seed in 0..games {
        println!("seed {seed}");
        let mut game = Game::new(seed);
        for _ in 0..2 {
            game.cluster.switch.weather = WEATHERS[seed as usize % WEATHERS.len()];
            (0..120).for_each(|_| game.step(6));
            // An object whose end was lost stays for the grace.
            game.cluster.switch.weather = Weather::default();
            (0..game.cluster.settings.grace + 80).for_each(|_| game.step(0));
            game.check_copies();
        }
        let counts = game.counts;
        let counts = [
            counts.items,
            counts.tear_offs,
            counts.hand_overs,
            counts.restarts,
            counts.pairs_in_scope,
        ];
        totals = std::array::from_fn(|at| totals[at] + counts[at]);
    }
    println!("items, tear-offs, hand-overs, restarts, pairs in scope: {totals:?}");
    assert!(totals.iter().all(|&total| total >= games / 2), "{totals:?}");
}
