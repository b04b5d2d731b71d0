//! The driver: its parts, and the order in which each call and each stage of a tick uses them.

use relevancy_core::driver::lanes::{mask_of, max, min};
use relevancy_core::driver::{
    Backlog, Call, Driver, LANES, NewClass, Plan, Preparation, Registry, Routing, Selector,
    Settings, Setup, Tuning,
};
use relevancy_core::internal::{BatchInternals, Locate, enter_if_traced};
use relevancy_core::{Class, ConfigError, ConnectionId, DriverKind, Error, ObjectRef, World};
use tracing::{debug_span, trace_span};

use crate::calls::SettingsChange;
use crate::classes::{self, MergedClass};
use crate::filter_set::{FilterId, FilterSet};
use crate::object_settings::{ObjectSettings, SettingsTable};
use crate::prioritizer_set::PrioritizerSet;
use crate::profiles::{ProfileRef, Profiles};
use crate::routes::Routes;
use crate::setup::{make_components, parse_config, tuning};
use crate::{Filter, Prioritizer, filters, limiting, prioritizers};

/// Keeps a sum of priorities finite however long its update waits.
const MAX_PRIORITY: f32 = 1e20;

/// The Iris driver. Register a game's own filters and prioritizers on it, and hand it to
/// `Replicator::with_driver`.
///
/// A tick has these stages. Each has a `tracing` span, and `Replicator::stage` gives a connection's
/// objects after it.
///
/// | Stage | Span | |
/// |---|---|---|
/// | 1 | `connections` | Sets up new connections. Filters were told of each as it connected. |
/// | 2 | `objects_changed`, `changes` | Processes the objects that were added, removed or changed. |
/// | 3 | `filter` | The dynamic filters, each on what the one before it admitted, allowed or not. |
/// | 4 | `scope` | Owners, audiences and groups, which mask whatever the filters say. |
/// | 5 | `scope` | Hysteresis, for what a filter has just dropped. |
/// | 6 | `relevant` | What is relevant to anyone, when `Replicator::relevant` asks. |
/// | 7 | `prioritize` | The prioritizers. |
pub struct Iris {
    filter_kinds: Registry<dyn Filter>,
    prioritizer_kinds: Registry<dyn Prioritizer>,
    // The rest is empty until `start` has read the config.
    filters: FilterSet,
    prioritizers: PrioritizerSet,
    profiles: Profiles,
    /// By the index of the class, for the classes that extend it to inherit from.
    classes: Vec<MergedClass>,
    settings: SettingsTable,
    routes: Routes,
    send_threshold: f32,
}

impl Default for Iris {
    fn default() -> Self {
        Self {
            filter_kinds: filters::built_in(),
            prioritizer_kinds: prioritizers::built_in(),
            filters: FilterSet::default(),
            prioritizers: PrioritizerSet::default(),
            profiles: Profiles::default(),
            classes: Vec::new(),
            settings: SettingsTable::default(),
            routes: Routes::default(),
            send_threshold: 0.0,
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

    pub(crate) fn filters(&self) -> &FilterSet {
        &self.filters
    }

    pub(crate) fn prioritizers(&self) -> &PrioritizerSet {
        &self.prioritizers
    }

    pub(crate) fn settings_of(&self, object: ObjectRef<'_>) -> &ObjectSettings {
        self.settings.get(object)
    }

    pub(crate) fn filter_mut(&mut self, name: &str) -> Option<&mut dyn Filter> {
        let id = self.filters.find(name).ok()?;
        Some(self.filters.get_mut(id))
    }

    pub(crate) fn prioritizer_mut(&mut self, name: &str) -> Option<&mut dyn Prioritizer> {
        let id = self.prioritizers.find(name).ok()?;
        Some(self.prioritizers.get_mut(id))
    }

    fn configure(&mut self, setup: &Setup<'_>) -> Result<Tuning, ConfigError> {
        let config = parse_config(setup)?;
        self.send_threshold = config.send_threshold;
        self.profiles = Profiles::new(&config.hysteresis);
        let classes: Vec<MergedClass> = setup.inherit(&config.classes)?;

        let is_named = |name: &str| classes.iter().any(|class| class.names_filter(name));
        let kinds = &self.filter_kinds;
        for (name, filter) in make_components("filter", kinds, &config.filters, is_named, setup)? {
            self.filters.add(name, filter)?;
        }

        let is_named = |name: &str| classes.iter().any(|class| class.names_prioritizer(name));
        let kinds = &self.prioritizer_kinds;
        for (name, prioritizer) in
            make_components("prioritizer", kinds, &config.prioritizers, is_named, setup)?
        {
            self.prioritizers.add(name, prioritizer);
        }

        for (index, (class, merged)) in setup.classes.iter().zip(classes).enumerate() {
            self.set_last_class(index, class, merged)?;
        }
        Ok(tuning(&config))
    }

    fn set_last_class(
        &mut self,
        index: usize,
        class: &Class,
        merged: MergedClass,
    ) -> Result<(), ConfigError> {
        let settings = merged
            .resolve(class, &self.filters, &self.prioritizers, &self.profiles)
            .map_err(|error| ConfigError::from(error).about("class", &class.name))?;
        self.settings.set_last_class(index, settings);
        self.classes.truncate(index);
        self.classes.push(merged);
        Ok(())
    }

    /// Gives an object settings of its own. If that fails, nothing has changed.
    fn change_settings(
        &mut self,
        object: ObjectRef<'_>,
        change: SettingsChange,
    ) -> Result<(), Error> {
        let old = self.settings.get(object);
        let (chain, profile) = match change {
            SettingsChange::Prioritizer(name) => {
                let new = old.with_prioritizer(self.prioritizers.find(&name)?);
                if new.prioritizer() != old.prioritizer() {
                    self.prioritizers.add_object(object, &new)?;
                    self.prioritizers.get_mut(old.prioritizer()).remove_object(object);
                }
                self.settings.set_own(object.id(), new);
                return Ok(());
            }
            SettingsChange::Filters(names) => {
                (self.filters.find_chain(&names)?, old.profile().clone())
            }
            SettingsChange::Profile(profile) => {
                (old.chain().to_vec(), ProfileRef::new(profile.as_deref()))
            }
            SettingsChange::FiltersAndProfile(names, profile) => {
                (self.filters.find_chain(&names)?, ProfileRef::new(profile.as_deref()))
            }
        };
        let new =
            ObjectSettings::new(chain, profile, old.prioritizer(), &self.filters, &self.profiles)?;
        self.filters.assign_object(object, Some(old), &new)?;
        self.settings.set_own(object.id(), new);
        Ok(())
    }

    /// Adds the calls that lead from the settings of an object's class to its own, if it has any.
    fn restate_settings(&self, object: ObjectRef<'_>, calls: &mut Vec<Call>) {
        let Some(own) = self.settings.own(object.id()) else { return };
        let of_class = self.settings.of_class(object);
        let filters = own.chain().iter().map(|&id| self.filters.name(id).to_owned()).collect();
        if own.profile() != of_class.profile() {
            let change = SettingsChange::FiltersAndProfile(filters, own.profile().name.clone());
            calls.push(change.into_call(object.id()));
        } else if own.chain() != of_class.chain() {
            calls.push(SettingsChange::Filters(filters).into_call(object.id()));
        }
        let prioritizer = self.prioritizers.name(own.prioritizer()).to_owned();
        calls.push(SettingsChange::Prioritizer(prioritizer).into_call(object.id()));
    }

    /// Passes a call on to the filter or the prioritizer that it names, which must have the call's
    /// object. If both have the name, the prioritizer gets the calls that the filter does not take.
    fn call_component(
        &mut self,
        call: &Call,
        object: Option<ObjectRef<'_>>,
        world: &World,
    ) -> Result<(), Error> {
        let lacks = |object: ObjectRef<'_>, noun: &str| {
            Err(Error::Refused(format!("{object:?} does not have the {noun} {:?}", call.target)))
        };
        let prioritizer = self.prioritizers.find(&call.target).ok();
        match (self.filters.find(&call.target), object) {
            (Ok(filter), Some(object)) if !self.settings.has_filter(object, filter) => {
                if prioritizer.is_none() {
                    return lacks(object, "filter");
                }
            }
            (Ok(filter), _) => {
                let outcome = self.filters.get_mut(filter).call(call, world);
                if outcome != Err(call.refusal()) {
                    return outcome;
                }
            }
            (Err(unknown), _) if prioritizer.is_none() => return Err(unknown),
            (Err(_), _) => {}
        }
        match (prioritizer, object) {
            (None, _) => Err(call.refusal()),
            (Some(id), Some(object)) if self.settings.get(object).prioritizer() != id => {
                lacks(object, "prioritizer")
            }
            (Some(id), _) => self.prioritizers.get_mut(id).call(call, world),
        }
    }

    /// Gives a filter those of its objects that have changed.
    fn report_changes(&mut self, filter: FilterId, preparation: &Preparation<'_>) {
        let _span = debug_span!("objects_changed", filter = self.filters.name(filter)).entered();
        for batch in preparation.changed() {
            let own = batch.filter(|object| self.settings.has_filter(object, filter));
            if !own.is_empty() {
                self.filters.get_mut(filter).objects_changed(own);
            }
        }
    }
}

impl Driver for Iris {
    fn name(&self) -> &'static str {
        "Iris"
    }

    fn start(&mut self, setup: &mut Setup<'_>) -> Result<Tuning, ConfigError> {
        setup.expect_driver(DriverKind::Iris)?;
        self.configure(setup).map_err(|error| error.within("iris"))
    }

    fn narrowing(&self, index: usize, class: &Class) -> Option<String> {
        let settings = self.settings.of_class_index(index)?;
        classes::narrowing(class, settings, &self.filters, &self.profiles)
    }

    fn add_class(&mut self, new: &NewClass<'_>) -> Result<(), ConfigError> {
        new.inherit(&self.classes)
            .and_then(|merged| self.set_last_class(new.index(), new.class, merged))
            .map_err(|error| error.within("iris"))
    }

    fn connect(&mut self, connection: ConnectionId) {
        for prioritizer in self.prioritizers.iter_mut() {
            prioritizer.add_connection(connection);
        }
        for filter in self.filters.iter_mut() {
            filter.add_connection(connection);
        }
    }

    fn disconnect(&mut self, connection: ConnectionId) {
        for prioritizer in self.prioritizers.iter_mut() {
            prioritizer.remove_connection(connection);
        }
        for filter in self.filters.iter_mut() {
            filter.remove_connection(connection);
        }
    }

    fn add(&mut self, object: ObjectRef<'_>) -> Result<(), Error> {
        debug_assert!(self.settings.own(object.id()).is_none(), "a handle is never issued twice");
        let settings = self.settings.of_class(object);
        if object.parent().is_none() {
            self.filters.assign_object(object, None, settings)?;
        }
        let added = self.prioritizers.add_object(object, settings);
        if added.is_err() && object.parent().is_none() {
            self.filters.remove_object(object, settings.chain());
        }
        added
    }

    fn route(&mut self, object: ObjectRef<'_>, plan: &mut Plan) -> Result<Routing, Error> {
        self.settings.get_mut(object).routing(object, |settings| {
            self.routes.find_or_add(object, settings, &self.filters, &self.prioritizers, plan)
        })
    }

    fn remove(&mut self, object: ObjectRef<'_>) {
        let own = self.settings.remove_own(object.id());
        let settings = own.as_ref().unwrap_or(self.settings.of_class(object));
        if object.parent().is_none() {
            self.filters.remove_object(object, settings.chain());
        }
        self.prioritizers.get_mut(settings.prioritizer()).remove_object(object);
    }

    fn check_cull_distance(&self, object: ObjectRef<'_>, distance: f32) -> Result<(), Error> {
        self.filters.check_cull_distance(self.settings.get(object).chain(), distance)
    }

    fn restate(&self, world: &World) -> Vec<Call> {
        let mut calls = Vec::new();
        // Settings go first, since a filter refuses a call about an object that it does not have.
        for object in world.objects() {
            self.restate_settings(object, &mut calls);
        }
        for id in self.filters.ids() {
            for call in self.filters.get(id).restate(world) {
                calls.push(call.to(self.filters.name(id)));
            }
        }
        for id in self.prioritizers.ids() {
            for call in self.prioritizers.get(id).restate(world) {
                calls.push(call.to(self.prioritizers.name(id)));
            }
        }
        calls
    }

    fn call(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        let object = call.object.map(|object| world.object(object)).transpose()?;
        if !call.target.is_empty() {
            return self.call_component(call, object, world);
        }
        let object = object.ok_or_else(|| call.refusal())?;
        self.change_settings(object, SettingsChange::from_call(call, object)?)
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        for id in self.filters.ids() {
            if self.filters.get(id).wants_changes() {
                self.report_changes(id, preparation);
            }
            self.filters.get_mut(id).prepare(preparation);
        }
        for prioritizer in self.prioritizers.iter_mut() {
            prioritizer.prepare(preparation);
        }
        // Such a filter may change its answer for a reason that the replicator cannot see.
        if self.routes.active_filters().any(|id| !self.filters.get(id).only_reports_changes()) {
            preparation.wake_all();
        }
    }

    fn select(&self, selector: &mut Selector<'_>) {
        self.routes.select(selector, &self.filters);
    }

    fn ignores_distant_changes(&self) -> bool {
        self.routes.active_filters().all(|id| self.filters.get(id).ignores_distant_changes())
    }

    fn pace(&self, backlog: &mut Backlog<'_>) {
        let _span = enter_if_traced(|| trace_span!("prioritize"));
        let viewer = backlog.viewer();
        // Lowered a little, so that five times 0.2 reaches 1 however the sum rounds.
        let threshold = self.send_threshold * (1.0 - 1e-5);
        viewer.world().instruction_set().vectorize(
            #[inline(always)]
            || {
                for mut pending in backlog.iter_mut() {
                    let batch = pending.batch();
                    let mut priorities = [1.0; LANES];
                    let prioritizer =
                        self.prioritizers.get(self.routes.prioritizer_of(batch.route()));
                    prioritizer.prioritize(viewer, batch, &mut priorities);
                    let factors = batch.priorities();
                    let mut sums = pending.priority_sums();
                    for lane in 0..LANES {
                        sums[lane] += min(max(priorities[lane] * factors[lane], 0.0), MAX_PRIORITY);
                    }
                    pending.set_priority_sums(&sums);
                    if threshold > 0.0 {
                        pending.hold(mask_of(|lane| sums[lane] < threshold));
                    }
                }
            },
        );
        // After the threshold, so that a limiter spends its count only on updates that can go.
        for &limiter in self.routes.limiters() {
            let is_its_route = |route| self.routes.prioritizer_of(route) == limiter;
            limiting::limit(self.prioritizers.get(limiter), is_its_route, backlog);
        }
    }

    fn finish(&mut self, world: &World) {
        for filter in self.filters.iter_mut() {
            filter.finish(world);
        }
    }
}

impl std::fmt::Debug for Iris {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Iris").finish_non_exhaustive()
    }
}
