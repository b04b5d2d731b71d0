//! One page against one view.

use relevancy_index::lanes::{self, Across, InstructionSet, Kernel, LANES, distance_squared, min};
use relevancy_index::{Outline, Page, View};

/// The lanes of a page that are in range of a view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InRange {
    /// Within the cull distance.
    pub inner: u32,
    /// Within the cull distance and the leave margin.
    pub outer: u32,
}

impl InRange {
    /// Some lanes, in range with or without the margin.
    #[inline]
    pub fn of(lanes: u32) -> Self {
        Self { inner: lanes, outer: lanes }
    }

    /// Its part in some lanes.
    #[inline]
    pub fn among(self, lanes: u32) -> Self {
        Self { inner: self.inner & lanes, outer: self.outer & lanes }
    }
}

impl std::ops::BitOr for InRange {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { inner: self.inner | other.inner, outer: self.outer | other.outer }
    }
}

impl std::ops::BitAnd for InRange {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self { inner: self.inner & other.inner, outer: self.outer & other.outer }
    }
}

/// Tests a page against a view.
pub fn test_page(instructions: InstructionSet, page: &Page, view: &View) -> InRange {
    struct Test<'a>(&'a Page, &'a View);
    impl Kernel for Test<'_> {
        type Output = InRange;

        #[inline(always)]
        fn run(self, across: impl Across) -> InRange {
            let Self(page, view) = self;
            if page.has_usual_range() && view.shape.is_none() {
                measure(across, page, view.position, view.scale).0
            } else {
                measure_any(across, page, view.position, view.scale, Outline::of(view)).0
            }
        }
    }
    lanes::run(instructions, Test(page, view))
}

/// As [`measure`], for any page and a view of any shape.
#[inline(always)]
pub(crate) fn measure_any(
    across: impl Across,
    page: &Page,
    eye: [f32; 3],
    scale: f32,
    outline: Option<Outline>,
) -> (InRange, f32) {
    let distances = page.distances_squared(eye);
    let mut gaps = [f32::MAX; LANES];
    let mut masks = [0; 2];
    for (mask, margin) in masks.iter_mut().zip([0.0, page.margin()]) {
        let bounds = page.ranges_squared(page.cull_distances(), margin, scale);
        for lane in 0..LANES {
            gaps[lane] = min((distances[lane] - bounds[lane]).abs(), gaps[lane]);
        }
        *mask = across.at_most(&distances, &bounds) & page.occupied();
    }

    let [inner, outer] = masks;
    let lanes = InRange { inner, outer };
    if outline.is_some() && outer != 0 {
        // The slack knows nothing of a shape's edges.
        return (lanes.among(page.touching(outline, eye)), 0.0);
    }
    let max_range =
        (page.max_cull_distance() + page.margin()) * page.traits().scale(scale) + page.max_radius();
    (lanes, slack(across.least(&gaps), max_range))
}

/// Tests a page that has the usual range against a view without a shape, and says how far things can
/// move before the answer may change.
#[inline(always)]
pub(crate) fn measure(
    across: impl Across,
    page: &Page,
    eye: [f32; 3],
    scale: f32,
) -> (InRange, f32) {
    let [x, y, z] = page.positions();
    let mut distances = [0.0; LANES];
    for lane in 0..LANES {
        distances[lane] = distance_squared([x[lane], y[lane], z[lane]], eye);
    }
    let mut gaps = [f32::MAX; LANES];
    let inner = within(across, page, &distances, 0.0, scale, &mut gaps);
    let outer = match page.margin() {
        0.0 => inner,
        margin => within(across, page, &distances, margin, scale, &mut gaps),
    };
    let max_range = (page.max_cull_distance() + page.margin()) * scale;
    (InRange { inner, outer }, slack(across.least(&gaps), max_range))
}

/// The lanes within their cull distance plus `margin`. Lowers `gaps` to each lane's |d² − r²|.
#[inline(always)]
fn within(
    across: impl Across,
    page: &Page,
    distances: &[f32; LANES],
    margin: f32,
    scale: f32,
    gaps: &mut [f32; LANES],
) -> u32 {
    // Most pages have one cull distance, and then a quarter of the test's memory need not be read.
    let cull_distances = match page.shared_cull_distance() {
        Some(distance) => [distance; LANES],
        None => *page.cull_distances(),
    };
    let mut bounds = [0.0; LANES];
    for lane in 0..LANES {
        let range = (cull_distances[lane] + margin) * scale;
        bounds[lane] = range * range;
        gaps[lane] = min((distances[lane] - bounds[lane]).abs(), gaps[lane]);
    }
    across.at_most(distances, &bounds) & page.occupied()
}

/// A lower bound on |d − r| for every lane, from the least |d² − r²| and the greatest r.
///
/// A lane outside its range has d − r ≥ √(r² + gap) − r, and one inside is farther still from the
/// edge. That bound shrinks as r grows, so the greatest r serves every lane. With h = gap / 2r² it
/// is r(√(1 + 2h) − 1), which is at least r(h − h²/2). That needs no square root, and peaks at
/// h = 1.
#[inline(always)]
fn slack(gap: f32, max_range: f32) -> f32 {
    /// For errors in proportion to the slack: this formula's own, and those of the steps that are
    /// taken from it. They come to under 1e-6 of it.
    const SHRINK: f32 = 0.999;
    /// For errors in proportion to the range: those of d² and r², in this test and in the one that
    /// is skipped. Each moves the edge by under 1e-6 of r.
    const EDGE_ERROR: f32 = 1e-5;

    // Outside these bounds r² leaves the normal numbers, and the errors above do not hold.
    if !(1e-9..=1e17).contains(&max_range) {
        return 0.0;
    }
    let h = min(gap * (0.5 / (max_range * max_range)), 1.0);
    max_range * (h * (1.0 - 0.5 * h) * SHRINK - EDGE_ERROR)
}
