//! What a tick works out once, for all connections.

use relevancy_index::{Features, Flag, PageId, Slot, TickVec};

use crate::World;
use crate::driver::Route;
use crate::open_pages::OpenPages;
use crate::rerouted::Rerouted;

/// A follower that has been touched, and one object that may bring it into scope.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    pub(crate) leader: Slot,
    pub(crate) follower: Slot,
}

#[derive(Default)]
pub(crate) struct Summary {
    rerouted: Rerouted,
    open_pages: OpenPages,
    /// Sorted.
    links: TickVec<Link>,
    /// By page. It is empty until a class reveals its carrier.
    rider_pages: Vec<bool>,
    any_records: bool,
    records_close_to_all: Vec<PageId>,
    /// The number of sources on the last tick.
    sources: usize,
    concerns_everyone: bool,
}

impl Summary {
    /// The objects that went to another route.
    #[inline]
    pub(crate) fn rerouted(&self) -> &Rerouted {
        &self.rerouted
    }

    #[inline]
    pub(crate) fn open_pages(&self) -> &OpenPages {
        &self.open_pages
    }

    /// Whether something has changed that a connection must see, whichever pages it watches.
    #[inline]
    pub(crate) fn concerns_everyone(&self) -> bool {
        self.concerns_everyone
    }

    /// The touched followers of the objects in a page.
    #[inline]
    pub(crate) fn links_from(&self, page: PageId) -> &[Link] {
        let links = &self.links[self.links.partition_point(|link| link.leader.page() < page)..];
        &links[..links.partition_point(|link| link.leader.page() == page)]
    }

    /// Whether a page may hold an attached object that reveals its carrier.
    #[inline]
    pub(crate) fn may_have_riders(&self, page: PageId) -> bool {
        self.rider_pages.get(page.get()) == Some(&true)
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
        self.open_pages.update(world);
        let sources = std::mem::replace(&mut self.sources, world.plan.source_count());
        self.concerns_everyone = sources != self.sources || !self.open_pages.touched().is_empty();
        self.links.reset();
        if !world.index.store().touched().is_empty() {
            self.find_links(world);
            if world.index.features().contains(Features::REVEALS) {
                self.find_riders(world);
            }
            self.find_records(world);
        }
    }

    fn find_links(&mut self, world: &mut World) {
        let index = &world.index;
        for &id in index.store().touched().as_slice() {
            let page = &index.store()[id];
            let touched = page.changes().touched() & page.alive();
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

    /// Attaching an object touches its page, and so does its arrival in another.
    fn find_riders(&mut self, world: &World) {
        let store = world.index.store();
        self.rider_pages.resize(store.bound(), false);
        for &id in store.touched().as_slice() {
            let page = &store[id];
            self.rider_pages[id.get()] =
                page.traits().reveals_carrier && page.flagged(Flag::Carried) != 0;
        }
    }

    fn find_records(&mut self, world: &World) {
        let is_everywhere = world.destruction_distance().is_infinite();
        let had_records = std::mem::take(&mut self.any_records);
        self.records_close_to_all.clear();
        for page in world.grid.pages_of(Route::RECORDS.0) {
            self.any_records = true;
            if is_everywhere || world.index.store()[page].space().is_none() {
                self.records_close_to_all.push(page);
                self.concerns_everyone |= world.index.store().touched().contains(page);
            }
        }
        // No connection watches for records until there are some.
        self.concerns_everyone |= self.any_records && !had_records;
    }

    /// Forgets the emitted objects, which are about to become tombstones.
    pub(crate) fn drop_ending(&mut self, world: &World) {
        self.open_pages.drop_ending(world);
    }

    /// Forgets the pages that the tick has closed, since their ids will be used again.
    pub(crate) fn end_tick(&mut self, world: &World) {
        self.records_close_to_all.retain(|&page| world.index.store()[page].occupied() != 0);
    }
}
