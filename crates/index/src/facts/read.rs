//! Reading an object.

use smallvec::SmallVec;

use super::data::Profile;
use crate::{
    Class, ConnectionIndex, Error, Flag, Identity, Index, ObjectData, ObjectId, ObjectIndex,
    Overrides, Page, RouteIndex, Slot, TraitsId, prefetch,
};

impl Index {
    /// The index of a live object.
    #[inline]
    pub fn resolve(&self, id: ObjectId) -> Result<ObjectIndex, Error> {
        self.locate(id).map(|_| ObjectIndex::of(id))
    }

    /// The index of a live root object, which is about to be given `what`.
    pub fn resolve_root(&self, id: ObjectId, what: &'static str) -> Result<ObjectIndex, Error> {
        let object = self.resolve(id)?;
        match self.data(object).parent() {
            Some(_) => Err(Error::Subobject(what)),
            None => Ok(object),
        }
    }

    /// The slot of a live object.
    #[inline]
    pub fn locate(&self, id: ObjectId) -> Result<Slot, Error> {
        match self.slots.get(id) {
            Some(&slot) => Ok(slot),
            None => Err(Error::StaleObject(id)),
        }
    }

    /// The slot of a live object or of its tombstone.
    pub fn locate_even_destroyed(&self, id: ObjectId) -> Option<Slot> {
        let &slot = self.slots.get_any_generation(id)?;
        let page = &self.store[slot.page()];
        (slot.is_in(page.occupied()) && page.id(slot.lane()) == id).then_some(slot)
    }

    /// The number of live objects.
    pub fn live_objects(&self) -> usize {
        self.slots.live()
    }

    /// The handle of every live object.
    pub fn object_ids(&self) -> impl Iterator<Item = ObjectId> {
        self.slots.iter().map(|(id, _)| id)
    }

    /// An object's slot.
    #[inline]
    pub fn slot(&self, object: ObjectIndex) -> Slot {
        self.slots[object]
    }

    #[inline]
    fn page_and_lane(&self, object: ObjectIndex) -> (&Page, usize) {
        let slot = self.slot(object);
        (&self.store[slot.page()], slot.lane())
    }

    /// An object's handle and key.
    #[inline]
    pub fn identity(&self, object: ObjectIndex) -> Identity {
        let (page, lane) = self.page_and_lane(object);
        page.identity(lane)
    }

    /// An object's handle.
    #[inline]
    pub fn id(&self, object: ObjectIndex) -> ObjectId {
        self.identity(object).id
    }

    /// An object's position, or its root's as of the last tick.
    pub fn position(&self, object: ObjectIndex) -> Option<[f32; 3]> {
        let (page, lane) = self.page_and_lane(object);
        page.position(lane)
    }

    /// An object's cull distance.
    pub fn cull_distance(&self, object: ObjectIndex) -> f32 {
        let (page, lane) = self.page_and_lane(object);
        page.cull_distances()[lane]
    }

    /// The cull distance that the game set on this object itself.
    pub fn own_cull_distance(&self, object: ObjectIndex) -> Option<f32> {
        self.own_cull_distances.contains(object.get()).then(|| self.cull_distance(object))
    }

    /// An object's radius.
    pub fn radius(&self, object: ObjectIndex) -> f32 {
        let (page, lane) = self.page_and_lane(object);
        page.radii()[lane]
    }

    /// The traits of an object's class.
    #[inline]
    pub fn traits_of(&self, object: ObjectIndex) -> TraitsId {
        let (page, lane) = self.page_and_lane(object);
        self.traits[usize::from(page.classes()[lane])]
    }

    /// Whether an object's class gives it tier 0, whatever brings it into scope.
    pub fn is_always_finest(&self, object: ObjectIndex) -> bool {
        self.class_of(object).is_always_finest()
    }

    /// Whether an object is a tombstone, or is to become one when the tick ends.
    #[inline]
    pub fn has_ended(&self, object: ObjectIndex) -> bool {
        let (page, lane) = self.page_and_lane(object);
        page.ended() >> lane & 1 != 0
    }

    /// An object's priority.
    pub fn priority(&self, object: ObjectIndex) -> f32 {
        let (page, lane) = self.page_and_lane(object);
        page.priorities()[lane]
    }

    /// An object's period, where no connection overrides it.
    pub fn period(&self, object: ObjectIndex) -> u32 {
        let (page, lane) = self.page_and_lane(object);
        page.periods()[lane]
    }

    /// The ticks for which an object lingers.
    pub fn linger(&self, object: ObjectIndex) -> u32 {
        self.data(object).own_linger().unwrap_or(self.profile(object).linger)
    }

    /// The linger of the object in a lane. Most have their class's, which saves a cache miss.
    #[inline]
    pub fn linger_in(&self, page: &Page, lane: usize) -> u32 {
        if page.flagged(Flag::OwnLinger) >> lane & 1 == 0 {
            self.class_in(page, lane).linger
        } else {
            self.linger(page.object(lane))
        }
    }

    pub(super) fn profile(&self, object: ObjectIndex) -> Profile {
        self.profiles.get(self.meta[object].profile)
    }

    /// The route that the driver gave an object. Its page has the same after the next tick.
    #[inline]
    pub fn route(&self, object: ObjectIndex) -> RouteIndex {
        self.meta[object].route
    }

    /// An object's number in the order of spawning.
    #[inline]
    pub fn serial(&self, object: ObjectIndex) -> u32 {
        self.meta[object].serial
    }

    /// An object's class.
    #[inline]
    pub fn class_of(&self, object: ObjectIndex) -> &Class {
        let (page, lane) = self.page_and_lane(object);
        self.class_in(page, lane)
    }

    /// The class of the object in a lane.
    #[inline]
    pub fn class_in(&self, page: &Page, lane: usize) -> &Class {
        &self.classes[usize::from(page.classes()[lane])]
    }

    /// Whether an object has a flag.
    #[inline]
    pub fn has(&self, object: ObjectIndex, flag: Flag) -> bool {
        self.store.has(self.slot(object), flag)
    }

    /// Prefetches the memory that an object's rules are in.
    #[inline]
    pub fn prefetch_rules(&self, object: ObjectIndex) {
        prefetch(&self.slots[object]);
        prefetch(self.data(object));
    }

    /// An object's cold data.
    #[inline]
    pub fn data(&self, object: ObjectIndex) -> &ObjectData {
        &self.data[object]
    }

    /// An object's root, which may be itself.
    #[inline]
    pub fn root(&self, object: ObjectIndex) -> ObjectIndex {
        self.data(object).ancestry().map_or(object, |ancestry| ancestry.root)
    }

    /// An object, then its parents up to the root.
    pub fn with_parents(&self, object: ObjectIndex) -> impl Iterator<Item = ObjectIndex> {
        std::iter::successors(Some(object), |&object| self.data(object).parent())
    }

    /// An object and all its subobjects, tombstones included, each after its parent.
    pub fn with_subobjects(&self, object: ObjectIndex) -> SmallVec<[ObjectIndex; 16]> {
        let mut members = SmallVec::from_slice(&[object]);
        let mut visited = 0;
        while let Some(&member) = members.get(visited) {
            members.extend(self.subobjects(member));
            visited += 1;
        }
        members
    }

    /// Whether a connection, or one of its children, owns an object.
    #[inline]
    pub fn is_owned_by(&self, object: ObjectIndex, connection: ConnectionIndex) -> bool {
        self.data(object).owner().is_some_and(|owner| {
            owner == connection || self.connections[owner].parent() == Some(connection)
        })
    }

    /// The overrides of an object's root for a connection.
    #[inline]
    pub fn root_overrides(
        &self,
        object: ObjectIndex,
        connection: ConnectionIndex,
    ) -> Option<&Overrides> {
        self.data(self.root(object)).overrides_for(connection)
    }

    /// Whether an object is dormant for a connection.
    pub fn is_dormant_for(&self, object: ObjectIndex, connection: ConnectionIndex) -> bool {
        let own = self.root_overrides(object, connection).and_then(|overrides| overrides.dormant);
        own.unwrap_or(self.has(object, Flag::Dormant))
    }

    /// Whether an object's root was torn off for a connection.
    pub fn is_torn_off_for(&self, object: ObjectIndex, connection: ConnectionIndex) -> bool {
        self.root_overrides(object, connection).is_some_and(|overrides| overrides.torn_off)
    }

    /// Whether a connection keeps its copy of a root object that is out of its scope.
    pub fn is_kept_by(&self, root: ObjectIndex, connection: ConnectionIndex) -> bool {
        self.class_of(root).is_kept(self.is_dormant_for(root, connection))
    }

    /// An object's period for a connection.
    pub fn period_for(&self, object: ObjectIndex, connection: ConnectionIndex) -> u32 {
        let overrides = self.data(object).overrides_for(connection);
        overrides.and_then(|overrides| overrides.period).unwrap_or(self.period(object))
    }

    /// A root object's cull distance for a view of `holder` that serves `connection`.
    pub fn cull_distance_for(
        &self,
        object: ObjectIndex,
        connection: ConnectionIndex,
        holder: ConnectionIndex,
    ) -> f32 {
        let set_for = |connection| self.data(object).overrides_for(connection)?.cull_distance;
        let is_child = self.connections[holder].parent() == Some(connection);
        let for_child = if is_child { set_for(holder) } else { None };
        for_child.or_else(|| set_for(connection)).unwrap_or_else(|| self.cull_distance(object))
    }
}
