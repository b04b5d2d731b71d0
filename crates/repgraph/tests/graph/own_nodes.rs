//! A game's own nodes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use repgraph::{
    Arrival, Batch, ConnectionId, ConnectionNode, Node, ObjectId, PerConnection, Preparation,
    RepGraph, RepGraphControl, Roster, Selection, World,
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

/// A game in which `Own` is the only child of a node of some kind, and gets every class.
fn only_child_of(kind: &str, graph: RepGraph) -> Game {
    let config = graph_config(
        r#""Pawn": (linger: 0), "Rock": (extends: "Pawn", mobility: Static),
        "Chest": (extends: "Pawn", mobility: Dormancy, dormancy: Dormant)"#,
        &format!(
            r#"nodes: {{"top": (kind: "{kind}", children: {{"it": (kind: "Own")}})}},
            classes: {{"Pawn": (route: ["top"])}}"#
        ),
    );
    Game::new(&config, graph)
}

#[test]
fn standing_still_or_sleeping_gets_nothing_past_an_only_child() {
    for kind in ["GridSpatialization2D", "Dormancy"] {
        let mut game = only_child_of(kind, RepGraph::new().node("Own", |_| Ok(Switch::default())));
        let all = ["Pawn", "Rock", "Chest"].map(|class| game.add(class, 0.0));
        assert_eq!(game.next_scope(), all, "{kind}");
        game.node_mut::<Switch>("it").unwrap().off = true;
        assert_eq!(game.next_scope(), [], "{kind}");
    }
}

#[test]
fn set_dormant_reports_a_nodes_refusal_and_changes_nothing() {
    let config = graph_config(
        r#""Door": (relevance: Always)"#,
        r#"nodes: {"top": (kind: "Dormancy", children: {
            "awake": (kind: "AlwaysRelevant"), "it": (kind: "Own")})},
        classes: {"Door": (route: ["top"])}"#,
    );
    let refusing = |_: repgraph::Settings<'_>| Ok(Switch { off: true, ..Switch::default() });
    let mut game = Game::new(&config, RepGraph::new().node("Own", refusing));
    let door = game.add("Door", 0.0);
    assert_eq!(
        cause(game.set_dormant(door, true)),
        r#"the node "it" refuses the object: it is off"#
    );
    assert!(!game.world().object(door).unwrap().is_dormant());
    assert_eq!(game.timeline(&[door], 3), ["SUU"]);
}

/// Notes each changed object with the space of its batch, as both hooks tell it.
#[derive(Default)]
struct Watcher {
    told: Vec<(ObjectId, Option<u32>)>,
    prepared: Vec<(ObjectId, Option<u32>)>,
}

fn with_spaces(batch: Batch<'_>) -> impl Iterator<Item = (ObjectId, Option<u32>)> {
    batch.iter().map(move |object| (object.id(), batch.space()))
}

impl Node for Watcher {
    fn wants_changes(&self) -> bool {
        true
    }

    fn objects_changed(&mut self, batch: Batch<'_>) {
        self.told.extend(with_spaces(batch));
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.prepared.extend(preparation.changed().flat_map(with_spaces));
    }
}

#[test]
fn it_is_told_of_its_own_objects_changes_in_their_new_spaces() {
    let graph = RepGraph::new().node("Own", |_| Ok(Watcher::default()));
    let mut game = only_child_of("GridSpatialization2D", graph);
    let [mover, _, foreign] = game.add_many("Pawn", 0.0);
    game.set_route(foreign, &[]).unwrap();
    game.step();
    *game.node_mut("it").unwrap() = Watcher::default();
    game.set_space(mover, 7).unwrap();
    game.change(&[foreign]);
    let watcher = game.node_mut::<Watcher>("it").unwrap();
    assert_eq!(watcher.told, [(mover, Some(7))]);
    assert!(watcher.prepared.contains(&(mover, Some(7))));
}

/// Shows each guild's objects to its members.
#[derive(Default)]
struct Guilds(Roster<u8>);

impl Node for Guilds {
    fn gather(&self, selection: &mut Selection<'_>) {
        self.0.select(selection, |_| false);
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn remove_object(&mut self, arrival: Arrival<'_>) {
        self.0.forget_object(arrival.object.id());
    }

    fn remove_connection(&mut self, connection: ConnectionId) {
        self.0.forget_connection(connection);
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.0.prepare(preparation);
    }

    fn finish(&mut self, _world: &World) {
        self.0.finish();
    }
}

#[test]
fn it_can_be_made_of_a_roster() {
    let mut game = with(RepGraph::new().node("Own", |_| Ok(Guilds::default())));
    let ([ours, theirs], player) = (game.add_many("Thing", 0.0), game.player);
    let Guilds(roster) = game.node_mut("it").unwrap();
    roster.set_member(&1, ours, true);
    roster.set_member(&2, theirs, true);
    roster.set_reader(&1, player, true);
    assert_eq!(game.next_scope(), [ours]);
    game.node_mut::<Guilds>("it").unwrap().0.clear_list(&1);
    assert_eq!(game.next_scope(), []);
}
