//! The scene with rules, which no peer can check.

use std::collections::BTreeSet;

use relevancy::DriverKind::{self, Iris, Legacy, RepGraph};
use relevancy_benches::feed::{Feed, SceneFeed};
use relevancy_benches::job::{Contender, Events, Job};
use relevancy_benches::ours::Ours;
use relevancy_sim::scene::{Object, Role, Scene, World};

fn play(driver: DriverKind, job: Job, threads: usize, mut check: impl FnMut(&World, &Events)) {
    let mut feed = SceneFeed::new(&Scene::named("rules").unwrap().scaled_down(20));
    let mut ours = Ours::new(driver, job, threads, &feed.setup());
    for _ in 0..30 {
        let (changes, mut events) = (feed.next_tick().unwrap(), Events::default());
        ours.tick(&changes, &mut events);
        check(changes.rules.unwrap(), &events);
    }
}

/// Every (viewer, object) pair, from the scene's own description of its rules.
fn scopes(world: &World) -> BTreeSet<(u32, u32)> {
    let mut pairs = BTreeSet::new();
    for view in world.views() {
        let in_range = |object: &Object| {
            let [dx, dy, dz] = [0, 1, 2].map(|at| object.position[at] - view.position[at]);
            dx * dx + dy * dy + dz * dz <= object.cull_distance * object.cull_distance
        };
        for object in world.objects() {
            let wanted = match object.role {
                Role::Pawn { team, .. } => team == view.id / 4 || in_range(&object),
                Role::Subobject { owner, .. } => owner == view.id,
                Role::Dependent { on, .. } => pairs.contains(&(view.id, on)),
                Role::AlwaysRelevant => true,
                _ => in_range(&object),
            };
            if wanted && object.level.is_none_or(|level| world.is_loaded(level, view.id)) {
                pairs.insert((view.id, object.id));
            }
        }
    }
    pairs
}

#[test]
fn every_driver_follows_the_rules() {
    for driver in [Iris, RepGraph, Legacy] {
        let mut pairs = BTreeSet::new();
        play(driver, Job::Scope, 1, |world, events| {
            events.left.iter().for_each(|pair| assert!(pairs.remove(pair)));
            pairs.extend(&events.entered);
            assert!(pairs == scopes(world), "{driver:?}");
        });
    }
}

#[test]
fn the_full_job_sends_the_same_on_two_threads() {
    for driver in [Iris, RepGraph] {
        let [one, two] = [1, 2].map(|threads| {
            let mut sent = Vec::new();
            play(driver, Job::Full, threads, |_, events| sent.push(events.sent));
            sent
        });
        assert!(one == two && !one.contains(&0), "{driver:?}");
    }
}
