//! A random config and link. Worlds are small and cramped, so that rules collide.

use fastrand::Rng;
use relevancy::{
    ClassConfig, Config, Delivery, Dormancy, Mobility, OnLeave, Relevance, Section, UpAxis,
};
use relevancy_sim::harness::Link;

/// Pacing, which never changes scope, so the model need not know of it.
const PACED_IRIS: &str = r#"(send_threshold: 1, classes: {
    "C0": (prioritizer: "FieldOfView"), "C1": (prioritizer: "SphereWithOwnerBoost"), "C3": (prioritizer: "CountLimiter"),
})"#;
const PACED_GRAPH: &str = r#"(
    nodes: {
        "grid": (kind: "GridSpatialization2D", settings: (cell_size: 70, bias: (13, -7)), children: {
            "buckets": (kind: "FrequencyBuckets", children: {"zones": (kind: "DynamicSpatialFrequency")}),
            "still": (kind: "Dormancy"),
        }),
        "always": (kind: "AlwaysRelevant", children: {"limiter": (kind: "FrequencyLimiter")}),
        "owner": (kind: "AlwaysRelevantForConnection"),
    },
    classes: {"C0": (fast_shared: true), "C3": (fast_shared: true, bias: -1)},
    fast_shared: (budget: 20),
)"#;

pub(crate) fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

pub(crate) fn config(rng: &mut Rng) -> Config {
    use Relevance::*;
    let mut config = Config::default();
    config.delivery =
        pick(rng, &[Delivery::Acked, Delivery::Acked, Delivery::Reliable, Delivery::Off]);
    config.up_axis = pick(rng, &[UpAxis::Z, UpAxis::Y]);
    config.budget = pick(rng, &[None, Some(40), Some(150), Some(1000)]);
    config.ack_timeout = pick(rng, &[14, 30]);
    config.destruction_distance = pick(rng, &[Some(0.0), Some(200.0), Some(f32::INFINITY)]);
    config.units_per_meter = 1.0;
    config.cull = rng.u8(..20) != 0;
    config.limits.unacked_despawns = pick(rng, &[3, 16384]);
    (config.limits.nesting, config.limits.connections, config.limits.views) = (3, 7, 3);
    (config.limits.objects, config.limits.groups) = (pick(rng, &[12, 40, 150]), 6);
    for (at, relevance) in
        [Spatial, Spatial, Spatial, Always, OwnerOnly, Manual].into_iter().enumerate()
    {
        let mut class = ClassConfig::new()
            .relevance(relevance)
            .cull_distance(pick(rng, &[60.0, 100.0, 100.0, 250.0]))
            .leave_margin(pick(rng, &[0.0, 0.0, 30.0]))
            .linger(pick(rng, &[0, 1, 4]))
            .period(pick(rng, &[1, 1, 3]))
            .priority(pick(rng, &[1.0, 1.0, 1.0, 1.0, 0.5, 4.0, 0.0]))
            .mobility(pick(rng, &[Mobility::Static, Mobility::Dynamic, Mobility::Dormancy]))
            .dormancy(pick(
                rng,
                &[Dormancy::Awake, Dormancy::Awake, Dormancy::Dormant, Dormancy::Never],
            ))
            .on_leave(pick(
                rng,
                &[OnLeave::Despawn, OnLeave::Despawn, OnLeave::Keep, OnLeave::KeepIfDormant],
            ))
            .owner_sees(rng.u8(..4) != 0)
            .multicast_opens(rng.bool());
        class.keep_for = pick(rng, &[None, None, Some(0), Some(5)]);
        config.classes.insert(format!("C{at}"), class);
    }
    if rng.bool() {
        (config.iris, config.repgraph) =
            (Section::from_ron(PACED_IRIS), Section::from_ron(PACED_GRAPH));
    }
    config
}

pub(crate) fn link(rng: &mut Rng) -> Link {
    Link::new(rng.u64(..))
        .loss(pick(rng, &[0.0, 0.1, 0.5]))
        .delay(0, pick(rng, &[0, 2, 5]))
        .duplicates(0.1)
        .packet_bytes(pick(rng, &[70, 1200]))
        .skips(pick(rng, &[0.0, 0.0, 0.1]))
}
