//! The handles that a game has been given.

use fastrand::Rng;
use relevancy::{ConnectionId, GroupId, ObjectId, World};

use crate::Map;

/// Every live handle, and a few stale ones, so that some calls are refused.
#[derive(Default)]
pub(crate) struct Handles {
    objects: Vec<ObjectId>,
    connections: Vec<ConnectionId>,
    groups: Vec<GroupId>,
    /// The key of every object that there has been.
    keys: Map<ObjectId, u64>,
    last_key: u64,
}

impl Handles {
    /// A key above all earlier ones. The model breaks a cap's ties by that order.
    pub(super) fn next_key(&mut self) -> u64 {
        self.last_key += 1;
        self.last_key
    }

    pub(super) fn add_object(&mut self, object: ObjectId, key: u64) {
        self.objects.push(object);
        self.keys.insert(object, key);
    }

    pub(super) fn add_connection(&mut self, connection: ConnectionId) {
        self.connections.push(connection);
    }

    pub(super) fn add_group(&mut self, group: GroupId) {
        self.groups.push(group);
    }

    pub(crate) fn objects(&self) -> &[ObjectId] {
        &self.objects
    }

    /// The key that an object was spawned with, even if it has ended.
    pub(crate) fn key(&self, object: ObjectId) -> u64 {
        *self.keys.get(&object).unwrap_or_else(|| panic!("{object} was never spawned"))
    }

    pub(super) fn any_object(&self, rng: &mut Rng) -> ObjectId {
        rng.choice(&self.objects).copied().unwrap_or(ObjectId::from_bits(u64::MAX))
    }

    pub(super) fn any_connection(&self, rng: &mut Rng) -> ConnectionId {
        rng.choice(&self.connections).copied().unwrap_or(ConnectionId::from_bits(0))
    }

    pub(super) fn any_group(&self, rng: &mut Rng) -> GroupId {
        rng.choice(&self.groups).copied().unwrap_or(GroupId::from_bits(1 << 32 | 99))
    }

    pub(super) fn forget_some_stale(&mut self, world: &World, rng: &mut Rng) {
        self.objects.retain(|&id| world.object(id).is_ok() || rng.u8(..3) == 0);
        self.connections.retain(|&id| world.connection(id).is_ok() || rng.u8(..3) == 0);
        self.groups.retain(|&id| world.group(id).is_ok() || rng.u8(..3) == 0);
    }
}
