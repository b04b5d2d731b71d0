//! From the name of a profile to a cull distance and a linger.

use relevancy_core::driver::unknown_name;
use relevancy_core::{Error, Named};

use crate::filter_set::{FilterId, FilterSet};
use crate::{HysteresisConfig, Profile};

const BUILT_IN_LINGERS: [(&str, u32); 4] =
    [("Default", 4), ("Important", 8), ("Decoration", 2), ("Pawn", 30)];

/// The profile that a class or an object names, and which of its values apply.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ProfileRef {
    pub(crate) name: Option<String>,
    /// Set for a subclass that inherits the profile, but has a `cull_distance` of its own.
    pub(crate) ignores_cull_distance: bool,
    /// Set for a subclass that inherits the profile, but has a `linger` of its own.
    pub(crate) ignores_linger: bool,
}

impl ProfileRef {
    /// The whole of a profile, or no profile.
    pub(crate) fn new(name: Option<&str>) -> Self {
        Self { name: name.map(str::to_owned), ..Self::default() }
    }
}

/// The profiles of the `hysteresis` section. Each filter may define further ones.
#[derive(Default)]
pub(crate) struct Profiles {
    /// Kept even with hysteresis off, so that switching it off leaves every name valid.
    lingers: Named<u32>,
    hysteresis_enabled: bool,
}

impl Profiles {
    pub(crate) fn new(config: &HysteresisConfig) -> Self {
        let mut lingers = Named::from_iter(BUILT_IN_LINGERS);
        for (name, &linger) in config.profiles.iter() {
            lingers.insert(name, linger);
        }
        Self { lingers, hysteresis_enabled: config.enabled }
    }

    pub(crate) fn hysteresis_enabled(&self) -> bool {
        self.hysteresis_enabled
    }

    /// The values that replace the class's, for an object with a profile and a chain of filters.
    pub(crate) fn resolve(
        &self,
        profile: &ProfileRef,
        chain: &[FilterId],
        filters: &FilterSet,
    ) -> Result<Profile, Error> {
        let mut values = match &profile.name {
            Some(name) => self.find(name, chain, filters)?,
            None => Profile::default(),
        };
        if profile.ignores_cull_distance {
            values.cull_distance = None;
        }
        if profile.ignores_linger {
            values.linger = None;
        }
        if !self.hysteresis_enabled {
            values.linger = Some(0);
        }
        Ok(values)
    }

    /// Merges every definition of a name. The largest values win, so that none of them hides what
    /// another would show.
    fn find(&self, name: &str, chain: &[FilterId], filters: &FilterSet) -> Result<Profile, Error> {
        let tables = || chain.iter().map(|&id| filters.profiles(id));
        let names = || tables().flat_map(Named::names).chain(self.lingers.names());
        if !names().any(|known| known == name) {
            return Err(unknown_name("profile", name, names()));
        }
        let definitions = || tables().filter_map(|table| table.get(name));
        let cull_distances = definitions().filter_map(|profile| profile.cull_distance);
        let lingers = definitions().filter_map(|profile| profile.linger);
        Ok(Profile {
            cull_distance: cull_distances.reduce(f32::max),
            linger: lingers.chain(self.lingers.get(name).copied()).max(),
        })
    }
}
