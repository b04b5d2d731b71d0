mod properties;
mod report;
mod scopes;
mod settings;
mod syntax;

use relevancy::iris::IrisConfig;
use relevancy::repgraph::RepGraphConfig;
use relevancy::{Class, Config, DriverKind, Replicator};

use super::convert::convert;
use super::ini::Ini;

const SAMPLE: &str = include_str!("../sample.ini");
const BRIDGE: &str = "[/Script/IrisCore.ObjectReplicationBridgeConfig]";
const FILTERS: &str = "[/Script/IrisCore.NetObjectFilterDefinitions]";
const PRIORITIZERS: &str = "[/Script/IrisCore.NetObjectPrioritizerDefinitions]";
const GRID: &str = "[/Script/IrisCore.NetObjectGridFilterConfig]";
const HYSTERESIS: &str = "[/Script/IrisCore.ReplicationFilteringConfig]";
const GRAPH: &str = "[/Script/Shooter.ShooterReplicationGraphSettings]";
const IP_DRIVER: &str = "[/Script/OnlineSubsystemUtils.IpNetDriver]";
const SPATIAL_PAWN: &str = "+FilterConfigs=(ClassName=Pawn, DynamicFilterName=Spatial)";
const DRIVERS: [DriverKind; 3] = [DriverKind::Iris, DriverKind::RepGraph, DriverKind::Legacy];

#[derive(Debug)]
struct Import {
    config: Config,
    report: Vec<String>,
}

/// Imports files, without loading the result.
fn convert_only(files: &[&[u8]]) -> Result<Import, String> {
    let mut ini = Ini::default();
    for (number, file) in (1..).zip(files) {
        ini.read(&format!("{number}.ini"), *file).map_err(|error| error.to_string())?;
    }
    let converted = convert(&ini).map_err(|error| error.to_string())?;
    Ok(Import { config: converted.config, report: converted.report.lines() })
}

/// Imports files, and checks that the text which results has a class and loads under every driver.
fn try_import(files: &[&[u8]]) -> Result<Import, String> {
    let mut import = convert_only(files)?;
    import.config = Config::from_ron(&import.config.to_ron()).unwrap();
    assert!(!import.config.classes.is_empty());
    for driver in DRIVERS {
        import.replicator(driver);
    }
    Ok(import)
}

fn import(lines: &[&str]) -> Import {
    try_import(&[lines.join("\n").as_bytes()]).unwrap()
}

impl Import {
    fn classes(&self) -> Vec<Class> {
        let net = Replicator::new(&self.config).unwrap();
        net.world().classes().map(|(_, class)| class.clone()).collect()
    }

    fn class(&self, name: &str) -> Class {
        self.classes().into_iter().find(|class| class.name == name).unwrap()
    }

    fn range(&self, name: &str) -> (f32, u32) {
        (self.class(name).cull_distance, self.class(name).linger)
    }

    fn names(&self) -> Vec<&str> {
        self.config.classes.names().collect()
    }

    fn iris(&self) -> IrisConfig {
        self.config.iris.parse().unwrap()
    }

    fn graph(&self) -> RepGraphConfig {
        self.config.repgraph.parse().unwrap()
    }

    fn replicator(&self, driver: DriverKind) -> Replicator {
        let mut swapped = self.config.clone();
        swapped.driver = Some(driver);
        Replicator::new(&swapped).unwrap()
    }

    fn reports(&self, text: &str) -> bool {
        self.report.iter().any(|line| line.contains(text))
    }

    /// What the report lists under the headings that have some text.
    fn listed_under(&self, text: &str) -> Vec<&str> {
        let mut heading = "";
        let mut subjects = Vec::new();
        for line in &self.report {
            match line.strip_prefix("  ") {
                None => heading = line,
                Some(item) if heading.contains(text) => {
                    subjects.push(item.split_once(": ").map_or(item, |(_, subject)| subject));
                }
                Some(_) => {}
            }
        }
        subjects
    }
}
