//! Whether a client has ended up with what it should have.

use relevancy::{ConnectionId, Delivery, ObjectId, ObjectRef, OnLeave, Stage, World};
use relevancy_core::Replicator;
use relevancy_core::driver::Driver;

use super::Harness;
use super::client::Client;

/// An object, then its parents.
fn lineage(world: &World, object: ObjectId) -> impl Iterator<Item = ObjectRef<'_>> {
    std::iter::successors(world.object(object).ok(), |object| world.object(object.parent()?).ok())
}

fn is_muted(world: &World, object: ObjectId) -> bool {
    lineage(world, object).any(|member| member.priority() == 0.0)
}

fn stage<D: Driver>(
    net: &Replicator<D>,
    connection: ConnectionId,
    stage: Stage,
) -> Result<Vec<ObjectId>, String> {
    net.stage(connection, stage).map_err(|error| error.to_string())
}

pub(super) fn is_quiet<D: Driver>(
    net: &Replicator<D>,
    connection: ConnectionId,
    client: &Client,
) -> Result<(), String> {
    let is_owed = |&object: &ObjectId| {
        !is_muted(net.world(), object) || net.is_in_scope(connection, object) != Ok(true)
    };
    if let Some(object) = stage(net, connection, Stage::Pending)?.into_iter().find(is_owed) {
        let why = net.explain(connection, object).map_err(|error| error.to_string())?;
        return Err(format!("never settles, since {object} is {why}"));
    }
    let lingering = net.connection_stats(connection).is_ok_and(|stats| stats.lingering > 0);
    let in_flight = !client.in_flight.is_empty()
        || !client.queue.is_empty()
        || net.world().tick() <= client.unsure_until;
    if lingering || in_flight {
        Err("never settles, since objects linger or packets are in flight".into())
    } else {
        Ok(())
    }
}

impl Harness {
    pub(super) fn compare<D: Driver>(
        &self,
        net: &Replicator<D>,
        connection: ConnectionId,
        client: &Client,
    ) -> Result<(), String> {
        let (world, scope) = (net.world(), stage(net, connection, Stage::Scope)?);
        if world.config().delivery == Delivery::Off {
            return Ok(());
        }
        for object in scope
            .iter()
            .filter(|&&object| !is_muted(world, object))
            .flat_map(|&object| world.object(object))
        {
            let (newest, copy) =
                (self.state_of(object), client.copies.get(&object.id()).map(|copy| copy.state));
            let as_in_level = object.is_preplaced() && !client.removed.contains(&object.id());
            let awake = !object.is_dormant_for(connection);
            match copy {
                None if as_in_level && (newest.version == 0 || !awake) => {}
                None => return Err(format!("lacks {object:?}, which is in its scope")),
                Some(copy) if copy != newest && awake => {
                    return Err(format!("has {object:?} as {copy:?}, not {newest:?}"));
                }
                Some(_) => {}
            }
        }
        let allowed = stage(net, connection, Stage::Allowed)?;
        for (&object, copy) in
            client.copies.iter().filter(|(object, copy)| !copy.preplaced && !scope.contains(object))
        {
            let root = lineage(world, object).last();
            let may_keep = match root {
                Some(root) if root.is_torn_off_for(connection) => true,
                Some(root) => {
                    (allowed.contains(&object) || root.class().keep_when_forbidden)
                        && (root.is_preplaced() || root.class().on_leave != OnLeave::Despawn)
                }
                // It has been destroyed, and whether the client was close is the library's to say.
                None => true,
            };
            if !may_keep || net.holds(connection, object) != Ok(true) {
                let why = net
                    .explain(connection, object)
                    .map_or_else(|error| error.to_string(), |why| why.to_string());
                return Err(format!("still has {object} as of tick {} ({why})", copy.tick));
            }
        }
        Ok(())
    }
}
