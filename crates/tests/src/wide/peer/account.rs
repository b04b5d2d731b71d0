//! What the game has sent to one client, and whether each item was one that it may be offered.

use relevancy::{
    ConnectionId, Delivery, DespawnReason, Item, ItemKind, ObjectId, Replicator, World,
};

use super::Frame;
use crate::model::check_item;
use crate::wide::state::{GameState, Message, Reference};
use crate::{Map, Set};

pub(crate) struct Account {
    connection: ConnectionId,
    /// The items and the bytes since it connected.
    items: u64,
    bytes: u64,
    /// The bytes that the budget still allows on this tick. Below 0, it is a debt.
    balance: i64,
    /// The kind of the last item for each object, since the client last started over.
    last_items: Map<ObjectId, ItemKind>,
    /// The kind of each item of this tick.
    sent_on_this_tick: Map<ObjectId, ItemKind>,
    is_past_despawns: bool,
    was_just_resynced: bool,
    /// Whether a packet of this tick may have been reported lost already.
    may_have_lost_items: bool,
    /// The objects that were torn off for this client alone, and that the tick found forbidden.
    forbidden_tear_offs: Set<ObjectId>,
    /// For each object in scope, the tick on which it entered.
    entered_on: Map<ObjectId, u64>,
    /// The objects of the last few items, which are the ones most worth asking about.
    recent: Vec<ObjectId>,
}

impl Account {
    const MAX_RECENT: usize = 12;

    pub(super) fn new(connection: ConnectionId) -> Self {
        Self {
            connection,
            items: 0,
            bytes: 0,
            balance: 0,
            last_items: Map::default(),
            sent_on_this_tick: Map::default(),
            is_past_despawns: false,
            was_just_resynced: false,
            may_have_lost_items: false,
            forbidden_tear_offs: Set::default(),
            entered_on: Map::default(),
            recent: Vec::new(),
        }
    }

    pub(crate) fn connection(&self) -> ConnectionId {
        self.connection
    }

    /// The items and the bytes that were sent since the client connected.
    pub(crate) fn traffic(&self) -> (u64, u64) {
        (self.items, self.bytes)
    }

    pub(crate) fn has_budget_left(&self) -> bool {
        self.balance > 0
    }

    /// Whether the client has an object, if all that was sent arrives.
    pub(crate) fn holds(&self, Reference { object, is_preplaced, .. }: Reference) -> bool {
        match self.last_item(object) {
            None => is_preplaced,
            Some(ItemKind::Spawn | ItemKind::Update { .. } | ItemKind::FastShared) => true,
            Some(ItemKind::Despawn { .. } | ItemKind::TearOff) => false,
        }
    }

    /// Whether an object has been spawned on the client, and not removed since.
    pub(crate) fn was_spawned(&self, object: ObjectId) -> bool {
        self.holds(Reference { object, key: 0, is_preplaced: false })
    }

    /// Those of an object's predecessors that the client must have when it applies its spawn.
    pub(super) fn needed_before(
        &self,
        item: Item,
        world: &World,
        frame: Frame<'_>,
    ) -> Vec<Reference> {
        let mut needed = frame.state.predecessors(world, item.object);
        needed.retain(|earlier| {
            // One that has waited for long may have been skipped for good.
            let is_new = |&entered_on: &u64| world.tick() - entered_on < 30;
            item.kind == ItemKind::Spawn && self.entered_on.get(&earlier.object).is_some_and(is_new)
        });
        needed
    }

    pub(crate) fn last_item(&self, object: ObjectId) -> Option<ItemKind> {
        self.last_items.get(&object).copied()
    }

    /// Whether an object has had an item on this tick, other than a fast shared one.
    pub(crate) fn was_just_sent(&self, object: ObjectId) -> bool {
        self.sent_on_this_tick.get(&object).is_some_and(|&kind| kind != ItemKind::FastShared)
    }

    /// Whether the client was resynced since the last tick.
    pub(crate) fn was_just_resynced(&self) -> bool {
        self.was_just_resynced
    }

    pub(crate) fn items_on_this_tick(&self) -> usize {
        self.sent_on_this_tick.len()
    }

    pub(crate) fn recent(&self) -> &[ObjectId] {
        &self.recent
    }

    /// Renews the budget, just after a tick.
    pub(crate) fn begin_tick(&mut self, net: &Replicator, state: &GameState) {
        let set = net.world().connection(self.connection).unwrap();
        let budget =
            match set.budget_control().filter(|_| net.world().config().delivery != Delivery::Off) {
                Some(control) => {
                    let controlled = net.link(self.connection).unwrap().budget.unwrap();
                    let limited = |bound: u32| bound.min(set.budget().unwrap_or(u32::MAX));
                    assert!(
                        (limited(control.min)..=limited(control.max)).contains(&controlled),
                        "a budget of {controlled} under {control:?}"
                    );
                    Some(controlled)
                }
                None => set.budget(),
            };
        self.balance = budget.map_or(i64::MAX, |bytes| self.balance.min(0) + i64::from(bytes));
        self.sent_on_this_tick.clear();
        self.is_past_despawns = false;
        self.was_just_resynced = false;
        self.may_have_lost_items = false;

        for event in net.left(self.connection).unwrap() {
            self.entered_on.remove(&event.object);
        }
        for event in net.entered(self.connection).unwrap() {
            self.entered_on.insert(event.object, net.world().tick());
        }

        // The rules may change before the item is taken, so they are read now.
        self.forbidden_tear_offs.clear();
        let own = state.personal_tear_offs().filter(|&(_, other)| other == self.connection);
        let mut torn = Vec::from_iter(own.map(|(object, _)| object));
        while let Some(id) = torn.pop() {
            let Ok(object) = net.world().object(id) else { continue };
            torn.extend(object.subobjects());
            if net.explain(self.connection, id).unwrap().reason.is_forbidden() {
                self.forbidden_tear_offs.insert(id);
            }
        }
    }

    pub(super) fn charge(&mut self, bytes: usize) {
        self.balance -= bytes as i64;
    }

    pub(super) fn resync(&mut self) {
        self.last_items.clear();
        self.was_just_resynced = true;
    }

    pub(crate) fn note_report(&mut self) {
        self.may_have_lost_items |= !self.sent_on_this_tick.is_empty();
    }

    /// Checks an item that is on offer, against the world as it is and the items before it.
    pub(super) fn check_offer(&self, message: &Message, world: &World, frame: Frame<'_>) {
        let item = message.item;
        check_item(world, self.connection, &item);
        let fault = self
            .breach_of_permission(item, world, frame)
            .or_else(|| self.breach_of_budget(item))
            .or_else(|| self.breach_of_order(message));
        if let Some(fault) = fault {
            panic!("tick {}, {}: {item:?} {fault}", world.tick(), self.connection);
        }
    }

    pub(super) fn record_sent(&mut self, message: &Message) {
        let Item { kind, object, .. } = message.item;
        self.items += 1;
        self.bytes += message.bytes() as u64;
        if kind != ItemKind::FastShared {
            self.balance -= message.bytes() as i64;
        }
        self.last_items.insert(object, kind);
        self.sent_on_this_tick.insert(object, kind);
        self.is_past_despawns |= !is_despawn(kind);
        if self.recent.len() == Self::MAX_RECENT {
            self.recent.remove(0);
        }
        self.recent.push(object);
    }

    fn breach_of_permission(
        &self,
        Item { kind, object, tier, .. }: Item,
        world: &World,
        frame: Frame<'_>,
    ) -> Option<&'static str> {
        let in_scope = frame.model.scope(self.connection).contains(object);
        let is_torn_off = || frame.state.is_torn_off(object, self.connection);
        match kind {
            ItemKind::Spawn | ItemKind::Update { .. } | ItemKind::FastShared if !in_scope => {
                Some("is for an object that is not in scope")
            }
            ItemKind::Spawn | ItemKind::Update { .. } | ItemKind::FastShared
                if frame.model.scope(self.connection).tier(object) != Some(tier) =>
            {
                Some("is for an object that is quiet, or has another tier")
            }
            ItemKind::TearOff if frame.state.has_expired(object) => {
                Some("is for an event that has expired")
            }
            ItemKind::Despawn { .. } | ItemKind::TearOff if in_scope => {
                Some("is for an object that is in scope")
            }
            ItemKind::FastShared if !frame.fast_shared.contains(&object) => {
                Some("was not listed by `fast_shared`")
            }
            ItemKind::TearOff if !is_torn_off() => Some("is for an object that is not torn off"),
            ItemKind::TearOff if self.forbidden_tear_offs.contains(&object) => {
                Some("is for an object that is forbidden")
            }
            ItemKind::Despawn { .. } if world.object(object).is_ok_and(|it| it.is_preplaced()) => {
                Some("is for a preplaced object that lives")
            }
            ItemKind::Despawn { reason: DespawnReason::Destroyed }
                if world.object(object).is_ok() && !is_torn_off() =>
            {
                Some("is for an object that lives")
            }
            _ => None,
        }
    }

    fn breach_of_budget(&self, item: Item) -> Option<&'static str> {
        let is_paid_for = item.kind == ItemKind::FastShared || self.has_budget_left();
        if is_paid_for { None } else { Some("is offered with the budget spent") }
    }

    fn breach_of_order(&self, message: &Message) -> Option<&'static str> {
        let Item { kind, object, .. } = message.item;
        let parents_item = message.parent.and_then(|it| self.sent_on_this_tick.get(&it.object));
        // A multicast forces a spawn on this very tick, even one that has just been sent and lost.
        let may_repeat = kind == ItemKind::Spawn && self.may_have_lost_items;
        if self.sent_on_this_tick.contains_key(&object) && !may_repeat {
            Some("is the object's second item on this tick")
        } else if is_despawn(kind) && self.is_past_despawns {
            Some("comes after items that are not despawns")
        } else if is_despawn(kind) && parents_item.is_some() {
            Some("comes after its parent's despawn")
        } else {
            None
        }
    }
}

fn is_despawn(kind: ItemKind) -> bool {
    matches!(kind, ItemKind::Despawn { .. })
}
