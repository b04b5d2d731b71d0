//! The kept copies whose objects have moved since the client last had them in scope.
//!
//! Such a copy stands where its object no longer is. Closeness is measured to the copy, and a view
//! that can see it has it despawned, or the player would walk up to a phantom.

use relevancy_index::{Body, ObjectIndex, OrderedMap, Place, TraitsId, Viewpoint};

use crate::Context;

#[derive(Clone)]
struct Copy {
    /// `None` if the object had no position then.
    place: Option<Place>,
    /// No view's cull distance for the object is greater.
    max_cull_distance: f32,
    // With these three, a scan reads nothing else of most objects.
    radius: f32,
    traits: TraitsId,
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

    /// Notes where a copy stands. Call it again when its object's range may have changed.
    pub(super) fn insert(&mut self, cx: &Context<'_>, root: ObjectIndex, place: Option<Place>) {
        let members = cx.index.connections().with_children(cx.connection);
        let distances =
            members.map(|member| cx.index.cull_distance_for(root, cx.connection, member));
        let max_cull_distance = distances.fold(0.0, f32::max);
        let (radius, traits) = (cx.index.radius(root), cx.index.traits_of(root));
        self.copies.insert(root, Copy { place, max_cull_distance, radius, traits });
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
            let body =
                Body { place, radius: copy.radius, traits: cx.index.store().traits(copy.traits) };
            if !can_see(cx, root, body, copy.max_cull_distance) {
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

/// Whether an object would be in range if it were where its copy is.
#[inline]
fn can_see(cx: &Context<'_>, root: ObjectIndex, copy: Body<'_>, max_cull_distance: f32) -> bool {
    cx.viewpoints.iter().any(|Viewpoint { view, holder, .. }| {
        copy.is_in_range(view, max_cull_distance)
            && copy.is_in_range(view, cx.index.cull_distance_for(root, cx.connection, *holder))
    })
}
