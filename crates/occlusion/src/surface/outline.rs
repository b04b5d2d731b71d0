//! Each kind of geometry as raw faces.

use glam::{DVec3, Vec3};
use relevancy_index::Geometry;

use super::{Corners, NO_CORNER};
use crate::level::Axes;

#[derive(Default)]
pub(super) struct Outline {
    pub(super) vertices: Vec<Vec3>,
    pub(super) faces: Vec<Corners>,
    /// Whether its faces are walls of unbounded height, whose vertices have the heights 0 and 1.
    pub(super) is_unbounded: bool,
}

pub(super) fn of(geometry: &Geometry, axes: Axes) -> Outline {
    match geometry {
        Geometry::Walls(walls) => of_walls(walls),
        &Geometry::Tiles { origin, size, width, ref blocked } => {
            of_walls(&Tiles { origin, size, width: width as usize, blocked }.walls())
        }
        &Geometry::Box { min, max } => of_box([min, max].map(|corner| axes.up_last(corner))),
        Geometry::Mesh { vertices, triangles } => Outline {
            vertices: vertices.iter().map(|&vertex| axes.up_last(vertex)).collect(),
            faces: triangles.iter().map(|&[a, b, c]| [a, b, c, NO_CORNER]).collect(),
            is_unbounded: false,
        },
        // A geometry of an unknown kind hides nothing.
        _ => Outline::default(),
    }
}

/// Whether a point is in the solid part of a geometry. Walls and meshes have none.
pub(crate) fn is_in_solid(geometry: &Geometry, axes: Axes, point: DVec3) -> bool {
    match *geometry {
        Geometry::Tiles { origin, size, width, ref blocked } => {
            let tiles = Tiles { origin, size, width: width as usize, blocked };
            tiles.is_blocked([0, 1].map(|axis| tiles.index_at(axis, point[axis])))
        }
        Geometry::Box { min, max } => {
            let [min, max] = [min, max].map(|corner| axes.up_last(corner).as_dvec3());
            min.cmplt(point).all() && point.cmplt(max).all()
        }
        _ => false,
    }
}

fn of_walls(walls: &[[f32; 4]]) -> Outline {
    let corners = |&[x1, y1, x2, y2]: &[f32; 4]| {
        [[x1, y1, 0.0], [x2, y2, 0.0], [x2, y2, 1.0], [x1, y1, 1.0]].map(Vec3::from)
    };
    Outline {
        vertices: walls.iter().flat_map(corners).collect(),
        faces: (0..walls.len() as u32).map(|wall| [0, 1, 2, 3].map(|at| 4 * wall + at)).collect(),
        is_unbounded: true,
    }
}

fn of_box([min, max]: [Vec3; 2]) -> Outline {
    // Bit n of a corner's number says whether it is at the high end of axis n.
    const FACES: [Corners; 6] =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = |number: usize| {
        Vec3::from_array([0, 1, 2].map(|axis| [min, max][number >> axis & 1][axis]))
    };
    Outline { vertices: (0..8).map(corner).collect(), faces: FACES.to_vec(), is_unbounded: false }
}

struct Tiles<'a> {
    origin: [f32; 2],
    size: f32,
    width: usize,
    blocked: &'a [bool],
}

impl Tiles<'_> {
    /// All around the grid is open.
    fn is_blocked(&self, [column, row]: [i64; 2]) -> bool {
        let (Ok(column), Ok(row)) = (usize::try_from(column), usize::try_from(row)) else {
            return false;
        };
        let at = row.checked_mul(self.width).and_then(|start| start.checked_add(column));
        column < self.width && at.and_then(|at| self.blocked.get(at)) == Some(&true)
    }

    /// Where the column or row with a number starts.
    fn border(&self, axis: usize, index: i64) -> f32 {
        (f64::from(self.origin[axis]) + f64::from(self.size) * index as f64) as f32
    }

    /// The column or row at a coordinate, by the borders as they were rounded.
    fn index_at(&self, axis: usize, coordinate: f64) -> i64 {
        let exact = (coordinate - f64::from(self.origin[axis])) / f64::from(self.size);
        let index = exact.floor().clamp(-2.0, 1e9) as i64;
        index - i64::from(coordinate < self.border(axis, index).into())
            + i64::from(coordinate >= self.border(axis, index + 1).into())
    }

    /// The borders between blocked and open squares, joined into runs.
    fn walls(&self) -> Vec<[f32; 4]> {
        let counts = [self.width, self.blocked.len() / self.width].map(|count| count as i64);
        let mut walls = Vec::new();
        if self.blocked.is_empty() {
            return walls;
        }
        for [across, along] in [[0, 1], [1, 0]] {
            let indices = |line, at| if across == 0 { [line, at] } else { [at, line] };
            let point = |[column, row]: [i64; 2]| [self.border(0, column), self.border(1, row)];
            for line in 0..=counts[across] {
                // A run also ends where the blocked side changes, so that squares which touch at a
                // corner share a vertex.
                let sides = |at| [line - 1, line].map(|line| self.is_blocked(indices(line, at)));
                let mut start = 0;
                for end in (1..=counts[along]).filter(|&end| sides(end) != sides(end - 1)) {
                    if sides(start)[0] != sides(start)[1] {
                        let [[x1, y1], [x2, y2]] = [start, end].map(|at| point(indices(line, at)));
                        walls.push([x1, y1, x2, y2]);
                    }
                    start = end;
                }
            }
        }
        walls
    }
}
