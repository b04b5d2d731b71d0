//! Finding the pages near a place.

use glam::{DVec2, IVec2, Vec2};
use relevancy_index::{PageId, RouteIndex};

use crate::Grid;
use crate::lattice::{CellKey, Overhang};
use crate::layers::LayerId;
use crate::watch::Region;

/// The pages near some boxes, for a caller that looks at the grid on every tick.
#[derive(Default)]
pub struct Neighbourhood {
    /// Sorted.
    pages: Vec<PageId>,
    /// Empty until the first search.
    watched: Vec<Region>,
}

impl Neighbourhood {
    /// Forgets the last search.
    pub fn clear(&mut self) {
        self.pages.clear();
        self.watched.clear();
    }

    /// Whether the last search would find the same pages on this tick.
    #[inline]
    pub fn is_current(&self, grid: &Grid) -> bool {
        !self.watched.is_empty() && !grid.any_changed(&self.watched)
    }

    /// The pages that it found, in order.
    #[inline]
    pub fn pages(&self) -> &[PageId] {
        &self.pages
    }

    /// As [`Grid::search`], for each space, box and scale. An object outside `bounds` counts as on
    /// their edge.
    pub fn search(
        &mut self,
        grid: &Grid,
        areas: impl Iterator<Item = (u32, [[f32; 2]; 2], f32)>,
        bounds: [[f32; 2]; 2],
        accepts: impl Fn(RouteIndex) -> bool,
    ) {
        self.clear();
        let [floor, ceiling] = widen(bounds);
        for (space, area, scale) in areas {
            let [low, high] = widen(area);
            self.watched.push(Region::space(space));
            for (id, layer) in grid.layers().in_space(space) {
                if !accepts(layer.kind().route) {
                    continue;
                }
                // Where an edge of the bounds is in range, so is everything beyond it.
                let distance = layer.range(scale) + layer.leeway(0.0);
                let area = [
                    DVec2::select((low - distance).cmple(floor), DVec2::MIN, low),
                    DVec2::select((high + distance).cmpge(ceiling), DVec2::MAX, high),
                ];
                let visit = |page| self.pages.push(page);
                grid.search_layer(
                    id,
                    area,
                    distance,
                    |_, _| true,
                    visit,
                    |region| self.watched.push(region),
                );
            }
        }
        self.pages.sort_unstable();
        self.pages.dedup();
    }
}

fn widen(corners: [[f32; 2]; 2]) -> [DVec2; 2] {
    corners.map(|corner| Vec2::from(corner).as_dvec2())
}

impl Grid {
    /// Visits the pages of accepted routes that may hold an object within `scale` times its range
    /// of a box on each ground axis, in no particular order.
    pub fn search(
        &self,
        space: u32,
        area: [[f32; 2]; 2],
        scale: f32,
        accepts: impl Fn(RouteIndex) -> bool,
        mut visit: impl FnMut(PageId),
    ) {
        let area = widen(area);
        for (id, layer) in self.layers().in_space(space) {
            if accepts(layer.kind().route) {
                let distance = layer.range(scale) + layer.leeway(0.0);
                self.search_layer(id, area, distance, |_, _| true, &mut visit, |_| ());
            }
        }
    }

    /// As [`search`](Self::search), for one layer's `wanted` cells. `watch` gets the regions in
    /// which a change would outdate the result.
    pub(crate) fn search_layer(
        &self,
        id: LayerId,
        area: [DVec2; 2],
        distance: f64,
        wanted: impl Fn(CellKey, Overhang) -> bool,
        mut visit: impl FnMut(PageId),
        mut watch: impl FnMut(Region),
    ) {
        let layer = &self.layers()[id];
        let shape = layer.shape();
        let cover = |level| layer.lattice().cover(level, shape.overhang(level), area, distance);
        let [low, high] = cover(shape.bottom_level);
        let lookups = (high.as_dvec2() - low.as_dvec2() + 1.0).max(DVec2::ONE).element_product();
        // Past the first bound a squared range overflows, and takes in everything.
        if distance > 1e18 || lookups > layer.cells().len().max(128) as f64 {
            watch(Region::layer(id));
            layer.cells().flat_map(|(_, cell)| cell.pages()).copied().for_each(visit);
            return;
        }
        for level in shape.levels() {
            let [low, high] = cover(level);
            let rows = (low.y..=high.y).map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
            for key in rows.flatten().map(|at| CellKey { at, level }) {
                let widest = shape.overhang(level);
                if !wanted(key, widest) {
                    continue;
                }
                watch(Region::cell(id, key));
                if let Some(cell) = layer.cell(key)
                    && (cell.overhang() == widest || wanted(key, cell.overhang()))
                {
                    cell.pages().iter().copied().for_each(&mut visit);
                }
            }
        }
    }
}
