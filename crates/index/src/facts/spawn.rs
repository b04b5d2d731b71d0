//! How objects begin.
//!
//! An object is *reserved* in the staging slot, where the driver can read it, and then either
//! *committed* to a page or *cancelled*.

use super::data::Ancestry;
use crate::error::check_finite;
use crate::store::NewLane;
use crate::{
    Blueprint, ConnectionIndex, Dormancy, Error, Flag, Identity, Index, Mobility, ObjectIndex,
    PageId, Store, check_cull_distance,
};

/// What a new object gets from its description if it is a root, and from its root if it is not.
struct Inherited {
    position: Option<[f32; 3]>,
    space: u32,
    owner: Option<ConnectionIndex>,
    cull_distance: f32,
    dormant: bool,
    moving: bool,
    overridden: bool,
}

impl Index {
    fn check_blueprint(&self, new: &Blueprint) -> Result<(), Error> {
        let class = self.resolve_class(new.class)?;
        if let Some(position) = new.position {
            check_finite("position", position)?;
        }
        if let Some(distance) = new.cull_distance {
            check_cull_distance(distance)?;
        }
        if let Some(owner) = new.owner {
            self.connections.resolve(owner)?;
        }
        if let Some(parent) = new.parent {
            let parent = self.resolve(parent)?;
            if let Some(what) = new.root_only() {
                return Err(Error::Subobject(what));
            }
            if new.preplaced && !self.has(parent, Flag::Preplaced) {
                return Err(Error::ParentNotPreplaced);
            }
            if self.data(parent).depth() >= self.limits.nesting {
                return Err(Error::Limit { name: "nesting", limit: self.limits.nesting });
            }
        }
        if new.dormant == Some(true) && class.dormancy == Dormancy::Never {
            return Err(Error::RefusesDormancy(class.name.clone()));
        }
        if self.slots.live() >= self.limits.objects as usize {
            return Err(Error::Limit { name: "objects", limit: self.limits.objects });
        }
        Ok(())
    }

    fn inherited(&self, new: &Blueprint) -> Inherited {
        if let Some(parent) = new.parent {
            let root = self.root(ObjectIndex::of(parent));
            return Inherited {
                position: self.position(root),
                space: self.data(root).space,
                owner: self.data(root).owner(),
                cull_distance: self.cull_distance(root),
                dormant: self.has(root, Flag::Dormant),
                moving: self.has(root, Flag::Moving),
                overridden: self.has(root, Flag::Overridden),
            };
        }
        let class = &self.classes[new.class.index()];
        Inherited {
            position: new.position,
            space: new.space.unwrap_or(0),
            owner: new.owner.map(ConnectionIndex::of),
            cull_distance: new.cull_distance.unwrap_or(class.cull_distance),
            dormant: new.dormant.unwrap_or(class.dormancy == Dormancy::Dormant),
            // `Dynamic` is the default, so it counts only in a game that marks most objects as still.
            moving: class.mobility == Mobility::Dynamic && self.still_minus_dynamic > 0,
            overridden: false,
        }
    }

    /// Makes an object in the staging slot. [`commit`](Self::commit) or [`cancel`](Self::cancel)
    /// must follow before any other change.
    pub fn reserve(&mut self, new: &Blueprint) -> Result<ObjectIndex, Error> {
        self.check_blueprint(new)?;
        let inherited = self.inherited(new);
        let parent = new.parent.map(ObjectIndex::of);
        let class = &self.classes[new.class.index()];
        let is_owner_only = class.is_owner_only();
        let is_keepable = class.is_kept(true) && parent.is_none() && !new.preplaced;
        let zero_priority = class.priority == 0.0
            || parent.is_some_and(|parent| self.has(parent, Flag::ZeroPriority));

        let id = self.slots.insert_in(class.mobility != Mobility::Dynamic, Store::STAGING);
        self.store.stage(&NewLane {
            identity: Identity { id, key: new.key },
            class: new.class.index,
            position: inherited.position,
            cull_distance: inherited.cull_distance,
            priority: class.priority,
            period: class.period,
            radius: class.radius,
        });
        for (flag, on) in [
            (Flag::Carried, parent.is_some()),
            (Flag::Follows, parent.is_some()),
            (Flag::HasRules, is_owner_only),
            (Flag::Dormant, inherited.dormant),
            (Flag::ZeroPriority, zero_priority),
            (Flag::Moving, inherited.moving),
            (Flag::Preplaced, new.preplaced),
            (Flag::Keepable, is_keepable),
        ] {
            self.store.set_flag(Store::STAGING, flag, on);
        }

        let object = ObjectIndex::of(id);
        self.note_own_cull_distance(object, new.cull_distance.is_some());
        self.meta.open(object);
        self.meta[object].serial = self.next_serial;
        // Only what differs from the default is written, so that scenery takes no memory here.
        self.data.open(object);
        self.last_places.open(object);
        self.any_keepable |= is_keepable;
        if inherited.space != 0 {
            self.data[object].space = inherited.space;
        }
        if inherited.owner.is_some() {
            self.write_owner(object, inherited.owner);
        }
        if inherited.overridden {
            self.inherit_overrides(object);
        }
        if let Some(parent) = parent {
            let depth = self.data(parent).depth() + 1;
            let ancestry = Ancestry { parent, root: self.root(parent), depth };
            self.data[object].extras_mut().ancestry = Some(ancestry);
        }
        Ok(object)
    }

    /// Undoes [`reserve`](Self::reserve).
    pub fn cancel(&mut self, object: ObjectIndex) {
        debug_assert_eq!(self.slot(object), Store::STAGING);
        self.store.unstage();
        self.meta.close(object);
        self.data.close(object);
        self.last_places.close(object);
        self.slots.remove(object);
    }

    /// Moves a reserved object into a page that has room.
    pub fn commit(&mut self, object: ObjectIndex, page: PageId) {
        debug_assert_eq!(self.slot(object), Store::STAGING);
        self.next_serial = self.next_serial.wrapping_add(1);
        self.still_minus_dynamic += self.stillness(object);
        self.relocate(object, page);
        if let Some(parent) = self.data(object).parent() {
            self.links_mut(parent).subobjects.insert(object);
            self.store.set_flag(self.slot(parent), Flag::Leads, true);
            self.update_riding(object);
        } else if let Some(owner) = self.data(object).owner() {
            self.connections.add_owned(owner, object);
        }
    }

    /// An object's term in `still_minus_dynamic`.
    pub(super) fn stillness(&self, object: ObjectIndex) -> isize {
        if self.data(object).parent().is_some() {
            0
        } else if self.class_of(object).mobility == Mobility::Dynamic {
            -1
        } else {
            1
        }
    }
}
