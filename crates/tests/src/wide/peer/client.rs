//! A client that applies items field by field, and objects to any that break the contract.

use relevancy::{Acks, ConnectionId, ItemKind, ObjectId, PacketReceiver};

use super::link::Packet;
use crate::wide::state::{Field, MISSING, Message, Reference, Values};
use crate::{Condition, Coverage, Map, Set};

/// A client's copy of an object.
struct Replica {
    values: Values,
    /// The tick of the last spawn or update that was applied.
    as_of: u64,
    is_preplaced: bool,
}

pub(crate) struct Client {
    connection: ConnectionId,
    receiver: PacketReceiver,
    /// A preplaced object is here only once it has had an item.
    replicas: Map<ObjectId, Replica>,
    /// The subobjects that were spawned under each object.
    subobjects: Map<ObjectId, Vec<ObjectId>>,
    /// The preplaced objects that it has removed.
    removed: Set<ObjectId>,
    /// The object that each short id stands for, from its spawn until its removal.
    by_wire_id: Map<u32, ObjectId>,
}

impl Client {
    pub(super) fn new(connection: ConnectionId) -> Self {
        Self {
            connection,
            receiver: PacketReceiver::new(),
            replicas: Map::default(),
            subobjects: Map::default(),
            removed: Set::default(),
            by_wire_id: Map::default(),
        }
    }

    /// Its copy of an object, which is `in_level` for a preplaced one that has had no item.
    pub(crate) fn copy_of(&self, object: ObjectId, in_level: Option<Values>) -> Option<Values> {
        let replicated = self.replicas.get(&object).map(|replica| replica.values);
        replicated.or(in_level.filter(|_| !self.removed.contains(&object)))
    }

    /// The objects that it has from spawns, and not from the level file.
    pub(crate) fn spawned(&self) -> impl Iterator<Item = ObjectId> {
        self.replicas.iter().filter(|(_, replica)| !replica.is_preplaced).map(|(&object, _)| object)
    }

    pub(super) fn acks(&self) -> Option<Acks> {
        self.receiver.acks()
    }

    /// Starts over from the level file.
    pub(super) fn clear(&mut self) {
        self.replicas.clear();
        self.subobjects.clear();
        self.removed.clear();
        self.by_wire_id.clear();
    }

    /// Applies a packet unless it is out of date. Returns whether it did.
    pub(super) fn receive(&mut self, packet: Packet, coverage: &mut Coverage) -> bool {
        let is_accepted = packet.id.is_none_or(|id| self.receiver.accept(id.wire()));
        if is_accepted {
            for message in &packet.messages {
                if let Err(fault) = self.apply(message, coverage) {
                    let Message { written_on, item, .. } = message;
                    panic!("tick {written_on}, {}: {item:?} {fault}", self.connection);
                }
            }
        }
        is_accepted
    }

    fn apply(&mut self, message: &Message, coverage: &mut Coverage) -> Result<(), String> {
        let object = message.item.object;
        if let Some(other) = self.by_wire_id.get(&object.wire()).filter(|&&other| other != object) {
            return Err(format!("has the short id of {other}, which the client holds"));
        }
        if let Some(other) = message.reference {
            if !self.has(other) {
                return Err(format!("names the key {}, which the client lacks", other.key));
            }
            coverage.note(Condition::Reference);
        }
        for &earlier in &message.predecessors {
            if !self.has(earlier) {
                return Err(format!("came before the key {}, which is to go first", earlier.key));
            }
            coverage.note(Condition::Predecessor);
        }
        match message.item.kind {
            ItemKind::Spawn => {
                self.spawn(message)?;
                coverage.note(Condition::Spawn);
            }
            ItemKind::Update { since } => {
                let lacks = |copy: Values| {
                    Field::of_tier(message.item.tier).any(|it| copy[it as usize] == MISSING)
                };
                let lacked_fields = self.copy_of(object, message.in_level).is_some_and(lacks);
                self.update(message, since)?;
                let is_partial = (1..Field::ALL.len()).contains(&message.fields.len());
                coverage.note_if(is_partial, Condition::PartialUpdate);
                coverage.note_if(message.item.tier > 0, Condition::CoarseUpdate);
                coverage.note_if(lacked_fields, Condition::FinerTier);
            }
            ItemKind::FastShared => {
                self.write_fields(message)?;
                coverage.note(Condition::FastShared);
            }
            ItemKind::TearOff => {
                self.remove(message);
                coverage.note(Condition::TearOff);
            }
            ItemKind::Despawn { .. } => {
                self.remove(message);
                self.remove_subobjects(message.item.object);
                coverage.note(Condition::Despawn);
            }
        }
        Ok(())
    }

    fn has(&self, Reference { object, is_preplaced, .. }: Reference) -> bool {
        self.replicas.contains_key(&object) || is_preplaced && !self.removed.contains(&object)
    }

    fn spawn(&mut self, message: &Message) -> Result<(), String> {
        if message.in_level.is_some() {
            return Err("spawns a preplaced object".into());
        }
        if let Some(parent) = message.parent {
            if !self.has(parent) {
                return Err("came before its parent".into());
            }
            self.subobjects.entry(parent.object).or_default().push(message.item.object);
        }
        let blank =
            Replica { values: [MISSING; _], as_of: message.written_on, is_preplaced: false };
        self.replicas.insert(message.item.object, blank);
        self.by_wire_id.insert(message.item.object.wire(), message.item.object);
        self.write_fields(message).map(drop)
    }

    /// After an update, the fields that it left out must be right too.
    fn update(&mut self, message: &Message, since: u64) -> Result<(), String> {
        let replica = self.write_fields(message)?;
        if since > replica.as_of {
            return Err(format!("is for a copy that is as of tick {}", replica.as_of));
        }
        replica.as_of = message.written_on;
        // Like a game that hides what it can no longer trust, it drops the fields of finer tiers.
        for field in Field::ALL.into_iter().filter(|it| it.coarsest_tier() < message.item.tier) {
            replica.values[field as usize] = MISSING;
        }
        let is_wrong =
            |&field: &Field| replica.values[field as usize] != message.truth[field as usize];
        match Field::of_tier(message.item.tier).find(is_wrong) {
            Some(field) => Err(format!("leaves the field {field:?} wrong")),
            None => Ok(()),
        }
    }

    fn write_fields(&mut self, message: &Message) -> Result<&mut Replica, String> {
        let object = message.item.object;
        let Some(values) = self.copy_of(object, message.in_level) else {
            return Err("is for an object that the client lacks".into());
        };
        let from_level = Replica { values, as_of: 0, is_preplaced: true };
        let replica = self.replicas.entry(object).or_insert(from_level);
        for &(field, value) in &message.fields {
            replica.values[field as usize] = value;
        }
        Ok(replica)
    }

    fn remove(&mut self, message: &Message) {
        self.by_wire_id.remove(&message.item.object.wire());
        self.replicas.remove(&message.item.object);
        if message.in_level.is_some() {
            self.removed.insert(message.item.object);
        }
    }

    fn remove_subobjects(&mut self, parent: ObjectId) {
        for subobject in self.subobjects.remove(&parent).unwrap_or_default() {
            if self.replicas.remove(&subobject).is_some() {
                self.by_wire_id.remove(&subobject.wire());
            }
            self.remove_subobjects(subobject);
        }
    }
}
