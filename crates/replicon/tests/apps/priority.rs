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

#[test]
fn late_and_lost_acks_do_not_raise_the_rate() {
    for (delay, lose_every) in [(0, None), (3, None), (10, None), (3, Some(3)), (0, Some(1))] {
        let counts = [20.0, 45.0, 70.0, 100.0].map(|x| {
            let mut game = Match::new(plugin());
            game.join(NetViewer::at(Vec3::ZERO));
            game.clients[0].insert_resource(Link::new(delay, lose_every));
            let entity = game.spawn(thing('a', "Pawn", x));
            game.updates_in_48_frames(entity)
        });
        assert_eq!(counts, [48, 24, 16, 12], "delay {delay}, losing every {lose_every:?}");
    }
}

#[test]
fn a_last_change_that_is_lost_goes_again() {
    let mut game = Match::new(plugin());
    game.join(NetViewer::at(Vec3::ZERO));
    let entity = game.spawn((thing('a', "Pawn", 100.0), Counter(0)));
    game.tick();
    game.clients[0].insert_resource(Link::new(0, Some(1)));
    game.edit(entity).insert(Counter(1));
    game.ticks(8);
    assert_eq!(game.counter(0, 'a'), 0);
    game.clients[0].insert_resource(Link::default());
    game.ticks(4);
    assert_eq!(game.counter(0, 'a'), 1);
}

#[test]
fn a_change_after_a_rest_goes_at_once() {
    let mut game = Match::new(plugin());
    game.join(NetViewer::at(Vec3::ZERO));
    let entity = game.spawn((thing('a', "Pawn", 100.0), Counter(0)));
    for rest in 4..12 {
        game.ticks(rest as usize);
        game.edit(entity).insert(Counter(rest));
        game.tick();
        assert_eq!(game.counter(0, 'a'), rest);
    }
}

#[test]
fn a_change_that_waits_is_not_lost_to_an_insertion_or_a_removal() {
    let mut game = Match::new(plugin());
    game.join(NetViewer::at(Vec3::ZERO));
    let entity = game.spawn((thing('a', "Pawn", 100.0), Counter(0)));
    game.tick();
    game.edit(entity).insert((Counter(1), Burning));
    game.tick();
    assert_eq!(game.counter(0, 'a'), 1);
    game.edit(entity).insert(Counter(2)).remove::<Burning>();
    game.tick();
    assert_eq!(game.counter(0, 'a'), 2);
}

fn updates_of_class(fields: &str, at: Vec3, viewer: NetViewer, expected: usize) {
    with_classes(&format!(r#""Thing": (cull_distance: 100, {fields})"#), |mut game| {
        game.join(viewer);
        let entity = game.spawn((NetClass::new("Thing"), Transform::from_translation(at)));
        assert_eq!(game.updates_in_48_frames(entity), expected, "with {fields}");
    });
}

#[test]
fn the_period_of_a_tier_holds() {
    let tiers = "tiers: [(beyond: 10, period: 6)]";
    updates_of_class(tiers, Vec3::X * 5.0, NetViewer::at(Vec3::ZERO), 48);
    updates_of_class(tiers, Vec3::X * 20.0, NetViewer::at(Vec3::ZERO), 8);
}

#[test]
fn distance_is_measured_as_it_is_for_range() {
    let viewer = NetViewer::at(Vec3::ZERO);
    updates_of_class("radius: 200", Vec3::X * 210.0, viewer, 48);
    updates_of_class("ignore_height: true", Vec3::Y * 500.0, viewer, 48);
    updates_of_class("ignore_view_scale: true", Vec3::X * 100.0, viewer.with_scale(4.0), 12);
}
