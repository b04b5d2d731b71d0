//! The `rstar` R*-tree.

use std::ops::ControlFlow;

use rstar::{AABB, RStarInsertionStrategy, RTree, RTreeObject, RTreeParams};

use super::geometry::{Point, Range};
use super::hits::Hits;
use super::trees::Tree;

pub(super) struct Rstar(RTree<Point, WideNodes>);

/// Measured faster than the default of six children per node.
struct WideNodes;

impl RTreeParams for WideNodes {
    const MIN_SIZE: usize = 16;
    const MAX_SIZE: usize = 32;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

impl RTreeObject for Point {
    type Envelope = AABB<[f32; 2]>;

    #[inline]
    fn envelope(&self) -> Self::Envelope {
        AABB::from_point([self.position[0], self.position[1]])
    }
}

impl Tree for Rstar {
    fn build(points: &[Point]) -> Option<Self> {
        (!points.is_empty()).then(|| Self(RTree::bulk_load_with_params(points.to_vec())))
    }

    #[inline]
    fn query(&self, range: Range, eye: [f32; 3], hits: &mut Hits) {
        let [low, high] = range.square_around(eye);
        let mut hits = hits.appender();
        let _ = self.0.locate_in_envelope_int(AABB::from_corners(low, high), move |point| {
            hits.push_if(point.id, range.holds(point.position, eye));
            ControlFlow::<()>::Continue(())
        });
    }
}
