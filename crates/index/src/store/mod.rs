//! The pages that hold every object's hot data.

mod changes;
mod flags;
mod page;
mod pages;
mod relocation;
mod slot;
mod tier_masks;
mod traits;
mod unusual;

use std::ops::Index;

use relevancy_bitset::DenseSet;

pub(crate) use changes::Change;
pub use changes::{Changes, ObjectChanges};
pub use flags::Flag;
pub(crate) use page::NewLane;
pub use page::{Identity, Page, RouteIndex};
use pages::Pages;
pub use relocation::Relocation;
pub use slot::{PageId, Slot};
pub use tier_masks::{COARSE_TIERS, TierMasks};
use traits::AllTraits;
pub use traits::{Traits, TraitsId};

use crate::lanes::distance_squared;

/// The first rule whose mask of offending lanes is not empty. The `check` methods are made of these.
pub fn check_empty<const N: usize>(rules: [(u32, &'static str); N]) -> Result<(), &'static str> {
    match rules.into_iter().find(|&(offenders, _)| offenders != 0) {
        Some((_, broken)) => Err(broken),
        None => Ok(()),
    }
}

/// The one paged store of objects. Which page suits an object is for the grid to say.
///
/// Other crates can only open and close pages. Their content changes through [`Index`](crate::Index).
pub struct Store {
    pages: Pages,
    /// Every page whose [`Changes`] are not empty is in here.
    changed: DenseSet<PageId>,
    /// Every page with touched or vacated lanes is in here too.
    touched: DenseSet<PageId>,
    traits: AllTraits,
}

impl Default for Store {
    fn default() -> Self {
        let mut pages = Pages::default();
        let first = pages.open(Page::new(0, None, 0.0));
        debug_assert_eq!(first, Self::STAGING.page());
        Self {
            pages,
            changed: DenseSet::default(),
            touched: DenseSet::default(),
            traits: AllTraits::default(),
        }
    }
}

impl Store {
    /// Holds a new object until the driver has accepted it. No connection ever sees this page.
    pub(crate) const STAGING: Slot = Slot::new(PageId::new(0), 0);
    /// The slot of an object that has been released. It is never occupied.
    pub(crate) const RELEASED: Slot = Slot::new(PageId::new(0), 1);

    /// Starts an empty page.
    pub fn open(&mut self, route: RouteIndex, space: Option<u32>, margin: f32) -> PageId {
        self.pages.open(Page::new(route, space, margin))
    }

    /// Gives a page that has just been opened other traits than the usual ones.
    pub fn set_traits(&mut self, page: PageId, traits: TraitsId) {
        if traits != TraitsId::default() {
            self.pages[page].set_traits(self.traits.get(traits));
        }
    }

    /// The traits with an id.
    pub fn traits(&self, id: TraitsId) -> &Traits {
        self.traits.get(id)
    }

    /// Gives up an empty page, after the tick that emptied it.
    pub fn close(&mut self, page: PageId) {
        debug_assert_eq!(self[page].occupied(), 0, "only an empty page can be closed");
        self.pages.close(page);
    }

    /// One more than the highest page id.
    pub fn bound(&self) -> usize {
        self.pages.bound()
    }

    /// Every page that holds something.
    pub fn iter(&self) -> impl Iterator<Item = (PageId, &Page)> {
        let pages = (0..self.bound()).map(PageId::new).map(|id| (id, &self[id]));
        pages.filter(|(_, page)| page.occupied() != 0)
    }

    /// The pages in which anything has happened since the last tick.
    #[inline]
    pub fn changed(&self) -> &DenseSet<PageId> {
        &self.changed
    }

    /// Those of them with touched or vacated lanes.
    #[inline]
    pub fn touched(&self) -> &DenseSet<PageId> {
        &self.touched
    }

    /// Where the objects that have left some lanes of a page on this tick are now.
    ///
    /// The answer is gone once the tick ends. So a connection that has a row for a touched page
    /// must run on that very tick.
    #[inline]
    pub fn relocations(&self, page: PageId, lanes: u32) -> impl Iterator<Item = Relocation> {
        Slot::each(page, lanes & self[page].changes().vacated()).map(move |from| {
            // It may have changed page again. No lane is used twice in a tick, so this ends.
            let mut to = self[page].forwarding_address(from.lane());
            while to.is_in(self[to.page()].changes().vacated()) {
                to = self[to.page()].forwarding_address(to.lane());
            }
            Relocation { from, to }
        })
    }

    /// Whether the object in a slot has a flag.
    #[inline]
    pub fn has(&self, slot: Slot, flag: Flag) -> bool {
        slot.is_in(self[slot.page()].flagged(flag))
    }

    /// The index of the object in an occupied slot.
    #[inline]
    pub fn object(&self, slot: Slot) -> crate::ObjectIndex {
        self[slot.page()].object(slot.lane())
    }

    /// The handle of the object in an occupied slot.
    #[inline]
    pub fn id(&self, slot: Slot) -> crate::ObjectId {
        self[slot.page()].id(slot.lane())
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        if !self.touched.is_subset(&self.changed) {
            return Err("a touched page is not listed as changed".to_owned());
        }
        for id in (1..self.bound()).map(PageId::new) {
            let changes = self[id].changes();
            let unless_in =
                |set: &DenseSet<PageId>, lanes| if set.contains(id) { 0 } else { lanes };
            let unlisted = unless_in(&self.changed, changes.any() | self[id].changed_at_any_tier())
                | unless_in(&self.touched, changes.touched() | changes.vacated());
            check_empty([(unlisted, "its changes are not listed")])
                .and_then(|()| self[id].check())
                .map_err(|broken| format!("page {}: {broken}", id.get()))?;
        }
        Ok(())
    }
}

impl Store {
    #[inline]
    fn changes_mut(&mut self, page: PageId) -> &mut Changes {
        debug_assert_ne!(page, Self::STAGING.page(), "no tick may see the staging page");
        self.changed.insert(page);
        self.pages[page].changes_mut()
    }

    /// Records a change to the object in a slot.
    #[inline]
    pub(crate) fn mark(&mut self, slot: Slot, change: Change) {
        self.changes_mut(slot.page()).add(change, slot.bit());
        if let Change::Touched = change {
            self.touched.insert(slot.page());
        }
    }

    /// Makes every connection with a row for a page look at it, though no lane has changed.
    pub(crate) fn touch_page(&mut self, page: PageId) {
        self.changed.insert(page);
        self.touched.insert(page);
    }

    pub(crate) fn set_flag(&mut self, slot: Slot, flag: Flag, on: bool) {
        self.pages[slot.page()].set_flag(flag, slot.bit(), on);
    }

    #[inline]
    pub(crate) fn flag_lanes(&mut self, page: PageId, lanes: u32, flag: Flag) {
        self.pages[page].set_flag(flag, lanes, true);
    }

    pub(crate) fn set_rates(&mut self, slot: Slot, priority: f32, period: u32) {
        self.pages[slot.page()].set_rates(slot.lane(), priority, period);
    }

    pub(crate) fn intern_traits(&mut self, traits: Traits) -> TraitsId {
        self.traits.intern(traits)
    }

    pub(crate) fn set_radius(&mut self, slot: Slot, radius: f32) {
        self.pages[slot.page()].set_radius(slot.lane(), radius);
        self.changes_mut(slot.page()).force_range_test();
    }

    pub(crate) fn set_riding(&mut self, slot: Slot, on: bool) {
        self.pages[slot.page()].set_riding(slot.bit(), on);
    }

    /// Records a change that no tier coarser than `tier` has.
    pub(crate) fn mark_fine(&mut self, slot: Slot, tier: usize) {
        self.changed.insert(slot.page());
        self.pages[slot.page()].add_fine_change(slot.bit(), tier);
    }

    pub(crate) fn set_cull_distance(&mut self, slot: Slot, distance: f32) {
        self.pages[slot.page()].set_cull_distance(slot.lane(), distance);
        if slot != Self::STAGING {
            self.changes_mut(slot.page()).force_range_test();
        }
    }

    /// Makes the usual kind of move, or returns false and does nothing.
    #[inline(always)]
    pub(crate) fn try_step(&mut self, slot: Slot, position: [f32; 3]) -> bool {
        let Some(page) = self.pages.get_mut(slot.page()) else { return false };
        let Some(step_squared) = page.usual_step(slot.lane(), position) else { return false };
        page.set_position(slot.lane(), position);
        if page.changes().moved() == 0 {
            self.changed.insert(slot.page());
        }
        page.changes_mut().add_move(slot.bit(), step_squared);
        true
    }

    /// Makes any move to a finite position.
    pub(crate) fn set_position(&mut self, slot: Slot, position: [f32; 3]) {
        let page = &mut self.pages[slot.page()];
        let before = page.position(slot.lane());
        if before == Some(position) {
            return;
        }
        page.set_position(slot.lane(), position);
        // After an earlier move on this tick, the position that probes last saw is lost.
        let step_squared = match before {
            Some(before) if !slot.is_in(page.changes().moved()) => {
                distance_squared(before, position)
            }
            _ => f32::INFINITY,
        };
        self.changes_mut(slot.page()).add_move(slot.bit(), step_squared);
    }

    pub(crate) fn count_moves_as_changes(&mut self) {
        for &page in self.changed.as_slice() {
            let changes = self.pages[page].changes_mut();
            changes.add(Change::State, changes.moved());
        }
    }

    /// Puts a new object in the staging slot.
    pub(crate) fn stage(&mut self, new: &NewLane) {
        self.pages[Self::STAGING.page()].insert(Self::STAGING.lane(), new);
    }

    /// Empties the staging slot.
    pub(crate) fn unstage(&mut self) {
        let page = &mut self.pages[Self::STAGING.page()];
        page.remove(Self::STAGING.lane());
        *page.changes_mut() = Changes::NONE;
    }

    /// Moves an object into a free lane of another page.
    pub(crate) fn relocate(&mut self, from: Slot, page: PageId, is_subobject: bool) -> Slot {
        let to = Slot::new(page, self[page].free().trailing_zeros() as usize);
        let Some([old, new]) = self.pages.pair_mut([from.page(), page]) else {
            debug_assert!(false, "an object moves between two different, open pages");
            return from;
        };
        old.relocate(new, Relocation { from, to });
        if is_subobject {
            new.note_subobject();
        }
        self.mark(to, Change::Touched);
        if from != Self::STAGING {
            self.mark_vacated(from);
        }
        to
    }

    /// Empties a slot for good. It gets no forwarding address, so no row may still name it.
    pub(crate) fn remove(&mut self, slot: Slot) {
        self.pages[slot.page()].remove(slot.lane());
        self.mark_vacated(slot);
    }

    fn mark_vacated(&mut self, slot: Slot) {
        self.changes_mut(slot.page()).add_vacated(slot.bit());
        self.touched.insert(slot.page());
    }

    pub(crate) fn end_tick(&mut self) {
        for &page in self.changed.as_slice() {
            self.pages[page].end_tick();
        }
        self.changed.clear();
        self.touched.clear();
        self.pages.keep_spares();
        self.changed.reserve(self.pages.bound());
        self.touched.reserve(self.pages.bound());
    }
}

impl Index<PageId> for Store {
    type Output = Page;

    #[inline]
    fn index(&self, page: PageId) -> &Page {
        &self.pages[page]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ObjectId;

    fn store_with_one_object() -> (Store, Slot) {
        let mut store = Store::default();
        store.stage(&NewLane {
            identity: Identity { id: ObjectId::from_bits(7), key: 42 },
            class: 3,
            position: Some([1.0, 2.0, 3.0]),
            cull_distance: 100.0,
            priority: 0.5,
            period: 4,
            radius: 0.0,
        });
        let page = store.open(0, Some(0), 0.0);
        let slot = store.relocate(Store::STAGING, page, false);
        store.end_tick();
        (store, slot)
    }

    #[test]
    fn an_object_that_changes_page_twice_is_followed_to_the_end_with_all_its_data() {
        let (mut store, from) = store_with_one_object();
        store.set_flag(from, Flag::Dormant, true);
        store.mark(from, Change::Forced);
        let [second, third] = [(); 2].map(|()| store.open(0, Some(0), 0.0));
        let halfway = store.relocate(from, second, false);
        let to = store.relocate(halfway, third, false);

        assert_eq!(Vec::from_iter(store.relocations(from.page(), !0)), [Relocation { from, to }]);
        let (page, lane) = (&store[third], to.lane());
        assert_eq!((page.identity(lane).key, page.classes()[lane]), (42, 3));
        assert_eq!(page.position(lane), Some([1.0, 2.0, 3.0]));
        assert_eq!(page.shared_cull_distance(), Some(100.0));
        assert_eq!((page.priorities()[lane], page.periods()[lane]), (0.5, 4));
        assert_eq!([page.flagged(Flag::Dormant), page.changes().forced()], [to.bit(); 2]);
        assert_eq!(store.check(), Ok(()));
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic = "no key once its object has gone"]
    fn a_forwarding_address_cannot_be_read_as_a_key() {
        let (mut store, from) = store_with_one_object();
        let page = store.open(0, Some(0), 0.0);
        store.relocate(from, page, false);
        store[from.page()].identity(from.lane());
    }

    #[test]
    fn a_second_move_on_one_tick_forces_a_range_test() {
        let (mut store, slot) = store_with_one_object();
        assert!(store.try_step(slot, [4.0, 6.0, 3.0]));
        assert_eq!(store[slot.page()].changes().step_squared(), 25.0);
        assert!(!store.try_step(slot, [4.0, 7.0, 3.0]));
        store.set_position(slot, [4.0, 7.0, 3.0]);
        assert_eq!(store[slot.page()].changes().step_squared(), f32::INFINITY);
    }

    #[test]
    fn the_check_finds_a_change_that_no_connection_would_hear_of() {
        let (mut store, slot) = store_with_one_object();
        store.pages[slot.page()].changes_mut().add(Change::State, slot.bit());
        assert_eq!(store.check(), Err("page 1: its changes are not listed".to_owned()));
    }
}
