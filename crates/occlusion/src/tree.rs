//! A bounding volume hierarchy over numbered boxes.

use glam::{DVec3, Vec3, Vec3A};
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::leaf_collapser::collapse;
use obvhs::ploc::PlocBuilder;
use obvhs::ray::Ray;

use crate::geometry::Bounds;

#[derive(Default)]
pub(crate) struct Tree {
    bvh: Bvh2,
    /// Whether it leaves heights out, as it must where some are unbounded.
    is_flat: bool,
}

impl Tree {
    /// `scale` is the largest coordinate of any box.
    pub(crate) fn new(boxes: impl Iterator<Item = Bounds>, scale: f64, is_flat: bool) -> Self {
        let mut tree = Self { bvh: Bvh2::default(), is_flat };
        // Rays are cast in `f32`, so each box gets a few steps of that to spare. No two get the
        // same, since the builder takes quadratic time over boxes that tie.
        let padding = scale.max(1e-9) / f64::from(1 << 21);
        let padded = boxes.enumerate().map(|(at, bounds)| {
            let share = f64::from((at as u32).wrapping_mul(0x9e37_79b9)) / f64::from(u32::MAX);
            tree.aabb(bounds, padding * (1.0 + 4.0 * share * share))
        });
        let boxes: Vec<_> = padded.collect();

        let params = BvhBuildParams::fast_build();
        tree.bvh = PlocBuilder::with_capacity(boxes.len()).build(
            params.ploc_search_distance,
            &boxes,
            (0..boxes.len() as u32).collect(),
            params.sort_precision,
            params.search_depth_threshold,
        );
        collapse(&mut tree.bvh, 2, 1.0);
        tree
    }

    fn flatten(&self, point: DVec3) -> DVec3 {
        if self.is_flat { point.with_z(0.0) } else { point }
    }

    /// It is rounded outwards.
    fn aabb(&self, bounds: Bounds, padding: f64) -> Aabb {
        let min = (self.flatten(bounds.min) - padding).as_vec3().map(f32::next_down);
        let max = (self.flatten(bounds.max) + padding).as_vec3().map(f32::next_up);
        Aabb::new(min.into(), max.into())
    }

    /// Visits every box that meets some bounds, and a few more.
    #[inline]
    pub(crate) fn each_in(&self, bounds: Bounds, mut visit: impl FnMut(u32)) {
        self.bvh.aabb_traverse(self.aabb(bounds, 0.0), |bvh, leaf| {
            let leaf = &bvh.nodes[leaf as usize];
            let numbers = &bvh.primitive_indices[leaf.first_index as usize..];
            numbers[..leaf.prim_count as usize].iter().copied().for_each(&mut visit);
            true
        });
    }

    /// Visits the boxes that a segment meets, roughly in order, while `visit` returns true. It may
    /// miss one of a segment that starts far outside them all.
    #[inline]
    pub(crate) fn each_along(&self, ends: [DVec3; 2], mut visit: impl FnMut(u32) -> bool) -> bool {
        let [from, to] = ends.map(|end| self.flatten(end));
        let (origin, direction) = (from.as_vec3(), (to - from).as_vec3());
        if !(origin.is_finite() && direction.is_finite()) {
            return true;
        }
        let ray = Ray {
            origin: origin.into(),
            direction: direction.into(),
            inv_direction: Vec3A::from(direction.recip().clamp(Vec3::MIN, Vec3::MAX)),
            tmin: 0.0,
            tmax: 1.0,
        };
        self.bvh.ray_traverse_miss(ray, |_, at| {
            if visit(self.bvh.primitive_indices[at]) { f32::INFINITY } else { 0.0 }
        })
    }
}
