//! The filters that a config has made, and the calls that tell them which objects they have.

use relevancy_core::driver::unknown_name;
use relevancy_core::internal::{Locate, ObjectInternals};
use relevancy_core::{ConfigError, Error, Named, ObjectRef};

use crate::object_settings::ObjectSettings;
use crate::{Admission, Filter, Profile};

/// An index into a [`FilterSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FilterId(usize);

struct NamedFilter {
    name: String,
    filter: Box<dyn Filter>,
    /// Read once at the start, so that the profiles which were checked are the ones in use.
    profiles: Named<Profile>,
}

/// Every filter, whether or not an object uses it yet. None is ever removed.
#[derive(Default)]
pub(crate) struct FilterSet(Vec<NamedFilter>);

impl FilterSet {
    /// Adds a filter, unless one of its profiles is invalid.
    pub(crate) fn add(&mut self, name: String, filter: Box<dyn Filter>) -> Result<(), ConfigError> {
        debug_assert!(self.0.iter().all(|other| other.name != name), "filter names are unique");
        let profiles = filter.profiles();
        for (profile_name, profile) in profiles.iter() {
            let valid = profile.cull_distance.is_none_or(|distance| distance > 0.0);
            ConfigError::unless(valid, "cull_distance", "above 0: use `inf` for any distance")
                .map_err(|error| error.about("profile", profile_name).about("filter", &name))?;
        }
        self.0.push(NamedFilter { name, filter, profiles });
        Ok(())
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = FilterId> + use<> {
        (0..self.0.len()).map(FilterId)
    }

    pub(crate) fn find(&self, name: &str) -> Result<FilterId, Error> {
        let found = self.ids().find(|&id| self.name(id) == name);
        found.ok_or_else(|| unknown_name("filter", name, self.ids().map(|id| self.name(id))))
    }

    /// Looks up a chain of filters. A name that is repeated counts once, where it first appears.
    pub(crate) fn find_chain(&self, names: &[String]) -> Result<Vec<FilterId>, Error> {
        let mut chain = Vec::new();
        for name in names {
            let id = self.find(name)?;
            if !chain.contains(&id) {
                chain.push(id);
            }
        }
        Ok(chain)
    }

    #[inline]
    pub(crate) fn name(&self, id: FilterId) -> &str {
        &self.0[id.0].name
    }

    pub(crate) fn profiles(&self, id: FilterId) -> &Named<Profile> {
        &self.0[id.0].profiles
    }

    #[inline]
    pub(crate) fn get(&self, id: FilterId) -> &dyn Filter {
        &*self.0[id.0].filter
    }

    pub(crate) fn get_mut(&mut self, id: FilterId) -> &mut dyn Filter {
        &mut *self.0[id.0].filter
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut dyn Filter> {
        self.0.iter_mut().map(|named| &mut *named.filter)
    }

    /// Asks each filter of a chain whether it accepts a cull distance.
    pub(crate) fn check_cull_distance(
        &self,
        chain: &[FilterId],
        distance: f32,
    ) -> Result<(), Error> {
        for &id in chain {
            self.get(id).check_cull_distance(distance).map_err(|why| self.refusal(id, &why))?;
        }
        Ok(())
    }

    /// Hands a root object to the filters of its `new` settings, and takes it from those that only
    /// its `old` settings had. A new object has no old settings.
    ///
    /// If a filter refuses it, every filter is left as it was.
    pub(crate) fn assign_object(
        &mut self,
        object: ObjectRef<'_>,
        old: Option<&ObjectSettings>,
        new: &ObjectSettings,
    ) -> Result<(), Error> {
        debug_assert!(object.parent().is_none(), "no filter sees a subobject");
        for distance in object.cull_overrides() {
            self.check_cull_distance(new.chain(), distance)?;
        }
        // An override can be cleared at any time, so the distance under it must pass too.
        self.check_cull_distance(new.chain(), new.cull_distance(object.class()))?;

        // A filter that has the object already is told again, since its profile may have changed.
        let admission = Admission { object, profile: new.profile_name() };
        for (index, &id) in new.chain().iter().enumerate() {
            if let Err(reason) = self.get_mut(id).add_object(admission) {
                self.roll_back(object, old, &new.chain()[..index]);
                return Err(self.refusal(id, &reason));
            }
        }
        if let Some(old) = old {
            for &id in old.chain() {
                if !new.chain().contains(&id) {
                    self.get_mut(id).remove_object(object);
                }
            }
        }
        Ok(())
    }

    /// Undoes `add_object` in the filters that accepted an object before another refused it.
    fn roll_back(
        &mut self,
        object: ObjectRef<'_>,
        old: Option<&ObjectSettings>,
        accepted: &[FilterId],
    ) {
        for &id in accepted {
            match old {
                Some(old) if old.chain().contains(&id) => {
                    // The filter accepted this once, and there is nothing left to fall back on.
                    let admission = Admission { object, profile: old.profile_name() };
                    let _ = self.get_mut(id).add_object(admission);
                }
                _ => self.get_mut(id).remove_object(object),
            }
        }
    }

    /// Takes a root object from each filter of its chain.
    pub(crate) fn remove_object(&mut self, object: ObjectRef<'_>, chain: &[FilterId]) {
        for &id in chain {
            self.get_mut(id).remove_object(object);
        }
    }

    fn refusal(&self, id: FilterId, reason: &str) -> Error {
        Error::Refused(format!("the filter {:?} refuses the object: {reason}", self.name(id)))
    }
}
