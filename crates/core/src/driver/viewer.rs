use glam::Vec3;
use relevancy_index::lanes::{LANES, Lanes, mask_of, min};
use relevancy_index::{ConnectionId, ConnectionIndex, Flag, ObjectIndex, PageId, View, Viewpoint};

use super::Batch;
use crate::internal::ViewerInternals;
use crate::rules::Ban;
use crate::{ConnectionRef, GroupRef, ObjectRef, World};

/// So few views are quicker to measure against than to choose from.
const FEW_VIEWS: usize = 8;

/// A connection that gets output, with all the views that serve it.
///
/// A spectator is selected for twice on each tick: as itself, and as its player.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub(crate) world: &'a World,
    pub(crate) connection: ConnectionIndex,
    /// Who gets the output. It differs from `connection` while a spectator looks through a player.
    pub(crate) recipient: ConnectionIndex,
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

    /// Its views, its children's, its groups', and for a replay connection everyone's.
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

    /// As [`views_of`](Self::views_of), in no fixed order, and free to leave out those that are
    /// farther than `radius` from each of the batch's objects. A replay connection has thousands.
    #[inline]
    pub fn views_near(
        self,
        batch: Batch<'_>,
        radius: f32,
    ) -> impl Iterator<Item = &'a View> + use<'a> {
        let space = batch.space();
        let (candidates, area) = if self.chooses_views_for(batch) {
            self.candidates_near(batch.id, batch.mask(), radius)
        } else {
            (self.viewpoints, None)
        };
        candidates.iter().map(|viewpoint| &viewpoint.view).filter(move |view| {
            let is_in = |[low, high]: [[f32; 3]; 2]| {
                Vec3::from(view.position).clamp(low.into(), high.into()) == view.position.into()
            };
            Some(view.space) == space && area.is_none_or(is_in)
        })
    }

    /// Whether it has many views, and the batch was not read from another replicator.
    #[inline(always)]
    fn chooses_views_for(self, batch: Batch<'_>) -> bool {
        self.viewpoints.len() > FEW_VIEWS && std::ptr::eq(batch.world, self.world)
    }

    /// Some views, and a box that holds all of them that are near some lanes of a page. Passing the
    /// batch itself would make every caller copy it.
    #[inline(never)]
    fn candidates_near(
        &self,
        page: PageId,
        lanes: u32,
        radius: f32,
    ) -> (&'a [Viewpoint], Option<[[f32; 3]; 2]>) {
        let batch = Batch::new(self.world, page, lanes);
        let Some((space, [low, high])) = batch.space().zip(batch.bounds()) else {
            return (&[], None);
        };
        // The extra covers the rounding of distances, and those so small that their squares are 0.
        let page = &self.world.index.store()[page];
        let radius = if radius.is_nan() {
            f32::INFINITY
        } else {
            (radius.max(1e-15) + page.max_radius()) * 1.001
        };
        let mut area =
            [low.map(|at| (at - radius).next_down()), high.map(|at| (at + radius).next_up())];
        if let Some(axis) = page.traits().ignored_axis {
            area[0][axis] = f32::NEG_INFINITY;
            area[1][axis] = f32::INFINITY;
        }
        let is_replay = self.world.index.connections()[self.connection].is_replay();
        (
            if is_replay { self.world.all_views.around(space, area) } else { self.viewpoints },
            Some(area),
        )
    }

    /// The squared distance from each lane to the nearest view in its space, or infinity.
    #[inline(always)]
    pub fn distances_squared(self, batch: Batch<'_>) -> Lanes {
        nearest(self.views_of(batch), batch)
    }

    /// What is in scope is usually in range of a view, so the search starts that far out.
    #[inline(never)]
    fn nearest_of_many(&self, page: PageId, lanes: u32) -> Lanes {
        let batch = Batch::new(self.world, page, lanes);
        let range = batch.max_cull_distance();
        let mut squares = [f32::INFINITY; LANES];
        for radius in [range, 4.0 * range, f32::INFINITY] {
            squares = self.world.instructions.vectorize(
                #[inline(always)]
                || nearest(self.views_near(batch, radius), batch),
            );
            if batch.mask() & !mask_of(|lane| squares[lane] < radius * radius) == 0 {
                break;
            }
        }
        squares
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
        self.index_of(object).is_some_and(|object| self.admits(object))
    }

    /// A bound on the scale of its views. It takes constant time for a replay connection.
    #[inline]
    pub(crate) fn max_scale(self) -> f32 {
        if self.viewpoints.len() > FEW_VIEWS
            && self.world.index.connections()[self.connection].is_replay()
        {
            return self.world.all_views.max_scale();
        }
        self.views().fold(0.0, |most, view| view.scale.max(most))
    }

    /// What forbids an object by its own rules.
    #[inline]
    pub(crate) fn ban(self, object: ObjectIndex) -> Option<Ban> {
        if self.recipient == self.connection {
            self.world.ban(object, self.connection)
        } else {
            self.world.ban_for_spectator(object, self.connection, self.recipient)
        }
    }

    /// Whether an object may be in its scope.
    #[inline]
    pub(crate) fn admits(self, object: ObjectIndex) -> bool {
        self.ban(object).is_none() && !self.world.index.is_torn_off_for(object, self.recipient)
    }

    /// Whether an object is in range of any view, with a margin on its cull distance.
    pub(crate) fn has_in_range(self, object: ObjectRef<'_>, margin: f32) -> bool {
        let Some(body) = object.body() else { return false };
        self.cull_distances(object)
            .any(|(view, distance)| body.is_in_range(view, distance + margin))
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

    #[inline(always)]
    fn distances_squared_to_objects(self, batch: Batch<'_>) -> Lanes {
        if self.chooses_views_for(batch) {
            return self.nearest_of_many(batch.id, batch.mask());
        }
        self.distances_squared(batch)
    }

    fn statuses(self) -> impl Iterator<Item = (ConnectionId, GroupRef<'a>, bool)> {
        let world = self.world;
        world.index.connections().with_children(self.connection).flat_map(move |member| {
            world.groups.with_status_for(member).map(move |index| {
                let allowed = world.groups[index].status(member) == Some(true);
                (world.index.connections().id(member), GroupRef { world, index }, allowed)
            })
        })
    }
}

#[inline(always)]
fn nearest<'a>(views: impl Iterator<Item = &'a View>, batch: Batch<'_>) -> Lanes {
    let mut nearest = [f32::INFINITY; LANES];
    for view in views {
        let distances = batch.distances_squared(view.position);
        for lane in 0..LANES {
            nearest[lane] = min(distances[lane], nearest[lane]);
        }
    }
    nearest
}
