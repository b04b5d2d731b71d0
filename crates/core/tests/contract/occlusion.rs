//! What walls take out of scope, and what they leave. The proofs are tested in `relevancy-occlusion`.
//!
//! Views and bodies go one unit a tick. The wall stands at x = 50, and ends at y = 20.

use relevancy_core::{
    ClassConfig, Config, Error, Geometry, Group, GroupKind, ObjectId, Occluded, Occluder,
    OccluderId, Order, Reason, View,
};

use crate::stage::{NOTHING, Replicator, Stage, on_each_driver};

const OCCLUSION: &str = "tick_rate: 30,
    occlusion: (look_ahead: 2, max_look_ahead: 8, view_speed: 30, view_climb: 30),";

const BEHIND: [f32; 3] = [70.0, 0.0, 0.0];
/// It is behind the wall too, and five ticks from being seen.
const BY_THE_CORNER: [f32; 3] = [70.0, 20.0, 0.0];
const IN_THE_OPEN: [f32; 3] = [70.0, 50.0, 0.0];

fn wall() -> Occluder {
    Occluder::new(Geometry::Walls(vec![[50.0, -1000.0, 50.0, 20.0]])).name("wall")
}

fn with_classes(fields: &str, test: impl Fn(&mut Stage)) {
    on_each_driver(&format!("{OCCLUSION} {fields}"), |game| {
        let body = |radius| Occluded::new(radius, 0.0, 2.0, 30.0, 30.0);
        for (name, base, radius) in [
            ("Enemy", "Prop", 1.0),
            ("Lurker", "Walker", 1.0),
            ("Sniper", "Soldier", 1.0),
            ("Flag", "Prop", 30.0),
        ] {
            game.add_class(name, ClassConfig::new().extends(base).occluded(body(radius))).unwrap();
        }
        game.set_validate(true);
        test(game);
        assert_eq!(game.inconsistency(), None);
    });
}

fn with_wall(test: impl Fn(&mut Stage, OccluderId)) {
    with_classes("", |game| {
        let wall = game.add_occluder(wall()).unwrap();
        test(game, wall);
    });
}

fn add_at(game: &mut Stage, name: &'static str, class: &str, position: [f32; 3]) -> ObjectId {
    game.add_with(name, class, |object| object.at(position))
}

/// The scope once what was seen has been looked at again, which takes a few ticks.
fn later_scope(game: &mut Stage) -> Vec<&'static str> {
    for _ in 0..10 {
        game.tick();
    }
    game.next_scope()
}

#[test]
fn a_wall_hides_occluded_classes_alone_and_explain_names_it() {
    with_wall(|game, wall| {
        let enemy = add_at(game, "enemy", "Enemy", BEHIND);
        add_at(game, "seen", "Enemy", IN_THE_OPEN);
        add_at(game, "sound", "Prop", BEHIND);
        let far = game.add_at("far", "Enemy", 500.0);
        assert_eq!(game.step_sorted(), ["spawn seen", "spawn sound"]);

        assert_eq!(game.why(enemy), r#"hidden: behind the occluder "wall""#);
        let reason = game.explain(game.player, enemy).unwrap().reason;
        assert!(matches!(reason, Reason::Occluded { occluder, .. } if occluder == wall));
        assert!(!game.why(far).contains("occluder"), "{}", game.why(far));
        assert_eq!(game.connection_stats(game.player).unwrap().occluded, 1);
    });
}

#[test]
fn each_form_hides() {
    let corners = [[-100.0, -100.0], [20.0, -100.0], [20.0, 100.0], [-100.0, 100.0]];
    for geometry in [
        Geometry::Tiles { origin: [20.0, -20.0], size: 20.0, width: 1, blocked: vec![true; 2] },
        Geometry::Box { min: [40.0, -20.0, -20.0], max: [50.0, 20.0, 20.0] },
        Geometry::Mesh {
            vertices: corners.map(|[y, z]| [50.0, y, z]).to_vec(),
            triangles: vec![[0, 1, 2], [0, 2, 3]],
        },
    ] {
        with_classes("", |game| {
            game.add_occluder(Occluder::new(geometry.clone())).unwrap();
            add_at(game, "enemy", "Enemy", BEHIND);
            add_at(game, "seen", "Enemy", [30.0, 60.0, 0.0]);
            assert_eq!(game.next_scope(), ["seen"], "{geometry:?}");
        });
    }
}

#[test]
fn walls_stand_along_the_up_axis() {
    with_classes("up_axis: Y,", |game| {
        game.add_occluder(wall()).unwrap();
        add_at(game, "high", "Enemy", [70.0, 50.0, 0.0]);
        add_at(game, "aside", "Enemy", [70.0, 0.0, 50.0]);
        assert_eq!(game.next_scope(), ["aside"]);
    });
}

#[test]
fn a_wall_hides_only_in_its_space() {
    with_classes("", |game| {
        game.add_occluder(wall().space(1)).unwrap();
        add_at(game, "here", "Enemy", BEHIND);
        game.add_with("there", "Enemy", |enemy| enemy.at(BEHIND).space(1));
        let player = game.player;
        game.set_view_slot(player, 1, Some(View::at([0.0; 3]).space(1))).unwrap();
        assert_eq!(game.next_scope(), ["here"]);
    });
}

#[test]
fn a_proof_does_not_follow_a_pair_into_another_space() {
    with_wall(|game, _| {
        let far_away = Geometry::Walls(vec![[900.0, 0.0, 900.0, 9.0]]);
        game.add_occluder(Occluder::new(far_away).space(1)).unwrap();
        let (player, enemy) = (game.player, add_at(game, "enemy", "Enemy", BEHIND));
        assert_eq!(game.next_scope(), NOTHING);
        game.set_space(enemy, 1).unwrap();
        game.set_view(player, View::at([0.0; 3]).space(1)).unwrap();
        assert_eq!(game.next_scope(), ["enemy"]);
    });
}

#[test]
fn owners_targets_groups_and_dependents_pass_walls() {
    with_wall(|game, _| {
        let player = game.player;
        let [own, target, friend, needed, _] = ["own", "target", "friend", "needed", "stranger"]
            .map(|name| add_at(game, name, "Enemy", BEHIND));
        game.set_owner(own, Some(player)).unwrap();
        game.set_view(player, View::at([0.0; 3]).target(target)).unwrap();
        let team = game.create_group(Group::new(GroupKind::Inclusion)).unwrap();
        game.add_to_group(team, friend).unwrap();
        game.allow(team, player, true).unwrap();
        game.add_dependency(needed, friend, Order::After).unwrap();
        assert_eq!(game.next_scope(), ["own", "target", "friend", "needed"]);
        assert_eq!(game.connection_stats(player).unwrap().occluded, 1);
    });
}

#[test]
fn what_no_look_ahead_covers_reveals_on_the_next_tick() {
    type Change = fn(&mut Stage, OccluderId, ObjectId);
    let changes: [(&str, Change); 6] = [
        ("a door", |game, wall, _| game.set_occluder_enabled(wall, false).unwrap()),
        ("a broken wall", |game, wall, _| game.remove_occluder(wall).unwrap()),
        ("a teleport", |game, _, enemy| game.set_position(enemy, IN_THE_OPEN).unwrap()),
        ("a step through", |game, _, enemy| game.set_position(enemy, [49.5, 0.0, 0.0]).unwrap()),
        ("the view's teleport", |game, _, _| game.look_from(60.0)),
        ("a second view", |game, _, _| {
            let player = game.player;
            game.set_view_slot(player, 1, Some(View::at(IN_THE_OPEN))).unwrap();
        }),
    ];
    for (name, change) in changes {
        with_wall(|game, wall| {
            let enemy = game.add_at("enemy", "Enemy", 50.5);
            assert_eq!(later_scope(game), NOTHING);
            change(game, wall, enemy);
            assert_eq!(game.step(), ["spawn enemy"], "{name}");
        });
    }
}

#[test]
fn a_door_that_shuts_hides_on_the_next_tick() {
    with_wall(|game, door| {
        add_at(game, "enemy", "Enemy", BEHIND);
        game.set_occluder_enabled(door, false).unwrap();
        assert_eq!(later_scope(game), ["enemy"]);
        game.set_occluder_enabled(door, true).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
    });
}

#[test]
fn smoke_hides_nothing_that_could_step_out_of_it() {
    with_classes("", |game| {
        game.add_occluder(wall().soft(true)).unwrap();
        add_at(game, "deep", "Enemy", BEHIND);
        game.add_at("at the edge", "Enemy", 52.0);
        assert_eq!(game.next_scope(), ["at the edge"]);
    });
}

#[test]
fn a_hidden_object_lingers_with_no_news_of_it() {
    with_wall(|game, door| {
        game.set_occluder_enabled(door, false).unwrap();
        let lurker = add_at(game, "lurker", "Lurker", BEHIND);
        assert_eq!(game.step(), ["spawn lurker"]);
        game.set_occluder_enabled(door, true).unwrap();
        for y in [1.0, 2.0] {
            game.set_position(lurker, [70.0, y, 0.0]).unwrap();
            assert_eq!(game.step(), NOTHING);
            let why = game.why(lurker);
            assert!(why.contains(r#"(behind the occluder "wall")"#), "{why}");
        }
        assert_eq!(game.step(), ["despawn lurker"]);
    });
}

#[test]
fn a_revealed_object_goes_before_more_urgent_ones() {
    with_wall(|game, door| {
        add_at(game, "enemy", "Enemy", BEHIND);
        let urgent = game.add("urgent", "Prop");
        game.set_priority(urgent, Some(1000.0)).unwrap();
        game.step();
        game.set_occluder_enabled(door, false).unwrap();
        game.mark_dirty(urgent).unwrap();
        game.add("new", "Prop");
        assert_eq!(game.step()[0], "spawn enemy");
    });
}

#[test]
fn a_connection_has_its_own_look_ahead_up_to_the_most() {
    with_wall(|game, _| {
        let player = game.player;
        add_at(game, "deep", "Enemy", BEHIND);
        add_at(game, "near", "Enemy", BY_THE_CORNER);
        assert_eq!(game.next_scope(), NOTHING);
        for ticks in [6, 1000] {
            game.set_look_ahead(player, Some(ticks)).unwrap();
            assert_eq!(game.next_scope(), ["near"]);
        }
        game.set_look_ahead(player, None).unwrap();
        assert_eq!(later_scope(game), NOTHING);
    });
}

#[test]
fn a_shared_view_has_the_largest_look_ahead_of_those_that_it_serves() {
    with_wall(|game, _| {
        let (player, slow) = (game.player, game.connect().unwrap());
        game.look_from(-5000.0);
        game.set_look_ahead(slow, Some(6)).unwrap();
        add_at(game, "near", "Enemy", BY_THE_CORNER);
        let team = game.create_group(Group::new(None)).unwrap();
        game.set_group_view(team, 0, Some(View::at([0.0; 3]))).unwrap();
        game.allow(team, player, true).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        game.allow(team, slow, true).unwrap();
        assert_eq!(game.next_scope(), ["near"]);
        game.disconnect(slow).unwrap();
        assert_eq!(later_scope(game), NOTHING);
    });
}

#[test]
fn a_spectator_sees_no_more_than_its_player() {
    with_wall(|game, _| {
        let (player, fan) = (game.player, game.connect().unwrap());
        game.spectate(fan, Some(player)).unwrap();
        game.set_look_ahead(fan, Some(8)).unwrap();
        add_at(game, "near", "Enemy", BY_THE_CORNER);
        add_at(game, "seen", "Enemy", IN_THE_OPEN);
        game.tick();
        assert_eq!(game.scope_of(fan), ["seen"]);
    });
}

#[test]
fn a_carrier_is_hidden_only_with_every_body_on_it() {
    with_wall(|game, _| {
        let bearer = add_at(game, "bearer", "Enemy", BEHIND);
        let [hat, flag] = [("hat", "Prop"), ("flag", "Flag")].map(|it| game.add(it.0, it.1));
        game.attach(hat, bearer).unwrap();
        game.set_position(flag, [5000.0, 0.0, 0.0]).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        game.attach(flag, bearer).unwrap();
        game.set_position(flag, BEHIND).unwrap();
        assert_eq!(game.next_scope(), ["bearer", "hat", "flag"]);
        game.destroy(flag).unwrap();
        assert_eq!(later_scope(game), NOTHING);
    });
}

#[test]
fn a_body_with_no_place_in_its_carriers_space_is_at_its_carrier() {
    with_wall(|game, _| {
        let bearer = add_at(game, "bearer", "Enemy", BEHIND);
        let knife = game.add_with("knife", "Enemy", |knife| knife);
        game.attach(knife, bearer).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        let flag = game.add_with("flag", "Flag", |flag| flag);
        game.attach(flag, bearer).unwrap();
        assert_eq!(game.next_scope(), ["bearer", "knife", "flag"]);
        game.set_position(flag, [5000.0, 0.0, 0.0]).unwrap();
        assert_eq!(game.next_scope(), NOTHING);
        game.set_space(flag, 1).unwrap();
        assert_eq!(game.next_scope(), ["bearer", "knife", "flag"]);
    });
}

#[test]
fn a_view_that_cannot_see_an_object_gives_it_no_tier() {
    with_wall(|game, door| {
        let (player, sniper) = (game.player, game.add_at("sniper", "Sniper", 55.0));
        game.look_from(45.0);
        game.set_view_slot(player, 1, Some(View::at([120.0, 0.0, 0.0]))).unwrap();
        game.tick();
        assert_eq!(game.tier(player, sniper), Ok(Some(2)));
        game.set_occluder_enabled(door, false).unwrap();
        game.tick();
        assert_eq!(game.tier(player, sniper), Ok(Some(0)));
    });
}

#[test]
fn neither_an_event_nor_a_ragdoll_passes_a_wall() {
    with_wall(|game, door| {
        game.set_occluder_enabled(door, false).unwrap();
        let lurker = add_at(game, "lurker", "Lurker", BEHIND);
        game.step();
        game.set_occluder_enabled(door, true).unwrap();
        game.step();
        game.tear_off(lurker).unwrap();
        for (name, position) in [("hidden flash", BEHIND), ("flash", IN_THE_OPEN)] {
            let flash = add_at(game, name, "Enemy", position);
            game.emit(flash, 5).unwrap();
        }
        assert_eq!(game.step_sorted(), ["destroy lurker", "tear_off flash"]);
    });
}

#[test]
fn an_event_that_can_be_seen_brings_its_carrier() {
    with_wall(|game, _| {
        let shooter = add_at(game, "shooter", "Enemy", BEHIND);
        assert_eq!(game.step(), NOTHING);
        let flash = add_at(game, "flash", "Flag", BEHIND);
        game.attach(flash, shooter).unwrap();
        game.emit(flash, 5).unwrap();
        assert_eq!(game.step(), ["spawn shooter", "tear_off flash"]);
        assert_eq!(later_scope(game), NOTHING);
    });
}

#[test]
fn a_bad_occluder_is_refused_and_changes_nothing() {
    with_wall(|game, _| {
        let triangle = |index| Geometry::Mesh { vertices: vec![[0.0; 3]], triangles: vec![index] };
        let tiles =
            |size, width| Geometry::Tiles { origin: [0.0; 2], size, width, blocked: vec![true; 3] };
        for (geometry, cause) in [
            (Geometry::Walls(vec![[0.0; 4], [0.0, f32::NAN, 1.0, 1.0]]), "wall 1"),
            (Geometry::Walls(vec![[0.0, 0.0, 1.0, 1e30]]), "1e12"),
            (Geometry::Box { min: [1.0; 3], max: [0.0; 3] }, "size of a box"),
            (triangle([0, 0, 1]), "triangle 0 has the vertex 1"),
            (tiles(0.0, 3), "size of a tile"),
            (tiles(1.0, 0), "width"),
            (tiles(1.0, 2), "multiple of the width"),
        ] {
            let error = game.add_occluder(Occluder::new(geometry)).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        assert!(matches!(game.add_occluder(wall()), Err(Error::DuplicateOccluder(_))));
        assert_eq!(Vec::from_iter(game.world().occluders().map(|it| it.name())), ["wall"]);
    });
}

#[test]
fn a_handle_names_no_later_occluder_and_none_of_another_replicator() {
    with_wall(|game, old| {
        let mut other = Replicator::new(game.world().config()).unwrap();
        other.add_occluder(wall()).unwrap();
        assert_eq!(other.remove_occluder(old), Err(Error::StaleOccluder(old)));

        game.remove_occluder(old).unwrap();
        let new = game.add_occluder(wall()).unwrap();
        assert_eq!(game.set_occluder_enabled(old, false), Err(Error::StaleOccluder(old)));
        assert_eq!(game.remove_occluder(old), Err(Error::StaleOccluder(old)));
        assert!(game.world().occluder(new).unwrap().is_enabled());
    });
}

#[test]
fn a_config_must_state_every_speed() {
    let body = "radius: 1, below: 0, above: 2";
    for (fields, cause) in [
        ("occlusion: (view_speed: 1)".to_owned(), "view_climb"),
        ("occlusion: (view_speed: -1, view_climb: 1)".to_owned(), "view_speed"),
        ("occlusion: (view_speed: 1, view_climb: 1, look_ahead: 9)".to_owned(), "max_look_ahead"),
        (format!(r#"classes: {{"A": (occluded: ({body}, speed: 1, climb: 1))}}"#), "view_speed"),
        (format!(r#"{OCCLUSION} classes: {{"A": (occluded: ({body}, climb: 1))}}"#), "speed"),
        (
            format!(r#"{OCCLUSION} classes: {{"A": (occluded: ({body}, speed: 1, climb: inf))}}"#),
            "climb",
        ),
    ] {
        let error = Config::from_ron(&format!("({fields})")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
