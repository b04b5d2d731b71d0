//! A value that a class takes from its filter profile, or else from a default.

use std::collections::HashMap;

use super::account::{Account, SHOWS_LESS};
use super::entry::{Entry, LineError, Table};
use super::setting::Setting;

pub(super) const UNUSED: &str = "no Spatial class in the files uses these";

/// One of the structs of a list of profiles.
pub(super) struct Profile {
    pub(super) name: Entry,
    pub(super) fields: Table,
}

impl Profile {
    pub(super) fn read_all(lines: &[Entry], account: &mut Account) -> Result<Vec<Self>, LineError> {
        let mut profiles = Vec::new();
        for line in lines {
            let fields = line.fields()?;
            let name = match fields.get("ProfileName") {
                Some(name) => name,
                None => line.required(&fields, "FilterProfileName")?,
            };
            account.unless_carried(line, UNUSED);
            profiles.push(Self { name: name.clone(), fields });
        }
        Ok(profiles)
    }
}

pub(super) struct ByProfile<T> {
    default: Setting<T>,
    /// Every profile's name, with its value if it has one.
    profiles: HashMap<String, Option<Setting<T>>>,
}

impl<T: Clone + PartialOrd> ByProfile<T> {
    /// Reads one field of each profile. Of two profiles with one name, the smaller value counts.
    pub(super) fn read(
        default: Setting<T>,
        profiles: &[Profile],
        account: &mut Account,
        read: impl Fn(&Table, &mut Account) -> Result<Option<Setting<T>>, LineError>,
    ) -> Result<Self, LineError> {
        account.pass_over(&default, UNUSED);
        let mut values = HashMap::<_, Option<Setting<T>>>::new();
        for Profile { name, fields } in profiles {
            let slot = values.entry(name.name()).or_default();
            if let Some(value) = read(fields, account)? {
                account.pass_over(&value, UNUSED);
                let both = slot.take().into_iter().chain([value.because_of(name)]);
                *slot = both.reduce(|one, other| account.lesser(one, other, SHOWS_LESS));
            }
        }
        Ok(Self { default, profiles: values })
    }

    pub(super) fn defines(&self, profile: &Entry) -> bool {
        self.profiles.contains_key(&profile.name())
    }

    pub(super) fn get(&self, profile: Option<&Entry>) -> Setting<T> {
        let own = profile.and_then(|profile| self.profiles.get(&profile.name())?.clone());
        own.map_or_else(|| self.default.clone(), |own| own.because(profile))
    }

    /// Explains why none of the values is used.
    pub(super) fn pass_over(&self, account: &mut Account, why: &'static str) {
        for setting in self.profiles.values().flatten().chain([&self.default]) {
            account.pass_over(setting, why);
        }
    }
}
