//! Choosing a driver in the config.

use relevancy::iris::{self, Filter, Iris, Selection};
use relevancy::{Config, Drivers, IrisControl, RepGraphControl, Replicator, repgraph};

use crate::game::{Game, cause, refusal};

const DRIVERS: [&str; 3] = ["Iris", "RepGraph", "Legacy"];

fn config(driver: &str, section: &str) -> String {
    let classes = r#""Pawn": (), "Bot": (extends: "Pawn"), "Score": (relevance: Always),
        "Bag": (relevance: OwnerOnly), "Quest": (relevance: Manual)"#;
    format!("(driver: {driver}, classes: {{{classes}}},\n{section})")
}

fn iris_section(class: &str, choice: &str) -> String {
    format!(r#"iris: (classes: {{"{class}": ({choice})}})"#)
}

fn graph_section(class: &str, route: &str) -> String {
    format!(
        r#"repgraph: (classes: {{"{class}": (route: {route})}}, nodes: {{
            "grid": (kind: "GridSpatialization2D"), "all": (kind: "AlwaysRelevant"),
            "owner": (kind: "AlwaysRelevantForConnection"), "teams": (kind: "Team"),
            "list": (kind: "ActorList"), "few": (kind: "FrequencyLimiter")}})"#
    )
}

#[test]
fn an_idle_section_that_narrows_is_refused() {
    for (own, section, obstacle) in [
        (
            "Iris",
            iris_section("Pawn", r#"filters: ["Grid", "Connection"]"#),
            r#"the filter "Connection""#,
        ),
        ("Iris", iris_section("Bot", r#"filters: ["FilterOut"]"#), r#"the filter "FilterOut""#),
        ("Iris", iris_section("Score", r#"filters: ["Grid"]"#), r#"the filter "Grid""#),
        ("Iris", iris_section("Pawn", r#"profile: "ShortRange""#), r#"profile "ShortRange""#),
        ("RepGraph", graph_section("Pawn", "[]"), "a route to nowhere"),
        ("RepGraph", graph_section("Score", r#"["teams/red"]"#), r#"the node "teams""#),
        ("RepGraph", graph_section("Pawn", r#"["owner"]"#), r#"the node "owner""#),
        ("RepGraph", graph_section("Score", r#"["list/Cave"]"#), r#"the node "list""#),
    ] {
        assert_eq!(Game::new(&config(own, &section), Drivers::new()).driver_name(), own);
        for other in DRIVERS.into_iter().filter(|&other| other != own) {
            let error = refusal(&config(other, &section));
            assert!(error.starts_with("line 3: ") && error.contains(obstacle), "{error}");
            assert!(error.contains("an audience, a group"), "{error}");
        }
    }
}

#[test]
fn an_idle_section_that_only_widens_or_paces_is_accepted() {
    for section in [
        iris_section("Pawn", r#"filters: ["Nop"], prioritizer: "CountLimiter""#),
        iris_section("Pawn", r#"profile: "LongRange""#),
        iris_section("Quest", r#"filters: ["Connection"]"#),
        graph_section("Pawn", r#"["teams/red", "grid"]"#),
        graph_section("Score", r#"["few"]"#),
        graph_section("Quest", r#"["teams/red"]"#),
    ] {
        for driver in DRIVERS {
            assert_eq!(Game::new(&config(driver, &section), Drivers::new()).driver_name(), driver);
        }
    }
}

#[test]
fn an_idle_section_that_drops_objects_sooner_is_refused() {
    let cells = r#"filters: {"Grid": (kind: "Grid", settings: (mode: Cells))}"#;
    let (off, brief) =
        ("hysteresis: (enabled: false)", r#"classes: {"Pawn": (profile: "Decoration")}"#);
    let wider_cells = format!(r#"{cells}, classes: {{"Pawn": (profile: "LongRange")}}"#);
    for (class, section, obstacle) in [
        ("linger: 30", off, Some("switching hysteresis off")),
        ("linger: 30", brief, Some(r#"linger of the profile "Decoration""#)),
        ("leave_margin: 500", cells, Some("no leave margin")),
        ("linger: 0", off, None),
        ("linger: 2", brief, None),
        ("relevance: Always", off, None),
        ("leave_margin: 0", cells, None),
        ("leave_margin: 500", &wider_cells, None),
    ] {
        for driver in DRIVERS {
            let text =
                format!(r#"(driver: {driver}, classes: {{"Pawn": ({class})}}, iris: ({section}))"#);
            match obstacle.filter(|_| driver != "Iris") {
                Some(obstacle) => assert!(refusal(&text).contains(obstacle), "{text}"),
                None => assert_eq!(Game::new(&text, Drivers::new()).driver_name(), driver),
            }
        }
    }
}

#[test]
fn a_games_own_idle_filter_counts_as_narrowing() {
    struct Wall;
    impl Filter for Wall {
        fn filter(&self, _selection: &mut Selection<'_>) {}
    }
    let text = config("RepGraph", &iris_section("Pawn", r#"filters: ["Grid", "Wall"]"#));
    let drivers = Drivers::new().iris(Iris::new().filter("Wall", |_| Ok(Wall)));
    let error = Replicator::with_driver(&Config::from_ron(&text).unwrap(), drivers).unwrap_err();
    assert!(error.message().contains(r#"the filter "Wall" narrows"#), "{error}");
}

#[test]
fn both_sections_are_checked_under_every_driver() {
    for driver in DRIVERS {
        assert!(refusal(&config(driver, "iris: (validat: true)")).contains("iris: unknown field"));
        assert!(refusal(&config(driver, "repgraph: (horizon: 0)")).contains("`horizon` must be"));
    }
}

#[test]
fn a_drivers_own_crate_reads_only_its_own_section() {
    let parsed = |text| Config::from_ron(text).unwrap();
    let alone = iris::Replicator::new(&parsed("(repgraph: (nonsense: 1))")).unwrap();
    assert_eq!(alone.driver_name(), "Iris");
    let alone = repgraph::Replicator::new(&parsed("(iris: (nonsense: 1))")).unwrap();
    assert_eq!(alone.driver_name(), "RepGraph");
    assert_eq!(Replicator::new(&parsed("()")).unwrap().driver_name(), "Iris");

    for error in [
        iris::Replicator::new(&parsed("(\ndriver: RepGraph)")).unwrap_err(),
        iris::Replicator::new(&parsed("(\ndriver: Legacy)")).unwrap_err(),
        repgraph::Replicator::new(&parsed("(\ndriver: Iris)")).unwrap_err(),
    ] {
        assert!(error.line() == Some(2) && error.message().contains("`relevancy`"), "{error}");
    }
}

#[test]
fn a_drivers_own_calls_fail_under_another() {
    for driver in DRIVERS {
        let mut game = Game::new(&config(driver, ""), Drivers::new());
        let pawn = game.add("Pawn", 0.0);
        if driver != "Iris" {
            assert!(cause(game.set_filters(pawn, &[])).contains("has no call"));
            assert_eq!(game.filters_of(pawn), None);
        }
        if driver != "RepGraph" {
            assert!(cause(game.set_route(pawn, &[])).contains("has no call"));
            assert!(game.graph().is_none());
        }
        assert_eq!(game.next_scope(), [pawn]);
    }
}
