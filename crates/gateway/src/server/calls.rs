//! The calls that state facts. Each means what the replicator's call of that name does.

use relevancy::{GroupKind, Order};
use relevancy_index::{check_tier, check_ttl};

use super::{Object, ObjectRef, Server};
use crate::protocol::{End, Name};
use crate::{Audience, Error, GlobalId, PlayerId};

/// Objects.
impl Server {
    /// Adds an object. No other server may have its id, except one that this server replaces.
    pub fn spawn(&mut self, id: GlobalId, object: Object<'_>) -> Result<(), Error> {
        self.objects.spawn(id, object)
    }

    /// Destroys an object and its subobjects. What is attached to it, or depends on it, lives on.
    pub fn destroy(&mut self, object: GlobalId) -> Result<(), Error> {
        self.objects.end(object, |_| End::Destroyed)
    }

    /// Ends an object, and leaves its last state on the clients that have it in scope. For a gateway
    /// that loses this tick's batch, it is destroyed.
    pub fn tear_off(&mut self, object: GlobalId) -> Result<(), Error> {
        self.objects.end(object, |record| End::TornOff(record.clone()))
    }

    /// Ends an object as a one-off event, such as a shot. Give each event a new id. A gateway that
    /// loses this tick's batch never hears of it.
    pub fn emit(&mut self, object: GlobalId, ttl: u32) -> Result<(), Error> {
        check_ttl(ttl)?;
        self.objects.end(object, |record| End::Emitted { record: record.clone(), ttl })
    }

    /// Moves a root object.
    pub fn set_position(
        &mut self,
        object: GlobalId,
        position: impl Into<[f32; 3]>,
    ) -> Result<(), Error> {
        self.objects.set_position(object, position.into())
    }

    /// Replaces the bytes that clients are sent for an object, at every tier. They may be 128 KiB.
    pub fn set_state(&mut self, object: GlobalId, state: &[u8]) -> Result<(), Error> {
        self.objects.set_state(object, &[state])
    }

    /// As [`set_state`](Self::set_state), with bytes for each detail tier from 0 on. The last serve
    /// any coarser tier too. A client gets no item for a change that its tier's bytes do not show.
    pub fn set_state_by_tier(&mut self, object: GlobalId, tiers: &[&[u8]]) -> Result<(), Error> {
        self.objects.set_state(object, tiers)
    }

    /// Whether this server has an object.
    pub fn contains(&self, object: GlobalId) -> bool {
        self.objects.get(object).is_ok()
    }

    /// An object of this server, for reading.
    pub fn object(&self, object: GlobalId) -> Result<ObjectRef<'_>, Error> {
        Ok(ObjectRef(&self.objects.get(object)?.record))
    }

    /// All objects of this server, in no fixed order.
    pub fn objects(&self) -> impl Iterator<Item = ObjectRef<'_>> {
        self.objects.records().map(ObjectRef)
    }
}

/// Who may see an object, and from how far.
impl Server {
    /// Moves a root object to another space.
    pub fn set_space(&mut self, object: GlobalId, space: u32) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.space = space)
    }

    /// Gives a root object to a player, or to nobody.
    pub fn set_owner(&mut self, object: GlobalId, owner: Option<PlayerId>) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.owner = owner)
    }

    /// Says whether a root object's owner has the role `Authority`, and not `Autonomous`.
    pub fn set_role_swap(&mut self, object: GlobalId, on: bool) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.role_swap = on)
    }

    /// Says which players are allowed to know about an object. A list may have 16,384.
    pub fn set_audience(&mut self, object: GlobalId, audience: Audience) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.audience = audience)
    }

    /// Replaces the cull distance of a root object's class, or with `None` goes back to that.
    pub fn set_cull_distance(
        &mut self,
        object: GlobalId,
        distance: Option<f32>,
    ) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.cull_distance = distance)
    }

    /// Replaces the radius of a root object's class, or with `None` goes back to that.
    pub fn set_radius(&mut self, object: GlobalId, radius: Option<f32>) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.radius = radius)
    }

    /// Replaces the linger of a root object's class, or with `None` goes back to that.
    pub fn set_linger(&mut self, object: GlobalId, ticks: Option<u32>) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.linger = ticks)
    }

    /// Attaches one root object to another on this server.
    pub fn attach(&mut self, object: GlobalId, carrier: GlobalId) -> Result<(), Error> {
        self.objects.check_link(object, carrier, "an attachment")?;
        self.objects.edit(object, |rules| rules.carrier = Some(carrier))
    }

    /// Makes an attached object stand by itself again, at its own position.
    pub fn detach(&mut self, object: GlobalId) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.carrier = None)
    }

    /// Makes one root object wanted whenever another on this server is in scope.
    pub fn add_dependency(
        &mut self,
        object: GlobalId,
        on: GlobalId,
        order: Order,
    ) -> Result<(), Error> {
        self.objects.check_link(object, on, "a dependency")?;
        self.objects.edit(object, |rules| {
            rules.dependencies.retain(|&(other, _)| other != on);
            rules.dependencies.push((on, order));
        })
    }

    /// Removes a dependency, if there is one.
    pub fn remove_dependency(&mut self, object: GlobalId, on: GlobalId) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.dependencies.retain(|&(other, _)| other != on))
    }
}

/// When an object is sent.
impl Server {
    /// Replaces the priority of an object's class, or with `None` goes back to that.
    pub fn set_priority(&mut self, object: GlobalId, priority: Option<f32>) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.priority = priority)
    }

    /// Replaces the period of an object's class, or with `None` goes back to that.
    pub fn set_period(&mut self, object: GlobalId, period: Option<u32>) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.period = period)
    }

    /// Has gateways send an object ahead of ordinary changes.
    pub fn force_update(&mut self, object: GlobalId) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.forces = rules.forces.wrapping_add(1))
    }

    /// Makes a root object and its subobjects dormant, or wakes them. Gateways are still sent their
    /// changes, and hold those back.
    pub fn set_dormant(&mut self, object: GlobalId, dormant: bool) -> Result<(), Error> {
        self.objects.edit(object, |rules| {
            // A gateway may see it only once it is asleep again, so waking counts as a flush.
            if rules.dormant && !dormant {
                rules.flushes = rules.flushes.wrapping_add(1);
            }
            rules.dormant = dormant;
        })
    }

    /// Lets the changes of a dormant object through, and leaves it dormant.
    pub fn flush(&mut self, object: GlobalId) -> Result<(), Error> {
        let root = self.objects.with_parents(object).last().unwrap_or(object);
        self.objects.edit(root, |rules| rules.flushes = rules.flushes.wrapping_add(1))
    }
}

/// Groups, which have the same name on every server.
///
/// Any server may put its objects in a group that another has created. If several create one name,
/// a player is allowed only if all that a gateway hears say so. Objects in a group that none has created, or to
/// which two give different kinds, are hidden from everyone.
impl Server {
    /// Adds a group that allows nobody until told to.
    pub fn create_group(&mut self, name: &str, kind: GroupKind) -> Result<(), Error> {
        self.groups.create(name.into(), kind)
    }

    /// Removes a group that this server created, and takes this server's objects out of it.
    ///
    /// An object that is in mid-flight arrives still in the group, and so hidden. Check the
    /// [`groups`](ObjectRef::groups) of each arrival.
    pub fn destroy_group(&mut self, name: &str) -> Result<(), Error> {
        let name = Name::from(name);
        self.groups.destroy(name.clone())?;
        let members = self.objects.members(&name);
        members.into_iter().try_for_each(|member| self.remove_from_group(&name, member))
    }

    /// Says whether a group allows each player that was never set.
    pub fn set_group_default(&mut self, group: &str, allow: bool) -> Result<(), Error> {
        self.groups.edit(group.into(), |settings| settings.allow_by_default = allow)
    }

    /// Sets the detail tier at which an inclusion group shows its members.
    pub fn set_group_tier(&mut self, group: &str, tier: u8) -> Result<(), Error> {
        check_tier(tier)?;
        self.groups.edit(group.into(), |settings| settings.tier = tier)
    }

    /// Says whether a group that this server created allows a player, who need not be connected.
    pub fn allow(&mut self, group: &str, player: PlayerId, allow: bool) -> Result<(), Error> {
        self.groups.allow(group.into(), player, allow)
    }

    /// Puts a player back to the default of each of this server's groups. Call it when the player
    /// logs out, since every gateway holds every status.
    ///
    /// That lifts a denial in a group that allows by default, so make it again before the player's
    /// next login reaches a gateway.
    pub fn forget_player(&mut self, player: PlayerId) {
        self.groups.forget(player);
    }

    /// Adds an object to a group, unless it is a member. It may be in 256.
    pub fn add_to_group(&mut self, group: &str, object: GlobalId) -> Result<(), Error> {
        self.objects.edit(object, |rules| {
            if !rules.groups.iter().any(|name| **name == *group) {
                rules.groups.push(group.into());
            }
        })
    }

    /// Removes an object from a group, if it is a member.
    pub fn remove_from_group(&mut self, group: &str, object: GlobalId) -> Result<(), Error> {
        self.objects.edit(object, |rules| rules.groups.retain(|name| **name != *group))
    }
}
