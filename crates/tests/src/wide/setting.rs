//! The config of a wide game.

use fastrand::Rng;
use relevancy::{BudgetControl, Config, Delivery, Occluded, Occlusion, Section, Tier};

use crate::choose::Choose;
use crate::setting;

const READY_CONFIGS: [&str; 4] = [
    include_str!("../../../../configs/arena-shooter.ron"),
    include_str!("../../../../configs/battle-royale.ron"),
    include_str!("../../../../configs/co-op.ron"),
    include_str!("../../../../configs/mmo.ron"),
];

/// The nodes that no class is routed to, for the calls of `RepGraphControl`. The model knows each
/// by its name.
const SPARE_NODES: &str = r#"
    "teams": (kind: "Team", children: {"slowly": (kind: "FrequencyBuckets", settings: (buckets: 2))}),
    "squads": (kind: "Team", children: {"squad grid": (kind: "GridSpatialization2D")}),
    "friend grid": (kind: "GridSpatialization2D", children: {
        "close friends": (kind: "AlwaysRelevantForConnection"),
    }),
    "sleepy": (kind: "Dormancy", children: {"waking grid": (kind: "GridSpatialization2D")}),
    "levels": (kind: "ActorList"),
    "torn": (kind: "TearOffForConnection"),
"#;
const PLAIN_NODES: &str = r#"
    "grid": (kind: "GridSpatialization2D"),
    "always": (kind: "AlwaysRelevant"),
    "owner": (kind: "AlwaysRelevantForConnection"),
"#;
const PACED_NODES: &str = r#"
    "grid": (kind: "GridSpatialization2D", settings: (cell_size: 70, bias: (13, -7)), children: {
        "buckets": (kind: "FrequencyBuckets", children: {"zones": (kind: "DynamicSpatialFrequency")}),
        "still": (kind: "Dormancy"),
    }),
    "always": (kind: "AlwaysRelevant", children: {"limiter": (kind: "FrequencyLimiter", settings: (count: 8))}),
    "owner": (kind: "AlwaysRelevantForConnection"),
"#;
/// Each path has one pacing node.
const SINGLY_PACED_NODES: &str = r#"
    "grid": (kind: "GridSpatialization2D", children: {
        "buckets": (kind: "FrequencyBuckets", settings: (
            buckets: 2, thresholds: [(4, 3), (9, 4)], count: Gathered, fast_shared_every: 2,
        )),
        "zones": (kind: "DynamicSpatialFrequency"),
    }),
    "always": (kind: "AlwaysRelevant", children: {"limiter": (kind: "FrequencyLimiter", settings: (count: 1))}),
    "owner": (kind: "AlwaysRelevantForConnection"),
"#;
const GRAPH_CLASSES: &str = r#"
    classes: {"C0": (fast_shared: true), "C1": (fast_shared: true), "C3": (fast_shared: true, bias: -1)},
    fast_shared: (budget: 40),
"#;

/// A second `Connection` filter, for the calls of `IrisControl`.
const SPARE_FILTERS: &str = r#"filters: {"Guests": (kind: "Connection")},"#;
const IRIS_PACING: &str = r#"
    send_threshold: 1,
    prioritizers: {"CountLimiter": (kind: "CountLimiter", settings: (count: 8))},
    classes: {
        "C0": (prioritizer: "FieldOfView"),
        "C1": (prioritizer: "SphereWithOwnerBoost"),
        "C3": (prioritizer: "CountLimiter"),
    },
"#;
const IRIS_TURNS: &str = r#"
    prioritizers: {
        "CountLimiter": (kind: "CountLimiter", settings: (count: 3, order: RoundRobin, owner_priority: 3)),
        "Patient": (kind: "CountLimiter", settings: (count: 8, order: LongestWaiting)),
    },
    classes: {"C0": (prioritizer: "Patient"), "C3": (prioritizer: "CountLimiter")},
"#;

/// A file from `configs/`, with the limits of a cramped world.
pub(super) fn ready_config(rng: &mut Rng) -> Config {
    let mut config = Config::from_ron(rng.pick(&READY_CONFIGS)).unwrap();
    setting::set_small_limits(&mut config, rng);
    config
}

/// A random config for a cramped world, with every built-in filter and node.
pub(super) fn random_config(rng: &mut Rng) -> Config {
    let mut config = setting::random_config(rng);
    // Sending is what wide games add, so few of them go without.
    if config.delivery == Delivery::Off && !rng.one_in(4) {
        config.delivery = Delivery::Reliable;
    }
    let (pacing, nodes) = rng.pick(&[
        ("", PLAIN_NODES),
        (IRIS_PACING, PACED_NODES),
        (IRIS_TURNS, SINGLY_PACED_NODES),
    ]);
    config.iris = Section::from_ron(&format!("({SPARE_FILTERS} {pacing})"));
    config.repgraph =
        Section::from_ron(&format!("(nodes: {{{nodes} {SPARE_NODES}}}, {GRAPH_CLASSES})"));
    config
}

/// Makes a config fit for a large world.
pub(super) fn enlarge(config: &mut Config, rng: &mut Rng) {
    config.limits.objects = 6000;
    config.limits.connections = 128;
    config.limits.groups = 16;
    config.budget = config.budget.map(|bytes| bytes.max(rng.pick(&[300, 2000])));
    // Without culling every pair is in scope, which is slow and leaves the grid untested.
    config.cull = true;
    // A game ends by waiting this long. It still exceeds the slowest link's round trip.
    config.ack_timeout = 12;
}

/// Gives the classes of a config sizes, tiers and the other settings that are off by default.
pub(super) fn enrich(config: &mut Config, rng: &mut Rng) {
    let meter = config.units_per_meter;
    let names = Vec::from_iter(config.classes.names().map(str::to_owned));
    for (number, name) in names.iter().enumerate() {
        let class = config.classes.get_mut(name).unwrap();
        class.radius = Some(rng.pick(&[0.0, 0.0, 0.5, 20.0, 130.0]) * meter);
        class.ignore_height = Some(rng.one_in(4));
        class.ignore_view_scale = Some(rng.one_in(4));
        class.own_range = Some(rng.one_in(3));
        class.reveals_carrier = Some(rng.bool());
        class.linger_updates = Some(!rng.one_in(3));
        class.keep_when_forbidden = Some(rng.bool());
        class.cap_weight = Some(rng.pick(&[1.0, 1.0, 0.5, 4.0, f32::INFINITY]));
        let count = rng.usize(usize::from(number == 0)..=3);
        let tiers = [20.0, 50.0, 90.0]
            .map(|meters| Tier::beyond(meters * meter).period(rng.pick(&[1, 1, 3])));
        class.tiers = Some(tiers[..count].to_vec());
    }
    config.budget_control = rng.one_in(3).then(|| BudgetControl::new(60, 900));
}

/// Gives most classes of a config a body that walls hide.
pub(super) fn occlude(config: &mut Config, rng: &mut Rng) {
    let meter = config.units_per_meter;
    // The game's steps are longer than most of these allow for, which must not matter.
    let mut speed = || rng.pick(&[0.0, 6.0, 400.0]) * meter;
    config.occlusion = Some(Occlusion::new(speed(), speed()));
    let names = Vec::from_iter(config.classes.names().map(str::to_owned));
    for name in names {
        let [radius, above, speed] = [0.4, 1.8, rng.pick(&[0.0, 6.0, 400.0])].map(|it| it * meter);
        let body = Occluded::new(radius, 0.0, above, speed, speed);
        config.classes.get_mut(&name).unwrap().occluded = (!rng.one_in(3)).then_some(body);
    }
}
