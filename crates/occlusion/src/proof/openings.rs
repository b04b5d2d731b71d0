//! What is left of a plane between two parts, once the faces that lie in it are taken away.
//!
//! This is what joins occluders that share no edge: a door and its frame, boxes that abut, and faces
//! with a T-junction between them.

use glam::DVec2;
use smallvec::SmallVec;

use super::part::{Kind, Part};
use super::separation::hull_of;
use crate::blockers::Blockers;
use crate::geometry::{Bounds, Face, HalfPlane, Plane, Polygon, Prism, Tolerance};

/// A plane with more faces or openings than these is not worth the work.
const MAX_FACES: usize = 48;
const MAX_PIECES: usize = 12;

/// The faces that lie in one plane, each as its sides in that plane's coordinates.
#[derive(Default)]
pub(super) struct Cover(Vec<SmallVec<[HalfPlane; 4]>>);

impl Cover {
    pub(super) fn add(&mut self, face: &Face, plane: Plane, gap: f64) {
        self.0.extend(face.sides_in(plane, gap));
    }

    pub(super) fn covers(&self, polygon: Polygon) -> bool {
        self.uncovered(polygon).is_some_and(|pieces| pieces.is_empty())
    }

    /// What they leave of a polygon. It is `None` if that is in too many pieces.
    fn uncovered(&self, polygon: Polygon) -> Option<Vec<Polygon>> {
        let mut pieces = vec![polygon];
        let mut rest = Vec::new();
        for sides in &self.0 {
            for piece in pieces.drain(..) {
                piece.subtract(sides, &mut rest);
            }
            std::mem::swap(&mut pieces, &mut rest);
            if pieces.len() > MAX_PIECES {
                return None;
            }
        }
        Some(pieces)
    }
}

/// The faces that meet some bounds and pass a test, unless they are more than `most`. Their order
/// does not depend on the shape of any tree.
pub(super) fn faces_in(
    blockers: &Blockers<'_>,
    bounds: Bounds,
    most: usize,
    test: impl Fn(&Face) -> bool,
) -> Option<Vec<Face>> {
    let mut faces = Vec::new();
    blockers.each_occluder_in(bounds, |key, entry| {
        blockers.each_face_in(entry, bounds, |number, face| {
            if faces.len() <= most && test(&face) && face.bounds().meets(&bounds) {
                faces.push(((key, number), face));
            }
        });
    });
    faces.sort_unstable_by_key(|&(name, _)| name);
    (faces.len() <= most).then(|| faces.into_iter().map(|(_, face)| face).collect())
}

/// Parts that hold each point at which a line between two others can pass through a plane. It is
/// `None` if they would be too many.
pub(super) fn openings<'a>(
    blockers: &Blockers<'_>,
    plane: Plane,
    [a, b]: [&Part<'_>; 2],
) -> Option<Vec<Part<'a>>> {
    let Tolerance { rounding, gap, .. } = blockers.tolerance;
    let bounds = a.prism.bounds().and(b.prism.bounds()).grown(rounding);
    let Some(section) = hull_of(a, b, rounding).clip(plane, shadow(bounds, plane)) else {
        return Some(Vec::new());
    };
    let near = prism_of(&section, plane).bounds().grown(gap);
    let mut cover = Cover::default();
    for face in faces_in(blockers, near, MAX_FACES, |face| face.lies_in(plane, rounding))? {
        cover.add(&face, plane, gap);
    }
    let opening = |piece: &Polygon| Part::new(prism_of(piece, plane), Kind::Opening(plane));
    Some(cover.uncovered(section)?.iter().map(opening).collect())
}

/// A rectangle in a plane's coordinates that holds all that a box has of it.
pub(super) fn shadow(bounds: Bounds, plane: Plane) -> Polygon {
    let (_, axes) = plane.frame();
    let [first, second] = axes.map(|axis| {
        let [a, b] = [bounds.min, bounds.max].map(|corner| corner * axis);
        [a.min(b).element_sum(), a.max(b).element_sum()]
    });
    Polygon::rectangle(DVec2::X, first, second)
}

/// A flat prism that holds a polygon in a plane's coordinates.
fn prism_of(polygon: &Polygon, plane: Plane) -> Prism {
    match plane {
        Plane::Vertical(HalfPlane { normal, offset }) => Prism {
            ground: Polygon::rectangle(normal, [offset; 2], polygon.extent(DVec2::X)),
            heights: polygon.extent(DVec2::Y),
        },
        Plane::Horizontal(height) => Prism { ground: polygon.clone(), heights: [height; 2] },
    }
}

/// The part of `target` that lines from `origin` can get to through an opening in a plane. The two
/// are on opposite sides of that, and clear of it.
pub(super) fn seen_through(
    origin: &Prism,
    opening: &Prism,
    plane: Plane,
    target: &Prism,
    margin: f64,
) -> Option<Prism> {
    let Plane::Vertical(mut line) = plane else { return Some(target.clone()) };
    if origin.distances(plane)[0] > 0.0 {
        line = line.flipped();
    }
    let plane = Plane::Vertical(line);

    // On the ground, the outermost lines touch the origin and the opening on opposite sides.
    let mut ground = target.ground.clone();
    for outward in [line.normal.perp(), -line.normal.perp()] {
        let edge = opening.ground.farthest(outward);
        let slopes = origin.ground.points().map(|at| outward.dot(edge - at) / -line.excess(at));
        let steepest = slopes.fold(f64::NEG_INFINITY, f64::max);
        let Some(normal) = (outward - line.normal * steepest).try_normalize() else { continue };
        ground = ground.clipped(HalfPlane::through(edge, normal).grown(margin))?;
    }

    // Beyond the opening a line goes on rising as it did before, in proportion to the distances.
    let mut seen = Prism { ground, heights: target.heights };
    let [farthest_before, nearest_before] = origin.distances(plane).map(|distance| -distance);
    let [nearest_after, farthest_after] = seen.distances(plane);
    let ratios = [nearest_after / farthest_before, farthest_after / nearest_before];
    let beyond = |edge: f64, start: f64| ratios.map(|ratio| edge + (edge - start) * ratio);
    let [low, other_low] = beyond(opening.heights[0] - margin, origin.heights[1]);
    let [high, other_high] = beyond(opening.heights[1] + margin, origin.heights[0]);
    seen.heights =
        [seen.heights[0].max(low.min(other_low)), seen.heights[1].min(high.max(other_high))];
    (seen.heights[0] <= seen.heights[1]).then_some(seen)
}
