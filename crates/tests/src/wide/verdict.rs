//! Whether a game has settled, and whether each client then has what it should.

use relevancy::{ConnectionId, Delivery, ObjectId, ObjectRef, OnLeave, Replicator, Stage, World};

use super::network::Network;
use super::peer::Peer;
use super::state::{Field, GameState, MISSING};
use crate::server::Server;
use crate::{Condition, Set};

/// The first thing that is still to be sent, to arrive or to run out.
pub(super) fn unfinished_business(server: &Server<Network>) -> Option<String> {
    let net = &server.net;
    for (&connection, peer) in &server.clients.peers {
        let is_owed = |&object: &ObjectId| {
            !is_muted(net.world(), object) || net.is_in_scope(connection, object) != Ok(true)
        };
        if let Some(object) =
            net.stage(connection, Stage::Pending).unwrap().into_iter().find(is_owed)
        {
            let why = net.explain(connection, object).unwrap();
            return Some(format!("for {connection}, {object} is {why}"));
        }
        if net.connection_stats(connection).unwrap().lingering > 0 {
            return Some(format!("objects linger for {connection}"));
        }
        if !peer.link.is_idle(net.world().tick()) {
            return Some(format!("packets for {connection} are on their way"));
        }
    }
    None
}

/// Each client must have its scope and what it may keep, and nothing else.
pub(super) fn check_copies(server: &mut Server<Network>) {
    let Server { net, clients: Network { state, peers, .. }, .. } = server;
    if net.world().config().delivery == Delivery::Off {
        return;
    }
    for (&connection, peer) in peers {
        check_scope_is_held(net, state, connection, peer);
        check_the_rest_may_be_kept(net, state, connection, peer);
    }
}

/// A client has all that is in its scope, and every field of what is awake is the newest.
fn check_scope_is_held(
    net: &Replicator,
    state: &GameState,
    connection: ConnectionId,
    peer: &mut Peer,
) {
    let world = net.world();
    for object in net.scope(connection).unwrap().filter(|&object| !is_muted(world, object)) {
        let entity = state.find(object).unwrap();
        let Some(copy) = peer.client.copy_of(object, entity.in_level()) else {
            panic!("in the end, {connection} lacks {object}, which is in its scope");
        };
        let tier = net.tier(connection, object).unwrap().unwrap();
        let missing = Field::of_tier(tier).find(|&field| copy[field as usize] == MISSING);
        assert_eq!(missing, None, "in the end, {connection} lacks a field of {object}");
        if !world.object(object).unwrap().is_dormant_for(connection) {
            let stale = entity.stale_field(&copy, tier, world.tick());
            assert_eq!(stale, None, "in the end, {connection} has a stale field of {object}");
            peer.tally.coverage.note(Condition::FinalCopy);
        }
    }
}

fn check_the_rest_may_be_kept(
    net: &Replicator,
    state: &GameState,
    connection: ConnectionId,
    peer: &Peer,
) {
    let allowed = Set::from_iter(net.stage(connection, Stage::Allowed).unwrap());
    for object in peer.client.spawned() {
        assert!(state.find(object).is_some(), "in the end, {connection} has the released {object}");
        if net.is_in_scope(connection, object) == Ok(true) {
            continue;
        }
        let may_keep = match lineage(net.world(), object).last() {
            // It has ended for this client, and whether a view came close is the library's to say.
            None => true,
            Some(root) if root.is_torn_off_for(connection) => true,
            Some(root) => {
                (allowed.contains(&object) || root.class().keep_when_forbidden)
                    && (root.is_preplaced() || root.class().on_leave != OnLeave::Despawn)
            }
        };
        let why = net.explain(connection, object).unwrap();
        let is_known = net.holds(connection, object).unwrap();
        assert!(
            may_keep && is_known,
            "in the end, {connection} still has {object}, which is {why}"
        );
    }
}

/// A live object, then its parents.
fn lineage(world: &World, object: ObjectId) -> impl Iterator<Item = ObjectRef<'_>> {
    std::iter::successors(world.object(object).ok(), |object| world.object(object.parent()?).ok())
}

/// Whether its priority, or a parent's, is 0, so that it is never sent by itself.
pub(super) fn is_muted(world: &World, object: ObjectId) -> bool {
    lineage(world, object).any(|member| member.priority() == 0.0)
}
