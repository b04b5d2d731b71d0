//! A page: 32 objects as a structure of arrays, with one bit of each mask for each of them.

use relevancy_bitset::{assign, transfer};

use crate::lanes::{LANES, Lanes};
use crate::masks::FLAGS;
use crate::{Changes, Flag, ObjectId, Slot, prefetch, prefetch_lines};

/// The driver's tag for objects that it treats alike. All objects of a page share one.
pub type RouteIndex = u16;

/// What an event or an item says of its object.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    /// The handle.
    pub id: ObjectId,
    /// The game's key.
    pub key: u64,
}

#[derive(Clone)]
struct Pace {
    priority: Lanes,
    period: [u32; LANES],
}

pub(crate) const NOWHERE: [f32; 3] = [f32::INFINITY; 3];
static DEFAULT_PACE: Pace = Pace { priority: [1.0; LANES], period: [1; LANES] };

/// Up to 32 objects that share a route, a space and a leave margin.
#[repr(C, align(64))]
pub struct Page {
    /// Absent while every lane has the defaults.
    pace: Option<Box<Pace>>,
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

    flags: [u32; FLAGS],
    /// A lane without a position is infinitely far away.
    pub(crate) position: [Lanes; 3],
    pub(crate) classes: [u16; LANES],
    pub(crate) radii: Lanes,
    pub(crate) tags: [Tag; LANES],
}

const _: () = assert!(
    std::mem::offset_of!(Page, flags) == 64 && std::mem::offset_of!(Page, position) == 128,
    "the header and the flags are one cache line each"
);

impl Page {
    pub(crate) const fn new(route: RouteIndex, space: Option<u32>, margin: f32) -> Self {
        Self {
            pace: None,
            changes: Changes::NONE,
            occupied: 0,
            space: if let Some(space) = space { space } else { 0 },
            radius: 0.0,
            margin,
            route,
            holds_subobjects: false,
            has_space: space.is_some(),
            flags: [0; FLAGS],
            position: [[f32::INFINITY; LANES]; 3],
            classes: [0; LANES],
            radii: [0.0; LANES],
            tags: [Tag { id: ObjectId::from_bits(0), key: 0 }; LANES],
        }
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
        self.radii[lane] = radius;
        let alone = self.occupied & !(1 << lane) == 0;
        self.radius =
            if alone || self.radius == radius { radius } else { -self.radius.abs().max(radius) };
    }

    /// Asks for the header and the flags.
    #[inline(always)]
    pub fn prefetch_header(&self) {
        prefetch(self);
        prefetch(&self.flags);
    }

    /// Asks for what a range test or a score reads.
    #[inline(always)]
    pub fn prefetch_positions(&self) {
        self.prefetch_header();
        prefetch_lines(&self.position, 6);
    }

    /// Asks for what an item says of a lane.
    #[inline(always)]
    pub fn prefetch_tag(&self, lane: usize) {
        prefetch(&self.tags[lane]);
    }

    /// The x, y and z of every lane.
    #[inline]
    pub fn positions(&self) -> &[Lanes; 3] {
        &self.position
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
        &self.radii
    }

    /// The handle and key in a lane.
    #[inline]
    pub fn tag(&self, lane: usize) -> Tag {
        self.tags[lane]
    }

    /// The index of the object in a lane.
    #[inline]
    pub fn object(&self, lane: usize) -> u32 {
        self.tag(lane).id.index() as u32
    }

    /// The index of the class in each lane.
    #[inline]
    pub fn classes(&self) -> &[u16; LANES] {
        &self.classes
    }

    /// The lanes that have a flag.
    #[inline]
    pub fn flagged(&self, flag: Flag) -> u32 {
        self.flags[flag as usize]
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
        self.pace.is_some()
    }

    /// The priority of every lane.
    #[inline]
    pub fn priorities(&self) -> &Lanes {
        &self.pace.as_deref().unwrap_or(&DEFAULT_PACE).priority
    }

    /// The period of every lane.
    #[inline]
    pub fn periods(&self) -> &[u32; LANES] {
        &self.pace.as_deref().unwrap_or(&DEFAULT_PACE).period
    }

    /// Sets or clears a flag on some lanes.
    #[inline]
    pub fn flag(&mut self, flag: Flag, lanes: u32, on: bool) {
        assign(&mut self.flags[flag as usize], lanes, on);
    }

    pub(crate) fn set_pace(&mut self, lane: usize, priority: f32, period: u32) {
        if (self.priorities()[lane], self.periods()[lane]) != (priority, period) {
            let pace = self.pace.get_or_insert_with(|| Box::new(DEFAULT_PACE.clone()));
            (pace.priority[lane], pace.period[lane]) = (priority, period);
        }
    }

    #[inline]
    pub(crate) fn write_position(&mut self, lane: usize, position: [f32; 3]) {
        let [x, y, z] = &mut self.position;
        [x[lane], y[lane], z[lane]] = position;
    }

    /// Where the object of a lane went, on the tick that it moved to another page.
    #[inline]
    pub(crate) fn forwarding(&self, lane: usize) -> Slot {
        Slot::from_bits(self.tags[lane].key as u32)
    }

    /// The key's place is free, and in a cache line that connections read anyway.
    pub(crate) fn forward(&mut self, lane: usize, to: Slot) {
        self.tags[lane].key = to.to_bits().into();
    }

    /// Empties a lane but for its handle.
    pub(crate) fn clear(&mut self, lane: usize) {
        self.occupied &= !(1 << lane);
        self.write_position(lane, NOWHERE);
        self.flags.iter_mut().for_each(|mask| *mask &= !(1 << lane));
    }

    /// Moves an object, with its changes, from a lane of `source` into a free lane of this page.
    pub(crate) fn take(&mut self, lane: usize, source: &mut Self, from: usize) {
        let (bit, from_bit) = (1 << lane, 1 << from);
        self.occupied |= bit;
        self.write_position(lane, source.position(from).unwrap_or(NOWHERE));
        self.set_pace(lane, source.priorities()[from], source.periods()[from]);
        self.write_radius(lane, source.radii()[from]);
        self.tags[lane] = source.tags[from];
        self.classes[lane] = source.classes[from];
        for (new, old) in self.flags.iter_mut().zip(source.flags) {
            assign(new, bit, old & from_bit != 0);
        }
        for (new, old) in self.changes.portable().into_iter().zip(source.changes.portable()) {
            transfer(old, from_bit, new, bit);
        }
        source.clear(from);
    }
}
