use std::ops::{Index, IndexMut};

use relevancy_bitset::DenseSet;

use crate::lanes::distance_squared;
use crate::page::{Body, EMPTY};
use crate::{Changes, Flag, Page, PageId, RouteIndex, Slot};

/// The one paged store of objects. Which page suits an object is for its caller to say.
pub struct Store {
    pages: Vec<Page>,
    free: Vec<PageId>,
    /// Bodies kept ready, so that objects drifting between cells cause no allocation.
    #[expect(clippy::vec_box, reason = "each box goes to a page as it is")]
    spare: Vec<Box<Body>>,
    changed: DenseSet,
    touched: DenseSet,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            pages: vec![Page::default()],
            free: Vec::new(),
            spare: Vec::new(),
            changed: DenseSet::default(),
            touched: DenseSet::default(),
        }
    }
}

impl Store {
    /// The page that holds a new object until the driver has accepted it.
    pub const NURSERY: PageId = 0;

    /// Starts an empty page.
    pub fn open(&mut self, route: RouteIndex, space: Option<u32>, margin: f32) -> PageId {
        if self.free.is_empty() {
            self.grow();
        }
        let id = self.free.pop().unwrap_or_default();
        self[id] = Page::new(self.spare.pop(), route, space, margin);
        id
    }

    fn grow(&mut self) {
        let (old, new) = (self.pages.len(), self.pages.len() * 5 / 4 + 16);
        self.pages.reserve_exact(new - old);
        self.pages.resize_with(new, Page::default);
        self.free.reserve(new - self.free.len());
        self.free.splice(..0, (old as u32..new as u32).rev());
        self.changed.reserve(new);
        self.touched.reserve(new);
    }

    /// Gives up an empty page, after the tick that emptied it.
    pub fn close(&mut self, id: PageId) {
        let body = self[id].shed_body();
        if self.spare.len() < 2 * self.spares_wanted() {
            self.spare.extend(body);
        }
        self.free.push(id);
    }

    fn spares_wanted(&self) -> usize {
        (self.pages.len() - self.free.len()) / 32 + 16
    }

    /// One more than the highest page id.
    pub fn bound(&self) -> usize {
        self.pages.len()
    }

    /// Every page that holds something.
    pub fn iter(&self) -> impl Iterator<Item = (PageId, &Page)> {
        (0..).zip(&self.pages).filter(|(_, page)| page.occupied != 0)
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
        let Some(page) = self.pages.get_mut(slot.page() as usize) else { return false };
        let (Some(body), changes) = (&mut page.body, &mut page.changes) else { return false };
        let [x, y, z] = &mut body.position;
        let step = distance_squared([x[lane], y[lane], z[lane]], position);
        let is_finite_and_positive = step.to_bits().wrapping_sub(1) < f32::MAX.to_bits();
        if !is_finite_and_positive || changes.moved & bit != 0 || page.holds_subobjects {
            return false;
        }
        [x[lane], y[lane], z[lane]] = position;
        changes.step_squared = crate::lanes::max(step, changes.step_squared);
        changes.moved |= bit;
        self.changed.insert(slot.page());
        true
    }

    /// Writes any finite position, and returns whether it differs.
    pub fn set_position(&mut self, slot: Slot, position: [f32; 3]) -> bool {
        let (before, bit) = (self[slot.page()].position(slot.lane()), slot.bit());
        if before == Some(position) {
            return false;
        }
        self[slot.page()].write_position(slot.lane(), position);
        let changes = self.changes_mut(slot.page());
        // Two moves of one lane add up to more than either.
        let start = before.filter(|_| changes.moved & bit == 0);
        let step = start.map_or(f32::INFINITY, |start| distance_squared(start, position));
        changes.step_squared = changes.step_squared.max(step);
        changes.moved |= bit;
        true
    }

    /// Counts the moves so far as changes of state. Later ones are subobjects following their roots.
    pub fn count_moves_as_changes(&mut self) {
        for &page in self.changed.as_slice() {
            let changes = &mut self.pages[page as usize].changes;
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
        let Ok([source, target]) =
            self.pages.get_disjoint_mut([from.page() as usize, page as usize])
        else {
            return from;
        };
        target.take(to.lane(), source, from.lane());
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
            self.pages[page as usize].changes = Changes::default();
        }
        self.changed.clear();
        self.touched.clear();
        let wanted = self.spares_wanted();
        self.spare.truncate(2 * wanted);
        if self.spare.is_empty() {
            self.spare.reserve_exact(2 * wanted + 16);
            self.spare.resize_with(wanted, || Box::new(EMPTY.clone()));
            if self.free.len() < wanted {
                self.grow();
            }
        }
    }
}

impl Index<PageId> for Store {
    type Output = Page;

    #[inline]
    fn index(&self, page: PageId) -> &Page {
        &self.pages[page as usize]
    }
}

impl IndexMut<PageId> for Store {
    #[inline]
    fn index_mut(&mut self, page: PageId) -> &mut Page {
        &mut self.pages[page as usize]
    }
}
