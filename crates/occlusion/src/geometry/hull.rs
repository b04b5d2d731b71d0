//! A convex volume that holds every line between two prisms.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::half_space::meets_segment;
use super::{HalfPlane, HalfSpace, Plane, Polygon, Prism, Sieve, clip_in_plane};

/// A little more than the convex hull of two prisms.
///
/// Each side is given some direction and then pushed out until it clears both. So the choice of
/// directions decides only how tight it is.
pub(crate) struct Hull {
    sides: SmallVec<[HalfSpace; 16]>,
}

impl Hull {
    pub(crate) fn of(a: &Prism, b: &Prism, along: DVec2, margin: f64) -> Self {
        let mut sides = SmallVec::new();
        let mut add = |side: HalfSpace| sides.push(side.grown(margin));

        // The sides that cut off most come first.
        for outward in [along.perp(), -along.perp()] {
            add(HalfSpace::over(tangent(&a.ground, &b.ground, outward)));
        }
        let heights = [a.heights[0].min(b.heights[0]), a.heights[1].max(b.heights[1])];
        HalfSpace::between(heights).into_iter().for_each(&mut add);
        slopes(a, b, along).into_iter().flatten().for_each(&mut add);
        // The one that faces most away from the other comes first for each, since it cuts off most.
        for is_squarely_away in [true, false] {
            for (own, other, away) in [(a, b, -along), (b, a, along)] {
                let is_next = |side: &HalfPlane| {
                    let cosine = side.normal.dot(away);
                    cosine > 0.01 && (cosine > 0.92) == is_squarely_away
                };
                for side in own.ground.sides().filter(is_next) {
                    let offset = side.offset.max(other.ground.extent(side.normal)[1]);
                    add(HalfSpace::over(HalfPlane { offset, ..side }));
                }
            }
        }
        Self { sides }
    }

    #[inline]
    pub(crate) fn meets_segment(&self, ends: [DVec3; 2]) -> bool {
        meets_segment(self.sides.iter().copied(), ends)
    }

    /// For edges whose heights count, or do not. `step` is as for [`Sieve::new`].
    pub(crate) fn sieve(&self, has_heights: bool, step: f64) -> Sieve {
        Sieve::new(
            self.sides.iter().copied().filter(|side| has_heights || side.normal.z == 0.0),
            step,
        )
    }

    /// As [`clip_in_plane`].
    pub(crate) fn clip(&self, plane: Plane, polygon: Polygon) -> Option<Polygon> {
        clip_in_plane(self.sides.iter().copied(), plane, polygon)
    }
}

/// The line that touches two polygons on the side of them that faces about `outward`.
fn tangent(a: &Polygon, b: &Polygon, outward: DVec2) -> HalfPlane {
    let mut normal = outward;
    let mut touching = [a.farthest(normal), b.farthest(normal)];
    for _ in 0..2 {
        let Some(across) = (touching[1] - touching[0]).perp().try_normalize() else { break };
        normal = if across.dot(outward) < 0.0 { -across } else { across };
        let before = std::mem::replace(&mut touching, [a.farthest(normal), b.farthest(normal)]);
        if before == touching {
            break;
        }
    }
    HalfPlane { normal, offset: normal.dot(touching[0]).max(normal.dot(touching[1])) }
}

/// The sloping floor and roof, where one prism reaches lower or higher than the other.
fn slopes(a: &Prism, b: &Prism, along: DVec2) -> [Option<HalfSpace>; 2] {
    let extents = [a.ground.extent(along), b.ground.extent(along)];
    let slope = |end: usize, up: f64| {
        let heights = [a.heights[end] * up, b.heights[end] * up];
        let rise = heights[1] - heights[0];
        // A rising roof rests on the near edges of both, and a falling one on the far edges.
        let edge = usize::from(rise < 0.0);
        let run = extents[1][edge] - extents[0][edge];
        if rise == 0.0 || run <= 0.0 {
            return None;
        }
        let profile = DVec2::new(-rise, run).try_normalize()?;
        let reach = |of: usize| profile.dot(DVec2::new(extents[of][edge], heights[of]));
        let normal = (along * profile.x).extend(profile.y * up);
        Some(HalfSpace { normal, offset: reach(0).max(reach(1)) })
    };
    [slope(0, -1.0), slope(1, 1.0)]
}
