//! Finding the pages near a place.

use glam::{DVec2, IVec2, Vec2};
use relevancy_index::{PageId, RouteIndex};

use crate::Grid;
use crate::layers::LayerId;
use crate::watch::Region;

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
        let area = area.map(|corner| Vec2::from(corner).as_dvec2());
        for (id, layer) in self.layers().in_space(space) {
            if accepts(layer.kind().route) {
                let distance = layer.search_distance(scale);
                self.search_layer(id, area, distance, |_| true, &mut visit, |_| ());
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
        wanted: impl Fn(IVec2) -> bool,
        mut visit: impl FnMut(PageId),
        mut watch: impl FnMut(Region),
    ) {
        let layer = &self.layers()[id];
        let Some([low, high]) = layer.cover(area, distance) else {
            watch(Region::layer(id));
            layer.pages().for_each(visit);
            return;
        };
        for y in low.y..=high.y {
            for cell in (low.x..=high.x).map(|x| IVec2::new(x, y)).filter(|&cell| wanted(cell)) {
                watch(Region::cell(id, cell));
                for &page in layer.pages_in(cell) {
                    visit(page);
                }
            }
        }
    }
}
