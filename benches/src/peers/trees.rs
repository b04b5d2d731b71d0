//! Keeps bulk-loaded trees current, for the libraries that build faster than they update.

use super::geometry::{Point, Range};
use super::hits::Hits;
use super::index::Index;
use super::roster::Roster;
use crate::job::Placement;

/// The static tree is built again once more than one part in this many is out of date.
const STALE_SHARE: usize = 32;

/// A tree that is built once and then only queried.
pub(super) trait Tree: Sized {
    /// `None` if there are no points.
    fn build(points: &[Point]) -> Option<Self>;
    fn query(&self, range: Range, eye: [f32; 3], hits: &mut Hits);
}

/// A tree of the still objects, and one of the movers that is rebuilt when any has moved.
///
/// A few still objects coming and going do not rebuild the large tree: new ones wait in a small
/// tree, and destroyed ones are filtered out of the results.
pub(super) struct Trees<T> {
    range: Range,
    movers: Part<T>,
    still: Part<T>,
    recent: Part<T>,
    /// By id: whether the still tree has an entry that no longer counts.
    is_stale: Vec<bool>,
    stale: usize,
}

struct Part<T> {
    points: Roster<Point>,
    tree: Option<T>,
    needs_build: bool,
}

impl<T: Tree> Part<T> {
    fn new(id_bound: usize) -> Self {
        Self { points: Roster::with_id_bound(id_bound), tree: None, needs_build: false }
    }

    fn insert(&mut self, point: Point) {
        self.points.insert(point.id, point);
        self.needs_build = true;
    }

    fn remove(&mut self, id: u32) -> bool {
        let was_here = self.points.remove(id).is_some();
        self.needs_build |= was_here;
        was_here
    }

    fn build(&mut self) {
        if std::mem::take(&mut self.needs_build) {
            self.tree = T::build(self.points.values());
        }
    }

    #[inline]
    fn query(&self, range: Range, eye: [f32; 3], hits: &mut Hits) {
        if let Some(tree) = &self.tree {
            tree.query(range, eye, hits);
        }
    }
}

impl<T: Tree> Trees<T> {
    fn merge_recent(&mut self) {
        for &point in self.recent.points.values() {
            self.still.insert(point);
        }
        self.still.needs_build = true;
        self.recent = Part::new(self.is_stale.len());
        self.is_stale.fill(false);
        self.stale = 0;
    }
}

impl<T: Tree> Index for Trees<T> {
    fn new(range: Range, id_bound: usize) -> Self {
        let [movers, still, recent] = [id_bound; 3].map(Part::new);
        Self { range, movers, still, recent, is_stale: vec![false; id_bound], stale: 0 }
    }

    fn insert(&mut self, point: Point, moves: bool) {
        if moves { &mut self.movers } else { &mut self.recent }.insert(point);
    }

    fn remove(&mut self, id: u32) {
        if !self.movers.remove(id) && !self.recent.remove(id) {
            self.still.points.remove(id);
            self.is_stale[id as usize] = true;
            self.stale += 1;
        }
    }

    fn update(&mut self, moves: &[Placement]) {
        for (nth, &moved) in moves.iter().enumerate() {
            *self.movers.points.get_mut(moved.id, nth) = moved.into();
        }
        self.movers.needs_build |= !moves.is_empty();
        let out_of_date = self.stale.max(self.recent.points.values().len());
        if out_of_date * STALE_SHARE > self.still.points.values().len() {
            self.merge_recent();
        }
        for part in [&mut self.movers, &mut self.still, &mut self.recent] {
            part.build();
        }
    }

    #[inline]
    fn query(&self, eye: [f32; 3], hits: &mut Hits) {
        let still = |hits: &mut Hits| self.still.query(self.range, eye, hits);
        match self.stale {
            0 => still(hits),
            _ => hits.filtered(still, |id| !self.is_stale[id as usize]),
        }
        self.recent.query(self.range, eye, hits);
        self.movers.query(self.range, eye, hits);
    }
}
