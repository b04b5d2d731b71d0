//! Every fact that the game has stated, but for groups.
//!
//! [`Index`] keeps an object's hot data in its page and the rest in [`ObjectData`], and keeps the
//! two in step. Its methods are sorted into files by what they change.

mod body;
mod budget_control;
mod check;
mod class;
mod connection;
mod data;
mod ending;
mod features;
mod limits;
mod links;
mod object;
mod occlusion;
mod place;
mod placement;
mod read;
mod rules;
mod settings;
mod shape;
mod spawn;
mod view;

use fixedbitset::FixedBitSet;

pub use body::Body;
pub use budget_control::{BudgetControl, check_budget_control};
pub use class::{Class, Dormancy, Mobility, OnLeave, Relevance, Tier, default_class};
pub use connection::{Connection, ConnectionKind, Connections, Dirty};
pub use data::ObjectData;
use data::{ObjectMeta, Profiles};
pub use ending::Ending;
pub use features::Features;
pub use limits::Limits;
pub use links::{Order, goes_first};
pub use object::{Blueprint, Object};
pub use occlusion::{Geometry, Occluded, Occluder, Occlusion, check_geometry};
pub use place::Place;
pub use rules::{Audience, Overrides, Rule, RuleChange};
pub use shape::{Outline, Shape, cosine_of_half};
pub use view::{View, Viewpoint, set_in_slot};

use crate::memory::{Chunks, Salt};
use crate::{
    Arena, ClassId, Error, GroupId, GroupIndex, Map, ObjectId, ObjectIndex, Pools, Slot, Store,
    TickVec, TraitsId,
};

/// Every fact that the game has stated, but for groups.
///
/// Its methods take indices, which [`Index::resolve`] and [`Connections::resolve`] get from handles.
/// A destroyed object stays as a *tombstone*, with its index and its slot, until no client needs to
/// hear of it.
pub struct Index {
    store: Store,
    connections: Connections,
    /// Objects whose page may no longer suit them. The next tick looks at each.
    misplaced: TickVec<ObjectIndex>,
    /// Objects destroyed since the last tick.
    destroyed: TickVec<ObjectIndex>,
    /// Objects emitted since the last tick, each before its parent.
    emitted: TickVec<ObjectIndex>,
    /// The last tick on which each event may be sent, until its tombstone is released.
    expiries: Map<ObjectIndex, u64>,
    tick: u64,
    limits: Limits,
    pools: Pools,
    /// Apart from the rest of an object, so that a move reads eight bytes to find its page.
    slots: Arena<ObjectId, ObjectIndex, Slot>,
    meta: Chunks<ObjectMeta>,
    data: Chunks<ObjectData>,
    /// By object: whether the game has given it a cull distance of its own.
    own_cull_distances: FixedBitSet,
    /// Written only for objects flagged `Keepable`.
    last_places: Chunks<Option<Place>>,
    /// Whether any object has ever been flagged so.
    any_keepable: bool,
    classes: Vec<Class>,
    /// By class.
    traits: Vec<TraitsId>,
    features: Features,
    up_axis: usize,
    profiles: Profiles,
    next_serial: u32,
    /// The live root objects whose class is not `Dynamic`, minus those whose class is.
    still_minus_dynamic: isize,
}

impl Index {
    /// An empty world. There are at most 65,535 classes.
    pub fn new(classes: Vec<Class>, limits: Limits, up_axis: usize) -> Self {
        let salt = Salt::fresh();
        let mut index = Self {
            store: Store::default(),
            connections: Connections::new(salt),
            misplaced: TickVec::default(),
            destroyed: TickVec::default(),
            emitted: TickVec::default(),
            expiries: Map::default(),
            tick: 0,
            limits,
            pools: Pools::default(),
            // Games move objects in the order of spawning, so large blocks are read in sequence.
            slots: Arena::new(salt).with_blocks_of(256),
            meta: Chunks::default(),
            data: Chunks::default(),
            own_cull_distances: FixedBitSet::new(),
            last_places: Chunks::default(),
            any_keepable: false,
            classes: Vec::new(),
            traits: Vec::new(),
            features: Features::empty(),
            up_axis,
            profiles: Profiles::default(),
            next_serial: 0,
            still_minus_dynamic: 0,
        };
        for class in classes {
            index.add_class(class);
        }
        index
    }

    /// The pages that hold the objects.
    #[inline(always)]
    pub fn store(&self) -> &Store {
        &self.store
    }

    /// The store, for the grid to open and close pages in.
    #[inline]
    pub fn store_mut(&mut self) -> &mut Store {
        &mut self.store
    }

    /// The clients.
    #[inline(always)]
    pub fn connections(&self) -> &Connections {
        &self.connections
    }

    /// The clients, to change.
    #[inline]
    pub fn connections_mut(&mut self) -> &mut Connections {
        &mut self.connections
    }

    /// The number of the last tick.
    #[inline(always)]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The bounds on this world.
    #[inline(always)]
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The features that the game has used so far.
    #[inline(always)]
    pub fn features(&self) -> Features {
        self.features
    }

    /// Notes that the game uses some features. Every connection sets them up on the next tick.
    #[inline]
    pub fn enable(&mut self, features: Features) {
        if !self.features.contains(features) {
            self.features |= features;
            self.connections.notify_all(Dirty::WAKE);
        }
    }

    /// The memory of the connections' lists.
    #[inline(always)]
    pub fn pools(&self) -> &Pools {
        &self.pools
    }

    /// The objects that were destroyed since the last tick.
    pub fn destroyed(&self) -> &[ObjectIndex] {
        &self.destroyed
    }

    /// An arena for this world's groups.
    pub fn group_arena<T: Default>(&self) -> Arena<GroupId, GroupIndex, T> {
        Arena::new(self.slots.salt().for_groups())
    }

    /// The number at which the generations of this world's occluders start.
    pub fn occluder_salt(&self) -> u32 {
        self.slots.salt().for_occluders()
    }

    /// Every class, by index.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// Adds a class. The caller sees to it that there are at most 65,535.
    pub fn add_class(&mut self, class: Class) -> ClassId {
        debug_assert!(self.classes.len() < u16::MAX.into());
        let traits = class.traits(self.up_axis);
        self.enable(Features::of(&traits));
        self.traits.push(self.store.intern_traits(traits));
        self.classes.push(class);
        self.class_id((self.classes.len() - 1) as u16)
    }

    /// The handle of the class at `index`.
    #[inline]
    pub fn class_id(&self, index: u16) -> ClassId {
        ClassId { index, world: self.slots.salt().for_classes() }
    }

    /// The class behind a handle.
    pub fn resolve_class(&self, id: ClassId) -> Result<&Class, Error> {
        let class = self.classes.get(id.index()).filter(|_| self.class_id(id.index) == id);
        class.ok_or(Error::ForeignClass)
    }

    /// Lets ticks pass without running them.
    pub fn skip_ticks(&mut self, ticks: u32) {
        self.tick += u64::from(ticks);
    }

    /// Starts the next tick. The moves so far count as changes of state; later ones do not, since
    /// they are subobjects following their roots.
    pub fn begin_tick(&mut self) {
        self.tick += 1;
        self.store.count_moves_as_changes();
        self.revive_emitted();
    }

    /// Forgets what changed, once a tick has dealt with it.
    pub fn end_tick(&mut self) {
        self.remember_places();
        self.store.end_tick();
        self.connections.end_tick();
        self.misplaced.reset();
        self.destroyed.reset();
        self.place_emitted_records();
    }
}
