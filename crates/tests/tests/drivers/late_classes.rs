//! The driver settings of a class that is added while the game runs.

use relevancy::iris::IrisClass;
use relevancy::repgraph::RepGraphClass;
use relevancy::{ClassConfig, Drivers, IrisControl, RepGraphControl};

use crate::game::Game;

fn under(driver: &str) -> Game {
    let config = format!(
        r#"(driver: {driver}, classes: {{"Pawn": ()}},
        iris: (classes: {{"Pawn": (profile: "LongRange")}}),
        repgraph: (classes: {{"Pawn": (bias: 3)}}))"#
    );
    Game::new(&config, Drivers::new())
}

#[test]
fn each_driver_takes_its_own_settings_and_inherits_the_rest() {
    let mut in_iris = IrisClass::default();
    in_iris.prioritizer = Some("Static".to_owned());
    let mut in_graph = RepGraphClass::default();
    in_graph.distance_scale = Some(2.0);
    let settings = ClassConfig::new().extends("Pawn").iris(&in_iris).repgraph(&in_graph);
    let [(iris, iris_boss), (graph, graph_boss)] = ["Iris", "RepGraph"].map(|driver| {
        let mut game = under(driver);
        game.add_class("Boss", settings.clone()).unwrap();
        let boss = game.add("Boss", 0.0);
        assert_eq!(game.next_scope(), [boss]);
        (game, boss)
    });
    assert_eq!(iris.prioritizer_of(iris_boss), Some("Static"));
    assert_eq!(iris.world().object(iris_boss).unwrap().cull_distance(), 30_000.0);
    let found = graph.graph_settings_of(graph_boss).unwrap();
    assert_eq!((found.bias, found.distance_scale), (Some(3.0), Some(2.0)));
}

#[test]
fn settings_that_narrow_a_class_are_refused_under_any_other_driver() {
    let mut in_iris = IrisClass::default();
    in_iris.filters = Some(vec!["FilterOut".to_owned()]);
    let mut in_graph = RepGraphClass::default();
    in_graph.route = Some(Vec::new());
    let narrowed = [
        ("Iris", ClassConfig::new().iris(&in_iris)),
        ("RepGraph", ClassConfig::new().repgraph(&in_graph)),
    ];
    for driver in ["Iris", "RepGraph", "Legacy"] {
        for (own_driver, settings) in narrowed.clone() {
            let mut game = under(driver);
            let added = game.add_class("Ghost", settings);
            assert_eq!(added.is_ok(), driver == own_driver, "under {driver}: {added:?}");

            // What a driver had accepted of a refused class must not stick to the next one.
            game.add_class("Dog", ClassConfig::new()).unwrap();
            let dog = game.add("Dog", 0.0);
            assert_eq!(game.next_scope(), [dog]);
        }
    }
}
