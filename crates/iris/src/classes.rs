//! From what the `iris` section says of a class to the settings of its objects.

use std::any::Any;

use relevancy_core::driver::{ClassSection, DriverClass};
use relevancy_core::{Class, ClassConfig, Error, Relevance, Section};

use crate::IrisClass;
use crate::filter_set::FilterSet;
use crate::filters::Grid;
use crate::object_settings::ObjectSettings;
use crate::prioritizer_set::PrioritizerSet;
use crate::profiles::{ProfileRef, Profiles};

/// The names that a class gives or inherits. `None` stands for the default of its relevance.
#[derive(Clone, Default)]
pub(crate) struct MergedClass {
    filters: Option<Vec<String>>,
    profile: ProfileRef,
    prioritizer: Option<String>,
}

impl DriverClass for MergedClass {
    type Written = IrisClass;

    fn section_in(fields: &ClassConfig) -> &Section {
        &fields.iris
    }

    fn merge(&mut self, class: ClassSection<'_, IrisClass>) {
        let ClassSection { own, fields: common, changes_relevance } = class;
        if changes_relevance {
            // These decide scope, so they suit only the relevance that they were chosen for.
            self.filters = None;
            self.profile = ProfileRef::default();
        }
        if own.filters.is_some() {
            self.filters = own.filters.clone();
        }
        if own.prioritizer.is_some() {
            self.prioritizer = own.prioritizer.clone();
        }
        if own.profile.is_some() {
            self.profile = ProfileRef::new(own.profile.as_deref());
        } else if self.profile.name.is_some() {
            // A subclass's own fields beat a profile that it only inherits.
            self.profile.ignores_cull_distance |= common.cull_distance.is_some();
            self.profile.ignores_linger |= common.linger.is_some();
        }
    }
}

impl MergedClass {
    pub(crate) fn names_filter(&self, name: &str) -> bool {
        self.filters.iter().flatten().any(|filter| filter == name)
    }

    pub(crate) fn names_prioritizer(&self, name: &str) -> bool {
        self.prioritizer.as_deref() == Some(name)
    }

    /// Looks its names up, and has its filters check its cull distance.
    pub(crate) fn resolve(
        &self,
        class: &Class,
        filters: &FilterSet,
        prioritizers: &PrioritizerSet,
        profiles: &Profiles,
    ) -> Result<ObjectSettings, Error> {
        let (default_filter, default_prioritizer) = match class.relevance {
            Relevance::Spatial => (Some("Grid"), "Sphere"),
            Relevance::Manual => (Some("FilterOut"), "Static"),
            Relevance::Always | Relevance::OwnerOnly => (None, "Static"),
            unknown => {
                return Err(Error::Refused(format!("Iris does not support {unknown:?} classes")));
            }
        };
        let prioritizer =
            prioritizers.find(self.prioritizer.as_deref().unwrap_or(default_prioritizer))?;
        let chain = match (&self.filters, default_filter) {
            (Some(names), _) => filters.find_chain(names)?,
            (None, Some(name)) => vec![filters.find(name)?],
            (None, None) => Vec::new(),
        };
        let settings =
            ObjectSettings::new(chain, self.profile.clone(), prioritizer, filters, profiles)?;
        filters.check_cull_distance(settings.chain(), settings.cull_distance(class))?;
        Ok(settings)
    }
}

/// Names what gives a class a smaller scope under Iris than its common fields ask for, if anything
/// does. Another driver would show more, so the config must not be run with one.
pub(crate) fn narrowing(
    class: &Class,
    settings: &ObjectSettings,
    filters: &FilterSet,
    profiles: &Profiles,
) -> Option<String> {
    let mut has_grid = false;
    let mut loses_leave_margin = false;
    for &id in settings.chain() {
        let filter = filters.get(id);
        match (filter as &dyn Any).downcast_ref::<Grid>() {
            Some(grid) if class.relevance == Relevance::Spatial => {
                has_grid = true;
                loses_leave_margin |= !grid.has_leave_margin();
            }
            _ if filter.constant() == Some(true) => {}
            _ => return Some(format!("the filter {:?}", filters.name(id))),
        }
    }
    // Without a grid nothing goes out of range, so neither distance nor linger matters.
    if !has_grid {
        return None;
    }

    let profile = settings.profile_name().unwrap_or_default();
    let distance = settings.cull_distance(class);
    if distance < class.cull_distance {
        Some(format!("the shorter cull distance of the profile {profile:?}"))
    } else if loses_leave_margin && distance < class.cull_distance + class.leave_margin {
        Some("`Cells` mode, which has no leave margin,".to_owned())
    } else if settings.linger(class) >= class.linger {
        None
    } else if profiles.hysteresis_enabled() {
        Some(format!("the shorter linger of the profile {profile:?}"))
    } else {
        Some("switching hysteresis off".to_owned())
    }
}
