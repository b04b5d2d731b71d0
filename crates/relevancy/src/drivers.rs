//! The choice of driver.

use iris::Iris;
use relevancy_core::driver::{
    Backlog, Call, Driver, NewClass, Plan, Preparation, Routing, Scoring, Selector, Setup, Tuning,
};
use relevancy_core::internal::Locate;
use relevancy_core::{
    Class, ConfigError, ConnectionId, DriverKind, Error, ObjectRef, Relevance, World,
};
use repgraph::RepGraph;

use crate::legacy::Legacy;

/// Iris, RepGraph and Legacy, of which a config chooses one.
///
/// A game with its own filters or nodes registers them here, for `Replicator::with_driver`.
pub struct Drivers {
    /// Taken by `start`.
    candidates: Option<Candidates>,
    chosen: Box<dyn Driver>,
    /// The others, each with the name of its section. They only check classes.
    unused: Vec<(&'static str, Box<dyn Driver>)>,
}

#[derive(Default)]
struct Candidates {
    iris: Iris,
    graph: RepGraph,
}

impl Drivers {
    /// The drivers with their built-in filters and nodes.
    pub fn new() -> Self {
        Self {
            candidates: Some(Candidates::default()),
            chosen: Box::<Legacy>::default(),
            unused: Vec::new(),
        }
    }

    /// Uses this for Iris.
    #[must_use]
    pub fn iris(self, iris: Iris) -> Self {
        Self { candidates: self.candidates.map(|others| Candidates { iris, ..others }), ..self }
    }

    /// Uses this for RepGraph.
    #[must_use]
    pub fn repgraph(self, graph: RepGraph) -> Self {
        Self { candidates: self.candidates.map(|others| Candidates { graph, ..others }), ..self }
    }
}

impl Default for Drivers {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Drivers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Drivers").finish_non_exhaustive()
    }
}

/// Refuses a class whose scope is narrowed by its settings for a driver that is not in use. The
/// driver in use would not keep that rule, so changing drivers would show clients too much.
fn refuse_narrowing(
    section: &str,
    unused: &dyn Driver,
    index: usize,
    class: &Class,
) -> Result<(), ConfigError> {
    let can_be_narrowed = match class.relevance {
        // By default no driver selects it for anyone.
        Relevance::Manual => false,
        // With `owner_sees`, its owner has it whatever the driver selects.
        Relevance::OwnerOnly => !class.owner_sees,
        Relevance::Spatial | Relevance::Always => true,
        // For an unknown relevance, the safe answer is to check.
        _ => true,
    };
    if let Some(obstacle) = unused.narrowing(index, class)
        && can_be_narrowed
    {
        let message = format!(
            "{obstacle} narrows its scope, and the active driver would not: say that with an audience, a group or the class's own fields, which hold under every driver"
        );
        return Err(ConfigError::new(message).about("class", &class.name).within(section));
    }
    Ok(())
}

impl Driver for Drivers {
    fn name(&self) -> &'static str {
        self.chosen.name()
    }

    fn start(&mut self, setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
        // Taken out, since each driver refuses a setup that asks for another.
        let kind = setup.driver.take().unwrap_or_default();
        let Candidates { iris, graph } = self.candidates.take().unwrap_or_default();
        let all: [(_, _, Box<dyn Driver>); 3] = [
            (DriverKind::Iris, "iris", Box::new(iris)),
            (DriverKind::RepGraph, "repgraph", Box::new(graph)),
            (DriverKind::Legacy, "", Box::<Legacy>::default()),
        ];
        // All are started, so that a mistake in an unused section shows now and not at a swap.
        let mut tuning = None;
        for (own_kind, section, mut driver) in all {
            let own_tuning = driver.start(setup)?;
            if own_kind == kind {
                self.chosen = driver;
                tuning = Some(own_tuning);
            } else {
                self.unused.push((section, driver));
            }
        }
        for (section, unused) in &self.unused {
            for (index, class) in setup.classes.iter().enumerate() {
                refuse_narrowing(section, &**unused, index, class)?;
            }
        }
        tuning
            .ok_or_else(|| ConfigError::new(format!("{kind:?} is not supported")).within("driver"))
    }

    fn add_class(&mut self, new: &NewClass<'_>) -> Result<(), ConfigError> {
        self.chosen.add_class(new)?;
        for (section, unused) in &mut self.unused {
            unused.add_class(new)?;
            refuse_narrowing(section, &**unused, new.index(), new.class)?;
        }
        Ok(())
    }

    fn add(&mut self, object: ObjectRef<'_>) -> Result<(), Error> {
        self.chosen.add(object)
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        self.chosen.route(object, plan)
    }

    fn remove(&mut self, object: ObjectRef<'_>) {
        self.chosen.remove(object);
    }

    fn check_cull_distance(&self, object: ObjectRef<'_>, distance: f32) -> Result<(), Error> {
        self.chosen.check_cull_distance(object, distance)
    }

    fn connect(&mut self, connection: ConnectionId) {
        self.chosen.connect(connection);
    }

    fn disconnect(&mut self, connection: ConnectionId) {
        self.chosen.disconnect(connection);
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        self.chosen.restate(world)
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        self.chosen.call(call, world)
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        self.chosen.prepare(preparation);
    }

    fn select(&self, selector: &mut Selector<'_>) {
        self.chosen.select(selector);
    }

    fn ignores_distant_changes(&self) -> bool {
        self.chosen.ignores_distant_changes()
    }

    fn pace(&self, backlog: &mut Backlog<'_>) {
        self.chosen.pace(backlog);
    }

    fn score(&self, scoring: Scoring<'_>) {
        self.chosen.score(scoring);
    }

    fn finish(&mut self, world: &World) {
        self.chosen.finish(world);
    }

    fn inner(&self) -> Option<&dyn Driver> {
        Some(&*self.chosen)
    }

    fn inner_mut(&mut self) -> Option<&mut dyn Driver> {
        Some(&mut *self.chosen)
    }
}
