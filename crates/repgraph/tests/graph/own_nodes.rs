//! A game's own nodes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use repgraph::{
    Arrival, ConnectionNode, Node, PerConnection, Preparation, RepGraph, RepGraphControl, Selection,
};

use crate::game::{Game, cause, graph_config};

fn with(graph: RepGraph) -> Game {
    let config = graph_config(
        r#""Thing": (relevance: Manual, linger: 0)"#,
        r#"nodes: {"list": (kind: "ActorList", children: {"it": (kind: "Own")})},
        classes: {"Thing": (route: ["list"])}"#,
    );
    Game::new(&config, graph)
}

#[derive(Default)]
struct Switch {
    off: bool,
    prepared: usize,
    gathered: AtomicUsize,
}

impl Node for Switch {
    fn gather(&self, selection: &mut Selection<'_>) {
        self.gathered.fetch_add(1, Relaxed);
        selection.retain(|_| !self.off);
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn add_object(&mut self, _arrival: Arrival<'_>) -> Result<(), String> {
        if self.off { Err("it is off".to_owned()) } else { Ok(()) }
    }

    fn prepare(&mut self, _preparation: &mut Preparation<'_>) {
        self.prepared += 1;
    }
}

fn switched() -> Game {
    with(RepGraph::new().node("Own", |_| Ok(Switch::default())))
}

#[test]
fn it_prepares_on_every_tick_and_gathers_nothing_on_quiet_ones() {
    let mut game = switched();
    let thing = game.add("Thing", 0.0);
    assert_eq!(game.stays_for(thing), 1000);
    let node = game.node_mut::<Switch>("it").unwrap();
    assert_eq!(node.prepared, 1000);
    assert!((1..=2).contains(node.gathered.get_mut()));
    node.off = true;
    assert_eq!(game.next_scope(), []);
}

#[test]
fn a_refusal_is_an_error_and_is_undone_in_the_other_nodes() {
    let mut game = switched();
    let (thing, new) = (game.add("Thing", 0.0), game.object("Thing"));
    game.set_route(thing, &[]).unwrap();
    game.node_mut::<Switch>("it").unwrap().off = true;
    assert_eq!(cause(game.spawn(new)), r#"the node "it" refuses the object: it is off"#);
    assert!(game.set_route(thing, &["list/Level"]).is_err());
    assert_eq!(game.route_of(thing), Some(Vec::new()));
    assert_eq!(game.graph().unwrap().objects_in("list"), Some(0));
}

/// Reveals one more key on each tick that its connection has been there.
struct Tutorial {
    ticks: u64,
    _alive: Arc<()>,
}

impl ConnectionNode for Tutorial {
    fn gather(&mut self, selection: &mut Selection<'_>) {
        self.ticks += 1;
        selection.retain(|object| object.key() <= self.ticks);
    }
}

#[test]
fn each_connection_has_its_own_node_for_as_long_as_it_stays() {
    let alive = Arc::new(());
    let weak = Arc::downgrade(&alive);
    let mut game = with(RepGraph::new().node("Own", move |_| {
        let weak = weak.clone();
        Ok(PerConnection::new(move |_| Tutorial { ticks: 0, _alive: weak.upgrade().unwrap() }))
    }));
    let steps = [1, 2, 3].map(|key| game.add_with("Thing", |step| step.key(key)));
    assert_eq!(game.next_scope(), steps[..1]);
    let late = game.join(0.0);
    assert_eq!(game.next_scope(), steps[..2]);
    assert_eq!((game.scope_of(late), Arc::strong_count(&alive)), (vec![steps[0]], 3));

    game.disconnect(late).unwrap();
    game.step();
    assert_eq!(Arc::strong_count(&alive), 2);
    let heir = game.join(0.0);
    game.step();
    assert_eq!(game.scope_of(heir), steps[..1]);
}
