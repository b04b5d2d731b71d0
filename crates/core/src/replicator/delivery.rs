//! Calls that say what has changed and how it is to be sent, and that report acks.

use relevancy_delivery::{Acks, Delivery, Ledger, Report};
use relevancy_index::{
    ConnectionId, ConnectionIndex, Dormancy, Error, Flag, GroupId, ObjectId, ObjectIndex,
    check_period, check_priority, check_tier,
};

use super::{PacketId, Replicator};
use crate::driver::{Driver, Route};
use crate::log::Op;
use crate::tick::Engine;

impl<D: Driver> Replicator<D> {
    /// Says that an object's state has changed. A move or a change of owner says so by itself.
    #[inline]
    pub fn mark_dirty(&mut self, object: ObjectId) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        index.mark_changed(index.resolve(object)?);
        self.note(move |names| Op::Dirty { obj: names.obj(object), tier: None });
        Ok(())
    }

    /// As [`mark_dirty`](Self::mark_dirty), for fields that only the tiers from 0 to `tier` have. A
    /// client that has the object at a coarser tier gets no item for it.
    #[inline]
    pub fn mark_dirty_at_tier(&mut self, object: ObjectId, tier: u8) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        let object = index.resolve(object)?;
        check_tier(tier)?;
        index.mark_changed_at(object, tier);
        self.note(move |names| Op::Dirty { obj: names.obj(object), tier: Some(tier) });
        Ok(())
    }

    /// As [`mark_dirty`](Self::mark_dirty), and sends the change ahead of ordinary ones, whatever
    /// its period, pacing or priority. A dormant object also needs a [`flush`](Self::flush).
    pub fn force_update(&mut self, object: ObjectId) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        let object = index.resolve(object)?;
        index.mark_forced(object);
        self.note(|names| Op::Force { obj: names.obj(object) });
        Ok(())
    }

    /// Replaces the priority of an object's class, or with `None` goes back to that.
    pub fn set_priority(&mut self, object: ObjectId, priority: Option<f32>) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        let object = index.resolve(object)?;
        let value = priority.unwrap_or(index.class_of(object).priority);
        check_priority(value)?;
        index.set_priority(object, value);
        self.note(|names| Op::Priority { obj: names.obj(object), value: priority });
        Ok(())
    }

    /// Replaces the period of an object's class, or with `None` goes back to that.
    pub fn set_period(&mut self, object: ObjectId, period: Option<u32>) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        let object = index.resolve(object)?;
        let value = period.unwrap_or(index.class_of(object).period);
        check_period(value)?;
        index.set_period(object, value);
        self.note(|names| Op::Period { obj: names.obj(object), value: period, conn: None });
        Ok(())
    }

    /// Replaces an object's period for one connection, or with `None` stops that.
    pub fn set_period_for(
        &mut self,
        object: ObjectId,
        connection: ConnectionId,
        period: Option<u32>,
    ) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        let object = index.resolve(object)?;
        let connection = index.connections().resolve_parent(connection, "a period")?;
        if let Some(period) = period {
            check_period(period)?;
        }
        index.edit_overrides(object, connection, |overrides| overrides.period = period);
        self.note(|names| Op::Period {
            obj: names.obj(object),
            value: period,
            conn: Some(names.conn(connection)),
        });
        Ok(())
    }

    /// Makes a root object and its subobjects dormant for all connections, or wakes them.
    ///
    /// A dormant object stays in scope, and its changes are held back. Those made up to the next
    /// tick still go, so the last state before it sleeps is delivered.
    ///
    /// Under RepGraph this may take the object to other nodes, and fails if one of them refuses it.
    pub fn set_dormant(&mut self, object: ObjectId, dormant: bool) -> Result<(), Error> {
        let root = self.check_dormancy(object, dormant)?;
        if self.world().index.has(root, Flag::Dormant) != dormant {
            self.engine.route_as(&mut self.driver, root, dormant)?;
        }
        self.engine.world.index.set_dormant(root, dormant);
        self.note(|names| Op::Dormant { obj: names.obj(root), value: dormant, conn: None });
        Ok(())
    }

    /// As [`set_dormant`](Self::set_dormant), for one connection.
    pub fn set_dormant_for(
        &mut self,
        object: ObjectId,
        connection: ConnectionId,
        dormant: bool,
    ) -> Result<(), Error> {
        let root = self.check_dormancy(object, dormant)?;
        let index = &mut self.engine.world.index;
        index.set_dormant_for(
            root,
            index.connections().resolve_parent(connection, "dormancy")?,
            dormant,
        );
        self.note(|names| Op::Dormant {
            obj: names.obj(root),
            value: dormant,
            conn: Some(names.conn(connection)),
        });
        Ok(())
    }

    fn check_dormancy(&self, object: ObjectId, dormant: bool) -> Result<ObjectIndex, Error> {
        let root = self.world().index.resolve_root(object, "its own dormancy")?;
        let class = self.world().index.class_of(root);
        if dormant && class.dormancy == Dormancy::Never {
            return Err(Error::RefusesDormancy(class.name.clone()));
        }
        Ok(root)
    }

    /// Lets every change of a dormant object up to the next tick through, and leaves it dormant.
    /// Flushing a subobject flushes its root, with all its subobjects.
    pub fn flush(&mut self, object: ObjectId) -> Result<(), Error> {
        let index = &mut self.engine.world.index;
        index.flush(index.root(index.resolve(object)?));
        self.note(|names| Op::Flush { obj: names.obj(object) });
        Ok(())
    }

    /// Drops the destruction records of the preplaced objects in a group, as when their level is
    /// unloaded, or with `None` drops all. Clients that have not been told never will be.
    pub fn drop_destruction_records(&mut self, level: Option<GroupId>) -> Result<(), Error> {
        let world = &mut self.engine.world;
        let level = level.map(|group| world.groups.resolve(group)).transpose()?;
        let index = &world.index;
        let pages = world.grid.pages_of(Route::RECORDS.0).map(|id| &index.store()[id]);
        // A record gets its page only on the next tick.
        let all = pages.flat_map(|page| page.objects(page.occupied()));
        let all = all.chain(index.destroyed().iter().chain(index.emitted()).copied());
        let is_in_level = |&record: &ObjectIndex| {
            level.is_none_or(|level| {
                index.with_parents(record).any(|member| world.groups.of(member).contains(&level))
            })
        };
        for record in all.filter(is_in_level).collect::<Vec<_>>() {
            world.index.drop_record(record);
            self.engine.tombstones.try_to_release(record);
        }
        self.note(|names| Op::DropRecords { group: level.map(|level| names.group(level)) });
        Ok(())
    }

    /// Reports that a client has applied a packet. An unknown or repeated id is ignored.
    pub fn ack(&mut self, connection: ConnectionId, packet: PacketId) -> Result<(), Error> {
        self.report(connection, Report::Arrived(packet.to_bits()))?;
        self.note(|names| Op::Ack {
            conn: names.conn(connection),
            tick: None,
            packet: Some(packet.to_bits()),
        });
        Ok(())
    }

    /// Reports that a packet was lost, so that what it held is pending again. It may in fact have
    /// arrived. An unknown or repeated id is ignored.
    pub fn lost(&mut self, connection: ConnectionId, packet: PacketId) -> Result<(), Error> {
        self.report(connection, Report::Lost(packet.to_bits()))?;
        self.note(|names| Op::Lost {
            conn: names.conn(connection),
            tick: None,
            packet: Some(packet.to_bits()),
        });
        Ok(())
    }

    /// Reports what a client's [`PacketReceiver`](crate::PacketReceiver) says: the packets that it
    /// names are acked, and the gaps between them are lost.
    pub fn receive_acks(&mut self, connection: ConnectionId, acks: Acks) -> Result<(), Error> {
        self.report(connection, Report::Acks(acks))?;
        self.note(|names| Op::Acks {
            conn: names.conn(connection),
            latest: acks.latest,
            earlier: acks.earlier,
        });
        Ok(())
    }

    #[inline]
    fn report(&mut self, id: ConnectionId, report: Report) -> Result<(), Error> {
        let Engine { world, clients, delivery, .. } = &mut self.engine;
        let connection = world.index.connections().resolve_parent(id, "an outbox")?;
        if world.config.delivery == Delivery::Acked {
            clients.report(connection, delivery.clock, report);
        }
        Ok(())
    }

    /// Forgets what a client holds, and keeps every rule. It is for a client that has cleared its
    /// world: from the next tick on, it is sent its whole scope again.
    pub fn resync(&mut self, connection: ConnectionId) -> Result<(), Error> {
        let Engine { world, clients, delivery, .. } = &mut self.engine;
        let index = world.index.connections().resolve_parent(connection, "an outbox")?;
        clients.edit_ledger(world, &self.driver, delivery, index, Ledger::resync);
        self.note(|names| Op::Resync { conn: names.conn(connection) });
        Ok(())
    }

    /// The connections that should get an event about an object: those that have it in scope and
    /// hold it. If its class has `multicast_opens`, those that still wait for its spawn are among
    /// them, and that spawn is forced. None is among them for which the object lingers without updates.
    pub fn recipients(&mut self, object: ObjectId) -> Result<Vec<ConnectionId>, Error> {
        let slot = self.world().index.locate(object)?;
        let object = ObjectIndex::of(object);
        let opens = self.world().index.class_of(object).multicast_opens;
        let mut recipients: Vec<_> = self.watchers_of(slot).collect();
        let Engine { world, clients, delivery, .. } = &mut self.engine;
        recipients.retain(|&id| {
            let connection = ConnectionIndex::of(id);
            if clients[connection].scope().is_quiet(slot) {
                return false;
            }
            let mut is_opened = false;
            if opens {
                clients.edit_ledger(world, &self.driver, delivery, connection, |ledger, cx| {
                    is_opened = ledger.awaits_spawn(cx.index, connection, slot);
                    if is_opened {
                        ledger.force_spawn(cx, object);
                    }
                });
            }
            // Without a ledger, scope alone decides.
            let ledger = clients[connection].ledger();
            is_opened || ledger.is_none_or(|ledger| ledger.holds(&world.index, connection, slot))
        });
        self.note(|names| Op::Recipients { obj: names.obj(object) });
        Ok(recipients)
    }
}
