//! Every contender gives the events that brute force gives.

use std::collections::{BTreeMap, BTreeSet};

use relevancy::DriverKind;
use relevancy_benches::feed::{Feed, SceneFeed, TraceFeed};
use relevancy_benches::job::{Changes, Contender, Events, Job, Setup, Spawn};
use relevancy_benches::ours::Ours;
use relevancy_benches::peers::PEERS;
use relevancy_sim::scene::Scene;
use relevancy_sim::trace::{Options, Trace};

struct BruteForce {
    objects: BTreeMap<u32, Spawn>,
    pairs: BTreeSet<(u32, u32)>,
}

impl BruteForce {
    fn tick(&mut self, changes: &Changes) -> Events {
        self.pairs.retain(|(viewer, _)| !changes.disconnected.contains(viewer));
        self.objects.retain(|id, _| !changes.destroyed.contains(id));
        self.objects.extend(changes.spawned.iter().map(|object| (object.id, *object)));
        for moved in changes.moves {
            self.objects.get_mut(&moved.id).unwrap().position = moved.position;
        }
        let mut now = BTreeSet::new();
        for view in changes.views {
            for object in self.objects.values() {
                let [dx, dy, dz] = [0, 1, 2].map(|at| object.position[at] - view.position[at]);
                if dx * dx + dy * dy + dz * dz <= object.cull_distance * object.cull_distance {
                    now.insert((view.id, object.id));
                }
            }
        }
        let before = std::mem::replace(&mut self.pairs, now);
        let entered = self.pairs.difference(&before).copied().collect();
        Events { entered, left: before.difference(&self.pairs).copied().collect(), sent: 0 }
    }
}

fn contenders(setup: &Setup) -> Vec<(String, Box<dyn Contender>)> {
    let mut all = Vec::from(PEERS.map(|peer| (peer.name.to_owned(), (peer.build)(setup))));
    for driver in [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy] {
        for threads in [1, 2] {
            let ours = Ours::new(driver, Job::Scope, threads, setup);
            all.push((format!("{driver:?} on {threads} threads"), Box::new(ours)));
        }
    }
    all
}

/// Returns how many pairs entered and left in all.
fn check<F: Feed>(mut feed: F, ticks: u64, before_tick: impl Fn(&mut F, u64)) -> (usize, usize) {
    let setup = feed.setup();
    let mut contenders = contenders(&setup);
    let objects = setup.objects.iter().map(|object| (object.id, *object)).collect();
    let (mut oracle, mut totals) = (BruteForce { objects, pairs: BTreeSet::new() }, (0, 0));
    for tick in 0..ticks {
        before_tick(&mut feed, tick);
        let changes = feed.next_tick().unwrap();
        let expected = oracle.tick(&changes);
        for (name, contender) in &mut contenders {
            let mut found = Events::default();
            contender.tick(&changes, &mut found);
            assert_eq!(found.checksum(tick), expected.checksum(tick), "{name}, tick {tick}");
            found.entered.sort_unstable();
            found.left.sort_unstable();
            assert!(found.entered == expected.entered && found.left == expected.left);
        }
        totals = (totals.0 + expected.entered.len(), totals.1 + expected.left.len());
    }
    totals
}

fn check_trace(rows: impl Iterator<Item = String>, viewers: usize) -> (usize, usize) {
    let text = format!("frame,id,x,y\n{}", rows.collect::<String>());
    let options = Options::default().viewers(viewers);
    let trace = Trace::read(text.as_bytes(), &options).unwrap();
    check(TraceFeed::new(&trace, 5.0), trace.tick_count(), |_, _| {})
}

#[test]
fn scenes_with_spikes() {
    for (name, divisor, ticks) in [
        ("small", 1, 20),
        ("royale", 10, 20),
        ("mmo", 100, 20),
        ("crowd", 10, 20),
        ("planet", 400, 20),
        ("battle", 20, 60),
        ("idle", 400, 20),
        ("royale-x10", 100, 20),
        ("cars", 10, 20),
        ("plaza", 10, 20),
        ("players", 1, 20),
        ("stirring", 400, 20),
    ] {
        let feed = SceneFeed::new(&Scene::named(name).unwrap().scaled_down(divisor));
        let (entered, left) = check(feed, ticks, |feed, tick| match tick {
            5 => feed.world_mut().unwrap().teleport(7),
            9 => feed.world_mut().unwrap().join(7),
            _ => {}
        });
        assert!(entered > 0 && (left > 0 || ["small", "crowd", "plaza"].contains(&name)), "{name}");
    }
}

/// Whole coordinates on both sides of zero put many pairs exactly at the cull distance.
#[test]
fn a_trace_in_which_objects_and_viewers_come_and_go() {
    let rows = (0..300).flat_map(|id: i32| {
        (0..id % 23).map(move |age| {
            let walked = age * (id % 3);
            let (x, y) = ((id * 7 + walked) % 31 - 15, (id * 11 + 2 * walked) % 29 - 14);
            format!("{},{id},{x},{y}\n", 2 * (id % 37 + age))
        })
    });
    let (entered, left) = check_trace(rows, 100);
    assert!(entered > 1_000 && left > 1_000);
}

#[test]
fn a_trace_with_everything_on_one_point() {
    let rows = (0..500).map(|id| format!("0,{id},1,1\n1,{id},{},1\n", 1 + id % 2 * 100));
    assert_eq!(check_trace(rows, 2), (1_000, 500));
}

#[test]
fn the_checksum_tells_events_apart() {
    let sum = |entered: &[_], left: &[_], tick| {
        Events { entered: entered.to_vec(), left: left.to_vec(), sent: 0 }.checksum(tick)
    };
    let sums = [
        sum(&[], &[], 0),
        sum(&[(1, 2)], &[], 0),
        sum(&[(1, 2)], &[], 1),
        sum(&[(2, 1)], &[], 0),
        sum(&[], &[(1, 2)], 0),
        sum(&[(1, 2), (1, 2)], &[], 0),
    ];
    assert_eq!(BTreeSet::from(sums).len(), sums.len());
}
