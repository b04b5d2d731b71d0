//! The settings of a class that change how its objects are measured, selected or sent.
//!
//! All objects of a page share them. So a tick asks once for each page, and a page of ordinary
//! objects takes the same path as if none of these settings existed.

use super::COARSE_TIERS;

/// What the objects of a page have of their classes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traits {
    /// The axis that distances leave out.
    pub ignored_axis: Option<usize>,
    /// Whether range is the same at any scale of a view.
    pub ignores_view_scale: bool,
    /// The distance within which a carried object must be, without and with its leave margin.
    pub own_range: Option<[f32; 2]>,
    /// Whether an attached object that is wanted makes its carrier wanted.
    pub reveals_carrier: bool,
    /// Whether a lingering object is still sent.
    pub linger_updates: bool,
    /// Whether occluders can hide an object.
    pub is_occluded: bool,
    /// What a distance is divided by under a cap.
    pub cap_weight: f32,
    /// Where each tier after the first starts, or infinity.
    pub tier_bounds: [f32; COARSE_TIERS],
    /// The period of each of those.
    pub tier_periods: [u32; COARSE_TIERS],
    /// The leave margin, if there are tiers: only the views that have an object in range count for them.
    pub tier_margin: f32,
}

impl Traits {
    /// Those of a class that sets none of them.
    pub const USUAL: Self = Self {
        ignored_axis: None,
        ignores_view_scale: false,
        own_range: None,
        reveals_carrier: false,
        linger_updates: true,
        is_occluded: false,
        cap_weight: 1.0,
        tier_bounds: [f32::INFINITY; COARSE_TIERS],
        tier_periods: [1; COARSE_TIERS],
        tier_margin: 0.0,
    };

    /// Whether distance decides an object's tier.
    #[inline]
    pub fn has_tiers(&self) -> bool {
        self.tier_bounds[0].is_finite()
    }

    /// The factor on cull distances, for a view with a scale.
    #[inline(always)]
    pub fn scale(&self, view_scale: f32) -> f32 {
        if self.ignores_view_scale { 1.0 } else { view_scale }
    }
}

/// Names some traits. The default names the usual ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TraitsId(u16);

/// The traits of every class. Classes that agree in them can share pages.
pub(super) struct AllTraits(Vec<Traits>);

impl Default for AllTraits {
    fn default() -> Self {
        Self(vec![Traits::USUAL])
    }
}

impl AllTraits {
    /// Call it at most once for each class, so that there are ids enough.
    pub(super) fn intern(&mut self, traits: Traits) -> TraitsId {
        let known = self.0.iter().position(|other| *other == traits);
        let index = known.unwrap_or_else(|| {
            self.0.push(traits);
            self.0.len() - 1
        });
        debug_assert!(index <= u16::MAX.into());
        TraitsId(index as u16)
    }

    pub(super) fn get(&self, id: TraitsId) -> &Traits {
        &self.0[usize::from(id.0)]
    }
}
