//! The names by which a game refers to things.

use std::fmt;

use relevancy_bitset::index_type;

/// An index and the generation of what lives there.
pub trait Handle: Copy {
    /// Joins the two halves.
    fn join(index: u32, generation: u32) -> Self;
    /// The index and the generation.
    fn split(self) -> (u32, u32);
}

macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $noun:literal) => {
        $(#[$doc])*
        ///
        /// A handle is never issued twice, and another replicator refuses it.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            index: u32,
            generation: u32,
        }

        impl $name {
            /// The handle as a number, which is never 0.
            #[inline]
            pub const fn to_bits(self) -> u64 {
                (self.generation as u64) << 32 | self.index as u64
            }

            /// The reverse of [`to_bits`](Self::to_bits). Any other number gives a stale handle.
            #[inline]
            pub const fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, generation: (bits >> 32) as u32 }
            }

            #[doc = concat!("A small number that no other live ", $noun, " has, to index arrays by.")]
            #[inline]
            pub const fn index(self) -> usize {
                self.index as usize
            }
        }

        impl Handle for $name {
            #[inline]
            fn join(index: u32, generation: u32) -> Self {
                Self { index, generation }
            }

            #[inline]
            fn split(self) -> (u32, u32) {
                (self.index, self.generation)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($noun, " {}v{}"), self.index, self.generation)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

handle! {
    /// The handle of an object.
    ObjectId, "object"
}
handle! {
    /// The handle of a connection.
    ConnectionId, "connection"
}
handle! {
    /// The handle of a group.
    GroupId, "group"
}
handle! {
    /// The handle of an occluder.
    OccluderId, "occluder"
}

impl ObjectId {
    /// The object's id on the wire. It fits in three bytes while there are fewer than 16 million
    /// objects, those that are yet to be released included.
    ///
    /// No other object has it until every client that was sent this one has confirmed its removal.
    /// It does not serve for a `TearOff`, which may repeat after the client has let go of the id,
    /// nor for a preplaced object, which has no `Spawn` to introduce it.
    #[inline]
    pub const fn wire(self) -> u32 {
        self.index
    }
}

index_type! {
    /// The index of a live object or a tombstone. It is reused once the object is released.
    pub ObjectIndex
}
index_type! {
    /// The index of a connection. It is reused after a disconnect.
    pub ConnectionIndex
}
index_type! {
    /// The index of a group. It is reused once the group is destroyed.
    pub GroupIndex
}

// These do not check that the handle is live. For a handle from the game, use a `resolve` method.

impl ObjectIndex {
    /// The index in a handle.
    #[inline]
    pub const fn of(id: ObjectId) -> Self {
        Self::new(id.index())
    }
}

impl ConnectionIndex {
    /// The index in a handle.
    #[inline]
    pub const fn of(id: ConnectionId) -> Self {
        Self::new(id.index())
    }
}

impl GroupIndex {
    /// The index in a handle.
    #[inline]
    pub const fn of(id: GroupId) -> Self {
        Self::new(id.index())
    }
}

/// The handle of a class. Another replicator refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId {
    pub(crate) index: u16,
    pub(crate) world: u16,
}

impl ClassId {
    /// The class's position in the config, counted from 0, or after those if it was added later.
    /// It is below 65,535.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }
}
