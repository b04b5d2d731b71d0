//! The part of a page that exists only once something in it differs from the defaults.

use super::{COARSE_TIERS, Relocation, Traits};
use crate::lanes::{LANES, Lanes};

#[derive(Clone)]
pub(super) struct Unusual {
    pub(super) priorities: Lanes,
    pub(super) periods: [u32; LANES],
    pub(super) radii: Lanes,
    /// No lane's radius is greater.
    pub(super) max_radius: f32,
    pub(super) traits: Traits,
    /// The lanes with an own range whose object, or whose root, is attached.
    pub(super) riding: u32,
    /// By tier: the lanes with a change since the last tick that no coarser tier has.
    pub(super) fine_changes: [u32; COARSE_TIERS],
}

/// What a page without one reads as.
pub(super) static USUAL: Unusual = Unusual {
    priorities: [1.0; LANES],
    periods: [1; LANES],
    radii: [0.0; LANES],
    max_radius: 0.0,
    traits: Traits::USUAL,
    riding: 0,
    fine_changes: [0; COARSE_TIERS],
};

impl Unusual {
    pub(super) fn set_radius(&mut self, lane: usize, radius: f32) {
        self.radii[lane] = radius;
        self.max_radius = self.max_radius.max(radius);
    }

    /// Gives a lane the defaults again.
    pub(super) fn clear(&mut self, lane: usize) {
        self.priorities[lane] = USUAL.priorities[lane];
        self.periods[lane] = USUAL.periods[lane];
        self.radii[lane] = USUAL.radii[lane];
        for mask in self.fine_changes.iter_mut().chain([&mut self.riding]) {
            *mask &= !(1 << lane);
        }
    }

    /// Whether a lane differs from the defaults.
    pub(super) fn matters_in(&self, lane: usize) -> bool {
        let masks = self.fine_changes.iter().fold(self.riding, |any, mask| any | mask);
        masks >> lane & 1 != 0
            || self.priorities[lane] != USUAL.priorities[lane]
            || self.periods[lane] != USUAL.periods[lane]
            || self.radii[lane] != USUAL.radii[lane]
    }

    pub(super) fn relocate(&mut self, new: &mut Self, relocation: Relocation) {
        // There is no `..`, so a new field must say how it follows.
        let Self { priorities, periods, radii, riding, fine_changes, max_radius: _, traits: _ } =
            self;
        let (from, to) = (relocation.from.lane(), relocation.to.lane());
        new.priorities[to] = priorities[from];
        new.periods[to] = periods[from];
        new.set_radius(to, radii[from]);
        relocation.move_bit(riding, &mut new.riding);
        for (old, new) in fine_changes.iter_mut().zip(&mut new.fine_changes) {
            relocation.move_bit(old, new);
        }
    }
}
