//! Where the cells of a layer lie on the ground.

use glam::{DVec2, IVec2, Vec2};

/// Wishes for the cells of a grid. They change its cost, and never its answers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CellLayout {
    /// The size of a cell on each ground axis, or `None` to follow the cull distances. It is clamped
    /// to between a quarter of an object's cull distance and 16 times that distance. Where objects
    /// are few, cells are merged.
    pub size: Option<[f32; 2]>,
    /// The corner of the cell (0, 0). Default (0, 0).
    pub origin: [f32; 2],
}

/// A relative allowance for rounding. An `f32` distance is off by less than 1e-6 of itself.
const ROUNDING: f64 = 1e-5;

/// A cell of some level. Those of one level tile the ground, and each is four of the level below.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct CellKey {
    pub(crate) at: IVec2,
    pub(crate) level: u32,
}

impl CellKey {
    /// The cell of a level that this one lies in.
    #[inline]
    pub(crate) fn within(self, level: u32) -> Self {
        debug_assert!(level >= self.level);
        Self { at: self.at >> (level - self.level), level }
    }

    /// The outermost cells also hold whatever is farther out.
    fn is_outermost(self) -> bool {
        self.at.min_element() == i32::MIN >> self.level
            || self.at.max_element() == i32::MAX >> self.level
    }
}

/// How far a cell's objects may stray beyond it. A change of page costs every connection nearby.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Overhang {
    /// Enough for an object that paces to and fro over an edge.
    #[default]
    Usual,
    /// Enough for a whole crowd that mills about on one.
    Wide,
}

impl Overhang {
    /// As a share of the cell's size.
    fn share(self) -> f64 {
        match self {
            Self::Usual => 1.0 / 64.0,
            Self::Wide => 0.5,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    /// That of a cell of level 0. It is infinite in a layer that is all one cell.
    size: DVec2,
    origin: DVec2,
}

impl Lattice {
    /// The cells for objects that are in range within `reach`.
    pub(crate) fn new(layout: CellLayout, reach: f64, moving: bool) -> Self {
        // Changes of page cost more than range tests, so movers have larger cells.
        let automatic = if moving { 2.0 * reach } else { reach };
        let clamped = |size: f32| f64::from(size).max(reach / 4.0).min(reach * 16.0);
        let size = layout.size.map_or([automatic; 2], |size| size.map(clamped));
        let origin = layout.origin.map(|at| if at.is_finite() { at.into() } else { 0.0 });
        Self { size: size.into(), origin: origin.into() }
    }

    pub(crate) fn size(&self, level: u32) -> DVec2 {
        self.size * f64::from(1u32 << level)
    }

    /// The cell of level 0 at a point. It is monotonic even where it saturates, which is all that a
    /// search needs.
    #[inline]
    pub(crate) fn cell_at(&self, point: DVec2) -> CellKey {
        // Without SSE4.1, `floor` is a call into the maths library.
        let floor = |cells: f64| {
            let truncated = cells as i32;
            truncated.saturating_sub(i32::from(f64::from(truncated) > cells))
        };
        let cells = (point - self.origin) / self.size;
        CellKey { at: IVec2::new(floor(cells.x), floor(cells.y)), level: 0 }
    }

    /// The low and the high corner of a cell that has been grown by a share of its size.
    #[inline]
    fn corners(&self, cell: CellKey, growth: f64) -> [DVec2; 2] {
        let size = self.size(cell.level);
        [-growth, 1.0 + growth].map(|offset| self.origin + (cell.at.as_dvec2() + offset) * size)
    }

    /// A box that is wholly inside a cell and its overhang, however its edges round.
    pub(crate) fn interior(&self, cell: CellKey, overhang: Overhang) -> [Vec2; 2] {
        if !self.size.is_finite() {
            return [Vec2::MIN, Vec2::MAX];
        }
        let [low, high] = self.corners(cell, overhang.share() - ROUNDING);
        [low.as_vec2().map(f32::next_up), high.as_vec2().map(f32::next_down)]
    }

    /// Whether all that a cell can hold is farther than `distance` from a point.
    #[inline]
    pub(crate) fn is_beyond(
        &self,
        cell: CellKey,
        overhang: Overhang,
        point: DVec2,
        distance: f64,
    ) -> bool {
        let [low, high] = self.corners(cell, overhang.share() + ROUNDING);
        let gap = (low - point).max(point - high).max(DVec2::ZERO);
        gap.length_squared() > distance * distance * (1.0 + 10.0 * ROUNDING) && !cell.is_outermost()
    }

    /// The lowest and the highest of a level's cells that may hold something within `distance` of a
    /// box.
    #[inline]
    pub(crate) fn cover(
        &self,
        level: u32,
        overhang: Overhang,
        [low, high]: [DVec2; 2],
        distance: f64,
    ) -> [IVec2; 2] {
        let distance = distance * (1.0 + ROUNDING) + overhang.share() * self.size(level);
        [low - distance, high + distance].map(|corner| self.cell_at(corner).within(level).at)
    }
}
