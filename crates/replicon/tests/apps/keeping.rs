//! Classes with `on_leave: Keep`.

use relevancy_replicon::{AttachedTo, InGroups, NetGroup, NetViewer};

use crate::*;

const CLASSES: &str = r#"
    "Door": (cull_distance: 100, linger: 0, on_leave: Keep),
    "Crate": (extends: "Door", keep_for: 5),
    "Loot": (extends: "Door", keep_when_forbidden: true),
    "Rock": (extends: "Door", priority: 0),
    "Chest": (extends: "Door", on_leave: KeepIfDormant, dormancy: Dormant),
    "Barrel": (extends: "Door", on_leave: KeepIfDormant),
    "Pawn": (cull_distance: 100, linger: 0),
    "Score": (relevance: Always),
"#;

impl Match {
    fn look_from(&mut self, client: Entity, x: f32) {
        self.edit(client).insert(NetViewer::at(Vec3::X * x));
    }
}

/// Runs a test once a client has seen an entity of a class at the origin, and has gone far away.
fn once_kept(class: &'static str, test: impl Fn(Match, Entity, Entity)) {
    with_classes(CLASSES, |mut game| {
        let client = game.join(NetViewer::at(Vec3::ZERO));
        let entity = game.spawn((thing('k', class, 0.0), Counter(0), Burning));
        game.tick();
        game.look_from(client, 1000.0);
        assert_eq!(game.tick(), ["k"], "{class} is kept");
        test(game, client, entity);
    });
}

#[test]
fn a_kept_copy_hears_nothing_until_it_is_back_in_scope() {
    for (delay, lose_every) in [(0, None), (3, Some(2))] {
        once_kept("Door", |mut game, client, door| {
            game.clients[0].insert_resource(Link::new(delay, lose_every));
            game.edit(door).insert((Counter(1), Target(door)));
            assert_eq!(game.ticks(10), ["k"]);
            assert_eq!(game.counter(0, 'k'), 0);
            assert!(!game.copy(0, 'k').contains::<Target>());
            assert!(!game.relevancy().is_in_scope(client, door));

            game.look_from(client, 0.0);
            game.ticks(1 + delay);
            assert_eq!(game.counter(0, 'k'), 1);
            assert!(game.copy(0, 'k').contains::<Target>());
            assert_eq!(game.arrivals(0), "k");
        });
    }
}

#[test]
fn a_client_that_never_saw_it_gets_nothing() {
    once_kept("Door", |mut game, _, _| {
        game.join(NetViewer::at(Vec3::X * 1000.0));
        assert_eq!(game.ticks(2), ["k", ""]);
    });
}

#[test]
fn a_reference_to_a_kept_entity_stays_good() {
    once_kept("Door", |mut game, client, door| {
        game.spawn((thing('s', "Score", 0.0), Target(door)));
        game.tick();
        for x in [0.0, 1000.0, 0.0] {
            game.look_from(client, x);
            game.tick();
            let copy = game.copy(0, 'k').id();
            assert_eq!(game.copy(0, 's').get::<Target>().unwrap().0, copy);
        }
    });
}

#[test]
fn an_entity_of_the_level_stays_the_clients_own() {
    with_classes(CLASSES, |mut game| {
        let client = game.join(());
        let loaded = game.clients[0].world_mut().spawn(Signature::from_hash(7)).id();
        game.spawn((thing('d', "Door", 0.0), Signature::from_hash(7)));
        assert_eq!(game.tick(), [""]);
        for x in [0.0, 1000.0, 0.0] {
            game.look_from(client, x);
            assert_eq!(game.ticks(2), ["d"]);
            assert_eq!(game.copy(0, 'd').id(), loaded);
        }
    });
}

#[test]
fn a_kept_copy_goes_once_it_is_forbidden() {
    once_kept("Door", |mut game, _, door| {
        game.edit(door).insert(InGroups(vec![NetGroup::room("Vault")]));
        assert_eq!(game.tick(), [""]);
    });
    once_kept("Door", |mut game, _, door| {
        game.move_to(door, f32::NAN);
        assert_eq!(game.tick(), [""]);
    });
    once_kept("Door", |mut game, client, door| {
        game.look_from(client, 0.0);
        game.tick();
        game.edit(door).insert(InGroups(vec![NetGroup::exclusion("Level")]));
        assert_eq!(game.tick(), [""]);
    });
}

#[test]
fn keep_when_forbidden_holds_the_old_state_until_the_client_is_close() {
    once_kept("Loot", |mut game, client, loot| {
        game.edit(loot).insert((InGroups(vec![NetGroup::room("Bag")]), Counter(1)));
        assert_eq!(game.ticks(3), ["k"]);
        assert_eq!(game.counter(0, 'k'), 0);
        game.look_from(client, 0.0);
        assert_eq!(game.tick(), [""]);
    });
}

#[test]
fn a_kept_copy_goes_with_its_entity_or_its_class() {
    once_kept("Door", |mut game, _, door| {
        game.edit(door).despawn();
        assert_eq!(game.tick(), [""]);
    });
    once_kept("Door", |mut game, _, door| {
        game.edit(door).insert(NetClass::new("Pawn"));
        assert_eq!(game.tick(), [""]);
    });
}

#[test]
fn a_kept_copy_goes_after_keep_for() {
    once_kept("Crate", |mut game, _, _| {
        assert_eq!(game.ticks(3), ["k"]);
        assert_eq!(game.ticks(3), [""]);
    });
}

#[test]
fn a_copy_that_was_left_behind_goes_once_it_is_in_range() {
    once_kept("Door", |mut game, client, door| {
        game.move_to(door, -1000.0);
        assert_eq!(game.ticks(2), ["k"]);
        game.look_from(client, 0.0);
        assert_eq!(game.tick(), [""]);
    });
}

#[test]
fn each_class_is_kept_as_the_library_would_keep_it() {
    with_classes(CLASSES, |mut game| {
        let client = game.join(NetViewer::at(Vec3::ZERO));
        for (tag, class) in [('b', "Barrel"), ('c', "Chest"), ('p', "Pawn"), ('r', "Rock")] {
            game.spawn(thing(tag, class, 0.0));
        }
        assert_eq!(game.tick(), ["bcpr"]);
        game.look_from(client, 1000.0);
        assert_eq!(game.tick(), ["cr"]);
    });
}

#[test]
fn a_copy_that_missed_a_removal_is_replaced_with_its_children() {
    once_kept("Door", |mut game, client, door| {
        game.look_from(client, 0.0);
        game.spawn((Tag('h'), Replicated, AttachedTo(door), ChildOf(door)));
        game.tick();
        game.look_from(client, 1000.0);
        game.edit(door).insert(Counter(1)).remove::<Burning>();
        assert_eq!(game.ticks(2), ["hk"]);
        assert!(game.copy(0, 'k').contains::<Burning>());

        game.look_from(client, 0.0);
        assert_eq!(game.ticks(2), ["hk"]);
        assert!(!game.copy(0, 'k').contains::<Burning>());
        assert_eq!(game.counter(0, 'k'), 1);
    });
}

#[test]
fn a_child_is_not_kept_without_its_carrier() {
    with_classes(CLASSES, |mut game| {
        let client = game.join(NetViewer::at(Vec3::ZERO));
        let pawn = game.spawn(thing('p', "Pawn", 0.0));
        game.spawn((thing('d', "Door", 0.0), AttachedTo(pawn), ChildOf(pawn)));
        game.spawn((Tag('g'), Replicated, AttachedTo(pawn)));
        for (x, held) in [(0.0, "dgp"), (1000.0, ""), (0.0, "dgp")] {
            game.look_from(client, x);
            assert_eq!(game.tick(), [held]);
        }
    });
}

#[test]
fn an_entity_that_is_no_longer_replicated_is_not_kept() {
    for is_just_before_sending in [false, true] {
        with_classes(CLASSES, |mut game| {
            let client = game.join(NetViewer::at(Vec3::ZERO));
            let door = game.spawn(thing('d', "Door", 0.0));
            game.tick();
            game.look_from(client, 1000.0);
            if is_just_before_sending {
                game.just_before_sending(move |mut commands: Commands| {
                    commands.entity(door).remove::<Replicated>();
                });
            } else {
                game.edit(door).remove::<Replicated>();
            }
            assert_eq!(game.ticks(2), [""]);
        });
    }
}
