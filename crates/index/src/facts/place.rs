//! Where the objects that clients may keep were on the last tick.
//!
//! A kept copy stays where its client last saw it. A page holds only the newest position, so by the
//! time that a tick finds such an object moved, the copy's place has to come from here.

use crate::{Flag, Index, ObjectIndex};

/// A position in a space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// The space.
    pub space: u32,
    /// The position.
    pub position: [f32; 3],
}

impl Index {
    /// Where a root object is, if it has a position.
    pub fn place(&self, root: ObjectIndex) -> Option<Place> {
        Some(Place { position: self.position(root)?, space: self.data(root).space() })
    }

    /// Where an object that is flagged `Keepable` was when the last tick ended.
    pub fn last_place(&self, object: ObjectIndex) -> Option<Place> {
        debug_assert!(self.has(object, Flag::Keepable));
        self.last_places[object]
    }

    pub(super) fn remember_places(&mut self) {
        if !self.any_keepable {
            return;
        }
        for &id in self.store.changed().as_slice() {
            let page = &self.store[id];
            let changed = page.changes().changed() | page.changes().spawned();
            for object in page.objects(changed & page.flagged(Flag::Keepable)) {
                self.last_places[object] = self.place(object);
            }
        }
    }
}
