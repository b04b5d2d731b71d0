//! Unreal's prioritizer classes, and the settings here that their keys become.

use std::collections::BTreeMap;

use relevancy::Section;

use super::account::Account;
use super::entry::{LineError, Table};
use super::report::Reason;
use super::sections::Sections;
use super::setting::{Setting, flag};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Sphere,
    SphereWithOwnerBoost,
    FieldOfView,
    CountLimiter,
}

/// Unreal's key and ours, for numbers that may be anything from 0 up.
type Keys = &'static [(&'static str, &'static str)];

const SPHERE_KEYS: Keys = &[
    ("InnerRadius", "inner_radius"),
    ("OuterRadius", "outer_radius"),
    ("InnerPriority", "inner_priority"),
    ("OuterPriority", "outer_priority"),
    ("OutsidePriority", "outside_priority"),
];
const BOOST_KEYS: Keys = &[("OwnerPriorityBoost", "owner_boost")];
const FIELD_OF_VIEW_KEYS: Keys = &[
    ("InnerSphereRadius", "inner_radius"),
    ("InnerSpherePriority", "inner_priority"),
    ("OuterSphereRadius", "outer_radius"),
    ("OuterSpherePriority", "outer_priority"),
    ("InnerConeLength", "cone_inner_length"),
    ("ConeLength", "cone_length"),
    ("MaxConePriority", "cone_inner_priority"),
    ("MinConePriority", "cone_outer_priority"),
    ("LineOfSightWidth", "sight_width"),
    ("LineOfSightPriority", "sight_priority"),
    ("OutsidePriority", "outside_priority"),
];
const LIMITER_KEYS: Keys =
    &[("Priority", "priority"), ("OwningConnectionPriority", "owner_priority")];

/// Two distances of which the first may not pass the second, each with its default here.
type Span = [(&'static str, f32); 2];

const SPHERE_SPAN: Span = [("inner_radius", 2000.0), ("outer_radius", 10_000.0)];
const CONE_SPAN: Span = [("cone_inner_length", 3000.0), ("cone_length", 20_000.0)];

type Numbers = BTreeMap<&'static str, Setting<f32>>;

impl Kind {
    pub(super) const ALL: [Self; 4] =
        [Self::Sphere, Self::SphereWithOwnerBoost, Self::FieldOfView, Self::CountLimiter];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Sphere => "Sphere",
            Self::SphereWithOwnerBoost => "SphereWithOwnerBoost",
            Self::FieldOfView => "FieldOfView",
            Self::CountLimiter => "CountLimiter",
        }
    }

    pub(super) fn unreal_class(self) -> &'static str {
        match self {
            Self::Sphere => "SphereNetObjectPrioritizer",
            Self::SphereWithOwnerBoost => "SphereWithOwnerBoostNetObjectPrioritizer",
            Self::FieldOfView => "FieldOfViewNetObjectPrioritizer",
            Self::CountLimiter => "NetObjectCountLimiter",
        }
    }

    /// The path of the config class that Unreal ships for it.
    pub(super) fn config_class(self) -> String {
        format!("IrisCore.{}Config", self.unreal_class())
    }

    /// The section of that class, with what it inherits.
    pub(super) fn section(self, sections: &Sections) -> Table {
        let own = sections.get(&self.config_class());
        match self {
            Self::SphereWithOwnerBoost => own.over(&Self::Sphere.section(sections)),
            Self::Sphere | Self::FieldOfView | Self::CountLimiter => own.clone(),
        }
    }

    /// The settings that a section gives, which the caller must write to the config.
    pub(super) fn carry_settings(
        self,
        section: &Table,
        account: &mut Account,
    ) -> Result<Section, LineError> {
        let keys: &[Keys] = match self {
            Self::Sphere => &[SPHERE_KEYS],
            Self::SphereWithOwnerBoost => &[SPHERE_KEYS, BOOST_KEYS],
            Self::FieldOfView => &[FIELD_OF_VIEW_KEYS],
            Self::CountLimiter => &[LIMITER_KEYS],
        };
        let mut numbers = Numbers::new();
        for (key, field) in keys.concat() {
            if let Some(number) = account.number(section.get(key), 0.0..=1e15)? {
                numbers.insert(field, number);
            }
        }
        let mut fields = Vec::new();
        match self {
            Self::Sphere | Self::SphereWithOwnerBoost => {
                put_in_order(&mut numbers, SPHERE_SPAN, account)
            }
            Self::FieldOfView => {
                put_in_order(&mut numbers, CONE_SPAN, account);
                if let Some(degrees) =
                    account.number(section.get("ConeFieldOfViewDegrees"), 0.01..=360.0)?
                {
                    numbers.insert("cone_degrees", degrees);
                }
            }
            Self::CountLimiter => fields = carry_limits(section, account)?,
        }
        fields.extend(
            numbers.iter().map(|(field, number)| format!("{field}: {:?}", account.carry(number))),
        );
        if fields.is_empty() {
            return Ok(Section::default());
        }
        Ok(Section::from_ron(&format!("({})", fields.join(", "))))
    }
}

/// Moves one end of a span that is the wrong way round, which would not load.
fn put_in_order(numbers: &mut Numbers, span: Span, account: &mut Account) {
    let [(near_field, _), (far_field, _)] = span;
    let [near, far] = span
        .map(|(field, default)| numbers.get(field).cloned().unwrap_or(Setting::assumed(default)));
    if near.peek() <= far.peek() {
        return;
    }
    if !numbers.contains_key(far_field) {
        numbers.insert(far_field, near);
        return;
    }
    for entry in near.sources() {
        account.remark(entry, Reason::changed("an inner distance is cut to the outer one"));
    }
    numbers.insert(near_field, far);
}

fn carry_limits(section: &Table, account: &mut Account) -> Result<Vec<String>, LineError> {
    let mut fields = Vec::new();
    if let Some(count) = account.count(section.get("MaxObjectCount"), 1..=u16::MAX)? {
        fields.push(format!("count: {}", account.carry(&count)));
    }
    if let Some(mode) = section.get("Mode") {
        let order = match mode.name().rsplit("::").next() {
            Some("fill") => "InTurn",
            Some("roundrobin") => "RoundRobin",
            _ => return Err(mode.error("expected Fill or RoundRobin")),
        };
        fields.push(format!("order: {}", account.carry(&Setting::new(order, mode))));
    }
    if let Some(fast_lane) = flag(section.get("bEnableOwnedObjectsFastLane"))? {
        if *fast_lane.peek() {
            account.carry(&fast_lane);
        }
        account.pass_over(&fast_lane, "a limiter here never counts a connection's own objects");
    }
    Ok(fields)
}
