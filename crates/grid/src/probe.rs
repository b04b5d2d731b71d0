//! What is in range of some views, kept up to date from tick to tick.
//!
//! Things move little in a tick, so most pages give the answer that they gave before. A probe
//! keeps each page's *slack*, the least distance from any of its objects to the edge of range, and
//! tests the page again only once the view and the page's objects have together moved that far.

use std::cell::Cell;

use relevancy_index::lanes::{self, Across, InstructionSet, Kernel, LANES, distance_squared};
use relevancy_index::{
    Outline, PageId, PooledVec, Pools, RouteIndex, Store, View, Viewpoint, prefetch_lines,
};
use smallvec::SmallVec;

use crate::grid::{Grid, MIN_STEP};
use crate::kernel::{InRange, measure, measure_any};
use crate::watch::Region;

/// Shrinks a slack by more than subtracting from it can round up.
const ROUND_DOWN: f32 = 1.0 - 4.0 * f32::EPSILON;

/// Pages are swept in runs of this many, so that a position within a run fits in a byte.
const RUN: usize = 256;

/// The world and the views that a probe is to catch up with.
pub struct Query<'a> {
    /// The grid.
    pub grid: &'a Grid,
    /// Its pages.
    pub store: &'a Store,
    /// The memory for its lists.
    pub pools: &'a Pools,
    /// The instructions to test them with.
    pub instructions: InstructionSet,
    /// The views.
    pub viewpoints: &'a [Viewpoint],
    /// Whether a view's scale and shape apply.
    pub scaled: bool,
}

/// The last test of one page against one view.
#[derive(Clone, Copy)]
struct PageTest {
    page: PageId,
    view: u32,
    /// Below 0, the page has to be tested again.
    slack: f32,
    lanes: InRange,
}

impl PageTest {
    fn key(&self) -> u64 {
        (self.page.get() as u64) << 32 | u64::from(self.view)
    }

    fn any_in_range(&self) -> bool {
        self.lanes.outer != 0
    }
}

/// A view as the probe last saw it.
#[derive(Clone, Copy)]
struct TrackedView {
    position: [f32; 3],
    scale: f32,
    space: u32,
    /// How far it has just moved.
    step: f32,
    /// How far it can move before other cells matter.
    leeway: f32,
    has_shape: bool,
}

/// The pages near some views, and their lanes that are in range.
#[derive(Default)]
pub struct Probe {
    /// Sorted by page, then by view.
    tests: PooledVec<PageTest>,
    views: SmallVec<[TrackedView; 1]>,
    epoch: u64,
    /// The regions that the last search covered.
    watched: PooledVec<Region>,
}

impl Probe {
    /// Catches up with the pages of accepted routes, and lists those whose answer may differ for an
    /// object that is in them.
    ///
    /// A route that has pages must be accepted on every call or on none.
    #[inline]
    pub fn update(
        &mut self,
        query: &Query<'_>,
        accepts: impl Fn(RouteIndex) -> bool,
        changed: &mut Vec<PageId>,
    ) {
        // The grid knows only the steps of this tick, so after a missed one no slack can be trusted.
        let missed_a_tick = self.epoch + 1 < query.grid.epoch();
        self.epoch = query.grid.epoch();
        if missed_a_tick || self.views.len() != query.viewpoints.len() {
            self.clear(changed);
        }
        let covered = self.track_views(query);
        if !covered || query.grid.any_changed(&self.watched) {
            self.search(query, &accepts, changed);
        }
        lanes::run(query.instructions, Sweep { probe: self, query, changed });
    }

    /// Forgets everything, and lists the pages that had something in range.
    pub fn clear(&mut self, changed: &mut Vec<PageId>) {
        changed.extend(self.tests.iter().filter(|test| test.any_in_range()).map(|test| test.page));
        self.tests.clear();
        self.views.clear();
        self.watched.clear();
    }

    /// Prefetches the lists that an update starts with.
    #[inline]
    pub fn prefetch(&self) {
        prefetch_lines(&self.tests, 64);
        prefetch_lines(&self.watched, 2);
    }

    /// Prefetches the pages that an update will test, if the first view moves as it last did.
    #[inline]
    pub fn prefetch_pages(&self, grid: &Grid, store: &Store) {
        let step = self.views.first().map_or(0.0, |view| view.step);
        let mut expired = [PageId::default(); RUN];
        let mut count = 0;
        for test in &self.tests[..self.tests.len().min(RUN)] {
            expired[count % RUN] = test.page;
            count += usize::from(test.slack < step + grid.steps()[test.page.get()]);
        }
        for &page in &expired[..count] {
            store[page].prefetch_for_range_test();
        }
    }

    /// The pages that an update looks at. One can come twice.
    pub fn pages(&self) -> impl Iterator<Item = PageId> {
        self.tests.iter().map(|test| test.page)
    }

    /// The regions in which a new page would have to be looked at too.
    pub fn regions(&self) -> &[Region] {
        &self.watched
    }

    /// Takes the caller's word that none of its pages and regions changed between an epoch and the
    /// present tick.
    pub fn skip_quiet_ticks(&mut self, since: u64, grid: &Grid) {
        if self.epoch == since {
            self.epoch = grid.epoch();
        }
    }

    /// Whether it follows any view.
    #[inline]
    pub fn is_active(&self) -> bool {
        !self.views.is_empty()
    }

    /// The number of pages that an update looks at.
    #[inline]
    pub fn workload(&self) -> usize {
        self.tests.len()
    }

    /// The lanes of a page that are in range of any view.
    #[inline]
    pub fn get(&self, page: PageId) -> InRange {
        let first = self.tests.partition_point(|test| test.page < page);
        union(self.tests[first..].iter().take_while(|test| test.page == page))
    }

    /// Each page with something in range, in order.
    pub fn iter(&self) -> impl Iterator<Item = (PageId, InRange)> {
        let pages = self.tests.chunk_by(|a, b| a.page == b.page);
        pages.map(|tests| (tests[0].page, union(tests))).filter(|(_, lanes)| lanes.outer != 0)
    }

    /// Measures each view's step. Returns whether the cells that were searched still suffice.
    #[inline]
    fn track_views(&mut self, query: &Query<'_>) -> bool {
        let mut covered = true;
        for (at, Viewpoint { view, .. }) in query.viewpoints.iter().enumerate() {
            let fresh = TrackedView {
                position: view.position,
                scale: if query.scaled { view.scale } else { 1.0 },
                space: view.space,
                step: f32::INFINITY,
                leeway: 0.0,
                has_shape: query.scaled && view.shape.is_some(),
            };
            match self.views.get_mut(at) {
                Some(tracked)
                    if tracked.scale == fresh.scale
                        && tracked.space == fresh.space
                        && tracked.has_shape == fresh.has_shape =>
                {
                    // A shape may have turned or grown. Any step has the pages tested that it could touch.
                    tracked.step = if tracked.position == view.position && !fresh.has_shape {
                        0.0
                    } else {
                        distance_squared(tracked.position, view.position).sqrt() + MIN_STEP
                    };
                    tracked.position = view.position;
                    tracked.leeway = tracked.leeway * ROUND_DOWN - tracked.step;
                }
                Some(tracked) => *tracked = fresh,
                None => self.views.push(fresh),
            }
            covered &= self.views[at].leeway > 0.0;
        }
        covered
    }

    /// Finds the pages near each view again, and keeps the tests of those that stay.
    fn search(
        &mut self,
        Query { grid, pools, .. }: &Query<'_>,
        accepts: &dyn Fn(RouteIndex) -> bool,
        changed: &mut Vec<PageId>,
    ) {
        thread_local!(static FOUND: Cell<Vec<PageTest>> = const { Cell::new(Vec::new()) });
        let mut found = FOUND.take();
        self.watched.clear();
        for (tracked, view) in self.views.iter_mut().zip(0..) {
            let point = grid.ground_point(tracked.position);
            let mut leeway = f64::from(f32::MAX);
            self.watched.push(Region::space(tracked.space));
            for (id, layer) in grid.layers().in_space(tracked.space) {
                if !accepts(layer.kind().route) {
                    continue;
                }
                let own_leeway = layer.leeway(tracked.step);
                let distance = layer.range(tracked.scale) + own_leeway;
                grid.search_layer(
                    id,
                    [point; 2],
                    distance,
                    |cell, overhang| !layer.lattice().is_beyond(cell, overhang, point, distance),
                    |page| found.push(PageTest { page, view, slack: -1.0, lanes: InRange::of(0) }),
                    |region| self.watched.push(region),
                );
                // The last hundredth covers the rounding of the steps that are taken from it.
                leeway = leeway.min(own_leeway * 0.99);
            }
            tracked.leeway = leeway as f32;
        }
        found.sort_unstable_by_key(PageTest::key);

        let mut new = found.iter_mut().peekable();
        for old in self.tests.iter() {
            while new.next_if(|test| test.key() < old.key()).is_some() {}
            if let Some(test) = new.next_if(|test| test.key() == old.key()) {
                *test = *old;
            } else if old.any_in_range() {
                changed.push(old.page);
            }
        }
        self.tests.clear();
        self.tests.extend(found.drain(..));
        self.tests.fit(pools);
        self.watched.fit(pools);
        FOUND.set(found);
    }
}

#[inline]
fn union<'a>(tests: impl IntoIterator<Item = &'a PageTest>) -> InRange {
    tests.into_iter().fold(InRange::default(), |all, test| all | test.lanes)
}

/// The outline that was last worked out, since most probes have at most one view with a shape.
#[derive(Default)]
struct LastOutline(Option<(u32, Outline)>);

impl LastOutline {
    #[inline(never)]
    fn get(&mut self, number: u32, view: &View) -> Option<Outline> {
        if self.0.is_none_or(|(last, _)| last != number) {
            self.0 = Some((number, Outline::of(view)?));
        }
        self.0.map(|(_, outline)| outline)
    }
}

/// Spends each page's slack, and tests those that have none left.
struct Sweep<'a> {
    probe: &'a mut Probe,
    query: &'a Query<'a>,
    changed: &'a mut Vec<PageId>,
}

impl Kernel for Sweep<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, across: impl Across) {
        let views = self.probe.views.as_slice();
        let steps = self.query.grid.steps();
        let store = self.query.store;
        let mut expired = [0u8; RUN];
        let mut outlines = LastOutline::default();
        for tests in self.probe.tests.chunks_mut(RUN) {
            let count = match *views {
                [TrackedView { step, .. }] => spend_slack(tests, steps, |_| step, &mut expired),
                _ => spend_slack(tests, steps, |view| views[view as usize].step, &mut expired),
            };
            for &at in &expired[..count] {
                let test = &mut tests[usize::from(at)];
                let TrackedView { position, scale, has_shape, .. } = views[test.view as usize];
                let page = &store[test.page];
                let (lanes, slack) = if page.has_usual_range() && !has_shape {
                    measure(across, page, position, scale)
                } else {
                    let shaped = has_shape.then(|| &self.query.viewpoints[test.view as usize].view);
                    measure_any(
                        across,
                        page,
                        position,
                        scale,
                        shaped.and_then(|view| outlines.get(test.view, view)),
                    )
                };
                // The same lane may now hold another object.
                let refilled = page.changes().touched() & lanes.outer != 0;
                // An object that has left the page took its part of the answer with it.
                let before = test.lanes.among(page.occupied());
                if lanes != before || refilled {
                    let first_flipped = (lanes.outer ^ before.outer).trailing_zeros() as usize;
                    page.prefetch_identity(first_flipped % LANES);
                    self.changed.push(test.page);
                }
                test.lanes = lanes;
                test.slack = slack;
            }
        }
    }
}

/// Takes a tick's movement from each slack. Lists the tests that have run out, and counts them.
///
/// Listing them keeps an unpredictable branch out of this loop, and lets their cache misses overlap.
#[inline(always)]
fn spend_slack(
    tests: &mut [PageTest],
    page_steps: &[f32],
    view_step: impl Fn(u32) -> f32,
    expired: &mut [u8; RUN],
) -> usize {
    let mut count = 0;
    for (at, test) in tests.iter_mut().enumerate() {
        let step = view_step(test.view) + page_steps[test.page.get()];
        test.slack = test.slack * ROUND_DOWN - step;
        expired[count % RUN] = at as u8;
        count += usize::from(test.slack < 0.0);
    }
    count
}
