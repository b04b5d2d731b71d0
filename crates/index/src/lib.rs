//! The net-object index: handles, objects in pages, connections, classes, hierarchy, and what has
//! changed since the last tick. It records facts and decides nothing.
//!
//! This crate is a part of Relevancy's implementation. Games use `iris`, `repgraph` or `relevancy`.

mod arena;
mod buffer;
mod chunks;
mod class;
mod connection;
mod data;
mod depot;
mod error;
mod finder;
mod handle;
pub mod lanes;
mod links;
mod list;
mod masks;
mod object;
mod page;
mod pages;
mod prefetch;
mod settings;
mod slot;
mod sort;
mod spawn;
mod store;
mod table;
mod view;

use std::hash::BuildHasherDefault;

use serde::{Deserialize, Serialize};

pub use arena::Arena;
pub use buffer::Buffer;
pub use class::{Class, Dormancy, Mobility, OnLeave, Relevance, default_class};
pub use connection::{Connection, Connections, News};
pub use data::{Audience, Filing, ObjectData, Personal};
pub use depot::Depots;
pub use error::{
    Error, check_cull_distance, check_period, check_priority, limit_error, unknown_name_error,
};
pub use handle::{ClassId, ConnectionId, GroupId, Handle, ObjectId};
pub use links::Order;
pub use list::List;
pub use masks::{Changes, Flag};
pub use page::{Page, RouteIndex, Tag};
pub use prefetch::{prefetch, prefetch_lines};
pub use slot::{PageId, Slot};
pub use sort::sort_distinct;
pub use spawn::{Blueprint, Object};
pub use store::Store;
pub use table::{Among, PageTable};
pub use view::{Eye, View};

type Hasher = BuildHasherDefault<ahash::AHasher>;
/// A hash map for keys that the library makes itself. No result may depend on its order.
pub type Map<K, V> = std::collections::HashMap<K, V, Hasher>;
/// A set whose order depends only on the calls made to it.
pub type OrderedSet<T> = indexmap::IndexSet<T, Hasher>;
/// A map whose order depends only on the calls made to it.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, Hasher>;

/// Bounds on a world's size. A call that would pass one fails. None reserves memory, so raising
/// one costs nothing until it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// Live objects, subobjects included. Default 4,194,304; at most 33,554,432.
    pub objects: u32,
    /// Connections, children included. Default 65,536.
    pub connections: u32,
    /// Groups. Default 1,048,576.
    pub groups: u32,
    /// Levels of subobjects below a root. Default 64.
    pub nesting: u32,
    /// Views of one connection; slots are numbered below it. Default 256.
    pub views: u32,
    /// Despawns that a client may leave unacked before it counts as stalled. Default 16,384.
    /// Each one keeps a destroyed object's record alive.
    pub unacked_despawns: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            objects: 1 << 22,
            connections: 1 << 16,
            groups: 1 << 20,
            nesting: 64,
            views: 256,
            unacked_despawns: 1 << 14,
        }
    }
}

/// Every fact that the game has stated, but for groups.
///
/// Its methods take plain indices, which [`Index::resolve`] and [`Connections::resolve`] get from
/// handles. A destroyed object stays as a *ghost*, with its index and its slot, until no client
/// needs to hear of it.
pub struct Index {
    /// The pages that hold the objects.
    pub store: Store,
    /// The clients.
    pub connections: Connections,
    /// Objects whose page may no longer suit them, to be placed again by the next tick.
    pub misplaced: Buffer<u32>,
    /// Objects destroyed since the last tick.
    pub dying: Buffer<u32>,
    /// The number of the last tick.
    pub tick: u64,
    /// The bounds on this world.
    pub limits: Limits,
    /// The memory of the connections' lists.
    pub depots: Depots,
    /// Apart from the rest of an object, so that a move reads eight bytes to find its page.
    homes: Arena<ObjectId, Slot>,
    filings: chunks::Chunks<Filing>,
    objects: chunks::Chunks<ObjectData>,
    classes: Vec<Class>,
    /// Each pair of cull distance, in bits, and linger that a driver has given an object.
    profiles: OrderedSet<(u32, u32)>,
    spawned: u32,
    /// The live root objects whose class says that they stand still, less the others.
    lead_of_still: isize,
}

impl Index {
    /// An empty world. There are at most 65,535 classes.
    pub fn new(classes: Vec<Class>, limits: Limits) -> Self {
        let salt = arena::fresh_salt();
        Self {
            store: Store::default(),
            connections: Connections::new(salt),
            misplaced: Buffer::default(),
            dying: Buffer::default(),
            tick: 0,
            limits,
            // Long runs of movers' handles are read in order, which the processor sees coming.
            homes: Arena::new(salt).with_blocks_of(256),
            filings: chunks::Chunks::new(),
            objects: chunks::Chunks::new(),
            classes,
            profiles: OrderedSet::default(),
            depots: Depots::default(),
            spawned: 0,
            lead_of_still: 0,
        }
    }

    /// An arena for this world's groups.
    pub fn group_arena<T: Default>(&self) -> Arena<GroupId, T> {
        Arena::new(self.homes.salt().wrapping_add(arena::GROUPS_SALT))
    }

    /// Every class, by index.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The handle of the class at `index`.
    #[inline]
    pub fn class_id(&self, index: u16) -> ClassId {
        ClassId { index, world: (self.homes.salt() >> 16) as u16 }
    }

    /// The class behind a handle.
    pub fn resolve_class(&self, id: ClassId) -> Result<&Class, Error> {
        let class = self.classes.get(id.index()).filter(|_| self.class_id(id.index) == id);
        class.ok_or(Error::ForeignClass)
    }

    /// Forgets what changed, once a tick has dealt with it.
    pub fn end_tick(&mut self) {
        self.store.end_tick();
        self.connections.end_tick();
        self.misplaced.reset();
        self.dying.reset();
    }
}
