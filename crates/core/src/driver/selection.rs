//! How a source says what one connection wants.

use std::any::Any;

use relevancy_bitset::SparseSet;

use relevancy_index::{Flag, News, ObjectId, PageId, PageTable, Slot};

use super::{Batch, Source, Viewer};
use crate::ObjectRef;
use crate::client::{Picks, ScopeRow, picked_on_path};
use crate::internal::{SelectionInternals, ViewerInternals};

/// One connection's turn, in which a driver runs its sources.
pub struct Selector<'a> {
    pub(crate) viewer: Viewer<'a>,
    pub(crate) news: News,
    /// The objects that went to another route on this tick.
    pub(crate) rerouted: &'a [u32],
    pub(crate) rows: &'a PageTable<ScopeRow>,
    pub(crate) picks: &'a mut [Picks],
    /// The pages to look at again.
    pub(crate) changed: &'a mut Vec<PageId>,
    pub(crate) spare: &'a mut [SparseSet; 2],
}

impl Selector<'_> {
    /// Lets `select` change what a source has selected. Run parents before their children.
    #[inline]
    pub fn run(&mut self, source: Source, select: impl FnOnce(&mut Selection<'_>)) {
        let Some((earlier, [own, ..])) = self.picks.split_at_mut_checked(source.0) else { return };
        let mut selection = Selection {
            viewer: self.viewer,
            news: self.news,
            rerouted: self.rerouted,
            rows: self.rows,
            changed: self.changed,
            spare: self.spare,
            probed: false,
            source,
            earlier,
            own,
        };
        select(&mut selection);
        if !selection.probed {
            selection.own.stop_probing(selection.changed);
        }
        selection.own.started = true;
    }
}

/// The objects that one filter or node has selected for one connection.
///
/// It lasts from tick to tick, so only changes need reporting. Objects that are not the filter's or
/// the node's own are ignored, and nothing that is not allowed gets through.
pub struct Selection<'a> {
    viewer: Viewer<'a>,
    source: Source,
    news: News,
    rerouted: &'a [u32],
    rows: &'a PageTable<ScopeRow>,
    earlier: &'a [Picks],
    own: &'a mut Picks,
    changed: &'a mut Vec<PageId>,
    spare: &'a mut [SparseSet; 2],
    probed: bool,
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
        !self.own.started || self.news.has(News::ALL)
    }

    /// Whether a group has come or gone, or may allow the connection differently, since the last call.
    pub fn groups_changed(&self) -> bool {
        self.news.has(News::GROUPS)
    }

    /// The objects to decide on again, for a selection that reports only changes: those that have
    /// come here from another route, and those that the connection may have gained or lost as owner.
    pub fn unsettled(&self) -> impl Iterator<Item = ObjectRef<'a>> + use<'a> {
        let (world, source) = (self.viewer.world, self.source);
        let objects =
            world.index.connections[self.viewer.connection].inbox.iter().chain(self.rerouted);
        let objects = objects.map(|&object| world.object_at(object));
        objects.filter(move |object| {
            open_lanes(world, source, object.slot.page()) & object.slot.bit() != 0
        })
    }

    /// A value that is kept for this connection, and dropped with it. Asking for another type
    /// replaces it.
    pub fn with_state<T: Any + Default + Send + Sync, R>(
        &mut self,
        work: impl FnOnce(&mut T, &mut Self) -> R,
    ) -> R {
        let kept = self.own.state.take().and_then(|state| state.downcast::<T>().ok());
        let mut state = kept.unwrap_or_default();
        let result = work(&mut state, self);
        self.own.state = Some(state);
        result
    }

    /// Selects an object, or stops selecting it.
    pub fn set(&mut self, object: ObjectId, selected: bool) {
        let Ok(slot) = self.viewer.world.index.locate(object) else { return };
        let bit = slot.bit() & open_lanes(self.viewer.world, self.source, slot.page());
        if self.own.listed.assign(slot.page(), bit, selected) {
            self.changed.push(slot.page());
        }
    }

    /// Selects these objects, and no others.
    pub fn replace(&mut self, objects: impl IntoIterator<Item = ObjectId>) {
        let (world, source) = (self.viewer.world, self.source);
        let slots = objects.into_iter().filter_map(|object| world.index.locate(object).ok());
        let word = |slot: Slot| (slot.page(), slot.bit() & open_lanes(world, source, slot.page()));
        self.spare[0].refill(slots.map(word));
        self.own.listed.become_equal(&self.spare[0], |page| self.changed.push(page));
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
        let plan = &world.plan.sources[self.source.0];
        match plan.parent {
            Some(parent) => {
                self.spare[1].refill(self.earlier[parent.0].pages().map(|page| (page, !0)))
            }
            None => {
                let pages = plan.routes.iter().flat_map(|&route| world.grid.pages_of(route));
                self.spare[1].refill(pages.map(|page| (page, !0)));
            }
        }
        self.retain_in_spare(test);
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
        let (world, first) = (self.viewer.world, self.changed.len());
        for Area { space, corners, scale } in areas {
            let serves = |route| world.plan.serves(self.source, route);
            world.grid.search(space, corners, scale, serves, |page| self.changed.push(page));
        }
        let exceptions = self.viewer.exceptions().map(|object| object.slot.page());
        self.spare[1].refill(self.changed.drain(first..).chain(exceptions).map(|page| (page, !0)));
        self.retain_in_spare(test);
    }

    fn retain_in_spare(&mut self, mut test: impl FnMut(Batch<'a>) -> u32) {
        let (world, [kept, pages]) = (self.viewer.world, &mut *self.spare);
        let parent = world.plan.sources[self.source.0].parent;
        kept.refill(pages.words().iter().map(|&(page, _)| {
            let above =
                parent.map_or(!0, |parent| picked_on_path(world, self.earlier, parent, page).outer);
            let carried = world.index.store[page].flagged(Flag::Carried);
            let lanes = open_lanes(world, self.source, page) & above & !carried;
            (page, if lanes == 0 { 0 } else { lanes & test(Batch::new(world, page, lanes)) })
        }));
        self.own.listed.become_equal(kept, |page| self.changed.push(page));
    }

    /// Selects what is in range of the connection's views, leave margin included. It costs little
    /// more than what has moved, and lasts until a call that leaves it out.
    ///
    /// It needs a filter or node that declares its cells.
    #[inline]
    pub fn select_in_range(&mut self) {
        if std::mem::replace(&mut self.probed, true) {
            return;
        }
        let Viewer { world, eyes, .. } = self.viewer;
        let query = world.query(eyes, true);
        self.own.probe.update(&query, |route| world.plan.serves(self.source, route), self.changed);
        self.own.update_exceptions(self.viewer, self.source, self.changed, &mut self.spare[0]);
    }
}

#[doc(hidden)]
impl SelectionInternals for Selection<'_> {
    fn was_selected(&self, object: ObjectId) -> bool {
        let slot = self.viewer.world.index.locate(object);
        slot.is_ok_and(|slot| {
            self.rows.get(slot.page()).is_some_and(|row| row.picked & slot.bit() != 0)
        })
    }
}

/// The lanes of a page that a source may select.
#[inline]
fn open_lanes(world: &crate::World, source: Source, page: PageId) -> u32 {
    let page = &world.index.store[page];
    if world.plan.serves(source, page.route) { page.alive() } else { 0 }
}
