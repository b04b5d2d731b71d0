//! What a game can ask after a tick.

use relevancy_bitset::{SparseSet, ones};
use relevancy_index::{ConnectionId, Error, ObjectId, Slot};

use super::Replicator;
use crate::client::{Client, Referee, viewer};
use crate::driver::Driver;
use crate::explain::Inquiry;
use crate::{ConnectionStats, Explanation, ObjectRef, ScopeEvent, Stage, Stats};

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
        Ok(&self.engine.clients[self.world().index.connections.resolve(connection)? as usize])
    }

    fn ids(&self, slots: impl Iterator<Item = Slot>) -> impl Iterator<Item = ObjectId> {
        slots.map(|slot| self.world().index.store[slot.page()].tag(slot.lane()).id)
    }

    /// Each connection whose scope changed on the last tick, with what entered and left.
    pub fn changes(&self) -> impl Iterator<Item = ScopeChanges<'_>> {
        let all = (0..).zip(&self.engine.clients).zip(&self.engine.statuses);
        all.filter(|(_, status)| status.has_events).map(|((connection, client), _)| {
            let [entered, left] = client.events.of(&self.engine.workers.scratch);
            ScopeChanges {
                connection: self.world().index.connections.id(connection),
                entered,
                left,
            }
        })
    }

    /// What entered a connection's scope on the last tick.
    pub fn entered(&self, connection: ConnectionId) -> Result<&[ScopeEvent], Error> {
        Ok(self.client(connection)?.events.of(&self.engine.workers.scratch)[0])
    }

    /// What left a connection's scope on the last tick, destroyed objects included.
    pub fn left(&self, connection: ConnectionId) -> Result<&[ScopeEvent], Error> {
        Ok(self.client(connection)?.events.of(&self.engine.workers.scratch)[1])
    }

    /// Whether the last tick put an object in a connection's scope. It takes constant time.
    pub fn is_in_scope(&self, connection: ConnectionId, object: ObjectId) -> Result<bool, Error> {
        Ok(self.client(connection)?.sees(self.world().index.locate(object)?))
    }

    /// The objects that the last tick put in a connection's scope.
    pub fn scope(&self, connection: ConnectionId) -> Result<impl Iterator<Item = ObjectId>, Error> {
        Ok(self.ids(self.client(connection)?.slots(|row| row.scope)))
    }

    /// The connections that have an object in scope. It takes constant time for each connection.
    pub fn watchers(&self, object: ObjectId) -> Result<impl Iterator<Item = ConnectionId>, Error> {
        Ok(self.watchers_of(self.world().index.locate(object)?))
    }

    pub(super) fn watchers_of(&self, slot: Slot) -> impl Iterator<Item = ConnectionId> {
        let watching = self.engine.active_clients().filter(move |(_, client)| client.sees(slot));
        watching.map(|(connection, _)| self.world().index.connections.id(connection))
    }

    /// The objects that are in anyone's scope. A game need not poll or serialize the others.
    pub fn relevant(&self) -> Vec<ObjectId> {
        let _span = tracing::debug_span!("relevant").entered();
        let mut masks = vec![0; self.world().index.store.bound()];
        for (page, row) in self.engine.clients.iter().flat_map(|client| client.rows.iter()) {
            masks[page as usize] |= row.scope;
        }
        self.ids((0..).zip(masks).flat_map(slots_in)).collect()
    }

    /// The objects that may be offered as `FastShared` on this tick, to serialize once for all.
    pub fn fast_shared(&self) -> Vec<ObjectId> {
        let ledgers = self.engine.clients.iter().filter_map(|client| client.ledger.as_ref());
        let mut set = SparseSet::default();
        set.refill(
            ledgers.flat_map(|ledger| ledger.fast_slots()).map(|slot| (slot.page(), slot.bit())),
        );
        self.ids(set.words().iter().copied().flat_map(slots_in)).collect()
    }

    /// The destroyed and torn-off objects that no item will name again, as of the last tick. Each
    /// is listed once, and the game can then free what it kept for it. They are [`ScopeEvent`]s for
    /// the handle and the key, and concern no one scope.
    pub fn released(&self) -> &[ScopeEvent] {
        &self.engine.ghosts.released
    }

    /// Whether a client has an object, if all that was sent arrives. The object may be destroyed.
    ///
    /// [`Outbox::surely_holds`](crate::Outbox::surely_holds) makes no such assumption.
    pub fn holds(&self, connection: ConnectionId, object: ObjectId) -> Result<bool, Error> {
        let (index, ledger) = (&self.world().index, self.client(connection)?.ledger.as_ref());
        Ok(ledger
            .zip(index.locate_even_dead(object))
            .is_some_and(|(ledger, slot)| ledger.holds(index, slot)))
    }

    /// Whether a client owes acks for more than `limits.unacked_despawns`, and so gets no spawn.
    pub fn is_stalled(&self, connection: ConnectionId) -> Result<bool, Error> {
        let ledger = self.client(connection)?.ledger.as_ref();
        Ok(ledger.is_some_and(|ledger| ledger.is_stalled(&self.world().index)))
    }

    /// Why an object is in a connection's scope or not, and why it is waiting. Ask just after a
    /// tick. A destroyed object can be asked about until it is [`released`](Self::released).
    pub fn explain(
        &self,
        connection: ConnectionId,
        object: ObjectId,
    ) -> Result<Explanation, Error> {
        let (world, client) = (self.world(), self.client(connection)?);
        let slot = world.index.locate_even_dead(object).ok_or(Error::StaleObject(object))?;
        let viewer = viewer(world, connection.index() as u32, &client.merged_eyes);
        let referee = Referee { viewer, driver: &self.driver, picks: &client.picks };
        Ok(Explanation {
            in_scope: client.sees(slot),
            reason: Inquiry { viewer, client, object: ObjectRef::new(world, slot) }.reason(),
            delivery: client
                .ledger
                .as_ref()
                .map(|ledger| ledger.status(&referee.context(&self.engine.postage), slot)),
        })
    }

    /// A connection's objects after one stage of the last tick. `Allowed` reads every object.
    pub fn stage(&self, connection: ConnectionId, stage: Stage) -> Result<Vec<ObjectId>, Error> {
        let (world, client) = (self.world(), self.client(connection)?);
        Ok(match stage {
            Stage::Allowed => {
                let head = world.index.connections.head(connection.index() as u32);
                let allowed =
                    |object| world.index.lineage(object).all(|member| world.admits(member, head));
                world.index.object_ids().filter(|id| allowed(id.index() as u32)).collect()
            }
            Stage::Selected => self.ids(client.slots(|row| row.picked)).collect(),
            Stage::Lingered => self.ids(client.slots(|row| row.picked | row.lingering)).collect(),
            Stage::Scope => self.ids(client.slots(|row| row.scope)).collect(),
            Stage::Pending => {
                self.ids(client.ledger.iter().flat_map(|ledger| ledger.pending())).collect()
            }
        })
    }

    /// Counts for each connection and class. It reads every scope, so it is not for every tick.
    pub fn stats(&self) -> Stats {
        self.engine.stats()
    }

    /// Counts for one connection.
    pub fn connection_stats(&self, connection: ConnectionId) -> Result<ConnectionStats, Error> {
        Ok(self.engine.connection_stats(self.world().index.connections.resolve(connection)?))
    }
}

fn slots_in((page, mask): (u32, u32)) -> impl Iterator<Item = Slot> {
    ones(mask).map(move |lane| Slot::new(page, lane))
}
