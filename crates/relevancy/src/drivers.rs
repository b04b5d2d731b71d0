//! The choice of driver.

use iris::Iris;
use relevancy_core::driver::{
    Backlog, Call, Driver, Plan, Preparation, Routing, Scoring, Selector, Setup, Tuning,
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
    /// Taken by `start`, which keeps one of them at most.
    candidates: Option<Candidates>,
    chosen: Box<dyn Driver>,
}

#[derive(Default)]
struct Candidates {
    iris: Iris,
    graph: RepGraph,
}

impl Drivers {
    /// The drivers with their built-in filters and nodes.
    pub fn new() -> Self {
        Self { candidates: Some(Candidates::default()), chosen: Box::<Legacy>::default() }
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

/// Refuses a config in which the section of a driver that is not in use narrows a class's scope.
/// The driver in use would not keep that rule, so changing drivers would show clients too much.
fn refuse_narrowing(
    section: &str,
    unused: &dyn Driver,
    classes: &[Class],
) -> Result<(), ConfigError> {
    for (index, class) in classes.iter().enumerate() {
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
        // Both are started, so that a mistake in the unused section shows now and not at a swap.
        let Candidates { mut iris, mut graph } = self.candidates.take().unwrap_or_default();
        let iris_tuning = iris.start(setup)?;
        let graph_tuning = graph.start(setup)?;
        if kind != DriverKind::Iris {
            refuse_narrowing("iris", &iris, setup.classes)?;
        }
        if kind != DriverKind::RepGraph {
            refuse_narrowing("repgraph", &graph, setup.classes)?;
        }
        match kind {
            DriverKind::Iris => {
                self.chosen = Box::new(iris);
                Ok(iris_tuning)
            }
            DriverKind::RepGraph => {
                self.chosen = Box::new(graph);
                Ok(graph_tuning)
            }
            // `new` has already put Legacy there.
            DriverKind::Legacy => self.chosen.start(setup),
            unknown => {
                Err(ConfigError::new(format!("{unknown:?} is not supported")).within("driver"))
            }
        }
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
