//! One occluder as faces that know their neighbours.

mod links;
mod outline;
mod weld;

use glam::{DVec3, Vec3};
use relevancy_index::Geometry;

pub(crate) use outline::is_in_solid;

use crate::geometry::{Bounds, Face};
use crate::level::Axes;
use crate::tree::Tree;

/// Stands for the fourth corner of a triangle.
const NO_CORNER: u32 = u32::MAX;

/// Indices of vertices, counterclockwise as seen from the front.
type Corners = [u32; 4];

fn count(corners: &Corners) -> usize {
    if corners[3] == NO_CORNER { 3 } else { 4 }
}

/// The front or the back of a face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Side(u32);

impl Side {
    #[inline]
    pub(crate) fn of(face: u32, is_front: bool) -> Self {
        Self(2 * face + u32::from(is_front))
    }

    #[inline]
    pub(crate) fn face(self) -> u32 {
        self.0 / 2
    }

    #[inline]
    pub(crate) fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

pub(crate) struct Surface {
    vertices: Vec<Vec3>,
    faces: Vec<Corners>,
    /// By side and edge: the side that one walks onto over that edge. Walking back leads back.
    neighbours: Vec<[Side; 4]>,
    /// Whether its faces are walls of unbounded height, whose vertices have the heights 0 and 1.
    is_unbounded: bool,
    tree: Tree,
    bounds: Bounds,
}

impl Surface {
    /// The geometry has been checked.
    pub(crate) fn new(geometry: &Geometry, axes: Axes) -> Self {
        let outline::Outline { vertices, faces, is_unbounded } = outline::of(geometry, axes);
        let (vertices, faces) = weld::weld(&vertices, faces);
        let neighbours = links::neighbours(&vertices, &faces);
        let mut surface = Self {
            vertices,
            faces,
            neighbours,
            is_unbounded,
            tree: Tree::default(),
            bounds: Bounds::EMPTY,
        };

        let heights = [f64::NEG_INFINITY, f64::INFINITY];
        let boxes = || (0..surface.faces.len() as u32).map(|it| surface.face(it, heights).bounds());
        // A tree needs some bounds even for an occluder without faces.
        let bounds = boxes().reduce(Bounds::and).unwrap_or(Bounds::around([DVec3::ZERO]));
        surface.tree = Tree::new(boxes(), bounds.largest_coordinate(), is_unbounded);
        surface.bounds = bounds;
        surface
    }

    pub(crate) fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// Over the numbers of its faces.
    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// A face. A wall of unbounded height is cut off at `heights`.
    #[inline]
    pub(crate) fn face(&self, number: u32, heights: [f64; 2]) -> Face {
        let corners = &self.faces[number as usize];
        let point = |at: usize| {
            let Some(vertex) = self.vertices.get(corners[at] as usize) else { return DVec3::ZERO };
            let point = vertex.as_dvec3();
            if self.is_unbounded {
                point.with_z(heights[usize::from(vertex.z > 0.0)])
            } else {
                point
            }
        };
        Face::new([point(0), point(1), point(2), point(3)], count(corners))
    }

    /// The side that one walks onto over each edge of a side.
    #[inline]
    pub(crate) fn neighbours(&self, side: Side) -> [Side; 4] {
        self.neighbours[side.0 as usize]
    }
}
