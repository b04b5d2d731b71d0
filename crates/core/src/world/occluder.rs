use std::fmt;

use relevancy_index::{Geometry, Occluder, OccluderId};

/// An occluder, for reading.
#[derive(Clone, Copy)]
pub struct OccluderRef<'a> {
    pub(super) id: OccluderId,
    pub(crate) described: &'a Occluder,
    pub(super) is_enabled: bool,
}

impl<'a> OccluderRef<'a> {
    /// Its handle.
    pub fn id(self) -> OccluderId {
        self.id
    }

    /// Its unique name.
    pub fn name(self) -> &'a str {
        self.described.name.as_deref().unwrap_or_default()
    }

    /// Its form, as it was given.
    pub fn geometry(self) -> &'a Geometry {
        &self.described.geometry
    }

    /// The space that it is in.
    pub fn space(self) -> u32 {
        self.described.space
    }

    /// Whether views and bodies can pass through it.
    pub fn is_soft(self) -> bool {
        self.described.soft
    }

    /// Whether it blocks anything.
    pub fn is_enabled(self) -> bool {
        self.is_enabled
    }
}

impl fmt::Debug for OccluderRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}
