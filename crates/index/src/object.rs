//! Reading an object.

use smallvec::SmallVec;

use crate::{Class, Error, Filing, Flag, Index, ObjectData, ObjectId, Page, Slot, Tag};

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
