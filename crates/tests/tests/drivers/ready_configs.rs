//! The configs in `configs/`, which users copy.

use relevancy::{ClassConfig, Config, Delivery, DriverKind, Drivers, OnLeave, Relevance, View};

use crate::game::Game;
use crate::{DRIVERS, in_repository};

fn ready(name: &str, driver: DriverKind) -> Game {
    let mut config = Config::load(in_repository(&format!("configs/{name}.ron"))).unwrap();
    (config.driver, config.delivery) = (Some(driver), Delivery::Reliable);
    Game::of(&config, Drivers::new())
}

/// The full updates in 60 ticks of each of some objects that always change, with budget to spare.
fn updates(game: &mut Game, class: &str, x: f32) -> Vec<usize> {
    let objects = game.add_many::<8>(class, x);
    game.timeline(&objects, 21);
    game.timeline(&objects, 60).iter().map(|line| line.matches('U').count()).collect()
}

#[test]
fn the_ready_configs_give_one_scope_under_every_driver() {
    for (name, meter) in
        [("battle-royale", 100.0), ("arena-shooter", 100.0), ("mmo", 100.0), ("co-op", 1.0)]
    {
        let keys = DRIVERS.map(|driver| {
            let mut game = ready(name, driver);
            let classes: Vec<_> =
                game.world().classes().map(|(_, class)| class.name.clone()).collect();
            let places = classes.iter().flat_map(|class| (0..40).map(move |step| (class, step)));
            for (key, (class, step)) in (0..).zip(places) {
                game.add_with(class, |new| new.key(key).at([step as f32 * 10.0 * meter, 0.0, 0.0]));
            }
            // Out and back, slowly enough for margins and the longest linger to tell.
            let scopes = (0..200).chain((0..200).rev()).map(|step| {
                game.look(View::at([step as f32 * 2.0 * meter, 0.0, 0.0]));
                let scope = game.next_scope();
                assert!((40..game.world().objects().count()).contains(&scope.len()));
                scope.iter().map(|&id| game.world().object(id).unwrap().key()).collect()
            });
            scopes.collect::<Vec<Vec<_>>>()
        });
        assert!(keys[0] == keys[1] && keys[0] == keys[2], "{name}");
    }
}

#[test]
fn a_subclass_of_another_relevance_does_not_take_its_parents_route() {
    for driver in DRIVERS {
        let secret = ClassConfig::new().extends("PlayerState").relevance(Relevance::Manual);
        let config = Config::load(in_repository("configs/arena-shooter.ron")).unwrap();
        let mut config = config.with_class("Secret", secret);
        config.driver = Some(driver);
        let mut game = Game::of(&config, Drivers::new());
        let [state, _] = ["PlayerState", "Secret"].map(|class| game.add(class, 0.0));
        assert_eq!(game.next_scope(), [state], "{driver:?}");
    }
}

#[test]
fn the_large_games_pace_and_the_small_one_does_not() {
    for (name, class, x, expected) in [
        ("battle-royale", "Pawn", 500.0, [60, 60, 60]),
        ("battle-royale", "Pawn", -30_000.0, [15, 5, 60]),
        ("battle-royale", "PlayerState", 0.0, [15, 15, 60]),
        ("arena-shooter", "Pawn", -15_000.0, [12, 20, 60]),
        ("arena-shooter", "PlayerState", 0.0, [15, 15, 60]),
        ("mmo", "Pawn", 10_000.0, [12, 30, 60]),
        ("co-op", "Enemy", -80.0, [60, 60, 60]),
    ] {
        for (driver, each) in DRIVERS.into_iter().zip(expected) {
            assert_eq!(
                updates(&mut ready(name, driver), class, x),
                [each; 8],
                "{name}, {driver:?}"
            );
        }
    }
}

#[test]
fn the_arena_shooter_fills_its_off_turns_from_the_fast_path() {
    let mut game = ready("arena-shooter", DriverKind::RepGraph);
    let pawn = game.add("Pawn", 5000.0);
    assert_eq!(game.timeline(&[pawn], 7), ["SfUffUf"]);
    assert_eq!(game.world().object(pawn).unwrap().class().on_leave, OnLeave::KeepIfDormant);
}
