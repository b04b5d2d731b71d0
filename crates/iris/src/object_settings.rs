//! Each object's filters, profile and prioritizer.

use relevancy_core::driver::{Route, Routing};
use relevancy_core::{Class, Error, ObjectId, ObjectRef};
use relevancy_index::Map;

use crate::Profile;
use crate::filter_set::{FilterId, FilterSet};
use crate::prioritizer_set::PrioritizerId;
use crate::profiles::{ProfileRef, Profiles};

/// The settings of all the objects of a class, or of one object that has its own.
///
/// They never change once made, so what is cached in them cannot go stale.
#[derive(Debug)]
pub(crate) struct ObjectSettings {
    chain: Vec<FilterId>,
    profile: ProfileRef,
    /// What `profile` resolves to, with this chain.
    profile_values: Profile,
    prioritizer: PrioritizerId,
    /// Cached, so that a spawn need not hash the chain.
    root_route: Option<Route>,
    /// Cached apart, since no filter sees a subobject.
    subobject_route: Option<Route>,
}

impl ObjectSettings {
    /// Fails if neither a filter of the chain nor the hysteresis has the profile.
    pub(crate) fn new(
        chain: Vec<FilterId>,
        profile: ProfileRef,
        prioritizer: PrioritizerId,
        filters: &FilterSet,
        profiles: &Profiles,
    ) -> Result<Self, Error> {
        Ok(Self {
            profile_values: profiles.resolve(&profile, &chain, filters)?,
            chain,
            profile,
            prioritizer,
            root_route: None,
            subobject_route: None,
        })
    }

    pub(crate) fn with_prioritizer(&self, prioritizer: PrioritizerId) -> Self {
        Self {
            chain: self.chain.clone(),
            profile: self.profile.clone(),
            profile_values: self.profile_values.clone(),
            prioritizer,
            root_route: None,
            subobject_route: None,
        }
    }

    /// The filters that must all admit a root object, in order and without repeats.
    pub(crate) fn chain(&self) -> &[FilterId] {
        &self.chain
    }

    pub(crate) fn profile(&self) -> &ProfileRef {
        &self.profile
    }

    pub(crate) fn profile_name(&self) -> Option<&str> {
        self.profile.name.as_deref()
    }

    pub(crate) fn prioritizer(&self) -> PrioritizerId {
        self.prioritizer
    }

    /// The profile's cull distance, or else the class's.
    pub(crate) fn cull_distance(&self, class: &Class) -> f32 {
        self.profile_values.cull_distance.unwrap_or(class.cull_distance)
    }

    /// The profile's linger, or else the class's.
    pub(crate) fn linger(&self, class: &Class) -> u32 {
        self.profile_values.linger.unwrap_or(class.linger)
    }

    /// Where an object with these settings goes. `find_route` is called only if no route is cached.
    pub(crate) fn routing(
        &mut self,
        object: ObjectRef<'_>,
        find_route: impl FnOnce(&Self) -> Result<Route, Error>,
    ) -> Result<Routing, Error> {
        let route = match *self.cached_route(object) {
            Some(route) => route,
            None => find_route(self)?,
        };
        *self.cached_route(object) = Some(route);

        let mut routing = Routing::from(route);
        routing.cull_distance = self.profile_values.cull_distance;
        routing.linger = self.profile_values.linger;
        Ok(routing)
    }

    fn cached_route(&mut self, object: ObjectRef<'_>) -> &mut Option<Route> {
        if object.parent().is_none() { &mut self.root_route } else { &mut self.subobject_route }
    }
}

/// The settings of each class, and of the objects that have their own.
#[derive(Default)]
pub(crate) struct SettingsTable {
    /// By the index of the class.
    by_class: Vec<ObjectSettings>,
    by_object: Map<ObjectId, ObjectSettings>,
}

impl SettingsTable {
    /// Sets the settings of the last class. Those of one that was refused may be there already.
    pub(crate) fn set_last_class(&mut self, index: usize, settings: ObjectSettings) {
        debug_assert!(index <= self.by_class.len(), "classes come in the order of their ids");
        self.by_class.truncate(index);
        self.by_class.push(settings);
    }

    pub(crate) fn of_class_index(&self, index: usize) -> Option<&ObjectSettings> {
        self.by_class.get(index)
    }

    /// The settings of an object's class, even if the object has its own.
    pub(crate) fn of_class(&self, object: ObjectRef<'_>) -> &ObjectSettings {
        &self.by_class[object.class_id().index()]
    }

    pub(crate) fn own(&self, object: ObjectId) -> Option<&ObjectSettings> {
        self.by_object.get(&object)
    }

    /// An object's own settings, or else its class's.
    pub(crate) fn get(&self, object: ObjectRef<'_>) -> &ObjectSettings {
        self.own(object.id()).unwrap_or_else(|| self.of_class(object))
    }

    /// As [`get`](Self::get), to cache a route in.
    pub(crate) fn get_mut(&mut self, object: ObjectRef<'_>) -> &mut ObjectSettings {
        match self.by_object.get_mut(&object.id()) {
            Some(own) => own,
            None => &mut self.by_class[object.class_id().index()],
        }
    }

    pub(crate) fn set_own(&mut self, object: ObjectId, settings: ObjectSettings) {
        self.by_object.insert(object, settings);
    }

    pub(crate) fn remove_own(&mut self, object: ObjectId) -> Option<ObjectSettings> {
        self.by_object.remove(&object)
    }

    /// Whether a filter has an object. None has a subobject, whatever its class says.
    pub(crate) fn has_filter(&self, object: ObjectRef<'_>, filter: FilterId) -> bool {
        object.parent().is_none() && self.get(object).chain.contains(&filter)
    }
}
