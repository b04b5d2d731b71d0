//! Subobjects and attached objects that must also be within a cull distance of their own.

use relevancy_bitset::ones_where;
use relevancy_index::lanes::{LANES, mask_of};
use relevancy_index::{Flag, ObjectIndex, Outline, Page};

use crate::driver::Viewer;

/// Those of some lanes that are carried, and beyond their own range. The leave margin counts for
/// those that were in scope.
#[inline]
pub(crate) fn too_far(viewer: Viewer<'_>, page: &Page, lanes: u32, were_in_scope: u32) -> u32 {
    if !page.has_traits() {
        return 0;
    }
    let lanes = lanes & page.flagged(Flag::Carried);
    match page.traits().own_range {
        Some(ranges) if lanes != 0 && viewer.world.config.cull => {
            let riding = lanes & page.riding();
            let near = near_their_roots(viewer, page, ranges, were_in_scope) & !riding
                | ones_where(riding, |lane| {
                    is_near_its_carrier(viewer, page.object(lane), were_in_scope >> lane & 1 != 0)
                });
            lanes & !near
        }
        _ => 0,
    }
}

/// A subobject's lane has its root's position, which is right unless that root is attached.
fn near_their_roots(viewer: Viewer<'_>, page: &Page, ranges: [f32; 2], were_in_scope: u32) -> u32 {
    let mut near = 0;
    for view in viewer.views().filter(|view| Some(view.space) == page.space()) {
        near |= viewer.world.instructions.vectorize(
            #[inline(always)]
            || {
                let squares = page.distances_squared(view.position);
                let inner = page.ranges_squared(&[ranges[0]; LANES], 0.0, view.scale);
                let outer = page.ranges_squared(&[ranges[1]; LANES], 0.0, view.scale);
                let within = mask_of(|lane| squares[lane] <= inner[lane])
                    | mask_of(|lane| squares[lane] <= outer[lane]) & were_in_scope;
                if within == 0 {
                    0
                } else {
                    within & page.touching(Outline::of(view), view.position)
                }
            },
        );
    }
    near
}

fn is_near_its_carrier(viewer: Viewer<'_>, object: ObjectIndex, was_in_scope: bool) -> bool {
    let index = &viewer.world.index;
    let Some(place) = index.place(index.last_carrier(object)) else { return false };
    let body = index.body_at(object, place);
    let class = index.class_of(object);
    let margin = if was_in_scope { class.leave_margin } else { 0.0 };
    if index.root(object) != object {
        return viewer.views().any(|view| body.is_in_range(view, class.cull_distance + margin));
    }
    let mut views = viewer.cull_distances(viewer.world.object_at(object));
    views.any(|(view, distance)| body.is_in_range(view, distance + margin))
}
