//! What is in range of some views, kept up to date from tick to tick.
//!
//! Things move little in a tick, so most pages give the answer that they gave before. A probe
//! keeps each page's *slack*, the least distance from any of its objects to the edge of range, and
//! tests the page again only once the view and the page's objects have together moved that far.

use relevancy_index::lanes::{self, Across, InstructionSet, Kernel, LANES, distance_squared};
use relevancy_index::{Depots, Eye, List, PageId, RouteIndex, Store, prefetch_lines};
use smallvec::SmallVec;

use crate::grid::{Grid, LEAST_STEP};
use crate::kernel::{InRange, measure};
use crate::signal::{Signal, WHOLE_SPACE, signal};

/// Shrinks a slack by more than subtracting from it can round up.
const ROUND_DOWN: f32 = 1.0 - 4.0 * f32::EPSILON;

/// The world and the views that a probe is to catch up with.
pub struct Query<'a> {
    /// The grid.
    pub grid: &'a Grid,
    /// Its pages.
    pub store: &'a Store,
    /// The memory for its lists.
    pub depots: &'a Depots,
    /// The instructions to test them with.
    pub instructions: InstructionSet,
    /// The views.
    pub eyes: &'a [Eye],
    /// Whether a view's scale applies.
    pub scaled: bool,
}

/// A page near a view.
#[derive(Clone, Copy)]
struct Sight {
    page: PageId,
    view: u32,
    slack: f32,
    lanes: InRange,
}

/// A view as the probe last saw it.
#[derive(Clone, Copy)]
struct Anchor {
    position: [f32; 3],
    scale: f32,
    space: u32,
    /// How far it has just moved.
    step: f32,
    /// How far it can move before other cells matter.
    leeway: f32,
}

/// The pages near some views, and their lanes that are in range.
#[derive(Default)]
pub struct Probe {
    /// Sorted by page, then by view.
    sights: List<Sight>,
    anchors: SmallVec<[Anchor; 1]>,
    epoch: u64,
    watched: List<Signal>,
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
        let grid = query.grid;
        let missed = std::mem::replace(&mut self.epoch, grid.epoch) + 1 < grid.epoch;
        if missed || self.anchors.len() != query.eyes.len() {
            self.clear(changed);
        }
        let covered = self.follow(query);
        let outdated = !grid.signals.is_empty()
            && self.watched.iter().any(|&signal| grid.signals.contains(signal.into()));
        if !covered || outdated {
            self.search(query, &accepts, changed);
        }
        lanes::run(query.instructions, Sweep { probe: self, query, changed });
    }

    /// Forgets everything, and lists the pages that had something in range.
    pub fn clear(&mut self, changed: &mut Vec<PageId>) {
        changed.extend(self.sights.iter().filter(|sight| sight.sees()).map(|sight| sight.page));
        self.sights.clear();
        self.anchors.clear();
        self.watched.clear();
    }

    /// Asks for the memory that an update starts with.
    #[inline]
    pub fn prefetch(&self) {
        prefetch_lines(&self.sights, 64);
        prefetch_lines(&self.watched, 2);
    }

    /// Asks for the pages that an update will test, if the first view moves as it last did.
    #[inline]
    pub fn prefetch_pages(&self, grid: &Grid, store: &Store) {
        let step = self.anchors.first().map_or(0.0, |anchor| anchor.step);
        let (sights, mut spent, mut count) =
            (&self.sights[..self.sights.len().min(RUN)], [0; RUN], 0);
        for sight in sights {
            spent[count % RUN] = sight.page;
            count += usize::from(sight.slack < step + grid.steps[sight.page as usize]);
        }
        spent[..count].iter().for_each(|&page| store[page].prefetch_positions());
    }

    /// Whether it follows any view.
    #[inline]
    pub fn is_active(&self) -> bool {
        !self.anchors.is_empty()
    }

    /// The number of pages that an update looks at.
    #[inline]
    pub fn workload(&self) -> usize {
        self.sights.len()
    }

    /// The lanes of a page that are in range of any view.
    #[inline]
    pub fn get(&self, page: PageId) -> InRange {
        let first = self.sights.partition_point(|sight| sight.page < page);
        union(self.sights[first..].iter().take_while(|sight| sight.page == page))
    }

    /// Each page with something in range, in order.
    pub fn iter(&self) -> impl Iterator<Item = (PageId, InRange)> {
        let pages = self.sights.chunk_by(|a, b| a.page == b.page);
        pages.map(|sights| (sights[0].page, union(sights))).filter(|(_, lanes)| lanes.outer != 0)
    }

    /// Moves the anchors to the views. Returns whether the cells that were searched still suffice.
    #[inline]
    fn follow(&mut self, query: &Query<'_>) -> bool {
        let mut covered = true;
        for (at, Eye { view, .. }) in query.eyes.iter().enumerate() {
            let (position, space) = (view.position, view.space);
            let scale = if query.scaled { view.scale } else { 1.0 };
            let fresh = Anchor { position, scale, space, step: f32::INFINITY, leeway: 0.0 };
            match self.anchors.get_mut(at) {
                Some(anchor) if (anchor.scale, anchor.space) == (scale, space) => {
                    anchor.step = match anchor.position == position {
                        true => 0.0,
                        false => distance_squared(anchor.position, position).sqrt() + LEAST_STEP,
                    };
                    anchor.position = position;
                    anchor.leeway = anchor.leeway * ROUND_DOWN - anchor.step;
                }
                Some(anchor) => *anchor = fresh,
                None => self.anchors.push(fresh),
            }
            covered &= self.anchors[at].leeway > 0.0;
        }
        covered
    }

    /// Finds the pages near each view again, and keeps what is known of those that stay.
    fn search(
        &mut self,
        Query { grid, depots, .. }: &Query<'_>,
        accepts: &dyn Fn(RouteIndex) -> bool,
        changed: &mut Vec<PageId>,
    ) {
        let mut found = FOUND.take();
        self.watched.clear();
        for (anchor, view) in self.anchors.iter_mut().zip(0..) {
            let point = grid.ground(anchor.position).map(f64::from);
            let mut leeway = f64::from(f32::MAX);
            self.watched.push(signal(anchor.space, WHOLE_SPACE));
            for (id, layer) in grid.layers_in(anchor.space) {
                if accepts(layer.key.route) {
                    let lanes = InRange::default();
                    let distance = layer.reach * f64::from(anchor.scale) + layer.leeway();
                    let visit = |page| found.push(Sight { page, view, slack: -1.0, lanes });
                    let wanted = |cell| !layer.is_beyond(cell, point, distance);
                    grid.search_layer(id, [point; 2], distance, wanted, visit, |at| {
                        self.watched.push(at)
                    });
                    leeway = leeway.min(layer.leeway() * 0.99);
                }
            }
            anchor.leeway = leeway as f32;
        }
        found.sort_unstable_by_key(Sight::rank);

        let mut new = found.iter_mut().peekable();
        for old in self.sights.iter() {
            while new.next_if(|sight| sight.rank() < old.rank()).is_some() {}
            match new.next_if(|sight| sight.rank() == old.rank()) {
                Some(sight) => (sight.slack, sight.lanes) = (old.slack, old.lanes),
                None => changed.extend(old.sees().then_some(old.page)),
            }
        }
        self.sights.clear();
        self.sights.extend(found.drain(..));
        self.sights.fit(depots);
        self.watched.fit(depots);
        FOUND.set(found);
    }
}

thread_local! {
    static FOUND: std::cell::Cell<Vec<Sight>> = const { std::cell::Cell::new(Vec::new()) };
}

impl Sight {
    fn rank(&self) -> u64 {
        u64::from(self.page) << 32 | u64::from(self.view)
    }

    fn sees(&self) -> bool {
        self.lanes.outer != 0
    }
}

#[inline]
fn union<'a>(sights: impl IntoIterator<Item = &'a Sight>) -> InRange {
    sights.into_iter().fold(InRange::default(), |all, Sight { lanes, .. }| InRange {
        inner: all.inner | lanes.inner,
        outer: all.outer | lanes.outer,
    })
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
        let (anchors, steps) = (self.probe.anchors.as_slice(), self.query.grid.steps.as_slice());
        let (store, mut spent) = (self.query.store, [0u8; RUN]);
        for sights in self.probe.sights.chunks_mut(RUN) {
            let count = match *anchors {
                [Anchor { step, .. }] => spend(sights, steps, |_| step, &mut spent),
                _ => spend(sights, steps, |view| anchors[view as usize].step, &mut spent),
            };
            let spent = &spent[..count];
            spent.iter().for_each(|&at| store[sights[usize::from(at)].page].prefetch_positions());
            for &at in spent {
                let sight = &mut sights[usize::from(at)];
                let Anchor { position, scale, .. } = anchors[sight.view as usize];
                let page = &store[sight.page];
                let (lanes, slack) = measure(across, page, position, scale);
                // The same lane may now hold another object.
                let refilled = page.changes.touched & lanes.outer != 0;
                // An object that has left the page took its part of the answer with it.
                let before = sight.lanes.among(page.occupied);
                if lanes != before || refilled {
                    page.prefetch_tag(
                        (lanes.outer ^ before.outer).trailing_zeros() as usize % LANES,
                    );
                    self.changed.push(sight.page);
                }
                (sight.lanes, sight.slack) = (lanes, slack);
            }
        }
    }
}

/// The most sights that are spent at a time.
const RUN: usize = 256;

/// Takes a tick's movement from each slack, and lists the sights that have run out.
///
/// Listing them keeps an unpredictable branch out of this loop, and lets their cache misses overlap.
#[inline(always)]
fn spend(
    sights: &mut [Sight],
    page_steps: &[f32],
    view_step: impl Fn(u32) -> f32,
    spent: &mut [u8; RUN],
) -> usize {
    let mut count = 0;
    for (at, sight) in sights.iter_mut().enumerate() {
        let step = view_step(sight.view) + page_steps[sight.page as usize];
        sight.slack = sight.slack * ROUND_DOWN - step;
        spent[count % RUN] = at as u8;
        count += usize::from(sight.slack < 0.0);
    }
    count
}
