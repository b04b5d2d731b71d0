//! The released examples, each of which has its own test, and the released configs.

#[rustfmt::skip]
#[path = "../frozen/line_of_sight.rs"]
mod line_of_sight;
#[rustfmt::skip]
#[path = "../frozen/radar.rs"]
mod radar;

use relevancy::{Config, DriverKind, Object, Relevance, Replicator, View};
use relevancy_released::configs_in_manual;
use relevancy_sim::harness::{Harness, Link};

/// Checks that an object of each class reaches its owner, who stands beside it.
fn play(config: &Config) {
    let mut net = Replicator::new(config).unwrap();
    let player = net.connect().unwrap();
    net.set_view(player, View::at([0.0; 3])).unwrap();
    let classes = net.world().classes().filter(|(_, class)| class.relevance != Relevance::Manual);
    let classes: Vec<_> = classes.map(|(id, _)| id).collect();
    assert!(!classes.is_empty());
    let mut objects = Vec::new();
    for class in classes {
        objects.push(net.spawn(Object::new(class).at([1.0, 0.0, 0.0]).owner(player)).unwrap());
    }

    Harness::new(Link::new(1)).settle(&mut net).unwrap();
    for object in objects {
        assert!(net.holds(player, object).unwrap(), "{}", net.explain(player, object).unwrap());
    }
}

#[test]
fn the_ready_configs_play_under_every_driver() {
    for name in ["arena-shooter", "battle-royale", "co-op", "mmo"] {
        let mut config = Config::load(format!("frozen/configs/{name}.ron")).unwrap();
        for driver in [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy] {
            println!("{name} under {driver:?}");
            config.driver = Some(driver);
            play(&config);
        }
    }
}

#[test]
fn the_configs_in_the_manual_load() {
    assert_eq!(configs_in_manual().count(), 5);
    for text in configs_in_manual() {
        let made = Config::from_ron(text).and_then(|config| Replicator::new(&config));
        assert_eq!(made.err(), None, "{text}");
    }
}
