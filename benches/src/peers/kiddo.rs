//! The `kiddo` k-d tree.

use kiddo::leaf_strategies::VecOfArenas;
use kiddo::{Eytzinger, KdTree, SquaredEuclidean};

use super::geometry::{Point, Range};
use super::hits::Hits;
use super::trees::Tree;

/// The tree is 2D. An item is the bits of z above the id.
pub(super) struct Kiddo(KdTree<f32, u64, Eytzinger, VecOfArenas<f32, u64, 2, 32>, 2, 32>);

impl Tree for Kiddo {
    fn build(points: &[Point]) -> Option<Self> {
        let item = |_, p: &Point| u64::from(p.position[2].to_bits()) << 32 | u64::from(p.id);
        (!points.is_empty()).then(|| {
            let tree = KdTree::new_from_source(points, |p, axis| p.position[axis], item);
            Self(tree.expect("arena leaves take any finite points"))
        })
    }

    #[inline]
    fn query(&self, range: Range, [x, y, z]: [f32; 3], hits: &mut Hits) {
        let mut hits = hits.appender();
        self.0
            .query(&[x, y])
            .within::<SquaredEuclidean<f32>>(range.reach * range.reach)
            .unsorted()
            .visit(move |hit| {
                let dz = f32::from_bits((hit.item >> 32) as u32) - z;
                hits.push_if(hit.item as u32, hit.distance + dz * dz <= range.squared);
            });
    }
}
