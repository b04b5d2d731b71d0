//! Compares what the library says just after a tick with what the model expects.

use relevancy::{ConnectionId, ObjectId, Reason, Replicator, ScopeEvent, Stage};

use super::Scope;
use super::facts::Facts;
use super::household::Household;
use crate::server::Handles;
use crate::{Map, Set};

pub(super) fn scope(net: &Replicator, connection: ConnectionId, expected: &Scope) {
    let found = Vec::from_iter(net.scope(connection).unwrap());
    let distinct = Set::from_iter(found.iter().copied());
    let tick = net.world().tick();
    assert_eq!(found.len(), distinct.len(), "tick {tick}, {connection}: `scope` has repeats");
    if let Some(&object) = distinct.symmetric_difference(expected.objects()).next() {
        let should = if expected.contains(object) { "should" } else { "should not" };
        let why = net.explain(connection, object);
        panic!("tick {tick}, {connection}: {object} {should} be in scope, and is {why:?}");
    }
}

pub(super) fn tiers(net: &Replicator, connection: ConnectionId, expected: &Scope) {
    for &object in expected.objects() {
        let Some(tier) = expected.tier(object) else { continue };
        if net.tier(connection, object) != Ok(Some(tier)) {
            let why = net.explain(connection, object).unwrap();
            panic!(
                "tick {}, {connection}: {object} should be at tier {tier}, and is {why}",
                net.world().tick()
            );
        }
    }
}

pub(super) fn events(
    net: &Replicator,
    connection: ConnectionId,
    before: &Scope,
    now: &Scope,
    handles: &Handles,
) {
    let compare = |what: &str, events: &[ScopeEvent], in_this: &Scope, not_in_this: &Scope| {
        let difference = in_this.objects().difference(not_in_this.objects());
        let mut expected = Vec::from_iter(difference.map(|&it| (it, handles.key(it))));
        let mut found = Vec::from_iter(events.iter().map(|event| (event.object, event.key)));
        expected.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, expected, "tick {}, {connection}: what {what}", net.world().tick());
    };
    compare("entered", net.entered(connection).unwrap(), now, before);
    compare("left", net.left(connection).unwrap(), before, now);
}

/// Asks about every object for one connection.
pub(super) fn every_pair(
    net: &Replicator,
    facts: &Facts<'_>,
    homes: &[Household<'_>],
    expected: &Scope,
) {
    let connection = homes[0].head();
    let allowed = Set::from_iter(net.stage(connection, Stage::Allowed).unwrap());
    for fact in facts.iter() {
        let in_scope = expected.contains(fact.id);
        let is_allowed = homes.iter().any(|home| home.is_allowed(fact));
        let why = net.explain(connection, fact.id).unwrap();
        let is_said_to_be_allowed = !why.reason.is_forbidden() && why.reason != Reason::TornOff;
        let is_right = why.in_scope == in_scope
            && net.is_in_scope(connection, fact.id) == Ok(in_scope)
            && why.reason != Reason::Outdated
            && is_said_to_be_allowed == is_allowed
            && (fact.object.parent().is_some() || allowed.contains(&fact.id) == is_allowed);
        assert!(
            is_right,
            "tick {}, {connection}: {:?} should have in_scope = {in_scope} and allowed = \
             {is_allowed}, and is {why}",
            net.world().tick(),
            fact.object,
        );
    }
}

/// Asks about every connection for one object.
pub(super) fn watchers(net: &Replicator, object: ObjectId, scopes: &Map<ConnectionId, Scope>) {
    let watching = scopes.iter().filter(|(_, scope)| scope.contains(object));
    let mut expected = Vec::from_iter(watching.map(|(&connection, _)| connection));
    let mut found = Vec::from_iter(net.watchers(object).unwrap());
    expected.sort_unstable();
    found.sort_unstable();
    assert_eq!(found, expected, "tick {}: the watchers of {object}", net.world().tick());
}

pub(super) fn relevant(net: &Replicator, scopes: &Map<ConnectionId, Scope>) {
    let expected = Set::from_iter(scopes.values().flat_map(Scope::objects).copied());
    let found = Set::from_iter(net.relevant());
    assert!(found == expected, "tick {}: `relevant` is wrong", net.world().tick());
}
