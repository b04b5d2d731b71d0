//! What a released config file means must never change.

use std::fmt::Debug;

use relevancy::{
    ClassConfig, Config, DriverKind, Drivers, IrisControl, RepGraphControl, Replicator, UpAxis,
    iris, repgraph,
};

use crate::game::Game;
use crate::{DRIVERS, in_repository};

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
