//! One random call, valid or not. Each that succeeds must read back as it was made.

use relevancy::{
    Acks, Audience, Error, Group, GroupKind, Object, ObjectId, ObjectRef, Order, PacketId, View,
};

use crate::game::Game;
use crate::setting::pick;

type Call = fn(&mut Game) -> Result<bool, Error>;

/// Each call with its weight. A call returns whether it read back.
const CALLS: &[(u32, Call)] = &[
    (14, Game::spawn),
    (5, Game::end_object),
    (30, Game::move_object),
    (14, Game::set_view),
    (2, Game::connect),
    (1, Game::tend_connection),
    (10, Game::set_rule),
    (6, Game::link),
    (3, Game::tend_group),
    (9, Game::use_group),
    (12, Game::change),
    (9, Game::tune_delivery),
    (2, Game::report),
];

impl Game {
    pub(crate) fn call(&mut self) -> Result<bool, Error> {
        let mut ticket = self.rng.u32(..CALLS.iter().map(|call| call.0).sum::<u32>());
        let chosen = CALLS
            .iter()
            .find(|call| ticket.checked_sub(call.0).map(|rest| ticket = rest).is_none());
        chosen.map_or(Ok(true), |call| call.1(self))
    }

    fn read(&self, object: ObjectId) -> Result<ObjectRef<'_>, Error> {
        self.net.world().object(object)
    }

    fn spawn(&mut self) -> Result<bool, Error> {
        self.next_key += 1;
        let class = self.net.class(&format!("C{}", self.rng.u8(..6)))?;
        let mut new = Object::new(class).key(self.next_key);
        let parent = self.one_in(4).then(|| self.object());
        let position = (parent.is_none() && !self.one_in(8)).then(|| self.position(None));
        let owner = (parent.is_none() && self.one_in(3)).then(|| self.connection());
        if let Some(parent) = parent {
            new = new.parent(parent);
        }
        if let Some(position) = position {
            new = new.at(position);
        }
        if let Some(owner) = owner {
            new = new.owner(owner);
        }
        new = if self.one_in(12) { new.space(1) } else { new };
        new = if self.one_in(12) { new.dormant(true) } else { new };
        new = if self.one_in(8) { new.preplaced() } else { new };
        let id = self.net.spawn(new)?;
        self.objects.push(id);
        self.keys.insert(id, self.next_key);
        let read = self.read(id)?;
        Ok((read.key(), read.class_id(), read.parent()) == (self.next_key, class, parent)
            && (parent.is_some() || (read.position(), read.owner()) == (position, owner)))
    }

    fn end_object(&mut self) -> Result<bool, Error> {
        let (object, connection) = (self.object(), self.connection());
        match self.rng.u8(..8) {
            0 => {
                return self
                    .net
                    .tear_off_for(object, connection)
                    .and_then(|()| Ok(self.read(object)?.is_torn_off_for(connection)));
            }
            1 | 2 => self.net.tear_off(object)?,
            _ => self.net.destroy(object)?,
        }
        Ok(self.read(object).is_err())
    }

    fn move_object(&mut self) -> Result<bool, Error> {
        let object = self.object();
        if self.one_in(20) {
            let space = u32::from(self.one_in(3));
            return self
                .net
                .set_space(object, space)
                .and_then(|()| Ok(self.read(object)?.space() == space));
        }
        let position = self.position(self.read(object).ok().and_then(ObjectRef::position));
        self.net.set_position(object, position)?;
        Ok(self.read(object)?.position() == Some(position))
    }

    fn set_view(&mut self) -> Result<bool, Error> {
        let (connection, slot) =
            (self.connection(), pick(&mut self.rng, &[0, 0, 0, 0, 0, 0, 1, 3]));
        let in_slot = |game: &Self| {
            Ok(game
                .net
                .world()
                .connection(connection)?
                .views()
                .find(|own| own.0 == slot)
                .map(|own| own.1))
        };
        let before: Option<View> = in_slot(self)?;
        let mut view = before.filter(|_| !self.one_in(4)).unwrap_or(View::at([0.0; 3]));
        view.position = self.position(before.map(|view| view.position));
        match self.rng.u8(..16) {
            0 => view.space = 1,
            1 => view.scale = pick(&mut self.rng, &[0.5, 2.0, 1e20, -1.0]),
            2 => view.target = Some(self.object()),
            3 => view.direction = Some(self.position(None)),
            _ => {}
        }
        let view = (!self.one_in(if slot == 0 { 20 } else { 2 })).then_some(view);
        self.net.set_view_slot(connection, slot, view)?;
        Ok(in_slot(self)? == view)
    }

    fn connect(&mut self) -> Result<bool, Error> {
        let (parent, replay) = (self.one_in(3).then(|| self.connection()), self.one_in(6));
        let id = match parent {
            Some(parent) => self.net.connect_child(parent)?,
            None if replay => self.net.connect_replay()?,
            None => self.net.connect()?,
        };
        self.connections.push(id);
        let read = self.net.world().connection(id)?;
        Ok(read.parent() == parent && read.views().count() + read.owned().count() == 0)
    }

    fn tend_connection(&mut self) -> Result<bool, Error> {
        let (connection, number) =
            (self.connection(), pick(&mut self.rng, &[None, Some(0), Some(2), Some(9), Some(90)]));
        match self.rng.u8(..6) {
            0 | 1 => self
                .net
                .disconnect(connection)
                .map(|()| self.net.world().connection(connection).is_err()),
            2 => self.harness.resync(&mut self.net, connection).map(|()| true),
            3 => self
                .net
                .set_budget(connection, number)
                .and_then(|()| Ok(self.net.world().connection(connection)?.budget() == number)),
            _ => self
                .net
                .set_cap(connection, number)
                .and_then(|()| Ok(self.net.world().connection(connection)?.cap() == number)),
        }
    }

    fn set_rule(&mut self) -> Result<bool, Error> {
        let (object, connection, distance, on) =
            (self.object(), self.connection(), self.distance(), self.rng.bool());
        let audience = match self.rng.u8(..6) {
            0 => Audience::Only(vec![connection]),
            1 => Audience::Except(vec![connection]),
            2 => Audience::Owner,
            _ => Audience::Everyone,
        };
        let (net, owner) = (&mut self.net, on.then_some(connection));
        Ok(match self.rng.u8(..9) {
            0..3 => {
                net.set_audience(object, audience.clone())
                    .and_then(|()| self.read(object))?
                    .audience()
                    == audience
            }
            3..6 => net.set_owner(object, owner).and_then(|()| self.read(object))?.owner() == owner,
            6 => net.set_role_swap(object, on).and_then(|()| self.read(object))?.role_swap() == on,
            7 => {
                net.set_cull_distance(object, distance)
                    .and_then(|()| self.read(object))?
                    .own_cull_distance()
                    == distance
            }
            _ => {
                net.set_cull_distance_for(object, connection, distance)
                    .and_then(|()| self.read(object))?
                    .cull_distance_for(connection)
                    == distance
            }
        })
    }

    fn link(&mut self) -> Result<bool, Error> {
        let (object, other) = (self.object(), self.object());
        let order = pick(&mut self.rng, &[Order::After, Order::Before, Order::BeforeFirstSend]);
        let existing = self.read(object)?.dependencies().next().map_or(other, |link| link.0);
        let net = &mut self.net;
        Ok(match self.rng.u8(..8) {
            0 => {
                net.attach(object, other).and_then(|()| self.read(object))?.attached_to()
                    == Some(other)
            }
            1 | 2 => net.detach(object).and_then(|()| self.read(object))?.attached_to().is_none(),
            3..6 => net
                .add_dependency(object, other, order)
                .and_then(|()| self.read(object))?
                .dependencies()
                .any(|link| link == (other, order)),
            _ => net
                .remove_dependency(object, existing)
                .and_then(|()| self.read(object))?
                .dependencies()
                .all(|link| link.0 != existing),
        })
    }

    fn tend_group(&mut self) -> Result<bool, Error> {
        let (group, on) = (self.group(), self.rng.bool());
        let kind = pick(
            &mut self.rng,
            &[Some(GroupKind::Exclusion), Some(GroupKind::Room), Some(GroupKind::Inclusion), None],
        );
        let net = &mut self.net;
        Ok(match self.rng.u8(..12) {
            0 => net.destroy_group(group).map(|()| net.world().group(group).is_err())?,
            1 => {
                net.clear_group(group).and_then(|()| net.world().group(group))?.members().count()
                    == 0
            }
            2 | 3 => {
                net.set_group_kind(group, kind).and_then(|()| net.world().group(group))?.kind()
                    == kind
            }
            4 => {
                net.set_group_default(group, on)
                    .and_then(|()| net.world().group(group))?
                    .allows_by_default()
                    == on
            }
            5 => net.drop_destruction_records(on.then_some(group)).map(|()| true)?,
            6 => {
                net.allow_all(group, on)?;
                let read = net.world().group(group)?;
                net.world().connections().all(|connection| read.status(connection.id()) == Some(on))
            }
            7 => {
                let live: Vec<_> =
                    self.objects.iter().filter(|&&id| net.world().object(id).is_ok()).collect();
                live.iter()
                    .step_by(2)
                    .try_for_each(|&&object| net.add_to_group(group, object))
                    .map(|()| true)?
            }
            _ => net
                .create_group(Group::new(kind).allow_by_default(on))
                .map(|id| self.groups.push(id))
                .map(|()| true)?,
        })
    }

    fn use_group(&mut self) -> Result<bool, Error> {
        let (group, object, connection, on) =
            (self.group(), self.object(), self.connection(), !self.one_in(3));
        let net = &mut self.net;
        Ok(match self.rng.u8(..4) {
            0 => net
                .add_to_group(group, object)
                .and_then(|()| net.world().group(group))?
                .contains(object),
            1 => !net
                .remove_from_group(group, object)
                .and_then(|()| net.world().group(group))?
                .contains(object),
            _ => {
                net.allow(group, connection, on)
                    .and_then(|()| net.world().group(group))?
                    .status(connection)
                    == Some(on)
            }
        })
    }

    fn change(&mut self) -> Result<bool, Error> {
        let object = self.object();
        self.harness.change(&mut self.net, object)?;
        if self.one_in(8) { self.net.force_update(object).map(|()| true) } else { Ok(true) }
    }

    fn tune_delivery(&mut self) -> Result<bool, Error> {
        let (object, connection, on) = (self.object(), self.connection(), self.one_in(3));
        let (priority, period) =
            (pick(&mut self.rng, &[0.0, 0.5, 1.0, 9.0, -1.0]), self.rng.u32(..5));
        let net = &mut self.net;
        Ok(match self.rng.u8(..9) {
            0..3 => {
                net.set_dormant(object, on)
                    .and_then(|()| self.read(object))?
                    .is_dormant_for(connection)
                    == on
            }
            3 => {
                net.set_dormant_for(object, connection, on)
                    .and_then(|()| self.read(object))?
                    .is_dormant_for(connection)
                    == on
            }
            4 | 5 => net.flush(object).map(|()| true)?,
            6 => {
                net.set_priority(object, Some(priority))
                    .and_then(|()| self.read(object))?
                    .priority()
                    == priority
            }
            7 => {
                net.set_period(object, Some(period)).and_then(|()| self.read(object))?.period()
                    == period
            }
            _ => {
                net.set_period_for(object, connection, Some(period))
                    .and_then(|()| self.read(object))?
                    .period_for(connection)
                    == Some(period)
            }
        })
    }

    /// Reports that are safe however untrue, and multicasts.
    fn report(&mut self) -> Result<bool, Error> {
        let (object, connection) = (self.object(), self.connection());
        let next = self.net.outbox(connection)?.packet_id().to_bits();
        let offset = self.rng.u64(..4);
        match self.rng.u8(..4) {
            0 => self.net.lost(connection, PacketId::from_bits(next.wrapping_sub(offset)))?,
            1 => self.net.ack(connection, PacketId::from_bits(next + offset))?,
            2 => self
                .net
                .receive_acks(connection, Acks { latest: (next + offset) as u16, earlier: !0 })?,
            _ => {
                return Ok(self
                    .net
                    .recipients(object)?
                    .into_iter()
                    .all(|to| self.net.is_in_scope(to, object) == Ok(true)));
            }
        }
        Ok(true)
    }
}
