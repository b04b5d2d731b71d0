//! A layer: the cells of objects that are alike in route, space, range and movement.

use std::ops::RangeInclusive;

use relevancy_index::{Map, PageId, RouteIndex};
use smallvec::SmallVec;

/// Wishes for the cells of a grid. They change its cost, and never its answers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CellLayout {
    /// The size of a cell on each ground axis, or `None` to follow the cull distances. A size far
    /// from an object's cull distance is brought to within a factor of 4 below it or 16 above.
    pub size: Option<[f32; 2]>,
    /// The corner of the cell (0, 0). Default (0, 0).
    pub origin: [f32; 2],
}

/// Fewer cells than this take little memory however empty they are.
const FIRST_CENSUS: usize = 512;

/// The share of a cell by which its objects may stray beyond it. A change of page costs every
/// connection nearby, so one that paces to and fro over an edge must not make one each time.
const OVERHANG: f64 = 1.0 / 64.0;

pub(crate) type Coordinates = [i32; 2];

/// The class of distances that a layer holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Band {
    /// Objects that no view asks for by range.
    Unranged,
    /// Those that leave range within 2 to this power, so the far-seen do not widen every search.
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
        Self::Within((((distance.to_bits() + MANTISSA) >> 23) as i16 - 127).max(-20))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LayerKey {
    pub(crate) route: RouteIndex,
    pub(crate) space: Option<u32>,
    pub(crate) margin_bits: u32,
    pub(crate) band: Band,
    /// Movers have pages of their own, so that those of still objects rarely need a test.
    pub(crate) roaming: bool,
    /// Cells are 4 to this power times as wide as usual, where objects are too thinly spread for those.
    pub(crate) coarseness: u8,
}

/// The pages of a cell: first those that are full, then those that may have room.
#[derive(Default)]
pub(crate) struct Cell {
    pub(crate) pages: SmallVec<[PageId; 6]>,
    pub(crate) full: u32,
}

pub(crate) struct Layer {
    pub(crate) key: LayerKey,
    /// No object here is in range beyond this, at a scale of 1.
    pub(crate) reach: f64,
    pub(crate) cells: Map<Coordinates, Cell>,
    pub(crate) pages: usize,
    /// The number of cells at which to see whether they are mostly empty.
    pub(crate) next_census: usize,
    /// Infinite in a layer that is all one cell.
    size: [f64; 2],
    origin: [f64; 2],
}

impl Layer {
    pub(crate) fn new(key: LayerKey, layout: CellLayout) -> Self {
        let reach = match key.band {
            Band::Within(power) => power_of_two(power),
            Band::Unranged | Band::Unbounded => f64::INFINITY,
        };
        // Fewer objects move than stand still, so their cells must be larger to fill a page.
        let automatic = if key.roaming { 2.0 * reach } else { reach };
        let bounded = |size: f32| f64::from(size).max(reach / 4.0).min(reach * 16.0);
        let size = layout.size.map_or([automatic; 2], |size| size.map(bounded));
        let size = size.map(|size| size * power_of_two(2 * i16::from(key.coarseness)));
        let origin = layout.origin.map(|at| if at.is_finite() { at.into() } else { 0.0 });
        Self {
            key,
            reach,
            cells: Map::default(),
            pages: 0,
            next_census: FIRST_CENSUS,
            size,
            origin,
        }
    }

    /// Monotonic in `value` even where it saturates, which is all that a search needs.
    #[inline]
    fn coordinate(&self, axis: usize, value: f64) -> i32 {
        let cells = (value - self.origin[axis]) / self.size[axis];
        let truncated = cells as i32;
        truncated.saturating_sub(i32::from(f64::from(truncated) > cells))
    }

    #[inline]
    pub(crate) fn cell_at(&self, point: [f32; 2]) -> Coordinates {
        [0, 1].map(|axis| self.coordinate(axis, point[axis].into()))
    }

    /// A box that is wholly inside a cell and its overhang, however its edges round.
    pub(crate) fn interior(&self, cell: Coordinates) -> [[f32; 2]; 2] {
        if self.reach.is_infinite() {
            return [[f32::MIN; 2], [f32::MAX; 2]];
        }
        let edge = |axis: usize, offset: f64| {
            (self.origin[axis] + (f64::from(cell[axis]) + offset) * self.size[axis]) as f32
        };
        let low = [0, 1].map(|axis| edge(axis, 1e-5 - OVERHANG).next_up());
        [low, [0, 1].map(|axis| edge(axis, 1.0 - 1e-5 + OVERHANG).next_down())]
    }

    /// Whether all that a cell can hold is farther than `distance` from a point, as at the corners of a cover.
    pub(crate) fn is_beyond(&self, cell: Coordinates, point: [f64; 2], distance: f64) -> bool {
        // The outermost cells also hold whatever is farther out.
        if cell.iter().any(|at| [i32::MIN, i32::MAX].contains(at)) {
            return false;
        }
        let [across, along] = [0, 1].map(|axis| {
            let edge =
                |offset| self.origin[axis] + (f64::from(cell[axis]) + offset) * self.size[axis];
            (edge(-OVERHANG - 1e-5) - point[axis])
                .max(point[axis] - edge(1.0 + OVERHANG + 1e-5))
                .max(0.0)
        });
        across * across + along * along > distance * distance * (1.0 + 1e-4)
    }

    /// How far a view may travel before the cells that it searched no longer cover its range.
    pub(crate) fn leeway(&self) -> f64 {
        self.size[0].min(self.size[1]) / 16.0
    }

    /// The cells that hold whatever is within `distance` of a box, or `None` if it is quicker to
    /// take all the cells than to look those up.
    pub(crate) fn cover(
        &self,
        [low, high]: [[f64; 2]; 2],
        distance: f64,
    ) -> Option<[RangeInclusive<i32>; 2]> {
        // Past this a squared range overflows, and takes in everything.
        if distance > 1e18 {
            return None;
        }
        let distance = distance * (1.0 + 1e-5);
        let span = [0, 1].map(|axis| {
            let distance = distance + OVERHANG * self.size[axis];
            self.coordinate(axis, low[axis] - distance)
                ..=self.coordinate(axis, high[axis] + distance)
        });
        let [columns, rows] =
            span.each_ref().map(|span| f64::from(*span.end()) - f64::from(*span.start()) + 1.0);
        (columns.max(1.0) * rows.max(1.0) <= self.cells.len().max(128) as f64).then_some(span)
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
