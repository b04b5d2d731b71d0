//! The built-in scenes are what their descriptions say, on every platform.

use std::collections::{BTreeMap, BTreeSet};

use relevancy_sim::Placement;
use relevancy_sim::scene::{Object, Role, Scene, World};

fn start(name: &str) -> World {
    Scene::named(name).unwrap().start()
}

fn count(world: &World, wanted: impl Fn(&Object) -> bool) -> usize {
    world.objects().filter(wanted).count()
}

/// How many went further than `distance` between two lists of the same things.
fn went_beyond(distance: f32, before: &[Placement], after: &[Placement]) -> usize {
    let gone = |a: [f32; 3], b: [f32; 3]| (a[0] - b[0]).hypot(a[1] - b[1]);
    before.iter().zip(after).filter(|(a, b)| gone(a.position, b.position) > distance).count()
}

#[test]
fn sizes() {
    for (name, connections, objects, movers) in [
        ("small", 16, 500, 250),
        ("royale", 100, 50_000, 5_000),
        ("mmo", 2_000, 200_000, 50_000),
        ("crowd", 1_000, 5_000, 5_000),
        ("planet", 10_000, 1_000_000, 100_000),
        ("battle", 200, 50_000, 10_000),
        ("rules", 200, 50_000 + 200 * 13 + 500, 10_200),
        ("idle", 10_000, 1_000_000, 0),
        ("royale-x10", 1_000, 500_000, 50_000),
        ("cars", 100, 50_000, 5_000),
        ("plaza", 1_000, 5_000, 5_000),
        ("players", 100, 100, 100),
        ("stirring", 10_000, 1_000_000, 1),
    ] {
        let world = start(name);
        let found = (world.views().len(), world.objects().count(), world.moves().len());
        assert_eq!(found, (connections, objects, movers), "{name}");
    }
}

#[test]
fn the_changes_add_up_to_the_world() {
    let by_id = |world: &World| world.objects().map(|o| (o.id, o)).collect::<BTreeMap<_, _>>();
    for scene in Scene::all().iter().flat_map(|s| [200, u32::MAX].map(|n| s.scaled_down(n))) {
        let mut world = scene.start();
        let mut copy = by_id(&world);
        for _ in 0..30 {
            world.step();
            for object in world.spawned() {
                assert!((object.id as usize) < world.id_bound());
                assert_eq!(copy.insert(object.id, *object), None);
            }
            assert!(world.destroyed().iter().all(|id| copy.remove(id).is_some()));
            for moved in world.moves() {
                copy.get_mut(&moved.id).unwrap().position = moved.position;
            }
            assert!(world.flushed().iter().all(|id| copy[id].dormant));
        }
        assert_eq!(copy, by_id(&world), "{}", scene.name());
    }
}

#[test]
fn each_mover_and_view_has_a_speed_of_its_own() {
    for (name, mean) in [("royale", 20.0), ("plaza", 20.0), ("players", 20.0), ("cars", 100.0)] {
        let before = start(name);
        let mut after = before.clone();
        after.step();
        for (before, after) in [(before.moves(), after.moves()), (before.views(), after.views())] {
            let percent_faster_than =
                |share: f32| 100 * went_beyond(share * mean, before, after) / before.len();
            assert_eq!(percent_faster_than(0.49), 100, "{name}");
            assert!((60..90).contains(&percent_faster_than(0.75)), "{name}");
            assert!((10..40).contains(&percent_faster_than(1.25)), "{name}");
            assert_eq!(went_beyond(1.51 * mean, before, after), 0, "{name}");
        }
    }
}

#[test]
fn centred_scenes_stay_around_the_origin() {
    for (name, half_side) in [("cars", 125_000.0), ("plaza", 10_000.0)] {
        let mut world = start(name);
        (0..200).for_each(|_| world.step());
        let mut quadrants = [0usize; 4];
        for &Placement { position: [x, y, _], .. } in world.moves() {
            assert!(x.abs() <= half_side && y.abs() <= half_side, "{name}");
            quadrants[usize::from(x < 0.0) + 2 * usize::from(y < 0.0)] += 1;
        }
        assert!(quadrants.iter().all(|count| count.abs_diff(1_250) < 125), "{name}");
    }
}

#[test]
fn players_are_where_their_views_are() {
    let mut world = start("players");
    world.teleport(10);
    world.step();
    assert_eq!(world.moves(), world.views());
}

#[test]
fn only_one_object_stirs() {
    let before = Scene::named("stirring").unwrap().scaled_down(100).start();
    let mut after = before.clone();
    after.step();
    assert_eq!(after.views(), before.views());
    assert_eq!(before.objects().zip(after.objects()).filter(|(a, b)| a != b).count(), 1);
}

#[test]
fn battle_is_untidy() {
    let mut world = start("battle");
    for (distance, expected) in [(5_000.0, 30_000), (15_000.0, 19_000), (50_000.0, 1_000)] {
        assert!(count(&world, |o| o.cull_distance == distance).abs_diff(expected) < expected / 10);
    }
    let (moves, views) = (world.moves().to_vec(), world.views().to_vec());
    world.step();
    assert_eq!((world.destroyed().len(), world.spawned().len()), (100, 100));
    assert_eq!(went_beyond(31.0, &views, world.views()), 1);
    assert!((1_000..1_100).contains(&went_beyond(499.0, &moves, world.moves())));
}

#[test]
fn rules_has_every_role() {
    let mut world = start("rules");
    world.step();
    assert_eq!(count(&world, |o| matches!(o.role, Role::Pawn { team: 49, .. })), 4);
    assert_eq!(count(&world, |o| matches!(o.role, Role::Subobject { owner: 7, .. })), 10);
    assert_eq!(count(&world, |o| matches!(o.role, Role::Dependent { .. })), 400);
    assert_eq!(count(&world, |o| o.role == Role::AlwaysRelevant), 500);
    assert_eq!(count(&world, |o| o.dormant), 40_000);
    assert_eq!(world.objects().filter_map(|o| o.level).collect::<BTreeSet<_>>().len(), 64);
    assert_eq!(world.flushed().len(), 50);
    for object in world.objects() {
        if let Role::Pawn { owner, .. } = object.role {
            assert_eq!(object.position, world.views()[owner as usize].position);
        }
    }
}

#[test]
fn each_toggle_changes_a_status() {
    let mut world = Scene::named("rules").unwrap().scaled_down(100).start();
    for _ in 0..200 {
        let before = world.clone();
        world.step();
        assert_eq!(world.toggled().len(), 5);
        for toggle in world.toggled() {
            assert_ne!(before.is_loaded(toggle.level, toggle.connection), toggle.loaded);
            assert_eq!(world.is_loaded(toggle.level, toggle.connection), toggle.loaded);
        }
    }
}

#[test]
fn spikes_last_one_step() {
    let mut world = Scene::named("idle").unwrap().scaled_down(50).start();
    world.teleport(100);
    world.join(100);
    for expected in [100, 0] {
        let views = world.views().to_vec();
        world.step();
        assert_eq!(went_beyond(0.0, &views, world.views()), expected);
        assert_eq!((world.joined().len(), world.views().len()), (expected, 300));
    }
}

#[test]
fn positions_are_pinned_to_the_bit() {
    let hashes = ["royale", "battle", "rules"].map(|name| {
        let mut world = start(name);
        (0..20).for_each(|_| world.step());
        let bits = world.objects().flat_map(|o| o.position).map(f32::to_bits);
        bits.fold(0u32, |hash, bits| hash.wrapping_mul(31).wrapping_add(bits))
    });
    assert_eq!(hashes, [3_649_406_669, 2_805_693_411, 1_309_414_722]);
}
