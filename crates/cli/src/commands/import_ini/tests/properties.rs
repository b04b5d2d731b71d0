//! What holds for any file.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const VARIABLES: &str = "[ConsoleVariables]";
const ENGINE: &str = "[/Script/Engine.Engine]";
const FLAG: [&str; 2] = ["True", "False"];
const COUNT: [&str; 2] = ["3", "9"];
const DISTANCE: [&str; 2] = ["4000", "40000"];
const RATE: [&str; 2] = ["30000", "90000"];

/// A section, a line in which `#` stands for a value, and two values that mean different things.
#[rustfmt::skip]
const TEMPLATES: &[(&str, &str, [&str; 2])] = &[
    (IP_DRIVER, "NetServerMaxTickRate=#", ["20", "60"]),
    (IP_DRIVER, "MaxClientRate=#", RATE),
    (IP_DRIVER, "MaxInternetClientRate=#", RATE),
    (IP_DRIVER, "ReplicationDriverClassName=#", ["Race.Graph", "None"]),
    ("[/Script/Race.RelayNetDriver]", "NetServerMaxTickRate=#", ["20", "60"]),
    (ENGINE, "+IrisNetDriverConfigs=(NetDriverDefinition=GameNetDriver,bCanUseIris=#)", FLAG),
    (VARIABLES, "net.Iris.UseIrisReplication=#", ["0", "1"]),
    (VARIABLES, "Lyra.RepGraph.CellSize=#", DISTANCE),
    (VARIABLES, "Lyra.RepGraph.EnableFastSharedPath=#", ["0", "1"]),
    (VARIABLES, "Net.RepGraph.DormantDynamicActorsDestruction=#", ["0", "1"]),
    (BRIDGE, "DefaultSpatialFilterName=#", ["Spatial", "Own"]),
    (BRIDGE, "+FilterConfigs=(ClassName=Actor,DynamicFilterName=#)", ["None", "Spatial"]),
    (BRIDGE, "+FilterConfigs=(ClassName=Pawn,DynamicFilterName=#)", ["Own", "Spatial"]),
    (BRIDGE, "+FilterConfigs=(ClassName=Pawn,DynamicFilterName=Spatial,FilterProfile=#)", ["A", "B"]),
    (BRIDGE, "+FilterConfigs=(ClassName=Kart,DynamicFilterName=None,FilterProfile=#)", ["A", "B"]),
    (BRIDGE, "+PrioritizerConfigs=(ClassName=Pawn,PrioritizerName=#)", ["Own", "None"]),
    (BRIDGE, "+PrioritizerConfigs=(PrioritizerName=#,ClassName=Pawn)", ["Default", "None"]),
    (BRIDGE, "+PollConfigs=(ClassName=Pawn,PollFrequency=#)", ["1", "5"]),
    (BRIDGE, "+PollConfigs=(ClassName=Pawn,PollFrequency=2,bIncludeSubclasses=#)", FLAG),
    (FILTERS, "+NetObjectFilterDefinitions=(FilterName=Own,ClassName=#,ConfigClassName=Race.OwnGrid)", ["NetObjectGridFilter", "NopNetObjectFilter"]),
    ("[/Script/Race.OwnGrid]", "DefaultCullDistance=#", DISTANCE),
    (GRID, "bUseExactCullDistance=#", FLAG),
    (GRID, "DefaultCullDistance=#", DISTANCE),
    (GRID, "MaxCullDistance=#", ["2000", "20000"]),
    (GRID, "DefaultFrameCountBeforeCulling=#", COUNT),
    (GRID, "ViewPosRelevancyFrameCount=#", COUNT),
    (GRID, "CellSizeX=#", DISTANCE),
    (GRID, "MinPos=(X=#,Y=0)", COUNT),
    (GRID, "+FilterProfiles=(ProfileName=A,CullDistance=#)", DISTANCE),
    (GRID, "+FilterProfiles=(ProfileName=A,CullDistance=9000,FrameCountBeforeCulling=#)", COUNT),
    (GRID, "+FilterProfiles=(ProfileName=B,CullDistance=#)", ["5000", "50000"]),
    (HYSTERESIS, "bEnableObjectScopeHysteresis=#", FLAG),
    (HYSTERESIS, "DefaultHysteresisFrameCount=#", COUNT),
    (HYSTERESIS, "HysteresisUpdateConnectionThrottling=#", COUNT),
    (HYSTERESIS, "+HysteresisProfiles=(FilterProfileName=A,HysteresisFrameCount=#)", COUNT),
    (PRIORITIZERS, "+NetObjectPrioritizerDefinitions=(PrioritizerName=Own,ClassName=#,ConfigClassName=Race.OwnLimit)", ["NetObjectCountLimiter", "SphereNetObjectPrioritizer"]),
    (PRIORITIZERS, "+NetObjectPrioritizerDefinitions=(PrioritizerName=Default,ClassName=#)", ["NetObjectCountLimiter", "SphereNetObjectPrioritizer"]),
    ("[/Script/Race.OwnLimit]", "MaxObjectCount=#", COUNT),
    ("[/Script/IrisCore.NetObjectCountLimiterConfig]", "Mode=#", ["Fill", "RoundRobin"]),
    ("[/Script/IrisCore.NetObjectCountLimiterConfig]", "bEnableOwnedObjectsFastLane=#", FLAG),
    ("[/Script/IrisCore.SphereNetObjectPrioritizerConfig]", "InnerRadius=#", DISTANCE),
    ("[/Script/IrisCore.SphereNetObjectPrioritizerConfig]", "OuterRadius=#", ["3000", "30000"]),
    (GRAPH, "bDisableReplicationGraph=#", FLAG),
    (GRAPH, "SpatialGridCellSize=#", DISTANCE),
    (GRAPH, "DestructionInfoMaxDist=#", DISTANCE),
    (GRAPH, "bEnableFastSharedPath=#", FLAG),
    (GRAPH, "TargetKBytesSecFastSharedPath=#", COUNT),
    (GRAPH, "+ClassSettings=(ActorClass=Pawn,ClassNodeMapping=#)", ["Spatialize_Dynamic", "Spatialize_Static"]),
    (GRAPH, "+ClassSettings=(ClassNodeMapping=#,ActorClass=Pawn)", ["Spatialize_Dormancy", "RelevantAllConnections"]),
    (GRAPH, "+ClassSettings=(ActorClass=Kart,bAddToRPC_Multicast_OpenChannelForClassMap=True,bRPC_Multicast_OpenChannelForClass=#)", FLAG),
];

#[derive(Clone, Debug)]
struct Line {
    section: &'static str,
    template: &'static str,
    value: &'static str,
    other_value: &'static str,
}

impl Line {
    fn text(&self) -> String {
        self.template.replace('#', self.value)
    }

    /// Whether the report names the key whose value varies, on this line of the file.
    fn is_in(&self, report: &[String], index: usize) -> bool {
        let (before, _) = self.template.split_once("=#").unwrap();
        let key = before.rsplit(['(', ',']).next().unwrap();
        let location = format!("  1.ini:{}: ", 2 * index + 2);
        report.iter().any(|line| {
            let is_here = line.starts_with(&location) || line.starts_with("not about selection");
            // What became of Actor's filter is said of the class, at its first line.
            (is_here && line.contains(key))
                || (self.template.contains("=Actor,") && line.ends_with(": Actor"))
        })
    }
}

/// Which lines a file has, in which order, and which value each has.
fn choices() -> impl Strategy<Value = Vec<(usize, bool)>> {
    let all: Vec<_> = (0..TEMPLATES.len()).collect();
    let some = prop::sample::subsequence(all, 1..=30).prop_shuffle();
    (some, prop::collection::vec(any::<bool>(), 30))
        .prop_map(|(some, values)| some.into_iter().zip(values).collect())
}

fn lines_of(choices: &[(usize, bool)]) -> Vec<Line> {
    let lines = choices.iter().map(|&(index, is_second)| {
        let (section, template, [first, second]) = TEMPLATES[index];
        let (value, other_value) = if is_second { (second, first) } else { (first, second) };
        Line { section, template, value, other_value }
    });
    let mut lines: Vec<_> = lines.collect();
    // A game's own section is about replication only if a definition names it.
    let text = text_of(&lines);
    lines.retain(|line| match line.section.strip_prefix("[/Script/Race.Own") {
        Some(name) => text.contains(&format!("=Race.Own{}", name.trim_end_matches(']'))),
        None => true,
    });
    lines
}

fn text_of(lines: &[Line]) -> String {
    let mut text: Vec<_> =
        lines.iter().flat_map(|line| [line.section.to_owned(), line.text()]).collect();
    // Without a setting of its own, the grid `Own` would mean the same as `Spatial`.
    text.push("[/Script/Race.OwnGrid]\nCellSizeY=77".to_owned());
    text.join("\n")
}

/// The config's text, and the report.
fn outcome(lines: &[Line]) -> (String, Vec<String>) {
    let import = convert_only(&[text_of(lines).as_bytes()]).unwrap();
    (import.config.to_ron(), import.report)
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
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 128, ..Default::default() })]

    #[test]
    fn a_damaged_file_gives_a_valid_config_or_an_error(
        edits in prop::collection::vec((0..SAMPLE.len(), 0..6usize, splinter()), 1..5),
    ) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for (at, cut, splinter) in edits {
            bytes.splice(at.min(bytes.len())..(at + cut).min(bytes.len()), splinter.bytes());
        }
        if let Err(error) = try_import(&[&bytes]) {
            prop_assert!(error.starts_with("1.ini:"));
        }
    }

    #[test]
    fn any_numbers_give_a_valid_config(
        numbers in prop::array::uniform25(prop_oneof![-2.0..200f32, prop::num::f32::NORMAL, prop::num::f32::SUBNORMAL]),
    ) {
        let template = [
            "[OnlineSubsystemUtils.IpNetDriver]\nNetServerMaxTickRate=#", BRIDGE, SPATIAL_PAWN, GRID,
            "CellSizeX=#\nDefaultCullDistance=#\nMaxCullDistance=#\nViewPosRelevancyFrameCount=#",
            "DefaultFrameCountBeforeCulling=#\nMinPos=(X=#,Y=0)\nMaxPos=(X=#,Y=1)",
            "[IrisCore.ReplicationFilteringConfig]\nDefaultHysteresisFrameCount=#",
            "HysteresisUpdateConnectionThrottling=#", GRAPH, "SpatialGridCellSize=#\nSpatialBiasX=#",
            "DynamicActorFrequencyBuckets=#\nDestructionInfoMaxDist=#",
            "TargetKBytesSecFastSharedPath=#\nFastSharedPathCullDistPct=#",
            IP_DRIVER, "MaxClientRate=#", BRIDGE, "+PollConfigs=(ClassName=Pawn,PollFrequency=#)",
            "[IrisCore.SphereNetObjectPrioritizerConfig]\nInnerRadius=#\nOuterRadius=#\nOuterPriority=#",
            "[IrisCore.FieldOfViewNetObjectPrioritizerConfig]\nConeLength=#\nConeFieldOfViewDegrees=#",
            "[IrisCore.NetObjectCountLimiterConfig]\nMaxObjectCount=#\nPriority=#",
        ];
        let fill = |text: String, number: &f32| text.replacen('#', &number.to_string(), 1);
        let imported = import(&[&numbers.iter().fold(template.join("\n"), fill)]);
        for limit in numbers[2..4].iter().filter(|&&limit| limit >= 1e-6) {
            prop_assert!(imported.range("Pawn").0 <= *limit);
        }
    }

    #[test]
    fn a_changed_value_changes_the_config_or_is_reported(choices in choices()) {
        let lines = lines_of(&choices);
        import(&[&text_of(&lines)]);
        let (config, report) = outcome(&lines);
        for (index, line) in lines.iter().enumerate() {
            let mut changed = lines.clone();
            changed[index].value = line.other_value;
            let (other_config, other_report) = outcome(&changed);
            // A setting may lose to another with one value, and tie with it with the other.
            prop_assert!(
                config != other_config || line.is_in(&report, index) || line.is_in(&other_report, index),
                "{} in\n{}", line.text(), text_of(&lines)
            );
        }
    }

    #[test]
    fn a_key_or_a_field_that_nothing_reads_is_reported(choices in choices(), key in "Zq[A-Za-z]{1,12}") {
        let lines = lines_of(&choices);
        for line in lines.iter().filter(|line| !line.section.starts_with("[/Script/Race.Own")).take(3) {
            let is_general = matches!(line.section, VARIABLES | ENGINE);
            let key = if is_general { format!("net.{key}") } else { key.clone() };
            let imported = import(&[&text_of(&lines), line.section, &format!("{key}=1")]);
            prop_assert!(imported.reports(&key), "{key} in {}", line.section);
        }
        for line in lines.iter().filter(|line| line.template.contains("=(")).take(3) {
            let with_field = line.text().replacen("=(", &format!("=({key}=1,"), 1);
            let imported = import(&[&text_of(&lines).replace(&line.text(), &with_field)]);
            // These two are taken or left as a whole.
            let is_whole = line.template.starts_with("MinPos") || line.section == ENGINE;
            prop_assert!(imported.reports(&key) || is_whole, "{with_field}");
        }
    }

    #[test]
    fn any_name_stays_a_name(name in r#"[a-z]([\x01-\x08\x1b\x7f\u{202e}{}*é😀]|\\n|\\"|, |\): \(){0,8}[a-z]"#) {
        let imported = import(&[
            "[A.Own]\nMaxObjectCount=7",
            PRIORITIZERS,
            &format!(r#"+NetObjectPrioritizerDefinitions=(PrioritizerName="{name}",ClassName=NetObjectCountLimiter,ConfigClassName=A.Own)"#),
            BRIDGE,
            &format!(r#"+PrioritizerConfigs=(ClassName="{name}",PrioritizerName="{name}")"#),
        ]);
        prop_assert_eq!(imported.names(), [&name]);
        let iris = imported.iris();
        prop_assert_eq!(iris.classes.get(&name).unwrap().prioritizer.as_ref(), Some(&name));
        for line in imported.config.to_ron().split('\n') {
            prop_assert_eq!(crate::terminal::printable(line), line);
        }
    }
}
