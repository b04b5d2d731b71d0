//! The tier that an object has by its own reasons, before any leader is looked at.

use relevancy_bitset::ones;
use relevancy_index::lanes::{self, Across, Kernel, LANES, Lanes, min};
use relevancy_index::{
    COARSE_TIERS, Flag, ObjectId, ObjectIndex, Outline, Page, PageId, TierMasks,
};

use crate::client::Hidden;
use crate::driver::{Batch, Viewer};
use crate::rules::Pin;

/// An object becomes coarser only so far beyond a bound, so that one at the bound does not flip.
const HYSTERESIS: f32 = 1.1;

/// Why the lanes of a page are wanted.
#[derive(Clone, Copy)]
pub(super) struct Reasons<'a> {
    /// By the driver, and by something other than distance.
    pub(super) listed: u32,
    /// By the driver.
    pub(super) ranged: u32,
    pub(super) pinned: u32,
    pub(super) were_in_scope: u32,
    /// The tiers that those had.
    pub(super) last: TierMasks,
    /// What occluders hide. A view that cannot see an object gives it no tier.
    pub(super) hidden: Option<&'a Hidden>,
}

/// The finest tier that any reason gives each lane. A lane without a reason has the coarsest.
#[inline]
pub(super) fn of(
    viewer: Viewer<'_>,
    id: PageId,
    reasons: Reasons<'_>,
    targets: &[ObjectId],
) -> TierMasks {
    let page = &viewer.world.index.store()[id];
    let mut tiers = TierMasks::COARSEST;
    tiers.refine(reasons.listed, TierMasks::FINEST);

    let ranged = reasons.ranged & !reasons.listed;
    if ranged != 0 && page.has_traits() && page.traits().has_tiers() {
        let kernel = ByDistance { viewer, id, page, lanes: ranged, reasons };
        tiers.refine(ranged, lanes::run(viewer.world.instructions, kernel));
    } else {
        tiers.refine(ranged, TierMasks::FINEST);
    }

    if !viewer.world.groups.any_tier() {
        tiers.refine(reasons.pinned, TierMasks::FINEST);
        return tiers;
    }
    for lane in ones(reasons.pinned & tiers.coarser_than(0)) {
        tiers.refine(1 << lane, TierMasks::all(of_pin(viewer, page.object(lane), targets)));
    }
    tiers
}

fn of_pin(viewer: Viewer<'_>, object: ObjectIndex, targets: &[ObjectId]) -> u8 {
    let Viewer { world, connection, .. } = viewer;
    match world.pin(object, connection, targets) {
        Some(Pin::Owned | Pin::Target) => 0,
        Some(Pin::Included(_)) | None if world.index.is_always_finest(object) => 0,
        Some(Pin::Included(_)) | None => {
            let included =
                world.groups.included_tier(world.index.connections(), object, connection);
            included.unwrap_or(COARSE_TIERS as u8)
        }
    }
}

struct ByDistance<'a> {
    viewer: Viewer<'a>,
    id: PageId,
    page: &'a Page,
    lanes: u32,
    reasons: Reasons<'a>,
}

impl Kernel for ByDistance<'_> {
    type Output = TierMasks;

    #[inline(always)]
    fn run(self, across: impl Across) -> TierMasks {
        let nearest = match self.reasons.hidden.and_then(|hidden| hidden.nearest(self.id)) {
            Some(among_those_that_see) => *among_those_that_see,
            None => self.least_scaled_distances(across),
        };
        let Reasons { were_in_scope, last, .. } = self.reasons;
        let mut coarser = [0; COARSE_TIERS];
        for (tier, bound) in self.page.traits().tier_bounds.into_iter().enumerate() {
            let were_finer = were_in_scope & !last.coarser_than(tier);
            let within = across.at_most(&nearest, &[bound; LANES])
                | across.at_most(&nearest, &[bound * HYSTERESIS; LANES]) & were_finer;
            coarser[tier] = !within;
        }
        TierMasks::from_fn(|tier| coarser[tier])
    }
}

impl ByDistance<'_> {
    /// For each lane, the least of distance over scale among the views that have it in range.
    #[inline(always)]
    fn least_scaled_distances(&self, across: impl Across) -> Lanes {
        let &Self { viewer, id, page, lanes, .. } = self;
        let traits = page.traits();
        let batch = Batch::new(viewer.world, id, lanes);
        let reach =
            (page.max_cull_distance() + traits.tier_margin) * traits.scale(viewer.max_scale());

        let mut nearest = [f32::INFINITY; LANES];
        for view in viewer.views_near(batch, reach) {
            let squares = page.distances_squared(view.position);
            let ranges = page.ranges_squared(page.cull_distances(), traits.tier_margin, view.scale);
            let in_range = across.at_most(&squares, &ranges) & lanes;
            if in_range == 0 {
                continue;
            }
            let in_range = in_range & page.touching(Outline::of(view), view.position);
            let mut distances = page.surface_distances(&squares);
            for distance in &mut distances {
                *distance /= traits.scale(view.scale);
            }
            let counted = across.select(in_range, &distances, &[f32::INFINITY; LANES]);
            for lane in 0..LANES {
                nearest[lane] = min(counted[lane], nearest[lane]);
            }
        }

        if viewer.world.any_cull_override {
            for object in batch.flagged(Flag::Overridden).iter() {
                let Some(body) = object.body() else { continue };
                let views = viewer.cull_distances(object);
                let seeing =
                    views.filter(|&(view, cull)| body.is_in_range(view, cull + traits.tier_margin));
                let distances =
                    seeing.map(|(view, _)| body.distance(view.position) / traits.scale(view.scale));
                nearest[object.lane()] = distances.fold(f32::INFINITY, |least, it| min(it, least));
            }
        }
        nearest
    }
}
