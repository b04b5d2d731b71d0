//! The steps by which a tick brings pages up to date. The grid says which page suits an object.

use relevancy_bitset::{ones, ones_where};

use crate::{Flag, Index, ObjectIndex, PageId};

impl Index {
    /// The objects whose page may no longer suit them. One can come twice.
    pub fn misplaced(&self) -> &[ObjectIndex] {
        &self.misplaced
    }

    /// Adds the objects in some lanes to [`misplaced`](Self::misplaced).
    #[inline]
    pub fn mark_misplaced(&mut self, page: PageId, lanes: u32) {
        self.misplaced.extend(self.store[page].objects(lanes));
    }

    /// Gives subobjects the new positions of their roots in a page, to be scored by.
    #[inline]
    pub fn move_subobjects_with_roots(&mut self, page: PageId) {
        let moved = self.store[page].changes().moved();
        for lane in ones(moved & self.store[page].flagged(Flag::Leads)) {
            let root = self.store[page].object(lane);
            if let Some(position) = self.store[page].position(lane)
                && self.root(root) == root
            {
                for subobject in self.with_subobjects(root).into_iter().skip(1) {
                    self.store.set_position(self.slot(subobject), position);
                }
            }
        }
    }

    /// Notes that the changed, preplaced objects of a page are no longer as the level has them.
    #[inline]
    pub fn flag_altered(&mut self, id: PageId) {
        let page = &self.store[id];
        let altered = page.changed_at_any_tier() & page.flagged(Flag::Preplaced);
        if altered != 0 {
            self.store.flag_lanes(id, altered, Flag::Altered);
        }
    }

    /// Flags the objects that have moved in a page of still ones and are likely to move again.
    /// Returns their lanes.
    pub fn flag_moving(&mut self, id: PageId) -> u32 {
        let page = &self.store[id];
        // Being given a first position just after a spawn is no sign of movement.
        let moved = page.changes().moved() & !page.changes().spawned();
        let moving = ones_where(moved, |lane| {
            let object = page.object(lane);
            self.class_of(self.root(object)).may_move(self.has(object, Flag::Dormant))
        });
        self.store.flag_lanes(id, moving, Flag::Moving);
        moving
    }

    /// Makes a destruction record be found from at least `distance` away.
    pub fn extend_record_range(&mut self, record: ObjectIndex, distance: f32) {
        debug_assert!(self.has(record, Flag::Record));
        self.store.set_cull_distance(self.slot(record), self.cull_distance(record).max(distance));
    }

    /// Moves an object to a page that has room.
    pub fn relocate(&mut self, object: ObjectIndex, page: PageId) {
        let is_subobject = self.data(object).parent().is_some();
        self.slots[object] = self.store.relocate(self.slot(object), page, is_subobject);
    }

    /// Makes every connection with a row for a page look at it, though no lane has changed.
    pub fn touch_page(&mut self, page: PageId) {
        self.store.touch_page(page);
    }
}
