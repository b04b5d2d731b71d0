//! Under every driver's urgency, the wait for an item is bounded.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relevancy::{Object, Order, View};
use relevancy_sim::harness::{Harness, Link};

use crate::stage::on_each_driver;

#[test]
fn nothing_starves_however_far_it_is() {
    for (objects, room) in [(40, 1), (300, 7), (700, 64)] {
        on_each_driver(&format!("budget: {},", 32 * room), |game| {
            let (class, player) = (game.class("Pawn").unwrap(), game.player);
            game.set_view(player, View::at([0.0; 3]).facing([1.0, 0.0, 0.0])).unwrap();
            let spot = |key: u64| [if key.is_multiple_of(10) { -59_000.0 } else { 10.0 }, 0.0, 0.0];
            let describe = |key| Object::new(class).key(key).at(spot(key)).cull_distance(60_000.0);
            let all: Vec<_> = (0..objects).map(|key| game.spawn(describe(key)).unwrap()).collect();
            let (bound, mut last_sent) = (20 * objects / room + 40, vec![0; all.len()]);
            for _ in 0..3 * bound {
                all.iter().for_each(|&object| game.mark_dirty(object).unwrap());
                let (tick, mut sent) = (game.tick(), 0);
                game.outbox(player).unwrap().drain(|item| {
                    (last_sent[item.key as usize], sent) = (tick, sent + 1);
                    32
                });
                assert_eq!(sent, room);
                assert!(last_sent.iter().all(|last| tick - last < bound), "on tick {tick}");
            }
            assert!((1..bound).contains(&game.stats().longest_wait.into()));
        });
    }
}

#[test]
fn a_run_of_linked_objects_reaches_its_end_one_item_at_a_time() {
    on_each_driver("budget: 32,", |game| {
        let all = ["first", "second", "third", "other"].map(|name| game.add(name, "Thing"));
        let [first, second, third, _] = all;
        game.add_dependency(second, first, Order::After).unwrap();
        game.add_dependency(second, third, Order::Before).unwrap();
        let mut sent = Vec::new();
        for _ in 0..100 {
            all.iter().for_each(|&object| game.mark_dirty(object).unwrap());
            sent.extend(game.step());
        }
        for name in ["first", "second", "third", "other"] {
            assert!(sent[70..].iter().any(|item| item.contains(name)), "{name} starves: {sent:?}");
        }
    });
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_wait_is_bounded_for_any_layout_budget_and_loss(
        spots in prop::collection::vec(prop::array::uniform3(-8000..8000i16), 1..40),
        room in 1..12u32,
        loss in 0.0..=0.5,
        seed in any::<u64>(),
    ) {
        on_each_driver(&format!("delivery: Acked, budget: {},", 32 * room), |game| {
            let (mut harness, player) = (Harness::new(Link::new(seed).loss(loss).delay(0, 3)), game.player);
            game.set_view(player, View::at([0.0; 3]).facing([0.0, 1.0, 0.0])).unwrap();
            let all: Vec<_> = spots.iter().map(|spot| game.add_with("pawn", "Pawn", |new| new.at(spot.map(f32::from)))).collect();
            let (bound, mut last_sent) = (20 * all.len() as u64 / u64::from(room) + 40, vec![0; all.len()]);
            for tick in 1..3 * bound {
                all.iter().for_each(|&object| harness.change(game, object).unwrap());
                harness.tick(game).unwrap();
                harness.sent(player).iter().for_each(|item| last_sent[item.key as usize] = tick);
                assert!(last_sent.iter().all(|last| tick - last < bound), "on tick {tick}");
            }
            harness.settle(game).unwrap();
        });
    }
}
