//! The settings of a replication graph like Lyra's, from its section and its console variables.

use std::ops::RangeInclusive;

use relevancy::Mobility;
use relevancy::repgraph::{
    FrequencyBucketsSettings, GridSettings, NodeConfig, RepGraphClass, RepGraphConfig,
};

use super::account::Account;
use super::classes::{Claim, Class, Classes, Reach};
use super::entry::{Entry, LineError, Table};
use super::layout;
use super::sections::{CONSOLE_VARIABLES, GRAPH, Sections};
use super::setting::{Setting, flag};

const LIMITER_NODE: &str = "player_states";

pub(super) fn is_configured(sections: &Sections) -> bool {
    let mut variables = sections.get(CONSOLE_VARIABLES).entries();
    !sections.get(GRAPH).is_empty() || variables.any(|entry| variable_name(entry).is_some())
}

/// `cellsize`, from `Lyra.RepGraph.CellSize` or the same under another game's name. Those under
/// `Net.RepGraph` are the engine's, and mean other things.
fn variable_name(entry: &Entry) -> Option<String> {
    let key = entry.key.to_lowercase();
    let (game, name) = key.split_once("repgraph.")?;
    (game != "net.").then(|| name.to_owned())
}

struct Reader<'a, 'b> {
    sections: &'a Sections,
    account: &'b mut Account,
}

impl<'a> Reader<'a, '_> {
    /// A setting, or the console variable that overrides it.
    fn get(&mut self, key: &str, variable: &str) -> Option<&'a Entry> {
        let is_named = |entry: &&Entry| {
            variable_name(entry).is_some_and(|name| name.eq_ignore_ascii_case(variable))
        };
        let mut variables: Vec<_> =
            self.sections.get(CONSOLE_VARIABLES).entries().filter(is_named).collect();
        variables.sort_by_key(|entry| &entry.location);
        let rising = self.sections.get(GRAPH).get(key).into_iter().chain(variables).collect();
        self.account.highest(rising, "a console variable overrides each of these")
    }

    /// A number whose console variable has the same name.
    fn carry_number(
        &mut self,
        key: &str,
        range: RangeInclusive<f32>,
    ) -> Result<Option<f32>, LineError> {
        let entry = self.get(key, key);
        let number = self.account.number(entry, range)?;
        Ok(self.account.carry_some(number))
    }

    fn carry_nodes(&mut self) -> Result<RepGraphConfig, LineError> {
        let mut grid = GridSettings::default();
        let cell_size = self.get("SpatialGridCellSize", "CellSize");
        let cell_size = self.account.positive(cell_size)?;
        grid.cell_size = self.account.carry_some(cell_size);
        for (bias, key) in grid.bias.iter_mut().zip(["SpatialBiasX", "SpatialBiasY"]) {
            *bias = self.carry_number(key, -1e12..=1e12)?.unwrap_or(0.0);
        }
        let mut pace = FrequencyBucketsSettings::default();
        let buckets = self.carry_number("DynamicActorFrequencyBuckets", 1.0..=65_535.0)?;
        pace.buckets = buckets.map_or(pace.buckets, |buckets| buckets as u32);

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
}

pub(super) struct Graph {
    has_fast_path: Option<Setting<bool>>,
    pub(super) destruction_distance: Option<Setting<f32>>,
    pub(super) config: RepGraphConfig,
}

impl Graph {
    pub(super) fn read(
        sections: &Sections,
        tick_rate: f32,
        account: &mut Account,
    ) -> Result<Self, LineError> {
        let mut reader = Reader { sections, account };
        let mut config = reader.carry_nodes()?;
        let fast = &mut config.fast_shared;
        let kilobytes = reader.carry_number("TargetKBytesSecFastSharedPath", 0.0..=1e6)?;
        fast.budget = kilobytes.map_or(fast.budget, |rate| (rate * 1024.0 / tick_rate) as u32);
        let share = reader.carry_number("FastSharedPathCullDistPct", 0.0..=1.0)?;
        fast.distance_share = share.unwrap_or(fast.distance_share);

        let has_fast_path = flag(reader.get("bEnableFastSharedPath", "EnableFastSharedPath"))?;
        let rebuilds = reader.get("bDisableSpatialRebuilds", "DisableSpatialRebuilds");
        let distance = reader.get("DestructionInfoMaxDist", "DestructInfo.MaxDist");
        let destruction_distance = account.number(distance, 0.0..=1e15)?;
        if let Some(fast_path) = &has_fast_path {
            account.pass_over(
                fast_path,
                "no class in the files is Spatialize_Dynamic: set `fast_shared` on yours",
            );
        }
        if let Some(rebuilds) = rebuilds {
            account.unless_carried(rebuilds, "the grid here is never rebuilt");
        }
        if let Some(dormant) =
            sections.get(CONSOLE_VARIABLES).get("Net.RepGraph.DormantDynamicActorsDestruction")
        {
            let why = "a dormant object that is left behind is despawned here, unless its class has `on_leave: KeepIfDormant`";
            account.unless_carried(dormant, why);
        }
        Ok(Self { has_fast_path, destruction_distance, config })
    }

    /// Gives a class its place in the graph, once it is known who sees it.
    pub(super) fn add_class(
        &mut self,
        name: &str,
        class: &Class,
        reach: Reach,
        account: &mut Account,
    ) {
        let mut settings = RepGraphClass::default();
        let is_dynamic = class.mobility.as_ref().map(Setting::peek) == Some(&Mobility::Dynamic);
        if reach == Reach::Always && class.is_limited {
            self.config.nodes.insert(LIMITER_NODE, NodeConfig::new("FrequencyLimiter"));
            settings.route = Some(vec![LIMITER_NODE.to_owned()]);
        } else if reach == Reach::Spatial && is_dynamic {
            settings.fast_shared = account.carry_some(self.has_fast_path.clone()).filter(|&on| on);
        }
        if settings != RepGraphClass::default() {
            self.config.classes.insert(name, settings);
        }
    }
}

pub(super) fn read_classes(
    sections: &Sections,
    classes: &mut Classes,
    account: &mut Account,
) -> Result<(), LineError> {
    for line in sections.get(GRAPH).list("ClassSettings") {
        let fields = line.fields()?;
        let class = classes.named_by(line.required(&fields, "ActorClass")?, account);
        let opens = flag(fields.get("bRPC_Multicast_OpenChannelForClass"))?;
        let is_listed = flag(fields.get("bAddToRPC_Multicast_OpenChannelForClassMap"))?;
        if let Some((opens, is_listed)) = opens.zip(is_listed.filter(|is_listed| *is_listed.peek()))
        {
            account.replace(&mut class.multicast_opens, opens.because(is_listed.sources()));
        }
        read_mapping(&fields, class, account)?;
    }
    Ok(())
}

fn read_mapping(fields: &Table, class: &mut Class, account: &mut Account) -> Result<(), LineError> {
    let mapping = fields.get("ClassNodeMapping");
    if account.carry_some(flag(fields.get("bAddClassRepInfoToMap"))?) == Some(false) {
        if let Some(mapping) = mapping {
            account.unless_carried(mapping, "their lines have bAddClassRepInfoToMap=False");
        }
        return Ok(());
    }
    let name = mapping.map_or("notrouted".to_owned(), Entry::name);
    let (reach, mobility) = match name.trim_start_matches("eclassrepnodemapping::") {
        "relevantallconnections" => (Reach::Always, None),
        "spatialize_static" => (Reach::Spatial, Some(Mobility::Static)),
        "spatialize_dynamic" => (Reach::Spatial, Some(Mobility::Dynamic)),
        "spatialize_dormancy" => (Reach::Spatial, Some(Mobility::Dormancy)),
        // These two are not routed because nodes of their own gather them.
        "notrouted" if class.is_player_controller() => (Reach::OwnerOnly, None),
        "notrouted" if class.is_player_state() => {
            class.is_limited = true;
            (Reach::Always, None)
        }
        _ => (Reach::Manual, None),
    };
    if let Some(mobility) = mobility {
        account.replace(&mut class.mobility, Setting::assumed(mobility).because(mapping));
    }
    class.claims.push(Claim { reach: Setting::assumed(reach).because(mapping), by_graph: true });
    Ok(())
}
