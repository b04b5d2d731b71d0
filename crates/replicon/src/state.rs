//! The replicator, and which entity is what in it.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;
use relevancy::{ConnectionId, Error, Explanation, ObjectId, Replicator};

use crate::copies::ClientCopy;
use crate::groups::Groups;
use crate::{NetClass, NetGroup};

/// Answers questions about the last replication tick.
#[derive(Resource, Debug)]
pub struct Relevancy {
    pub(crate) net: Replicator,
    /// Every entity that has a class, a carrier or groups.
    pub(crate) entities: EntityHashMap<Tracked>,
    /// Those whose components are to be read again.
    pub(crate) outdated: EntityHashSet,
    pub(crate) clients: EntityHashMap<Client>,
    pub(crate) groups: Groups,
}

#[derive(Debug)]
pub(crate) struct Tracked {
    pub(crate) class: Option<NetClass>,
    /// Absent until its first tick, and while its class is unknown.
    pub(crate) object: Option<ObjectId>,
    pub(crate) owner: Option<Entity>,
    pub(crate) groups: Vec<NetGroup>,
    pub(crate) refusal: Option<Error>,
}

#[derive(Debug)]
pub(crate) struct Client {
    pub(crate) connection: ConnectionId,
    pub(crate) copies: EntityHashMap<ClientCopy>,
    pub(crate) groups: Vec<NetGroup>,
    pub(crate) refusal: Option<Error>,
}

impl Relevancy {
    pub(crate) fn new(net: Replicator) -> Self {
        Self {
            net,
            entities: default(),
            outdated: default(),
            clients: default(),
            groups: default(),
        }
    }

    /// Whether an entity with a class is in a client's scope. Ask this before sending the client a
    /// message about it, since messages are not filtered.
    ///
    /// It is false while the client must hear nothing of an entity that it still holds: one that is
    /// kept, or that lingers without updates.
    pub fn is_in_scope(&self, client: Entity, entity: Entity) -> bool {
        let copy = self.clients.get(&client).and_then(|client| client.copies.get(&entity));
        copy.is_some_and(|copy| !copy.is_frozen && self.object(entity) == Some(copy.object))
    }

    /// Why an entity is in a client's scope or not. It prints as a sentence. There is none for a
    /// client that is not authorized, or an entity without a known class.
    pub fn explain(&self, client: Entity, entity: Entity) -> Option<Explanation> {
        let mut answer = self.net.explain(self.connection(client)?, self.object(entity)?).ok()?;
        // replicon does the sending, so the replicator's account of it would mislead.
        answer.delivery = None;
        Some(answer)
    }

    /// What is wrong with the components of an entity or a client, such as an unknown class or a
    /// position that is not finite. Until that is mended, the entity is hidden from everyone, and
    /// the client goes without the view or the group.
    pub fn refusal(&self, entity: Entity) -> Option<&Error> {
        let as_entity = self.entities.get(&entity).and_then(|tracked| tracked.refusal.as_ref());
        as_entity.or_else(|| self.clients.get(&entity)?.refusal.as_ref())
    }

    /// The replicator, for statistics and other questions. An object's key is its entity's bits.
    pub fn replicator(&self) -> &Replicator {
        &self.net
    }

    /// An entity's handle in the [`replicator`](Self::replicator).
    pub fn object(&self, entity: Entity) -> Option<ObjectId> {
        self.entities.get(&entity)?.object
    }

    /// A client's handle in the [`replicator`](Self::replicator).
    pub fn connection(&self, client: Entity) -> Option<ConnectionId> {
        Some(self.clients.get(&client)?.connection)
    }
}

/// Keeps the latest refusal, and warns of the first in a row.
pub(crate) fn note_refusal(entity: Entity, last: &mut Option<Error>, outcome: Result<(), Error>) {
    if let (None, Err(error)) = (&*last, &outcome) {
        tracing::warn!("the components of {entity} were refused: {error}");
    }
    *last = outcome.err();
}
