//! The kept copies whose objects have moved since the client last had them in scope.
//!
//! Such a copy stands where its object no longer is. Closeness is measured to the copy, and a view
//! that can see it has it despawned, or the player would walk up to a phantom.

use relevancy_index::{ObjectIndex, OrderedMap, Place};

use crate::Context;

#[derive(Clone)]
struct Copy {
    /// `None` if the object had no position then.
    place: Option<Place>,
    /// No view's cull distance for the object is greater. With it, a scan reads nothing else.
    max_cull_distance: f32,
}

/// By root object. A copy is here exactly while its lane is in `Masks::left_behind`.
#[derive(Clone, Default)]
pub(super) struct LeftBehind {
    copies: OrderedMap<ObjectIndex, Copy>,
    /// Whether a scan may find something even if no view has changed.
    needs_scan: bool,
}

impl LeftBehind {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.copies.len()
    }

    pub(super) fn contains(&self, root: ObjectIndex) -> bool {
        self.copies.contains_key(&root)
    }

    /// Notes where a copy stands. Call it again when its object's cull distance may have changed.
    pub(super) fn insert(&mut self, cx: &Context<'_>, root: ObjectIndex, place: Option<Place>) {
        let members = cx.index.connections().with_children(cx.connection);
        let distances =
            members.map(|member| cx.index.cull_distance_for(root, cx.connection, member));
        let max_cull_distance = distances.fold(0.0, f32::max);
        self.copies.insert(root, Copy { place, max_cull_distance });
        self.needs_scan = true;
    }

    pub(super) fn remove(&mut self, root: ObjectIndex) {
        self.copies.swap_remove(&root);
    }

    /// Where the client has its copy of a root object, which is the object's own place unless it
    /// was left behind.
    pub(super) fn place_of_copy(&self, cx: &Context<'_>, root: ObjectIndex) -> Option<Place> {
        match self.copies.get(&root) {
            Some(copy) => copy.place,
            None => cx.index.place(root),
        }
    }

    /// The copies that a view can see, and whose objects are elsewhere.
    pub(super) fn phantoms(&mut self, cx: &Context<'_>, views_changed: bool) -> Vec<ObjectIndex> {
        let mut phantoms = Vec::new();
        if !std::mem::take(&mut self.needs_scan) && !views_changed {
            return phantoms;
        }
        for (&root, copy) in &self.copies {
            let Some(place) = copy.place else { continue };
            if !can_see(cx, root, place, copy.max_cull_distance) {
                continue;
            }
            if cx.index.place(root) == Some(place) {
                // The object has come back to the very spot, and may leave it on any tick.
                self.needs_scan = true;
            } else {
                phantoms.push(root);
            }
        }
        phantoms
    }
}

/// Whether an object would be in range if it were at a place.
#[inline]
fn can_see(cx: &Context<'_>, root: ObjectIndex, place: Place, max_cull_distance: f32) -> bool {
    cx.viewpoints.iter().any(|viewpoint| {
        let view = &viewpoint.view;
        let is_within = |cull_distance: f32| {
            let range = cull_distance * view.scale;
            view.distance_squared(place.position) <= range * range
        };
        view.space == place.space
            && is_within(max_cull_distance)
            && is_within(cx.index.cull_distance_for(root, cx.connection, viewpoint.holder))
    })
}
