//! The pages of the routes that every connection wants, and who has to look at each.
//!
//! A server with many matches has them all on such routes, and keeps them apart by rules. A row for
//! every page in every connection would make that quadratic. So an object whose rules name the only
//! connections that may see it is *private*, and only those are told of its page.

use relevancy_bitset::ones;
use relevancy_index::{ConnectionIndex, Flag, GroupIndex, OrderedMap, OrderedSet, PageId, TickVec};
use smallvec::SmallVec;

use crate::World;

/// As of the last tick. A connection has a row for each public page, and for each page with a
/// private object that it is allowed. `validate` checks that, since it recomputes every scope.
#[derive(Default)]
pub(crate) struct OpenPages {
    /// The pages with a live object that is not private.
    public: OrderedSet<PageId>,
    /// The private lanes of each page that has any.
    private: OrderedMap<PageId, u32>,
    private_count: usize,
    touched: TickVec<PageId>,
}

impl OpenPages {
    /// The pages that a new connection has to look at.
    pub(crate) fn public(&self) -> impl Iterator<Item = PageId> {
        self.public.iter().copied()
    }

    /// The pages that every connection has to look at on this tick.
    #[inline]
    pub(crate) fn touched(&self) -> &[PageId] {
        &self.touched
    }

    /// The lanes of a page whose objects are private.
    #[inline]
    pub(crate) fn private(&self, page: PageId) -> u32 {
        if self.private_count == 0 { 0 } else { self.private.get(&page).copied().unwrap_or(0) }
    }

    /// The pages that have any.
    pub(crate) fn private_pages(&self) -> impl Iterator<Item = PageId> {
        self.private.keys().copied()
    }

    /// The number of private objects.
    pub(crate) fn private_count(&self) -> usize {
        self.private_count
    }

    /// Visits each page in which a change of a connection's statuses may have allowed it a private
    /// object. One can come twice.
    pub(crate) fn behind_statuses(
        &self,
        world: &World,
        connection: ConnectionIndex,
        visit: impl FnMut(PageId),
    ) {
        if self.private_count == 0 {
            return;
        }
        let groups = || {
            let family = world.index.connections().with_children(connection);
            family.flat_map(|member| world.groups.with_status_for(member))
        };
        let members = || groups().map(|group| world.groups[group].members());
        if members().map(|members| members.len()).sum::<usize>() > self.private_count {
            return self.private_pages().for_each(visit);
        }
        let slots = members().flatten().map(|member| world.index.slot(member));
        let private = slots.filter(|slot| slot.is_in(self.private(slot.page())));
        private.map(|slot| slot.page()).for_each(visit);
    }

    /// Takes the tick's changes, and has each touched private object rechecked by those it names.
    pub(crate) fn update(&mut self, world: &mut World) {
        self.touched.reset();
        for at in 0..world.index.store().touched().as_slice().len() {
            let id = world.index.store().touched().as_slice()[at];
            let page = &world.index.store()[id];
            if !world.is_open(page.route()) {
                continue;
            }
            let (alive, touched) = (page.alive(), page.changes().touched() & page.alive());
            let mut private = 0;
            // While culling is off every route is open, but no list of pages is kept for those.
            if world.plan.route(page.route()).is_open() {
                let with_rules = touched & page.flagged(Flag::HasRules);
                private = self.private(id) & alive & !touched | tell_named(world, id, with_rules);
                self.set_lanes(id, alive & !private, private);
            }
            if touched & !private != 0 {
                self.touched.push(id);
            }
        }
    }

    /// Forgets the emitted objects, which are about to become tombstones.
    pub(crate) fn drop_ending(&mut self, world: &World) {
        for &object in world.index.emitted() {
            let id = world.index.slot(object).page();
            let page = &world.index.store()[id];
            if world.plan.route(page.route()).is_open() {
                let staying = page.alive() & !page.ending();
                let private = self.private(id) & staying;
                self.set_lanes(id, staying & !private, private);
            }
        }
    }

    fn set_lanes(&mut self, page: PageId, public: u32, private: u32) {
        if public == 0 {
            self.public.swap_remove(&page);
        } else {
            self.public.insert(page);
        }
        let before = match private {
            0 => self.private.swap_remove(&page),
            _ => self.private.insert(page, private),
        };
        self.private_count -= before.unwrap_or(0).count_ones() as usize;
        self.private_count += private.count_ones() as usize;
    }
}

/// Returns those of some lanes that are private, and makes all whom they name look at their page.
fn tell_named(world: &mut World, page: PageId, lanes: u32) -> u32 {
    let mut private = 0;
    // A look at a page takes in all its lanes, so each group's connections are told only once.
    let mut told = SmallVec::<[GroupIndex; 8]>::new();
    for lane in ones(lanes) {
        let object = world.index.store()[page].object(lane);
        if let Some(named) = world.index.named_viewers(object) {
            private |= 1 << lane;
            named
                .into_iter()
                .for_each(|named| world.index.connections_mut().recheck(named, object));
            continue;
        }
        for gate in world.groups.gates(object) {
            private |= 1 << lane;
            if !told.contains(&gate) {
                told.push(gate);
                for named in world.groups[gate].allowed_by_status() {
                    world.index.connections_mut().recheck(named, object);
                }
            }
        }
    }
    private
}
