//! What is known of an object beyond its page, and how to read it.

use smallvec::SmallVec;

use crate::links::Links;
use crate::{
    Class, ConnectionId, Error, Flag, Index, ObjectId, OrderedMap, Page, RouteIndex, Slot, Tag,
};

/// The connections that are allowed to know about an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// All of them.
    #[default]
    Everyone,
    /// These alone.
    Only(Vec<ConnectionId>),
    /// All but these.
    Except(Vec<ConnectionId>),
    /// Whichever owns the object at the time.
    Owner,
}

/// An object's settings for one connection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Personal {
    /// Replaces the cull distance.
    pub cull_distance: Option<f32>,
    /// Replaces the period.
    pub period: Option<u32>,
    /// Replaces the dormancy.
    pub dormant: Option<bool>,
    /// The last tick before which it was awake for a moment.
    pub stirred_for: u64,
    /// Whether it was torn off for this connection.
    pub torn: bool,
}

/// What few objects have.
#[derive(Default)]
pub(crate) struct Extras {
    pub(crate) ancestry: Option<Ancestry>,
    pub(crate) carrier: Option<u32>,
    pub(crate) died_alone: bool,
    pub(crate) role_swap: bool,
    pub(crate) audience: Audience,
    pub(crate) links: Option<Box<Links>>,
    pub(crate) personal: Option<Box<OrderedMap<u32, Personal>>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Ancestry {
    pub(crate) parent: u32,
    pub(crate) root: u32,
    pub(crate) depth: u32,
}

pub(crate) const NOBODY: u32 = u32::MAX;

/// How an object was filed.
#[derive(Clone, Copy, Default)]
pub struct Filing {
    /// Its place in the order of spawning, which breaks ties alike under every driver.
    pub serial: u32,
    /// The route that the driver gave it. Its page has the same after the next tick.
    pub route: RouteIndex,
    /// The place, among the index's profiles, of its default cull distance and its linger.
    pub(crate) profile: u16,
}

/// What no hot loop reads of an object. Scenery has the defaults, and they take no memory.
pub struct ObjectData {
    /// Its space.
    pub space: u32,
    pub(crate) owner: u32,
    pub(crate) extras: Option<Box<Extras>>,
}

impl Default for ObjectData {
    fn default() -> Self {
        Self { space: 0, owner: NOBODY, extras: None }
    }
}

impl ObjectData {
    pub(crate) fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    #[inline]
    fn ancestry(&self) -> Option<Ancestry> {
        self.extras.as_ref()?.ancestry
    }

    /// The connection that owns it, or its root.
    #[inline]
    pub fn owner(&self) -> Option<u32> {
        (self.owner != NOBODY).then_some(self.owner)
    }

    /// Its parent, if it is a subobject.
    #[inline]
    pub fn parent(&self) -> Option<u32> {
        self.ancestry().map(|ancestry| ancestry.parent)
    }

    /// The number of parents above it.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.ancestry().map_or(0, |ancestry| ancestry.depth)
    }

    /// The object that it is attached to.
    #[inline]
    pub fn carrier(&self) -> Option<u32> {
        self.extras.as_ref()?.carrier
    }

    /// Its audience. A set is sorted, and may hold connections that have gone.
    #[inline]
    pub fn audience(&self) -> &Audience {
        self.extras.as_ref().map_or(&Audience::Everyone, |extras| &extras.audience)
    }

    /// Whether it is a subobject that was destroyed while its root lived.
    pub fn died_alone(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.died_alone)
    }

    /// Whether its owner has authority over it.
    pub fn role_swap(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| extras.role_swap)
    }

    /// Its settings for one connection.
    #[inline]
    pub fn personal(&self, connection: u32) -> Option<&Personal> {
        self.extras.as_ref()?.personal.as_ref()?.get(&connection)
    }

    /// Its settings for each connection that has some.
    pub fn personals(&self) -> impl Iterator<Item = (u32, &Personal)> {
        let all = self.extras.iter().flat_map(|extras| extras.personal.as_deref()).flatten();
        all.map(|(&connection, personal)| (connection, personal))
    }
}

impl Index {
    /// The index of a live object.
    #[inline]
    pub fn resolve(&self, id: ObjectId) -> Result<u32, Error> {
        self.locate(id).map(|_| id.index() as u32)
    }

    /// The slot of a live object.
    #[inline]
    pub fn locate(&self, id: ObjectId) -> Result<Slot, Error> {
        match self.homes.get(id) {
            Some(&slot) => Ok(slot),
            None => Err(Error::StaleObject(id)),
        }
    }

    /// The slot of a live object or of its ghost.
    pub fn locate_even_dead(&self, id: ObjectId) -> Option<Slot> {
        let &slot = self.homes.last_at(id.index())?;
        let page = &self.store[slot.page()];
        (page.occupied & slot.bit() != 0 && page.tag(slot.lane()).id == id).then_some(slot)
    }

    /// The index of a live root object, which is about to be given `what`.
    pub fn resolve_root(&self, id: ObjectId, what: &'static str) -> Result<u32, Error> {
        let object = self.resolve(id)?;
        self.data(object).parent().map_or(Ok(object), |_| Err(Error::Subobject(what)))
    }

    /// The number of live objects.
    pub fn live_objects(&self) -> usize {
        self.homes.live()
    }

    /// The handle of every live object.
    pub fn object_ids(&self) -> impl Iterator<Item = ObjectId> {
        self.homes.iter().map(|(id, _)| id)
    }

    /// An object's slot.
    #[inline]
    pub fn slot(&self, object: u32) -> Slot {
        self.homes[object]
    }

    /// An object's page and lane.
    #[inline]
    pub fn home(&self, object: u32) -> (&Page, usize) {
        let slot = self.slot(object);
        (&self.store[slot.page()], slot.lane())
    }

    /// An object's handle and key.
    #[inline]
    pub fn tag(&self, object: u32) -> Tag {
        let (page, lane) = self.home(object);
        page.tag(lane)
    }

    /// An object's position, or its root's as of the last tick.
    pub fn position(&self, object: u32) -> Option<[f32; 3]> {
        let (page, lane) = self.home(object);
        page.position(lane)
    }

    /// An object's cull distance.
    pub fn cull_distance(&self, object: u32) -> f32 {
        let (page, lane) = self.home(object);
        page.radii()[lane]
    }

    /// The cull distance set on this very object.
    pub fn own_cull_distance(&self, object: u32) -> Option<f32> {
        self.has(object, Flag::OwnRadius).then(|| self.cull_distance(object))
    }

    /// The cull distance of an object's class, or of the driver's profile for it.
    pub(crate) fn default_cull_distance(&self, object: u32) -> f32 {
        f32::from_bits(self.profile(object).0)
    }

    /// The ticks for which an object lingers.
    pub fn linger(&self, object: u32) -> u32 {
        self.profile(object).1
    }

    fn profile(&self, object: u32) -> (u32, u32) {
        self.profiles.get_index(self.filing(object).profile.into()).copied().unwrap_or_default()
    }

    /// An object's class.
    #[inline]
    pub fn class_of(&self, object: u32) -> &Class {
        let (page, lane) = self.home(object);
        self.class_in(page, lane)
    }

    /// The class of the object in a lane.
    #[inline]
    pub fn class_in(&self, page: &Page, lane: usize) -> &Class {
        &self.classes[usize::from(page.classes()[lane])]
    }

    /// The linger of the object in a lane. Most have their class's, which saves a cache miss.
    #[inline]
    pub fn linger_in(&self, page: &Page, lane: usize) -> u32 {
        match page.flagged(Flag::OwnLinger) >> lane & 1 {
            0 => self.class_in(page, lane).linger,
            _ => self.linger(page.object(lane)),
        }
    }

    /// Whether an object has a flag.
    #[inline]
    pub fn has(&self, object: u32, flag: Flag) -> bool {
        self.store.has(self.slot(object), flag)
    }

    /// Asks for the memory that an object's rules are in.
    #[inline]
    pub fn prefetch_rules(&self, object: u32) {
        crate::prefetch(&self.homes[object]);
        crate::prefetch(self.data(object));
    }

    /// How an object was filed.
    #[inline]
    pub fn filing(&self, object: u32) -> Filing {
        self.filings[object as usize]
    }

    /// The rest of an object.
    #[inline]
    pub fn data(&self, object: u32) -> &ObjectData {
        &self.objects[object as usize]
    }

    pub(crate) fn data_mut(&mut self, object: u32) -> &mut ObjectData {
        &mut self.objects[object as usize]
    }

    /// An object's root, which may be itself.
    #[inline]
    pub fn root(&self, object: u32) -> u32 {
        self.data(object).ancestry().map_or(object, |ancestry| ancestry.root)
    }

    /// An object, then its parents up to the root.
    pub fn lineage(&self, object: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(object), |&object| self.data(object).parent())
    }

    /// An object and all its subobjects, ghosts included, each after its parent.
    pub fn family(&self, object: u32) -> SmallVec<[u32; 16]> {
        let (mut family, mut visited) = (SmallVec::from_slice(&[object]), 0);
        while let Some(&member) = family.get(visited) {
            family.extend(self.subobjects(member));
            visited += 1;
        }
        family
    }

    /// Whether a connection, or one of its children, owns an object.
    #[inline]
    pub fn is_owned_by(&self, object: u32, connection: u32) -> bool {
        self.data(object).owner().is_some_and(|owner| {
            owner == connection || self.connections[owner].parent == Some(connection)
        })
    }

    /// Whether an object is dormant for a connection.
    pub fn is_dormant_for(&self, object: u32, connection: u32) -> bool {
        let personal = self.data(self.root(object)).personal(connection);
        personal.and_then(|personal| personal.dormant).unwrap_or(self.has(object, Flag::Dormant))
    }

    /// Whether an object's root was torn off for a connection.
    pub fn is_torn_off_for(&self, object: u32, connection: u32) -> bool {
        self.data(self.root(object)).personal(connection).is_some_and(|personal| personal.torn)
    }

    /// An object's period for a connection.
    pub fn period_for(&self, object: u32, connection: u32) -> u32 {
        let (page, lane) = self.home(object);
        let personal = self.data(object).personal(connection);
        personal.and_then(|personal| personal.period).unwrap_or(page.periods()[lane])
    }

    /// A root object's cull distance for a view of `holder` that serves `connection`.
    pub fn cull_distance_for(&self, object: u32, connection: u32, holder: u32) -> f32 {
        let set_for = |connection| self.data(object).personal(connection)?.cull_distance;
        let is_child = self.connections[holder].parent == Some(connection);
        let for_child = is_child.then(|| set_for(holder)).flatten();
        for_child.or_else(|| set_for(connection)).unwrap_or_else(|| self.cull_distance(object))
    }
}
