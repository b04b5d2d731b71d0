//! Routes by class and by hand, and the graph as text.

use repgraph::{
    ClassConfig, Config, DriverKind, Error, FrequencyBucketsSettings, NodeConfig, RepGraph,
    RepGraphClass, RepGraphConfig, RepGraphControl, Section,
};

use crate::game::{Game, cause};

const CLASSES: &str = r#""Pawn": (cull_distance: 100, linger: 0), "Rock": (mobility: Static),
    "Score": (relevance: Always), "Bag": (relevance: OwnerOnly), "Quest": (relevance: Manual)"#;

#[test]
fn the_default_graph_routes_by_relevance_and_prints_as_a_tree() {
    let mut game = Game::graph(CLASSES, "");
    for (class, route) in [
        ("Pawn", &["grid"][..]),
        ("Rock", &["grid"]),
        ("Score", &["always"]),
        ("Bag", &["owner"]),
        ("Quest", &[]),
    ] {
        let object = game.add(class, 0.0);
        assert_eq!(game.route_of(object).unwrap(), route);
    }
    assert_eq!(
        game.graph().unwrap().to_string(),
        "grid (GridSpatialization2D): 2 objects\n  dynamic (FrequencyBuckets): 1 object\n\
         always (AlwaysRelevant): 1 object\nowner (AlwaysRelevantForConnection): 1 object\n"
    );
}

#[test]
fn subclasses_inherit_a_route() {
    let mut game = Game::graph(
        r#""Boss": (extends: "Giant"), "Giant": (extends: "Pawn"), "Pawn": ()"#,
        r#"classes: {"Giant": (route: ["always"]), "Boss": (bias: -1)}"#,
    );
    let [boss, giant, _pawn] = ["Boss", "Giant", "Pawn"].map(|class| game.add(class, 1e6));
    assert_eq!(game.next_scope(), [boss, giant]);
}

#[test]
fn one_object_can_be_routed_by_hand() {
    let mut game = Game::graph(CLASSES, "");
    let [near, far] = [0.0, 1e6].map(|x| game.add("Pawn", x));
    assert_eq!(game.next_scope(), [near]);
    game.set_route(near, &[]).unwrap();
    game.set_route(far, &["grid/Static", "always"]).unwrap();
    assert_eq!(game.next_scope(), [far]);
    assert_eq!(game.route_of(far).unwrap(), ["grid/Static", "always"]);
}

#[test]
fn bad_calls_change_nothing() {
    let mut game = Game::graph(CLASSES, "");
    let ([score, gone], player) = (game.add_many("Score", 1e6), game.player);
    let part = game.add_with("Pawn", |part| part.parent(score));
    game.destroy(gone).unwrap();

    assert_eq!(
        cause(game.set_route(score, &["onwer"])),
        r#"unknown node "onwer"; did you mean "owner"?"#
    );
    for grid in ["grid", "dynamic"] {
        assert!(
            cause(game.set_route(score, &[grid])).ends_with("a grid would cull an `Always` class")
        );
    }
    assert!(cause(game.set_route(score, &["always/x"])).ends_with(r#"it has no entry "x""#));
    assert!(cause(game.set_route(score, &["always/"])).ends_with("has no entry after its `/`"));
    assert!(cause(game.set_listed("owner", score, player, true)).contains("is not routed to"));
    assert!(cause(game.set_team("always", "red", player, true)).contains("has no call"));
    assert_eq!(game.set_route(part, &[]), Err(Error::Subobject("a route")));
    assert_eq!(game.set_route(gone, &[]), Err(Error::StaleObject(gone)));

    assert_eq!(game.route_of(score).unwrap(), ["always"]);
    assert_eq!(game.next_scope(), [score, part]);
}

#[test]
fn all_teams_share_their_pages() {
    let mut game =
        Game::graph(r#""Flag": (relevance: Manual)"#, r#"nodes: {"teams": (kind: "Team")}"#);
    for team in 0..32 {
        let flag = game.add_with("Flag", |flag| flag);
        game.set_route(flag, &[&format!("teams/{team}")]).unwrap();
    }
    (0..3).for_each(|_| drop(game.step()));
    assert!(game.stats().pages <= 2, "{}", game.stats().pages);
}

fn built_in_code(top: &str) -> Game {
    let (mut graph, mut buckets, mut pawn) =
        (RepGraphConfig::default(), FrequencyBucketsSettings::default(), RepGraphClass::default());
    (buckets.buckets, pawn.fast_shared) = (2, Some(true));
    let pace = NodeConfig::new("FrequencyBuckets").settings(&buckets);
    graph.nodes.insert(top, NodeConfig::new("GridSpatialization2D").child("pace", pace));
    graph.classes.insert("Pawn", pawn);
    let mut config = Config::default().with_class("Pawn", ClassConfig::new());
    (config.driver, config.repgraph) = (Some(DriverKind::RepGraph), Section::of(&graph));
    Game::of(&config, RepGraph::new())
}

#[test]
fn a_graph_can_be_built_in_code() {
    let mut game = built_in_code("grid");
    let pawn = game.add("Pawn", 10.0);
    assert_eq!(game.timeline(&[pawn], 5), ["SUfUf"]);
}

#[test]
fn names_stay_text_in_the_tree_and_in_graphviz() {
    let game = built_in_code("a\"];\n\u{1b}[2J&lt;\\");
    let graph = game.graph().unwrap();
    assert!(graph.to_string().starts_with(r#"a\"];\n\u{1b}[2J&lt;\\ (GridSpatialization2D): 0"#));
    let dot = r#"digraph replication {
    node [shape=box];
    top [label="RepGraph"];
    n0 [label="a\"];��[2J&amp;lt;\\\nGridSpatialization2D\n0 objects"];
    top -> n0;
    n1 [label="pace\nFrequencyBuckets\n0 objects"];
    n0 -> n1;
}
"#;
    assert_eq!(graph.to_graphviz(), dot);
}
