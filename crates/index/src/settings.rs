//! Changes to a live object.

use crate::data::NOBODY;
use crate::error::check_finite;
use crate::{Audience, Changes, ConnectionId, Error, Flag, Index, ObjectId, Personal, RouteIndex};

impl Index {
    /// Moves a root object within its space.
    #[inline]
    pub fn set_position(&mut self, id: ObjectId, position: [f32; 3]) -> Result<(), Error> {
        if self.try_step(id, position) { Ok(()) } else { self.place(id, position) }
    }

    /// Takes the usual move, or does nothing. A loop around it stays short, with no error to build.
    #[inline(always)]
    pub fn try_step(&mut self, id: ObjectId, position: [f32; 3]) -> bool {
        self.homes.get(id).is_some_and(|&slot| self.store.try_step(slot, position))
    }

    #[inline(never)]
    fn place(&mut self, id: ObjectId, position: [f32; 3]) -> Result<(), Error> {
        let slot = self.locate(id)?;
        check_finite("position", position)?;
        if self.store[slot.page()].holds_subobjects {
            self.resolve_root(id, "a position")?;
        }
        self.store.set_position(slot, position);
        Ok(())
    }

    /// Moves a root object to another space.
    pub fn set_space(&mut self, root: u32, space: u32) {
        if self.data(root).space != space {
            for member in self.family(root) {
                self.data_mut(member).space = space;
                self.misplaced.push(member);
            }
            self.mark(root, |changes| &mut changes.changed);
        }
    }

    /// Sets an object's bit in one mask of its page's changes.
    #[inline]
    pub fn mark(&mut self, object: u32, mask: impl FnOnce(&mut Changes) -> &mut u32) {
        let slot = self.slot(object);
        *mask(self.store.changes_mut(slot.page())) |= slot.bit();
    }

    /// Notes that a rule of an object has changed.
    pub fn touch_rules(&mut self, object: u32) {
        let slot = self.slot(object);
        self.store.flag(slot, Flag::Ruled, true);
        self.store.touch(slot);
    }

    /// Takes the driver's choices for an object.
    pub fn set_route(
        &mut self,
        object: u32,
        route: RouteIndex,
        cull_distance: f32,
        linger: u32,
    ) -> Result<(), Error> {
        let profile = self.profile_for(cull_distance, linger)?;
        let filing = &mut self.filings[object as usize];
        let rerouted = std::mem::replace(&mut filing.route, route) != route;
        filing.profile = profile;
        self.store.flag(self.slot(object), Flag::OwnLinger, linger != self.class_of(object).linger);
        if self.slot(object).page() == crate::Store::NURSERY {
            if self.data(object).parent().is_none() && !self.has(object, Flag::OwnRadius) {
                self.store[crate::Store::NURSERY].radii[0] = cull_distance;
            }
            return Ok(());
        }
        if rerouted {
            let family = self.family(object);
            self.misplaced.extend(family);
        }
        if self.data(object).parent().is_none() {
            self.set_cull_distance(object, self.own_cull_distance(object));
        }
        Ok(())
    }

    fn profile_for(&mut self, cull_distance: f32, linger: u32) -> Result<u16, Error> {
        let profile = (cull_distance.to_bits(), linger);
        let place = self.profiles.get_index_of(&profile).unwrap_or(self.profiles.len());
        let place = u16::try_from(place)
            .map_err(|_| Error::Refused("there can be at most 65536 different profiles".into()))?;
        self.profiles.insert(profile);
        Ok(place)
    }

    /// Sets or clears a root object's own cull distance.
    pub fn set_cull_distance(&mut self, root: u32, distance: Option<f32>) {
        self.store.flag(self.slot(root), Flag::OwnRadius, distance.is_some());
        let radius = distance.unwrap_or(self.default_cull_distance(root));
        if self.cull_distance(root) != radius {
            self.family(root).into_iter().for_each(|member| self.set_radius(member, radius));
        }
    }

    /// Writes the radius that the grid files an object under.
    pub fn set_radius(&mut self, object: u32, radius: f32) {
        self.store.set_radius(self.slot(object), radius);
        self.misplaced.push(object);
    }

    /// Gives a root object to a connection, or to nobody.
    pub fn set_owner(&mut self, root: u32, owner: Option<u32>) {
        let before = self.data(root).owner();
        if before == owner {
            return;
        }
        before.inspect(|&before| self.connections.set_owned(before, root, false));
        owner.inspect(|&owner| self.connections.set_owned(owner, root, true));
        for member in self.family(root) {
            self.data_mut(member).owner = owner.unwrap_or(NOBODY);
            self.store.flag(self.slot(member), Flag::Owned, owner.is_some());
            self.touch_rules(member);
            self.mark(member, |changes| &mut changes.changed);
        }
    }

    /// Says whether a root object's owner has authority over it.
    pub fn set_role_swap(&mut self, root: u32, on: bool) {
        if self.data(root).role_swap() != on {
            self.data_mut(root).extras_mut().role_swap = on;
            for member in self.family(root) {
                self.mark(member, |changes| &mut changes.changed);
            }
        }
    }

    /// Sets an object's audience.
    pub fn set_audience(&mut self, object: u32, mut audience: Audience) -> Result<(), Error> {
        if let Audience::Only(set) | Audience::Except(set) = &mut audience {
            set.iter().try_for_each(|&id| self.connections.resolve(id).map(drop))?;
            set.sort_unstable();
            set.dedup();
        }
        if *self.data(object).audience() != audience {
            self.data_mut(object).extras_mut().audience = audience;
            self.touch_rules(object);
        }
        Ok(())
    }

    /// Sets an object's priority.
    pub fn set_priority(&mut self, object: u32, priority: f32) {
        let slot = self.slot(object);
        let page = &mut self.store[slot.page()];
        let was_zero = page.priorities()[slot.lane()] == 0.0;
        page.set_pace(slot.lane(), priority, page.periods()[slot.lane()]);
        if was_zero != (priority == 0.0) {
            for member in self.family(object) {
                let (page, lane) = self.home(member);
                let parent = self.data(member).parent();
                let muted = page.priorities()[lane] == 0.0
                    || parent.is_some_and(|parent| self.has(parent, Flag::Muted));
                self.store.flag(self.slot(member), Flag::Muted, muted);
            }
        }
    }

    /// Sets an object's period.
    pub fn set_period(&mut self, object: u32, period: u32) {
        let slot = self.slot(object);
        let page = &mut self.store[slot.page()];
        page.set_pace(slot.lane(), page.priorities()[slot.lane()], period);
    }

    /// Lets the changes of a root object and its subobjects through on the next tick.
    pub fn flush(&mut self, root: u32) {
        for member in self.family(root) {
            self.mark(member, |changes| &mut changes.flushed);
        }
    }

    /// Puts a root object to sleep, or wakes it, for every connection.
    pub fn set_dormant(&mut self, root: u32, dormant: bool) {
        let exceptions =
            self.data(root).personals().filter(|(_, own)| own.dormant == Some(!dormant));
        for connection in exceptions.map(|(connection, _)| connection).collect::<Vec<_>>() {
            self.set_dormant_for(root, connection, dormant);
        }
        if self.has(root, Flag::Dormant) != dormant {
            for member in self.family(root) {
                let slot = self.slot(member);
                self.store.flag(slot, Flag::Dormant, dormant);
                self.store.touch(slot);
                self.mark(member, |changes| &mut changes.stirred);
            }
        }
    }

    /// Puts a root object to sleep, or wakes it, for one connection.
    pub fn set_dormant_for(&mut self, root: u32, connection: u32, dormant: bool) {
        if self.is_dormant_for(root, connection) != dormant {
            let next_tick = self.tick + 1;
            self.edit_personal(root, connection, |personal| {
                (personal.dormant, personal.stirred_for) = (Some(dormant), next_tick);
            });
        }
    }

    /// Ends the replication of a root object to one connection.
    pub fn tear_off_for(
        &mut self,
        object: ObjectId,
        connection: ConnectionId,
    ) -> Result<(), Error> {
        let root = self.resolve_root(object, "a tear-off for one connection")?;
        let connection = self.connections.resolve_parent(connection, "a tear-off")?;
        self.edit_personal(root, connection, |personal| personal.torn = true);
        Ok(())
    }

    /// Changes an object's settings for one connection.
    pub fn edit_personal(
        &mut self,
        object: u32,
        connection: u32,
        edit: impl FnOnce(&mut Personal),
    ) {
        let before = self.data(object).personal(connection).copied().unwrap_or_default();
        let mut after = before;
        edit(&mut after);
        if after == before {
            return;
        }
        let all = self.data_mut(object).extras_mut().personal.get_or_insert_default();
        if after == Personal::default() {
            all.swap_remove(&connection);
            self.connections[connection].personal.swap_remove(&object);
        } else {
            all.insert(connection, after);
            self.connections[connection].personal.insert(object);
        }
        for member in self.family(object) {
            self.store.flag(self.slot(member), Flag::Personal, true);
            self.touch_rules(member);
        }
    }
}
