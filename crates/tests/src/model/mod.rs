//! A naive model of scope, and the comparison of the library's answers with it.
//!
//! It reads the facts back as a game can, and decides every pair of a connection and an object
//! from scratch on every tick. It shares no code with the library.

mod body;
mod compare;
mod driver_rules;
mod facts;
mod household;
mod scope;
mod sight;
mod walls;

use relevancy::{ConnectionId, Item, ObjectId, ObjectRef, Replicator, Role, View, World};

pub(crate) use body::Body;
pub(crate) use driver_rules::DriverRules;
pub(crate) use scope::Scope;

use crate::server::Handles;
use crate::{Digest, Map};
use facts::{Fact, Facts};
use household::Household;

/// The share of the costly questions that are asked on each tick. They are those about every
/// object for one connection, and about every connection for one object.
#[derive(Clone, Copy)]
pub(crate) struct Audit {
    /// Each connection and each object has its turn once in so many ticks.
    pub(crate) period: u64,
}

impl Audit {
    pub(crate) const EVERYTHING: Self = Self { period: 1 };

    fn includes(self, number: usize, tick: u64) -> bool {
        (number as u64 + tick).is_multiple_of(self.period)
    }
}

pub(crate) struct Model {
    audit: Audit,
    /// The scope of each connection that got output on the last tick.
    scopes: Map<ConnectionId, Scope>,
    /// The scope of any other.
    empty: Scope,
    digest: Digest,
}

impl Model {
    pub(crate) fn new(audit: Audit) -> Self {
        Self { audit, scopes: Map::default(), empty: Scope::default(), digest: Digest::default() }
    }

    /// What a connection should have, as of the last tick.
    pub(crate) fn scope(&self, connection: ConnectionId) -> &Scope {
        self.scopes.get(&connection).unwrap_or(&self.empty)
    }

    /// A hash of every scope so far.
    pub(crate) fn scope_hash(&self) -> u64 {
        self.digest.value()
    }

    /// Who is to get the tear-off of a root object, if it is emitted now and a tick follows at once.
    pub(crate) fn audience_of_event(
        &self,
        world: &World,
        rules: &DriverRules,
        object: ObjectId,
    ) -> Vec<ConnectionId> {
        let facts = Facts::read(world, rules);
        let fact = facts.get(object);
        let heads = world.connections().filter(|it| it.parent().is_none()).map(|it| it.id());
        let gets_it = |&head: &ConnectionId| {
            let mut homes = Household::all(world, rules, head);
            for home in &mut homes {
                home.end_targets(object);
            }
            let before = self.scope(head);
            let next = before.next(&facts, &homes, world.tick() + 1, Some(object));
            if next.contains(object) {
                return next.tier(object).is_some();
            }
            let is_allowed = homes.iter().any(|home| home.allows_before_a_tear_off(fact));
            before.tier(object).is_some() && fact.class.linger_updates && is_allowed
        };
        heads.filter(gets_it).collect()
    }

    /// Works out the scopes of the tick that has just run, and compares the library's with them.
    /// No fact may have changed since that tick.
    pub(crate) fn check_tick(&mut self, net: &Replicator, rules: &DriverRules, handles: &Handles) {
        assert_eq!(net.inconsistency(), None);
        let world = net.world();
        let facts = Facts::read(world, rules);
        let earlier = std::mem::take(&mut self.scopes);
        let heads = world.connections().filter(|connection| connection.parent().is_none());
        for (number, head) in heads.enumerate() {
            let homes = Household::all(world, rules, head.id());
            let before = earlier.get(&head.id()).unwrap_or(&self.empty);
            let scope = before.next(&facts, &homes, world.tick(), None);
            compare::scope(net, head.id(), &scope);
            compare::tiers(net, head.id(), &scope);
            compare::events(net, head.id(), before, &scope, handles);
            if self.audit.includes(number, world.tick()) {
                compare::every_pair(net, &facts, &homes, &scope);
            }
            let mut keys = Vec::from_iter(scope.objects().iter().map(|&it| facts.get(it).key));
            keys.sort_unstable();
            self.digest.add_list(keys);
            self.scopes.insert(head.id(), scope);
        }
        compare::relevant(net, &self.scopes);
        for (number, fact) in facts.iter().enumerate() {
            if self.audit.includes(number, world.tick()) {
                compare::watchers(net, fact.id, &self.scopes);
            }
        }
    }
}

/// The views that serve a connection.
pub(crate) fn views(world: &World, rules: &DriverRules, connection: ConnectionId) -> Vec<View> {
    Household::all(world, rules, connection).iter().flat_map(Household::views).collect()
}

/// The same, each with an object's cull distance for it.
pub(crate) fn cull_distances(
    world: &World,
    rules: &DriverRules,
    connection: ConnectionId,
    object: ObjectRef<'_>,
) -> Vec<(View, f32)> {
    let fact = Fact::read(world, object, rules);
    let homes = Household::all(world, rules, connection);
    // Where a spectator's kept copies are concerned, its player's views have its own cull distances.
    let own_distance = object.cull_distance_for(connection).unwrap_or(fact.cull_distance);
    let borrowed = homes[1..].iter().flat_map(Household::views).map(|view| (view, own_distance));
    homes[0].cull_distances(&fact).chain(borrowed).collect()
}

/// Checks that an item has the key, the class and the role of its object, if that is alive.
pub(crate) fn check_item(world: &World, connection: ConnectionId, item: &Item) {
    let Ok(object) = world.object(item.object) else { return };
    let is_owner = object.owner().is_some_and(|owner| {
        owner == connection || world.connection(owner).unwrap().parent() == Some(connection)
    });
    let role = match (is_owner, object.role_swap()) {
        (false, _) => Role::Simulated,
        (true, false) => Role::Autonomous,
        (true, true) => Role::Authority,
    };
    assert_eq!(
        (item.key, item.class, item.role),
        (object.key(), object.class_id(), role),
        "tick {}, {connection}: {item:?} does not describe its object",
        world.tick()
    );
}
