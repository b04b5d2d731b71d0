//! From the lines that were read to one config.

use relevancy::iris::{IrisClass, IrisConfig};
use relevancy::{ClassConfig, Config, DriverKind, Relevance};

use super::account::Account;
use super::classes::{Class, Classes, Reach, Spatial};
use super::entry::LineError;
use super::filters::{Filters, GridId};
use super::graph::{self, Graph};
use super::hysteresis::Hysteresis;
use super::ini::Ini;
use super::net_driver::NetDriver;
use super::prioritizer_kinds::Kind;
use super::prioritizers::Prioritizers;
use super::range::Ranges;
use super::reach::Reaches;
use super::report::{Reason, Report};
use super::sections::Sections;
use super::setting::Setting;
use super::system::{NOT_IN_USE, System};
use super::{bridge, layout};

pub(super) struct Import {
    /// It shows no more than the files did.
    pub(super) config: Config,
    pub(super) report: Report,
    /// Whether the files say anything about replication.
    pub(super) has_settings: bool,
}

pub(super) fn convert(ini: &Ini) -> Result<Import, LineError> {
    let mut account = Account::default();
    let sections = Sections::gather(ini, &mut account)?;
    let config = build(&sections, &mut account)?;
    Ok(Import { config, report: account.close(), has_settings: !sections.is_empty() })
}

fn build(sections: &Sections, account: &mut Account) -> Result<Config, LineError> {
    let mut config = Config::default();
    let driver = NetDriver::find(sections);
    let system = System::read(sections, &driver, account)?;
    config.driver =
        Some(if system == System::Graph { DriverKind::RepGraph } else { DriverKind::Iris });
    let tick_rate = driver.tick_rate(account)?;
    config.tick_rate = account.carry_some(tick_rate).unwrap_or(config.tick_rate);
    let budget = driver.budget(config.tick_rate, account)?;
    config.budget = account.carry_some(budget);

    let filters = Filters::read(sections, system, account)?;
    let hysteresis = Hysteresis::read(sections, account)?;
    let prioritizers = Prioritizers::read(sections, account)?;
    let graph = Graph::read(sections, config.tick_rate, account)?;

    let mut classes = Classes::default();
    let default_filter = bridge::read_filters(sections, &filters, &mut classes, account)?;
    bridge::read_prioritizers(sections, &mut classes, account)?;
    bridge::read_periods(sections, config.tick_rate, &mut classes, account)?;
    graph::read_classes(sections, &mut classes, account)?;
    let classes = classes.or_actor();

    let roots = classes.iter().map(|(_, class)| class).filter(|class| class.is_root()).collect();
    let default_grids = default_filter.iter().flat_map(|filter| filter.grids.clone()).collect();
    let has_bridge = bridge::is_configured(sections);
    let mut draft = Draft {
        config,
        iris: IrisConfig::default(),
        reaches: Reaches { system, default_filter: default_filter.as_ref(), roots },
        ranges: Ranges::new(&filters, hysteresis, system, has_bridge, default_grids),
        filters: &filters,
        prioritizers,
        graph,
        account,
    };
    for (name, class) in classes.iter() {
        draft.add_class(name, class);
    }
    Ok(draft.finish())
}

struct Draft<'a> {
    config: Config,
    iris: IrisConfig,
    reaches: Reaches<'a>,
    ranges: Ranges<'a>,
    filters: &'a Filters,
    prioritizers: Prioritizers,
    graph: Graph,
    account: &'a mut Account,
}

impl Draft<'_> {
    fn add_class(&mut self, name: &str, class: &Class) {
        let reach = self.reaches.decide(name, class, self.account);
        let mut iris = IrisClass::default();
        let prioritizer =
            class.prioritizer.as_ref().and_then(|name| self.prioritizers.get(name, self.account));
        iris.prioritizer = self.account.carry_some(prioritizer);
        // Neither Unreal's filters nor its grid node show an object to its owner for being that.
        let mut written = match reach {
            Reach::Manual => ClassConfig::new().relevance(Relevance::Manual).owner_sees(false),
            Reach::OwnerOnly => ClassConfig::new().relevance(Relevance::OwnerOnly),
            Reach::Spatial => self.spatial_class(name, class, &mut iris).owner_sees(false),
            Reach::Always => ClassConfig::new().relevance(Relevance::Always),
        };
        written.period = self.carry_under(System::Iris, class.period.clone());
        written.multicast_opens = self.account.carry_some(class.multicast_opens.clone());
        self.config.classes.insert(name, written);
        if iris != IrisClass::default() {
            self.iris.classes.insert(name, iris);
        }
        self.graph.add_class(name, class, reach, self.account);
    }

    fn spatial_class(&mut self, name: &str, class: &Class, iris: &mut IrisClass) -> ClassConfig {
        let profile = |line: &Spatial| line.profile.as_ref().map(|profile| profile.name());
        if class.spatial.windows(2).any(|pair| profile(&pair[0]) != profile(&pair[1])) {
            let why = format!("{name} has several profiles, and gets the least range and linger");
            for profile in class.spatial.iter().filter_map(|line| line.profile.as_ref()) {
                self.account.remark(profile, Reason::changed(&why));
            }
        }
        let mut lines = class.spatial.clone();
        if lines.is_empty() && !self.reaches.is_claimed(class) {
            // It may have inherited a root's profile, or the default one from a class in between.
            lines.push(Spatial::default());
            lines.extend(self.reaches.roots.iter().flat_map(|root| root.spatial.clone()));
        }
        let range = self.ranges.decide(&lines, self.account);
        if range.grids.iter().any(|&grid| grid != GridId::default()) {
            iris.filters =
                Some(range.grids.iter().map(|&grid| self.filters.grid_name(grid)).collect());
        }
        if iris.prioritizer.is_none() {
            let default = self.account.carry_some(self.prioritizers.spatial_default());
            iris.prioritizer = default.filter(|name| name != Kind::Sphere.name());
        }
        let mut written = ClassConfig::new().relevance(Relevance::Spatial);
        written.mobility = self.account.carry_some(class.mobility.clone());
        written.cull_distance(range.cull_distance).linger(range.linger)
    }

    /// Carries one system's setting to a field that holds under every driver, if that system ran.
    fn carry_under<T: Clone>(&mut self, system: System, setting: Option<Setting<T>>) -> Option<T> {
        let setting = setting?;
        self.account.pass_over(&setting, NOT_IN_USE);
        (self.reaches.system == system).then(|| self.account.carry(&setting))
    }

    fn finish(mut self) -> Config {
        let distance = self.graph.destruction_distance.take();
        self.config.destruction_distance = self.carry_under(System::Graph, distance);
        let Self { mut config, mut iris, ranges, filters, prioritizers, graph, account, .. } = self;
        iris.filters = filters.to_config();
        iris.prioritizers = prioritizers.config;
        iris.hysteresis.throttle = ranges.throttle(account).unwrap_or(1);
        iris.send_threshold = 1.0;
        config.iris = layout::block(&iris);
        config.repgraph = layout::block(&graph.config);
        config
    }
}
