//! How objects end.
//!
//! Destroying an object leaves a *tombstone*, which is *released* once no client needs it.
//!
//! An *emitted* object is *ending* first. Its handle is stale to the game at once, but the coming
//! tick must find who would have had it in scope. So for that tick its handle is valid again, and
//! drivers see it as any other. It becomes a tombstone when the tick ends.

use super::Index;
use crate::store::Change;
use crate::{Flag, ObjectIndex, Store};

/// How an object ends.
#[derive(Clone, Copy)]
pub struct Ending {
    /// Whether it stays on the clients that have it.
    pub torn_off: bool,
    /// Whether it is a subobject whose root lives on.
    pub before_root: bool,
    /// Whether a preplaced object leaves a destruction record.
    pub leaves_record: bool,
}

impl Index {
    /// Turns one object into a tombstone. Destroy its subobjects first.
    pub fn destroy(&mut self, object: ObjectIndex, ending: Ending) {
        if !self.has_ended(object) {
            self.end(object, ending);
        } else if !self.class_of(self.root(object)).linger_updates {
            // It was emitted. Only the coming tick counts for it, and by then it is gone.
            self.store.set_flag(self.slot(object), Flag::TornOff, false);
        }
        self.make_tombstone(object);
    }

    /// Makes one live object ending. Emit its subobjects first. With a `ttl`, its tear-off may be
    /// sent only on so many ticks.
    pub fn emit(&mut self, object: ObjectIndex, ending: Ending, ttl: Option<u32>) {
        debug_assert!(ending.torn_off, "that flag is what marks it as ending");
        self.end(object, ending);
        self.emitted.push(object);
        if self.carried_by(object).is_some() {
            self.connections.note_carrier_change();
        }
        if let Some(ticks) = ttl {
            self.expiries.insert(object, self.tick + u64::from(ticks));
        }
    }

    /// Does all that the game can see of an object's end.
    fn end(&mut self, object: ObjectIndex, ending: Ending) {
        debug_assert!(self.subobjects(object).all(|child| self.has_ended(child)));
        if ending.before_root {
            self.data[object].extras_mut().destroyed_before_root = true;
        }
        self.still_minus_dynamic -= self.stillness(object);
        self.unlink_followers(object);
        self.slots.invalidate(object);

        let slot = self.slot(object);
        self.store.set_flag(slot, Flag::TornOff, ending.torn_off);
        self.store.mark(slot, Change::Touched);
        if ending.leaves_record && self.has(object, Flag::Preplaced) {
            self.store.set_flag(slot, Flag::Record, true);
        }
    }

    fn make_tombstone(&mut self, object: ObjectIndex) {
        self.unlink_leaders(object);
        self.store.set_flag(self.slot(object), Flag::Destroyed, true);
        self.destroyed.push(object);
        if self.has(object, Flag::Record) {
            self.misplaced.push(object);
        }
    }

    /// The objects that are ending. Between ticks, one may have been destroyed with its parent.
    #[inline]
    pub fn emitted(&self) -> &[ObjectIndex] {
        &self.emitted
    }

    pub(super) fn revive_emitted(&mut self) {
        let mut emitted = std::mem::take(&mut self.emitted);
        emitted.retain(|&object| !self.has(object, Flag::Destroyed));
        for &object in emitted.iter() {
            self.slots.revive(object);
        }
        self.emitted = emitted;
    }

    /// Turns the ending objects into tombstones, once every connection has had its turn.
    pub fn destroy_emitted(&mut self) {
        for at in 0..self.emitted.len() {
            self.slots.invalidate(self.emitted[at]);
            self.make_tombstone(self.emitted[at]);
        }
    }

    /// Leaves the records of this tick's emitted objects for the next tick to move to their pages.
    pub(super) fn place_emitted_records(&mut self) {
        for at in 0..self.emitted.len() {
            let object = self.emitted[at];
            if self.slot(object) != Store::RELEASED && self.has(object, Flag::Record) {
                self.misplaced.push(object);
                self.destroyed.push(object);
            }
        }
        self.emitted.reset();
    }

    /// Whether an emitted object's time to live has run out.
    #[inline]
    pub fn has_expired(&self, object: ObjectIndex) -> bool {
        self.expiries.get(&object).is_some_and(|&last_tick| last_tick < self.tick)
    }

    /// Makes a destruction record an ordinary tombstone.
    pub fn drop_record(&mut self, record: ObjectIndex) {
        let slot = self.slot(record);
        self.store.set_flag(slot, Flag::Record, false);
        self.store.mark(slot, Change::Touched);
    }

    /// Whether an index names a tombstone that only the needs of clients may still keep.
    pub fn can_release(&self, object: ObjectIndex) -> bool {
        self.slot(object) != Store::RELEASED
            && self.has(object, Flag::Destroyed)
            && !self.has(object, Flag::Record)
            && self.subobjects(object).next().is_none()
    }

    /// Removes a tombstone, and frees its index.
    pub fn release(&mut self, object: ObjectIndex) {
        debug_assert!(self.can_release(object));
        if self.has(object, Flag::TornOff) {
            self.expiries.remove(&object);
        }
        self.meta.close(object);
        self.last_places.close(object);
        let data = self.data.close(object);
        if let Some(parent) = data.parent() {
            self.links_mut(parent).subobjects.swap_remove(&object);
        } else if let Some(owner) = data.owner() {
            self.connections.remove_owned(owner, object);
        }
        for (connection, _) in data.overrides() {
            self.connections.remove_overridden(connection, object);
        }
        self.store.remove(self.slot(object));
        self.slots[object] = Store::RELEASED;
        self.slots.recycle(object);
    }
}
