//! The present world, as the ops that would build it.

use relevancy_index::{Audience, Blueprint, Dormancy};

use super::namer::Namer;
use super::{Distance, Op, occluder_ops};
use crate::driver::Call;
use crate::{ConnectionRef, GroupRef, ObjectRef};

/// Emits each thing before anything that names it.
pub(super) fn restate(names: Namer<'_>, calls: &[Call], emit: &mut dyn FnMut(Op)) {
    let world = names.world;
    let (parents, children): (Vec<_>, Vec<_>) =
        world.connections().partition(|connection| connection.parent().is_none());
    for connection in parents.iter().chain(&children) {
        emit(names.connect(connection.id()));
    }

    let mut objects: Vec<_> = world.objects().collect();
    objects.sort_by_cached_key(|object| world.index.with_parents(object.index()).count());
    for &object in &objects {
        emit(names.spawn(object.id(), &blueprint(object)));
    }
    for &object in &objects {
        settings(names, object, emit);
        overrides(names, object, emit);
    }
    for each in world.groups() {
        group(names, each, emit);
    }
    for each in world.connections() {
        connection(names, each, emit);
    }
    for occluder in world.occluders() {
        occluder_ops(occluder.described).for_each(&mut *emit);
        if !occluder.is_enabled() {
            emit(Op::OccluderEnabled { name: occluder.name().into(), value: false });
        }
    }
    // The driver has yet to be told that an emitted object has gone.
    for call in calls.iter().filter(|call| call.object.is_none_or(|id| world.object(id).is_ok())) {
        emit(names.call(call));
    }
    // Only the filters that those calls give an object may accept its distances.
    for &object in &objects {
        cull_distances(names, object, emit);
    }
}

fn blueprint(object: ObjectRef<'_>) -> Blueprint {
    let is_root = object.parent().is_none();
    let starts_dormant = object.class().dormancy == Dormancy::Dormant;
    Blueprint {
        class: object.class_id(),
        key: object.key(),
        position: object.position().filter(|_| is_root),
        space: Some(object.space()).filter(|&space| is_root && space != 0),
        owner: object.owner().filter(|_| is_root),
        parent: object.parent(),
        cull_distance: None,
        dormant: Some(object.is_dormant()).filter(|&is| is_root && is != starts_dormant),
        preplaced: object.is_preplaced(),
    }
}

fn settings(names: Namer<'_>, object: ObjectRef<'_>, emit: &mut dyn FnMut(Op)) {
    let obj = || names.obj(object.id());
    if object.audience() != Audience::Everyone {
        emit(names.audience(object));
    }
    if object.priority() != object.class().priority {
        emit(Op::Priority { obj: obj(), value: Some(object.priority()) });
    }
    if object.period() != object.class().period {
        emit(Op::Period { obj: obj(), value: Some(object.period()), conn: None });
    }
    if object.parent().is_some() {
        return;
    }
    if let Some(ticks) = names.world.index.data(object.index()).own_linger() {
        emit(Op::Linger { obj: obj(), value: Some(ticks) });
    }
    if object.radius() != object.class().radius {
        emit(Op::Radius { obj: obj(), value: Some(object.radius()) });
    }
    if object.role_swap() {
        emit(Op::RoleSwap { obj: obj(), value: true });
    }
    if let Some(carrier) = object.attached_to() {
        emit(Op::Attach { obj: obj(), to: Some(names.obj(carrier)) });
    }
    for (on, order) in object.dependencies() {
        emit(Op::Depend { obj: obj(), on: names.obj(on), order: Some(order) });
    }
}

fn overrides(names: Namer<'_>, object: ObjectRef<'_>, emit: &mut dyn FnMut(Op)) {
    for (connection, own) in names.world.index.data(object.index()).overrides() {
        let obj = || names.obj(object.id());
        let conn = || Some(names.conn(connection));
        if own.period.is_some() {
            emit(Op::Period { obj: obj(), value: own.period, conn: conn() });
        }
        if let Some(value) = own.dormant {
            emit(Op::Dormant { obj: obj(), value, conn: conn() });
        }
        if own.torn_off {
            emit(Op::TearOff { obj: obj(), conn: conn() });
        }
    }
}

fn cull_distances(names: Namer<'_>, object: ObjectRef<'_>, emit: &mut dyn FnMut(Op)) {
    let overrides = names.world.index.data(object.index()).overrides();
    let overrides = overrides.map(|(connection, own)| (Some(connection), own.cull_distance));
    for (connection, distance) in [(None, object.own_cull_distance())].into_iter().chain(overrides)
    {
        if distance.is_some() {
            let conn = connection.map(|connection| names.conn(connection));
            emit(Op::Cull { obj: names.obj(object.id()), distance: distance.map(Distance), conn });
        }
    }
}

fn group(names: Namer<'_>, group: GroupRef<'_>, emit: &mut dyn FnMut(Op)) {
    let name = names.group(group.id());
    emit(names.create_group(group.id()));
    for member in group.members() {
        emit(Op::Add { group: name.clone(), obj: names.obj(member) });
    }
    if group.tier() > 0 {
        emit(Op::GroupTier { group: name.clone(), tier: group.tier() });
    }
    for (slot, view) in group.views() {
        emit(names.group_view(group.id(), slot, Some(view)));
    }
    let mut statuses: Vec<_> = names.world.groups[group.index].statuses().collect();
    statuses.sort_unstable();
    for (connection, value) in statuses {
        emit(Op::Allow { group: name.clone(), conn: names.conn(connection), value });
    }
}

fn connection(names: Namer<'_>, connection: ConnectionRef<'_>, emit: &mut dyn FnMut(Op)) {
    let id = connection.id();
    for (slot, view) in connection.views() {
        emit(names.view(id, slot, Some(view)));
    }
    if connection.parent().is_none() && connection.budget() != names.world.config.budget {
        emit(Op::Budget { conn: names.conn(id), bytes: connection.budget() });
    }
    if connection.parent().is_none()
        && connection.budget_control() != names.world.config.budget_control
    {
        emit(names.budget_control(id, connection.budget_control()));
    }
    if let Some(player) = connection.spectating() {
        emit(Op::Spectate { conn: names.conn(id), player: Some(names.conn(player)) });
    }
    if connection.look_ahead().is_some() {
        emit(Op::LookAhead { conn: names.conn(id), ticks: connection.look_ahead() });
    }
    if connection.cap().is_some() {
        emit(Op::Cap { conn: names.conn(id), objects: connection.cap() });
    }
}
