//! How a source says what one connection wants.

use std::any::Any;

use relevancy_bitset::SparseSet;
use relevancy_grid::Neighbourhood;
use relevancy_index::{Dirty, Flag, ObjectId, ObjectIndex, PageId, Slot};

use super::{Batch, Source, Viewer};
use crate::client::{Scope, Selected, Views, selected_on_path};
use crate::internal::{SelectionInternals, ViewerInternals};
use crate::rerouted::Rerouted;
use crate::{ObjectRef, World};

/// One connection's turn, in which a driver runs its sources.
pub struct Selector<'a> {
    pub(crate) viewer: Viewer<'a>,
    pub(crate) dirty: Dirty,
    pub(crate) rerouted: &'a Rerouted,
    pub(crate) scope: &'a Scope,
    pub(crate) views: &'a Views,
    pub(crate) sources: &'a mut [Selected],
    /// Gets each page whose selection changes.
    pub(crate) dirty_pages: &'a mut Vec<PageId>,
    pub(crate) spare: &'a mut [SparseSet<PageId>; 2],
}

impl Selector<'_> {
    /// Lets `select` change what a source has selected. Run parents before their children.
    #[inline]
    pub fn run(&mut self, source: Source, select: impl FnOnce(&mut Selection<'_>)) {
        let Some((earlier, [own, ..])) = self.sources.split_at_mut_checked(source.0) else {
            return;
        };
        let [selected, candidates] = self.spare;
        let mut selection = Selection {
            viewer: self.viewer,
            source,
            dirty: self.dirty,
            rerouted: self.rerouted,
            scope: self.scope,
            views: self.views,
            earlier,
            own,
            dirty_pages: self.dirty_pages,
            spare: selected,
            candidates,
            selected_by_range: false,
        };
        select(&mut selection);
        selection.own.end_run(selection.selected_by_range, selection.scope, selection.dirty_pages);
    }
}

/// The objects that one filter or node has selected for one connection.
///
/// It lasts from tick to tick, so only changes need reporting. Objects that are not the filter's or
/// the node's own are ignored, and nothing that is not allowed gets through.
pub struct Selection<'a> {
    viewer: Viewer<'a>,
    source: Source,
    dirty: Dirty,
    rerouted: &'a Rerouted,
    scope: &'a Scope,
    views: &'a Views,
    /// The sources before this one, among which are its parents.
    earlier: &'a [Selected],
    own: &'a mut Selected,
    dirty_pages: &'a mut Vec<PageId>,
    spare: &'a mut SparseSet<PageId>,
    /// The pages that a `retain` is to test.
    candidates: &'a mut SparseSet<PageId>,
    selected_by_range: bool,
}

/// A box on the ground to search around, for [`Selection::retain_near`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// The space that it is in.
    pub space: u32,
    /// Its low and its high corner.
    pub corners: [[f32; 2]; 2],
    /// The factor on every cull distance.
    pub scale: f32,
}

impl Area {
    /// An area with these fields.
    pub fn new(space: u32, corners: [[f32; 2]; 2], scale: f32) -> Self {
        Self { space, corners, scale }
    }
}

impl<'a> Selection<'a> {
    /// The connection and its views.
    #[inline]
    pub fn viewer(&self) -> Viewer<'a> {
        self.viewer
    }

    /// Whether to decide everything anew: this is the first call for the connection, or it has
    /// gained or lost a child.
    #[inline]
    pub fn starts_over(&self) -> bool {
        !self.own.has_run() || self.dirty.contains(Dirty::RESTART)
    }

    /// Whether a group has come or gone, or may allow the connection differently, since the last call.
    pub fn groups_changed(&self) -> bool {
        self.dirty.contains(Dirty::GROUPS)
    }

    /// The objects to decide on again, for a selection that reports only changes: those that have
    /// come here from another route, and those that the connection may have gained or lost as owner.
    /// Others may be among them.
    pub fn unsettled(&self) -> impl Iterator<Item = ObjectRef<'a>> + use<'a> {
        self.rechecked().chain(self.own_among(self.rerouted.of(self.source)))
    }

    /// The objects that the connection may have gained or lost as owner, and those that it owns and
    /// that have come here from another route. Others may be among them.
    #[inline]
    pub(super) fn rechecked(&self) -> impl Iterator<Item = ObjectRef<'a>> + use<'a> {
        self.own_among(self.viewer.world.index.connections()[self.viewer.connection].rechecks())
    }

    #[inline]
    fn own_among(
        &self,
        objects: &'a [ObjectIndex],
    ) -> impl Iterator<Item = ObjectRef<'a>> + use<'a> {
        let Self { viewer: Viewer { world, .. }, source, .. } = *self;
        let objects = objects.iter().map(|&object| world.object_at(object));
        objects.filter(move |object| may_select(world, source, object.slot))
    }

    /// A value that is kept for this connection, and dropped with it. Asking for another type
    /// replaces it.
    pub fn with_state<T: Any + Default + Send + Sync, R>(
        &mut self,
        work: impl FnOnce(&mut T, &mut Self) -> R,
    ) -> R {
        let kept = self.own.state_mut().take().and_then(|state| state.downcast::<T>().ok());
        let mut state = kept.unwrap_or_default();
        let result = work(&mut state, self);
        *self.own.state_mut() = Some(state);
        result
    }

    /// Selects an object, or stops selecting it.
    pub fn set(&mut self, object: ObjectId, selected: bool) {
        if let Ok(slot) = self.viewer.world.index.locate(object)
            && may_select(self.viewer.world, self.source, slot)
        {
            self.own.set_listed(slot, selected, self.dirty_pages);
        }
    }

    /// Selects these objects, and no others.
    pub fn replace(&mut self, objects: impl IntoIterator<Item = ObjectId>) {
        let world = self.viewer.world;
        let slots = objects.into_iter().filter_map(|object| world.index.locate(object).ok());
        let own = slots.filter(|&slot| may_select(world, self.source, slot));
        self.spare.refill(own.map(|slot| (slot.page(), slot.bit())));
        self.own.replace_listed(self.spare, self.dirty_pages);
    }

    /// Selects the candidates that pass a test, and no others.
    ///
    /// The candidates are what the filters before this one, or the nodes above it, have selected.
    /// For the first, they are all its objects.
    pub fn retain(&mut self, mut test: impl FnMut(ObjectRef<'a>) -> bool) {
        self.retain_batches(|batch| batch.filter(&mut test).mask());
    }

    /// As [`retain`](Self::retain), with a test that returns the mask of the lanes to select.
    pub fn retain_batches(&mut self, test: impl FnMut(Batch<'a>) -> u32) {
        let world = self.viewer.world;
        if let Some(parent) = world.plan.parent(self.source) {
            self.candidates.refill(self.earlier[parent.0].pages(world).map(|page| (page, !0)));
        } else {
            let pages =
                world.plan.routes_of(self.source).flat_map(|route| world.grid.pages_of(route));
            self.candidates.refill(pages.map(|page| (page, !0)));
        }
        self.test_candidates(test);
    }

    /// As [`retain_batches`](Self::retain_batches), but only for the candidates that may be within
    /// their cull distance of some areas.
    ///
    /// It needs a filter or node that declares its cells.
    pub fn retain_near(
        &mut self,
        areas: impl IntoIterator<Item = Area>,
        test: impl FnMut(Batch<'a>) -> u32,
    ) {
        let world = self.viewer.world;
        // The end of `dirty_pages` is borrowed to collect the pages, which saves an allocation.
        let first = self.dirty_pages.len();
        for Area { space, corners, scale } in areas {
            let serves = |route| world.plan.serves(self.source, route);
            world.grid.search(space, corners, scale, serves, |page| self.dirty_pages.push(page));
        }
        self.test_near(first, test);
    }

    /// Tests the pages at the end of `dirty_pages`, from `first` on, and takes them off that list.
    fn test_near(&mut self, first: usize, test: impl FnMut(Batch<'a>) -> u32) {
        let overridden = self.viewer.exceptions().map(|object| object.slot.page());
        let pages = self.dirty_pages.drain(first..).chain(overridden);
        self.candidates.refill(pages.map(|page| (page, !0)));
        self.test_candidates(test);
    }

    fn test_candidates(&mut self, mut test: impl FnMut(Batch<'a>) -> u32) {
        let world = self.viewer.world;
        let parent = world.plan.parent(self.source);
        self.spare.refill(self.candidates.keys().map(|page| {
            let mut lanes = own_roots(world, self.source, page);
            if let Some(parent) = parent {
                lanes &= selected_on_path(world, self.earlier, parent, page).outer;
            }
            (page, if lanes == 0 { 0 } else { lanes & test(Batch::new(world, page, lanes)) })
        }));
        self.own.replace_listed(self.spare, self.dirty_pages);
    }

    /// Selects what is in range of the connection's views, leave margin included. Its cost follows
    /// what has moved. Call it on every run: a run that does not call it ends this selection.
    ///
    /// It needs a filter or node that declares its cells.
    #[inline]
    pub fn select_in_range(&mut self) {
        if !self.selected_by_range {
            self.selected_by_range = true;
            let Self { viewer, source, .. } = *self;
            self.own.select_shared(
                viewer.world,
                self.views.groups(),
                source,
                self.scope,
                self.dirty_pages,
            );
            self.own.select_in_range(
                viewer,
                self.views.unshared(viewer),
                source,
                self.dirty_pages,
                self.spare,
            );
        }
    }
}

#[doc(hidden)]
impl SelectionInternals for Selection<'_> {
    fn was_selected(&self, object: ObjectId) -> bool {
        let slot = self.viewer.world.index.locate(object);
        slot.is_ok_and(|slot| self.scope.test(slot, |row| row.selected()))
    }

    #[inline]
    fn statuses_changed(&self) -> bool {
        self.dirty.contains(Dirty::STATUSES)
    }

    #[inline]
    fn retain_near_again(
        &mut self,
        found: &mut Neighbourhood,
        areas: impl Iterator<Item = Area>,
        bounds: [[f32; 2]; 2],
        mut test: impl FnMut(Batch<'_>) -> u32,
    ) {
        let Self { viewer: Viewer { world, .. }, source, .. } = *self;
        let is_current = found.is_current(&world.grid);
        if !is_current {
            let areas = areas.map(|Area { space, corners, scale }| (space, corners, scale));
            found.search(&world.grid, areas, bounds, |route| world.plan.serves(source, route));
        }
        // A parent's selection can change in a page that has not, and an exception can be anywhere.
        if !is_current
            || world.plan.parent(source).is_some()
            || self.viewer.exceptions().next().is_some()
        {
            let first = self.dirty_pages.len();
            self.dirty_pages.extend_from_slice(found.pages());
            return self.test_near(first, test);
        }
        // An object that was selected may have gone to a page that is not near.
        let store = world.index.store();
        let arrivals = self.own.listed_pages().filter(|&page| store.touched().contains(page));
        self.candidates.refill(arrivals.map(|page| (page, !0)));
        let changed = found.pages().iter().copied().filter(|&page| store.changed().contains(page));
        for page in changed.chain(self.candidates.keys()) {
            let lanes = own_roots(world, source, page);
            let lanes = lanes & test(Batch::new(world, page, lanes));
            self.own.replace_listed_in(page, lanes, self.dirty_pages);
        }
    }
}

/// The lanes of a page that a source's tests are asked about.
#[inline]
fn own_roots(world: &World, source: Source, page: PageId) -> u32 {
    // An attached object that reveals its carrier has to be wanted by its own rules first.
    let stored = &world.index.store()[page];
    let carried = if stored.traits().reveals_carrier { 0 } else { stored.flagged(Flag::Carried) };
    own_lanes(world, source, page) & !carried
}

/// The lanes of a page that a source may select.
#[inline]
fn own_lanes(world: &World, source: Source, page: PageId) -> u32 {
    let page = &world.index.store()[page];
    if world.plan.serves(source, page.route()) { page.alive() } else { 0 }
}

#[inline]
fn may_select(world: &World, source: Source, slot: Slot) -> bool {
    slot.is_in(own_lanes(world, source, slot.page()))
}
