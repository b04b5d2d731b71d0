//! Turns a server's record of an object into calls on the gateway's replicator.

use std::sync::Arc;

use relevancy::{Error, Object, ObjectId, Replicator};

use super::players::Players;
use super::rights::Rights;
use crate::protocol::{Record, Rules};
use crate::{Audience, PlayerId};

pub(super) struct Replica<'a> {
    pub(super) replicator: &'a mut Replicator,
    pub(super) rights: &'a mut Rights,
    pub(super) players: &'a Players,
}

impl Replica<'_> {
    /// Spawns an object that has none of its rules yet. They must be set before the next tick.
    pub(super) fn spawn(
        &mut self,
        record: &Record,
        parent: Option<ObjectId>,
    ) -> Result<ObjectId, Error> {
        let mut object = Object::new(self.replicator.class(&record.rules.class)?).key(record.id.0);
        if let Some(position) = record.position {
            object = object.at(position);
        }
        self.replicator.spawn(match parent {
            Some(parent) => object.parent(parent),
            None => object.space(record.rules.space).dormant(record.rules.dormant),
        })
    }

    /// Reports how an object has changed from one record to the next.
    pub(super) fn report_changes(
        &mut self,
        object: ObjectId,
        old: &Record,
        new: &Record,
    ) -> Result<(), Error> {
        if let Some(position) = new.position.filter(|_| new.position != old.position) {
            self.replicator.set_position(object, position)?;
        } else if let Some(tier) = new.state.coarsest_change(&old.state) {
            self.replicator.mark_dirty_at_tier(object, tier)?;
        }
        // Each whole record is decoded with rules of its own, so shared rules mean the same life too.
        if Arc::ptr_eq(&old.rules, &new.rules) {
            return Ok(());
        }
        // A successor counts its flushes anew, and may have restored an older state.
        if new.rules.flushes != old.rules.flushes || new.epoch.life != old.epoch.life {
            self.replicator.flush(object)?;
        }
        if new.rules.forces != old.rules.forces {
            self.replicator.force_update(object)?;
        }
        Ok(())
    }

    /// Sets every rule but the links. If it fails, the object must be destroyed before the next tick.
    pub(super) fn set_rules(&mut self, object: ObjectId, rules: &Rules) -> Result<(), Error> {
        self.set_groups(object, rules)?;
        let here = |players: &[PlayerId]| {
            players.iter().filter_map(|&player| self.players.connection(player)).collect()
        };
        let audience = match &rules.audience {
            Audience::Everyone => relevancy::Audience::Everyone,
            Audience::Only(players) => relevancy::Audience::Only(here(players)),
            Audience::Except(players) => relevancy::Audience::Except(here(players)),
            Audience::Owner => relevancy::Audience::Owner,
        };
        let net = &mut *self.replicator;
        net.set_audience(object, audience)?;
        net.set_priority(object, rules.priority)?;
        net.set_period(object, rules.period)?;
        if rules.parent.is_some() {
            return Ok(());
        }

        net.set_space(object, rules.space)?;
        net.set_cull_distance(object, rules.cull_distance)?;
        net.set_radius(object, rules.radius)?;
        net.set_linger(object, rules.linger)?;
        // Setting any of these counts as a change, even to the value that it has.
        let owner = rules.owner.and_then(|owner| self.players.connection(owner));
        if net.world().object(object)?.owner() != owner {
            net.set_owner(object, owner)?;
        }
        if net.world().object(object)?.role_swap() != rules.role_swap {
            net.set_role_swap(object, rules.role_swap)?;
        }
        if net.world().object(object)?.is_dormant() != rules.dormant {
            net.set_dormant(object, rules.dormant)?;
        }
        Ok(())
    }

    fn set_groups(&mut self, object: ObjectId, rules: &Rules) -> Result<(), Error> {
        let mut outdated: Vec<_> = self.replicator.world().object(object)?.groups().collect();
        for name in &rules.groups {
            let group = self.rights.handle(name, self.replicator, self.players)?;
            self.replicator.add_to_group(group, object)?;
            outdated.retain(|&other| other != group);
        }
        outdated.into_iter().try_for_each(|group| self.replicator.remove_from_group(group, object))
    }

    /// Removes the links that the rules no longer have. This goes for all objects before any new link
    /// is made, since two objects may have changed places.
    pub(super) fn unlink(&mut self, object: ObjectId, rules: &Rules) -> Result<(), Error> {
        let world = self.replicator.world();
        let key = |other| world.object(other).map(|other| other.key()).ok();
        let own = world.object(object)?;
        let is_outdated = |other| key(other) != rules.carrier.map(|carrier| carrier.0);
        let is_detached = own.attached_to().is_some_and(is_outdated);
        let is_wanted = |other| rules.dependencies.iter().any(|(on, _)| Some(on.0) == key(other));
        let outdated: Vec<_> =
            own.dependencies().map(|(on, _)| on).filter(|&on| !is_wanted(on)).collect();

        if is_detached {
            self.replicator.detach(object)?;
        }
        outdated.into_iter().try_for_each(|on| self.replicator.remove_dependency(object, on))
    }

    /// An object, and every subobject below it.
    pub(super) fn with_subobjects(&self, object: ObjectId) -> Vec<relevancy::ObjectRef<'_>> {
        let find = |object| self.replicator.world().object(object).ok();
        let mut found = Vec::from_iter(find(object));
        let mut done = 0;
        while let Some(&next) = found.get(done) {
            found.extend(next.subobjects().filter_map(find));
            done += 1;
        }
        found
    }
}
