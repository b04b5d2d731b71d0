//! Keeps each object in a page that suits it.

use relevancy_grid::{Address, CellLayout};
use relevancy_index::{Flag, ObjectIndex, Page, PageId};

use crate::World;
use crate::driver::Route;
use crate::rerouted::Rerouted;

/// The pages by which a prefetch runs ahead of the work on them.
const PREFETCH_DISTANCE: usize = 4;

impl World {
    /// A page with room that suits an object.
    pub(crate) fn page_for(&mut self, object: ObjectIndex) -> PageId {
        let address = self.address(object);
        self.grid.page_for(self.index.store_mut(), &address)
    }

    fn address(&self, object: ObjectIndex) -> Address {
        let index = &self.index;
        let root = index.root(object);
        let address = Address {
            route: index.route(object),
            place: index.position(object).map(|position| (index.data(object).space(), position)),
            // Subobjects are seen with their roots, so they are best stored in the same cells.
            layout: self.plan.route(index.route(root)).cells(),
            cull_distance: index.cull_distance(object),
            margin: if root == object { index.class_of(object).leave_margin } else { 0.0 },
            moving: index.has(object, Flag::Moving),
            radius: index.radius(object),
            traits: index.traits_of(object),
        };
        if !self.is_record(object) {
            return address;
        }
        let layout = self.destruction_distance().is_finite().then(CellLayout::default);
        Address { route: Route::RECORDS.0, layout, margin: 0.0, ..address }
    }

    /// An emitted object keeps its route for one more tick.
    fn is_record(&self, object: ObjectIndex) -> bool {
        self.index.has(object, Flag::Record) && self.index.has(object, Flag::Destroyed)
    }

    /// Moves every object that its page no longer suits, and lists those that changed route.
    pub(crate) fn place_objects(&mut self, rerouted: &mut Rerouted) {
        self.for_each_changed_page(Page::prefetch_header, |world, page| {
            world.index.move_subobjects_with_roots(page);
        });
        self.for_each_changed_page(Page::prefetch_positions, Self::find_misplaced);

        for at in 0..self.index.misplaced().len() {
            let object = self.index.misplaced()[at];
            if self.is_record(object) {
                self.index.extend_record_range(object, self.destruction_distance());
            }
            let address = self.address(object);
            let from = self.index.slot(object).page();
            if !self.grid.suits(from, &address) {
                let page = self.grid.page_for(self.index.store_mut(), &address);
                self.index.relocate(object, page);
                if self.index.store()[from].route() != address.route {
                    rerouted.add(self, object);
                }
            }
        }
        self.grid.regroup(&mut self.index);
    }

    /// The pages that `work` itself changes are left out.
    #[inline]
    fn for_each_changed_page(
        &mut self,
        prefetch: impl Fn(&Page),
        work: impl Fn(&mut Self, PageId),
    ) {
        for at in 0..self.index.store().changed().as_slice().len() {
            let pages = self.index.store().changed().as_slice();
            if let Some(&later) = pages.get(at + PREFETCH_DISTANCE) {
                prefetch(&self.index.store()[later]);
            }
            work(self, pages[at]);
        }
    }

    #[inline]
    fn find_misplaced(&mut self, id: PageId) {
        self.index.flag_altered(id);
        let page = &self.index.store()[id];
        let moved = page.changes().moved();
        if moved == 0 {
            return;
        }
        // An object in a page without a space has just been given its first position.
        let mut lanes =
            if page.space().is_some() { self.grid.strays(id, page, self.instructions) } else { !0 };
        if !self.grid.suits_movers(id) {
            lanes |= self.index.flag_moving(id);
        }
        self.index.mark_misplaced(id, lanes & moved);
    }
}
