//! How an object's updates are sent: its terms in the score, and its use of the fast shared path.

use std::hash::{Hash, Hasher};

use relevancy_core::driver::Call;
use relevancy_core::{ConfigError, Error, ObjectId};

use crate::RepGraphClass;

// Saved logs hold these names, so they cannot change.
pub(crate) const BIAS_CALL: &str = "bias";
pub(crate) const DISTANCE_SCALE_CALL: &str = "distance_scale";
pub(crate) const STARVATION_SCALE_CALL: &str = "starvation_scale";
const FAST_SHARED_CALL: &str = "fast_shared";

/// The call that sets one term of an object, or with `None` goes back to its class's.
pub(crate) fn term_call(name: &str, object: ObjectId, value: Option<f32>) -> Call {
    let mut call = Call::new(name, "");
    call.object = Some(object);
    call.numbers.extend(value.map(f64::from));
    call
}

pub(crate) fn fast_shared_call(object: ObjectId, on: bool) -> Call {
    let mut call = Call::new(FAST_SHARED_CALL, "");
    call.object = Some(object);
    call.value = on;
    call
}

/// An object's terms in the score.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Terms {
    pub(crate) bias: f32,
    pub(crate) distance_scale: f32,
    pub(crate) starvation_scale: f32,
}

impl Terms {
    fn check(self) -> Result<Self, ConfigError> {
        ConfigError::unless(self.bias.is_finite(), "bias", "finite")?;
        for (field, scale) in
            [("distance_scale", self.distance_scale), ("starvation_scale", self.starvation_scale)]
        {
            ConfigError::unless(scale.is_finite() && scale >= 0.0, field, "finite and at least 0")?;
        }
        Ok(self)
    }

    /// Terms are part of the keys of maps, and floats can be hashed only by their bits.
    fn bits(self) -> [u32; 3] {
        let Self { bias, distance_scale, starvation_scale } = self;
        [bias, distance_scale, starvation_scale].map(f32::to_bits)
    }
}

impl PartialEq for Terms {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for Terms {}

impl Hash for Terms {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

/// The settings of a class, or of one object.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SendSettings {
    pub(crate) terms: Terms,
    pub(crate) fast_shared: bool,
}

impl SendSettings {
    pub(crate) fn new(class: &RepGraphClass) -> Result<Self, ConfigError> {
        let terms = Terms {
            bias: class.bias.unwrap_or(0.0),
            distance_scale: class.distance_scale.unwrap_or(1.0),
            starvation_scale: class.starvation_scale.unwrap_or(1.0),
        };
        Ok(Self { terms: terms.check()?, fast_shared: class.fast_shared.unwrap_or(false) })
    }

    /// These settings as a call changes them. `of_class` has the terms that a call can go back to.
    pub(crate) fn after(mut self, call: &Call, of_class: Terms) -> Result<Self, Error> {
        let number = match call.numbers[..] {
            [] => None,
            [number] => Some(number as f32),
            _ => return Err(call.refusal()),
        };
        let terms = &mut self.terms;
        match call.name.as_str() {
            BIAS_CALL => terms.bias = number.unwrap_or(of_class.bias),
            DISTANCE_SCALE_CALL => terms.distance_scale = number.unwrap_or(of_class.distance_scale),
            STARVATION_SCALE_CALL => {
                terms.starvation_scale = number.unwrap_or(of_class.starvation_scale);
            }
            FAST_SHARED_CALL if number.is_none() => self.fast_shared = call.value,
            _ => return Err(call.refusal()),
        }
        terms.check().map_err(|error| Error::Refused(error.message().to_owned()))?;
        Ok(self)
    }

    /// The calls that give an object these settings.
    pub(crate) fn calls(self, object: ObjectId) -> [Call; 4] {
        let Terms { bias, distance_scale, starvation_scale } = self.terms;
        [
            term_call(BIAS_CALL, object, Some(bias)),
            term_call(DISTANCE_SCALE_CALL, object, Some(distance_scale)),
            term_call(STARVATION_SCALE_CALL, object, Some(starvation_scale)),
            fast_shared_call(object, self.fast_shared),
        ]
    }
}

/// What the objects of a route share of their settings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SharedSendSettings {
    /// `None` if each object has its own. A route for every value would leave pages nearly empty.
    pub(crate) terms: Option<Terms>,
    pub(crate) fast_shared: bool,
}
