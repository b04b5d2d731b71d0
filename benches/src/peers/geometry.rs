//! Ranges and grid cells.

use crate::job::Placement;

/// A grid cell as (row, column).
pub(super) type Cell = (i32, i32);

/// An object as an index stores it. A type of our own, so that it can have the libraries' traits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub(super) position: [f32; 3],
    pub(super) id: u32,
}

impl From<Placement> for Point {
    #[inline(always)]
    fn from(Placement { id, position, .. }: Placement) -> Self {
        Self { position, id }
    }
}

/// A cull distance, and what follows from it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub(super) squared: f32,
    /// The broad phase's radius, and the side of a cell.
    pub(super) reach: f32,
    cells_per_unit: f32,
}

impl Range {
    pub(super) fn new(distance: f32) -> Self {
        // The slack keeps rounding from losing a borderline object.
        let reach = distance * 1.001;
        Self { squared: distance * distance, reach, cells_per_unit: 1.0 / reach }
    }

    /// The definition of "in range". Rust never fuses these into FMAs.
    #[inline(always)]
    pub(super) fn holds(self, a: [f32; 3], b: [f32; 3]) -> bool {
        let dx = a[0] - b[0];
        let dy = a[1] - b[1];
        let dz = a[2] - b[2];
        dx * dx + dy * dy + dz * dz <= self.squared
    }

    /// The low and high corners of a square that holds all that is in range.
    #[inline(always)]
    pub(super) fn square_around(self, [x, y, _]: [f32; 3]) -> [[f32; 2]; 2] {
        [[x - self.reach, y - self.reach], [x + self.reach, y + self.reach]]
    }

    /// Truncates instead of flooring: the cells on the axes are merely twice as wide.
    #[inline(always)]
    pub(super) fn cell_of(self, [x, y, _]: [f32; 3]) -> Cell {
        ((y * self.cells_per_unit) as i32, (x * self.cells_per_unit) as i32)
    }

    /// The cells that hold all that is in range.
    #[inline(always)]
    pub(super) fn cells_around(self, eye: [f32; 3]) -> [Cell; 9] {
        let (row, column) = self.cell_of(eye);
        std::array::from_fn(|i| {
            (row.wrapping_add(i as i32 / 3 - 1), column.wrapping_add(i as i32 % 3 - 1))
        })
    }
}
