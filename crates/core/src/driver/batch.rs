use std::fmt;

use glam::Vec3;
use relevancy_bitset::{ones, ones_where};
use relevancy_index::lanes::{LANES, Lanes};
use relevancy_index::{Flag, Page, PageId, Slot};

use super::Route;
use crate::internal::BatchInternals;
use crate::{ObjectRef, World};

/// Up to 32 objects that are stored together, each in a *lane*.
///
/// Walk it with [`iter`](Self::iter), or compute on whole arrays of lanes, which vectorizes. Lanes
/// outside [`mask`](Self::mask) hold other objects, or nothing.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    pub(crate) world: &'a World,
    pub(crate) id: PageId,
    page: &'a Page,
    mask: u32,
}

impl<'a> Batch<'a> {
    #[inline]
    pub(crate) fn new(world: &'a World, id: PageId, mask: u32) -> Self {
        Self { world, id, page: &world.index.store()[id], mask }
    }

    /// Its objects.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = ObjectRef<'a>> {
        Slot::each(self.id, self.mask).map(move |slot| ObjectRef::new(self.world, slot))
    }

    /// The number of its objects.
    #[inline]
    pub fn len(self) -> usize {
        self.mask.count_ones() as usize
    }

    /// Whether it has none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.mask == 0
    }

    /// One bit for the lane of each of its objects.
    #[inline]
    pub fn mask(self) -> u32 {
        self.mask
    }

    /// Those of its objects whose lanes are in `mask`.
    #[inline]
    #[must_use]
    pub fn masked(self, mask: u32) -> Self {
        Self { mask: self.mask & mask, ..self }
    }

    /// Those of its objects that pass a test.
    #[inline]
    #[must_use]
    pub fn filter(self, mut test: impl FnMut(ObjectRef<'a>) -> bool) -> Self {
        let object = |lane| ObjectRef::new(self.world, Slot::new(self.id, lane));
        self.masked(ones_where(self.mask, |lane| test(object(lane))))
    }

    /// Those of its objects that are dormant for all connections.
    #[inline]
    #[must_use]
    pub fn dormant(self) -> Self {
        self.flagged(Flag::Dormant)
    }

    #[inline]
    pub(crate) fn flagged(self, flag: Flag) -> Self {
        self.masked(self.page.flagged(flag))
    }

    /// The space that its objects share, or `None` if they have no positions.
    #[inline]
    pub fn space(self) -> Option<u32> {
        self.page.space()
    }

    /// The x, the y and the z of each lane.
    #[inline]
    pub fn positions(self) -> &'a [Lanes; 3] {
        self.page.positions()
    }

    /// The low and the high corner of a box around those of its objects that have a position.
    pub(crate) fn bounds(self) -> Option<[[f32; 3]; 2]> {
        let points = ones(self.mask).filter_map(|lane| self.page.position(lane).map(Vec3::from));
        let boxes = points.map(|point| [point; 2]);
        let bounds = boxes.reduce(|[low, high], [point, _]| [low.min(point), high.max(point)]);
        bounds.map(|corners| corners.map(Vec3::into))
    }

    pub(crate) fn max_cull_distance(self) -> f32 {
        self.page.max_cull_distance()
    }

    /// The squared distance from a point to each lane. As [`ObjectRef::distance_from`] does, it
    /// measures to the surface of an object that has a radius, and may ignore height.
    #[inline(always)]
    pub fn distances_squared(self, point: [f32; 3]) -> Lanes {
        if !self.page.has_usual_range() {
            return surface_distances_squared(self.world, self.page, point);
        }
        let [x, y, z] = self.positions();
        let mut distances = [0.0; LANES];
        for lane in 0..LANES {
            distances[lane] = super::lanes::distance_squared([x[lane], y[lane], z[lane]], point);
        }
        distances
    }
}

#[inline(never)]
fn surface_distances_squared(world: &World, page: &Page, point: [f32; 3]) -> Lanes {
    world.instructions.vectorize(
        #[inline(always)]
        || {
            let mut squares = page.distances_squared(point);
            if page.max_radius() == 0.0 {
                return squares;
            }
            let distances = page.surface_distances(&squares);
            // A point keeps its exact square, so that its result does not depend on its page.
            for lane in 0..LANES {
                let has_size = page.radii()[lane] > 0.0;
                squares[lane] =
                    if has_size { distances[lane] * distances[lane] } else { squares[lane] };
            }
            squares
        },
    )
}

#[doc(hidden)]
impl<'a> BatchInternals<'a> for Batch<'a> {
    #[inline]
    fn route(self) -> Route {
        Route(self.page.route())
    }

    #[inline]
    fn priorities(self) -> &'a Lanes {
        self.page.priorities()
    }

    #[inline]
    fn ground(self) -> [&'a Lanes; 2] {
        self.world.grid.axes().map(|axis| &self.positions()[axis])
    }

    #[inline]
    fn cull_distances(self) -> &'a Lanes {
        self.page.cull_distances()
    }

    #[inline]
    fn radii(self) -> &'a Lanes {
        self.page.radii()
    }

    #[inline]
    fn scale(self, view_scale: f32) -> f32 {
        self.page.traits().scale(view_scale)
    }

    #[inline]
    fn overridden(self) -> Self {
        self.flagged(Flag::Overridden)
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
