//! Who sees what, in a replicator that has loaded the imported config.

use relevancy::{Object, Relevance, View};

use super::*;

/// Whether the owner of an object, and a stranger, see it from a distance. Every driver must agree.
fn seen_by(import: &Import, class: &str, distance: f32) -> [bool; 2] {
    let seen = DRIVERS.map(|driver| {
        let mut net = import.replicator(driver);
        let players = [(); 2].map(|()| net.connect().unwrap());
        let object = Object::new(net.class(class).unwrap()).at([0.0; 3]).owner(players[0]);
        let object = net.spawn(object).unwrap();
        for player in players {
            net.set_view(player, View::at([distance, 0.0, 0.0])).unwrap();
        }
        net.tick();
        players.map(|player| net.is_in_scope(player, object).unwrap())
    });
    assert_eq!(seen, [seen[0]; 3], "{class} at {distance}");
    seen[0]
}

const NOBODY: [bool; 2] = [false, false];
const OWNER: [bool; 2] = [true, false];
const EVERYONE: [bool; 2] = [true, true];
const NEAR: f32 = 10.0;
const FAR: f32 = 1e6;

#[track_caller]
fn assert_range(import: &Import, class: &str, range: f32) {
    assert_eq!([range, range + 1.0].map(|at| seen_by(import, class, at)), [EVERYONE, NOBODY]);
}

/// The ticks for which an object stays in scope once it has jumped far away.
fn ticks_kept(import: &Import, class: &str) -> usize {
    let mut net = Replicator::new(&import.config).unwrap();
    let player = net.connect().unwrap();
    net.set_view(player, View::at([0.0; 3])).unwrap();
    let object = net.spawn(Object::new(net.class(class).unwrap()).at([NEAR; 3])).unwrap();
    net.tick();
    assert!(net.is_in_scope(player, object).unwrap());
    net.set_position(object, [FAR; 3]).unwrap();
    let stays = |_: &u32| {
        net.tick();
        net.is_in_scope(player, object).unwrap()
    };
    (0..100).take_while(stays).count()
}

fn filter(class: &str, name: &str) -> String {
    format!("+FilterConfigs=(ClassName={class}, DynamicFilterName={name})")
}

fn mapping(class: &str, name: &str) -> String {
    format!("+ClassSettings=(ActorClass={class}, ClassNodeMapping={name})")
}

#[test]
fn the_default_cull_distance_can_only_shorten_a_range() {
    for (written, range) in [(40_000, 15_000.0), (15_000, 15_000.0), (7000, 7000.0)] {
        let imported = import(&[
            GRID,
            &format!("DefaultCullDistance={written}"),
            "+FilterProfiles=(ProfileName=Quick, FrameCountBeforeCulling=1)",
            BRIDGE,
            SPATIAL_PAWN,
            &filter("Dart", "Spatial, FilterProfile=Quick"),
        ]);
        assert_range(&imported, "Pawn", range);
        assert_range(&imported, "Dart", range);
        assert_eq!(imported.reports("DefaultCullDistance"), written > 15_000);
    }
}

#[test]
fn the_grids_frames_count_only_in_exact_mode() {
    for (is_exact, hysteresis, kept) in
        [(true, 0, [11, 19]), (false, 0, [0, 0]), (true, 5, [16, 24]), (false, 5, [5, 5])]
    {
        let imported = import(&[
            GRID,
            &format!("bUseExactCullDistance={is_exact}\nDefaultFrameCountBeforeCulling=12"),
            "+FilterProfiles=(ProfileName=Slow, FrameCountBeforeCulling=20)",
            HYSTERESIS,
            &format!("DefaultHysteresisFrameCount={hysteresis}"),
            BRIDGE,
            SPATIAL_PAWN,
            &filter("Barge", "Spatial, FilterProfile=Slow"),
        ]);
        assert_eq!(["Pawn", "Barge"].map(|class| ticks_kept(&imported, class)), kept);
        assert_eq!(imported.reports("DefaultFrameCountBeforeCulling=12"), !is_exact);
    }
}

#[test]
fn a_controller_reaches_only_its_owner() {
    for class in ["PlayerController", "BP_RacePlayerController_C", "AIController", "Controller"] {
        for (section, line) in [
            (BRIDGE, filter(class, "None")),
            (BRIDGE, filter(class, "Nop")),
            (BRIDGE, filter(class, "Spatial")),
            (BRIDGE, format!("+PollConfigs=(ClassName={class}, PollFrequency=10)")),
            (GRAPH, mapping(class, "RelevantAllConnections")),
            (GRAPH, mapping(class, "Spatialize_Dynamic")),
        ] {
            let imported = import(&[section, &line]);
            assert_eq!(seen_by(&imported, class, NEAR), OWNER, "{line}");
            assert_eq!(imported.listed_under("OwnerOnly"), [class]);
        }
        assert_eq!(seen_by(&import(&[BRIDGE, &filter(class, "NotRouted")]), class, NEAR), NOBODY);
    }
}

#[test]
fn actor_has_the_default_filter_where_one_is_set() {
    let with = |line| {
        import(&[BRIDGE, line, &filter("/Script/Engine.Actor", "None"), &filter("Info", "None")])
    };
    let spatial = with("DefaultSpatialFilterName=Spatial");
    assert_range(&spatial, "Actor", 15_000.0);
    assert_eq!(seen_by(&spatial, "Info", FAR), EVERYONE);
    assert_eq!(spatial.listed_under("Always"), ["Info"]);

    assert_eq!(seen_by(&with("DefaultSpatialFilterName=Rooms"), "Actor", NEAR), NOBODY);
    assert_eq!(seen_by(&with(""), "Actor", FAR), EVERYONE);
    assert_eq!(with("").listed_under("Always"), ["Actor", "Info"]);
}

#[test]
fn a_class_without_a_filter_shows_no_more_than_actor() {
    let polled = "+PollConfigs=(ClassName=Crate, PollFrequency=1)";
    let hidden = import(&[BRIDGE, &filter("Actor", "NotRouted"), polled]);
    assert_eq!(seen_by(&hidden, "Crate", NEAR), NOBODY);

    let profile = "+FilterProfiles=(ProfileName=Near, CullDistance=900)";
    let near =
        import(&[GRID, profile, BRIDGE, &filter("Actor", "Spatial, FilterProfile=Near"), polled]);
    assert_range(&near, "Crate", 900.0);
}

#[test]
fn the_shorter_of_two_profiles_counts_in_either_order() {
    let near = "CullDistance=4000, FrameCountBeforeCulling=10)";
    let far = "CullDistance=60000, FrameCountBeforeCulling=3)";
    for [first, second] in [[near, far], [far, near]] {
        for second_name in ["One", "Two"] {
            let imported = import(&[
                GRID,
                &format!("+FilterProfiles=(ProfileName=One, {first}"),
                &format!("+FilterProfiles=(ProfileName={second_name}, {second}"),
                BRIDGE,
                &filter("Tank", "Spatial, FilterProfile=One"),
                &filter("Tank", &format!("Spatial, FilterProfile={second_name}")),
            ]);
            assert_range(&imported, "Tank", 4000.0);
            assert_eq!(ticks_kept(&imported, "Tank"), 2);
            assert!(imported.listed_under("shows less").contains(&"CullDistance=60000"));
        }
    }
}

#[test]
fn a_line_without_a_profile_counts_as_the_default_one() {
    let imported = import(&[
        GRID,
        "+FilterProfiles=(ProfileName=Far, CullDistance=60000)",
        BRIDGE,
        SPATIAL_PAWN,
        &filter("Pawn", "Spatial, FilterProfile=Far"),
        &filter("Blimp", "Spatial, FilterProfile=Far"),
    ]);
    assert_range(&imported, "Pawn", 15_000.0);
    assert_range(&imported, "Blimp", 60_000.0);
}

#[test]
fn the_shorter_of_two_hysteresis_profiles_counts() {
    let profile = |frames| {
        format!("+HysteresisProfiles=(FilterProfileName=P, HysteresisFrameCount={frames})")
    };
    let pawn = filter("Pawn", "Spatial, FilterProfile=P");
    let imported = import(&[HYSTERESIS, &profile(2), &profile(40), BRIDGE, &pawn]);
    assert_eq!(ticks_kept(&imported, "Pawn"), 3 + 2);
}

#[test]
fn an_owner_sees_a_spatial_object_only_in_range() {
    for lines in [[BRIDGE, SPATIAL_PAWN], [GRAPH, &mapping("Pawn", "Spatialize_Dynamic")]] {
        let imported = import(&lines);
        assert_eq!([NEAR, FAR].map(|at| seen_by(&imported, "Pawn", at)), [EVERYONE, NOBODY]);
    }
}

#[test]
fn the_graphs_other_nodes_gather_player_states_and_controllers() {
    let expected = [
        ("PlayerState", EVERYONE),
        ("BP_RacePlayerState_C", EVERYONE),
        ("RacePlayerController", OWNER),
        ("PlayerStateSecrets", NOBODY),
        ("DoorController", NOBODY),
    ];
    let lines = expected.map(|(class, _)| mapping(class, "NotRouted"));
    let imported = import(&[GRAPH, &lines.join("\n")]);
    for (class, seen) in expected {
        assert_eq!([NEAR, FAR].map(|at| seen_by(&imported, class, at)), [seen; 2], "{class}");
    }

    let mut net = Replicator::new(&imported.config).unwrap();
    net.connect().unwrap();
    let state = Object::new(net.class("PlayerState").unwrap());
    let states: Vec<_> = (0..10).map(|_| net.spawn(state.clone()).unwrap()).collect();
    let sent_by_tick = [(); 3].map(|()| {
        for &state in &states {
            net.mark_dirty(state).unwrap();
        }
        net.tick();
        let mut sent = 0;
        for mut outbox in net.outboxes() {
            outbox.drain(|_| {
                sent += 1;
                1
            });
        }
        sent
    });
    assert_eq!(sent_by_tick, [10, 2, 2]);

    let misspelt = import(&[GRAPH, &mapping("PlayerState", "Unrouted")]);
    assert_eq!(seen_by(&misspelt, "PlayerState", NEAR), NOBODY);
}

#[test]
fn the_switches_choose_the_system_whose_lines_count() {
    let refusal = "+IrisNetDriverConfigs=(NetDriverDefinition=GameNetDriver, bCanUseIris=false)";
    for (switch, engine, graph, driver, seen) in [
        (1, "", "A.Graph", DriverKind::Iris, EVERYONE),
        (0, "", "A.Graph", DriverKind::RepGraph, NOBODY),
        (1, refusal, "A.Graph", DriverKind::RepGraph, NOBODY),
        (0, "", "", DriverKind::Iris, NOBODY),
    ] {
        for section in ["[SystemSettings]", "[ConsoleVariables]"] {
            let imported = import(&[
                &format!("{section}\nnet.Iris.UseIrisReplication={switch}"),
                &format!("[/Script/Engine.Engine]\n{engine}"),
                &format!("{IP_DRIVER}\nReplicationDriverClassName={graph}"),
                GRID,
                "+FilterProfiles=(ProfileName=Far, CullDistance=60000)",
                BRIDGE,
                &filter("Score", "None"),
                &filter("Blimp", "Spatial, FilterProfile=Far"),
            ]);
            assert_eq!(imported.config.driver, Some(driver));
            assert_eq!(
                ["Score", "Blimp"].map(|class| seen_by(&imported, class, 20_000.0)),
                [seen; 2]
            );
        }
    }
}

#[test]
fn a_grid_takes_its_range_from_its_own_config_class() {
    let imported = import(&[
        "[/Script/A.Tight]\nDefaultCullDistance=600",
        GRID,
        "DefaultFrameCountBeforeCulling=7",
        FILTERS,
        "+NetObjectFilterDefinitions=(FilterName=Close, ClassName=NetObjectGridFilter, ConfigClassName=/Script/A.Tight)",
        BRIDGE,
        SPATIAL_PAWN,
        &filter("Coin", "Close"),
    ]);
    assert_range(&imported, "Coin", 600.0);
    assert_range(&imported, "Pawn", 15_000.0);
    assert_eq!((ticks_kept(&imported, "Coin"), imported.report.len()), (6, 0));
}

#[test]
fn an_exact_grid_stays_exact_beside_one_of_cells() {
    let imported = import(&[
        "[/Script/A.Exact]\nbUseExactCullDistance=true",
        GRID,
        "bUseExactCullDistance=false",
        FILTERS,
        "+NetObjectFilterDefinitions=(FilterName=Spatial, ClassName=NetObjectGridFilter, ConfigClassName=A.Exact)",
        BRIDGE,
        SPATIAL_PAWN,
    ]);
    assert_range(&imported, "Pawn", 15_000.0);
}

#[test]
fn a_filter_with_a_known_name_and_unknown_workings_hides() {
    let imported = import(&[
        FILTERS,
        "+NetObjectFilterDefinitions=(FilterName=Spatial, ClassName=A.Walls)",
        BRIDGE,
        "DefaultSpatialFilterName=Spatial",
        SPATIAL_PAWN,
        "+PrioritizerConfigs=(ClassName=Other, PrioritizerName=Default)",
    ]);
    assert_eq!(["Pawn", "Other"].map(|class| seen_by(&imported, class, NEAR)), [NOBODY; 2]);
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
    }
}
