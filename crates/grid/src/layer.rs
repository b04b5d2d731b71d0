//! A layer: the cells of objects that are alike in route, space, range and movement.

use std::ops::RangeInclusive;

use relevancy_index::{Map, PageId, RouteIndex, Traits, TraitsId};

use crate::cell::Cell;
use crate::lattice::{CellKey, CellLayout, Lattice, Overhang};

/// The level of a new layer's widest cells. Wider ones would be fuller, but every connection on a
/// cell's ground has to look at its pages.
const FIRST_TOP_LEVEL: u32 = 2;
/// Cells of this level are as wide as coordinates go.
pub(crate) const MAX_LEVEL: u32 = 30;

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
    /// The band of their radii, unless they are points.
    pub(crate) size: Option<Band>,
    pub(crate) traits: TraitsId,
}

/// Which cells a search has to look for. It only ever grows, since each change makes every probe in
/// the space search again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub(crate) bottom_level: u32,
    /// The level of the cell that an object gets if none is there.
    pub(crate) top_level: u32,
    /// The widest of any cell of level 0. All others have the usual one.
    overhang: Overhang,
}

impl Shape {
    pub(crate) fn levels(self) -> RangeInclusive<u32> {
        self.bottom_level..=self.top_level
    }

    pub(crate) fn overhang(self, level: u32) -> Overhang {
        if level == 0 { self.overhang } else { Overhang::Usual }
    }
}

pub(crate) struct Layer {
    kind: LayerKind,
    /// No object's surface is in range beyond this, at a scale of 1.
    reach: f64,
    /// No object's radius is greater.
    radius: f64,
    ignores_view_scale: bool,
    lattice: Lattice,
    shape: Shape,
    /// No cell is without a page.
    cells: Map<CellKey, Cell>,
    top_cells: usize,
    pages: usize,
}

impl Layer {
    pub(crate) fn new(kind: LayerKind, layout: CellLayout, traits: &Traits) -> Self {
        let (reach, level) = match kind.band {
            Band::Within(power) => (power_of_two(power), FIRST_TOP_LEVEL),
            Band::Unranged | Band::Unbounded => (f64::INFINITY, 0),
        };
        let radius = match kind.size {
            Some(Band::Within(power)) => power_of_two(power),
            Some(Band::Unranged | Band::Unbounded) => f64::INFINITY,
            None => 0.0,
        };
        Self {
            kind,
            reach,
            radius,
            ignores_view_scale: traits.ignores_view_scale,
            lattice: Lattice::new(layout, reach.max(radius), kind.moving),
            shape: Shape { bottom_level: level, top_level: level, overhang: Overhang::Usual },
            cells: Map::default(),
            top_cells: 0,
            pages: 0,
        }
    }

    #[inline]
    pub(crate) fn kind(&self) -> LayerKind {
        self.kind
    }

    #[inline]
    pub(crate) fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    #[inline]
    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    /// Its cells, in no particular order.
    pub(crate) fn cells(&self) -> impl ExactSizeIterator<Item = (CellKey, &Cell)> {
        self.cells.iter().map(|(&key, cell)| (key, cell))
    }

    #[inline]
    pub(crate) fn cell(&self, key: CellKey) -> Option<&Cell> {
        self.cells.get(&key)
    }

    pub(crate) fn cell_mut(&mut self, key: CellKey) -> Option<&mut Cell> {
        self.cells.get_mut(&key)
    }

    /// The number of its cells of the top level.
    pub(crate) fn top_cell_count(&self) -> usize {
        self.top_cells
    }

    pub(crate) fn page_count(&self) -> usize {
        self.pages
    }

    /// The cell for an object that is in a cell of level 0: the narrowest that there is below
    /// `level`, or else the one of that level.
    #[inline]
    pub(crate) fn cell_for(&self, spot: CellKey, level: u32) -> CellKey {
        let mut narrower = (self.shape.bottom_level..level).map(|level| spot.within(level));
        let takes_objects = |key: &CellKey| self.cell(*key).is_some_and(|cell| !cell.is_retired());
        narrower.find(takes_objects).unwrap_or(spot.within(level))
    }

    /// Adds an empty page to a cell, and returns its position there.
    pub(crate) fn add_page(&mut self, key: CellKey, page: PageId) -> u32 {
        debug_assert!(key.level <= self.shape.top_level, "no search would find the cell");
        self.pages += 1;
        self.shape.bottom_level = self.shape.bottom_level.min(key.level);
        let cell = self.cells.entry(key).or_default();
        self.top_cells += usize::from(cell.pages().is_empty() && key.level == self.shape.top_level);
        cell.push(page)
    }

    /// See [`Cell::remove`].
    pub(crate) fn remove_page(
        &mut self,
        key: CellKey,
        position: u32,
        moved: impl FnMut(PageId, u32),
    ) {
        let Some(cell) = self.cells.get_mut(&key) else { return };
        self.pages -= 1;
        cell.remove(position, moved);
        if cell.pages().is_empty() {
            self.cells.remove(&key);
            self.top_cells -= usize::from(key.level == self.shape.top_level);
        }
    }

    /// Lets the objects of a cell of level 0 stray far beyond it.
    pub(crate) fn widen_overhang(&mut self, key: CellKey) {
        debug_assert_eq!(key.level, 0, "a search allows for it only there");
        self.shape.overhang = Overhang::Wide;
        self.cells.entry(key).and_modify(Cell::widen_overhang);
    }

    pub(crate) fn raise_top_level(&mut self, level: u32) {
        debug_assert!(level > self.shape.top_level && level <= MAX_LEVEL);
        self.shape.top_level = level;
        self.top_cells = 0;
    }

    /// How far a view that has just made a step may travel before it has to search again. A longer
    /// leeway means fewer searches, and more pages to look at on every tick.
    pub(crate) fn leeway(&self, step: f32) -> f64 {
        const TICKS_BETWEEN_SEARCHES: f64 = 24.0;
        let size = self.lattice.size(self.shape.bottom_level).min_element();
        let (least, wanted) = (size / 16.0, TICKS_BETWEEN_SEARCHES * f64::from(step));
        // A longer step is a teleport, which says nothing of the next.
        if f64::from(step) > least { least } else { wanted.clamp(least, size / 4.0) }
    }

    /// No object here is in range of a view that is farther away.
    pub(crate) fn range(&self, scale: f32) -> f64 {
        let scale = if self.ignores_view_scale { 1.0 } else { scale };
        self.reach * f64::from(scale) + self.radius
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
