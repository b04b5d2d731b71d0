//! The built-in nodes. They use nothing that a game's own cannot.

mod actor_list;
mod always;
mod buckets;
mod dormancy;
mod for_connection;
mod grid;
mod limiter;
mod spatial_frequency;
mod team;
mod tear_off;

use relevancy_core::Named;
use relevancy_core::driver::Registry;

pub use buckets::{BucketCount, FrequencyBucketsSettings};
pub(crate) use for_connection::{ForConnection, LIST_CALL};
pub use grid::GridSettings;
pub use limiter::FrequencyLimiterSettings;
pub use spatial_frequency::{SpatialFrequencySettings, Zone};
pub(crate) use team::{Team, join_call};
pub(crate) use tear_off::tear_off_call;

use crate::{Node, NodeConfig};

pub(crate) fn built_in() -> Registry<dyn Node> {
    fn add_without_settings<N: Node + Default>(registry: &mut Registry<dyn Node>, kind: &str) {
        registry.add(kind, |settings| {
            settings.expect_none()?;
            Ok(Box::new(N::default()))
        });
    }

    let mut registry = Registry::<dyn Node>::new("node kind");
    add_without_settings::<actor_list::ActorList>(&mut registry, "ActorList");
    add_without_settings::<always::AlwaysRelevant>(&mut registry, "AlwaysRelevant");
    add_without_settings::<ForConnection>(&mut registry, "AlwaysRelevantForConnection");
    add_without_settings::<Team>(&mut registry, "Team");
    add_without_settings::<dormancy::Dormancy>(&mut registry, "Dormancy");
    add_without_settings::<tear_off::TearOffForConnection>(&mut registry, "TearOffForConnection");
    registry
        .add("GridSpatialization2D", |settings| Ok(Box::new(grid::Grid::new(settings.parse()?)?)));
    registry.add("FrequencyBuckets", |settings| {
        Ok(Box::new(buckets::Buckets::new(settings.parse()?)?))
    });
    registry.add("FrequencyLimiter", |settings| {
        Ok(Box::new(limiter::Limiter::new(settings.parse()?)?))
    });
    registry.add("DynamicSpatialFrequency", |settings| {
        Ok(Box::new(spatial_frequency::SpatialFrequency::new(settings)?))
    });
    registry
}

/// The graph of a config that has none. It holds nothing back.
pub(crate) fn default_graph() -> Named<NodeConfig> {
    let one_bucket = NodeConfig::new("FrequencyBuckets")
        .settings(&FrequencyBucketsSettings { buckets: 1, ..Default::default() });
    Named::from_iter([
        ("grid", NodeConfig::new("GridSpatialization2D").child("dynamic", one_bucket)),
        ("always", NodeConfig::new("AlwaysRelevant")),
        ("owner", NodeConfig::new("AlwaysRelevantForConnection")),
    ])
}
