//! Changes to a live object that forbid it to nobody.

use super::Features;
use super::data::Profile;
use crate::error::check_finite;
use crate::store::Change;
use crate::{
    COARSE_TIERS, ConnectionIndex, Error, Flag, Index, ObjectId, ObjectIndex, RouteIndex, Store,
};

impl Index {
    /// Moves a root object within its space.
    #[inline]
    pub fn set_position(&mut self, id: ObjectId, position: [f32; 3]) -> Result<(), Error> {
        if self.try_step(id, position) { Ok(()) } else { self.set_any_position(id, position) }
    }

    /// Makes the usual kind of move, or returns false and does nothing. It builds no error, so a
    /// loop around it stays short.
    #[inline(always)]
    pub fn try_step(&mut self, id: ObjectId, position: [f32; 3]) -> bool {
        self.slots.get(id).is_some_and(|&slot| self.store.try_step(slot, position))
    }

    #[inline(never)]
    fn set_any_position(&mut self, id: ObjectId, position: [f32; 3]) -> Result<(), Error> {
        let slot = self.locate(id)?;
        check_finite("position", position)?;
        if self.store[slot.page()].holds_subobjects() {
            self.resolve_root(id, "a position")?;
        }
        self.store.set_position(slot, position);
        Ok(())
    }

    /// Moves a root object to another space.
    pub fn set_space(&mut self, root: ObjectIndex, space: u32) {
        if self.data(root).space != space {
            for member in self.with_subobjects(root) {
                self.data[member].space = space;
                self.misplaced.push(member);
            }
            self.mark_changed(root);
        }
    }

    /// Notes that an object has new state for its clients.
    #[inline]
    pub fn mark_changed(&mut self, object: ObjectIndex) {
        self.store.mark(self.slot(object), Change::State);
    }

    /// Notes that an object has new state which no tier coarser than `tier` has.
    pub fn mark_changed_at(&mut self, object: ObjectIndex, tier: u8) {
        if usize::from(tier) < COARSE_TIERS {
            self.enable(Features::TIERS);
            self.store.mark_fine(self.slot(object), tier.into());
        } else {
            self.mark_changed(object);
        }
    }

    /// Sets a root object's radius.
    pub fn set_radius(&mut self, root: ObjectIndex, radius: f32) {
        if self.radius(root) != radius {
            self.store.set_radius(self.slot(root), radius);
            self.misplaced.push(root);
            // The radius decides from where a client can see a copy that it has kept.
            self.store.mark(self.slot(root), Change::Touched);
        }
    }

    /// Notes that an object has new state, which is to go ahead of ordinary changes.
    pub fn mark_forced(&mut self, object: ObjectIndex) {
        self.mark_changed(object);
        self.store.mark(self.slot(object), Change::Forced);
    }

    /// Takes the driver's choices for an object.
    pub fn set_route(
        &mut self,
        object: ObjectIndex,
        route: RouteIndex,
        cull_distance: f32,
        linger: u32,
    ) -> Result<(), Error> {
        let profile = self.profiles.intern(Profile::new(cull_distance, linger))?;
        let meta = &mut self.meta[object];
        let rerouted = meta.route != route;
        meta.route = route;
        meta.profile = profile;
        let slot = self.slot(object);
        self.flag_own_linger(object);

        let is_root = self.data(object).parent().is_none();
        if slot == Store::STAGING {
            if is_root && !self.own_cull_distances.contains(object.get()) {
                self.store.set_cull_distance(slot, cull_distance);
            }
            return Ok(());
        }
        if rerouted {
            let members = self.with_subobjects(object);
            self.misplaced.extend(members);
        }
        if is_root {
            self.set_cull_distance(object, self.own_cull_distance(object));
        }
        Ok(())
    }

    /// Sets or clears a root object's own linger.
    pub fn set_linger(&mut self, root: ObjectIndex, own: Option<u32>) {
        if self.data(root).own_linger() != own {
            self.data[root].extras_mut().linger = own;
            self.flag_own_linger(root);
        }
    }

    fn flag_own_linger(&mut self, object: ObjectIndex) {
        let differs = self.linger(object) != self.class_of(object).linger;
        self.store.set_flag(self.slot(object), Flag::OwnLinger, differs);
    }

    pub(super) fn note_own_cull_distance(&mut self, object: ObjectIndex, has_one: bool) {
        if has_one {
            self.own_cull_distances.grow((object.get() + 1).next_power_of_two());
            self.own_cull_distances.insert(object.get());
        } else if self.own_cull_distances.contains(object.get()) {
            self.own_cull_distances.remove(object.get());
        }
    }

    /// Sets or clears a root object's own cull distance.
    pub fn set_cull_distance(&mut self, root: ObjectIndex, own: Option<f32>) {
        self.note_own_cull_distance(root, own.is_some());
        let distance = own.unwrap_or(self.profile(root).cull_distance());
        if self.cull_distance(root) != distance {
            for member in self.with_subobjects(root) {
                self.store.set_cull_distance(self.slot(member), distance);
                self.misplaced.push(member);
            }
            // The distance decides from where a client can see a copy that it has kept.
            if self.has(root, Flag::Keepable) {
                self.store.mark(self.slot(root), Change::Touched);
            }
        }
    }

    /// Says whether a root object's owner has authority over it.
    pub fn set_role_swap(&mut self, root: ObjectIndex, on: bool) {
        if self.data(root).role_swap() != on {
            self.data[root].extras_mut().role_swap = on;
            for member in self.with_subobjects(root) {
                self.mark_changed(member);
            }
        }
    }

    /// Sets an object's priority.
    pub fn set_priority(&mut self, object: ObjectIndex, priority: f32) {
        let was_zero = self.priority(object) == 0.0;
        self.store.set_rates(self.slot(object), priority, self.period(object));
        if was_zero == (priority == 0.0) {
            return;
        }
        // Parents come first, so each member reads its parent's new flag.
        for member in self.with_subobjects(object) {
            let parent = self.data(member).parent();
            let is_zero = self.priority(member) == 0.0
                || parent.is_some_and(|parent| self.has(parent, Flag::ZeroPriority));
            self.store.set_flag(self.slot(member), Flag::ZeroPriority, is_zero);
        }
    }

    /// Sets an object's period.
    pub fn set_period(&mut self, object: ObjectIndex, period: u32) {
        self.store.set_rates(self.slot(object), self.priority(object), period);
    }

    /// Lets the changes of a root object and its subobjects through on the next tick.
    pub fn flush(&mut self, root: ObjectIndex) {
        for member in self.with_subobjects(root) {
            self.store.mark(self.slot(member), Change::Flushed);
        }
    }

    /// Sets only the flag of a root object, so that a driver can be asked about it. Set it back
    /// before any other change.
    pub fn show_as_dormant(&mut self, root: ObjectIndex, dormant: bool) {
        self.store.set_flag(self.slot(root), Flag::Dormant, dormant);
    }

    /// Puts a root object to sleep, or wakes it, for every connection.
    pub fn set_dormant(&mut self, root: ObjectIndex, dormant: bool) {
        let differing =
            self.data(root).overrides().filter(|(_, own)| own.dormant == Some(!dormant));
        let connections: Vec<_> = differing.map(|(connection, _)| connection).collect();
        for connection in connections {
            self.set_dormant_for(root, connection, dormant);
        }
        if self.has(root, Flag::Dormant) == dormant {
            return;
        }
        let stops_moving = dormant && !self.class_of(root).may_move(true);
        let moved_awake = self.class_of(root).may_move(false);
        for member in self.with_subobjects(root) {
            let slot = self.slot(member);
            self.store.set_flag(slot, Flag::Dormant, dormant);
            self.store.mark(slot, Change::Touched);
            self.store.mark(slot, Change::WasAwake);
            if stops_moving && moved_awake {
                self.store.set_flag(slot, Flag::Moving, false);
                self.misplaced.push(member);
            }
        }
    }

    /// Puts a root object to sleep, or wakes it, for one connection.
    pub fn set_dormant_for(
        &mut self,
        root: ObjectIndex,
        connection: ConnectionIndex,
        dormant: bool,
    ) {
        if self.is_dormant_for(root, connection) != dormant {
            let next_tick = self.tick + 1;
            self.edit_overrides(root, connection, |overrides| {
                overrides.dormant = Some(dormant);
                overrides.was_awake_on = next_tick;
            });
        }
    }
}
