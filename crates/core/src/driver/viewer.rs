use relevancy_index::lanes::{LANES, Lanes, min};
use relevancy_index::{ConnectionId, ConnectionIndex, Flag, ObjectIndex, View, Viewpoint};

use super::Batch;
use crate::internal::ViewerInternals;
use crate::{ConnectionRef, ObjectRef, World};

/// A connection that gets output, with all the views that serve it.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub(crate) world: &'a World,
    pub(crate) connection: ConnectionIndex,
    pub(crate) viewpoints: &'a [Viewpoint],
}

impl<'a> Viewer<'a> {
    /// The world.
    #[inline]
    pub fn world(self) -> &'a World {
        self.world
    }

    /// The connection.
    #[inline]
    pub fn connection(self) -> ConnectionRef<'a> {
        ConnectionRef { world: self.world, index: self.connection }
    }

    /// The connection and its split-screen children.
    pub fn family(self) -> impl Iterator<Item = ConnectionId> + Clone + 'a {
        let all = self.world.index.connections();
        all.with_children(self.connection).map(|member| all.id(member))
    }

    /// Its views, its children's, and for a replay connection everyone's.
    #[inline]
    pub fn views(self) -> impl Iterator<Item = &'a View> + Clone {
        self.viewpoints.iter().map(|viewpoint| &viewpoint.view)
    }

    /// Those of its views that are in a batch's space.
    #[inline]
    pub fn views_of(self, batch: Batch<'_>) -> impl Iterator<Item = &'a View> + use<'a> {
        let space = batch.space();
        self.views().filter(move |view| Some(view.space) == space)
    }

    /// The squared distance from each lane to the nearest view in its space, or infinity.
    #[inline(always)]
    pub fn distances_squared(self, batch: Batch<'_>) -> Lanes {
        let mut nearest = [f32::INFINITY; LANES];
        for view in self.views_of(batch) {
            let distances = batch.distances_squared(view.position);
            for lane in 0..LANES {
                nearest[lane] = min(distances[lane], nearest[lane]);
            }
        }
        nearest
    }

    /// Each view, with an object's cull distance for it before the view's scale.
    pub fn cull_distances(
        self,
        object: ObjectRef<'_>,
    ) -> impl Iterator<Item = (&'a View, f32)> + use<'a> {
        let index = &self.world.index;
        self.index_of(object).into_iter().flat_map(move |object| {
            let distance = move |viewpoint: &Viewpoint| {
                index.cull_distance_for(object, self.connection, viewpoint.holder)
            };
            self.viewpoints.iter().map(move |viewpoint| (&viewpoint.view, distance(viewpoint)))
        })
    }

    /// Whether it, or one of its children, owns an object.
    pub fn owns(self, object: ObjectRef<'_>) -> bool {
        self.index_of(object)
            .is_some_and(|object| self.world.index.is_owned_by(object, self.connection))
    }

    /// The objects of a batch that it, or one of its children, owns.
    #[inline]
    pub fn owned<'b>(self, batch: Batch<'b>) -> Batch<'b> {
        batch.flagged(Flag::Owned).filter(|object| self.owns(object))
    }

    /// Whether an object's own owner, audience and groups allow it.
    pub fn is_allowed(self, object: ObjectRef<'_>) -> bool {
        self.index_of(object).is_some_and(|object| self.world.admits(object, self.connection))
    }

    /// An object's index, unless it was read from another replicator.
    #[inline]
    fn index_of(self, object: ObjectRef<'_>) -> Option<ObjectIndex> {
        std::ptr::eq(object.world, self.world).then(|| object.index())
    }
}

#[doc(hidden)]
impl<'a> ViewerInternals<'a> for Viewer<'a> {
    fn exceptions(self) -> impl Iterator<Item = ObjectRef<'a>> {
        let all = self.world.index.connections();
        let objects =
            all.with_children(self.connection).flat_map(|member| all[member].overridden());
        objects.map(|object| self.world.object_at(object))
    }
}
