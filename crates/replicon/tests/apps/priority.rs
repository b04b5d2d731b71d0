use relevancy_replicon::{NetViewer, OwnedBy};

use crate::*;

/// How often in 24 ticks a client hears of a change, if there is one on every tick.
fn updates<B: Bundle>(plugin: RelevancyPlugin, components: impl Fn(Entity) -> B) -> usize {
    let mut game = Match::new(plugin);
    let client = game.join(NetViewer::at(Vec3::ZERO));
    let entity = game.spawn(components(client));
    let heard = (0..32).map(|count| {
        game.edit(entity).insert(Counter(count));
        game.tick();
        let world = game.clients[0].world_mut();
        world.query::<&Counter>().single(world).unwrap().0 == count
    });
    heard.collect::<Vec<_>>()[8..].iter().filter(|&&heard| heard).count()
}

fn plugin() -> RelevancyPlugin {
    RelevancyPlugin::new(&config(DriverKind::Iris)).unwrap()
}

#[test]
fn farther_entities_are_updated_less_often() {
    for driver in [DriverKind::Iris, DriverKind::RepGraph] {
        let plugin = || RelevancyPlugin::new(&config(driver)).unwrap();
        let counts =
            [20.0, 45.0, 70.0, 100.0].map(|x| updates(plugin(), |_| thing('a', "Pawn", x)));
        assert_eq!(counts, [24, 12, 8, 6]);
    }
}

#[test]
fn distance_does_not_slow_what_is_owned_or_not_spatial() {
    assert_eq!(updates(plugin(), |client| (thing('a', "Pawn", 900.0), OwnedBy(client))), 24);
    assert_eq!(updates(plugin(), |_| thing('a', "Score", 900.0)), 24);
}

#[test]
fn a_class_period_and_an_entity_priority_count_too() {
    assert_eq!(updates(plugin(), |_| thing('a', "Slow", 0.0)), 8);
    assert_eq!(updates(plugin(), |_| (thing('a', "Pawn", 100.0), ReplicatePriority(2.0))), 12);
}

#[test]
fn the_falloff_can_be_changed_or_turned_off() {
    assert_eq!(updates(plugin().with_far_period(8), |_| thing('a', "Pawn", 100.0)), 3);
    assert_eq!(updates(plugin().without_priorities(), |_| thing('a', "Slow", 100.0)), 24);
}
