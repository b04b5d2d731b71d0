//! A layer: the cells of objects that are alike in route, space, range and movement.

use glam::{DVec2, IVec2, Vec2};
use relevancy_index::{Map, PageId, RouteIndex, Store};

use crate::cell::Cell;

/// Wishes for the cells of a grid. They change its cost, and never its answers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CellLayout {
    /// The size of a cell on each ground axis, or `None` to follow the cull distances. It is clamped
    /// to between a quarter of an object's cull distance and 16 times that distance.
    pub size: Option<[f32; 2]>,
    /// The corner of the cell (0, 0). Default (0, 0).
    pub origin: [f32; 2],
}

/// The share of a cell by which its objects may stray beyond it. A change of page costs every
/// connection nearby, so an object that paces to and fro over an edge must not make one each time.
const OVERHANG: f64 = 1.0 / 64.0;

/// A relative allowance for rounding. An `f32` distance is off by less than 1e-6 of itself.
const ROUNDING: f64 = 1e-5;

/// The class of distances that a layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Band {
    /// Objects that no view asks for by range.
    Unranged,
    /// Those that leave range within 2 to this power. Objects seen from afar get layers of their
    /// own, so that they do not widen the search for all others.
    Within(i16),
    /// Those that are in range at any distance.
    Unbounded,
}

impl Band {
    pub(crate) fn of(distance: f32) -> Self {
        const MANTISSA: u32 = (1 << 23) - 1;
        if distance.is_infinite() {
            return Self::Unbounded;
        }
        // Adding a full mantissa carries into the exponent unless the distance is a power of two.
        let exponent = ((distance.to_bits() + MANTISSA) >> 23) as i16 - 127;
        Self::Within(exponent.max(-20))
    }
}

/// What the objects of a layer have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LayerKind {
    pub(crate) route: RouteIndex,
    pub(crate) space: Option<u32>,
    pub(crate) margin_bits: u32,
    pub(crate) band: Band,
    /// Movers have pages of their own, so that those of still objects rarely need a test.
    pub(crate) moving: bool,
}

pub(crate) struct Layer {
    kind: LayerKind,
    /// Cells are 4 to this power times as wide as usual, where objects are thinly spread.
    widening: u8,
    /// No object here is in range beyond this, at a scale of 1.
    reach: f64,
    /// No cell is without a page.
    cells: Map<IVec2, Cell>,
    pages: usize,
    /// Infinite in a layer that is all one cell.
    size: DVec2,
    origin: DVec2,
}

impl Layer {
    pub(crate) fn new(kind: LayerKind, widening: u8, layout: CellLayout) -> Self {
        let reach = match kind.band {
            Band::Within(power) => power_of_two(power),
            Band::Unranged | Band::Unbounded => f64::INFINITY,
        };
        // Fewer objects move than stand still, so their cells must be larger to fill a page.
        let automatic = if kind.moving { 2.0 * reach } else { reach };
        let clamped = |size: f32| f64::from(size).max(reach / 4.0).min(reach * 16.0);
        let size = DVec2::from(layout.size.map_or([automatic; 2], |size| size.map(clamped)));
        let origin = layout.origin.map(|at| if at.is_finite() { at.into() } else { 0.0 });
        Self {
            kind,
            widening,
            reach,
            cells: Map::default(),
            pages: 0,
            size: size * power_of_two(2 * i16::from(widening)),
            origin: origin.into(),
        }
    }

    #[inline]
    pub(crate) fn kind(&self) -> LayerKind {
        self.kind
    }

    pub(crate) fn widening(&self) -> u8 {
        self.widening
    }

    /// The cells that have pages, in no particular order.
    pub(crate) fn cells(&self) -> impl ExactSizeIterator<Item = IVec2> {
        self.cells.keys().copied()
    }

    /// Every page, in no particular order.
    pub(crate) fn pages(&self) -> impl Iterator<Item = PageId> {
        self.cells.values().flat_map(Cell::pages).copied()
    }

    pub(crate) fn page_count(&self) -> usize {
        self.pages
    }

    #[inline]
    pub(crate) fn pages_in(&self, cell: IVec2) -> &[PageId] {
        self.cells.get(&cell).map_or(&[], Cell::pages)
    }

    pub(crate) fn page_with_room(&mut self, cell: IVec2, store: &Store) -> Option<PageId> {
        self.cells.get_mut(&cell)?.page_with_room(store)
    }

    /// Adds an empty page to a cell, and returns its position there.
    pub(crate) fn add_page(&mut self, cell: IVec2, page: PageId) -> u32 {
        self.pages += 1;
        self.cells.entry(cell).or_default().push(page)
    }

    /// See [`Cell::mark_has_room`].
    pub(crate) fn mark_has_room(
        &mut self,
        at: IVec2,
        position: u32,
        moved: impl FnMut(PageId, u32),
    ) {
        if let Some(cell) = self.cells.get_mut(&at) {
            cell.mark_has_room(position, moved);
        }
    }

    /// See [`Cell::remove`].
    pub(crate) fn remove_page(&mut self, at: IVec2, position: u32, moved: impl FnMut(PageId, u32)) {
        let Some(cell) = self.cells.get_mut(&at) else { return };
        self.pages -= 1;
        cell.remove(position, moved);
        if cell.pages().is_empty() {
            self.cells.remove(&at);
        }
    }

    /// The cell of a point. It is monotonic even where it saturates, which is all that a search
    /// needs.
    #[inline]
    pub(crate) fn cell_at(&self, point: DVec2) -> IVec2 {
        // Without SSE4.1, `floor` is a call into the maths library.
        let floor = |cells: f64| {
            let truncated = cells as i32;
            truncated.saturating_sub(i32::from(f64::from(truncated) > cells))
        };
        let cells = (point - self.origin) / self.size;
        IVec2::new(floor(cells.x), floor(cells.y))
    }

    /// The low and the high corner of a cell that has been grown by a share of its size.
    fn corners(&self, cell: IVec2, growth: f64) -> [DVec2; 2] {
        [-growth, 1.0 + growth].map(|offset| self.origin + (cell.as_dvec2() + offset) * self.size)
    }

    /// A box that is wholly inside a cell and its overhang, however its edges round.
    pub(crate) fn interior(&self, cell: IVec2) -> [Vec2; 2] {
        if self.reach.is_infinite() {
            return [Vec2::MIN, Vec2::MAX];
        }
        let [low, high] = self.corners(cell, OVERHANG - ROUNDING);
        [low.as_vec2().map(f32::next_up), high.as_vec2().map(f32::next_down)]
    }

    /// Whether all that a cell can hold is farther than `distance` from a point.
    pub(crate) fn is_beyond(&self, cell: IVec2, point: DVec2, distance: f64) -> bool {
        // The outermost cells also hold whatever is farther out.
        if cell.min_element() == i32::MIN || cell.max_element() == i32::MAX {
            return false;
        }
        let [low, high] = self.corners(cell, OVERHANG + ROUNDING);
        let gap = (low - point).max(point - high).max(DVec2::ZERO);
        gap.length_squared() > distance * distance * (1.0 + 10.0 * ROUNDING)
    }

    /// How far a view may travel before the cells that it searched no longer cover its range.
    pub(crate) fn leeway(&self) -> f64 {
        self.size.min_element() / 16.0
    }

    /// How far around a view to search, so that the result lasts for the [`leeway`](Self::leeway).
    pub(crate) fn search_distance(&self, scale: f32) -> f64 {
        self.reach * f64::from(scale) + self.leeway()
    }

    /// The lowest and the highest of the cells that hold whatever is within `distance` of a box, or
    /// `None` if it is quicker to take all the cells than to look those up.
    pub(crate) fn cover(&self, [low, high]: [DVec2; 2], distance: f64) -> Option<[IVec2; 2]> {
        // Past this a squared range overflows, and takes in everything.
        if distance > 1e18 {
            return None;
        }
        let distance = distance * (1.0 + ROUNDING) + OVERHANG * self.size;
        let (low, high) = (self.cell_at(low - distance), self.cell_at(high + distance));
        let counts = (high.as_dvec2() - low.as_dvec2() + 1.0).max(DVec2::ONE);
        (counts.element_product() <= self.cells.len().max(128) as f64).then_some([low, high])
    }
}

/// Exact on every platform, which `powi` does not promise.
fn power_of_two(power: i16) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_is_the_least_power_of_two_that_holds_the_distance() {
        let bands = [15000.0, 16384.0, 16385.0, 0.3, 1e-30, f32::MAX].map(Band::of);
        assert_eq!(bands, [14, 14, 15, -1, -20, 128].map(Band::Within));
        assert_eq!(Band::of(f32::INFINITY), Band::Unbounded);
    }
}
