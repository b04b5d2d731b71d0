//! From the settings that were read to one config.

use relevancy::iris::{ComponentConfig, GridSettings, IrisClass, IrisConfig};
use relevancy::repgraph::RepGraphClass;
use relevancy::{ClassConfig, Config, DriverKind, Mobility, Relevance};

use super::bridge::Bridge;
use super::classes::{Class, Classes, Reach, System};
use super::entry::Remark;
use super::graph::Graph;
use super::ini::{Ini, NET_DRIVER_SECTION};
use super::layout;
use super::range::{CULL_DISTANCE, Ranges};
use super::report::Report;

/// The ticks for which Unreal's graph keeps an actor that is no longer gathered.
const CHANNEL_TIMEOUT: u32 = 4;

/// The config that shows no more than the files did, and what it leaves out.
pub(super) fn convert(mut ini: Ini) -> Result<(Config, Vec<Remark>), Remark> {
    let mut config = Config::default();
    let mut classes = Classes::default();
    let mut report = Report::default();
    let mut driver = ini.take(NET_DRIVER_SECTION);
    config.tick_rate =
        report.length(driver.take("NetServerMaxTickRate"))?.unwrap_or(config.tick_rate);
    let graph_class = driver.take("ReplicationDriverClassName");
    let names_graph = graph_class.is_some_and(|class| !matches!(&*class.name(), "" | "none"));
    report.add_unread(driver.into_rest());

    let bridge = Bridge::read(&mut ini, &mut classes, &mut report)?;
    let ranges = Ranges::read(&mut ini, &mut report)?;
    let graph = Graph::read(&mut ini, config.tick_rate, &mut classes, &mut report)?;
    for entry in &ini.replaced {
        report.add(entry, "a later line replaces it: start that one with `+` to keep both");
    }
    report.add_unread(ini.into_rest());

    let is_implied = names_graph || (graph.is_configured && !bridge.is_configured);
    let uses_graph = graph.is_disabled.map_or(is_implied, |disabled| !disabled);
    let system = if uses_graph { System::Graph } else { System::Iris };
    let iris = IrisConfig::default();
    let mut draft =
        Draft { config, iris, system, bridge, ranges, graph, report, may_throttle: true };
    for (name, class) in classes.iter() {
        draft.add_class(name, class);
    }
    Ok(draft.finish())
}

struct Draft {
    config: Config,
    iris: IrisConfig,
    system: System,
    bridge: Bridge,
    ranges: Ranges,
    graph: Graph,
    report: Report,
    /// Whether the throttle can be carried over. Unreal throttles only its hysteresis. Here the
    /// grid's frames are part of the linger too, so a class without hysteresis would stay longer.
    may_throttle: bool,
}

impl Draft {
    fn add_class(&mut self, name: &str, class: &Class) {
        let default_reach =
            if self.system == System::Iris { self.bridge.default_reach } else { Reach::Spatial };
        let reach = class.reach(self.system, default_reach, &mut self.report);
        let mut written = match reach {
            Reach::Manual => ClassConfig::new().relevance(Relevance::Manual).owner_sees(false),
            Reach::Spatial => self.spatial_class(name, class),
            Reach::Always => ClassConfig::new().relevance(Relevance::Always),
        };
        written.multicast_opens = class.multicast_opens;
        self.config.classes.insert(name, written);

        let default = self.bridge.default_prioritizer.filter(|_| reach == Reach::Spatial);
        if let Some(prioritizer) = class.prioritizer.or(default) {
            let mut settings = IrisClass::default();
            settings.prioritizer = Some(prioritizer.to_owned());
            self.iris.classes.insert(name, settings);
        }
    }

    fn spatial_class(&mut self, name: &str, class: &Class) -> ClassConfig {
        let mut range = self.ranges.of(class.profile.as_ref(), &mut self.report);
        self.may_throttle &= range.has_hysteresis || range.linger == 0;
        if self.system == System::Graph && !self.bridge.is_configured {
            range.linger = CHANNEL_TIMEOUT;
        }
        if self.system == System::Graph
            && (range.cull_distance > CULL_DISTANCE || range.linger > CHANNEL_TIMEOUT)
        {
            self.report.add(&class.mention, "the graph did not use Iris's longer range or linger");
            range.cull_distance = range.cull_distance.min(CULL_DISTANCE);
            range.linger = range.linger.min(CHANNEL_TIMEOUT);
        }
        if self.graph.has_fast_path && class.mobility == Some(Mobility::Dynamic) {
            let mut settings = RepGraphClass::default();
            settings.fast_shared = Some(true);
            self.graph.config.classes.insert(name, settings);
        }
        let mut written = ClassConfig::new().relevance(Relevance::Spatial);
        written.mobility = class.mobility;
        written.cull_distance(range.cull_distance).linger(range.linger)
    }

    fn finish(self) -> (Config, Vec<Remark>) {
        let Self { mut config, mut iris, ranges, graph, mut report, .. } = self;
        let any_spatial = config.classes.iter().any(|(_, class)| class.cull_distance.is_some());
        for entry in
            ranges.class_defaults.iter().filter(|_| !any_spatial).chain(ranges.unused_profiles())
        {
            report.add(entry, "no Spatial class in the files uses it");
        }
        match &ranges.throttle {
            Some((throttle, _)) if self.may_throttle || *throttle == 1 => {
                iris.hysteresis.throttle = *throttle
            }
            Some((_, entry)) => {
                report.add(entry, "it would keep classes without hysteresis longer")
            }
            None => {}
        }
        if ranges.grid != GridSettings::default() {
            let mut grid = ComponentConfig::default();
            grid.kind = "Grid".to_owned();
            grid.settings = layout::inline(&ranges.grid);
            iris.filters.insert("Grid", grid);
        }
        iris.send_threshold = 1.0;
        config.driver = Some(if self.system == System::Graph {
            DriverKind::RepGraph
        } else {
            DriverKind::Iris
        });
        config.destruction_distance = graph.destruction_distance;
        config.iris = layout::block(&iris);
        config.repgraph = layout::block(&graph.config);
        (config, report.finish())
    }
}
