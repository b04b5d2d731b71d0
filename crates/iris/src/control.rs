//! Calls that only the Iris driver has.

use std::any::Any;

use relevancy_core::driver::{Call, Driver};
use relevancy_core::internal::ReplicatorInternals;
use relevancy_core::{ConnectionId, Error, ObjectId, Replicator, World};

use crate::choice::{Choice, Overruled, switch};
use crate::filters::{ConnectionFilter, STATUS_CALL};
use crate::{Filter, Iris, Prioritizer};

const FILTERS_CALL: &str = "filters";
const PROFILE_CALL: &str = "profile";
/// Sets filters and a profile at once, since either may be refused without the other. If its value
/// is true, the first name is the profile.
const CHOICE_CALL: &str = "choice";
const PRIORITIZER_CALL: &str = "prioritizer";

/// The calls of a replicator whose driver is Iris. Under another driver they fail, or find nothing.
pub trait IrisControl: sealed::Sealed {
    /// Gives a root object other filters than its class's. It keeps its profile.
    fn set_filters(&mut self, object: ObjectId, filters: &[&str]) -> Result<(), Error>;

    /// Gives a root object a profile, or none.
    fn set_profile(&mut self, object: ObjectId, profile: Option<&str>) -> Result<(), Error>;

    /// Gives an object another prioritizer than its class's.
    fn set_prioritizer(&mut self, object: ObjectId, prioritizer: &str) -> Result<(), Error>;

    /// Says whether a `Connection` filter admits one of its objects for a connection.
    ///
    /// Unlike an audience this is soft: the object lingers, and an inclusion group overrides it.
    fn set_filter_status(
        &mut self,
        filter: &str,
        object: ObjectId,
        connection: ConnectionId,
        admit: bool,
    ) -> Result<(), Error>;

    /// What a `Connection` filter says of an object and a connection.
    fn filter_status(
        &self,
        filter: &str,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Option<bool>;

    /// The names of an object's filters.
    fn filters_of(&self, object: ObjectId) -> Option<Vec<&str>>;

    /// The name of an object's profile.
    fn profile_of(&self, object: ObjectId) -> Option<&str>;

    /// The name of an object's prioritizer.
    fn prioritizer_of(&self, object: ObjectId) -> Option<&str>;

    /// The game's own filter with a name, to change.
    fn filter_mut<F: Filter>(&mut self, name: &str) -> Option<&mut F>;

    /// The game's own prioritizer with a name, to change.
    fn prioritizer_mut<P: Prioritizer>(&mut self, name: &str) -> Option<&mut P>;
}

mod sealed {
    pub trait Sealed {}
    impl<D> Sealed for relevancy_core::Replicator<D> {}
}

fn call_on(object: ObjectId, name: &str, names: &[&str]) -> Call {
    let mut call = Call::new(name, "");
    (call.object, call.names) = (Some(object), names.iter().map(|&name| name.to_owned()).collect());
    call
}

fn choice<D: Driver>(net: &Replicator<D>, object: ObjectId) -> Option<(&Iris, &Choice)> {
    let iris = net.driver_as::<Iris>()?;
    Some((iris, iris.choice_of(net.world().object(object).ok()?)))
}

impl<D: Driver> IrisControl for Replicator<D> {
    fn set_filters(&mut self, object: ObjectId, filters: &[&str]) -> Result<(), Error> {
        self.call_driver(&call_on(object, FILTERS_CALL, filters))
    }

    fn set_profile(&mut self, object: ObjectId, profile: Option<&str>) -> Result<(), Error> {
        self.call_driver(&call_on(object, PROFILE_CALL, profile.as_slice()))
    }

    fn set_prioritizer(&mut self, object: ObjectId, prioritizer: &str) -> Result<(), Error> {
        self.call_driver(&call_on(object, PRIORITIZER_CALL, &[prioritizer]))
    }

    fn set_filter_status(
        &mut self,
        filter: &str,
        object: ObjectId,
        connection: ConnectionId,
        admit: bool,
    ) -> Result<(), Error> {
        let mut call = Call::new(STATUS_CALL, filter);
        (call.object, call.connection, call.value) = (Some(object), Some(connection), admit);
        self.call_driver(&call)
    }

    fn filter_status(
        &self,
        filter: &str,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Option<bool> {
        let iris = self.driver_as::<Iris>()?;
        let filter: &dyn Any = &*iris.filters[iris.find_filter(filter).ok()?].filter;
        Some(filter.downcast_ref::<ConnectionFilter>()?.admits(object, connection))
    }

    fn filters_of(&self, object: ObjectId) -> Option<Vec<&str>> {
        let (iris, choice) = choice(self, object)?;
        Some(choice.chain.iter().map(|&filter| iris.filters[filter].name.as_str()).collect())
    }

    fn profile_of(&self, object: ObjectId) -> Option<&str> {
        choice(self, object)?.1.profile.as_deref()
    }

    fn prioritizer_of(&self, object: ObjectId) -> Option<&str> {
        let (iris, choice) = choice(self, object)?;
        Some(&iris.prioritizers[choice.prioritizer].0)
    }

    fn filter_mut<F: Filter>(&mut self, name: &str) -> Option<&mut F> {
        let iris = self.driver_as_mut::<Iris>()?;
        let at = iris.find_filter(name).ok()?;
        (&mut *iris.filters[at].filter as &mut dyn Any).downcast_mut()
    }

    fn prioritizer_mut<P: Prioritizer>(&mut self, name: &str) -> Option<&mut P> {
        let iris = self.driver_as_mut::<Iris>()?;
        let at = iris.find_prioritizer(name).ok()?;
        (&mut *iris.prioritizers[at].1 as &mut dyn Any).downcast_mut()
    }
}

impl Iris {
    pub(crate) fn calls_so_far(&self, world: &World) -> Vec<Call> {
        let mut calls = Vec::new();
        for object in world.objects().filter(|object| self.by_object.contains_key(&object.id())) {
            let (own, class) = (self.choice_of(object), &self.by_class[object.class_id().index()]);
            let filters: Vec<_> = own.chain.iter().map(|&at| &*self.filters[at].name).collect();
            if (&own.profile, own.overruled) != (&class.profile, class.overruled) {
                let names = [own.profile.as_deref().as_slice(), &filters].concat();
                let mut call = call_on(object.id(), CHOICE_CALL, &names);
                call.value = own.profile.is_some();
                calls.push(call);
            } else if own.chain != class.chain {
                calls.push(call_on(object.id(), FILTERS_CALL, &filters));
            }
            calls.push(call_on(
                object.id(),
                PRIORITIZER_CALL,
                &[&self.prioritizers[own.prioritizer].0],
            ));
        }
        for named in &self.filters {
            calls.extend(named.filter.restate(world).into_iter().map(|call| call.to(&named.name)));
        }
        calls
    }

    pub(crate) fn carry_out(&mut self, call: &Call, world: &World) -> Result<(), Error> {
        let object = call.object.map(|object| world.object(object)).transpose()?;
        if !call.target.is_empty() {
            let at = self.find_filter(&call.target)?;
            if let Some(object) = object.filter(|&object| !self.has_filter(object, at)) {
                return Err(Error::Refused(format!(
                    "{object:?} does not have the filter {:?}",
                    call.target
                )));
            }
            return self.filters[at].filter.call(call, world);
        }
        let object = object.ok_or_else(|| call.refusal())?;
        let old = self.choice_of(object).clone();
        let anew = |filters: &[String], profile: Option<&String>| {
            self.choose(filters, profile.map(String::as_str), Overruled::default(), old.prioritizer)
        };
        let new = match (&*call.name, &call.names[..]) {
            (PRIORITIZER_CALL, [name]) => {
                let prioritizer = self.find_prioritizer(name)?;
                self.by_object
                    .insert(object.id(), Choice { prioritizer, routes: [None; 2], ..old });
                return Ok(());
            }
            (FILTERS_CALL | PROFILE_CALL | CHOICE_CALL, _) if object.parent().is_some() => {
                return Err(Error::Subobject("filters"));
            }
            (FILTERS_CALL, names) => {
                self.choose(names, old.profile.as_deref(), old.overruled, old.prioritizer)?
            }
            (PROFILE_CALL, names @ ([] | [_])) => {
                let filters: Vec<_> =
                    old.chain.iter().map(|&at| self.filters[at].name.clone()).collect();
                anew(&filters, names.first())?
            }
            (CHOICE_CALL, [profile, filters @ ..]) if call.value => anew(filters, Some(profile))?,
            (CHOICE_CALL, filters) if !call.value => anew(filters, None)?,
            _ => return Err(call.refusal()),
        };
        switch(&mut self.filters, object, &old, &new)?;
        self.by_object.insert(object.id(), new);
        Ok(())
    }
}
