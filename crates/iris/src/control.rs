//! Calls that only the Iris driver has.

use std::any::Any;

use relevancy_core::driver::{Call, Driver};
use relevancy_core::internal::ReplicatorInternals;
use relevancy_core::{ConnectionId, Error, ObjectId, Replicator};

use crate::calls::SettingsChange;
use crate::filters::{ConnectionFilter, STATUS_CALL};
use crate::object_settings::ObjectSettings;
use crate::{Filter, Iris, Prioritizer};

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

    /// Whether a `Connection` filter admits an object for a connection.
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

    /// Mutable access to one of the game's own filters, by name.
    fn filter_mut<F: Filter>(&mut self, name: &str) -> Option<&mut F>;

    /// Mutable access to one of the game's own prioritizers, by name.
    fn prioritizer_mut<P: Prioritizer>(&mut self, name: &str) -> Option<&mut P>;
}

mod sealed {
    pub trait Sealed {}
    impl<D> Sealed for relevancy_core::Replicator<D> {}
}

/// The driver and an object's settings, if the driver is Iris and the object is alive.
fn settings_of<D: Driver>(
    net: &Replicator<D>,
    object: ObjectId,
) -> Option<(&Iris, &ObjectSettings)> {
    let iris = net.driver_as::<Iris>()?;
    let object = net.world().object(object).ok()?;
    Some((iris, iris.settings_of(object)))
}

impl<D: Driver> IrisControl for Replicator<D> {
    fn set_filters(&mut self, object: ObjectId, filters: &[&str]) -> Result<(), Error> {
        let filters = filters.iter().map(|&name| name.to_owned()).collect();
        self.call_driver(&SettingsChange::Filters(filters).into_call(object))
    }

    fn set_profile(&mut self, object: ObjectId, profile: Option<&str>) -> Result<(), Error> {
        self.call_driver(&SettingsChange::Profile(profile.map(str::to_owned)).into_call(object))
    }

    fn set_prioritizer(&mut self, object: ObjectId, prioritizer: &str) -> Result<(), Error> {
        self.call_driver(&SettingsChange::Prioritizer(prioritizer.to_owned()).into_call(object))
    }

    fn set_filter_status(
        &mut self,
        filter: &str,
        object: ObjectId,
        connection: ConnectionId,
        admit: bool,
    ) -> Result<(), Error> {
        let mut call = Call::new(STATUS_CALL, filter);
        call.object = Some(object);
        call.connection = Some(connection);
        call.value = admit;
        self.call_driver(&call)
    }

    fn filter_status(
        &self,
        filter: &str,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Option<bool> {
        let filters = self.driver_as::<Iris>()?.filters();
        let filter: &dyn Any = filters.get(filters.find(filter).ok()?);
        Some(filter.downcast_ref::<ConnectionFilter>()?.admits(object, connection))
    }

    fn filters_of(&self, object: ObjectId) -> Option<Vec<&str>> {
        let (iris, settings) = settings_of(self, object)?;
        Some(settings.chain().iter().map(|&id| iris.filters().name(id)).collect())
    }

    fn profile_of(&self, object: ObjectId) -> Option<&str> {
        let (_, settings) = settings_of(self, object)?;
        settings.profile_name()
    }

    fn prioritizer_of(&self, object: ObjectId) -> Option<&str> {
        let (iris, settings) = settings_of(self, object)?;
        Some(iris.prioritizers().name(settings.prioritizer()))
    }

    fn filter_mut<F: Filter>(&mut self, name: &str) -> Option<&mut F> {
        let filter: &mut dyn Any = self.driver_as_mut::<Iris>()?.filter_mut(name)?;
        filter.downcast_mut()
    }

    fn prioritizer_mut<P: Prioritizer>(&mut self, name: &str) -> Option<&mut P> {
        let prioritizer: &mut dyn Any = self.driver_as_mut::<Iris>()?.prioritizer_mut(name)?;
        prioritizer.downcast_mut()
    }
}
