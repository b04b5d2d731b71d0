//! Random games, in which no client may learn what it should not, and each ends up to date.

use std::collections::HashSet;

use fastrand::Rng;
use relevancy_replicon::{AttachedTo, InGroups, NetGroup, NetViewer, SeesGroups};

use crate::*;

const CLASSES: &str = r#"
    "Pawn": (cull_distance: 100, linger: 2),
    "Spy": (cull_distance: 100, linger: 4, linger_updates: false),
    "Door": (cull_distance: 100, linger: 0, on_leave: Keep),
    "Ghost": (extends: "Spy", on_leave: Keep, keep_for: 9, tiers: [(beyond: 50, period: 5)]),
"#;
const NAMES: [&str; 4] = ["Pawn", "Spy", "Door", "Ghost"];
const TAGS: &str = "abcdefghijkl";
/// The entities past these are attached to them, and have no class at first.
const ROOTS: usize = 8;
const FRAMES: u32 = 120;

fn vault() -> Vec<NetGroup> {
    vec![NetGroup::room("Vault")]
}

fn spawn_entities(game: &mut Match) -> Vec<Entity> {
    let mut entities = Vec::new();
    for (index, tag) in TAGS.chars().enumerate() {
        let entity = match index.checked_sub(ROOTS).map(|root| entities[root]) {
            Some(root) => game.spawn((Tag(tag), Replicated, AttachedTo(root), ChildOf(root))),
            None => game.spawn(thing(tag, NAMES[index % NAMES.len()], 0.0)),
        };
        entities.push(entity);
    }
    entities
}

fn change_something(game: &mut Match, rng: &mut Rng, entities: &[Entity], clients: &[Entity]) {
    let entity = entities[rng.usize(..entities.len())];
    let client = clients[rng.usize(..clients.len())];
    let point = Vec3::X * rng.f32() * 300.0;
    match rng.u8(..12) {
        0 => game.edit(entity).insert(Burning),
        1 => game.edit(entity).remove::<Burning>(),
        2 => game.edit(entity).insert(InGroups(vault())),
        3 | 4 => game.edit(entity).remove::<InGroups>(),
        5 => game.edit(entity).insert(NetClass::new(NAMES[rng.usize(..NAMES.len())])),
        6 => game.edit(client).insert(SeesGroups(if rng.bool() { vault() } else { Vec::new() })),
        7 | 8 => game.edit(client).insert(NetViewer::at(point)),
        _ => game.edit(entity).insert(Transform::from_translation(point)),
    };
}

fn play(mut game: Match, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let clients = [(); 2].map(|()| game.join(NetViewer::at(Vec3::ZERO)));
    game.clients[1].insert_resource(Link::new(3, Some(3)));
    let entities = spawn_entities(&mut game);

    // Each counter is the number of its frame, so a copy tells when it was sent.
    let mut sendable = HashSet::new();
    for frame in 0..FRAMES {
        for _ in 0..3 {
            change_something(&mut game, &mut rng, &entities, &clients);
        }
        for &entity in &entities {
            game.edit(entity).insert(Counter(frame));
        }
        let held = game.tick();
        for (index, &client) in clients.iter().enumerate() {
            for (tag, &entity) in TAGS.chars().zip(&entities) {
                let at = format!("seed {seed}, frame {frame}, client {index}, entity {tag}");
                let is_held = held[index].contains(tag);
                let is_in_scope = game.relevancy().is_in_scope(client, entity);
                if is_in_scope {
                    sendable.insert((index, tag, frame));
                }
                if is_held {
                    assert!(sendable.contains(&(index, tag, game.counter(index, tag))), "{at}");
                }
                // The first client has no latency.
                if index == 0 {
                    let reason = game.relevancy().explain(client, entity).unwrap().reason;
                    assert!(!(is_held && reason.is_forbidden()), "{at}");
                    assert!(is_held || !is_in_scope, "{at}");
                }
            }
        }
    }

    for client in clients {
        game.edit(client).insert((NetViewer::at(Vec3::ZERO).with_scale(20.0), SeesGroups(vault())));
    }
    for &entity in &entities[..ROOTS] {
        game.move_to(entity, 0.0);
    }
    assert_eq!(game.ticks(40), [TAGS, TAGS], "seed {seed}");
    for index in 0..clients.len() {
        for (tag, &entity) in TAGS.chars().zip(&entities) {
            let truth = (FRAMES - 1, game.edit(entity).contains::<Burning>());
            let copy = (game.counter(index, tag), game.copy(index, tag).contains::<Burning>());
            assert_eq!(copy, truth, "seed {seed}, client {index}, entity {tag}");
        }
    }
}

#[test]
fn clients_learn_only_what_is_in_scope_and_catch_up() {
    for seed in 0..8 {
        with_classes(CLASSES, |game| play(game, seed));
    }
}
