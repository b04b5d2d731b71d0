//! Classes that linger without updates, and attachments with a range of their own.

use relevancy_replicon::{AttachedTo, NetViewer};

use crate::*;

const CLASSES: &str = r#"
    "Spy": (cull_distance: 100, linger: 3, linger_updates: false),
    "Pawn": (cull_distance: 100, linger: 3),
    "Ring": (cull_distance: 5, own_range: true),
"#;

#[test]
fn nothing_is_sent_of_what_lingers_without_updates() {
    let with_a_kept_class = format!(r#"{CLASSES} "Door": (on_leave: Keep)"#);
    for classes in [CLASSES, &with_a_kept_class] {
        with_classes(classes, |mut game| {
            let client = game.join(NetViewer::at(Vec3::ZERO));
            game.join(NetViewer::at(Vec3::X * 500.0));
            let spy = game.spawn((thing('s', "Spy", 0.0), Counter(0)));
            let gun = game.spawn((thing('g', "Pawn", 0.0), Counter(0), AttachedTo(spy)));
            let pawn = game.spawn((thing('p', "Pawn", 0.0), Counter(0)));
            assert_eq!(game.tick(), ["gps", ""]);
            for entity in [spy, gun, pawn] {
                game.move_to(entity, 500.0);
                game.edit(entity).insert((Counter(1), Burning));
            }
            game.spawn((thing('h', "Pawn", 500.0), AttachedTo(spy)));
            assert_eq!(game.ticks(3), ["gps", "ghps"]);
            assert_eq!(['g', 'p', 's'].map(|tag| game.counter(0, tag)), [0, 1, 0]);
            assert!(!game.copy(0, 's').contains::<Burning>());
            assert!(!game.relevancy().is_in_scope(client, spy));
            assert!(game.relevancy().is_in_scope(client, pawn));
            assert_eq!(game.tick(), ["", "ghps"]);
        });
    }
}

#[test]
fn what_returns_while_it_lingers_catches_up() {
    with_classes(CLASSES, |mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        let spy = game.spawn((thing('s', "Spy", 0.0), Counter(0)));
        game.tick();
        game.move_to(spy, 500.0);
        game.edit(spy).insert(Counter(1));
        game.ticks(2);
        assert_eq!(game.counter(0, 's'), 0);
        game.move_to(spy, 0.0);
        game.tick();
        assert_eq!(game.counter(0, 's'), 1);
        assert_eq!(game.arrivals(0), "s");
    });
}

#[test]
fn an_occluded_class_lingers_without_updates() {
    let config = r#"(units_per_meter: 1, occlusion: (view_speed: 6, view_climb: 3), classes: {
        "Spy": (cull_distance: 100, occluded: (radius: 1, below: 0, above: 2, speed: 6, climb: 3)),
    })"#;
    let mut game = Match::new(RelevancyPlugin::new(&Config::from_ron(config).unwrap()).unwrap());
    game.join(NetViewer::at(Vec3::ZERO));
    let spy = game.spawn((thing('s', "Spy", 0.0), Counter(0)));
    game.tick();
    game.move_to(spy, 500.0);
    game.edit(spy).insert(Counter(1));
    game.ticks(4);
    assert_eq!(game.counter(0, 's'), 0);
}

#[test]
fn an_attachment_with_its_own_range_shows_only_within_it() {
    with_classes(CLASSES, |mut game| {
        game.join(NetViewer::at(Vec3::ZERO));
        let pawn = game.spawn(thing('p', "Pawn", 50.0));
        game.spawn((thing('r', "Ring", 0.0), AttachedTo(pawn)));
        assert_eq!(game.tick(), ["p"]);
        game.move_to(pawn, 4.0);
        assert_eq!(game.tick(), ["pr"]);
        game.move_to(pawn, 6.0);
        assert_eq!(game.tick(), ["p"]);
    });
}
