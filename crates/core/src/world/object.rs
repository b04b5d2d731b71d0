use std::fmt;

use relevancy_index::lanes::distance_squared;
use relevancy_index::{
    Audience, Body, Class, ClassId, ConnectionId, Flag, GroupId, ObjectData, ObjectId, ObjectIndex,
    Order, Overrides, Page, Slot, View,
};

use super::World;
use crate::internal::ObjectInternals;

/// An object, for reading.
#[derive(Clone, Copy)]
pub struct ObjectRef<'a> {
    pub(crate) world: &'a World,
    pub(crate) slot: Slot,
    page: &'a Page,
}

impl<'a> ObjectRef<'a> {
    #[inline]
    pub(crate) fn new(world: &'a World, slot: Slot) -> Self {
        Self { world, slot, page: &world.index.store()[slot.page()] }
    }

    #[inline]
    pub(crate) fn index(self) -> ObjectIndex {
        self.page.object(self.slot.lane())
    }

    fn data(self) -> &'a ObjectData {
        self.world.index.data(self.index())
    }

    fn root_data(self) -> &'a ObjectData {
        self.world.index.data(self.world.index.root(self.index()))
    }

    fn overrides(self, data: &'a ObjectData, connection: ConnectionId) -> Option<&'a Overrides> {
        data.overrides_for(self.world.index.connections().resolve(connection).ok()?)
    }

    /// Its handle.
    #[inline]
    pub fn id(self) -> ObjectId {
        self.page.id(self.slot.lane())
    }

    /// The game's key for it.
    #[inline]
    pub fn key(self) -> u64 {
        self.page.identity(self.slot.lane()).key
    }

    /// Its lane in a batch, below 32.
    #[inline]
    pub fn lane(self) -> usize {
        self.slot.lane()
    }

    /// The handle of its class.
    #[inline]
    pub fn class_id(self) -> ClassId {
        self.world.index.class_id(self.page.classes()[self.slot.lane()])
    }

    /// Its class.
    #[inline]
    pub fn class(self) -> &'a Class {
        &self.world.index.classes()[self.class_id().index()]
    }

    /// Its position, or its root's.
    #[inline]
    pub fn position(self) -> Option<[f32; 3]> {
        // A subobject's own lane follows its root only on the next tick.
        if self.slot.is_in(self.page.flagged(Flag::Carried)) {
            self.world.index.position(self.world.index.root(self.index()))
        } else {
            self.page.position(self.slot.lane())
        }
    }

    /// Its space.
    pub fn space(self) -> u32 {
        self.data().space()
    }

    /// Its owner, or its root's.
    pub fn owner(self) -> Option<ConnectionId> {
        self.data().owner().map(|owner| self.world.index.connections().id(owner))
    }

    /// Whether its owner has authority over it.
    pub fn role_swap(self) -> bool {
        self.root_data().role_swap()
    }

    /// Its parent, if it is a subobject.
    pub fn parent(self) -> Option<ObjectId> {
        self.world.live_ids(self.data().parent().into_iter()).next()
    }

    /// The subobjects just below it.
    pub fn subobjects(self) -> impl Iterator<Item = ObjectId> + 'a {
        self.world.live_ids(self.world.index.subobjects(self.index()))
    }

    /// The object that it is attached to.
    pub fn attached_to(self) -> Option<ObjectId> {
        self.world.live_ids(self.data().carrier().into_iter()).next()
    }

    /// The objects that it depends on.
    pub fn dependencies(self) -> impl Iterator<Item = (ObjectId, Order)> + 'a {
        let index = &self.world.index;
        index.dependencies(self.index()).map(|(other, order)| (index.id(other), order))
    }

    /// The objects that depend on it.
    pub fn dependents(self) -> impl Iterator<Item = ObjectId> + 'a {
        self.world
            .live_ids(self.world.index.dependents(self.index()).map(|(dependent, _)| dependent))
    }

    /// Its audience.
    pub fn audience(self) -> Audience {
        let mut audience = self.data().audience().clone();
        if let Audience::Only(set) | Audience::Except(set) = &mut audience {
            set.retain(|&connection| self.world.index.connections().resolve(connection).is_ok());
        }
        audience
    }

    /// The groups that it is in.
    pub fn groups(self) -> impl Iterator<Item = GroupId> + 'a {
        self.world.groups.of(self.index()).iter().map(|&group| self.world.groups.id(group))
    }

    /// Its cull distance: its own, or else its class's or its profile's.
    #[inline]
    pub fn cull_distance(self) -> f32 {
        self.page.cull_distances()[self.slot.lane()]
    }

    /// The cull distance that was set on this very object.
    pub fn own_cull_distance(self) -> Option<f32> {
        self.world.index.own_cull_distance(self.index())
    }

    /// The cull distance that was set on it for one connection.
    pub fn cull_distance_for(self, connection: ConnectionId) -> Option<f32> {
        self.overrides(self.data(), connection)?.cull_distance
    }

    /// Its radius: its own, or else its class's.
    #[inline]
    pub fn radius(self) -> f32 {
        self.page.radii()[self.slot.lane()]
    }

    /// The distance from a point to its surface, over the ground if its class ignores height. It is
    /// `None` if it has no position.
    #[inline]
    pub fn distance_from(self, point: [f32; 3]) -> Option<f32> {
        let position = self.position()?;
        if self.page.has_usual_range() {
            return Some(distance_squared(position, point).sqrt());
        }
        Some(self.body()?.distance(point))
    }

    /// Whether a view has it in range by the usual rule, if it has this cull distance. That allows
    /// for spaces, its radius, its class, and the view's scale and shape.
    pub fn is_in_range(self, view: &View, cull_distance: f32) -> bool {
        self.body().is_some_and(|body| body.is_in_range(view, cull_distance))
    }

    pub(crate) fn body(self) -> Option<Body<'a>> {
        self.world.index.body(self.index())
    }

    /// The ticks for which it lingers: its own, or else its profile's or its class's.
    pub fn linger(self) -> u32 {
        self.world.index.linger(self.index())
    }

    /// Its priority.
    #[inline]
    pub fn priority(self) -> f32 {
        self.page.priorities()[self.slot.lane()]
    }

    /// Its period.
    pub fn period(self) -> u32 {
        self.page.periods()[self.slot.lane()]
    }

    /// The period that was set on it for one connection.
    pub fn period_for(self, connection: ConnectionId) -> Option<u32> {
        self.overrides(self.data(), connection)?.period
    }

    /// Whether it is dormant. A connection's own setting is in [`is_dormant_for`](Self::is_dormant_for).
    pub fn is_dormant(self) -> bool {
        self.slot.is_in(self.page.flagged(Flag::Dormant))
    }

    /// Whether it is dormant for one connection.
    pub fn is_dormant_for(self, connection: ConnectionId) -> bool {
        let overrides = self.overrides(self.root_data(), connection);
        overrides.and_then(|overrides| overrides.dormant).unwrap_or(self.is_dormant())
    }

    /// Whether it was torn off for one connection.
    pub fn is_torn_off_for(self, connection: ConnectionId) -> bool {
        self.overrides(self.root_data(), connection).is_some_and(|own| own.torn_off)
    }

    /// Whether clients have it from the level.
    pub fn is_preplaced(self) -> bool {
        self.slot.is_in(self.page.flagged(Flag::Preplaced))
    }
}

#[doc(hidden)]
impl ObjectInternals for ObjectRef<'_> {
    fn cull_overrides(self) -> impl Iterator<Item = f32> {
        let overrides = self.data().overrides().filter_map(|(_, own)| own.cull_distance);
        self.own_cull_distance().into_iter().chain(overrides)
    }

    fn touches_shape(self, view: &View) -> bool {
        self.body().is_some_and(|body| body.touches_shape(view))
    }
}

impl fmt::Debug for ObjectRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of class {:?}", self.id(), self.class().name)
    }
}
