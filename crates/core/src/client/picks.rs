//! What each source has selected for one connection, and what that adds up to.

use std::any::Any;

use relevancy_bitset::SparseSet;
use relevancy_grid::{InRange, Probe};
use relevancy_index::PageId;

use crate::driver::{Source, Viewer};
use crate::internal::ViewerInternals;
use crate::{ObjectRef, World};

/// One source's selection.
#[derive(Default)]
pub(crate) struct Picks {
    pub(crate) probe: Probe,
    pub(crate) listed: SparseSet,
    exceptions: Option<Box<Exceptions>>,
    pub(crate) state: Option<Box<dyn Any + Send + Sync>>,
    pub(crate) started: bool,
}

/// The range of the few objects that have a cull distance for this connection alone.
#[derive(Default)]
struct Exceptions {
    all: SparseSet,
    inner: SparseSet,
    outer: SparseSet,
}

impl Picks {
    #[inline]
    pub(crate) fn get(&self, page: PageId) -> InRange {
        let InRange { mut inner, mut outer } = self.probe.get(page);
        if let Some(exceptions) = &self.exceptions {
            let others = !exceptions.all.word(page);
            inner = inner & others | exceptions.inner.word(page);
            outer = outer & others | exceptions.outer.word(page);
        }
        let listed = self.listed.word(page);
        InRange { inner: inner | listed, outer: outer | listed }
    }

    /// The pages in which it may have selected something. One can come twice.
    pub(crate) fn pages(&self) -> impl Iterator<Item = PageId> {
        let exceptions = self.exceptions.iter().flat_map(|exceptions| exceptions.outer.words());
        let listed = self.listed.words().iter().chain(exceptions).map(|word| word.0);
        self.probe.iter().map(|(page, _)| page).chain(listed)
    }

    #[inline]
    pub(crate) fn stop_probing(&mut self, changed: &mut Vec<PageId>) {
        if self.probe.is_active() {
            self.probe.clear(changed);
        }
        if let Some(exceptions) = self.exceptions.take() {
            changed.extend(exceptions.all.words().iter().map(|word| word.0));
        }
    }

    #[inline]
    pub(crate) fn update_exceptions(
        &mut self,
        viewer: Viewer<'_>,
        source: Source,
        changed: &mut Vec<PageId>,
        spare: &mut SparseSet,
    ) {
        let world = viewer.world;
        if self.exceptions.is_none() && !world.any_personal_cull {
            return;
        }
        let objects = || {
            viewer.exceptions().filter(|object| {
                world.plan.serves(source, world.index.store[object.slot.page()].route)
                    && viewer.family().any(|member| object.cull_distance_for(member).is_some())
            })
        };
        if self.exceptions.is_none() && objects().next().is_none() {
            return;
        }
        let exceptions = self.exceptions.get_or_insert_default();
        let mut update = |set: &mut SparseSet, test: &dyn Fn(ObjectRef<'_>) -> bool| {
            let slots = objects().filter(|&object| test(object)).map(|object| object.slot);
            spare.refill(slots.map(|slot| (slot.page(), slot.bit())));
            set.become_equal(spare, |page| changed.push(page));
        };
        update(&mut exceptions.all, &|_| true);
        update(&mut exceptions.inner, &|object| in_range(viewer, object, 0.0));
        update(&mut exceptions.outer, &|object| {
            in_range(viewer, object, object.class().leave_margin)
        });
        // The same lane may now hold another object.
        let pages = exceptions.outer.words().iter().map(|word| word.0);
        changed.extend(pages.filter(|&page| world.index.store.touched().contains(page)));
        if exceptions.all.is_empty() {
            self.exceptions = None;
        }
    }
}

fn in_range(viewer: Viewer<'_>, object: ObjectRef<'_>, margin: f32) -> bool {
    let Some(position) = object.position() else { return false };
    viewer.cull_distances(object).any(|(view, distance)| {
        let range = (distance + margin) * view.scale;
        view.space == object.space() && view.distance_squared(position) <= range * range
    })
}

/// The lanes of a page that a source and all its parents have selected.
#[inline]
pub(crate) fn picked_on_path(
    world: &World,
    picks: &[Picks],
    last: Source,
    page: PageId,
) -> InRange {
    world.plan.path(last).fold(InRange { inner: !0, outer: !0 }, |lanes, source| {
        let own = picks.get(source.0).map(|picks| picks.get(page)).unwrap_or_default();
        InRange { inner: lanes.inner & own.inner, outer: lanes.outer & own.outer }
    })
}

/// What the driver wants of a page.
#[derive(Clone, Copy, Default)]
pub(crate) struct Want {
    /// By something other than distance.
    pub(crate) listed: u32,
    /// By distance. The outer lanes are wanted only if they were on the last tick.
    pub(crate) ranged: InRange,
}

impl Want {
    #[inline]
    pub(crate) fn given(self, picked_before: u32) -> u32 {
        self.listed | self.ranged.inner | self.ranged.outer & picked_before
    }
}

#[inline]
pub(crate) fn want(world: &World, picks: &[Picks], page: PageId) -> Want {
    let route = world.plan.route(world.index.store[page].route);
    let mut want =
        Want { listed: if route.open || !world.config.cull { !0 } else { 0 }, ..Want::default() };
    for &(last, ranged) in &route.paths {
        let lanes = picked_on_path(world, picks, last, page);
        if ranged {
            want.ranged.inner |= lanes.inner;
            want.ranged.outer |= lanes.outer;
        } else {
            want.listed |= lanes.inner;
        }
    }
    want
}
