//! The grid filter's `Cells` mode, which has no distance test.

use relevancy_core::driver::{Area, Selection, Viewer};
use relevancy_core::{ObjectRef, World};

type Corners = [[f32; 2]; 2];

pub(super) struct Cells {
    pub(super) size: [f32; 2],
    /// The ticks for which a cell counts after a view has left it.
    pub(super) memory: u64,
    pub(super) bounds: Corners,
}

/// A cell that a view has been in.
struct Visit {
    space: u32,
    cell: Corners,
    scale: f32,
    last_tick: u64,
}

impl Cells {
    pub(super) fn select(&self, selection: &mut Selection<'_>) {
        let viewer = selection.viewer();
        selection.with_state(|visits: &mut Vec<Visit>, selection| {
            self.note_visits(viewer, visits);
            let areas = visits
                .iter()
                .map(|visit| Area::new(visit.space, self.search_area(visit.cell), visit.scale));
            selection.retain_near(areas, |batch| {
                batch.filter(|object| self.touches(viewer, object, visits)).mask()
            });
        });
    }

    fn note_visits(&self, viewer: Viewer<'_>, visits: &mut Vec<Visit>) {
        let now = viewer.world().tick();
        let spaces_in_view = |visit: &Visit| viewer.views().any(|view| view.space == visit.space);
        visits.retain(|visit| visit.last_tick + self.memory >= now && spaces_in_view(visit));
        for view in viewer.views() {
            let point = self.clamped(viewer.world(), view.position);
            let corner = |offset| {
                [0, 1].map(|axis| {
                    ((point[axis] / self.size[axis]).floor() + offset) * self.size[axis]
                })
            };
            let (space, cell, scale) = (view.space, [corner(0.0), corner(1.0)], view.scale);
            visits.retain(|visit| (visit.space, visit.cell, visit.scale) != (space, cell, scale));
            visits.push(Visit { space, cell, scale, last_tick: now });
        }
    }

    fn clamped(&self, world: &World, position: [f32; 3]) -> [f32; 2] {
        let ([low, high], point) = (self.bounds, world.ground(position));
        [0, 1].map(|axis| point[axis].max(low[axis]).min(high[axis]))
    }

    /// An object far outside the bounds counts as on their edge, so with bounds none is left out.
    fn search_area(&self, cell: Corners) -> Corners {
        let everywhere = [[f32::MIN; 2], [f32::MAX; 2]];
        if self.bounds == everywhere { cell } else { everywhere }
    }

    fn touches(&self, viewer: Viewer<'_>, object: ObjectRef<'_>, visits: &[Visit]) -> bool {
        let Some(position) = object.position() else { return false };
        let point = self.clamped(viewer.world(), position);
        let distance =
            viewer.cull_distances(object).fold(0.0, |most, (_, distance)| distance.max(most));
        visits.iter().filter(|visit| visit.space == object.space()).any(
            |Visit { cell: [low, high], scale, .. }| {
                let reach = distance * scale;
                (0..2).all(|axis| {
                    point[axis] + reach >= low[axis] && point[axis] - reach < high[axis]
                })
            },
        )
    }
}
