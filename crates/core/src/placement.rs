//! Keeps each object in a page that suits it.

use relevancy_bitset::ones;
use relevancy_grid::{Address, CellLayout, Query};
use relevancy_index::{Eye, Flag, Mobility, Page, PageId};

use crate::World;
use crate::driver::Route;

impl World {
    /// What a probe needs to catch up with some views.
    #[inline]
    pub(crate) fn query<'a>(&'a self, eyes: &'a [Eye], scaled: bool) -> Query<'a> {
        let (grid, store, depots) = (&self.grid, &self.index.store, &self.index.depots);
        Query { grid, store, depots, instructions: self.instructions, eyes, scaled }
    }

    /// A page with room that suits an object.
    pub(crate) fn page_for(&mut self, object: u32) -> PageId {
        let address = self.address(object);
        self.grid.page_for(&mut self.index.store, &address)
    }

    fn address(&self, object: u32) -> Address {
        let (index, data) = (&self.index, self.index.data(object));
        let own = index.filing(object).route;
        let (route, layout, margin) = if index.has(object, Flag::Record) {
            (
                Route::RECORDS.0,
                self.destruction_distance().is_finite().then(CellLayout::default),
                0.0,
            )
        } else if data.parent().is_some() {
            // Subobjects are seen with their roots, so they are best stored by place too.
            (own, self.plan.route(index.filing(index.root(object)).route).cells, 0.0)
        } else {
            (own, self.plan.route(own).cells, index.class_of(object).leave_margin)
        };
        Address {
            place: index.position(object).map(|position| (data.space, position)),
            radius: index.cull_distance(object),
            roaming: index.has(object, Flag::Roaming),
            route,
            layout,
            margin,
        }
    }

    /// Moves every object that its page no longer suits, and lists those that changed route.
    pub(crate) fn place_objects(&mut self, rerouted: &mut Vec<u32>) {
        self.for_each_changed_page(Self::carry_subobjects, Page::prefetch_header);
        self.for_each_changed_page(Self::find_misplaced, Page::prefetch_positions);
        for page in self.grid.retiring_pages(&self.index.store).map(|page| &self.index.store[page])
        {
            self.index.misplaced.extend(ones(page.occupied).map(|lane| page.object(lane)));
        }
        for at in 0..self.index.misplaced.len() {
            let object = self.index.misplaced[at];
            if self.index.has(object, Flag::Record) {
                let radius = self.index.cull_distance(object).max(self.destruction_distance());
                self.index.set_radius(object, radius);
            }
            let (from, address) = (self.index.slot(object).page(), self.address(object));
            if !self.grid.suits(from, &address) {
                rerouted.extend((self.index.store[from].route != address.route).then_some(object));
                let page = self.grid.page_for(&mut self.index.store, &address);
                self.index.relocate(object, page);
            }
        }
    }

    #[inline]
    fn for_each_changed_page(
        &mut self,
        work: impl Fn(&mut Self, PageId),
        prefetch: impl Fn(&Page),
    ) {
        for at in 0..self.index.store.changed().as_slice().len() {
            let pages = self.index.store.changed().as_slice();
            pages.get(at + 4).inspect(|&&later| prefetch(&self.index.store[later]));
            work(self, pages[at]);
        }
    }

    /// Gives subobjects their roots' new positions, to be scored by.
    #[inline]
    fn carry_subobjects(&mut self, id: PageId) {
        let page = &self.index.store[id];
        for lane in ones(page.changes.moved & page.flagged(Flag::Leads)) {
            let (root, position) =
                (self.index.store[id].object(lane), self.index.store[id].position(lane));
            let Some(position) = position.filter(|_| self.index.root(root) == root) else {
                continue;
            };
            for subobject in self.index.family(root).into_iter().skip(1) {
                self.index.store.set_position(self.index.slot(subobject), position);
            }
        }
    }

    #[inline]
    fn find_misplaced(&mut self, id: PageId) {
        let page = &mut self.index.store[id];
        if let altered @ 1.. = page.changes.changed & page.flagged(Flag::Preplaced) {
            page.flag(Flag::Altered, altered, true);
        }
        let (page, moved) = (&self.index.store[id], self.index.store[id].changes.moved);
        if moved == 0 {
            return;
        }
        let mut lanes =
            if page.space().is_some() { self.grid.strays(id, page, self.instructions) } else { !0 };
        if !self.grid.suits_movers(id) {
            let roaming =
                ones(moved & !page.changes.born).filter(|&lane| self.may_roam(page.object(lane)));
            let roaming = roaming.fold(0, |mask, lane| mask | 1 << lane);
            self.index.store[id].flag(Flag::Roaming, roaming, true);
            lanes |= roaming;
        }
        let (page, misplaced) = (&self.index.store[id], &mut self.index.misplaced);
        misplaced.extend(ones(lanes & moved).map(|lane| page.object(lane)));
    }

    fn may_roam(&self, object: u32) -> bool {
        match self.index.class_of(self.index.root(object)).mobility {
            Mobility::Static => false,
            Mobility::Dormancy => !self.index.has(object, Flag::Dormant),
            _ => true,
        }
    }
}
