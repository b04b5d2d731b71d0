//! The prioritizers that a config has made.

use relevancy_core::driver::unknown_name;
use relevancy_core::{Error, ObjectRef};

use crate::object_settings::ObjectSettings;
use crate::{Admission, Prioritizer};

/// An index into a [`PrioritizerSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PrioritizerId(usize);

struct NamedPrioritizer {
    name: String,
    prioritizer: Box<dyn Prioritizer>,
}

/// Every prioritizer, whether or not an object uses it yet. None is ever removed.
#[derive(Default)]
pub(crate) struct PrioritizerSet(Vec<NamedPrioritizer>);

impl PrioritizerSet {
    pub(crate) fn add(&mut self, name: String, prioritizer: Box<dyn Prioritizer>) {
        debug_assert!(self.names().all(|other| other != name), "prioritizer names are unique");
        self.0.push(NamedPrioritizer { name, prioritizer });
    }

    pub(crate) fn find(&self, name: &str) -> Result<PrioritizerId, Error> {
        match self.names().position(|other| other == name) {
            Some(index) => Ok(PrioritizerId(index)),
            None => Err(unknown_name("prioritizer", name, self.names())),
        }
    }

    pub(crate) fn name(&self, id: PrioritizerId) -> &str {
        &self.0[id.0].name
    }

    #[inline]
    pub(crate) fn get(&self, id: PrioritizerId) -> &dyn Prioritizer {
        &*self.0[id.0].prioritizer
    }

    pub(crate) fn get_mut(&mut self, id: PrioritizerId) -> &mut dyn Prioritizer {
        &mut *self.0[id.0].prioritizer
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = PrioritizerId> + use<> {
        (0..self.0.len()).map(PrioritizerId)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn Prioritizer> {
        self.0.iter_mut().map(|named| &mut *named.prioritizer)
    }

    /// Hands an object to the prioritizer of its settings.
    pub(crate) fn add_object(
        &mut self,
        object: ObjectRef<'_>,
        settings: &ObjectSettings,
    ) -> Result<(), Error> {
        let NamedPrioritizer { name, prioritizer } = &mut self.0[settings.prioritizer().0];
        prioritizer.add_object(Admission { object, profile: settings.profile_name() }).map_err(
            |reason| {
                Error::Refused(format!("the prioritizer {name:?} refuses the object: {reason}"))
            },
        )
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|named| named.name.as_str())
    }
}
