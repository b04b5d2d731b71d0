//! Tests whose sign is exact, whatever the rounding.

use glam::DVec3;
use robust::{Coord, Coord3D};

/// Positive if a point is behind the triangle `a b c`, whose front has those counterclockwise.
#[inline]
pub(crate) fn depth(a: DVec3, b: DVec3, c: DVec3, point: DVec3) -> f64 {
    let (u, v, w) = (a - point, b - point, c - point);
    let rounded = u.dot(v.cross(w));
    // Each of its six terms is rounded at most eight times, and together they are less than this product.
    let largest = u.abs().element_sum() * v.abs().element_sum() * w.abs().element_sum();
    if rounded.abs() > 8.0 * f64::EPSILON * largest {
        return rounded;
    }
    let exact = |DVec3 { x, y, z }: DVec3| Coord3D { x, y, z };
    robust::orient3d(exact(a), exact(b), exact(c), exact(point))
}

/// Positive if three points turn left, when they are seen along an axis.
pub(crate) fn turn(points: [DVec3; 3], axis: usize) -> f64 {
    let [a, b, c] = points.map(|it| Coord { x: it[(axis + 1) % 3], y: it[(axis + 2) % 3] });
    robust::orient2d(a, b, c)
}

/// Whether the second of three points is on the segment between the others, and is neither of them.
pub(crate) fn is_straight([a, b, c]: [DVec3; 3]) -> bool {
    (b - a).dot(c - b) > 0.0 && (0..3).all(|axis| turn([a, b, c], axis) == 0.0)
}
