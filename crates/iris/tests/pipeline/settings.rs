//! The `iris` section itself.

use iris::{
    ClassConfig, ComponentConfig, Config, GridMode, GridSettings, Iris, IrisClass, IrisConfig,
    IrisControl, Section,
};

use crate::game::{Game, refusal};

#[test]
fn a_bad_section_is_refused_with_its_line_and_cause() {
    let grid = |settings| format!("filters: {{\"G\": (kind: \"Grid\", settings: (\n{settings}))}}");
    let scorer = |kind, settings| {
        format!("prioritizers: {{\"P\": (kind: \"{kind}\", settings: (\n{settings}))}}")
    };
    let pawn = |choice| format!("classes: {{\"Pawn\": (\n{choice})}}");
    for (section, cause) in [
        ("\nsend_treshold: 1".to_owned(), r#"did you mean "send_threshold"?"#),
        ("\nsend_threshold: NaN".to_owned(), "`send_threshold` must be finite and at least 0"),
        ("hysteresis: (\nthrottle: 0)".to_owned(), "`throttle` must be from 1 to 128"),
        ("hysteresis: (\nthrottle: 129)".to_owned(), "`throttle` must be from 1 to 128"),
        ("classes: {\n\"Prawn\": ()}".to_owned(), r#"unknown class "Prawn"; did you mean "Pawn"?"#),
        ("filters: {\"G\": (\nkind: \"Gird\")}".to_owned(), r#"unknown filter kind "Gird""#),
        ("filters: {\"N\": (kind: \"Nop\", settings: (\nsize: 1))}".to_owned(), r#"field "size""#),
        (pawn(r#"filters: ["Gird"]"#), r#"class "Pawn": unknown filter "Gird""#),
        (pawn(r#"profile: "Longrange""#), r#"did you mean "LongRange"?"#),
        (pawn(r#"prioritizer: "Ball""#), r#"unknown prioritizer "Ball""#),
        (grid("mode: Cell"), r#"did you mean "Cells"?"#),
        (grid("cell_size: (0, 1)"), r#"filter "G": `cell_size` must be"#),
        (grid("cell_size: (1e-30, 1)"), "`cell_size` must be"),
        (grid("bounds: ((1, 0), (0, 1))"), "`bounds` must be"),
        (grid("max_cull_distance: 0"), "`max_cull_distance` must be above 0"),
        (grid(r#"profiles: {"X": (cull_distance: 0)}"#), r#"profile "X": `cull_distance` must"#),
        (scorer("Sphere", "inner_radius: 1e6"), "`inner_radius` must be at most `outer_radius`"),
        (scorer("Static", "priority: -1"), r#"prioritizer "P": `priority` must be"#),
        (scorer("FieldOfView", "cone_degrees: 0"), "`cone_degrees` must be"),
        (scorer("CountLimiter", "count: 0"), "`count` must be at least 1"),
    ] {
        let error = refusal(&format!("(\nclasses: {{\"Pawn\": ()}},\niris: (\n{section}),\n)"));
        assert!(error.starts_with("line 5: iris: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_class_beyond_the_grids_maximum_is_refused() {
    let error = refusal(
        r#"(classes: {"Pawn": ()},
            iris: (filters: {"Grid": (kind: "Grid", settings: (max_cull_distance: 100))}))"#,
    );
    assert!(error.contains(r#"class "Pawn": the filter "Grid" refuses"#), "{error}");
}

#[test]
fn default_distances_follow_the_units() {
    let config = r#"(units_per_meter: 1, classes: {"Pawn": ()},
        iris: (send_threshold: 1, classes: {"Pawn": (profile: "LongRange")}))"#;
    let mut game = Game::new(config, Iris::new());
    let pawns = [20.0, 100.0, 300.0, 301.0].map(|x| game.add("Pawn", x));
    assert_eq!(game.timeline(&pawns, 6), ["SUUUUU", "S....U", "S.....", "......"]);
}

#[test]
fn the_section_can_be_built_in_code() {
    let (mut iris, mut grid, mut pawn) =
        (IrisConfig::default(), GridSettings::default(), IrisClass::default());
    (grid.mode, grid.cell_size) = (GridMode::Cells, Some([1e6; 2]));
    pawn.filters = Some(vec!["Coarse".to_owned()]);
    iris.filters.insert("Coarse", ComponentConfig::new("Grid", &grid));
    iris.classes.insert("Pawn", pawn);
    let mut config = Config::default().with_class("Pawn", ClassConfig::new());
    config.iris = Section::of(&iris);

    let mut game = Game::of(&config, Iris::new());
    let far = game.add("Pawn", 9e5);
    assert_eq!(game.filters_of(far).unwrap(), ["Coarse"]);
    assert_eq!(game.next_scope(), [far]);
}

#[test]
fn filters_and_a_profile_are_not_inherited_across_a_change_of_relevance() {
    let mut game = Game::iris(
        r#""Pawn": (), "Bot": (extends: "Pawn", relevance: Spatial),
            "Secret": (extends: "Pawn", relevance: Manual), "Deeper": (extends: "Secret")"#,
        r#"classes: {"Pawn": (filters: ["Grid", "Nop"], profile: "LongRange", prioritizer: "FieldOfView")}"#,
    );
    let [bot, secret, deeper] = ["Bot", "Secret", "Deeper"].map(|class| game.add(class, 20_000.0));
    assert_eq!(game.next_scope(), [bot]);
    for object in [secret, deeper] {
        assert_eq!(game.filters_of(object).unwrap(), ["FilterOut"]);
        assert_eq!(
            (game.profile_of(object), game.prioritizer_of(object)),
            (None, Some("FieldOfView"))
        );
    }
}

#[test]
fn the_more_specific_of_a_profile_and_a_class_field_wins() {
    let mut game = Game::iris(
        r#""Pawn": (cull_distance: 1, linger: 1), "Near": (extends: "Pawn", cull_distance: 50),
            "Brief": (extends: "Near", linger: 0), "Far": (extends: "Brief")"#,
        r#"classes: {"Pawn": (profile: "LongRange"), "Far": (profile: "VeryLongRange")}"#,
    );
    let read = |game: &Game, object| {
        game.world().object(object).map(|it| (it.cull_distance(), it.linger())).unwrap()
    };
    let objects = ["Pawn", "Near", "Brief", "Far"].map(|class| game.add(class, 0.0));
    let expected = [(30_000.0, 8), (50.0, 8), (50.0, 0), (50_000.0, 16)];
    assert_eq!(objects.map(|object| read(&game, object)), expected);

    let brief = objects[2];
    game.set_filters(brief, &["Grid", "Nop"]).unwrap();
    assert_eq!(read(&game, brief), (50.0, 0));
    game.set_profile(brief, Some("LongRange")).unwrap();
    assert_eq!(read(&game, brief), (30_000.0, 8));
}
