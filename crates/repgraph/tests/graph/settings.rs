//! Graphs that are refused.

use crate::game::refusal;

#[test]
fn a_bad_graph_is_refused_with_its_line_and_cause() {
    let child = |kind, settings| {
        format!(
            "nodes: {{\"g\": (kind: \"GridSpatialization2D\", children: {{\"n\": (kind: \"{kind}\", settings: (\n{settings}))}})}}"
        )
    };
    let class = |name, choice| format!("classes: {{\n\"{name}\": ({choice})}}");
    let zone = |zone| format!("zones: [(max_cosine: {zone}, fast_period: (1, 1))]");
    let (steep, still) = (zone("2, period: (1, 1)"), zone("1, period: (0, 1)"));
    for (section, cause) in [
        ("\nhorizon: 0".to_owned(), "`horizon` must be"),
        ("\nmax_distance: inf".to_owned(), "`max_distance` must be"),
        ("fast_shared: (\ndistance_share: 2)".to_owned(), "`distance_share` must be from 0 to 1"),
        ("\nnode: {}".to_owned(), r#"unknown field "node"; did you mean "nodes"?"#),
        (
            "nodes: {\"t\": (\nkind: \"Teams\")}".to_owned(),
            r#"node "t": unknown node kind "Teams"; did you mean "Team"?"#,
        ),
        ("nodes: {\n\"a/b\": (kind: \"Team\")}".to_owned(), "cannot be empty or hold a `/`"),
        ("nodes: {\"t\": (kind: \"Team\"),\n\"t\": (kind: \"Team\")}".to_owned(), "defined twice"),
        (
            "nodes: {\"u\": (kind: \"Team\"), \"t\": (kind: \"Team\", children: {\n\"u\": (kind: \"Team\")})}".to_owned(),
            "another node has this name",
        ),
        (child("Team", "size: 4"), r#"node "g": node "n": unknown field "size""#),
        (child("FrequencyBuckets", "buckets: 0"), "`buckets` must be at least 1"),
        (child("FrequencyBuckets", "thresholds: [(9, 2), (3, 1)]"), "`thresholds` must be"),
        (child("FrequencyLimiter", "count: 0"), "`count` must be at least 1"),
        (child("GridSpatialization2D", "cell_size: -1"), "`cell_size` must be"),
        (child("GridSpatialization2D", "bias: (NaN, 0)"), "`bias` must be"),
        (child("DynamicSpatialFrequency", "near_distance: 1e6"), "`near_distance` must be"),
        (child("DynamicSpatialFrequency", "zones: []"), "`zones` must be"),
        (child("DynamicSpatialFrequency", &steep), "`zones` must be"),
        (child("DynamicSpatialFrequency", &still), "`period` must be at least 1"),
        (class("Prawn", ""), r#"unknown class "Prawn""#),
        (
            class("Pawn", r#"route: ["gird"]"#),
            r#"class "Pawn": unknown node "gird"; did you mean "grid"?"#,
        ),
        (
            class("Pawn", r#"route: ["grid/static"]"#),
            "its entries are Static, Dynamic and Dormancy",
        ),
        (class("Score", r#"route: ["grid"]"#), "a grid would cull an `Always` class"),
        (class("Pawn", "bias: inf"), "`bias` must be finite"),
        (class("Pawn", "starvation_scale: -1"), "`starvation_scale` must be"),
    ] {
        let classes = r#"classes: {"Pawn": (), "Score": (relevance: Always)}"#;
        let error =
            refusal(&format!("(driver: RepGraph,\n{classes},\nrepgraph: (\n{section}),\n)"));
        assert!(error.starts_with("line 5: repgraph: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_class_that_no_node_is_meant_for_is_refused() {
    let error = refusal(
        r#"(driver: RepGraph, classes: {"Pawn": ()},
            repgraph: (nodes: {"all": (kind: "AlwaysRelevant")}))"#,
    );
    assert!(
        error.starts_with(r#"line 2: repgraph: class "Pawn": its route leads nowhere"#),
        "{error}"
    );
}

#[test]
fn a_graph_that_is_too_large_or_too_deep_is_refused() {
    let wide: String = (0..1025).map(|n| format!(r#""{n}": (kind: "Team"),"#)).collect();
    assert!(refusal(&format!("(repgraph: (nodes: {{{wide}}}))")).contains("at most 1024"));
    let open: String =
        (0..5000).map(|n| format!(r#""{n}": (kind: "Team", children: {{"#)).collect();
    let deep = format!("(repgraph: (nodes: {{{open}{}}}))", "})".repeat(5000));
    assert!(refusal(&deep).contains("recursion limit"));
}
