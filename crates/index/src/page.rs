//! A page: 32 objects as a structure of arrays, with one bit of each mask for each of them.

use relevancy_bitset::{assign, transfer};

use crate::lanes::{LANES, Lanes};
use crate::{ObjectId, prefetch, prefetch_lines};

/// A page's place in the store.
pub type PageId = u32;

/// The driver's tag for objects that it treats alike. All objects of a page share one.
pub type RouteIndex = u16;

/// An object's place: a page, and a lane in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u32);

impl Slot {
    /// The slot at a lane of a page.
    #[inline]
    pub fn new(page: PageId, lane: usize) -> Self {
        Self(page * LANES as u32 + lane as u32)
    }

    /// Its page.
    #[inline]
    pub fn page(self) -> PageId {
        self.0 / LANES as u32
    }

    /// Its lane.
    #[inline]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }

    /// Its bit in the masks of its page.
    #[inline]
    pub fn bit(self) -> u32 {
        1 << self.lane()
    }
}

/// A yes or no about an object, which a page holds as one mask.
///
/// Those that say "may" are never cleared: they only steer objects onto a slower, exact path.
#[derive(Clone, Copy, Debug)]
pub enum Flag {
    /// It is a ghost.
    Dead,
    /// It is a ghost that was torn off.
    Torn,
    /// It is the destruction record of a preplaced object.
    Record,
    /// It is a subobject or is attached, so its carrier decides whether it is wanted.
    Carried,
    /// It may have subobjects, attachments or dependents.
    Leads,
    /// It may be a subobject, an attachment or a dependent.
    Follows,
    /// It may have an owner, an audience, a group or another rule of its own.
    Ruled,
    /// It has an owner.
    Owned,
    /// It, or its root, may have settings for single connections.
    Personal,
    /// It is dormant, but for connections that say otherwise.
    Dormant,
    /// Its priority, or that of one of its parents, is 0.
    Muted,
    /// Clients have it from the level.
    Preplaced,
    /// It is preplaced, and no longer as the level has it.
    Altered,
    /// The driver has given it another linger than its class has.
    OwnLinger,
    /// It has been seen to move, so it is stored among others that do.
    Roaming,
}

const FLAGS: usize = Flag::Roaming as usize + 1;

/// What has happened in a page since the last tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes {
    /// Lanes with a new position. For a root object, that is new state too.
    pub moved: u32,
    /// The square of the farthest that a lane has moved.
    pub step_squared: f32,
    /// Lanes with new state for clients. A tick adds the root objects that have moved.
    pub changed: u32,
    /// Lanes to be sent ahead of others.
    pub forced: u32,
    /// Lanes whose changes pass, dormant or not.
    pub flushed: u32,
    /// Lanes that have been awake for a moment.
    pub stirred: u32,
    /// Lanes for which each connection must look at the rules again.
    pub touched: u32,
    /// Lanes of objects that no tick has seen.
    pub born: u32,
    /// Lanes whose object has gone. They keep its tag, and stay unused until the tick ends.
    pub vacated: u32,
}

/// What an event or an item says of its object.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    /// The handle.
    pub id: ObjectId,
    /// The game's key.
    pub key: u64,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Body {
    /// A lane without a position is infinitely far away.
    pub(crate) position: [Lanes; 3],
    pub(crate) radius: Lanes,
    pub(crate) tags: [Tag; LANES],
    pub(crate) classes: [u16; LANES],
    flags: [u32; FLAGS],
    /// Absent while every lane has the defaults.
    pace: Option<Box<Pace>>,
}

#[derive(Clone)]
struct Pace {
    priority: Lanes,
    period: [u32; LANES],
}

pub(crate) const NOWHERE: [f32; 3] = [f32::INFINITY; 3];
static DEFAULT_PACE: Pace = Pace { priority: [1.0; LANES], period: [1; LANES] };
pub(crate) static EMPTY: Body = Body {
    position: [[f32::INFINITY; LANES]; 3],
    radius: [0.0; LANES],
    tags: [Tag { id: ObjectId::from_bits(0), key: 0 }; LANES],
    classes: [0; LANES],
    flags: [0; FLAGS],
    pace: None,
};

/// Up to 32 objects that share a route, a space and a leave margin.
#[derive(Default)]
#[repr(align(64))]
pub struct Page {
    /// Absent in a page that is not in use, so that its memory goes back.
    pub(crate) body: Option<Box<Body>>,
    /// What has happened here since the last tick.
    pub changes: Changes,
    /// The lanes that hold an object or a ghost.
    pub occupied: u32,
    space: u32,
    /// No lane's radius is greater. It is negated once they may differ, as the header has no byte left.
    radius: f32,
    /// The leave margin of its objects.
    pub margin: f32,
    /// The route of its objects.
    pub route: RouteIndex,
    /// Whether any lane may be a subobject. Most moves need read no more to know that theirs is not.
    pub(crate) holds_subobjects: bool,
    has_space: bool,
}

const _: () = assert!(size_of::<Page>() == 64, "a page's header is one cache line");

impl Page {
    pub(crate) fn new(
        body: Option<Box<Body>>,
        route: RouteIndex,
        space: Option<u32>,
        margin: f32,
    ) -> Self {
        let (has_space, space) = (space.is_some(), space.unwrap_or_default());
        Self { body, route, space, has_space, margin, ..Self::default() }
    }

    /// The space of its objects, if they have positions.
    #[inline]
    pub fn space(&self) -> Option<u32> {
        self.has_space.then_some(self.space)
    }

    /// A bound on the cull distance of every lane, and whether all have just that.
    #[inline]
    pub fn greatest_radius(&self) -> (f32, bool) {
        (self.radius.abs(), self.radius > 0.0)
    }

    pub(crate) fn write_radius(&mut self, lane: usize, radius: f32) {
        self.body_mut().radius[lane] = radius;
        let alone = self.occupied & !(1 << lane) == 0;
        self.radius =
            if alone || self.radius == radius { radius } else { -self.radius.abs().max(radius) };
    }

    /// Asks for what a range test or a score reads.
    #[inline(always)]
    pub fn prefetch_positions(&self) {
        prefetch_lines(self.positions(), 6);
    }

    /// Asks for the flags.
    #[inline(always)]
    pub fn prefetch_flags(&self) {
        prefetch(&self.body().flags);
    }

    /// Asks for what an item says of a lane.
    #[inline(always)]
    pub fn prefetch_tag(&self, lane: usize) {
        prefetch(&self.body().tags[lane]);
    }

    #[inline]
    fn body(&self) -> &Body {
        self.body.as_deref().unwrap_or(&EMPTY)
    }

    #[inline]
    pub(crate) fn body_mut(&mut self) -> &mut Body {
        self.body.get_or_insert_with(|| Box::new(EMPTY.clone()))
    }

    /// The x, y and z of every lane.
    #[inline]
    pub fn positions(&self) -> &[Lanes; 3] {
        &self.body().position
    }

    /// The position in a lane.
    #[inline]
    pub fn position(&self, lane: usize) -> Option<[f32; 3]> {
        let [x, y, z] = self.positions();
        x[lane].is_finite().then(|| [x[lane], y[lane], z[lane]])
    }

    /// The cull distance of every lane.
    #[inline]
    pub fn radii(&self) -> &Lanes {
        &self.body().radius
    }

    /// The handle and key in a lane.
    #[inline]
    pub fn tag(&self, lane: usize) -> Tag {
        self.body().tags[lane]
    }

    /// The index of the object in a lane.
    #[inline]
    pub fn object(&self, lane: usize) -> u32 {
        self.tag(lane).id.index() as u32
    }

    /// The index of the class in each lane.
    #[inline]
    pub fn classes(&self) -> &[u16; LANES] {
        &self.body().classes
    }

    /// The lanes that have a flag.
    #[inline]
    pub fn flagged(&self, flag: Flag) -> u32 {
        self.body().flags[flag as usize]
    }

    /// The lanes that hold an object that has not been destroyed.
    #[inline]
    pub fn alive(&self) -> u32 {
        self.occupied & !self.flagged(Flag::Dead)
    }

    /// The lanes that can take an object.
    #[inline]
    pub fn free(&self) -> u32 {
        !(self.occupied | self.changes.vacated)
    }

    /// Whether any lane may have a priority or a period other than 1.
    #[inline]
    pub fn is_paced(&self) -> bool {
        self.body().pace.is_some()
    }

    /// The priority of every lane.
    #[inline]
    pub fn priorities(&self) -> &Lanes {
        &self.body().pace.as_deref().unwrap_or(&DEFAULT_PACE).priority
    }

    /// The period of every lane.
    #[inline]
    pub fn periods(&self) -> &[u32; LANES] {
        &self.body().pace.as_deref().unwrap_or(&DEFAULT_PACE).period
    }

    /// Sets or clears a flag on some lanes.
    #[inline]
    pub fn flag(&mut self, flag: Flag, lanes: u32, on: bool) {
        assign(&mut self.body_mut().flags[flag as usize], lanes, on);
    }

    pub(crate) fn set_pace(&mut self, lane: usize, priority: f32, period: u32) {
        if (self.priorities()[lane], self.periods()[lane]) != (priority, period) {
            let pace = self.body_mut().pace.get_or_insert_with(|| Box::new(DEFAULT_PACE.clone()));
            (pace.priority[lane], pace.period[lane]) = (priority, period);
        }
    }

    #[inline]
    pub(crate) fn write_position(&mut self, lane: usize, position: [f32; 3]) {
        let [x, y, z] = &mut self.body_mut().position;
        [x[lane], y[lane], z[lane]] = position;
    }

    /// Empties a lane but for its tag, by which connections find where the object went.
    pub(crate) fn clear(&mut self, lane: usize) {
        self.occupied &= !(1 << lane);
        self.write_position(lane, NOWHERE);
        self.body_mut().flags.iter_mut().for_each(|mask| *mask &= !(1 << lane));
    }

    /// Moves an object, with its changes, from a lane of `source` into a free lane of this page.
    pub(crate) fn take(&mut self, lane: usize, source: &mut Self, from: usize) {
        let (bit, from_bit) = (1 << lane, 1 << from);
        self.occupied |= bit;
        self.write_position(lane, source.position(from).unwrap_or(NOWHERE));
        self.set_pace(lane, source.priorities()[from], source.periods()[from]);
        self.write_radius(lane, source.radii()[from]);
        let (new, old) = (self.body_mut(), source.body());
        new.tags[lane] = old.tags[from];
        new.classes[lane] = old.classes[from];
        for (new, old) in new.flags.iter_mut().zip(old.flags) {
            assign(new, bit, old & from_bit != 0);
        }
        for (new, old) in self.changes.portable().into_iter().zip(source.changes.portable()) {
            transfer(old, from_bit, new, bit);
        }
        source.clear(from);
    }

    /// Leaves the page without a body, and returns that ready for another page.
    pub(crate) fn shed_body(&mut self) -> Option<Box<Body>> {
        self.body_mut().pace = None;
        self.body.take()
    }
}

impl Changes {
    /// The masks that go with an object to another page.
    fn portable(&mut self) -> [&mut u32; 7] {
        let Self { moved, changed, forced, flushed, stirred, touched, born, .. } = self;
        [moved, changed, forced, flushed, stirred, touched, born]
    }
}
