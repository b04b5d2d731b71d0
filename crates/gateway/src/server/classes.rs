use relevancy::{Class, Config, Delivery, DriverKind, Limits, Replicator, Section};

use crate::Error;
use crate::protocol::{Name, check_name};

/// The part of a config that a server needs.
pub(super) struct Classes {
    /// An empty one, which resolves `extends` and suggests names as a gateway's does.
    replicator: Replicator,
    /// By the index of a class.
    all: Vec<(Name, Class)>,
}

impl Classes {
    pub(super) fn new(config: &Config) -> Result<Self, Error> {
        // The drivers' sections may name a game's own filters, which only its gateways have.
        let mut common = config.clone();
        common.driver = Some(DriverKind::Legacy);
        common.delivery = Delivery::Off;
        common.threads = 1;
        common.iris = Section::default();
        common.repgraph = Section::default();
        for (name, class) in config.classes.iter() {
            check_name(name)?;
            let mut class = class.clone();
            class.iris = Section::default();
            class.repgraph = Section::default();
            common.classes.insert(name, class);
        }
        let replicator = Replicator::new(&common)?;
        let classes = replicator.world().classes();
        let all = classes.map(|(_, class)| (class.name.as_str().into(), class.clone())).collect();
        Ok(Self { replicator, all })
    }

    pub(super) fn find(&self, name: &str) -> Result<usize, Error> {
        Ok(self.replicator.class(name)?.index())
    }

    pub(super) fn name(&self, index: usize) -> Name {
        self.all[index].0.clone()
    }

    pub(super) fn get(&self, index: usize) -> &Class {
        &self.all[index].1
    }

    pub(super) fn limits(&self) -> &Limits {
        &self.replicator.world().config().limits
    }

    /// Whether range matters at all.
    pub(super) fn culls(&self) -> bool {
        self.replicator.world().config().cull
    }
}
