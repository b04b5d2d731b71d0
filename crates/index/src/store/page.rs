//! A page: 32 objects as a structure of arrays, with one bit of each mask for each of them.

use relevancy_bitset::assign;

use super::changes::Change;
use super::unusual::{USUAL, Unusual};
use super::{COARSE_TIERS, Traits};
use crate::lanes::{LANES, Lanes, distance_squared};
use crate::{Changes, Flag, ObjectId, ObjectIndex, Relocation, Slot, prefetch, prefetch_lines};

/// The driver's tag for objects that it treats alike. All objects of a page share one.
pub type RouteIndex = u16;

/// What an event or an item says of its object.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    /// The handle.
    pub id: ObjectId,
    /// The game's key.
    pub key: u64,
}

/// All that a page holds of a new object.
pub(crate) struct NewLane {
    pub(crate) identity: Identity,
    pub(crate) class: u16,
    pub(crate) position: Option<[f32; 3]>,
    pub(crate) cull_distance: f32,
    pub(crate) priority: f32,
    pub(crate) period: u32,
    pub(crate) radius: f32,
}

bitflags::bitflags! {
    /// What the header has room to say of a whole page.
    #[derive(Clone, Copy)]
    struct Marks: u8 {
        /// Its objects have positions.
        const HAS_SPACE = 1;
        /// Some lane may have a radius, or its traits may change how distance is measured.
        const UNUSUAL_RANGE = 1 << 1;
        /// Its traits are not the usual ones.
        const HAS_TRAITS = 1 << 2;
    }
}

/// The position of a lane that has none. No range test passes there, unless its range is infinite.
const NOWHERE: [f32; 3] = [f32::INFINITY; 3];

/// Up to 32 objects that share a route, a space, a leave margin and their [`Traits`].
#[repr(C, align(64))]
pub struct Page {
    // The header is one cache line, which is all that most visits read.
    /// Absent while every lane has the defaults.
    unusual: Option<Box<Unusual>>,
    /// Widens a 32-bit pointer, so that the vectors below are aligned on every target.
    _padding: [u8; 8 - size_of::<usize>()],
    changes: Changes,
    occupied: u32,
    space: u32,
    /// No lane's cull distance is greater. The header has no byte left, so the sign says whether
    /// all lanes have exactly this: it is negative once they may differ.
    cull_bound: f32,
    margin: f32,
    route: RouteIndex,
    /// Whether any lane may be a subobject. A move reads this in place of the object's own data.
    holds_subobjects: bool,
    marks: Marks,

    flags: [u32; Flag::MASKS],
    positions: [Lanes; 3],
    classes: [u16; LANES],
    cull_distances: Lanes,
    /// In a vacated lane, the key is a forwarding address.
    identities: [Identity; LANES],
}

const _: () = assert!(
    std::mem::offset_of!(Page, flags) == 64 && std::mem::offset_of!(Page, positions) % 64 == 0,
    "the header is one cache line, and no vector straddles two"
);

impl Page {
    pub(super) const fn new(route: RouteIndex, space: Option<u32>, margin: f32) -> Self {
        Self {
            unusual: None,
            _padding: [0; _],
            changes: Changes::NONE,
            occupied: 0,
            space: if let Some(space) = space { space } else { 0 },
            cull_bound: 0.0,
            margin,
            route,
            holds_subobjects: false,
            marks: if space.is_some() { Marks::HAS_SPACE } else { Marks::empty() },
            flags: [0; Flag::MASKS],
            positions: [[f32::INFINITY; LANES]; 3],
            classes: [0; LANES],
            cull_distances: [0.0; LANES],
            identities: [Identity { id: ObjectId::from_bits(0), key: 0 }; LANES],
        }
    }

    /// The route of its objects.
    #[inline(always)]
    pub fn route(&self) -> RouteIndex {
        self.route
    }

    /// The space of its objects, if they have positions.
    #[inline]
    pub fn space(&self) -> Option<u32> {
        self.marks.contains(Marks::HAS_SPACE).then_some(self.space)
    }

    /// The leave margin of its objects.
    #[inline(always)]
    pub fn margin(&self) -> f32 {
        self.margin
    }

    /// What has happened here since the last tick.
    #[inline(always)]
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// The lanes that hold a live object or a tombstone.
    #[inline(always)]
    pub fn occupied(&self) -> u32 {
        self.occupied
    }

    /// The lanes that hold a live object.
    #[inline]
    pub fn alive(&self) -> u32 {
        self.occupied & !self.flagged(Flag::Destroyed)
    }

    /// The lanes whose object has been emitted, and is to become a tombstone when this tick ends.
    #[inline]
    pub fn ending(&self) -> u32 {
        self.flagged(Flag::TornOff) & !self.flagged(Flag::Destroyed)
    }

    /// The lanes whose object is a tombstone, or is [`ending`](Self::ending).
    #[inline]
    pub fn ended(&self) -> u32 {
        self.flagged(Flag::TornOff) | self.flagged(Flag::Destroyed)
    }

    /// The lanes that can take an object.
    #[inline]
    pub fn free(&self) -> u32 {
        !(self.occupied | self.changes.vacated())
    }

    /// The lanes that have a flag.
    #[inline]
    pub fn flagged(&self, flag: Flag) -> u32 {
        self.flags[flag as usize]
    }

    /// The lanes that may lead or follow another object.
    #[inline]
    pub fn linked(&self) -> u32 {
        self.flagged(Flag::Leads) | self.flagged(Flag::Follows)
    }

    /// The handle and key in an occupied lane.
    #[inline]
    pub fn identity(&self, lane: usize) -> Identity {
        debug_assert!(
            self.occupied >> lane & 1 != 0,
            "a lane has no key once its object has gone: follow `Store::relocations` first"
        );
        self.identities[lane]
    }

    /// The handle in a lane that is occupied, or was vacated on this tick.
    #[inline]
    pub fn id(&self, lane: usize) -> ObjectId {
        debug_assert!(self.free() >> lane & 1 == 0, "a free lane has no handle");
        self.identities[lane].id
    }

    /// The index in that handle.
    #[inline]
    pub fn object(&self, lane: usize) -> ObjectIndex {
        ObjectIndex::of(self.id(lane))
    }

    /// The objects in some occupied lanes.
    #[inline]
    pub fn objects(&self, lanes: u32) -> impl Iterator<Item = ObjectIndex> {
        relevancy_bitset::ones(lanes).map(|lane| self.object(lane))
    }

    /// The index of the class in each lane.
    #[inline]
    pub fn classes(&self) -> &[u16; LANES] {
        &self.classes
    }

    /// The x, y and z of every lane. A lane without a position is infinitely far away.
    #[inline]
    pub fn positions(&self) -> &[Lanes; 3] {
        &self.positions
    }

    /// The position in a lane.
    #[inline]
    pub fn position(&self, lane: usize) -> Option<[f32; 3]> {
        let [x, y, z] = self.positions();
        x[lane].is_finite().then(|| [x[lane], y[lane], z[lane]])
    }

    /// The cull distance of every lane.
    #[inline]
    pub fn cull_distances(&self) -> &Lanes {
        &self.cull_distances
    }

    /// A bound on the cull distance of every occupied lane.
    #[inline]
    pub fn max_cull_distance(&self) -> f32 {
        self.cull_bound.abs()
    }

    /// The cull distance of every occupied lane, if they are known to share one.
    #[inline]
    pub fn shared_cull_distance(&self) -> Option<f32> {
        (self.cull_bound > 0.0).then_some(self.cull_bound)
    }

    /// Whether any lane may have a priority or a period other than 1.
    #[inline]
    pub fn has_own_rates(&self) -> bool {
        self.unusual.is_some()
    }

    /// The priority of every lane.
    #[inline]
    pub fn priorities(&self) -> &Lanes {
        &self.unusual().priorities
    }

    /// The period of every lane.
    #[inline]
    pub fn periods(&self) -> &[u32; LANES] {
        &self.unusual().periods
    }

    #[inline(always)]
    fn unusual(&self) -> &Unusual {
        self.unusual.as_deref().unwrap_or(&USUAL)
    }

    /// What its objects have of their classes.
    #[inline]
    pub fn traits(&self) -> &Traits {
        &self.unusual().traits
    }

    /// Whether those are not the usual ones.
    #[inline(always)]
    pub fn has_traits(&self) -> bool {
        self.marks.contains(Marks::HAS_TRAITS)
    }

    /// Whether its objects are all points, measured in three dimensions and at a view's scale.
    #[inline(always)]
    pub fn has_usual_range(&self) -> bool {
        !self.marks.contains(Marks::UNUSUAL_RANGE)
    }

    /// The radius of every lane.
    #[inline]
    pub fn radii(&self) -> &Lanes {
        &self.unusual().radii
    }

    /// A bound on those.
    #[inline]
    pub fn max_radius(&self) -> f32 {
        self.unusual().max_radius
    }

    /// The lanes with an own range whose object, or whose root, is attached.
    #[inline]
    pub fn riding(&self) -> u32 {
        self.unusual().riding
    }

    /// By tier: the lanes with a change since the last tick that no coarser tier has.
    #[inline]
    pub fn fine_changes(&self) -> [u32; COARSE_TIERS] {
        self.unusual().fine_changes
    }

    /// The lanes with new state for any client.
    #[inline]
    pub fn changed_at_any_tier(&self) -> u32 {
        self.fine_changes().iter().fold(self.changes.changed(), |any, lanes| any | lanes)
    }

    pub(crate) fn holds_subobjects(&self) -> bool {
        self.holds_subobjects
    }

    /// Prefetches the header and the flags.
    #[inline(always)]
    pub fn prefetch_header(&self) {
        prefetch(self);
        prefetch(&self.flags);
    }

    /// Prefetches what placing or scoring reads.
    #[inline(always)]
    pub fn prefetch_positions(&self) {
        self.prefetch_header();
        prefetch_lines(&self.positions, 6);
    }

    /// Prefetches what a range test alone reads.
    #[inline(always)]
    pub fn prefetch_for_range_test(&self) {
        prefetch(self);
        prefetch_lines(&self.positions, 6);
    }

    /// Prefetches a lane's handle and key.
    #[inline(always)]
    pub fn prefetch_identity(&self, lane: usize) {
        prefetch(&self.identities[lane]);
    }
}

/// Only the store changes a page, since it also has to list the page as changed.
impl Page {
    #[inline]
    pub(super) fn changes_mut(&mut self) -> &mut Changes {
        &mut self.changes
    }

    /// Forgets what has changed.
    #[inline]
    pub(super) fn end_tick(&mut self) {
        self.changes = Changes::NONE;
        if let Some(unusual) = &mut self.unusual {
            unusual.fine_changes = [0; _];
        }
    }

    fn unusual_mut(&mut self) -> &mut Unusual {
        self.unusual.get_or_insert_with(|| Box::new(USUAL.clone()))
    }

    pub(super) fn set_traits(&mut self, traits: &Traits) {
        debug_assert_eq!(self.occupied, 0, "the objects of a page share their traits");
        self.unusual_mut().traits = *traits;
        self.marks |= Marks::HAS_TRAITS;
        if traits.ignored_axis.is_some() || traits.ignores_view_scale {
            self.marks |= Marks::UNUSUAL_RANGE;
        }
    }

    pub(super) fn set_radius(&mut self, lane: usize, radius: f32) {
        if self.radii()[lane] != radius {
            self.unusual_mut().set_radius(lane, radius);
            self.marks |= Marks::UNUSUAL_RANGE;
        }
    }

    pub(super) fn set_riding(&mut self, bit: u32, on: bool) {
        assign(&mut self.unusual_mut().riding, bit, on);
    }

    pub(super) fn add_fine_change(&mut self, bit: u32, tier: usize) {
        self.unusual_mut().fine_changes[tier] |= bit;
    }

    #[inline]
    pub(super) fn set_flag(&mut self, flag: Flag, lanes: u32, on: bool) {
        debug_assert_eq!(lanes & !self.occupied, 0, "only an object can have a flag");
        assign(&mut self.flags[flag as usize], lanes, on);
    }

    pub(super) fn note_subobject(&mut self) {
        self.holds_subobjects = true;
    }

    pub(super) fn set_rates(&mut self, lane: usize, priority: f32, period: u32) {
        if self.priorities()[lane] != priority || self.periods()[lane] != period {
            let unusual = self.unusual_mut();
            unusual.priorities[lane] = priority;
            unusual.periods[lane] = period;
        }
    }

    pub(super) fn set_cull_distance(&mut self, lane: usize, distance: f32) {
        self.cull_distances[lane] = distance;
        let is_alone = self.occupied & !(1 << lane) == 0;
        self.cull_bound = if is_alone || self.cull_bound == distance {
            distance
        } else {
            -self.max_cull_distance().max(distance)
        };
    }

    #[inline]
    pub(super) fn set_position(&mut self, lane: usize, position: [f32; 3]) {
        let [x, y, z] = &mut self.positions;
        [x[lane], y[lane], z[lane]] = position;
    }

    /// The squared length of the step to `position`, if that is the usual kind of move: a finite
    /// one, of a root object that has a position and has not yet moved on this tick.
    #[inline(always)]
    pub(super) fn usual_step(&self, lane: usize, position: [f32; 3]) -> Option<f32> {
        let [x, y, z] = &self.positions;
        let step = distance_squared([x[lane], y[lane], z[lane]], position);
        // This one comparison rules out 0, infinity and NaN, and with them an unchanged position,
        // a first one and a bad one.
        let is_finite_and_positive = step.to_bits().wrapping_sub(1) < f32::MAX.to_bits();
        let has_moved = self.changes.moved() >> lane & 1 != 0;
        (is_finite_and_positive && !has_moved && !self.holds_subobjects).then_some(step)
    }

    /// Puts a new object, with no flags, in a free lane.
    pub(super) fn insert(&mut self, lane: usize, new: &NewLane) {
        debug_assert!(self.free() >> lane & 1 != 0);
        self.occupied |= 1 << lane;
        self.changes.add(Change::Spawned, 1 << lane);
        self.identities[lane] = new.identity;
        self.classes[lane] = new.class;
        self.set_position(lane, new.position.unwrap_or(NOWHERE));
        self.set_cull_distance(lane, new.cull_distance);
        self.set_rates(lane, new.priority, new.period);
        self.set_radius(lane, new.radius);
    }

    /// Empties a lane.
    pub(super) fn remove(&mut self, lane: usize) {
        self.occupied &= !(1 << lane);
        self.set_position(lane, NOWHERE);
        for mask in &mut self.flags {
            *mask &= !(1 << lane);
        }
        if let Some(unusual) = &mut self.unusual {
            unusual.clear(lane);
        }
    }

    /// Moves an object, with its changes, from this page into a free lane of `new`.
    pub(super) fn relocate(&mut self, new: &mut Self, relocation: Relocation) {
        let from = relocation.from.lane();
        let to = relocation.to.lane();
        debug_assert!(relocation.from.is_in(self.occupied) && relocation.to.is_in(new.free()));
        new.occupied |= relocation.to.bit();
        new.set_position(to, self.position(from).unwrap_or(NOWHERE));
        if let Some(unusual) = self.unusual.as_mut().filter(|unusual| unusual.matters_in(from)) {
            if unusual.radii[from] > 0.0 {
                new.marks |= Marks::UNUSUAL_RANGE;
            }
            unusual.relocate(new.unusual_mut(), relocation);
        }
        let Self {
            // These have just been copied.
            occupied: _,
            positions: _,
            unusual: _,
            // These describe the page, and not a lane.
            space: _,
            cull_bound: _,
            margin: _,
            route: _,
            holds_subobjects: _,
            marks: _,
            _padding: _,
            changes,
            flags,
            classes,
            cull_distances,
            identities,
        } = self;
        new.set_cull_distance(to, cull_distances[from]);
        new.classes[to] = classes[from];
        new.identities[to] = identities[from];
        changes.relocate(&mut new.changes, relocation);
        for (old, new) in flags.iter_mut().zip(&mut new.flags) {
            relocation.move_bit(old, new);
        }
        // Overwrites the vacated lane's key with the forwarding address. Connections load that
        // cache line anyway.
        identities[from].key = relocation.to.to_bits().into();
        self.remove(from);
    }

    /// Where the object of a lane went, on the tick that it changed page.
    #[inline]
    pub(super) fn forwarding_address(&self, lane: usize) -> Slot {
        debug_assert!(self.changes.vacated() >> lane & 1 != 0, "the lane still holds a key");
        Slot::from_bits(self.identities[lane].key as u32)
    }

    /// Checks the rules that the masks of one page keep.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let flagged = |flag| self.flagged(flag);
        let beyond_bound = relevancy_bitset::ones_where(self.occupied, |lane| {
            let distance = self.cull_distances[lane];
            distance > self.max_cull_distance()
                || self.shared_cull_distance().is_some_and(|shared| shared != distance)
        });
        let max_radius = if self.has_usual_range() { 0.0 } else { self.max_radius() };
        let beyond_radius =
            relevancy_bitset::ones_where(self.occupied, |lane| self.radii()[lane] > max_radius);
        let any_flag = self.flags.iter().fold(0, |any, mask| any | mask);
        crate::check_empty([
            (self.occupied & self.changes.vacated(), "a vacated lane was used again too soon"),
            (any_flag & !self.occupied, "an empty lane has a flag"),
            (flagged(Flag::TornOff) & self.alive(), "an emitted object has outlived its tick"),
            (flagged(Flag::Record) & self.alive(), "a live object is a destruction record"),
            (flagged(Flag::Record) & !flagged(Flag::Preplaced), "a record is not preplaced"),
            (flagged(Flag::Altered) & !flagged(Flag::Preplaced), "only the preplaced are altered"),
            (flagged(Flag::Carried) & !flagged(Flag::Follows), "a carried object does not follow"),
            (flagged(Flag::Owned) & !flagged(Flag::HasRules), "an owned object has no rules"),
            (beyond_bound, "a cull distance is not what its page's header says"),
            (beyond_radius, "a radius is not what its page says"),
        ])
    }
}
