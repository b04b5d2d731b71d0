//! One page against one view.

use relevancy_index::Page;
use relevancy_index::lanes::{self, Across, InstructionSet, Kernel, LANES, distance_squared, min};

/// The lanes of a page that are in range of a view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InRange {
    /// Within the cull distance.
    pub inner: u32,
    /// Within the cull distance and the leave margin.
    pub outer: u32,
}

impl InRange {
    /// Its part in some lanes.
    #[inline]
    pub fn among(self, lanes: u32) -> Self {
        Self { inner: self.inner & lanes, outer: self.outer & lanes }
    }
}

/// Tests a page against a view at `eye`.
pub fn test_page(instructions: InstructionSet, page: &Page, eye: [f32; 3], scale: f32) -> InRange {
    struct Test<'a>(&'a Page, [f32; 3], f32);

    impl Kernel for Test<'_> {
        type Output = InRange;

        #[inline(always)]
        fn run(self, across: impl Across) -> InRange {
            measure(across, self.0, self.1, self.2).0
        }
    }

    lanes::run(instructions, Test(page, eye, scale))
}

/// Tests a page, and says how far things can move before the answer may change.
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
    let outer = match page.margin {
        0.0 => inner,
        margin => within(across, page, &distances, margin, scale, &mut gaps),
    };
    (
        InRange { inner, outer },
        slack(across.least(&gaps), (page.greatest_radius().0 + page.margin) * scale),
    )
}

/// The lanes within their radius plus `margin`. Lowers `gaps` to each lane's |d² − r²|.
#[inline(always)]
fn within(
    across: impl Across,
    page: &Page,
    distances: &[f32; LANES],
    margin: f32,
    scale: f32,
    gaps: &mut [f32; LANES],
) -> u32 {
    // Most pages have one radius, and then a quarter of the test's memory need not be read.
    let radii = match page.greatest_radius() {
        (radius, true) => [radius; LANES],
        (_, false) => *page.radii(),
    };
    let mut bounds = [0.0; LANES];
    for lane in 0..LANES {
        let range = (radii[lane] + margin) * scale;
        bounds[lane] = range * range;
        gaps[lane] = min((distances[lane] - bounds[lane]).abs(), gaps[lane]);
    }
    across.at_most(distances, &bounds) & page.occupied
}

/// A lower bound on |d − r| for every lane, from the least |d² − r²| and the greatest r.
///
/// That is √(r² + gap) − r, which the start of its series never exceeds. It gives up enough more to
/// outweigh all rounding.
#[inline(always)]
fn slack(gap: f32, reach: f32) -> f32 {
    if !(1e-9..=1e17).contains(&reach) {
        return 0.0;
    }
    let half_share = min(gap * (0.5 / (reach * reach)), 1.0);
    reach * (half_share * (1.0 - 0.5 * half_share) * 0.999 - 1e-5)
}
