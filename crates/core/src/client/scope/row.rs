//! What one connection makes of one page.

use std::ops::Deref;

use relevancy_bitset::{assign, ones_where};
use relevancy_index::{Flag, ObjectId, Page, Relocation, check_empty, lane_masks};

use super::own_range;
use crate::client::Want;
use crate::driver::Viewer;

lane_masks! {
    /// The steps from what the driver wants to the scope. They follow an object to another page.
    pub(crate) struct ScopeMasks {
        /// The driver wants it, or it is revealed. An attached object counts too, so that its row is here when it is
        /// detached. A private object counts only if it is allowed.
        wanted,
        /// The driver wants it, it is allowed, and nothing carries it.
        selected,
        /// It is no longer selected, and its linger has not run out.
        lingering,
        /// The cap has no room for it.
        displaced,
        /// Wanted as owned, as a view target, or through an inclusion group.
        pinned,
        /// What carries it, or something that it depends on, is in scope.
        led,
        /// In scope.
        scope,
        /// In scope when events were last reported.
        reported,
    }
}

/// What is worked out again when an object arrives in a page, since that touches its lane. So these
/// need not follow it.
#[derive(Clone, Copy, Debug, Default)]
struct Cache {
    /// The driver wants it by something other than distance, so no cap applies.
    listed: u32,
    /// The lanes whose rules have been read since they last changed.
    checked: u32,
    /// Those of them that the rules forbid.
    forbidden: u32,
    /// The lanes whose `pinned` is out of date.
    stale_pins: u32,
    /// The lanes whose `led` is out of date.
    stale_leads: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScopeRow {
    masks: ScopeMasks,
    cache: Cache,
}

impl Deref for ScopeRow {
    type Target = ScopeMasks;

    #[inline(always)]
    fn deref(&self) -> &ScopeMasks {
        &self.masks
    }
}

impl ScopeRow {
    /// The lanes that are, or might come, in scope. A row without any is dropped.
    #[inline]
    pub(super) fn known(&self) -> u32 {
        self.wanted | self.lingering | self.pinned | self.led | self.scope
    }

    /// The lanes that the driver wants by something other than distance.
    pub(crate) fn listed(&self) -> u32 {
        self.cache.listed
    }

    /// The lanes that the driver wants, and the rules forbid, apart from private ones.
    pub(crate) fn forbidden(&self) -> u32 {
        self.wanted & self.cache.forbidden & !self.selected
    }

    /// The lanes that a cap applies to, if the page's route goes by distance.
    pub(super) fn capped(&self) -> u32 {
        (self.selected | self.lingering) & !self.cache.listed & !self.pinned
    }

    pub(super) fn relocate(&mut self, new: &mut Self, relocation: Relocation) {
        let Self { masks, cache: _ } = self;
        masks.relocate(&mut new.masks, relocation);
    }

    /// Forgets what the rules said of some lanes.
    #[inline]
    pub(super) fn invalidate_rules(&mut self, lanes: u32) {
        self.cache.checked &= !lanes;
        self.cache.stale_pins |= lanes & self.pinned;
        self.cache.stale_leads |= lanes & self.led;
    }

    /// Notes that a lane may have become pinned.
    pub(super) fn invalidate_pin(&mut self, bit: u32) {
        self.cache.stale_pins |= bit;
    }

    /// Notes that a lane's leader has entered or left scope, or is new.
    pub(super) fn invalidate_lead(&mut self, bit: u32) {
        self.cache.stale_leads |= bit;
    }

    /// Those of some lanes that are allowed. Every way into the scope goes through here.
    #[inline]
    pub(super) fn allowed(&mut self, viewer: Viewer<'_>, page: &Page, lanes: u32) -> u32 {
        let lanes = lanes & page.alive();
        // Only flagged lanes can be forbidden: `Rule` sees to that, and `Scope::resolve` asserts it.
        let has_rules = page.flagged(Flag::HasRules);
        let unchecked = lanes & has_rules & !self.cache.checked;
        for (bit, object) in viewer.world.prefetched_rules(page, unchecked) {
            assign(&mut self.cache.forbidden, bit, !viewer.admits(object));
        }
        self.cache.checked |= unchecked;
        lanes & !(self.cache.forbidden & has_rules)
    }

    #[inline]
    pub(super) fn update_pins(&mut self, viewer: Viewer<'_>, page: &Page, targets: &[ObjectId]) {
        let stale = std::mem::take(&mut self.cache.stale_pins);
        for (bit, object) in viewer.world.prefetched_rules(page, stale) {
            let is_pinned = viewer.world.pin(object, viewer.connection, targets).is_some();
            assign(&mut self.masks.pinned, bit, is_pinned);
        }
        self.masks.pinned &= page.alive();
    }

    /// Applies the rules to what the driver wants. The `private` lanes that are forbidden are
    /// forgotten, so that they keep no row alive.
    #[inline]
    pub(super) fn select(
        &mut self,
        viewer: Viewer<'_>,
        page: &Page,
        want: Want,
        private: u32,
    ) -> Reselection {
        let before = self.selected;
        self.masks.wanted = want.lanes(before) & page.alive();
        self.cache.listed = want.listed;
        let allowed = self.allowed(viewer, page, self.wanted | before | self.lingering);
        self.masks.wanted &= allowed | !private;
        let allowed_roots = allowed & !page.flagged(Flag::Carried);
        self.masks.selected = self.wanted & allowed_roots;
        Reselection { dropped: before & !self.selected, may_linger: allowed_roots & !self.selected }
    }

    #[inline]
    pub(super) fn set_lingering(&mut self, lanes: u32, on: bool) {
        assign(&mut self.masks.lingering, lanes, on);
    }

    #[inline]
    pub(super) fn set_displaced(&mut self, lanes: u32, on: bool) {
        assign(&mut self.masks.displaced, lanes, on);
    }

    /// The lanes for [`resolve`](Self::resolve) to be told about.
    #[inline]
    pub(super) fn stale_leads(&self, page: &Page) -> u32 {
        self.cache.stale_leads & page.alive()
    }

    /// Sets the scope, given which of the stale leads are led now. Returns the lanes that flipped.
    #[inline]
    pub(super) fn resolve(&mut self, viewer: Viewer<'_>, page: &Page, now_led: u32) -> u32 {
        let stale = std::mem::take(&mut self.cache.stale_leads);
        self.masks.led = (self.led & !stale | now_led) & page.alive();
        let led = self.led & !own_range::too_far(viewer, page, self.led, self.reported);
        let by_itself = (self.selected | self.lingering) & !self.displaced | self.pinned;
        let before = self.scope;
        self.masks.scope =
            self.allowed(viewer, page, by_itself & !page.flagged(Flag::Carried) | led);
        before ^ self.scope
    }

    /// Takes some lanes out of everything but the scope that was last reported.
    pub(super) fn forget(&mut self, lanes: u32) {
        let ScopeMasks { wanted, selected, lingering, displaced, pinned, led, scope, reported: _ } =
            &mut self.masks;
        for mask in [wanted, selected, lingering, displaced, pinned, led, scope] {
            *mask &= !lanes;
        }
    }

    /// Adds the row of one of a spectator's sights to that of their union.
    pub(super) fn unite(&mut self, other: &Self) {
        let ScopeMasks { wanted, selected, lingering, displaced, pinned, led, scope, reported: _ } =
            &mut self.masks;
        *wanted |= other.wanted;
        *selected |= other.selected;
        *lingering = (*lingering | other.lingering) & !*selected;
        *displaced |= other.displaced;
        *pinned |= other.pinned;
        *led |= other.led;
        *scope |= other.scope;
        self.cache.listed |= other.cache.listed;
        self.cache.forbidden |= other.cache.forbidden & other.wanted;
    }

    /// A row that has only the scope that this one last reported.
    pub(super) fn as_reported(&self) -> Self {
        Self {
            masks: ScopeMasks { reported: self.reported, ..ScopeMasks::EMPTY },
            cache: Cache::default(),
        }
    }

    /// Notes that the scope has been reported, and returns the one that was reported before.
    #[inline]
    pub(super) fn report(&mut self) -> u32 {
        std::mem::replace(&mut self.masks.reported, self.masks.scope)
    }

    /// Checks the combinations that hold just after a tick.
    pub(super) fn check(&self, viewer: Viewer<'_>, page: &Page) -> Result<(), &'static str> {
        // There is no `..`, so a new mask does not compile until it has its rule here.
        let ScopeMasks { wanted, selected, lingering, displaced, pinned, led, scope, reported } =
            self.masks;
        let Cache { listed: _, checked, forbidden, stale_pins, stale_leads } = self.cache;
        let cached = checked & self.known() & page.alive();
        let is_forbidden = |lane| !viewer.admits(page.object(lane));
        check_empty([
            (u32::from(self.known() == 0), "an empty row was kept"),
            (self.any() & !page.alive(), "it remembers a lane with no live object"),
            (selected & !wanted, "an object is selected that the driver does not want"),
            (lingering & selected, "a selected object lingers"),
            (displaced & !self.capped(), "the cap displaces what it does not apply to"),
            (led & !page.flagged(Flag::Follows), "an object is led that follows nothing"),
            (scope & !(selected | lingering | pinned | led), "an object is in scope for no reason"),
            (scope ^ reported, "a change of scope was not reported"),
            (
                forbidden & cached ^ ones_where(cached, is_forbidden),
                "a rule's verdict is out of date",
            ),
            (stale_pins | stale_leads, "a pin or a lead is out of date"),
        ])
    }
}

/// What a new selection means for lingering.
pub(super) struct Reselection {
    /// The lanes that were selected before, and are not now.
    pub(super) dropped: u32,
    /// Those of the dropped and the lingering lanes that are allowed to linger.
    pub(super) may_linger: u32,
}
