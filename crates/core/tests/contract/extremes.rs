//! Very many objects, and very large or small numbers.

use relevancy_core::{Object, Order, View};

use crate::stage::on_each_driver;

#[test]
fn a_chain_of_a_hundred_thousand_dependents_comes_and_goes_in_order() {
    on_each_driver("", |game| {
        let (head, class, player) =
            (game.add("head", "Prop"), game.class("Part").unwrap(), game.player);
        let mut chain = vec![head];
        chain.extend((1..=100_000).map(|key| game.spawn(Object::new(class).key(key)).unwrap()));
        // Joining short runs into ever longer ones is the worst order for a cycle check.
        let mut links: Vec<usize> = (1..chain.len()).collect();
        links.sort_by_key(|link| link.trailing_zeros());
        links.into_iter().for_each(|link| {
            game.add_dependency(chain[link], chain[link - 1], Order::After).unwrap()
        });
        assert!(game.add_dependency(head, chain[100_000], Order::After).is_err());
        game.tick();
        let mut next = 0;
        game.outbox(player).unwrap().drain(|item| {
            assert_eq!(std::mem::replace(&mut next, item.key + 1), item.key);
            1
        });
        assert_eq!(next, 100_001);
        game.look_from(500.0);
        game.tick();
        assert_eq!(game.left(player).unwrap().len(), 100_001);
    });
}

#[test]
fn a_hundred_thousand_objects_on_one_point_move_together() {
    on_each_driver("delivery: Off,", |game| {
        let (class, player) = (game.class("Prop").unwrap(), game.player);
        let all: Vec<_> =
            (0..100_000).map(|_| game.spawn(Object::new(class).at([0.0; 3])).unwrap()).collect();
        for (x, changes) in [(1.0, (100_000, 0)), (-1.0, (0, 0)), (-1e9, (0, 100_000))] {
            assert_eq!(game.set_positions(all.iter().map(|&object| (object, [x; 3]))), []);
            game.tick();
            assert_eq!(
                (game.entered(player).unwrap().len(), game.left(player).unwrap().len()),
                changes
            );
        }
        assert_eq!(game.stats().pages, 3125);
    });
}

#[test]
fn the_far_corners_of_the_world_and_of_range_are_exact() {
    on_each_driver("delivery: Off,", |game| {
        let player = game.player;
        let [near, far] = [64.0, 128.0]
            .map(|offset| game.add_with("prop", "Prop", |new| new.at([-1e9 + offset, 1e9, 0.0])));
        let beacon = game
            .add_with("beacon", "Prop", |new| new.at([f32::MAX; 3]).cull_distance(f32::INFINITY));
        let speck =
            game.add_with("speck", "Prop", |new| new.at([-1e9, 1e9, 0.0]).cull_distance(1e-30));
        for (scale, seen) in [
            (1.0, [true, false, true, true]),
            (1e30, [true; 4]),
            (1e-30, [false, false, true, true]),
        ] {
            game.set_view(player, View::at([-1e9, 1e9, 0.0]).scale(scale)).unwrap();
            game.tick();
            assert_eq!(
                [near, far, beacon, speck].map(|object| game.is_in_scope(player, object).unwrap()),
                seen
            );
        }
    });
}

#[test]
fn an_object_that_creeps_up_on_the_edge_of_range_enters_on_the_very_tick() {
    on_each_driver("delivery: Off,", |game| {
        let (prop, player) = (game.add("prop", "Prop"), game.player);
        for step in 0..4000u16 {
            let (x, eye) = (103.0 - f32::from(step) * 0.0007, f32::from(step) * 0.0003);
            game.set_position(prop, [x, 0.0, 0.0]).unwrap();
            game.look_from(eye);
            game.tick();
            assert_eq!(
                game.is_in_scope(player, prop).unwrap(),
                (x - eye) * (x - eye) <= 10_000.0,
                "at {x}"
            );
        }
    });
}

#[test]
fn a_thinly_spread_world_fills_its_pages_and_stays_exact_while_it_is_repacked() {
    on_each_driver("delivery: Off,", |game| {
        let (class, player) = (game.class("Prop").unwrap(), game.player);
        let beacon =
            game.add_with("beacon", "Prop", |new| new.at([-5e6; 3]).cull_distance(f32::INFINITY));
        let spot =
            |n: u64| [n * 7919 % 250, n * 7919 / 250 % 240, 0].map(|steps| steps as f32 * 1000.0);
        let mut all = Vec::new();
        for round in 0..12 {
            all.extend(
                (round * 5000..(round + 1) * 5000)
                    .map(|n| game.spawn(Object::new(class).at(spot(n))).unwrap()),
            );
            game.set_view(player, View::at(spot(round * 400))).unwrap();
            game.tick();
            let mut scope: Vec<_> = game.scope(player).unwrap().collect();
            scope.sort();
            assert_eq!(scope, [beacon, all[round as usize * 400]]);
        }
        (0..10).for_each(|_| _ = game.tick());
        assert!(game.stats().pages < all.len() / 3, "{} pages", game.stats().pages);
    });
}

#[test]
fn objects_stay_in_scope_while_their_cells_widen_under_them() {
    on_each_driver("", |game| {
        let (class, player) = (game.class("Prop").unwrap(), game.player);
        let spawn = |key| game.spawn(Object::new(class).at([0.0; 3]).key(key)).unwrap();
        let all: Vec<_> = (0..20_000).map(spawn).collect();
        game.tick();
        game.outbox(player).unwrap().drain(|_| 1);
        // Each object is placed once for its space and once for its position. In between, the new
        // space turns out to be thinly filled.
        game.set_view(player, View::at([0.0; 3]).space(1).scale(1e9)).unwrap();
        for (n, &object) in (0..).zip(&all) {
            game.set_space(object, 1).unwrap();
            let place = [n % 200, n / 200, 0].map(|steps| steps as f32 * 1000.0 + 1000.0);
            game.set_position(object, place).unwrap();
        }
        for _ in 0..10 {
            game.tick();
            assert_eq!(game.changes().count(), 0);
            game.outbox(player).unwrap().drain(|item| {
                assert_eq!((item.kind.name(), item.object), ("update", all[item.key as usize]));
                1
            });
        }
        assert!(game.stats().pages < 5000, "{} pages", game.stats().pages);
    });
}
