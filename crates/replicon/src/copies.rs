//! Which entities each client holds, and which of them it hears nothing about.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy_replicon::prelude::Replicated;
use relevancy::{ConnectionId, ObjectId, ObjectRef, Replicator};

use crate::Relevancy;
use crate::priority::Pace;
use crate::visibility::Visibilities;

/// One client's copy of one entity.
#[derive(Debug)]
pub(crate) struct ClientCopy {
    pub(crate) object: ObjectId,
    /// A frozen copy stays on the client and gets nothing. It is kept, or lingers without updates.
    pub(crate) is_frozen: bool,
    /// Whether the entity has lost a replicated component since the copy was last updated.
    pub(crate) has_removal: bool,
    pub(crate) pace: Pace,
}

/// The pairs in which the object is in scope, and lingers without updates.
type Quiet = HashSet<(ConnectionId, ObjectId)>;

/// Brings each client's copies in line with the last tick, and tells replicon.
pub(crate) fn update(
    mut relevancy: ResMut<Relevancy>,
    mut visibilities: Visibilities,
    replicated: Query<(), (With<Replicated>, Allow<Disabled>)>,
) {
    let Relevancy { net, entities, clients, .. } = &mut *relevancy;
    let quiet = quiet_pairs(net);
    for (&client, state) in clients {
        let connection = state.connection;
        let copies = &mut state.copies;
        add_arrivals(copies, net, connection, &quiet);

        let gone = copies.extract_if(|&entity, copy| {
            let stays = match net.is_in_scope(connection, copy.object) {
                Ok(true) if !quiet.contains(&(connection, copy.object)) => return !copy.thaw(),
                Ok(true) => true,
                Ok(false) => net.holds(connection, copy.object) == Ok(true),
                // The entity is despawned or has a new object.
                Err(_) => false,
            };
            copy.is_frozen = true;
            // replicon panics if it has to freeze an entity that is not replicated.
            !(stays && replicated.contains(entity))
        });
        let mut gone: EntityHashSet = gone.map(|(entity, _)| entity).collect();
        while !gone.is_empty() {
            // An entity that is no longer tracked must stay visible, or its despawn is not sent.
            gone.retain(|entity| entities.contains_key(entity));
            visibilities.hide(client, gone.iter().copied());
            // The client despawns an entity's children with it, so they must not count as held.
            let orphans = copies.extract_if(|_, copy| {
                carrier(net, copy.object).is_some_and(|carrier| gone.contains(&carrier))
            });
            gone = orphans.map(|(entity, _)| entity).collect();
        }
        visibilities.show(client, copies.iter().map(|(&entity, copy)| (entity, copy.is_frozen)));
    }
}

impl ClientCopy {
    /// Resumes updates, and returns whether that can bring the copy up to date. replicon never sends
    /// a removal that a frozen copy has missed, so that copy is despawned, to come again whole.
    fn thaw(&mut self) -> bool {
        let was_frozen = std::mem::take(&mut self.is_frozen);
        let has_removal = std::mem::take(&mut self.has_removal);
        if has_removal {
            self.pace.force();
        }
        !(was_frozen && has_removal)
    }
}

fn add_arrivals(
    copies: &mut EntityHashMap<ClientCopy>,
    net: &Replicator,
    connection: ConnectionId,
    quiet: &Quiet,
) {
    let scope = net.scope(connection).into_iter().flatten();
    for object in scope.filter(|&object| !quiet.contains(&(connection, object))) {
        let Some(entity) = entity_of(net, object) else { continue };
        let new = ClientCopy { object, is_frozen: false, has_removal: false, pace: default() };
        // An entity whose class has changed has a new object, and the client keeps its copy.
        copies.entry(entity).or_insert(new).object = object;
    }
}

fn quiet_pairs(net: &mut Replicator) -> Quiet {
    let mut quiet = Quiet::new();
    if net.world().classes().all(|(_, class)| class.linger_updates) {
        return quiet;
    }
    for object in net.relevant() {
        if !may_be_quiet(net, object) {
            continue;
        }
        let recipients = net.recipients(object).unwrap_or_default();
        let recipients: HashSet<_> = recipients.into_iter().collect();
        let watchers = net.watchers(object).into_iter().flatten();
        let left_out = watchers.filter(|watcher| !recipients.contains(watcher));
        quiet.extend(left_out.map(|watcher| (watcher, object)));
    }
    quiet
}

/// Whether an object or something that carries it lingers without updates.
fn may_be_quiet(net: &Replicator, object: ObjectId) -> bool {
    let find = |id| net.world().object(id).ok();
    let mut chain = std::iter::successors(find(object), |it: &ObjectRef| find(it.attached_to()?));
    chain.any(|object| !object.class().linger_updates)
}

fn carrier(net: &Replicator, object: ObjectId) -> Option<Entity> {
    entity_of(net, net.world().object(object).ok()?.attached_to()?)
}

pub(crate) fn entity_of(net: &Replicator, object: ObjectId) -> Option<Entity> {
    Entity::try_from_bits(net.world().object(object).ok()?.key())
}

/// Gives up the frozen copies of an entity that is no longer replicated. It cannot wait for the next
/// tick, since replicon may be about to freeze them.
pub(crate) fn drop_unreplicated(
    remove: On<Remove, Replicated>,
    relevancy: Res<Relevancy>,
    mut visibilities: Visibilities,
) {
    if !relevancy.entities.contains_key(&remove.entity) {
        return;
    }
    for (&client, state) in &relevancy.clients {
        if state.copies.get(&remove.entity).is_some_and(|copy| copy.is_frozen) {
            visibilities.hide(client, [remove.entity].into_iter());
        }
    }
}
