//! What most engines do: a hash grid of ids, and a hash set for each viewer.

use ahash::{AHashMap, AHashSet};

use super::geometry::{Cell, Point, Range};
use super::hits::Hits;
use super::index::{Index, Layers};
use super::viewers::slot;
use crate::job::{Changes, Contender, Events, Placement, Setup};

pub(super) struct GridHashSet {
    layers: Layers<Grid>,
    /// By viewer.
    seen: Vec<AHashSet<u32>>,
    now: AHashSet<u32>,
}

impl GridHashSet {
    pub(super) fn boxed(setup: &Setup) -> Box<dyn Contender> {
        Box::new(Self { layers: Layers::new(setup), seen: Vec::new(), now: AHashSet::new() })
    }
}

impl Contender for GridHashSet {
    fn tick(&mut self, changes: &Changes, out: &mut Events) {
        for &viewer in changes.disconnected {
            self.seen[viewer as usize] = AHashSet::new();
        }
        self.layers.apply(changes);
        for view in changes.views {
            let seen = slot(&mut self.seen, view.id);
            self.now.clear();
            for &id in self.layers.query(view.position) {
                self.now.insert(id);
            }
            out.entered.extend(self.now.difference(seen).map(|&id| (view.id, id)));
            out.left.extend(seen.difference(&self.now).map(|&id| (view.id, id)));
            std::mem::swap(seen, &mut self.now);
        }
    }
}

struct Grid {
    range: Range,
    cells: AHashMap<Cell, Vec<u32>>,
    /// By id.
    positions: Vec<[f32; 3]>,
}

impl Index for Grid {
    fn new(range: Range, id_bound: usize) -> Self {
        Self { range, cells: AHashMap::new(), positions: vec![[0.0; 3]; id_bound] }
    }

    fn insert(&mut self, point: Point, _moves: bool) {
        self.positions[point.id as usize] = point.position;
        self.cells.entry(self.range.cell_of(point.position)).or_default().push(point.id);
    }

    fn remove(&mut self, id: u32) {
        let ids = self.cells.entry(self.range.cell_of(self.positions[id as usize])).or_default();
        ids.swap_remove(ids.iter().position(|&other| other == id).expect("it is in its cell"));
    }

    fn update(&mut self, moves: &[Placement]) {
        for &moved in moves {
            let position = &mut self.positions[moved.id as usize];
            if self.range.cell_of(*position) == self.range.cell_of(moved.position) {
                *position = moved.position;
            } else {
                self.remove(moved.id);
                self.insert(moved.into(), true);
            }
        }
    }

    #[inline]
    fn query(&self, eye: [f32; 3], hits: &mut Hits) {
        let mut hits = hits.appender();
        for cell in self.range.cells_around(eye) {
            for &id in self.cells.get(&cell).into_iter().flatten() {
                hits.push_if(id, self.range.holds(self.positions[id as usize], eye));
            }
        }
    }
}
