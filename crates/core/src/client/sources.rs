//! What the selections of a connection's sources add up to.

use relevancy_grid::{InRange, Probe};
use relevancy_index::PageId;
use smallvec::SmallVec;

use super::{Hidden, Scope, Selected};
use crate::World;
use crate::driver::{Plan, Source, Viewer};

/// What each source has selected for one connection. Most games have one source.
#[derive(Default)]
pub(crate) struct Sources {
    selected: SmallVec<[Selected; 1]>,
    /// Present once the game has an occluded class.
    hidden: Option<Box<Hidden>>,
}

impl Sources {
    /// By source. One that has been added since the connection's last tick is missing.
    #[inline]
    pub(crate) fn as_slice(&self) -> &[Selected] {
        &self.selected
    }

    #[inline]
    pub(super) fn one_for_each(&mut self, plan: &Plan) -> &mut [Selected] {
        // `resize_with` is not inlined, and the call shows in a small world.
        if self.selected.len() != plan.source_count() {
            self.selected.resize_with(plan.source_count(), Selected::default);
        }
        &mut self.selected
    }

    #[inline]
    pub(super) fn follow_relocations(&mut self, world: &World, dirty_pages: &mut Vec<PageId>) {
        if !world.index.store().touched().is_empty() {
            for (source, selected) in self.selected.iter_mut().enumerate() {
                selected.follow_relocations(world, Source(source), dirty_pages);
            }
        }
    }

    /// Drops the emitted objects, whose lanes may be free by the next tick.
    #[inline]
    pub(super) fn drop_ending(&mut self, world: &World, spare: &mut Vec<PageId>) {
        if world.index.emitted().is_empty() {
            return;
        }
        for selected in &mut self.selected {
            selected.drop_ending(world, spare);
        }
    }

    #[inline]
    pub(crate) fn hidden(&self) -> Option<&Hidden> {
        self.hidden.as_deref()
    }

    /// Finds what occluders hide, once the driver has selected.
    #[inline(never)]
    pub(super) fn hide(
        &mut self,
        viewer: Viewer<'_>,
        scope: &Scope,
        dirty_pages: &mut Vec<PageId>,
    ) {
        let mut hidden = self.hidden.take().unwrap_or_default();
        hidden.update(
            viewer,
            scope,
            |page| self.want_through_walls(viewer.world, page),
            dirty_pages,
        );
        self.hidden = Some(hidden);
    }

    /// What the driver wants of a page, less what occluders hide.
    #[inline]
    pub(crate) fn want(&self, world: &World, page: PageId) -> Want {
        let want = self.want_through_walls(world, page);
        self.hidden.as_ref().map_or(want, |hidden| want.without(hidden.lanes(page)))
    }

    #[inline]
    fn want_through_walls(&self, world: &World, page: PageId) -> Want {
        let route = world.index.store()[page].route();
        let listed = if world.is_open(route) { !0 } else { 0 };
        let mut want = Want { listed, ranged: InRange::default() };
        for path in world.plan.route(route).paths() {
            let lanes = selected_on_path(world, &self.selected, path.last, page);
            if path.is_ranged {
                want.ranged = want.ranged | lanes;
            } else {
                want.listed |= lanes.inner;
            }
        }
        want
    }

    pub(super) fn listed_pages(&self) -> impl Iterator<Item = PageId> {
        self.selected.iter().flat_map(Selected::listed_pages)
    }

    pub(super) fn probes(&self) -> impl Iterator<Item = &Probe> {
        self.selected.iter().map(Selected::probe)
    }

    pub(super) fn probes_mut(&mut self) -> impl Iterator<Item = &mut Probe> {
        self.selected.iter_mut().map(Selected::probe_mut)
    }

    /// The work of its last tick, in pages that a probe looks at.
    #[inline]
    pub(super) fn workload(&self) -> usize {
        let probes: usize = self.selected.iter().map(|selected| selected.probe().workload()).sum();
        probes + self.hidden().map_or(0, Hidden::workload)
    }

    #[inline]
    pub(super) fn prefetch_lists(&self) {
        for selected in &self.selected {
            selected.probe().prefetch();
        }
    }

    #[inline]
    pub(super) fn prefetch_pages(&self, world: &World) {
        for selected in &self.selected {
            selected.probe().prefetch_pages(&world.grid, world.index.store());
        }
    }
}

/// The lanes of a page that a source and all its parents have selected.
#[inline]
pub(crate) fn selected_on_path(
    world: &World,
    sources: &[Selected],
    last: Source,
    page: PageId,
) -> InRange {
    world.plan.with_parents(last).fold(InRange::of(!0), |lanes, source| {
        lanes & sources.get(source.0).map(|selected| selected.get(world, page)).unwrap_or_default()
    })
}

/// What the driver wants of a page.
#[derive(Clone, Copy)]
pub(crate) struct Want {
    /// By something other than distance.
    pub(super) listed: u32,
    /// By distance.
    ranged: InRange,
}

impl Want {
    /// This and some other lanes, of which the `listed` are wanted by something other than distance.
    #[inline]
    pub(super) fn and(self, lanes: u32, listed: u32) -> Self {
        Self { listed: self.listed | listed, ranged: self.ranged | InRange::of(lanes) }
    }

    /// This, with some lanes out of range.
    #[inline]
    pub(super) fn without(self, lanes: InRange) -> Self {
        Self { ranged: self.ranged & InRange { inner: !lanes.inner, outer: !lanes.outer }, ..self }
    }

    /// Those of its [`lanes`](Self::lanes) that nothing but distance makes wanted.
    #[inline]
    pub(super) fn by_range_alone(self, selected_before: u32) -> u32 {
        self.lanes(selected_before) & !self.listed
    }

    /// The wanted lanes. The leave margin counts only for those that were selected before.
    #[inline]
    pub(crate) fn lanes(self, selected_before: u32) -> u32 {
        self.listed | self.ranged.inner | self.ranged.outer & selected_before
    }
}
