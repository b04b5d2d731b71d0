//! The value that each setting gets in the config.

use relevancy::iris::{
    CountLimiterSettings, FieldOfViewSettings, GridMode, GridSettings, LimiterOrder, SphereSettings,
};
use relevancy::repgraph::{self, FrequencyBucketsSettings};
use relevancy::{IrisControl, Mobility, Object, Relevance};
use serde::de::DeserializeOwned;

use super::*;

/// The cell size and the bias of the graph's grid, and the buckets below it.
fn grid_node(import: &Import) -> (Option<f32>, [f32; 2], u32) {
    let graph = import.graph();
    let grid = graph.nodes.get("grid").unwrap();
    let cells: repgraph::GridSettings = grid.settings.parse().unwrap();
    let pace: FrequencyBucketsSettings =
        grid.children.get("dynamic").unwrap().settings.parse().unwrap();
    (cells.cell_size, cells.bias, pace.buckets)
}

/// The kind and the settings of the prioritizer that a class's objects get.
fn prioritizer<T: DeserializeOwned>(import: &Import, class: &str) -> (String, T) {
    let mut net = import.replicator(DriverKind::Iris);
    let object = net.spawn(Object::new(net.class(class).unwrap()).at([0.0; 3])).unwrap();
    let iris = import.iris();
    let component = iris.prioritizers.get(net.prioritizer_of(object).unwrap()).unwrap();
    (component.kind.clone(), component.settings.parse().unwrap())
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
    assert_eq!(imported.range("Pawn"), (9000.0, 0));
}

#[test]
fn hysteresis_that_is_off_adds_nothing() {
    let off = import(&[&SAMPLE.replace("Hysteresis=true", "Hysteresis=false")]);
    assert_eq!((off.range("Pawn").1, off.iris().hysteresis.throttle), (7, 1));
    assert!(off.reports("Throttling=4") && off.reports("HysteresisFrameCount=30"));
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

    let graph = imported.graph();
    assert_eq!((graph.fast_shared.budget, graph.fast_shared.distance_share), (512, 0.8));
    assert_eq!(graph.classes.names().collect::<Vec<_>>(), ["Pawn"]);
    assert_eq!(grid_node(&imported), (Some(10_000.0), [-150_000.0, -200_000.0], 4));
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
fn any_net_driver_counts() {
    for name in ["SteamSockets.SteamSocketsNetDriver", "Engine.NetDriver", "Race.RelayNetDriver"] {
        let section = format!("[/Script/{name}]\nNetServerMaxTickRate=50");
        let config = import(&[&section, "ReplicationDriverClassName=Race.Graph"]).config;
        assert_eq!((config.driver, config.tick_rate), (Some(DriverKind::RepGraph), 50.0));
    }
}

#[test]
fn of_several_net_drivers_the_games_own_counts() {
    let drivers = [
        ("Race.RelayNetDriver", 40),
        ("OnlineSubsystemUtils.IpNetDriver", 50),
        ("Engine.DemoNetDriver", 8),
    ]
    .map(|(name, rate)| format!("[/Script/{name}]\nNetServerMaxTickRate={rate}"))
    .join("\n");
    for (game, rate) in [
        ("Race.RelayNetDriver", 40.0),
        ("OnlineSubsystemUtils.IpNetDriver", 50.0),
        ("Race.OtherNetDriver", 50.0),
    ] {
        let named = format!(
            r#"+NetDriverDefinitions=(DefName="GameNetDriver",DriverClassName="/Script/{game}")"#
        );
        let imported = import(&[&drivers, "[/Script/Engine.Engine]", &named]);
        assert_eq!(
            (imported.config.tick_rate, imported.listed_under("overrides").len()),
            (rate, 2)
        );
    }
    assert_eq!(import(&[&drivers]).config.tick_rate, 40.0);
}

#[test]
fn the_lower_client_rate_becomes_the_budget() {
    for (lines, budget) in [
        ("MaxClientRate=90000", Some(3000)),
        ("MaxClientRate=90000\nNetServerMaxTickRate=60", Some(1500)),
        ("MaxClientRate=90000\nMaxInternetClientRate=30000", Some(1000)),
        ("MaxClientRate=0", None),
    ] {
        assert_eq!(import(&[IP_DRIVER, lines]).config.budget, budget);
    }
}

#[test]
fn a_poll_frequency_becomes_a_period() {
    for (frequency, period) in [("2", 30), ("8", 7), ("0.5", 120), ("100", 1), ("0", 1)] {
        let line = format!(
            "+PollConfigs=(ClassName=Pawn, PollFrequency={frequency}, bIncludeSubclasses=true)"
        );
        let imported = import(&[IP_DRIVER, "NetServerMaxTickRate=60", BRIDGE, SPATIAL_PAWN, &line]);
        assert_eq!((imported.class("Pawn").period, imported.report.len()), (period, 0));
    }
}

#[test]
fn a_prioritizer_takes_its_settings_from_its_config_class() {
    let imported = import(&[
        "[/Script/IrisCore.SphereNetObjectPrioritizerConfig]",
        "InnerRadius=4000\nOuterRadius=25000\nOutsidePriority=0.25",
        "[/Script/Race.FewAtOnce]\nMaxObjectCount=6\nMode=RoundRobin\nOwningConnectionPriority=3",
        "[/Script/Race.Mine]\nOwnerPriorityBoost=5\nInnerRadius=100",
        "[/Script/IrisCore.FieldOfViewNetObjectPrioritizerConfig]",
        "ConeFieldOfViewDegrees=80\nConeLength=9000\nMinConePriority=0.5",
        PRIORITIZERS,
        "+NetObjectPrioritizerDefinitions=(PrioritizerName=Sphere, ClassName=NetObjectCountLimiter, ConfigClassName=/Script/Race.FewAtOnce)",
        "+NetObjectPrioritizerDefinitions=(PrioritizerName=Mine, ClassName=SphereWithOwnerBoostNetObjectPrioritizer, ConfigClassName=Race.Mine)",
        "+NetObjectPrioritizerDefinitions=(PrioritizerName=Ahead, ClassName=FieldOfViewNetObjectPrioritizer)",
        BRIDGE,
        SPATIAL_PAWN,
        "+PrioritizerConfigs=(ClassName=Score, PrioritizerName=Sphere)",
        "+PrioritizerConfigs=(ClassName=Kart, PrioritizerName=Mine)",
        "+PrioritizerConfigs=(ClassName=Shell, PrioritizerName=Ahead)",
    ]);
    let (kind, sphere): (_, SphereSettings) = prioritizer(&imported, "Pawn");
    assert_eq!(
        (&*kind, sphere.inner_radius, sphere.outer_radius, sphere.outside_priority),
        ("Sphere", Some(4000.0), Some(25_000.0), 0.25)
    );
    let (kind, limiter): (_, CountLimiterSettings) = prioritizer(&imported, "Score");
    assert_eq!(
        (&*kind, limiter.count, limiter.order, limiter.owner_priority),
        ("CountLimiter", 6, LimiterOrder::RoundRobin, Some(3.0))
    );
    let (kind, boosted): (_, SphereSettings) = prioritizer(&imported, "Kart");
    assert_eq!(
        (&*kind, boosted.inner_radius, boosted.outer_radius, boosted.owner_boost),
        ("SphereWithOwnerBoost", Some(100.0), Some(25_000.0), Some(5.0))
    );
    let (_, cone): (_, FieldOfViewSettings) = prioritizer(&imported, "Shell");
    assert_eq!(
        (cone.cone_degrees, cone.cone_length, cone.cone_outer_priority),
        (80.0, Some(9000.0), 0.5)
    );
    assert!(!imported.reports("not carried over"));
}

#[test]
fn a_spheres_radii_are_put_in_order() {
    for (lines, radius) in [
        ("InnerRadius=40000", 40_000.0),
        ("OuterRadius=500", 500.0),
        ("InnerRadius=9\nOuterRadius=5", 5.0),
    ] {
        let imported = import(&["[IrisCore.SphereNetObjectPrioritizerConfig]", lines]);
        let (_, sphere): (_, SphereSettings) = prioritizer(&imported, "Actor");
        assert_eq!([sphere.inner_radius, sphere.outer_radius], [Some(radius); 2]);
    }
}

#[test]
fn console_variables_override_the_graphs_section() {
    for game in ["Lyra.", "Shooter"] {
        let imported = import(&[
            &format!(
                "[ConsoleVariables]\n{game}RepGraph.CellSize=4000\n{game}RepGraph.SpatialBiasY=-7"
            ),
            &format!(
                "{game}RepGraph.DynamicActorFrequencyBuckets=5\n{game}RepGraph.DestructInfo.MaxDist=800"
            ),
            "Net.RepGraph.DormantDynamicActorsDestruction=0\nNet.RepGraph.CellSize=1",
            GRAPH,
            "SpatialGridCellSize=9000",
        ]);
        assert_eq!(grid_node(&imported), (Some(4000.0), [0.0, -7.0], 5));
        assert_eq!(imported.config.destruction_distance, Some(800.0));
        assert_eq!(
            imported.listed_under("not carried over"),
            [
                "SpatialGridCellSize=9000",
                "Net.RepGraph.DormantDynamicActorsDestruction=0",
                "Net.RepGraph.CellSize=1"
            ]
        );
    }
    let alone = import(&["[ConsoleVariables]\nLyra.RepGraph.CellSize=4000"]);
    assert_eq!(alone.config.driver, Some(DriverKind::RepGraph));
}

#[test]
fn there_is_a_class_to_start_from() {
    let imported = import(&[GRID, "DefaultCullDistance=8000"]);
    assert_eq!((imported.names(), imported.range("Actor")), (vec!["Actor"], (8000.0, 3)));
}
