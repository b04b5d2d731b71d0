//! What one filter or node has selected for one connection.

use std::any::Any;

use relevancy_bitset::SparseSet;
use relevancy_grid::{InRange, Probe};
use relevancy_index::{GroupId, PageId, Relocation, Slot, Viewpoint};

use super::Scope;
use crate::driver::{Source, Viewer};
use crate::internal::ViewerInternals;
use crate::{ObjectRef, World};

/// What one source has selected for one connection.
///
/// The methods that change it add to `dirty_pages` each page whose answer may differ.
#[derive(Default)]
pub(crate) struct Selected {
    /// The objects that are selected by range.
    probe: Probe,
    /// The objects that the source has named.
    listed: SparseSet<PageId>,
    overridden: Option<Box<Overridden>>,
    /// The groups whose views it selects by too. Their answers are read from the world, since a copy
    /// would miss the objects that leave a page.
    groups: Box<[GroupId]>,
    /// What the filter or node keeps for this connection.
    state: Option<Box<dyn Any + Send + Sync>>,
    has_run: bool,
}

/// The range of the few objects that have a cull distance for this connection alone. It replaces the
/// probe's answer for them.
#[derive(Default)]
struct Overridden {
    all: SparseSet<PageId>,
    inner: SparseSet<PageId>,
    outer: SparseSet<PageId>,
}

impl Selected {
    #[inline]
    pub(crate) fn get(&self, world: &World, page: PageId) -> InRange {
        let mut lanes = self.in_range(world, page);
        if let Some(Overridden { all, inner, outer }) = self.overridden.as_deref() {
            lanes = lanes.among(!all.word(page))
                | InRange { inner: inner.word(page), outer: outer.word(page) };
        }
        lanes | InRange::of(self.listed.word(page))
    }

    #[inline]
    fn in_range(&self, world: &World, page: PageId) -> InRange {
        let shared = self.groups.iter().map(|&group| world.shared_views.get(group, page));
        shared.fold(self.probe.get(page), |all, lanes| all | lanes)
    }

    /// The pages in which it may have selected something. One can come twice.
    pub(crate) fn pages(&self, world: &World) -> impl Iterator<Item = PageId> {
        let shared = self.groups.iter().flat_map(|&group| world.shared_views.pages(group));
        let overridden = self.overridden.iter().flat_map(|overridden| overridden.outer.keys());
        self.probe
            .iter()
            .map(|(page, _)| page)
            .chain(shared)
            .chain(self.listed.keys())
            .chain(overridden)
    }

    /// The probes' own answer, if the source selects by range.
    pub(crate) fn probed(&self, world: &World, page: PageId) -> Option<InRange> {
        (self.probe.is_active() || !self.groups.is_empty()).then(|| self.in_range(world, page))
    }

    #[inline]
    pub(crate) fn has_run(&self) -> bool {
        self.has_run
    }

    /// Ends a run of the source. A selection by range lasts only while each run renews it.
    #[inline]
    pub(crate) fn end_run(
        &mut self,
        selected_by_range: bool,
        scope: &Scope,
        dirty_pages: &mut Vec<PageId>,
    ) {
        self.has_run = true;
        if !selected_by_range {
            self.stop_selecting_by_range(scope, dirty_pages);
        }
    }

    fn stop_selecting_by_range(&mut self, scope: &Scope, dirty_pages: &mut Vec<PageId>) {
        if self.probe.is_active() {
            self.probe.clear(dirty_pages);
        }
        if !self.groups.is_empty() {
            self.groups = Box::default();
            dirty_pages.extend(scope.pages());
        }
        if let Some(overridden) = self.overridden.take() {
            dirty_pages.extend(overridden.all.keys());
        }
    }

    pub(crate) fn state_mut(&mut self) -> &mut Option<Box<dyn Any + Send + Sync>> {
        &mut self.state
    }

    pub(crate) fn set_listed(&mut self, slot: Slot, on: bool, dirty_pages: &mut Vec<PageId>) {
        if self.listed.assign(slot.page(), slot.bit(), on) {
            dirty_pages.push(slot.page());
        }
    }

    /// The pages in which the source has named an object.
    pub(crate) fn listed_pages(&self) -> impl Iterator<Item = PageId> {
        self.listed.keys()
    }

    #[inline]
    pub(crate) fn replace_listed_in(
        &mut self,
        page: PageId,
        lanes: u32,
        dirty_pages: &mut Vec<PageId>,
    ) {
        if self.listed.set_word(page, lanes) {
            dirty_pages.push(page);
        }
    }

    pub(crate) fn replace_listed(
        &mut self,
        new: &SparseSet<PageId>,
        dirty_pages: &mut Vec<PageId>,
    ) {
        self.listed.copy_from(new, |page| dirty_pages.push(page));
    }

    /// Selects those of a source's objects that are in range of some groups' views.
    #[inline]
    pub(crate) fn select_shared(
        &mut self,
        world: &World,
        groups: &[GroupId],
        source: Source,
        scope: &Scope,
        dirty_pages: &mut Vec<PageId>,
    ) {
        if !(groups.is_empty() && self.groups.is_empty()) {
            self.follow_groups(world, groups, source, scope, dirty_pages);
        }
    }

    /// The rare part of `select_shared`, kept apart so that its test is inlined.
    fn follow_groups(
        &mut self,
        world: &World,
        groups: &[GroupId],
        source: Source,
        scope: &Scope,
        dirty_pages: &mut Vec<PageId>,
    ) {
        let is_own = |page: &PageId| world.plan.serves(source, world.index.store()[*page].route());
        if *self.groups == *groups {
            let changed = groups.iter().flat_map(|&group| world.shared_views.changed(group));
            dirty_pages.extend(changed.copied().filter(is_own));
            return;
        }
        // A group that has gone can no longer say what it had in range.
        dirty_pages.extend(scope.pages());
        let in_range = groups.iter().flat_map(|&group| world.shared_views.pages(group));
        dirty_pages.extend(in_range.filter(is_own));
        self.groups = groups.into();
    }

    /// Selects those that are in range of the views which no group has tested.
    #[inline]
    pub(crate) fn select_in_range(
        &mut self,
        viewer: Viewer<'_>,
        unshared: &[Viewpoint],
        source: Source,
        dirty_pages: &mut Vec<PageId>,
        spare: &mut SparseSet<PageId>,
    ) {
        let world = viewer.world;
        let query = world.query(unshared, true);
        self.probe.update(&query, |route| world.plan.serves(source, route), dirty_pages);
        if world.any_cull_override {
            self.update_overridden(viewer, source, dirty_pages, spare);
        }
    }

    fn update_overridden(
        &mut self,
        viewer: Viewer<'_>,
        source: Source,
        dirty_pages: &mut Vec<PageId>,
        spare: &mut SparseSet<PageId>,
    ) {
        let world = viewer.world;
        let store = world.index.store();
        let objects = || {
            viewer.exceptions().filter(|object| {
                world.plan.serves(source, store[object.slot.page()].route())
                    && viewer.family().any(|member| object.cull_distance_for(member).is_some())
            })
        };
        if self.overridden.is_none() && objects().next().is_none() {
            return;
        }
        let Overridden { all, inner, outer } = &mut **self.overridden.get_or_insert_default();
        let mut update = |set: &mut SparseSet<PageId>, test: &dyn Fn(ObjectRef<'_>) -> bool| {
            let slots = objects().filter(|&object| test(object)).map(|object| object.slot);
            spare.refill(slots.map(|slot| (slot.page(), slot.bit())));
            set.copy_from(spare, |page| dirty_pages.push(page));
        };
        update(all, &|_| true);
        update(inner, &|object| viewer.has_in_range(object, 0.0));
        update(outer, &|object| viewer.has_in_range(object, object.class().leave_margin));
        // The same lane may now hold another object.
        dirty_pages.extend(outer.keys().filter(|&page| store.touched().contains(page)));
        if all.is_empty() {
            self.overridden = None;
        }
    }

    /// Follows the listed objects that have changed page, and drops those that were destroyed.
    #[inline]
    pub(super) fn follow_relocations(
        &mut self,
        world: &World,
        source: Source,
        dirty_pages: &mut Vec<PageId>,
    ) {
        // There is no `..`, so a new field must say how it follows. The probe tests both pages
        // again, and the overridden objects are found anew on every run.
        let Self { listed, probe: _, overridden: _, groups: _, state: _, has_run: _ } = self;
        let store = world.index.store();
        let first = dirty_pages.len();
        dirty_pages.extend(listed.keys().filter(|&page| store.touched().contains(page)));
        for at in first..dirty_pages.len() {
            let page = dirty_pages[at];
            let lanes = listed.word(page);
            listed.assign(page, !store[page].alive(), false);
            for Relocation { to, .. } in store.relocations(page, lanes) {
                let new_page = &store[to.page()];
                if world.plan.serves(source, new_page.route()) {
                    listed.assign(to.page(), to.bit() & new_page.alive(), true);
                    dirty_pages.push(to.page());
                }
            }
        }
    }

    /// Drops the emitted objects, whose lanes may be free by the next tick.
    #[inline]
    pub(super) fn drop_ending(&mut self, world: &World, spare: &mut Vec<PageId>) {
        let store = world.index.store();
        spare.extend(self.listed.keys().filter(|&page| store.touched().contains(page)));
        for page in spare.drain(..) {
            self.listed.assign(page, store[page].ending(), false);
        }
    }

    #[inline]
    pub(super) fn probe(&self) -> &Probe {
        &self.probe
    }

    #[inline]
    pub(super) fn probe_mut(&mut self) -> &mut Probe {
        &mut self.probe
    }
}
