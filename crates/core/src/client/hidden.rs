//! What occluders take away from all that one connection wants by range.

use relevancy_bitset::ones;
use relevancy_grid::InRange;
use relevancy_index::lanes::{LANES, Lanes, min};
use relevancy_index::{Flag, ObjectId, ObjectIndex, OccluderId, PageId, Slot, Viewpoint};
use smallvec::SmallVec;

use super::{Scope, Want};
use crate::driver::Viewer;

/// A page of occluded objects in which the driver wants something by range.
struct HiddenPage {
    id: PageId,
    /// The lanes that are hidden from each view that has them in range, without and with the margin.
    lanes: InRange,
    /// For tiers: the least of distance over scale, among the views that may see each lane.
    nearest: Lanes,
}

/// As of the connection's last tick. It is worked out anew on each, from proofs that are kept.
#[derive(Default)]
pub(crate) struct Hidden {
    /// Sorted.
    pages: Vec<HiddenPage>,
    /// The objects that would be wanted but for an occluder, sorted.
    objects: Vec<(ObjectId, OccluderId)>,
    /// Those that were among them on the tick before, and are wanted now.
    revealed: Vec<Slot>,
    last_pages: Vec<HiddenPage>,
    last_objects: Vec<(ObjectId, OccluderId)>,
    candidates: Vec<PageId>,
}

impl Hidden {
    fn page(pages: &[HiddenPage], id: PageId) -> Option<&HiddenPage> {
        pages.binary_search_by_key(&id, |page| page.id).ok().map(|at| &pages[at])
    }

    #[inline]
    pub(super) fn lanes(&self, page: PageId) -> InRange {
        Self::page(&self.pages, page).map(|page| page.lanes).unwrap_or_default()
    }

    /// For each lane that is wanted by range, the least of distance over scale among the views that
    /// have it in range and may see it.
    pub(crate) fn nearest(&self, page: PageId) -> Option<&Lanes> {
        Self::page(&self.pages, page).map(|page| &page.nearest)
    }

    /// The objects that would be wanted but for an occluder.
    pub(crate) fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.iter().map(|&(object, _)| object)
    }

    /// An occluder that keeps an object from being wanted.
    pub(crate) fn occluder_of(&self, object: ObjectId) -> Option<OccluderId> {
        let found = self.objects.binary_search_by_key(&object, |&(object, _)| object);
        found.ok().map(|at| self.objects[at].1)
    }

    /// The objects that have just come out from behind an occluder.
    pub(super) fn revealed(&self) -> &[Slot] {
        &self.revealed
    }

    /// Whether the next tick has to run: a proof can run out, or be found, with no change in a page.
    pub(super) fn is_busy(&self) -> bool {
        !self.pages.is_empty()
    }

    /// The work of its last tick. A hidden pair takes about as long as a probe does over 200 pages.
    pub(super) fn workload(&self) -> usize {
        200 * self.objects.len()
    }

    /// Tests what `want` gives, and adds the pages whose answer changes to the dirty ones.
    pub(super) fn update(
        &mut self,
        viewer: Viewer<'_>,
        scope: &Scope,
        want: impl Fn(PageId) -> Want,
        dirty_pages: &mut Vec<PageId>,
    ) {
        let store = viewer.world.index.store();
        std::mem::swap(&mut self.pages, &mut self.last_pages);
        std::mem::swap(&mut self.objects, &mut self.last_objects);
        self.pages.clear();
        self.objects.clear();
        self.revealed.clear();

        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.extend(self.last_pages.iter().map(|page| page.id));
        candidates.extend(dirty_pages.iter().filter(|&&page| store[page].traits().is_occluded));
        candidates.sort_unstable();
        candidates.dedup();
        for id in candidates.drain(..) {
            let want = want(id);
            if store[id].traits().is_occluded && want.by_range_alone(!0) & store[id].alive() != 0 {
                self.test_page(viewer, scope, id, want);
            }
            let before =
                Self::page(&self.last_pages, id).map(|page| page.lanes).unwrap_or_default();
            if self.lanes(id) != before {
                dirty_pages.push(id);
            }
        }
        self.candidates = candidates;
        self.objects.sort_unstable();
    }

    fn test_page(&mut self, viewer: Viewer<'_>, scope: &Scope, id: PageId, want: Want) {
        let page = &viewer.world.index.store()[id];
        let row = scope.row(id);
        let carried = page.flagged(Flag::Carried);
        let had_margin = row.selected() & !carried;
        // A verdict depends on the ticks on which it was asked for. So only what would be wanted is
        // tested, which is the same under every driver.
        let counted = page.alive() & if page.traits().reveals_carrier { !0 } else { !carried };
        let tested = want.by_range_alone(had_margin) & counted;

        let mut new = HiddenPage { id, lanes: InRange::default(), nearest: [f32::INFINITY; LANES] };
        for lane in ones(tested) {
            let (bit, object) = (1 << lane, page.id(lane));
            let Sighting { in_range, in_margin, nearest, occluder } =
                look_at(viewer, page.object(lane));
            new.nearest[lane] = nearest;
            new.lanes.inner |= if in_range { 0 } else { bit };
            new.lanes.outer |= if in_margin { 0 } else { bit };
            if want.without(new.lanes).lanes(had_margin) & bit == 0 {
                self.objects.extend(occluder.map(|occluder| (object, occluder)));
            } else if (row.selected() | row.pinned()) & bit == 0
                && self.last_objects.binary_search_by_key(&object, |&(it, _)| it).is_ok()
            {
                self.revealed.push(Slot::new(id, lane));
            }
        }
        self.pages.push(new);
    }
}

/// What a connection's views make of one object.
struct Sighting {
    /// Whether one that has it in range may see it, without and with the leave margin.
    in_range: bool,
    in_margin: bool,
    nearest: f32,
    /// What hides it from one of the others.
    occluder: Option<OccluderId>,
}

fn look_at(viewer: Viewer<'_>, object: ObjectIndex) -> Sighting {
    let Viewer { world, connection, viewpoints, .. } = viewer;
    let index = &world.index;
    let mut sighting =
        Sighting { in_range: true, in_margin: true, nearest: f32::INFINITY, occluder: None };
    let Some(body) = index.body(object) else { return sighting };
    let bodies = world.occluders.bodies(world, object);

    let margin = index.class_of(object).leave_margin;
    let usual = (!index.has(object, Flag::Overridden)).then(|| index.cull_distance(object));
    let zone = |Viewpoint { view, holder, .. }: &Viewpoint| {
        let cull = usual.unwrap_or_else(|| index.cull_distance_for(object, connection, *holder));
        if !body.is_in_range(view, cull + margin) {
            Zone::Beyond
        } else if margin > 0.0 && !body.is_in_range(view, cull) {
            Zone::Margin
        } else {
            Zone::Range
        }
    };
    let mut zones = SmallVec::<[_; 8]>::new();
    for viewpoint in viewpoints.iter().filter(|it| it.view.space == body.place.space) {
        zones.push((viewpoint, zone(viewpoint)));
    }
    // A filter or node may select by range what no view has in range exactly. Then all of them count.
    let Some(best) = zones.iter().map(|&(_, zone)| zone).min() else { return sighting };

    (sighting.in_range, sighting.in_margin) = (false, false);
    for &(viewpoint, zone) in &zones {
        if zone > best.max(Zone::Margin) {
            continue;
        }
        if let Some(occluder) = bodies.as_ref().and_then(|bodies| bodies.hidden_from(viewpoint)) {
            sighting.occluder.get_or_insert(occluder);
            continue;
        }
        sighting.in_margin = true;
        sighting.in_range |= zone == best;
        if body.traits.has_tiers() && zone != Zone::Beyond {
            let view = &viewpoint.view;
            let scaled = body.distance(view.position) / body.traits.scale(view.scale);
            sighting.nearest = min(scaled, sighting.nearest);
        } else if sighting.in_range {
            break;
        }
    }
    sighting
}

/// Where an object is, seen from one view. The nearer is the lesser.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Zone {
    Range,
    Margin,
    Beyond,
}
