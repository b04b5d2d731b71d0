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
    candidates: Option<(Iris, RepGraph)>,
    chosen: Box<dyn Driver>,
}

impl Drivers {
    /// The drivers with their built-in filters and nodes.
    pub fn new() -> Self {
        Self { candidates: Some(Default::default()), chosen: Box::<Legacy>::default() }
    }

    /// Uses this for Iris.
    #[must_use]
    pub fn iris(self, iris: Iris) -> Self {
        Self { candidates: self.candidates.map(|(_, graph)| (iris, graph)), ..self }
    }

    /// Uses this for RepGraph.
    #[must_use]
    pub fn repgraph(self, graph: RepGraph) -> Self {
        Self { candidates: self.candidates.map(|(iris, _)| (iris, graph)), ..self }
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

/// A rule that only an idle driver knows would not be kept, and the swap would show too much.
fn refuse_narrowing(
    section: &str,
    classes: &[Class],
    narrowing: impl Fn(usize, &Class) -> Option<String>,
) -> Result<(), ConfigError> {
    for (at, class) in classes.iter().enumerate() {
        let needs_driver = match class.relevance {
            Relevance::Manual => false,
            Relevance::OwnerOnly => !class.owner_sees,
            _ => true,
        };
        if let Some(obstacle) = narrowing(at, class).filter(|_| needs_driver) {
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
        let kind = setup.driver.take().unwrap_or_default();
        let (mut iris, mut graph) = self.candidates.take().unwrap_or_default();
        let (iris_tuning, graph_tuning) = (iris.start(setup)?, graph.start(setup)?);
        if kind != DriverKind::Iris {
            refuse_narrowing("iris", setup.classes, |at, class| iris.narrowing(at, class))?;
        }
        if kind != DriverKind::RepGraph {
            refuse_narrowing("repgraph", setup.classes, |at, class| graph.narrowing(at, class))?;
        }
        let tuning;
        (self.chosen, tuning) = match kind {
            DriverKind::Iris => (Box::new(iris) as Box<dyn Driver>, iris_tuning),
            DriverKind::RepGraph => (Box::new(graph) as _, graph_tuning),
            _ => return self.chosen.start(setup),
        };
        Ok(tuning)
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
