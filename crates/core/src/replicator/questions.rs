//! What a game can ask after a tick.

use relevancy_bitset::SparseSet;
use relevancy_index::{ConnectionId, ConnectionIndex, Error, ObjectId, ObjectIndex, PageId, Slot};

use super::Replicator;
use crate::client::Client;
use crate::driver::Driver;
use crate::{
    ConnectionStats, Explanation, LinkStats, ObjectRef, ScopeEvent, Stage, Stats, explain,
};

/// What entered and left one connection's scope on the last tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ScopeChanges<'a> {
    /// The connection.
    pub connection: ConnectionId,
    /// What entered.
    pub entered: &'a [ScopeEvent],
    /// What left, destroyed objects included.
    pub left: &'a [ScopeEvent],
}

impl<D: Driver> Replicator<D> {
    #[inline]
    fn client(&self, connection: ConnectionId) -> Result<&Client, Error> {
        Ok(&self.engine.clients[self.world().index.connections().resolve(connection)?])
    }

    fn ids(&self, slots: impl Iterator<Item = Slot>) -> impl Iterator<Item = ObjectId> {
        slots.map(|slot| self.world().index.store().id(slot))
    }

    /// Each connection whose scope changed on the last tick, with what entered and left.
    pub fn changes(&self) -> impl Iterator<Item = ScopeChanges<'_>> {
        self.engine.clients.with_events().map(|(connection, client)| {
            self.changes_of(self.world().index.connections().id(connection), client)
        })
    }

    #[inline]
    fn changes_of(&self, connection: ConnectionId, client: &Client) -> ScopeChanges<'_> {
        let span = client.events();
        let log = self.engine.workers.event_log(span);
        ScopeChanges { connection, entered: log.entered(span), left: log.left(span) }
    }

    /// What entered a connection's scope on the last tick.
    pub fn entered(&self, connection: ConnectionId) -> Result<&[ScopeEvent], Error> {
        Ok(self.changes_of(connection, self.client(connection)?).entered)
    }

    /// What left a connection's scope on the last tick, destroyed objects included.
    pub fn left(&self, connection: ConnectionId) -> Result<&[ScopeEvent], Error> {
        Ok(self.changes_of(connection, self.client(connection)?).left)
    }

    /// Whether the last tick put an object in a connection's scope. It takes constant time.
    pub fn is_in_scope(&self, connection: ConnectionId, object: ObjectId) -> Result<bool, Error> {
        Ok(self.client(connection)?.scope().contains(self.world().index.locate(object)?))
    }

    /// The detail tier that the last tick gave an object for a connection, or `None` if it is not in
    /// scope. A game that takes items finds it in each of them.
    pub fn tier(&self, connection: ConnectionId, object: ObjectId) -> Result<Option<u8>, Error> {
        Ok(self.client(connection)?.scope().tier(self.world().index.locate(object)?))
    }

    /// The objects that the last tick put in a connection's scope.
    pub fn scope(&self, connection: ConnectionId) -> Result<impl Iterator<Item = ObjectId>, Error> {
        Ok(self.ids(self.client(connection)?.scope().slots(|row| row.scope())))
    }

    /// The connections that have an object in scope. The first few calls after a tick look at every
    /// connection, and later ones only at those nearby.
    pub fn watchers(&self, object: ObjectId) -> Result<impl Iterator<Item = ConnectionId>, Error> {
        Ok(self.watchers_of(self.world().index.locate(object)?))
    }

    pub(super) fn watchers_of(&self, slot: Slot) -> impl Iterator<Item = ConnectionId> {
        let watching = self.engine.clients.watchers(self.world(), slot);
        watching.map(|connection| self.world().index.connections().id(connection))
    }

    /// The objects that are in anyone's scope. A game need not poll or serialize the others.
    pub fn relevant(&self) -> Vec<ObjectId> {
        let _span = tracing::debug_span!("relevant").entered();
        let mut masks = vec![0; self.world().index.store().bound()];
        for (page, row) in
            self.engine.clients.active().flat_map(|(_, client)| client.scope().rows())
        {
            masks[page.get()] |= row.scope();
        }
        let pages = (0..).map(PageId::new).zip(masks);
        self.ids(pages.flat_map(|(page, lanes)| Slot::each(page, lanes))).collect()
    }

    /// The objects that may be offered as `FastShared` on this tick, to serialize once for all.
    pub fn fast_shared(&self) -> Vec<ObjectId> {
        let ledgers = self.engine.clients.active().filter_map(|(_, client)| client.ledger());
        let mut set = SparseSet::default();
        set.refill(
            ledgers.flat_map(|ledger| ledger.fast_slots()).map(|slot| (slot.page(), slot.bit())),
        );
        self.ids(set.words().iter().flat_map(|&(page, lanes)| Slot::each(page, lanes))).collect()
    }

    /// The destroyed and torn-off objects that no item will name again, as of the last tick. Each
    /// is listed once, and the game can then free what it kept for it. Each
    /// [`ScopeEvent`] here only carries a handle and a key: it is not about any one connection.
    pub fn released(&self) -> &[ScopeEvent] {
        self.engine.tombstones.released()
    }

    /// Whether a client has an object, if all that was sent arrives. The object may be destroyed.
    ///
    /// [`Outbox::surely_holds`](crate::Outbox::surely_holds) makes no such assumption.
    pub fn holds(&self, connection: ConnectionId, object: ObjectId) -> Result<bool, Error> {
        let index = &self.world().index;
        let Some(ledger) = self.client(connection)?.ledger() else { return Ok(false) };
        let slot = index.locate_even_destroyed(object);
        Ok(slot.is_some_and(|slot| ledger.holds(index, ConnectionIndex::of(connection), slot)))
    }

    /// The round trip, the loss and the bytes in flight of a client's link, as of the last tick, and
    /// the budget that it has.
    pub fn link(&self, connection: ConnectionId) -> Result<LinkStats, Error> {
        let all = self.world().index.connections();
        let connection = all.resolve_parent(connection, "a link")?;
        let ledger = self.engine.clients[connection].ledger();
        Ok(ledger.map(|ledger| ledger.link(&all[connection])).unwrap_or_default())
    }

    /// Whether a client has stopped acking for so long that it should be disconnected.
    ///
    /// Either it owes acks for more than `limits.unacked_despawns`, and gets no spawn until they
    /// come. Or 32,767 packets in a row are unacked: if it has missed them all, its
    /// [`PacketReceiver`](crate::PacketReceiver) refuses whatever follows.
    pub fn is_stalled(&self, connection: ConnectionId) -> Result<bool, Error> {
        let ledger = self.client(connection)?.ledger();
        Ok(ledger.is_some_and(|ledger| {
            ledger.is_stalled(&self.world().index, self.engine.delivery.clock)
        }))
    }

    /// Why an object is in a connection's scope or not, and why it is waiting. Ask just after a
    /// tick. A destroyed object can be asked about until it is [`released`](Self::released).
    pub fn explain(
        &self,
        connection: ConnectionId,
        object: ObjectId,
    ) -> Result<Explanation, Error> {
        let world = self.world();
        let client = self.client(connection)?;
        let slot = world.index.locate_even_destroyed(object).ok_or(Error::StaleObject(object))?;
        let policy = client.policy(world, &self.driver, ConnectionIndex::of(connection));

        Ok(Explanation {
            in_scope: client.scope().contains(slot),
            reason: explain::reason(
                client.sights(),
                ConnectionIndex::of(connection),
                ObjectRef::new(world, slot),
            ),
            tier: client.scope().tier(slot).unwrap_or(0),
            delivery: client
                .ledger()
                .map(|ledger| ledger.status(&policy.context(&self.engine.delivery), slot)),
        })
    }

    /// A connection's objects after one stage of the last tick. `Allowed` reads every object.
    pub fn stage(&self, connection: ConnectionId, stage: Stage) -> Result<Vec<ObjectId>, Error> {
        let world = self.world();
        let client = self.client(connection)?;
        Ok(match stage {
            Stage::Allowed => {
                let recipient =
                    world.index.connections().recipient(ConnectionIndex::of(connection));
                let allowed = |object| {
                    self.engine.clients[recipient].sights().allows(world, recipient, object)
                        && !world.index.is_torn_off_for(object, recipient)
                };
                world.index.object_ids().filter(|&id| allowed(ObjectIndex::of(id))).collect()
            }
            Stage::Selected => self.ids(client.scope().slots(|row| row.selected())).collect(),
            Stage::Lingered => {
                self.ids(client.scope().slots(|row| row.selected() | row.lingering())).collect()
            }
            Stage::Scope => self.ids(client.scope().slots(|row| row.scope())).collect(),
            Stage::Pending => {
                let clock = self.engine.delivery.clock;
                self.ids(client.ledger().into_iter().flat_map(|ledger| ledger.pending(clock)))
                    .collect()
            }
        })
    }

    /// Counts for each connection and class. It reads every scope, so it is not for every tick.
    pub fn stats(&self) -> Stats {
        self.engine.stats()
    }

    /// Counts for one connection.
    pub fn connection_stats(&self, connection: ConnectionId) -> Result<ConnectionStats, Error> {
        Ok(self.engine.connection_stats(self.world().index.connections().resolve(connection)?))
    }
}
