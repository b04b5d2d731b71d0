//! One occluder as faces that know their neighbours.

mod links;
mod merge;
mod outline;
mod weld;

use fixedbitset::FixedBitSet;
use glam::{DVec3, Vec3};
use relevancy_index::Geometry;

use links::Link;
pub(crate) use outline::is_in_solid;

use crate::geometry::{Bounds, Face, Sieve};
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

    /// Those of a surface are numbered from 0 with no gaps.
    #[inline]
    pub(crate) fn number(self) -> usize {
        self.0 as usize
    }

    #[inline]
    fn is_front(self) -> bool {
        self.0 & 1 != 0
    }

    /// This, or else the opposite.
    fn facing(self, is_same_way: bool) -> Self {
        if is_same_way { self } else { self.opposite() }
    }

    #[inline]
    pub(crate) fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

pub(crate) struct Surface {
    vertices: Vec<Vec3>,
    faces: Vec<Corners>,
    links: Vec<Link>,
    /// By face, where its links start. The last is their end.
    link_starts: Vec<u32>,
    /// Whether its faces are walls of unbounded height, whose vertices have the heights 0 and 1.
    is_unbounded: bool,
    is_one_mesh: bool,
    tree: Tree,
    bounds: Bounds,
}

impl Surface {
    /// The geometry has been checked.
    pub(crate) fn new(geometry: &Geometry, axes: Axes) -> Self {
        let outline::Outline { vertices, faces, is_unbounded } = outline::of(geometry, axes);
        let (vertices, faces) = weld::weld(&vertices, faces);
        let neighbours = links::neighbours(&vertices, &faces);
        let (merged, fronts) = merge::merge(&vertices, &faces, &neighbours);
        let links = neighbours.links(&vertices, &faces, &fronts);
        let start = |face| links.partition_point(|link| link.0 < face) as u32;
        let mut surface = Self {
            link_starts: (0..=merged.len() as u32).map(start).collect(),
            links: links.iter().map(|&(_, link)| link).collect(),
            vertices,
            faces: merged,
            is_unbounded,
            is_one_mesh: false,
            tree: Tree::default(),
            bounds: Bounds::EMPTY,
        };

        let heights = [f64::NEG_INFINITY, f64::INFINITY];
        let boxes = || (0..surface.faces.len() as u32).map(|it| surface.face(it, heights).bounds());
        // A tree needs some bounds even for an occluder without faces.
        let bounds = boxes().reduce(Bounds::and).unwrap_or(Bounds::around([DVec3::ZERO]));
        surface.tree = Tree::new(boxes(), bounds.largest_coordinate(), is_unbounded);
        surface.bounds = bounds;
        surface.is_one_mesh =
            !is_unbounded && surface.largest_piece() > surface.faces.len() * 19 / 20;
        surface
    }

    /// The most faces that hang together.
    fn largest_piece(&self) -> usize {
        let mut found = FixedBitSet::with_capacity(self.faces.len());
        let mut unwalked = Vec::new();
        let mut largest = 0;
        for first in 0..self.faces.len() as u32 {
            let mut size = 0;
            unwalked.push(first);
            while let Some(face) = unwalked.pop() {
                if !found.put(face as usize) {
                    let side = Side::of(face, true);
                    unwalked.extend(self.links(side).iter().map(|link| link.beyond(side).face()));
                    size += 1;
                }
            }
            largest = largest.max(size);
        }
        largest
    }

    /// Whether it is a mesh, and all but a twentieth of its faces hang together.
    pub(crate) fn is_one_mesh(&self) -> bool {
        self.is_one_mesh
    }

    pub(crate) fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// Over the numbers of its faces.
    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(crate) fn side_count(&self) -> usize {
        2 * self.faces.len()
    }

    /// A wall of unbounded height is cut off at `heights`.
    #[inline]
    fn point(&self, vertex: u32, heights: [f64; 2]) -> DVec3 {
        let point = self.vertices[vertex as usize].as_dvec3();
        if self.is_unbounded { point.with_z(heights[usize::from(point.z > 0.0)]) } else { point }
    }

    #[inline]
    pub(crate) fn face(&self, number: u32, heights: [f64; 2]) -> Face {
        let corners = &self.faces[number as usize];
        let count = count(corners);
        let point = |at: usize| self.point(corners[at], heights);
        Face::new([point(0), point(1), point(2), point(count - 1)], count)
    }

    /// The ways off a side's face.
    #[inline]
    pub(crate) fn links(&self, side: Side) -> &[Link] {
        let face = side.face() as usize;
        &self.links[self.link_starts[face] as usize..self.link_starts[face + 1] as usize]
    }

    /// Whether its faces are walls of unbounded height.
    pub(crate) fn is_unbounded(&self) -> bool {
        self.is_unbounded
    }

    /// If it [is unbounded](Self::is_unbounded), the sieve must leave heights out.
    #[inline]
    pub(crate) fn is_rejected_by(&self, sieve: &Sieve, link: &Link) -> bool {
        sieve.rejects(self.vertices[link.ends[0] as usize], self.vertices[link.ends[1] as usize])
    }

    #[inline]
    pub(crate) fn ends(&self, link: &Link, heights: [f64; 2]) -> [DVec3; 2] {
        [self.point(link.ends[0], heights), self.point(link.ends[1], heights)]
    }
}
