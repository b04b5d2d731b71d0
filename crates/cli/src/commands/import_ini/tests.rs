use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use relevancy::iris::{GridMode, GridSettings, IrisConfig};
use relevancy::repgraph::{self, FrequencyBucketsSettings, RepGraphConfig};
use relevancy::{Class, Config, DriverKind, Mobility, Relevance, Replicator};

use super::convert::convert;
use super::ini::Ini;

const SAMPLE: &str = include_str!("sample.ini");
const BRIDGE: &str = "[/Script/IrisCore.ObjectReplicationBridgeConfig]";
const GRID: &str = "[/Script/IrisCore.NetObjectGridFilterConfig]";
const GRAPH: &str = "[/Script/Shooter.ShooterReplicationGraphSettings]";
const SPATIAL_PAWN: &str = "+FilterConfigs=(ClassName=Pawn, DynamicFilterName=Spatial)";

#[derive(Debug)]
struct Import {
    config: Config,
    report: Vec<String>,
}

/// Imports files, and checks that the text which results loads under every driver.
fn try_import(files: &[&[u8]]) -> Result<Import, String> {
    let mut ini = Ini::default();
    for (number, file) in (1..).zip(files) {
        ini.read(&format!("{number}.ini"), *file).map_err(|error| error.to_string())?;
    }
    let (config, report) = convert(ini).map_err(|error| error.to_string())?;
    let config = Config::from_ron(&config.to_ron()).unwrap();
    for driver in [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy] {
        let mut swapped = config.clone();
        swapped.driver = Some(driver);
        Replicator::new(&swapped).unwrap();
    }
    Ok(Import { config, report: report.iter().map(ToString::to_string).collect() })
}

fn import(lines: &[&str]) -> Import {
    try_import(&[lines.join("\n").as_bytes()]).unwrap()
}

impl Import {
    fn classes(&self) -> Vec<Class> {
        let net = Replicator::new(&self.config).unwrap();
        net.world().classes().map(|(_, class)| class.clone()).collect()
    }

    fn class(&self, name: &str) -> Class {
        self.classes().into_iter().find(|class| class.name == name).unwrap()
    }

    fn range(&self, name: &str) -> (f32, u32) {
        (self.class(name).cull_distance, self.class(name).linger)
    }

    fn names(&self) -> Vec<&str> {
        self.config.classes.names().collect()
    }

    fn iris(&self) -> IrisConfig {
        self.config.iris.parse().unwrap()
    }

    fn reports(&self, text: &str) -> bool {
        self.report.iter().any(|line| line.contains(text))
    }
}

#[test]
fn iris_settings_become_classes() {
    let sample = import(&[SAMPLE]);
    assert_eq!((sample.config.driver, sample.config.tick_rate), (Some(DriverKind::Iris), 60.0));
    assert_eq!(sample.names(), ["Actor", "Pawn", "PlayerState", "LevelScriptActor", "Ping"]);
    assert_eq!((sample.range("Actor"), sample.range("Pawn")), ((12_000.0, 6), (30_000.0, 37)));
    assert_eq!(sample.class("PlayerState").relevance, Relevance::Always);
    for hidden in ["LevelScriptActor", "Ping"].map(|name| sample.class(name)) {
        assert_eq!((hidden.relevance, hidden.owner_sees), (Relevance::Manual, false));
    }

    let iris = sample.iris();
    assert_eq!((iris.send_threshold, iris.hysteresis.throttle), (1.0, 4));
    let prioritizer = |class| iris.classes.get(class)?.prioritizer.as_deref();
    assert_eq!(
        ["Pawn", "PlayerState", "Ping"].map(prioritizer),
        [Some("FieldOfView"), Some("CountLimiter"), None]
    );

    let locations: Vec<_> =
        sample.report.iter().filter_map(|line| line.split(": ").next()).collect();
    assert_eq!(locations, ["1.ini:8", "1.ini:12", "1.ini:24", "1.ini:25"]);
    assert_eq!(sample.report[0], "1.ini:8: MaxClientRate=200000: not read");
}

#[test]
fn the_grids_settings_are_carried_over() {
    let imported = import(&[
        GRID,
        "bUseExactCullDistance=False\nCellSizeY=500\nViewPosRelevancyFrameCount=5",
        "MinPos=(X=-1.0,Y=-2,Z=-3)\nMaxPos=(X=4,Y=5,Z=6)",
        "MaxCullDistance=9000\nDefaultFrameCountBeforeCulling=0",
        BRIDGE,
        SPATIAL_PAWN,
    ]);
    let grid: GridSettings = imported.iris().filters.get("Grid").unwrap().settings.parse().unwrap();
    assert_eq!(
        (grid.mode, grid.cell_size, grid.view_cell_ticks),
        (GridMode::Cells, Some([20_000.0, 500.0]), 5)
    );
    assert_eq!(
        (grid.bounds, grid.max_cull_distance),
        (Some([[-1.0, -2.0], [4.0, 5.0]]), Some(9000.0))
    );
    assert_eq!((imported.range("Pawn"), imported.report.len()), ((9000.0, 0), 0));
}

#[test]
fn hysteresis_that_is_off_adds_nothing() {
    let off = import(&[&SAMPLE.replace("Hysteresis=true", "Hysteresis=false")]);
    assert_eq!((off.range("Pawn").1, off.iris().hysteresis.throttle), (7, 1));
    assert!(off.reports("Throttling=4: it would keep"));
}

#[test]
fn graph_settings_become_a_graph() {
    let imported = import(&[
        "[/Script/OnlineSubsystemUtils.IpNetDriver]\nNetServerMaxTickRate=20",
        r#"ReplicationDriverClassName="/Script/Shooter.Graph""#,
        GRAPH,
        "SpatialGridCellSize=10000\nSpatialBiasX=-150000\nSpatialBiasY=-200000",
        "DynamicActorFrequencyBuckets=4\nDestructionInfoMaxDist=25000",
        "bEnableFastSharedPath=True\nTargetKBytesSecFastSharedPath=10\nFastSharedPathCullDistPct=0.8",
        "+ClassSettings=(ActorClass=A.Pawn,ClassNodeMapping=Spatialize_Dynamic)",
        "+ClassSettings=(ActorClass=A.Rock,ClassNodeMapping=Spatialize_Static)",
        "+ClassSettings=(ActorClass=A.Door,ClassNodeMapping=Spatialize_Dormancy,\\",
        "  bAddToRPC_Multicast_OpenChannelForClassMap=True,bRPC_Multicast_OpenChannelForClass=False)",
        "+ClassSettings=(ActorClass=A.Game,ClassNodeMapping=RelevantAllConnections)",
        "+ClassSettings=(ActorClass=A.Debug,ClassNodeMapping=NotRouted,bRPC_Multicast_OpenChannelForClass=False)",
        "+ClassSettings=(ActorClass=A.Idle,bAddClassRepInfoToMap=False,ClassNodeMapping=RelevantAllConnections)",
    ]);
    assert_eq!(imported.config.driver, Some(DriverKind::RepGraph));
    assert_eq!(imported.config.destruction_distance, Some(25_000.0));
    let classes = imported.classes();
    let classes: Vec<_> = classes
        .iter()
        .map(|class| (class.relevance, class.mobility, class.multicast_opens))
        .collect();
    let expected = [
        (Relevance::Spatial, Mobility::Dynamic, true),
        (Relevance::Spatial, Mobility::Static, true),
        (Relevance::Spatial, Mobility::Dormancy, false),
        (Relevance::Always, Mobility::Dynamic, true),
        (Relevance::Manual, Mobility::Dynamic, true),
        (Relevance::Spatial, Mobility::Dynamic, true),
    ];
    assert_eq!((&classes[..], imported.range("Pawn")), (&expected[..], (15_000.0, 4)));
    assert_eq!(imported.report.len(), 2);

    let graph: RepGraphConfig = imported.config.repgraph.parse().unwrap();
    assert_eq!((graph.fast_shared.budget, graph.fast_shared.distance_share), (512, 0.8));
    assert_eq!(graph.classes.names().collect::<Vec<_>>(), ["Pawn"]);
    let grid = graph.nodes.get("grid").unwrap();
    let cells: repgraph::GridSettings = grid.settings.parse().unwrap();
    assert_eq!((cells.cell_size, cells.bias), (Some(10_000.0), [-150_000.0, -200_000.0]));
    let pace: FrequencyBucketsSettings =
        grid.children.get("dynamic").unwrap().settings.parse().unwrap();
    assert_eq!(pace.buckets, 4);
}

#[test]
fn a_class_gets_the_narrowest_reach_that_may_have_held() {
    for (filter, mapping, disabled, relevance) in [
        ("Nop", "", true, Relevance::Always),
        ("Connection", "", true, Relevance::Manual),
        ("Misspelt", "", true, Relevance::Manual),
        ("None", "NotRouted", true, Relevance::Always),
        ("None", "NotRouted", false, Relevance::Manual),
        ("FilterOut", "RelevantAllConnections", false, Relevance::Manual),
        ("None", "", false, Relevance::Spatial),
        ("", "RelevantAllConnections", true, Relevance::Spatial),
        ("", "Spatialize_Somehow", false, Relevance::Manual),
    ] {
        let line = |name: &str, line: String| if name.is_empty() { String::new() } else { line };
        let imported = import(&[
            BRIDGE,
            &line(filter, format!("+FilterConfigs=(ClassName=A.B,DynamicFilterName={filter})")),
            GRAPH,
            &format!("bDisableReplicationGraph={disabled}"),
            &line(mapping, format!("+ClassSettings=(ActorClass=A.B,ClassNodeMapping={mapping})")),
        ]);
        assert_eq!(imported.class("B").relevance, relevance, "{filter}, {mapping}, {disabled}");
        assert_eq!(imported.report.is_empty(), filter == "Nop");
    }
}

#[test]
fn a_filter_with_a_known_name_and_unknown_workings_hides() {
    for definition in
        ["ClassName=A.Walls", "ClassName=A.NetObjectGridFilter,ConfigClassName=/Script/A.Tight"]
    {
        let imported = import(&[
            "[/Script/A.Tight]\n[/Script/IrisCore.NetObjectFilterDefinitions]",
            &format!("+NetObjectFilterDefinitions=(FilterName=Spatial,{definition})"),
            BRIDGE,
            "DefaultSpatialFilterName=Spatial",
            SPATIAL_PAWN,
            "+PrioritizerConfigs=(ClassName=Other,PrioritizerName=Default)",
        ]);
        assert_eq!(
            ["Pawn", "Other"].map(|name| imported.class(name).relevance),
            [Relevance::Manual; 2]
        );
    }
}

#[test]
fn lists_are_edited_across_sections_and_files() {
    let class =
        |sign, name| format!("{sign}FilterConfigs=(ClassName={name},DynamicFilterName=None)\n");
    let first = [
        BRIDGE,
        "\n",
        &class("+", "A"),
        "!filterconfigs=ClearArray\n",
        &class("+", "B"),
        &class(".", "C"),
    ]
    .concat();
    let second = [
        "[Other]\n",
        &class("+", "D"),
        &BRIDGE.to_uppercase(),
        "\n-FilterConfigs=( classname=\"b\", DynamicFilterName=None ))\n",
        &class("+", "E"),
    ];
    let imported = try_import(&[first.as_bytes(), second.concat().as_bytes()]).unwrap();
    assert_eq!((imported.names(), imported.report.len()), (vec!["C", "E"], 0));

    let replaced = import(&[BRIDGE, &class("+", "A"), &class("", "B")]);
    assert!(replaced.names() == ["B"] && replaced.reports("a later line replaces it"));
}

#[test]
fn classes_keep_their_paths_only_where_names_collide() {
    let paths = ["/Script/A.Pawn", "/Script/B.pawn", "/script/a.PAWN", "Class'/Game/Hero.Hero_C'"];
    let lines =
        paths.map(|path| format!(r#"+FilterConfigs=(ClassName="{path}",DynamicFilterName=None)"#));
    assert_eq!(
        import(&[BRIDGE, &lines.join("\n")]).names(),
        ["/Script/A.Pawn", "/Script/B.pawn", "Hero_C"]
    );
}

#[test]
fn what_is_not_carried_over_is_reported() {
    let imported = import(&[
        "[SystemSettings]\nnet.Iris.UseIrisReplication=1\nr.Fog=0",
        "[/Script/IrisCore.SphereNetObjectPrioritizerConfig]\nInnerRadius=5",
        GRID,
        "DefaultCullDistance=5\nViewPosRelevancyFrameCount=1e9\nMinPos=(X=1,Y=1)",
        "+FilterProfiles=(ProfileName=Spare,Colour=Red)",
    ]);
    let expected = [
        "1.ini:2: net.Iris.UseIrisReplication=1: not read",
        "1.ini:5: InnerRadius=5: not read",
        "1.ini:7: DefaultCullDistance=5: no Spatial class in the files uses it",
        "1.ini:8: ViewPosRelevancyFrameCount=1e9: out of range, so 1024 is used",
        "1.ini:9: MinPos=(X=1,Y=1): MinPos and MaxPos make no box",
        "1.ini:10: Colour=Red: not read",
        "1.ini:10: FilterProfiles=(ProfileName=Spare,Colour=Red): no Spatial class in the files uses it",
    ];
    assert_eq!(imported.report, expected);
}

#[test]
fn what_cannot_be_read_is_an_error_with_its_line() {
    for (section, line, cause) in [
        (GRID, "CellSizeX=10,5", "CellSizeX=10,5: expected a number"),
        (GRID, "DefaultCullDistance=NaN", "expected a number"),
        (GRID, "bUseExactCullDistance=maybe", "expected True or False"),
        (BRIDGE, "+FilterConfigs=(ClassName=A", "a bracket or a quote is not closed"),
        (
            BRIDGE,
            "+FilterConfigs=(ClassName=A), DynamicFilterName=B)",
            "text after the closing bracket",
        ),
        (BRIDGE, "+FilterConfigs=(DynamicFilterName=None)", "it has no ClassName"),
        (BRIDGE, "+FilterConfigs=Pawn", "expected a struct"),
        (BRIDGE, "[/Script/Other", "has no closing `]`"),
        (BRIDGE, "A=\0", "NUL"),
        ("; No section.", "CellSizeX=1", "in no [section]"),
    ] {
        let error = try_import(&[format!("{section}\n{line}\n").as_bytes()]).unwrap_err();
        assert!(error.starts_with("1.ini:2: ") && error.contains(cause), "{error}");
    }
    assert!(try_import(&[b""]).unwrap_err().contains("not an INI file"));
    let endless = format!("{BRIDGE}\n{}", ".A=1\n".repeat(5000));
    assert!(try_import(&[endless.as_bytes()]).unwrap_err().contains("at most 4096 values"));
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let (clean, windows) =
        (import(&[SAMPLE]), format!("\u{feff}{}\r\n", SAMPLE.replace('\n', "\r\n")));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &utf16, SAMPLE.replace('=', " = ").as_bytes()] {
        let saved = try_import(&[bytes]).unwrap();
        assert_eq!((saved.config.to_ron(), saved.report.len()), (clean.config.to_ron(), 4));
    }
}

fn splinter() -> impl Strategy<Value = String> {
    let words =
        ["-1", "0", "1e38", "1e-38", "None", "\n", "\\\n", GRID, GRAPH, "\nMaxCullDistance=1\n"];
    prop_oneof![
        r#"[-+.!=(),;"'\\\[\] ]"#,
        r"\PC{0,3}",
        prop::sample::select(words.to_vec()).prop_map(str::to_owned)
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 1000, ..Default::default() })]

    #[test]
    fn a_damaged_file_gives_a_valid_config_or_an_error(
        edits in prop::collection::vec((0..SAMPLE.len(), 0..6usize, splinter()), 1..5),
    ) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for (at, cut, splinter) in edits {
            bytes.splice(at.min(bytes.len())..(at + cut).min(bytes.len()), splinter.bytes());
        }
        let messages = try_import(&[&bytes]).map_or_else(|error| vec![error], |import| import.report);
        prop_assert!(messages.iter().all(|text| text.starts_with("1.ini:")));
    }

    #[test]
    fn any_numbers_give_a_valid_config(
        numbers in prop::array::uniform16(prop_oneof![-2.0..200f32, prop::num::f32::NORMAL, prop::num::f32::SUBNORMAL]),
    ) {
        let template = [
            "[OnlineSubsystemUtils.IpNetDriver]\nNetServerMaxTickRate=#", BRIDGE, SPATIAL_PAWN, GRID,
            "CellSizeX=#\nDefaultCullDistance=#\nMaxCullDistance=#\nViewPosRelevancyFrameCount=#",
            "DefaultFrameCountBeforeCulling=#\nMinPos=(X=#,Y=0)\nMaxPos=(X=#,Y=1)",
            "[IrisCore.ReplicationFilteringConfig]\nDefaultHysteresisFrameCount=#",
            "HysteresisUpdateConnectionThrottling=#", GRAPH, "SpatialGridCellSize=#\nSpatialBiasX=#",
            "DynamicActorFrequencyBuckets=#\nDestructionInfoMaxDist=#",
            "TargetKBytesSecFastSharedPath=#\nFastSharedPathCullDistPct=#",
        ];
        let fill = |text: String, number: &f32| text.replacen('#', &number.to_string(), 1);
        let imported = import(&[&numbers.iter().fold(template.join("\n"), fill)]);
        for limit in numbers[2..4].iter().filter(|&&limit| limit >= 1e-6) {
            prop_assert!(imported.range("Pawn").0 <= *limit);
        }
    }
}
