//! The facts that can forbid an object to a connection, and the one way to change them.
//!
//! Most objects have no rule, so a connection reads rules only in lanes flagged
//! [`Flag::HasRules`], and only again when a lane is touched. A rule that was set without both would
//! be ignored, and the object would leak. So each such fact is a [`Rule`], which cannot be written
//! without the [`RuleChange`] that flagging and touching return.

use std::ops::Deref;

use smallvec::SmallVec;

use crate::store::Change;
use crate::{ConnectionId, ConnectionIndex, Error, Flag, Index, ObjectId, ObjectIndex};

/// A fact about one object that decides who is allowed it. The default allows everyone.
#[derive(Default)]
pub struct Rule<T>(T);

/// Proof that connections will check an object's rules again. See [`Index::change_rules`].
#[must_use]
pub struct RuleChange(());

impl<T> Rule<T> {
    /// The value, to change.
    pub fn edit(&mut self, _proof: RuleChange) -> &mut T {
        &mut self.0
    }

    /// The value, once its object has been released.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T> Deref for Rule<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

/// An optional connection in four bytes.
#[derive(Clone, Copy)]
pub(super) struct Owner(ConnectionIndex);

impl Owner {
    const NOBODY: ConnectionIndex = ConnectionIndex::new(u32::MAX as usize);

    #[inline]
    pub(super) fn get(self) -> Option<ConnectionIndex> {
        (self.0 != Self::NOBODY).then_some(self.0)
    }
}

impl Default for Owner {
    fn default() -> Self {
        Self(Self::NOBODY)
    }
}

/// The connections that are allowed to know about an object.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// All of them.
    #[default]
    Everyone,
    /// These alone.
    Only(Vec<ConnectionId>),
    /// All but these.
    Except(Vec<ConnectionId>),
    /// Whichever owns the object at the time.
    Owner,
}

/// An object's settings for one connection.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    /// Replaces the cull distance.
    pub cull_distance: Option<f32>,
    /// Replaces the period.
    pub period: Option<u32>,
    /// Replaces the dormancy.
    pub dormant: Option<bool>,
    /// The tick that follows the last change of `dormant`. The object was awake for a part of it.
    pub was_awake_on: u64,
    /// Whether it was torn off for this connection.
    pub torn_off: bool,
}

impl Index {
    /// Makes every connection check an object's rules again, on the next tick.
    pub fn change_rules(&mut self, object: ObjectIndex) -> RuleChange {
        let slot = self.slot(object);
        self.store.set_flag(slot, Flag::HasRules, true);
        // A staged object is touched when it gets its page.
        if slot != crate::Store::STAGING {
            for member in self.to_review(object) {
                self.store.mark(self.slot(member), Change::Touched);
            }
        }
        RuleChange(())
    }

    /// The objects that a client must look at when one's rules change.
    ///
    /// That is the object alone, since a client that holds a subobject also holds its parents, and
    /// finds it through them. But a client stops holding a preplaced object once it is destroyed.
    pub fn to_review(&self, object: ObjectIndex) -> SmallVec<[ObjectIndex; 16]> {
        if self.has_ended(object) && self.has(object, Flag::Preplaced) {
            self.with_subobjects(object)
        } else {
            SmallVec::from_slice(&[object])
        }
    }

    /// Whether an object's audience takes in a connection, or one of its children.
    ///
    /// This match is in the crate that defines [`Audience`], so that a new variant must be handled.
    #[inline]
    pub fn is_in_audience(&self, object: ObjectIndex, connection: ConnectionIndex) -> bool {
        let is_in = |set: &[ConnectionId]| {
            let mut members = self.connections.with_children(connection);
            members.any(|member| set.binary_search(&self.connections.id(member)).is_ok())
        };
        match self.data(object).audience() {
            Audience::Everyone => true,
            Audience::Only(set) => is_in(set),
            Audience::Except(set) => !is_in(set),
            Audience::Owner => self.is_owned_by(object, connection),
        }
    }

    /// Whether an object's audience shuts a connection out by name.
    pub fn is_excepted(&self, object: ObjectIndex, connection: ConnectionIndex) -> bool {
        match self.data(object).audience() {
            Audience::Except(_) => !self.is_in_audience(object, connection),
            Audience::Everyone | Audience::Only(_) | Audience::Owner => false,
        }
    }

    /// The only connections that an object's class and audience may allow, if they name them.
    pub fn named_viewers(&self, object: ObjectIndex) -> Option<SmallVec<[ConnectionIndex; 8]>> {
        let owner = || self.data(object).owner().into_iter().collect();
        match self.data(object).audience() {
            Audience::Only(set) => {
                Some(set.iter().filter_map(|&id| self.connections.resolve(id).ok()).collect())
            }
            Audience::Owner => Some(owner()),
            Audience::Everyone | Audience::Except(_) => {
                self.class_of(object).is_owner_only().then(owner)
            }
        }
    }

    /// Whether an object's class lets a connection know about it.
    #[inline]
    pub fn class_allows(&self, object: ObjectIndex, connection: ConnectionIndex) -> bool {
        !self.class_of(object).is_owner_only() || self.is_owned_by(object, connection)
    }

    /// Gives a root object to a connection, or to nobody.
    pub fn set_owner(&mut self, root: ObjectIndex, owner: Option<ConnectionIndex>) {
        let before = self.data(root).owner();
        if before == owner {
            return;
        }
        if let Some(before) = before {
            self.connections.remove_owned(before, root);
            self.connections.recheck(before, root);
        }
        if let Some(owner) = owner {
            self.connections.add_owned(owner, root);
        }
        for member in self.with_subobjects(root) {
            self.write_owner(member, owner);
            self.mark_changed(member);
        }
    }

    pub(super) fn write_owner(&mut self, object: ObjectIndex, owner: Option<ConnectionIndex>) {
        let proof = self.change_rules(object);
        *self.data[object].owner.edit(proof) = Owner(owner.unwrap_or(Owner::NOBODY));
        self.store.set_flag(self.slot(object), Flag::Owned, owner.is_some());
    }

    /// Sets an object's audience.
    pub fn set_audience(
        &mut self,
        object: ObjectIndex,
        mut audience: Audience,
    ) -> Result<(), Error> {
        if let Audience::Only(set) | Audience::Except(set) = &mut audience {
            for &id in set.iter() {
                self.connections.resolve(id)?;
            }
            set.sort_unstable();
            set.dedup();
        }
        if *self.data(object).audience() != audience {
            let proof = self.change_rules(object);
            *self.data[object].extras_mut().audience.edit(proof) = audience;
        }
        Ok(())
    }

    /// Ends the replication of a root object to one connection.
    pub fn tear_off_for(
        &mut self,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Result<(), Error> {
        let root = self.resolve_root(object, "a tear-off for one connection")?;
        let connection = self.connections.resolve_parent(connection, "a tear-off")?;
        self.edit_overrides(root, connection, |overrides| overrides.torn_off = true);
        Ok(())
    }

    /// Changes an object's overrides for one connection.
    pub fn edit_overrides(
        &mut self,
        object: ObjectIndex,
        connection: ConnectionIndex,
        edit: impl FnOnce(&mut Overrides),
    ) {
        let before = self.data(object).overrides_for(connection).copied().unwrap_or_default();
        let mut after = before;
        edit(&mut after);
        if after == before {
            return;
        }
        let proof = self.change_rules(object);
        let all = self.data[object].extras_mut().overrides.edit(proof).get_or_insert_default();
        if after == Overrides::default() {
            all.swap_remove(&connection);
            self.connections.remove_overridden(connection, object);
        } else {
            all.insert(connection, after);
            self.connections.add_overridden(connection, object);
        }
        for member in self.with_subobjects(object) {
            self.inherit_overrides(member);
        }
    }

    /// Flags an object whose root has overrides, since a tear-off there forbids it too.
    pub(super) fn inherit_overrides(&mut self, object: ObjectIndex) {
        self.store.set_flag(self.slot(object), Flag::Overridden, true);
        let _ = self.change_rules(object);
    }
}
