//! From a config to filters, prioritizers and each class's choice of them.

use std::any::Any;

use relevancy_core::driver::{ComponentConfig, Heir, Registry, Setup, Tuning};
use relevancy_core::internal::Locate;
use relevancy_core::{Class, ConfigError, Named, Relevance};

use crate::choice::{Choice, Overruled};
use crate::filters::Grid;
use crate::pipeline::NamedFilter;
use crate::{Iris, IrisClass, IrisConfig};

const SHIPPED_LINGERS: [(&str, u32); 4] =
    [("Default", 4), ("Important", 8), ("Decoration", 2), ("Pawn", 30)];

/// A class's choices, with those that it inherits.
#[derive(Clone, Default)]
struct Merged {
    filters: Option<Vec<String>>,
    profile: Option<String>,
    overruled: Overruled,
    prioritizer: Option<String>,
}

impl Merged {
    fn take_in(&mut self, Heir { own, fields, changes_relevance }: Heir<'_, IrisClass>) {
        if changes_relevance {
            (self.filters, self.profile) = (None, None);
        }
        self.filters = own.filters.clone().or(self.filters.take());
        self.prioritizer = own.prioritizer.clone().or(self.prioritizer.take());
        if own.profile.is_some() || self.profile.is_none() {
            (self.profile, self.overruled) = (own.profile.clone(), Overruled::default());
        } else {
            self.overruled.cull_distance |= fields.cull_distance.is_some();
            self.overruled.linger |= fields.linger.is_some();
        }
    }
}

impl Iris {
    pub(crate) fn configure(&mut self, setup: &Setup<'_>) -> Result<Tuning, ConfigError> {
        let config: IrisConfig = setup.config.iris.parse()?;
        let (threshold, hysteresis) = (config.send_threshold, &config.hysteresis);
        ConfigError::unless(
            threshold.is_finite() && threshold >= 0.0,
            "send_threshold",
            "finite and at least 0",
        )?;
        ConfigError::unless((1..=128).contains(&hysteresis.throttle), "throttle", "from 1 to 128")?;
        self.send_threshold = threshold;
        let own_lingers = hysteresis.profiles.iter().map(|(name, linger)| (name, *linger));
        let lingers: Named<u32> = SHIPPED_LINGERS.into_iter().chain(own_lingers).collect();
        self.linger_names = lingers.names().map(str::to_owned).collect();
        self.lingers = hysteresis.enabled.then_some(lingers);

        let classes = setup.inherit(&config.classes, Merged::take_in)?;
        let named_filters: Vec<_> =
            classes.iter().flat_map(|class| class.filters.iter().flatten()).collect();
        for (name, filter) in
            make_all("filter", &self.filter_kinds, &config.filters, &named_filters, setup)?
        {
            let profiles = filter.profiles();
            for (profile, settings) in profiles.iter() {
                let valid = settings.cull_distance.is_none_or(|distance| distance > 0.0);
                ConfigError::unless(valid, "cull_distance", "above 0: use `inf` for any distance")
                    .map_err(|error| error.about("profile", profile).about("filter", &name))?;
            }
            self.filters.push(NamedFilter { name, filter, profiles });
        }
        let named: Vec<_> = classes.iter().flat_map(|class| &class.prioritizer).collect();
        self.prioritizers =
            make_all("prioritizer", &self.prioritizer_kinds, &config.prioritizers, &named, setup)?;
        for (class, written) in setup.classes.iter().zip(&classes) {
            let choice = self.choose_for(class, written);
            self.by_class.push(
                choice.map_err(|error| ConfigError::from(error).about("class", &class.name))?,
            );
        }

        let mut tuning = Tuning::default();
        (tuning.credit, tuning.linger_throttle, tuning.validate) = (
            relevancy_core::driver::CreditKind::Priority { spawn: 1.0 },
            hysteresis.throttle,
            config.validate,
        );
        Ok(tuning)
    }

    fn choose_for(&self, class: &Class, written: &Merged) -> Result<Choice, relevancy_core::Error> {
        let (filter, prioritizer) = match class.relevance {
            Relevance::Spatial => (Some("Grid"), "Sphere"),
            Relevance::Manual => (Some("FilterOut"), "Static"),
            _ => (None, "Static"),
        };
        let filters = written
            .filters
            .clone()
            .unwrap_or_else(|| filter.map(str::to_owned).into_iter().collect());
        let prioritizer =
            self.find_prioritizer(written.prioritizer.as_deref().unwrap_or(prioritizer))?;
        let choice =
            self.choose(&filters, written.profile.as_deref(), written.overruled, prioritizer)?;
        self.check_distance(&choice, choice.settings.cull_distance.unwrap_or(class.cull_distance))?;
        Ok(choice)
    }

    /// How the `iris` section gives a class a smaller scope than the class itself asks for.
    pub(crate) fn narrows(&self, at: usize, class: &Class) -> Option<String> {
        let choice = self.by_class.get(at)?;
        let (mut ranged, mut drops_margin) = (false, false);
        for named in choice.chain.iter().map(|&filter| &self.filters[filter]) {
            match (&*named.filter as &dyn Any).downcast_ref::<Grid>() {
                Some(grid) if class.relevance == Relevance::Spatial => {
                    (ranged, drops_margin) = (true, drops_margin || !grid.has_margin());
                }
                _ if named.filter.constant() == Some(true) => {}
                _ => return Some(format!("the filter {:?}", named.name)),
            }
        }
        let profile = choice.profile.as_deref().unwrap_or_default();
        let distance = choice.settings.cull_distance.unwrap_or(class.cull_distance);
        let lingers_less = choice.settings.linger.is_some_and(|linger| linger < class.linger);
        if !ranged {
            None
        } else if distance < class.cull_distance {
            Some(format!("the shorter cull distance of the profile {profile:?}"))
        } else if drops_margin && distance < class.cull_distance + class.leave_margin {
            Some("`Cells` mode, which has no leave margin,".to_owned())
        } else if lingers_less && self.lingers.is_none() {
            Some("switching hysteresis off".to_owned())
        } else {
            lingers_less.then(|| format!("the shorter linger of the profile {profile:?}"))
        }
    }
}

/// Makes what the config defines, and one of each other kind under the kind's name. A kind that
/// cannot do without settings is an error only if a class names it.
fn make_all<T: ?Sized>(
    noun: &str,
    kinds: &Registry<T>,
    defined: &Named<ComponentConfig>,
    named_by_classes: &[&String],
    setup: &Setup<'_>,
) -> Result<Vec<(String, Box<T>)>, ConfigError> {
    let mut all = Vec::new();
    for (name, ComponentConfig { kind, settings, .. }) in defined.iter() {
        let made =
            kinds.make(kind, settings, setup.config).map_err(|error| error.about(noun, name))?;
        all.push((name.to_owned(), made));
    }
    for kind in kinds.kinds().filter(|kind| defined.get(kind).is_none()) {
        match kinds.make(kind, &Default::default(), setup.config) {
            Ok(made) => all.push((kind.to_owned(), made)),
            Err(error) if named_by_classes.iter().any(|name| *name == kind) => {
                return Err(error.about(noun, kind));
            }
            Err(_) => {}
        }
    }
    Ok(all)
}
