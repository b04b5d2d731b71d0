//! The faces that count for one question.

use glam::DVec3;
use smallvec::SmallVec;

use crate::geometry::{Bounds, Crossing, Face, Prism, Tolerance};
use crate::level::{Entry, Level, OccluderKey, Space};
use crate::surface::{Side, Surface};

/// One side of a face of an occluder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    pub(crate) occluder: OccluderKey,
    pub(crate) side: Side,
}

/// The sides that a segment runs into, in order.
pub(crate) type Hits = SmallVec<[Hit; 16]>;

/// The enabled occluders of a space, as seen within some bounds.
pub(crate) struct Blockers<'a> {
    level: &'a Level,
    space_number: u32,
    space: &'a Space,
    ignored: SmallVec<[OccluderKey; 2]>,
    /// Where the walls of unbounded height are cut off, which is well outside the bounds.
    pub(crate) heights: [f64; 2],
    pub(crate) tolerance: Tolerance,
}

impl<'a> Blockers<'a> {
    /// It is `None` if the space has no occluder.
    pub(crate) fn new(level: &'a Level, space_number: u32, within: Bounds) -> Option<Self> {
        let space = level.space(space_number)?;
        let tolerance = Tolerance::at(space.largest_coordinate.max(within.largest_coordinate()));
        let beyond = within.grown(1024.0 * tolerance.padding);
        let heights = [beyond.min.z, beyond.max.z];
        Some(Self { level, space_number, space, ignored: SmallVec::new(), heights, tolerance })
    }

    pub(crate) fn ignore(&mut self, keys: impl IntoIterator<Item = OccluderKey>) {
        self.ignored.extend(keys);
    }

    #[inline]
    fn entry(&self, key: OccluderKey) -> Option<&'a Entry> {
        self.level.enabled_in(self.space_number, key).filter(|_| !self.ignored.contains(&key))
    }

    #[inline]
    pub(crate) fn surface(&self, key: OccluderKey) -> Option<&'a Surface> {
        self.entry(key).map(|entry| &entry.surface)
    }

    #[inline]
    pub(crate) fn face_of(&self, surface: &Surface, number: u32) -> Face {
        surface.face(number, self.heights)
    }

    pub(crate) fn face(&self, hit: Hit) -> Option<Face> {
        Some(self.face_of(self.surface(hit.occluder)?, hit.side.face()))
    }

    /// Visits every occluder whose bounds meet some others.
    #[inline]
    pub(crate) fn each_occluder_in(
        &self,
        bounds: Bounds,
        mut visit: impl FnMut(OccluderKey, &'a Entry),
    ) {
        self.space.each_in(bounds, |key| {
            if let Some(entry) = self.entry(key).filter(|it| it.surface.bounds().meets(&bounds)) {
                visit(key, entry);
            }
        });
    }

    /// Visits every face of an occluder that meets some bounds, and some more.
    #[inline]
    pub(crate) fn each_face_in(
        &self,
        entry: &Entry,
        bounds: Bounds,
        mut visit: impl FnMut(u32, Face),
    ) {
        let surface = &entry.surface;
        surface.tree().each_in(bounds, |number| visit(number, self.face_of(surface, number)));
    }

    /// Visits the sides that a segment runs into, each with the share of its length before that, while
    /// `visit` returns true. It may miss one, so no proof may rest on there being no more.
    #[inline]
    pub(crate) fn each_hit(
        &self,
        ends: [DVec3; 2],
        mut visit: impl FnMut(f64, Hit) -> bool,
    ) -> bool {
        self.space.each_along(ends, |occluder| {
            let Some(surface) = self.surface(occluder) else { return true };
            surface.tree().each_along(ends, |number| {
                match self.face_of(surface, number).rough_crossing(ends) {
                    Crossing::Crosses { share, from_front } => {
                        visit(share, Hit { occluder, side: Side::of(number, from_front) })
                    }
                    Crossing::Misses | Crossing::Touches => true,
                }
            })
        })
    }

    pub(crate) fn cast(&self, ends: [DVec3; 2]) -> Hits {
        let mut hits = SmallVec::<[(f64, Hit); 16]>::new();
        self.each_hit(ends, |share, hit| {
            hits.push((share, hit));
            true
        });
        hits.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        hits.iter().map(|&(_, hit)| hit).collect()
    }

    pub(crate) fn is_clear(&self, ends: [DVec3; 2]) -> bool {
        self.each_hit(ends, |_, _| false)
    }

    /// Whether some bounds hold anything but one mesh that is all of a piece.
    pub(crate) fn may_have_seams(&self, bounds: Bounds) -> bool {
        let mut pieces = 0;
        self.each_occluder_in(bounds, |_, entry| {
            pieces += if entry.surface.is_one_mesh() { 1 } else { 2 }
        });
        pieces > 1
    }

    /// Ignores the soft occluders that an end is in, or can get into. For that end, the others are
    /// as good as hard. It returns whether there were any.
    pub(crate) fn ignore_soft_around(&mut self, reach: &Prism) -> bool {
        if !self.space.any_soft {
            return false;
        }
        let bounds = reach.bounds().grown(self.tolerance.rounding);
        let mut entered = SmallVec::<[OccluderKey; 2]>::new();
        self.each_occluder_in(bounds, |key, entry| {
            if !entry.is_soft() {
                return;
            }
            let mut is_entered = self.encloses(entry, reach.inner_point());
            self.each_face_in(entry, bounds, |_, face| {
                is_entered = is_entered || reach.meets_face(&face, self.tolerance.rounding);
            });
            if is_entered {
                entered.push(key);
            }
        });
        self.ignore(entered.iter().copied());
        !entered.is_empty()
    }

    /// Whether a point has an odd number of an occluder's faces on each of two opposite sides.
    fn encloses(&self, entry: &Entry, point: DVec3) -> bool {
        let bounds = entry.surface.bounds().grown(self.tolerance.padding);
        let is_odd = |x| {
            let ends = [point, point.with_x(x)];
            let mut is_odd = false;
            self.each_face_in(entry, Bounds::around(ends), |_, face| {
                is_odd ^= face.crossing(ends) != Crossing::Misses;
            });
            is_odd
        };
        bounds.contains(point) && is_odd(bounds.min.x) && is_odd(bounds.max.x)
    }
}
