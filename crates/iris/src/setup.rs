//! From a config to filters, prioritizers and the driver's tuning.

use relevancy_core::driver::{ComponentConfig, CreditKind, Registry, Setup, Tuning};
use relevancy_core::internal::Locate;
use relevancy_core::{ConfigError, Named, Section};

use crate::IrisConfig;

/// Parses the `iris` section, and checks its numbers.
pub(crate) fn parse_config(setup: &Setup<'_>) -> Result<IrisConfig, ConfigError> {
    let config: IrisConfig = setup.config.iris.parse()?;
    let threshold = config.send_threshold;
    ConfigError::unless(
        threshold.is_finite() && threshold >= 0.0,
        "send_threshold",
        "finite and at least 0",
    )?;
    let throttle = config.hysteresis.throttle;
    ConfigError::unless((1..=128).contains(&throttle), "throttle", "from 1 to 128")?;
    Ok(config)
}

pub(crate) fn tuning(config: &IrisConfig) -> Tuning {
    let mut tuning = Tuning::default();
    // A spawn starts one tick of full priority ahead of an update.
    tuning.credit = CreditKind::Priority { spawn: 1.0 };
    tuning.linger_throttle = config.hysteresis.throttle;
    tuning.never_lingers = !config.hysteresis.enabled;
    tuning.validate = config.validate;
    tuning
}

/// Makes the filters or prioritizers that the config defines, and then one of each other kind,
/// under the kind's name and with no settings.
pub(crate) fn make_components<T: ?Sized>(
    noun: &str,
    kinds: &Registry<T>,
    defined: &Named<ComponentConfig>,
    is_named_by_a_class: impl Fn(&str) -> bool,
    setup: &Setup<'_>,
) -> Result<Vec<(String, Box<T>)>, ConfigError> {
    let mut components = Vec::new();
    for (name, ComponentConfig { kind, settings, .. }) in defined.iter() {
        let component =
            kinds.make(kind, settings, setup.config).map_err(|error| error.about(noun, name))?;
        components.push((name.to_owned(), component));
    }
    for kind in kinds.kinds().filter(|kind| defined.get(kind).is_none()) {
        match kinds.make(kind, &Section::default(), setup.config) {
            Ok(component) => components.push((kind.to_owned(), component)),
            Err(error) if is_named_by_a_class(kind) => return Err(error.about(noun, kind)),
            // A kind may need settings, which is no fault as long as no class asks for it bare.
            Err(_) => {}
        }
    }
    Ok(components)
}
