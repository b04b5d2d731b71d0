//! The configs that users are given: in `configs/`, in the manual, and of each format version.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use relevancy::{
    ClassConfig, Config, Delivery, DriverKind, Drivers, IrisControl, OnLeave, Relevance,
    RepGraphControl, Replicator, UpAxis, View, iris, repgraph,
};

use crate::game::Game;

const DRIVERS: [DriverKind; 3] = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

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

#[test]
fn version_1_of_the_format_is_still_read() {
    let mut config = Config::from_ron(include_str!("version-1.ron")).unwrap();
    assert_eq!((config.up_axis, config.budget, config.limits.views), (UpAxis::Y, Some(4000), 2));
    for driver in DRIVERS {
        config.driver = Some(driver);
        let mut game = Game::of(&Config::from_ron(&config.to_ron()).unwrap(), Drivers::new());
        let pawn = game.add("Pawn", 120.0);
        assert_eq!(game.next_scope(), [pawn]);
        let object = game.world().object(pawn).unwrap();
        if driver == DriverKind::Iris {
            assert_eq!(game.filters_of(pawn).unwrap(), ["Coarse", "All"]);
            assert_eq!((object.cull_distance(), object.linger()), (400.0, 9));
        } else {
            assert_eq!((object.cull_distance(), object.linger()), (120.0, 7));
        }
        let route = game.route_of(pawn).map(|route| route.join(" "));
        assert_eq!(
            route.as_deref(),
            (driver == DriverKind::RepGraph).then_some("grid/Dynamic torn")
        );
    }
}

#[test]
fn the_defaults_are_the_ones_on_record() {
    fn line<T: Default + Debug>() -> String {
        format!("{:?}\n", T::default())
    }
    let config = Config::default().with_class("Plain", ClassConfig::new());
    let net = Replicator::new(&config).unwrap();
    let actual = [
        format!("{}\n", config.to_ron()),
        format!("{:?}\n", net.world().classes().next().unwrap().1),
        line::<iris::IrisConfig>(),
        line::<iris::GridSettings>(),
        line::<iris::StaticSettings>(),
        line::<iris::SphereSettings>(),
        line::<iris::FieldOfViewSettings>(),
        line::<iris::CountLimiterSettings>(),
        line::<repgraph::RepGraphConfig>(),
        line::<repgraph::GridSettings>(),
        line::<repgraph::FrequencyBucketsSettings>(),
        line::<repgraph::FrequencyLimiterSettings>(),
        line::<repgraph::SpatialFrequencySettings>(),
    ]
    .concat();
    let recorded = std::fs::read_to_string(in_repository("xtask/api/defaults.txt")).unwrap();
    assert!(recorded.lines().eq(actual.lines()), "no default may change, and they are:\n{actual}");
}

#[test]
fn the_configs_in_the_drivers_pages_load() {
    for page in ["docs/iris.md", "docs/repgraph.md"] {
        let text = std::fs::read_to_string(in_repository(page)).unwrap();
        let blocks: Vec<_> =
            text.split("```").filter_map(|part| part.strip_prefix("ron")).collect();
        assert!(blocks.len() >= 2, "{page}");
        for block in blocks {
            let made = Config::from_ron(block).and_then(|config| Replicator::new(&config));
            assert_eq!(made.err(), None, "{page}: {block}");
        }
    }
}
