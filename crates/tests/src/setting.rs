//! A random config for a small and cramped world, in which rules collide.
//!
//! Every pinned hash depends on the order of the random choices here.

use fastrand::Rng;
use relevancy::{ClassConfig, Config, Delivery, Dormancy, Mobility, OnLeave, Relevance, UpAxis};

use crate::choose::Choose;

/// The relevance of the classes `C0` to `C5`.
const RELEVANCES: [Relevance; 6] = [
    Relevance::Spatial,
    Relevance::Spatial,
    Relevance::Spatial,
    Relevance::Always,
    Relevance::OwnerOnly,
    Relevance::Manual,
];

/// A config in metres, with no section for any driver.
pub(crate) fn random_config(rng: &mut Rng) -> Config {
    let mut config = Config::default();
    config.delivery =
        rng.pick(&[Delivery::Acked, Delivery::Acked, Delivery::Reliable, Delivery::Off]);
    config.up_axis = rng.pick(&[UpAxis::Z, UpAxis::Y]);
    config.budget = rng.pick(&[None, Some(40), Some(150), Some(1000)]);
    config.ack_timeout = rng.pick(&[14, 30]);
    config.destruction_distance = rng.pick(&[Some(0.0), Some(200.0), Some(f32::INFINITY)]);
    config.units_per_meter = 1.0;
    config.cull = rng.u8(..20) != 0;
    config.limits.unacked_despawns = rng.pick(&[3, 16384]);
    set_small_limits(&mut config, rng);
    for (number, relevance) in RELEVANCES.into_iter().enumerate() {
        config.classes.insert(format!("C{number}"), random_class(relevance, rng));
    }
    config
}

/// Sets limits that a short game runs into.
pub(crate) fn set_small_limits(config: &mut Config, rng: &mut Rng) {
    config.limits.objects = rng.pick(&[12, 40, 150]);
    config.limits.connections = 7;
    config.limits.groups = 6;
    config.limits.nesting = 3;
    config.limits.views = 3;
}

fn random_class(relevance: Relevance, rng: &mut Rng) -> ClassConfig {
    let dormancies = [Dormancy::Awake, Dormancy::Awake, Dormancy::Dormant, Dormancy::Never];
    let fates = [OnLeave::Despawn, OnLeave::Despawn, OnLeave::Keep, OnLeave::KeepIfDormant];
    let mut class = ClassConfig::new()
        .relevance(relevance)
        .cull_distance(rng.pick(&[60.0, 100.0, 100.0, 250.0]))
        .leave_margin(rng.pick(&[0.0, 0.0, 30.0]))
        .linger(rng.pick(&[0, 1, 4]))
        .period(rng.pick(&[1, 1, 3]))
        .priority(rng.pick(&[1.0, 1.0, 1.0, 1.0, 0.5, 4.0, 0.0]))
        .mobility(rng.pick(&[Mobility::Static, Mobility::Dynamic, Mobility::Dormancy]))
        .dormancy(rng.pick(&dormancies))
        .on_leave(rng.pick(&fates))
        .owner_sees(rng.u8(..4) != 0)
        .multicast_opens(rng.bool());
    class.keep_for = rng.pick(&[None, None, Some(0), Some(5)]);
    class
}
