//! The prioritizers that a config has made.

use relevancy_core::Error;
use relevancy_core::driver::unknown_name;

use crate::Prioritizer;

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

    fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|named| named.name.as_str())
    }
}
