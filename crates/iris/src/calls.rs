//! The calls that change one object's settings, to and from the form in which a log holds them.

use relevancy_core::driver::Call;
use relevancy_core::{Error, ObjectId, ObjectRef};

// Saved logs hold these names, so they cannot change.
const FILTERS_CALL: &str = "filters";
const PROFILE_CALL: &str = "profile";
/// If the call's value is true, its first name is the profile. The other names are the filters.
const FILTERS_AND_PROFILE_CALL: &str = "choice";
const PRIORITIZER_CALL: &str = "prioritizer";

/// A change to one object's settings.
pub(crate) enum SettingsChange {
    Filters(Vec<String>),
    Profile(Option<String>),
    /// Sets both at once, since either may be refused without the other. A recording that begins
    /// mid-game needs it.
    FiltersAndProfile(Vec<String>, Option<String>),
    Prioritizer(String),
}

impl SettingsChange {
    /// Reads a call to the driver itself, which is about `object`.
    pub(crate) fn from_call(call: &Call, object: ObjectRef<'_>) -> Result<Self, Error> {
        let name = call.name.as_str();
        let is_about_filters =
            matches!(name, FILTERS_CALL | PROFILE_CALL | FILTERS_AND_PROFILE_CALL);
        if is_about_filters && object.parent().is_some() {
            return Err(Error::Subobject("filters"));
        }
        match (name, call.names.as_slice()) {
            (FILTERS_CALL, filters) => Ok(Self::Filters(filters.to_vec())),
            (PROFILE_CALL, []) => Ok(Self::Profile(None)),
            (PROFILE_CALL, [profile]) => Ok(Self::Profile(Some(profile.clone()))),
            (FILTERS_AND_PROFILE_CALL, [profile, filters @ ..]) if call.value => {
                Ok(Self::FiltersAndProfile(filters.to_vec(), Some(profile.clone())))
            }
            (FILTERS_AND_PROFILE_CALL, filters) if !call.value => {
                Ok(Self::FiltersAndProfile(filters.to_vec(), None))
            }
            (PRIORITIZER_CALL, [prioritizer]) => Ok(Self::Prioritizer(prioritizer.clone())),
            _ => Err(call.refusal()),
        }
    }

    pub(crate) fn into_call(self, object: ObjectId) -> Call {
        let has_profile = matches!(self, Self::FiltersAndProfile(_, Some(_)));
        let (name, names) = match self {
            Self::Filters(filters) => (FILTERS_CALL, filters),
            Self::Profile(profile) => (PROFILE_CALL, Vec::from_iter(profile)),
            Self::FiltersAndProfile(filters, profile) => {
                (FILTERS_AND_PROFILE_CALL, profile.into_iter().chain(filters).collect())
            }
            Self::Prioritizer(prioritizer) => (PRIORITIZER_CALL, vec![prioritizer]),
        };
        let mut call = Call::new(name, "");
        call.object = Some(object);
        call.names = names;
        call.value = has_profile;
        call
    }
}
