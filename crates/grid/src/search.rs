//! Finding the pages near a place.

use relevancy_index::{PageId, RouteIndex};

use crate::Grid;
use crate::layer::{Coordinates, Layer};
use crate::signal::{Signal, WHOLE_LAYER, signal};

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
        let area = area.map(|corner| corner.map(f64::from));
        for (id, layer) in self.layers_in(space).filter(|(_, layer)| accepts(layer.key.route)) {
            let distance = layer.reach * f64::from(scale) + layer.leeway();
            self.search_layer(id, area, distance, |_| true, &mut visit, |_| ());
        }
    }

    /// As [`search`](Self::search) for one layer's `wanted` cells. It also names the signals that
    /// would outdate it.
    pub(crate) fn search_layer(
        &self,
        id: u32,
        area: [[f64; 2]; 2],
        distance: f64,
        wanted: impl Fn(Coordinates) -> bool,
        visit: impl FnMut(PageId),
        mut watch: impl FnMut(Signal),
    ) {
        let layer = &self.layers[id as usize];
        let Some([columns, rows]) = layer.cover(area, distance) else {
            watch(signal(id, WHOLE_LAYER));
            return layer.cells.values().flat_map(|cell| &cell.pages).copied().for_each(visit);
        };
        rows.flat_map(|row| columns.clone().map(move |column| [column, row]))
            .filter(|&at| wanted(at))
            .inspect(|&at| watch(signal(id, at)))
            .filter_map(|at| layer.cells.get(&at))
            .flat_map(|cell| cell.pages.iter().copied())
            .for_each(visit);
    }

    /// The layers of a space that views ask for by range.
    pub(crate) fn layers_in(&self, space: u32) -> impl Iterator<Item = (u32, &Layer)> {
        self.by_space.get(&space).into_iter().flatten().map(|&id| (id, &self.layers[id as usize]))
    }
}
