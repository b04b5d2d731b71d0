//! Turns each op into its call.

use relevancy::{
    Acks, Audience, BudgetControl, Call, ClassConfig, ConnectionId, Group, GroupId, Object,
    ObjectId, Occluder, PacketId, Shape, View,
};
use relevancy_core::log::{GeometryFields, Op, Point, ViewFields};

use super::expect::Expected;
use super::{Name, PlayError, Player};
use crate::placement::on_ground;

type Outcome<T = ()> = Result<T, PlayError>;

impl Player<'_> {
    /// One arm for each op, so that the compiler notices a new one.
    pub(super) fn apply(&mut self, op: Op) -> Outcome {
        match op {
            Op::Config(_) => return Err(PlayError::new("`config` must be the first line")),
            Op::Resume { .. } => return Err(PlayError::new("`resume` must follow `config`")),
            Op::Tick { n, drain } => self.begin_ticks(n.unwrap_or(1), drain != Some(false))?,
            Op::Expect { conn, scope, holds, pending, sent, ordered, tiers } => {
                self.expect(&conn, Expected { scope, holds, pending, sent, ordered, tiers })?;
            }

            Op::Class { name, settings } => self.add_class(&name, *settings.unwrap_or_default())?,
            Op::Switch { cull, validate } => {
                if let Some(on) = cull {
                    self.net.set_cull(on);
                }
                if let Some(on) = validate {
                    self.net.set_validate(on);
                }
            }

            Op::Connect { conn, parent, replay } => {
                self.connect(conn, parent, replay == Some(true))?;
            }
            Op::Disconnect { conn } => {
                let connection = self.connection(&conn)?;
                self.net.disconnect(connection)?;
                self.transport.forget(connection);
                self.losses.forget(connection);
            }
            Op::View { conn, pos, slot, dir, fov, scale, target, space, r#box, cone } => {
                let view = self
                    .view(ViewFields { pos, slot, dir, fov, scale, space, r#box, cone }, target)?;
                self.net.set_view_slot(self.connection(&conn)?, slot.unwrap_or(0), view)?;
            }
            Op::Budget { conn, bytes } => self.net.set_budget(self.connection(&conn)?, bytes)?,
            Op::BudgetControl { conn, min, max } => {
                let control = match (min, max) {
                    (Some(min), Some(max)) => Some(BudgetControl::new(min, max)),
                    (None, None) => None,
                    _ => return Err(PlayError::new("give both `min` and `max`, or neither")),
                };
                self.net.set_budget_control(self.connection(&conn)?, control)?;
            }
            Op::Spectate { conn, player } => {
                self.net.spectate(self.connection(&conn)?, self.optional_connection(player)?)?;
            }
            Op::Cap { conn, objects } => self.net.set_cap(self.connection(&conn)?, objects)?,

            Op::Spawn {
                obj,
                class,
                pos,
                space,
                owner,
                parent,
                cull,
                dormant,
                preplaced,
                bytes,
            } => {
                let mut new = Object::new(self.net.class(&class)?).key(obj.as_u64().unwrap_or(0));
                if let Some(pos) = pos {
                    new = new.at(self.point(pos)?);
                }
                if let Some(space) = space {
                    new = new.space(space);
                }
                if let Some(owner) = self.optional_connection(owner)? {
                    new = new.owner(owner);
                }
                if let Some(parent) = self.optional_object(parent)? {
                    new = new.parent(parent);
                }
                if let Some(distance) = cull {
                    new = new.cull_distance(distance.0);
                }
                if let Some(dormant) = dormant {
                    new = new.dormant(dormant);
                }
                if preplaced == Some(true) {
                    new = new.preplaced();
                }
                self.spawn(obj, new, bytes)?;
            }
            Op::Destroy { obj } => self.net.destroy(self.object(&obj)?)?,
            Op::TearOff { obj, conn: None } => self.net.tear_off(self.object(&obj)?)?,
            Op::TearOff { obj, conn: Some(conn) } => {
                self.net.tear_off_for(self.object(&obj)?, self.connection(&conn)?)?;
            }
            Op::Emit { obj, ttl } => self.net.emit(self.object(&obj)?, ttl)?,
            Op::Move { obj, pos, space } => {
                let object = self.object(&obj)?;
                self.net.set_position(object, self.point(pos)?)?;
                if let Some(space) = space {
                    self.net.set_space(object, space)?;
                }
            }
            Op::Space { obj, space } => self.net.set_space(self.object(&obj)?, space)?,

            Op::Owner { obj, conn } => {
                self.net.set_owner(self.object(&obj)?, self.optional_connection(conn)?)?;
            }
            Op::RoleSwap { obj, value } => self.net.set_role_swap(self.object(&obj)?, value)?,
            Op::Audience { obj, only, except, owner } => {
                self.net.set_audience(self.object(&obj)?, self.audience(only, except, owner)?)?;
            }
            Op::Cull { obj, distance, conn } => {
                let object = self.object(&obj)?;
                let distance = distance.map(|distance| distance.0);
                match self.optional_connection(conn)? {
                    Some(conn) => self.net.set_cull_distance_for(object, conn, distance)?,
                    None => self.net.set_cull_distance(object, distance)?,
                }
            }
            Op::Radius { obj, value } => self.net.set_radius(self.object(&obj)?, value)?,
            Op::Linger { obj, value } => self.net.set_linger(self.object(&obj)?, value)?,
            Op::Attach { obj, to: None } => self.net.detach(self.object(&obj)?)?,
            Op::Attach { obj, to: Some(to) } => {
                self.net.attach(self.object(&obj)?, self.object(&to)?)?;
            }
            Op::Depend { obj, on, order } => {
                let order = order.unwrap_or_default();
                self.net.add_dependency(self.object(&obj)?, self.object(&on)?, order)?;
            }
            Op::Undepend { obj, on, .. } => {
                self.net.remove_dependency(self.object(&obj)?, self.object(&on)?)?;
            }

            Op::Group { group, kind, default } => {
                self.create_group(group, Group::new(kind).allow_by_default(default == Some(true)))?;
            }
            Op::DropGroup { group } => self.net.destroy_group(self.group(&group)?)?,
            Op::ClearGroup { group } => self.net.clear_group(self.group(&group)?)?,
            Op::GroupKind { group, kind } => self.net.set_group_kind(self.group(&group)?, kind)?,
            Op::GroupDefault { group, value } => {
                self.net.set_group_default(self.group(&group)?, value)?;
            }
            Op::GroupTier { group, tier } => self.net.set_group_tier(self.group(&group)?, tier)?,
            Op::GroupView { group, pos, slot, dir, fov, scale, target, space, r#box, cone } => {
                let view = self
                    .view(ViewFields { pos, slot, dir, fov, scale, space, r#box, cone }, target)?;
                self.net.set_group_view(self.group(&group)?, slot.unwrap_or(0), view)?;
            }
            Op::Add { group, obj } => {
                self.net.add_to_group(self.group(&group)?, self.object(&obj)?)?;
            }
            Op::Remove { group, obj } => {
                self.net.remove_from_group(self.group(&group)?, self.object(&obj)?)?;
            }
            Op::Allow { group, conn, value } => {
                self.net.allow(self.group(&group)?, self.connection(&conn)?, value)?;
            }
            Op::AllowAll { group, value } => self.net.allow_all(self.group(&group)?, value)?,

            Op::Occluder { name, space, soft, walls, tiles, r#box, mesh, more } => {
                let fields = GeometryFields { walls, tiles, r#box, mesh };
                self.read_occluder(name, fields, more == Some(true), |geometry| {
                    Occluder::new(geometry).space(space.unwrap_or(0)).soft(soft == Some(true))
                })?;
            }
            Op::OccluderEnabled { name, value } => {
                self.net.set_occluder_enabled(self.occluder(&name)?, value)?;
            }
            Op::DropOccluder { name } => self.net.remove_occluder(self.occluder(&name)?)?,
            Op::LookAhead { conn, ticks } => {
                self.net.set_look_ahead(self.connection(&conn)?, ticks)?
            }

            Op::Dirty { obj, tier: None } => self.net.mark_dirty(self.object(&obj)?)?,
            Op::Dirty { obj, tier: Some(tier) } => {
                self.net.mark_dirty_at_tier(self.object(&obj)?, tier)?
            }
            Op::Force { obj } => self.net.force_update(self.object(&obj)?)?,
            Op::Flush { obj } => self.net.flush(self.object(&obj)?)?,
            Op::Priority { obj, value } => self.net.set_priority(self.object(&obj)?, value)?,
            Op::Period { obj, value, conn } => match self.optional_connection(conn)? {
                Some(conn) => self.net.set_period_for(self.object(&obj)?, conn, value)?,
                None => self.net.set_period(self.object(&obj)?, value)?,
            },
            Op::Dormant { obj, value, conn } => match self.optional_connection(conn)? {
                Some(conn) => self.net.set_dormant_for(self.object(&obj)?, conn, value)?,
                None => self.net.set_dormant(self.object(&obj)?, value)?,
            },
            Op::DropRecords { group } => {
                let level = group.map(|group| self.group(&group)).transpose()?;
                self.net.drop_destruction_records(level)?;
            }
            Op::Resync { conn } => self.net.resync(self.connection(&conn)?)?,
            Op::Recipients { obj } => {
                // It is played for its side effect, which is to force spawns.
                self.net.recipients(self.object(&obj)?)?;
            }

            Op::Send { conn, items, peek, close } => {
                self.send(&conn, &items, peek == Some(true), close == Some(true))?;
            }
            Op::Charge { conn, bytes } => {
                self.net.outbox(self.connection(&conn)?)?.charge(bytes as usize)
            }
            Op::Ack { conn, tick, packet } => self.report(&conn, tick, packet, true)?,
            Op::Lost { conn, tick, packet } => self.report(&conn, tick, packet, false)?,
            Op::Acks { conn, latest, earlier } => {
                let connection = self.connection(&conn)?;
                if self.knows_packet_ids() {
                    self.net.receive_acks(connection, Acks { latest, earlier })?;
                } else {
                    self.losses.add_acks(connection, Acks { latest, earlier });
                }
            }

            Op::Call { name, target, obj, conn, names, value, numbers } => {
                let mut call = Call::new(&name, target.as_deref().unwrap_or_default());
                call.object = self.optional_object(obj)?;
                call.connection = self.optional_connection(conn)?;
                call.names = names.unwrap_or_default();
                call.value = value == Some(true);
                call.numbers = numbers.unwrap_or_default();
                self.call_driver(call)?;
            }
        }
        Ok(())
    }

    fn add_class(&mut self, name: &str, settings: ClassConfig) -> Outcome {
        // A config that replaces the log's own may have the class already, and then has its way.
        if self.has_other_config && self.net.class(name).is_ok() {
            return Ok(());
        }
        let mut outcome = self.net.add_class(name, settings.clone());
        if let (Err(_), Some(stand_ins)) = (&outcome, &mut self.stand_ins) {
            for mended in stand_ins.mend_class(&settings) {
                outcome = outcome.or_else(|_| self.net.add_class(name, mended));
            }
            self.note_stand_ins();
        }
        outcome.map(drop).map_err(|error| PlayError::new(error.message()))
    }

    fn connect(&mut self, name: Name, parent: Option<Name>, replay: bool) -> Outcome {
        self.names.connections.check_free(&name, self.net.world())?;
        let id = match (self.optional_connection(parent)?, replay) {
            (None, false) => self.net.connect()?,
            (None, true) => self.net.connect_replay()?,
            (Some(parent), false) => self.net.connect_child(parent)?,
            (Some(_), true) => return Err(PlayError::new("a child cannot be a replay connection")),
        };
        self.names.connections.insert(name, id);
        Ok(())
    }

    fn view(&self, fields: ViewFields, target: Option<Name>) -> Outcome<Option<View>> {
        let target = self.optional_object(target)?;
        let Some(position) = fields.pos else { return Ok(None) };
        let mut view = View::at(self.point(position)?)
            .scale(fields.scale.unwrap_or(1.0))
            .space(fields.space.unwrap_or(0));
        view.direction = fields.dir.map(|dir| self.point(dir)).transpose()?;
        view.fov = fields.fov;
        view.target = target;
        view.shape = match (fields.r#box, fields.cone) {
            (None, None) => None,
            (Some(extents), None) => Some(Shape::Box { half_extents: self.half_extents(extents)? }),
            (None, Some(degrees)) => Some(Shape::Cone { degrees }),
            (Some(_), Some(_)) => {
                return Err(PlayError::new("give at most one of `box` and `cone`"));
            }
        };
        Ok(Some(view))
    }

    /// Two numbers are on the ground, and leave the height open.
    fn half_extents(&self, extents: Point) -> Outcome<[f32; 3]> {
        let given = self.point(extents)?;
        if let Point::Space(_) = extents {
            return Ok(given);
        }
        let is_ground = self.point(Point::Ground([1.0; 2]))?.map(|it| it > 0.0);
        Ok(std::array::from_fn(|axis| if is_ground[axis] { given[axis] } else { f32::MAX }))
    }

    fn spawn(&mut self, name: Name, object: Object, bytes: Option<u32>) -> Outcome {
        self.names.objects.check_free(&name, self.net.world())?;
        let id = self.net.spawn(object)?;
        self.names.objects.insert(name, id);
        self.transport.add_object(id, bytes);
        Ok(())
    }

    fn create_group(&mut self, name: Name, group: Group) -> Outcome {
        self.names.groups.check_free(&name, self.net.world())?;
        // The replicator's names are all strings, and `1` and `"1"` may both be in use.
        let mut label = name.to_plain();
        while self.net.world().find_group(&label).is_some() {
            label.push('\'');
        }
        let id = self.net.create_group(group.name(label))?;
        self.names.groups.insert(name, id);
        Ok(())
    }

    fn audience(
        &self,
        only: Option<Vec<Name>>,
        except: Option<Vec<Name>>,
        owner: Option<bool>,
    ) -> Outcome<Audience> {
        let set = |names: Vec<Name>| -> Outcome<_> {
            names.iter().map(|name| self.connection(name)).collect()
        };
        match (only, except, owner == Some(true)) {
            (None, None, false) => Ok(Audience::Everyone),
            (Some(only), None, false) => set(only).map(Audience::Only),
            (None, Some(except), false) => set(except).map(Audience::Except),
            (None, None, true) => Ok(Audience::Owner),
            _ => Err(PlayError::new("give at most one of `only`, `except` and `owner`")),
        }
    }

    /// Acks, or reports as lost, the packet with an id or all the packets of a tick.
    fn report(&mut self, conn: &Name, tick: Option<u64>, id: Option<u64>, acked: bool) -> Outcome {
        let connection = self.connection(conn)?;
        let packets = match (tick, id) {
            (Some(tick), None) => {
                if !self.knows_packet_ids() {
                    self.losses.add_unnumbered(acked);
                }
                self.transport.packets(connection, tick)
            }
            (None, Some(id)) if self.knows_packet_ids() => vec![PacketId::from_bits(id)],
            // The game's packet ids mean nothing once outboxes are drained instead.
            (None, Some(id)) => {
                self.losses.add_report(connection, PacketId::from_bits(id).wire(), acked);
                Vec::new()
            }
            _ => return Err(PlayError::new("give either `tick` or `packet`")),
        };
        for packet in packets {
            if acked {
                self.net.ack(connection, packet)?;
            } else {
                self.net.lost(connection, packet)?;
            }
        }
        Ok(())
    }

    fn call_driver(&mut self, mut call: Call) -> Outcome {
        let mut outcome = self.net.call_driver(&call);
        while let (Err(refusal), Some(stand_ins)) = (&outcome, &mut self.stand_ins)
            && self.own_driver
            && stand_ins.mend_call(&mut call, refusal)
        {
            self.note_stand_ins();
            outcome = self.net.call_driver(&call);
        }
        match outcome {
            Err(_) if !self.own_driver => {
                if !self.has_skipped_call {
                    self.has_skipped_call = true;
                    self.warn("calls that are meant for another driver are skipped");
                }
                Ok(())
            }
            outcome => Ok(outcome?),
        }
    }

    fn point(&self, point: Point) -> Outcome<[f32; 3]> {
        match point {
            Point::Space(position) => Ok(position),
            Point::Ground(ground) => {
                on_ground(ground, self.net.world().config().up_axis).map_err(PlayError::new)
            }
        }
    }

    fn object(&self, name: &Name) -> Outcome<ObjectId> {
        self.names.objects.live(name, self.net.world())
    }

    pub(super) fn connection(&self, name: &Name) -> Outcome<ConnectionId> {
        self.names.connections.live(name, self.net.world())
    }

    fn group(&self, name: &Name) -> Outcome<GroupId> {
        self.names.groups.live(name, self.net.world())
    }

    fn optional_object(&self, name: Option<Name>) -> Outcome<Option<ObjectId>> {
        name.map(|name| self.object(&name)).transpose()
    }

    fn optional_connection(&self, name: Option<Name>) -> Outcome<Option<ConnectionId>> {
        name.map(|name| self.connection(&name)).transpose()
    }
}
