//! The acked job on whole scenes and traces.

use relevancy::DriverKind::{self, Iris, RepGraph};
use relevancy_benches::feed::{Feed, SceneFeed, TraceFeed};
use relevancy_benches::job::{Contender, Events, Job};
use relevancy_benches::ours::Ours;
use relevancy_sim::scene::Scene;
use relevancy_sim::trace::{Options, Trace};

/// The sum of what was sent on each tick.
fn play(driver: DriverKind, mut feed: impl Feed, ticks: u64) -> Vec<u64> {
    let mut ours = Ours::new(driver, Job::Acked, 1, &feed.setup());
    let tick = |_| {
        let mut events = Events::default();
        ours.tick(&feed.next_tick().unwrap(), &mut events);
        events.sent
    };
    (0..ticks).map(tick).collect()
}

fn scene(name: &str, divisor: u32) -> SceneFeed {
    SceneFeed::new(&Scene::named(name).unwrap().scaled_down(divisor))
}

#[test]
fn it_sends_the_same_on_every_run() {
    for driver in [Iris, RepGraph] {
        for (name, divisor) in [("cars", 10), ("plaza", 20), ("players", 1), ("rules", 20)] {
            let [first, second] = [(); 2].map(|()| play(driver, scene(name, divisor), 30));
            assert!(first == second && !first.contains(&0), "{driver:?} on {name}");
        }
    }
}

#[test]
fn an_idle_world_falls_silent() {
    for driver in [Iris, RepGraph] {
        let sent = play(driver, scene("idle", 200), 100);
        assert!(sent[0] != 0 && sent[90..] == [0; 10], "{driver:?}");
    }
}

#[test]
fn viewers_may_leave_while_their_acks_are_on_the_way() {
    let rows = (0..20).flat_map(|id| (0..4).map(move |age| format!("{},{id},{age},0\n", id + age)));
    let text = format!("frame,id,x,y\n{}", rows.collect::<String>());
    let trace = Trace::read(text.as_bytes(), &Options::default().viewers(20)).unwrap();
    for driver in [Iris, RepGraph] {
        let sent = play(driver, TraceFeed::new(&trace, 5.0), trace.tick_count());
        assert!(!sent[..20].contains(&0), "{driver:?}");
    }
}
