//! A well-tuned hand-written grid.

use ahash::AHashMap;

use super::geometry::{Cell, Point, Range};
use super::hits::Hits;
use super::index::Index;
use crate::job::Placement;

/// A hash grid with the positions stored in the cells.
pub(super) struct Grid {
    range: Range,
    cells: AHashMap<Cell, Vec<Point>>,
    /// By id: the object's cell and its index there.
    homes: Vec<(Cell, u32)>,
}

impl Grid {
    #[inline(always)]
    fn points_in(&mut self, cell: Cell) -> &mut Vec<Point> {
        self.cells.get_mut(&cell).expect("an object's cell exists")
    }
}

impl Index for Grid {
    fn new(range: Range, id_bound: usize) -> Self {
        Self { range, cells: AHashMap::new(), homes: vec![((0, 0), 0); id_bound] }
    }

    fn insert(&mut self, point: Point, _moves: bool) {
        let cell = self.range.cell_of(point.position);
        let points = self.cells.entry(cell).or_default();
        self.homes[point.id as usize] = (cell, points.len() as u32);
        points.push(point);
    }

    fn remove(&mut self, id: u32) {
        let (cell, index) = self.homes[id as usize];
        let points = self.points_in(cell);
        points.swap_remove(index as usize);
        if let Some(&swapped) = points.get(index as usize) {
            self.homes[swapped.id as usize].1 = index;
        }
    }

    fn update(&mut self, moves: &[Placement]) {
        for &moved in moves {
            let (cell, index) = self.homes[moved.id as usize];
            if cell == self.range.cell_of(moved.position) {
                self.points_in(cell)[index as usize] = moved.into();
            } else {
                self.remove(moved.id);
                self.insert(moved.into(), true);
            }
        }
    }

    #[inline]
    fn query(&self, eye: [f32; 3], hits: &mut Hits) {
        let range = self.range;
        let mut hits = hits.appender();
        for cell in range.cells_around(eye) {
            if let Some(points) = self.cells.get(&cell) {
                for point in points {
                    hits.push_if(point.id, range.holds(point.position, eye));
                }
            }
        }
    }
}
