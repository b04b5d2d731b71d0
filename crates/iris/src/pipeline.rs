//! The stages of a tick, in order.

use std::cell::Cell;
use std::collections::HashMap;

use relevancy_core::driver::lanes::{mask_of, max, min};
use relevancy_core::driver::{
    Backlog, Call, Driver, LANES, Plan, Preparation, Registry, Routing, Selector, Settings, Setup,
    Tuning,
};
use relevancy_core::internal::{BatchInternals, Locate};
use relevancy_core::{Class, ConfigError, ConnectionId, Error, Named, ObjectId, ObjectRef, World};
use tracing::{debug_span, trace_span};

use crate::choice::{Choice, Routes};
use crate::{Candidate, Filter, Prioritizer, Profile, filters, prioritizers};

/// Keeps a sum finite however long its update waits.
const MOST_PRIORITY: f32 = 1e20;

/// The Iris driver. Register a game's own filters and prioritizers on it, and hand it to
/// `Replicator::with_driver`.
///
/// A tick has these stages. Each has a `tracing` span, and `Replicator::stage` gives a connection's
/// objects after it.
///
/// | Stage | Span | |
/// |---|---|---|
/// | 1 | `connections` | Filters hear of connections as those come and go; the tick sets up new ones. |
/// | 2 | `objects_changed`, `changes` | Takes what was added, removed or changed. |
/// | 3 | `filter` | The dynamic filters, each on what the one before it admitted, allowed or not. |
/// | 4 | `scope` | Owners, audiences and groups, which mask whatever the filters say. |
/// | 5 | `scope` | Hysteresis, for what a filter has just dropped. |
/// | 6 | `relevant` | What is relevant to anyone, when `Replicator::relevant` asks. |
/// | 7 | `prioritize` | The prioritizers. |
pub struct Iris {
    pub(crate) filter_kinds: Registry<dyn Filter>,
    pub(crate) prioritizer_kinds: Registry<dyn Prioritizer>,
    pub(crate) filters: Vec<NamedFilter>,
    pub(crate) prioritizers: Vec<(String, Box<dyn Prioritizer>)>,
    /// `None` when hysteresis is off.
    pub(crate) lingers: Option<Named<u32>>,
    /// The names that are valid as profiles even then.
    pub(crate) linger_names: Vec<String>,
    pub(crate) send_threshold: f32,
    pub(crate) by_class: Vec<Choice>,
    pub(crate) by_object: HashMap<ObjectId, Choice>,
    pub(crate) routes: Routes,
}

pub(crate) struct NamedFilter {
    pub(crate) name: String,
    pub(crate) filter: Box<dyn Filter>,
    pub(crate) profiles: Named<Profile>,
}

impl Default for Iris {
    fn default() -> Self {
        Self {
            filter_kinds: filters::built_in(),
            prioritizer_kinds: prioritizers::built_in(),
            filters: Vec::new(),
            prioritizers: Vec::new(),
            lingers: None,
            linger_names: Vec::new(),
            send_threshold: 0.0,
            by_class: Vec::new(),
            by_object: HashMap::new(),
            routes: Routes::default(),
        }
    }
}

impl Iris {
    /// The driver, with the built-in filters and prioritizers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Registers a kind of filter. `make` is called for each filter of that kind in the config,
    /// and with no settings for the one that has the kind's own name.
    #[must_use]
    pub fn filter<F: Filter>(
        mut self,
        kind: &str,
        make: impl Fn(Settings<'_>) -> Result<F, ConfigError> + Send + Sync + 'static,
    ) -> Self {
        self.filter_kinds.add(kind, move |settings| Ok(Box::new(make(settings)?)));
        self
    }

    /// Registers a kind of prioritizer, as [`filter`](Self::filter) does a filter.
    #[must_use]
    pub fn prioritizer<P: Prioritizer>(
        mut self,
        kind: &str,
        make: impl Fn(Settings<'_>) -> Result<P, ConfigError> + Send + Sync + 'static,
    ) -> Self {
        self.prioritizer_kinds.add(kind, move |settings| Ok(Box::new(make(settings)?)));
        self
    }

    fn each_filter(&mut self) -> impl Iterator<Item = &mut Box<dyn Filter>> {
        self.filters.iter_mut().map(|named| &mut named.filter)
    }

    /// Gives a filter its changed objects. One whose filters were set since the last tick is still
    /// in a batch of its old route, so it is the object's choice that counts.
    fn report_changes(&mut self, filter: usize, preparation: &Preparation<'_>) {
        let _stage = debug_span!("objects_changed", filter = self.filters[filter].name).entered();
        for batch in preparation.changed() {
            let own = batch.filter(|object| self.has_filter(object, filter));
            if !own.is_empty() {
                self.filters[filter].filter.objects_changed(own);
            }
        }
    }

    /// Lets one prioritizer choose among all of a connection's due updates that it has scored.
    fn limit(&self, prioritizer: usize, backlog: &mut Backlog<'_>) {
        thread_local!(static DUE: Cell<Vec<Candidate>> = Cell::default());
        let (mut due, viewer) = (DUE.take(), backlog.viewer());
        for pending in backlog.iter_mut() {
            if self.routes.prioritizer_of(pending.batch().route()) == prioritizer {
                let owned = viewer.owned(pending.holdable()).mask();
                due.extend(pending.holdable().iter().map(|object| Candidate {
                    object: object.id(),
                    owned: owned >> object.lane() & 1 != 0,
                    waited: pending.waited(object.lane()),
                    since_sent: pending.since_sent(object.lane()),
                }));
            }
        }
        let allowed = self.prioritizers[prioritizer].1.limit(viewer, &mut due);
        due.truncate(allowed);
        due.sort_unstable_by_key(|update| update.object);
        // It may have written any handle there, so only its own objects are looked at.
        for mut pending in backlog.iter_mut() {
            if self.routes.prioritizer_of(pending.batch().route()) == prioritizer {
                let is_allowed = |id| due.binary_search_by_key(&id, |update| update.object).is_ok();
                pending.hold(pending.holdable().filter(|object| !is_allowed(object.id())).mask());
            }
        }
        due.clear();
        DUE.set(due);
    }
}

impl Driver for Iris {
    fn name(&self) -> &'static str {
        "Iris"
    }

    fn start(&mut self, setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
        setup.expect_driver(relevancy_core::DriverKind::Iris)?;
        self.configure(setup).map_err(|error| error.within("iris"))
    }

    fn narrowing(&self, at: usize, class: &Class) -> Option<String> {
        self.narrows(at, class)
    }

    fn connect(&mut self, connection: ConnectionId) {
        self.each_filter().for_each(|filter| filter.add_connection(connection));
    }

    fn disconnect(&mut self, connection: ConnectionId) {
        self.each_filter().for_each(|filter| filter.remove_connection(connection));
    }

    fn add(&mut self, object: ObjectRef<'_>) -> Result<(), Error> {
        self.admit_new(object)
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        self.routing(object, plan)
    }

    fn remove(&mut self, object: ObjectRef<'_>) {
        self.dismiss(object);
    }

    fn check_cull_distance(&self, object: ObjectRef<'_>, distance: f32) -> Result<(), Error> {
        self.check_distance(self.choice_of(object), distance)
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        self.calls_so_far(world)
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        self.carry_out(call, world)
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        for at in 0..self.filters.len() {
            if self.filters[at].filter.wants_changes() {
                self.report_changes(at, preparation);
            }
            self.filters[at].filter.prepare(preparation);
        }
        if self
            .routes
            .stages
            .iter()
            .any(|stage| !self.filters[stage.filter].filter.only_reports_changes())
        {
            preparation.wake_all();
        }
    }

    fn select(&self, selector: &mut Selector<'_>) {
        for stage in &self.routes.stages {
            let NamedFilter { name, filter, .. } = &self.filters[stage.filter];
            let _stage = trace_span!("filter", name).entered();
            selector.run(stage.source, |selection| filter.filter(selection));
        }
        if let Some((source, owned)) = &self.routes.owner_only {
            selector.run(*source, |selection| owned.select(selection, |_| true));
        }
    }

    fn pace(&self, backlog: &mut Backlog<'_>) {
        let (_stage, viewer) = (trace_span!("prioritize").entered(), backlog.viewer());
        // Five times 0.2 must reach 1, however it rounds.
        let threshold = self.send_threshold * (1.0 - 1e-5);
        viewer.world().instruction_set().vectorize(
            #[inline(always)]
            || {
                for mut pending in backlog.iter_mut() {
                    let (batch, mut priorities) = (pending.batch(), [1.0; LANES]);
                    let (_, prioritizer) =
                        &self.prioritizers[self.routes.prioritizer_of(batch.route())];
                    prioritizer.prioritize(viewer, batch, &mut priorities);
                    let (factors, mut sums) = (batch.priorities(), pending.priority_sums());
                    for lane in 0..LANES {
                        sums[lane] +=
                            min(max(priorities[lane] * factors[lane], 0.0), MOST_PRIORITY);
                    }
                    pending.set_priority_sums(&sums);
                    if threshold > 0.0 {
                        pending.hold(mask_of(|lane| sums[lane] < threshold));
                    }
                }
            },
        );
        self.routes.limiters.iter().for_each(|&prioritizer| self.limit(prioritizer, backlog));
    }

    fn finish(&mut self, world: &World) {
        self.each_filter().for_each(|filter| filter.finish(world));
    }
}

impl std::fmt::Debug for Iris {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Iris").finish_non_exhaustive()
    }
}
