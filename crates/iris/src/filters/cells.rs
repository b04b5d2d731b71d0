//! The grid filter's `Cells` mode, which has no distance test.
//!
//! An object is selected if the square that its cull distance spans on the ground touches a cell
//! that one of the connection's views is in, or has just been in. A view with a shape has no cell, and
//! selects exactly what it has in range.

use glam::Vec2;
use relevancy_core::driver::lanes::{mask_of, max, min};
use relevancy_core::driver::{Area, Batch, Selection, Viewer};
use relevancy_core::internal::{BatchInternals, Neighbourhood, SelectionInternals};
use relevancy_core::{ObjectRef, View, World};

use super::GridSettings;

/// A box on the ground.
#[derive(Clone, Copy, PartialEq)]
struct Rect {
    min: Vec2,
    max: Vec2,
}

impl Rect {
    const EVERYWHERE: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    fn corners(self) -> [[f32; 2]; 2] {
        [self.min.into(), self.max.into()]
    }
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
    /// The view, if it has a shape. The cell then only says where to search.
    shaped: Option<View>,
}

/// What is kept for one connection.
#[derive(Default)]
struct Viewed {
    cells: Vec<ViewCell>,
    /// The pages near those cells. It is cleared whenever one of them comes or goes.
    nearby: Neighbourhood,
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
        selection.with_state(|Viewed { cells, nearby }: &mut Viewed, selection| {
            if self.update_view_cells(viewer, cells) {
                nearby.clear();
            }
            let areas =
                cells.iter().map(|cell| Area::new(cell.space, cell.rect.corners(), cell.scale));
            selection.retain_near_again(nearby, areas, self.bounds.corners(), |batch| {
                self.touching(viewer, batch, cells)
            });
        });
    }

    /// Adds each view's cell, and drops those that have expired or whose space has no view left.
    /// Returns whether any has come or gone.
    fn update_view_cells(&self, viewer: Viewer<'_>, cells: &mut Vec<ViewCell>) -> bool {
        let now = viewer.world().tick();
        let count_before = cells.len();
        for view in viewer.views() {
            let coordinates =
                (self.ground_point(viewer.world(), view.position) / self.size).floor();
            let rect = Rect { min: coordinates * self.size, max: (coordinates + 1.0) * self.size };
            let shaped = view.shape.map(|_| *view);
            let is_same = |cell: &&mut ViewCell| {
                cell.space == view.space
                    && cell.rect == rect
                    && cell.scale == view.scale
                    && cell.shaped == shaped
            };
            match cells.iter_mut().find(is_same) {
                Some(cell) => cell.last_tick = now,
                None => cells.push(ViewCell {
                    space: view.space,
                    rect,
                    scale: view.scale,
                    last_tick: now,
                    shaped,
                }),
            }
        }
        let count_with_new = cells.len();
        cells.retain(|cell| {
            let ticks = if cell.shaped.is_some() { 0 } else { self.view_cell_ticks };
            cell.last_tick + ticks >= now && viewer.views().any(|view| view.space == cell.space)
        });
        count_with_new != count_before || count_with_new != cells.len()
    }

    /// A position on the ground, clamped to the bounds.
    fn ground_point(&self, world: &World, position: [f32; 3]) -> Vec2 {
        Vec2::from(world.ground(position)).max(self.bounds.min).min(self.bounds.max)
    }

    /// The lanes of a batch that touch any of some cells. It is [`touches_any`](Self::touches_any)
    /// as vector code, for the objects whose cull distance is the same for everyone.
    #[inline]
    fn touching(&self, viewer: Viewer<'_>, batch: Batch<'_>, cells: &[ViewCell]) -> u32 {
        let [u, v] = batch.ground();
        let distances = batch.cull_distances();
        let radii = batch.radii();
        let bounds = self.bounds;
        let mut lanes = 0;
        for &ViewCell { rect, scale, ref shaped, .. } in
            cells.iter().filter(|cell| Some(cell.space) == batch.space())
        {
            if let Some(view) = shaped {
                lanes |=
                    batch.filter(|object| object.is_in_range(view, object.cull_distance())).mask();
                continue;
            }
            let scale = batch.scale(scale);
            lanes |= viewer.world().instruction_set().vectorize(
                #[inline(always)]
                || {
                    mask_of(|lane| {
                        let x = min(max(u[lane], bounds.min.x), bounds.max.x);
                        let y = min(max(v[lane], bounds.min.y), bounds.max.y);
                        let range = distances[lane] * scale + radii[lane];
                        (x + range >= rect.min.x)
                            & (x - range < rect.max.x)
                            & (y + range >= rect.min.y)
                            & (y - range < rect.max.y)
                    })
                },
            );
        }
        let overridden = batch.overridden();
        lanes & !overridden.mask()
            | overridden.filter(|object| self.touches_any(viewer, object, cells)).mask()
    }

    fn touches_any(&self, viewer: Viewer<'_>, object: ObjectRef<'_>, cells: &[ViewCell]) -> bool {
        let Some(position) = object.position() else { return false };
        let point = self.ground_point(viewer.world(), position);
        // A cell does not remember whose view it came from, so the longest distance counts.
        let cull_distance =
            viewer.cull_distances(object).fold(0.0, |longest, (_, distance)| distance.max(longest));
        cells.iter().filter(|cell| cell.space == object.space()).any(|cell| {
            if let Some(view) = &cell.shaped {
                return object.is_in_range(view, cull_distance);
            }
            let scale = if object.class().ignore_view_scale { 1.0 } else { cell.scale };
            let range = cull_distance * scale + object.radius();
            (point + range).cmpge(cell.rect.min).all() && (point - range).cmplt(cell.rect.max).all()
        })
    }
}
