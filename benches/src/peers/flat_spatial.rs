//! The `flat_spatial` grid.

use flat_spatial::grid::GridHandle;
use flat_spatial::{Grid, Vec2};

use super::geometry::{Point, Range};
use super::hits::Hits;
use super::index::Index;
use super::roster::Roster;
use crate::job::Placement;

/// A grid of the still objects and one of the movers, so that `maintain` skips the former.
pub(super) struct Grids {
    range: Range,
    still: Part,
    movers: Part,
}

struct Part {
    /// The point type is the whole object, which saves a slot-map look-up per candidate.
    grid: Grid<(), Point>,
    handles: Roster<GridHandle>,
}

impl From<[f32; 2]> for Point {
    #[inline]
    fn from([x, y]: [f32; 2]) -> Self {
        Self { position: [x, y, 0.0], id: 0 }
    }
}

impl Vec2 for Point {
    #[inline]
    fn x(&self) -> f32 {
        self.position[0]
    }

    #[inline]
    fn y(&self) -> f32 {
        self.position[1]
    }
}

impl Index for Grids {
    fn new(range: Range, id_bound: usize) -> Self {
        let part = || Part {
            grid: Grid::new(range.reach.ceil() as i32),
            handles: Roster::with_id_bound(id_bound),
        };
        Self { range, still: part(), movers: part() }
    }

    fn insert(&mut self, point: Point, moves: bool) {
        let part = if moves { &mut self.movers } else { &mut self.still };
        part.handles.insert(point.id, part.grid.insert(point, ()));
    }

    fn remove(&mut self, id: u32) {
        for part in [&mut self.still, &mut self.movers] {
            if let Some(handle) = part.handles.remove(id) {
                part.grid.remove_maintain(handle);
            }
        }
    }

    fn update(&mut self, moves: &[Placement]) {
        let Part { grid, handles } = &mut self.movers;
        for (nth, &moved) in moves.iter().enumerate() {
            grid.set_position(*handles.get_mut(moved.id, nth), moved.into());
        }
        grid.maintain();
    }

    #[inline]
    fn query(&self, eye: [f32; 3], hits: &mut Hits) {
        let range = self.range;
        let [low, high] = range.square_around(eye);
        for part in [&self.still, &self.movers] {
            let mut hits = hits.appender();
            part.grid.query_visitor(low.into(), high.into(), move |(_, point)| {
                hits.push_if(point.id, range.holds(point.position, eye));
            });
        }
    }
}
