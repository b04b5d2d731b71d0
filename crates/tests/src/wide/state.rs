//! The game's own state of each object, and the messages that carry it to clients.

use relevancy::{ConnectionId, Item, ItemKind, ObjectId, ObjectRef, Order, World};

use super::verdict::is_muted;
use crate::{Map, Set};

/// A part of an object's state that is sent only if it has changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    Position,
    Space,
    Owner,
    Health,
    Ammo,
    Outfit,
}

impl Field {
    pub(super) const ALL: [Self; 6] =
        [Self::Position, Self::Space, Self::Owner, Self::Health, Self::Ammo, Self::Outfit];
    /// The fields that the library knows nothing of, so that the game must mark them dirty.
    pub(super) const GAMES_OWN: [Self; 3] = [Self::Health, Self::Ammo, Self::Outfit];

    /// The last tier that has it.
    pub(super) fn coarsest_tier(self) -> u8 {
        match self {
            Self::Health => 0,
            Self::Ammo => 1,
            Self::Position | Self::Space | Self::Owner | Self::Outfit => 3,
        }
    }

    /// Those that a tier has.
    pub(super) fn of_tier(tier: u8) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |field| field.coarsest_tier() >= tier)
    }

    fn bytes(self) -> usize {
        match self {
            Self::Position | Self::Outfit => 12,
            Self::Space | Self::Health | Self::Ammo => 2,
            Self::Owner => 4,
        }
    }
}

/// The value of each field, by its place in [`Field::ALL`].
pub(super) type Values = [u128; Field::ALL.len()];

/// The value of a field that a client lacks.
pub(super) const MISSING: u128 = u128::MAX;

/// The bytes of an item that has no field.
const ID_BYTES: usize = 4;

/// What the game writes for one item.
#[derive(Clone)]
pub(super) struct Message {
    pub(super) item: Item,
    pub(super) written_on: u64,
    /// The fields that go on the wire, each with its value.
    pub(super) fields: Vec<(Field, u128)>,
    /// The whole state when it was written. A client may only compare its copy with this.
    pub(super) truth: Values,
    pub(super) parent: Option<Reference>,
    /// The carrier and the dependents that the client must have before it applies this.
    pub(super) predecessors: Vec<Reference>,
    /// The state that the level file has, if the object is preplaced.
    pub(super) in_level: Option<Values>,
    /// Another object that the message names, since the client was said to surely hold it.
    pub(super) reference: Option<Reference>,
}

impl Message {
    pub(super) fn bytes(&self) -> usize {
        ID_BYTES + self.fields.iter().map(|(field, _)| field.bytes()).sum::<usize>()
    }
}

/// An object as a client looks it up.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub(super) object: ObjectId,
    pub(super) key: u64,
    pub(super) is_preplaced: bool,
}

/// What the game keeps for an object, from its spawn until it is released.
pub(super) struct Entity {
    key: u64,
    parent: Option<ObjectId>,
    values: Values,
    /// The tick that each field's last change belongs to. It is 0 for what is in the level file.
    changed_on: [u64; Field::ALL.len()],
    in_level: Option<Values>,
    may_have_lost_its_record: bool,
    /// What [`predecessors_of`] gave on the last tick.
    predecessors: Vec<ObjectId>,
}

impl Entity {
    /// Whether it is preplaced, and destruction records have been dropped since it ended.
    pub(super) fn may_have_lost_its_record(&self) -> bool {
        self.may_have_lost_its_record
    }

    pub(super) fn in_level(&self) -> Option<Values> {
        self.in_level
    }

    /// The first field of a tier in which a copy lacks a change that belongs to `tick` or an earlier one.
    pub(super) fn stale_field(&self, copy: &Values, tier: u8, tick: u64) -> Option<Field> {
        Field::of_tier(tier).find(|&field| {
            let at = field as usize;
            copy[at] == MISSING || self.changed_on[at] <= tick && copy[at] != self.values[at]
        })
    }

    fn set(&mut self, field: Field, value: u128, tick: u64) {
        if self.values[field as usize] != value {
            self.values[field as usize] = value;
            self.changed_on[field as usize] = tick;
        }
    }

    /// Copies the fields that the library holds too. It marks changes of these by itself.
    fn copy_facts(&mut self, object: ObjectRef<'_>, tick: u64) {
        let owner = object.owner().map_or(0, ConnectionId::to_bits);
        self.set(Field::Owner, u128::from(owner) << 1 | u128::from(object.role_swap()), tick);
        if self.parent.is_none() {
            let pack = |bits: u128, coordinate: f32| bits << 32 | u128::from(coordinate.to_bits());
            let position = object.position().map_or(0, |it| it.into_iter().fold(1, pack));
            self.set(Field::Position, position, tick);
            self.set(Field::Space, object.space().into(), tick);
        }
    }
}

/// An object's carrier and the dependents that go first, unless they may never be sent.
///
/// A dependent that is itself attached is left out, since its two links may contradict each other.
fn predecessors_of(world: &World, object: ObjectRef<'_>) -> Vec<ObjectId> {
    let goes_first = |&dependent: &ObjectId| {
        let dependent = world.object(dependent).unwrap();
        let mut links = dependent.dependencies();
        dependent.attached_to().is_none()
            && links.any(|(on, order)| on == object.id() && order != Order::After)
    };
    let all = object.attached_to().into_iter().chain(object.dependents().filter(goes_first));
    all.filter(|&earlier| !is_muted(world, earlier)).collect()
}

pub(super) struct GameState {
    entities: Map<ObjectId, Entity>,
    /// Each object that was torn off, for one connection or for all.
    tear_offs: Set<(ObjectId, Option<ConnectionId>)>,
    /// The last tick on which each event may be sent.
    expiries: Map<ObjectId, u64>,
    /// Without tiers, a `since` of 0 need not bring the fields that are in the level file.
    has_tiers: bool,
    /// The last tick. A change made now belongs to the next.
    tick: u64,
}

impl GameState {
    pub(super) fn new(world: &World) -> Self {
        let has_tiers = world.classes().any(|(_, class)| !class.tiers.is_empty());
        Self {
            entities: Map::default(),
            tear_offs: Set::default(),
            expiries: Map::default(),
            has_tiers,
            tick: world.tick(),
        }
    }

    /// Notes the time to live of an object that has just been emitted.
    pub(super) fn expire_after(&mut self, object: ObjectId, ttl: u32) {
        self.expiries.insert(object, self.tick + u64::from(ttl));
    }

    /// Whether an object was emitted, and its time has run out.
    pub(super) fn has_expired(&self, object: ObjectId) -> bool {
        self.expiries.get(&object).is_some_and(|&last_tick| last_tick < self.tick)
    }

    /// The number of objects that have been spawned and not released.
    pub(super) fn count(&self) -> usize {
        self.entities.len()
    }

    /// An object's entity, unless it has been released.
    pub(super) fn find(&self, object: ObjectId) -> Option<&Entity> {
        self.entities.get(&object)
    }

    pub(super) fn reference(&self, object: ObjectId) -> Reference {
        let entity = &self.entities[&object];
        Reference { object, key: entity.key, is_preplaced: entity.in_level.is_some() }
    }

    /// The objects that were to go before one on the last tick, and still are.
    pub(super) fn predecessors(&self, world: &World, object: ObjectId) -> Vec<Reference> {
        let Ok(live) = world.object(object) else { return Vec::new() };
        let mut predecessors = predecessors_of(world, live);
        predecessors.retain(|earlier| self.entities[&object].predecessors.contains(earlier));
        predecessors.into_iter().map(|earlier| self.reference(earlier)).collect()
    }

    /// An object, then its parents. Any of them may have ended.
    pub(super) fn lineage(&self, object: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::successors(Some(object), |&member| self.find(member)?.parent)
    }

    /// Whether an object, or one of its parents, was torn off for a connection.
    pub(super) fn is_torn_off(&self, object: ObjectId, connection: ConnectionId) -> bool {
        self.lineage(object).any(|member| {
            self.tear_offs.contains(&(member, None))
                || self.tear_offs.contains(&(member, Some(connection)))
        })
    }

    /// The objects that were torn off for one connection, each with that connection.
    pub(super) fn personal_tear_offs(&self) -> impl Iterator<Item = (ObjectId, ConnectionId)> {
        self.tear_offs.iter().filter_map(|&(object, connection)| Some((object, connection?)))
    }

    pub(super) fn spawn(&mut self, object: ObjectRef<'_>) {
        let born_on = if object.is_preplaced() { 0 } else { self.tick + 1 };
        let mut entity = Entity {
            key: object.key(),
            parent: object.parent(),
            values: [object.key().into(); Field::ALL.len()],
            changed_on: [born_on; Field::ALL.len()],
            in_level: None,
            may_have_lost_its_record: false,
            predecessors: Vec::new(),
        };
        entity.copy_facts(object, born_on);
        entity.in_level = object.is_preplaced().then_some(entity.values);
        self.entities.insert(object.id(), entity);
    }

    /// Changes one of the game's own fields. It has few values, so that it often changes back.
    pub(super) fn change(&mut self, object: ObjectId, field: Field) {
        let entity = self.entities.get_mut(&object).expect("a live object has an entity");
        entity.set(field, (entity.values[field as usize] + 1) % 3, self.tick + 1);
    }

    pub(super) fn tear_off(&mut self, object: ObjectId, connection: Option<ConnectionId>) {
        self.tear_offs.insert((object, connection));
    }

    pub(super) fn drop_records(&mut self, world: &World) {
        for (&object, entity) in &mut self.entities {
            entity.may_have_lost_its_record =
                entity.in_level.is_some() && world.object(object).is_err();
        }
    }

    /// Takes in the facts as a tick has found them.
    pub(super) fn begin_tick(&mut self, world: &World) {
        self.tick = world.tick();
        for object in world.objects() {
            let entity = self.entities.get_mut(&object.id());
            let entity = entity.expect("a live object was released");
            entity.copy_facts(object, self.tick);
            entity.predecessors = predecessors_of(world, object);
        }
        self.tear_offs.retain(|(object, _)| self.entities.contains_key(object));
    }

    pub(super) fn release(&mut self, object: ObjectId, key: u64) {
        self.expiries.remove(&object);
        let released = self.entities.remove(&object).map(|entity| entity.key);
        assert_eq!(released, Some(key), "{object} was released twice, or with the wrong key");
    }

    /// Writes what an item asks for, and no more.
    pub(super) fn write(&self, item: Item) -> Message {
        let Some(entity) = self.find(item.object) else {
            panic!("tick {}: {item:?} names an object that has been released", self.tick);
        };
        assert_eq!(item.key, entity.key, "tick {}: {item:?} has the wrong key", self.tick);
        let is_asked_for = |&field: &Field| match item.kind {
            ItemKind::Spawn | ItemKind::TearOff => true,
            ItemKind::Update { since: 0 } if self.has_tiers => true,
            ItemKind::Update { since } => entity.changed_on[field as usize] > since,
            ItemKind::FastShared => field == Field::Position,
            ItemKind::Despawn { .. } => false,
        };
        let fields = Field::of_tier(item.tier).filter(is_asked_for);
        Message {
            item,
            written_on: self.tick,
            fields: fields.map(|field| (field, entity.values[field as usize])).collect(),
            truth: entity.values,
            parent: entity.parent.map(|parent| self.reference(parent)),
            in_level: entity.in_level,
            predecessors: Vec::new(),
            reference: None,
        }
    }
}
