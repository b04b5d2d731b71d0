//! The grid filter's `Cells` mode, which has no distance test.
//!
//! An object is selected if the square that its cull distance spans on the ground touches a cell
//! that one of the connection's views is in, or has just been in.

use glam::Vec2;
use relevancy_core::driver::{Area, Selection, Viewer};
use relevancy_core::{ObjectRef, World};

use super::GridSettings;

/// A box on the ground.
#[derive(Clone, Copy, PartialEq)]
struct Rect {
    min: Vec2,
    max: Vec2,
}

impl Rect {
    const EVERYWHERE: Self = Self { min: Vec2::MIN, max: Vec2::MAX };
}

pub(super) struct Cells {
    size: Vec2,
    /// The ticks for which a cell counts after a view has left it.
    view_cell_ticks: u64,
    bounds: Rect,
}

/// A cell that a view is in, or has just been in.
struct ViewCell {
    space: u32,
    rect: Rect,
    /// The view's factor on cull distances.
    scale: f32,
    last_tick: u64,
}

impl Cells {
    pub(super) fn new(settings: &GridSettings, default_size: f32) -> Self {
        let bounds = match settings.bounds {
            Some([min, max]) => Rect { min: min.into(), max: max.into() },
            None => Rect::EVERYWHERE,
        };
        Self {
            size: settings.cell_size.map_or(Vec2::splat(default_size), Vec2::from),
            view_cell_ticks: settings.view_cell_ticks.into(),
            bounds,
        }
    }

    pub(super) fn select(&self, selection: &mut Selection<'_>) {
        let viewer = selection.viewer();
        selection.with_state(|cells: &mut Vec<ViewCell>, selection| {
            self.update_view_cells(viewer, cells);
            let areas = cells.iter().map(|cell| self.search_area(cell));
            selection.retain_near(areas, |batch| {
                batch.filter(|object| self.touches_any(viewer, object, cells)).mask()
            });
        });
    }

    /// Drops the cells that have expired or whose space has no view left, and adds each view's.
    fn update_view_cells(&self, viewer: Viewer<'_>, cells: &mut Vec<ViewCell>) {
        let now = viewer.world().tick();
        cells.retain(|cell| {
            cell.last_tick + self.view_cell_ticks >= now
                && viewer.views().any(|view| view.space == cell.space)
        });
        for view in viewer.views() {
            let coordinates =
                (self.ground_point(viewer.world(), view.position) / self.size).floor();
            let rect = Rect { min: coordinates * self.size, max: (coordinates + 1.0) * self.size };
            // A view that stays in its cell renews that entry, so that the list stays short.
            cells.retain(|cell| {
                cell.space != view.space || cell.rect != rect || cell.scale != view.scale
            });
            cells.push(ViewCell { space: view.space, rect, scale: view.scale, last_tick: now });
        }
    }

    /// A position on the ground, clamped to the bounds.
    fn ground_point(&self, world: &World, position: [f32; 3]) -> Vec2 {
        Vec2::from(world.ground(position)).max(self.bounds.min).min(self.bounds.max)
    }

    fn search_area(&self, cell: &ViewCell) -> Area {
        // The search goes by true positions. With bounds, an object at any distance outside them
        // counts as on their edge, so no part of the space can be left out.
        let rect = if self.bounds == Rect::EVERYWHERE { cell.rect } else { Rect::EVERYWHERE };
        Area::new(cell.space, [rect.min.into(), rect.max.into()], cell.scale)
    }

    fn touches_any(&self, viewer: Viewer<'_>, object: ObjectRef<'_>, cells: &[ViewCell]) -> bool {
        let Some(position) = object.position() else { return false };
        let point = self.ground_point(viewer.world(), position);
        // A cell does not remember whose view it came from, so the longest distance counts.
        let cull_distance =
            viewer.cull_distances(object).fold(0.0, |longest, (_, distance)| distance.max(longest));
        cells.iter().filter(|cell| cell.space == object.space()).any(|cell| {
            let range = cull_distance * cell.scale;
            (point + range).cmpge(cell.rect.min).all() && (point - range).cmplt(cell.rect.max).all()
        })
    }
}
