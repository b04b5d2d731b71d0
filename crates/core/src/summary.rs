//! What a tick works out once, for all connections.

use relevancy_index::{Flag, ObjectIndex, PageId, Slot, TickVec};

use crate::World;
use crate::driver::Route;

/// A follower that has been touched, and one object that may bring it into scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub(crate) leader: Slot,
    pub(crate) follower: Slot,
}

#[derive(Default)]
pub(crate) struct Summary {
    rerouted: TickVec<ObjectIndex>,
    open_pages: TickVec<PageId>,
    /// Sorted.
    links: TickVec<Link>,
    any_records: bool,
    records_close_to_all: Vec<PageId>,
}

impl Summary {
    /// The objects that went to another route.
    #[inline]
    pub(crate) fn rerouted(&self) -> &[ObjectIndex] {
        &self.rerouted
    }

    /// The touched pages that every connection wants.
    #[inline]
    pub(crate) fn open_pages(&self) -> &[PageId] {
        &self.open_pages
    }

    /// The touched followers of the objects in a page.
    #[inline]
    pub(crate) fn links_from(&self, page: PageId) -> &[Link] {
        let links = &self.links[self.links.partition_point(|link| link.leader.page() < page)..];
        &links[..links.partition_point(|link| link.leader.page() == page)]
    }

    /// Whether there may be any destruction record.
    #[inline]
    pub(crate) fn any_records(&self) -> bool {
        self.any_records
    }

    /// The pages of the destruction records that no view is too far from.
    pub(crate) fn records_close_to_all(&self) -> &[PageId] {
        &self.records_close_to_all
    }

    /// Puts every object in the page that suits it.
    pub(crate) fn place_objects(&mut self, world: &mut World) {
        self.rerouted.reset();
        world.place_objects(&mut self.rerouted);
    }

    /// Sums up the tick's changes, once nothing adds to them any more.
    pub(crate) fn read_changes(&mut self, world: &mut World) {
        self.open_pages.reset();
        self.links.reset();
        if !world.index.store().touched().is_empty() {
            self.read_touched_pages(world);
            self.find_records(world);
        }
    }

    fn read_touched_pages(&mut self, world: &mut World) {
        let index = &world.index;
        for &id in index.store().touched().as_slice() {
            let page = &index.store()[id];
            let touched = page.changes().touched() & page.alive();
            if touched != 0 && world.is_open(page.route()) {
                self.open_pages.push(id);
            }
            for follower in Slot::each(id, touched & page.flagged(Flag::Follows)) {
                for leader in index.leaders(page.object(follower.lane())) {
                    self.links.push(Link { leader: index.slot(leader), follower });
                }
            }
        }
        self.links.sort_unstable();
        // A connection may have no row for a follower's page. It finds the link from the leader's.
        for link in self.links.iter() {
            world.index.touch_page(link.leader.page());
        }
    }

    fn find_records(&mut self, world: &World) {
        let is_everywhere = world.destruction_distance().is_infinite();
        self.any_records = false;
        self.records_close_to_all.clear();
        for page in world.grid.pages_of(Route::RECORDS.0) {
            self.any_records = true;
            if is_everywhere || world.index.store()[page].space().is_none() {
                self.records_close_to_all.push(page);
            }
        }
    }

    /// Forgets the pages that the tick has closed, since their ids will be used again.
    pub(crate) fn end_tick(&mut self, world: &World) {
        self.records_close_to_all.retain(|&page| world.index.store()[page].occupied() != 0);
    }
}
