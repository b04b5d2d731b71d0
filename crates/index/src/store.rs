use std::ops::{Index, IndexMut};

use relevancy_bitset::{DenseSet, ones};

use crate::lanes::distance_squared;
use crate::pages::Pages;
use crate::{Changes, Flag, Page, PageId, RouteIndex, Slot};

/// The one paged store of objects. Which page suits an object is for its caller to say.
pub struct Store {
    pages: Pages,
    changed: DenseSet,
    touched: DenseSet,
}

impl Default for Store {
    fn default() -> Self {
        let mut pages = Pages::default();
        let nursery = pages.open(Page::new(0, None, 0.0));
        debug_assert_eq!(nursery, Self::NURSERY);
        Self { pages, changed: DenseSet::default(), touched: DenseSet::default() }
    }
}

impl Store {
    /// The page that holds a new object until the driver has accepted it.
    pub const NURSERY: PageId = 0;

    /// Starts an empty page.
    pub fn open(&mut self, route: RouteIndex, space: Option<u32>, margin: f32) -> PageId {
        self.pages.open(Page::new(route, space, margin))
    }

    /// Gives up an empty page, after the tick that emptied it.
    pub fn close(&mut self, id: PageId) {
        self.pages.close(id);
    }

    /// One more than the highest page id.
    pub fn bound(&self) -> usize {
        self.pages.bound()
    }

    /// Every page that holds something.
    pub fn iter(&self) -> impl Iterator<Item = (PageId, &Page)> {
        (0..self.bound() as PageId).map(|id| (id, &self[id])).filter(|(_, page)| page.occupied != 0)
    }

    /// The pages in which anything has happened since the last tick.
    #[inline]
    pub fn changed(&self) -> &DenseSet {
        &self.changed
    }

    /// Those of them with touched or vacated lanes.
    #[inline]
    pub fn touched(&self) -> &DenseSet {
        &self.touched
    }

    /// A page's changes, to add to.
    #[inline]
    pub fn changes_mut(&mut self, page: PageId) -> &mut Changes {
        self.changed.insert(page);
        &mut self[page].changes
    }

    /// Makes every connection that has to do with an object look at its rules again.
    pub fn touch(&mut self, slot: Slot) {
        self.changes_mut(slot.page()).touched |= slot.bit();
        self.touched.insert(slot.page());
    }

    /// Makes every connection that has to do with a page look at it, though no lane has changed.
    pub fn alert(&mut self, page: PageId) {
        self.changed.insert(page);
        self.touched.insert(page);
    }

    /// Where the objects in some of a page's vacated lanes have gone, as (from, to).
    #[inline]
    pub fn forwarded(&self, page: PageId, lanes: u32) -> impl Iterator<Item = (Slot, Slot)> {
        ones(lanes & self[page].changes.vacated).map(move |lane| {
            let (from, mut to) = (Slot::new(page, lane), self[page].forwarding(lane));
            // It may have moved again. No lane is used twice in a tick, so this ends.
            while self[to.page()].changes.vacated & to.bit() != 0 {
                to = self[to.page()].forwarding(to.lane());
            }
            (from, to)
        })
    }

    /// Whether the object in a slot has a flag.
    #[inline]
    pub fn has(&self, slot: Slot, flag: Flag) -> bool {
        self[slot.page()].flagged(flag) & slot.bit() != 0
    }

    /// Sets or clears a flag of the object in a slot.
    pub fn flag(&mut self, slot: Slot, flag: Flag, on: bool) {
        self[slot.page()].flag(flag, slot.bit(), on);
    }

    /// Takes the usual move, which is a first, finite step of a root object, or does nothing.
    ///
    /// One test of the step's length rules out a bad position, a first one and an unchanged one.
    #[inline(always)]
    pub(crate) fn try_step(&mut self, slot: Slot, position: [f32; 3]) -> bool {
        let (lane, bit) = (slot.lane(), slot.bit());
        let Some(page) = self.pages.get_mut(slot.page()) else { return false };
        let ([x, y, z], changes) = (&mut page.position, &mut page.changes);
        let step = distance_squared([x[lane], y[lane], z[lane]], position);
        let is_finite_and_positive = step.to_bits().wrapping_sub(1) < f32::MAX.to_bits();
        if !is_finite_and_positive || changes.moved & bit != 0 || page.holds_subobjects {
            return false;
        }
        [x[lane], y[lane], z[lane]] = position;
        changes.step_squared = crate::lanes::max(step, changes.step_squared);
        if changes.moved == 0 {
            self.changed.insert(slot.page());
        }
        changes.moved |= bit;
        true
    }

    /// Writes any finite position.
    pub fn set_position(&mut self, slot: Slot, position: [f32; 3]) {
        let (before, bit) = (self[slot.page()].position(slot.lane()), slot.bit());
        if before == Some(position) {
            return;
        }
        self[slot.page()].write_position(slot.lane(), position);
        let changes = self.changes_mut(slot.page());
        // Two moves of one lane add up to more than either.
        let start = before.filter(|_| changes.moved & bit == 0);
        let step = start.map_or(f32::INFINITY, |start| distance_squared(start, position));
        changes.step_squared = changes.step_squared.max(step);
        changes.moved |= bit;
    }

    /// Counts the moves so far as changes of state. Later ones are subobjects following their roots.
    pub fn count_moves_as_changes(&mut self) {
        for &page in self.changed.as_slice() {
            let changes = &mut self.pages[page].changes;
            changes.changed |= changes.moved;
        }
    }

    pub(crate) fn set_radius(&mut self, slot: Slot, radius: f32) {
        self[slot.page()].write_radius(slot.lane(), radius);
        self.changes_mut(slot.page()).step_squared = f32::INFINITY;
    }

    /// Moves an object into a free lane of another page.
    pub(crate) fn relocate(&mut self, from: Slot, page: PageId) -> Slot {
        let to = Slot::new(page, self[page].free().trailing_zeros() as usize);
        let Some([source, target]) = self.pages.pair_mut([from.page(), page]) else {
            return from;
        };
        target.take(to.lane(), source, from.lane());
        source.forward(from.lane(), to);
        target.changes.step_squared = f32::INFINITY;
        self.touch(to);
        if from.page() != Self::NURSERY {
            self.mark_vacated(from);
        }
        to
    }

    pub(crate) fn vacate(&mut self, slot: Slot) {
        self[slot.page()].clear(slot.lane());
        self.mark_vacated(slot);
    }

    fn mark_vacated(&mut self, slot: Slot) {
        let changes = self.changes_mut(slot.page());
        changes.vacated |= slot.bit();
        changes.step_squared = f32::INFINITY;
        self.touched.insert(slot.page());
    }

    pub(crate) fn end_tick(&mut self) {
        for &page in self.changed.as_slice() {
            self.pages[page].changes = Changes::NONE;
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

impl IndexMut<PageId> for Store {
    #[inline]
    fn index_mut(&mut self, page: PageId) -> &mut Page {
        &mut self.pages[page]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_that_changes_page_twice_is_followed_to_the_end() {
        let mut store = Store::default();
        let [first, second, third] = [(); 3].map(|()| store.open(0, None, 0.0));
        store[first].occupied = 1 << 5;
        let halfway = store.relocate(Slot::new(first, 5), second);
        let end = store.relocate(halfway, third);
        assert_eq!(Vec::from_iter(store.forwarded(first, !0)), [(Slot::new(first, 5), end)]);
        assert_eq!(end, Slot::new(third, 0));
    }
}
