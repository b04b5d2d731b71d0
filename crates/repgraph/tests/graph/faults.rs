//! The known faults of replication graphs, each shown to be absent.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use repgraph::{Arrival, Node, Pacing, RepGraph, RepGraphControl, View};

use crate::game::{Game, graph_config};

#[derive(Default)]
struct Counts {
    paced: AtomicUsize,
    told: AtomicUsize,
}

/// Counts the objects that it is asked to pace, and those that it is told of.
struct Counter(Arc<Counts>);

impl Node for Counter {
    fn gathers_all(&self, _entry: Option<&str>) -> bool {
        true
    }

    fn paces(&self) -> bool {
        true
    }

    fn pace(&self, pacing: &mut Pacing<'_>) {
        self.0.paced.fetch_add(pacing.batch().len(), Relaxed);
    }

    fn add_object(&mut self, _arrival: Arrival<'_>) -> Result<(), String> {
        self.0.told.fetch_add(1, Relaxed);
        Ok(())
    }

    fn remove_object(&mut self, _arrival: Arrival<'_>) {
        self.0.told.fetch_add(1, Relaxed);
    }
}

fn counted(nodes: &str) -> (Game, Arc<Counts>) {
    let counts = Arc::new(Counts::default());
    let shared = counts.clone();
    let graph = RepGraph::new().node("Counter", move |_| Ok(Counter(shared.clone())));
    let config = graph_config(
        r#""Door": (relevance: Manual, cull_distance: 100, linger: 0)"#,
        &format!(r#"nodes: {{{nodes}}}, classes: {{"Door": (route: ["top"])}}"#),
    );
    (Game::new(&config, graph), counts)
}

#[test]
fn no_node_needs_another_or_is_known_to_the_driver() {
    // A game's node can even take the grid's name.
    let graph = RepGraph::new().node("GridSpatialization2D", |_| Ok(Counter(Arc::default())));
    let config = graph_config(
        r#""Door": ()"#,
        r#"nodes: {"sleep": (kind: "Dormancy", children: {"it": (kind: "GridSpatialization2D")})},
        classes: {"Door": (route: ["sleep"])}"#,
    );
    let mut game = Game::new(&config, graph);
    let door = game.add("Door", 1e6);
    assert_eq!(game.timeline(&[door], 2), ["SU"]);
}

#[test]
fn dormancy_keeps_and_visits_nothing_for_places_left_behind() {
    let (mut game, counts) = counted(
        r#""top": (kind: "Counter", children: {"grid": (kind: "GridSpatialization2D",
            children: {"sleep": (kind: "Dormancy")})})"#,
    );
    let places = (0..200).map(|place| [place as f32 * 1000.0, 0.0, 0.0]);
    for place in places.clone() {
        game.add_with("Door", |door| door.at(place).dormant(true));
    }
    game.step();
    let pages = game.stats().pages;
    for place in places {
        game.look(View::at(place));
        game.step();
    }
    let player = game.player;
    let held = game.world().objects().filter(|door| game.holds(player, door.id()).unwrap());
    assert_eq!((held.count(), game.stats().pages), (1, pages));
    assert_eq!(game.graph().unwrap().to_string().lines().count(), 3);
    assert_eq!(counts.paced.load(Relaxed), 0);
}

#[test]
fn adding_and_removing_concern_one_object() {
    let (mut game, counts) = counted(
        r#""top": (kind: "Counter", children: {
            "buckets": (kind: "FrequencyBuckets"), "limiter": (kind: "FrequencyLimiter"),
            "levels": (kind: "ActorList"), "teams": (kind: "Team")})"#,
    );
    // A scan for each removal would take some 10¹⁰ steps.
    let doors: Vec<_> = (0..100_000).map(|_| game.add("Door", 0.0)).collect();
    for &door in &doors {
        game.set_route(door, &["buckets", "limiter", "levels/One", "teams/red"]).unwrap();
    }
    doors.iter().for_each(|&door| game.destroy(door).unwrap());
    assert_eq!(counts.told.load(Relaxed), 2 * doors.len());
    assert!(game.graph().unwrap().to_string().lines().all(|line| line.ends_with(": 0 objects")));
}

#[test]
fn an_object_in_several_nodes_is_handled_once_at_the_fastest_pace() {
    let (mut game, _) = counted(
        r#""top": (kind: "FrequencyBuckets", settings: (buckets: 4)),
        "grid": (kind: "GridSpatialization2D")"#,
    );
    let door = game.add("Door", 0.0);
    game.set_route(door, &["top", "grid", "grid/Static"]).unwrap();
    assert_eq!(game.timeline(&[door], 4), ["SUUU"]);
    game.move_to(door, 1e6);
    assert_eq!(game.timeline(&[door], 8), ["...U...U"]);
}

#[test]
fn a_rare_turn_causes_no_flicker() {
    let (mut game, _) = counted(r#""top": (kind: "FrequencyBuckets", settings: (buckets: 10))"#);
    let door = game.add("Door", 0.0);
    assert_eq!(game.timeline(&[door], 21), ["S........U.........U."]);
    assert_eq!(game.stays_for(door), 1000);
}
