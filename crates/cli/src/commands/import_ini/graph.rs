//! The settings of a replication graph.

use relevancy::Mobility;
use relevancy::repgraph::{FrequencyBucketsSettings, GridSettings, NodeConfig, RepGraphConfig};

use super::classes::{Claim, Classes, Reach};
use super::entry::{Entry, Remark, Table};
use super::ini::{GRAPH_SECTION, Ini};
use super::layout;
use super::report::{Report, required};

pub(super) struct Graph {
    /// Whether the files have any of these settings.
    pub(super) is_configured: bool,
    pub(super) is_disabled: Option<bool>,
    pub(super) has_fast_path: bool,
    pub(super) destruction_distance: Option<f32>,
    pub(super) config: RepGraphConfig,
}

impl Graph {
    pub(super) fn read(
        ini: &mut Ini,
        tick_rate: f32,
        classes: &mut Classes,
        report: &mut Report,
    ) -> Result<Self, Remark> {
        let mut section = ini.take(GRAPH_SECTION);
        let mut graph = Self {
            is_configured: !section.is_empty(),
            is_disabled: section.take_flag("bDisableReplicationGraph")?,
            has_fast_path: section.take_flag("bEnableFastSharedPath")? == Some(true),
            destruction_distance: report
                .number(section.take("DestructionInfoMaxDist"), 0.0..=1e15)?,
            config: read_nodes(&mut section, report)?,
        };
        let fast = &mut graph.config.fast_shared;
        let kilobytes = report.number(section.take("TargetKBytesSecFastSharedPath"), 0.0..=1e6)?;
        fast.budget = kilobytes.map_or(fast.budget, |rate| (rate * 1024.0 / tick_rate) as u32);
        let share = report.number(section.take("FastSharedPathCullDistPct"), 0.0..=1.0)?;
        fast.distance_share = share.unwrap_or(fast.distance_share);

        let list = section.take_all("ClassSettings");
        report.each_struct(list, |entry, fields, report| {
            read_class(entry, fields, classes, report)
        })?;
        report.add_unread(section.into_rest());
        Ok(graph)
    }
}

fn read_nodes(section: &mut Table, report: &mut Report) -> Result<RepGraphConfig, Remark> {
    let mut grid = GridSettings::default();
    let mut pace = FrequencyBucketsSettings::default();
    grid.cell_size = report.length(section.take("SpatialGridCellSize"))?;
    for (bias, key) in grid.bias.iter_mut().zip(["SpatialBiasX", "SpatialBiasY"]) {
        *bias = report.number(section.take(key), -1e12..=1e12)?.unwrap_or(0.0);
    }
    let buckets = report.count(section.take("DynamicActorFrequencyBuckets"), 1..=u16::MAX)?;
    pace.buckets = buckets.unwrap_or(pace.buckets);

    let mut grid_node = NodeConfig::new("GridSpatialization2D");
    grid_node.settings = layout::inline(&grid);
    let mut buckets_node = NodeConfig::new("FrequencyBuckets");
    buckets_node.settings = layout::inline(&pace);
    let mut config = RepGraphConfig::default();
    config.nodes.insert("grid", grid_node.child("dynamic", buckets_node));
    config.nodes.insert("always", NodeConfig::new("AlwaysRelevant"));
    config.nodes.insert("owner", NodeConfig::new("AlwaysRelevantForConnection"));
    Ok(config)
}

fn read_class(
    entry: &Entry,
    fields: &mut Table,
    classes: &mut Classes,
    report: &mut Report,
) -> Result<(), Remark> {
    let class = classes.named_by(&required(entry, fields, "ActorClass")?);
    let opens = fields.take_flag("bRPC_Multicast_OpenChannelForClass")?;
    if fields.take_flag("bAddToRPC_Multicast_OpenChannelForClassMap")? == Some(true) {
        class.multicast_opens = opens;
    }
    let mapping = fields.take("ClassNodeMapping").map(|mapping| mapping.name()).unwrap_or_default();
    if fields.take_flag("bAddClassRepInfoToMap")? == Some(false) {
        return Ok(());
    }
    let (reach, mobility) = match mapping.trim_start_matches("eclassrepnodemapping::") {
        "relevantallconnections" => (Reach::Always, None),
        "spatialize_static" => (Reach::Spatial, Some(Mobility::Static)),
        "spatialize_dynamic" => (Reach::Spatial, Some(Mobility::Dynamic)),
        "spatialize_dormancy" => (Reach::Spatial, Some(Mobility::Dormancy)),
        _ => {
            report.add(entry, "the class is Manual: show it with groups or dependencies");
            (Reach::Manual, None)
        }
    };
    class.mobility = mobility;
    class.claims.push(Claim { reach, by_graph: true, entry: entry.clone() });
    Ok(())
}
