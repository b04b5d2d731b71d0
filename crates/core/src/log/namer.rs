//! What a recording calls things: objects by key, connections by index, and groups and occluders by name.

use std::collections::HashMap;

use relevancy_index::{
    Audience, Blueprint, BudgetControl, ConnectionId, ConnectionIndex, GroupId, GroupIndex,
    ObjectId, ObjectIndex, OccluderId, View, grow_to,
};

use super::{Distance, Name, Op, Point, ViewFields};
use crate::driver::Call;
use crate::{ObjectRef, World};

/// A handle, or the index of type `I` that it resolves to.
pub(crate) trait HandleOrIndex<I>: Copy {
    fn to_index(self) -> I;
}

macro_rules! handle_or_index {
    ($($handle:ty => $index:ty),*) => {$(
        impl HandleOrIndex<$index> for $index {
            fn to_index(self) -> $index {
                self
            }
        }

        impl HandleOrIndex<$index> for $handle {
            fn to_index(self) -> $index {
                <$index>::of(self)
            }
        }
    )*};
}

handle_or_index!(ObjectId => ObjectIndex, ConnectionId => ConnectionIndex, GroupId => GroupIndex);

/// An object keeps its name until its index is used again, so a late despawn still has one.
#[derive(Default)]
pub(super) struct ObjectNames {
    by_index: Vec<Option<Name>>,
    /// The latest object that each key has named.
    holders: HashMap<u64, ObjectId>,
}

impl ObjectNames {
    pub(super) fn add(&mut self, object: ObjectRef<'_>) {
        let (id, key) = (object.id(), object.key());
        if let Some(former) =
            grow_to(&mut self.by_index, id.index()).take().and_then(|name| name.as_u64())
            && self.holders.get(&former).is_some_and(|holder| holder.index() == id.index())
        {
            self.holders.remove(&former);
        }
        let taken = self.holders.get(&key).is_some_and(|&other| object.world.object(other).is_ok());
        self.by_index[id.index()] = Some(if taken {
            Name::from(&*format!("{key}#{}", id.index()))
        } else {
            self.holders.insert(key, id);
            key.into()
        });
    }

    /// One that was destroyed before the recording began has no name of its own.
    pub(super) fn get(&self, object: impl HandleOrIndex<ObjectIndex>) -> Name {
        let name = self.by_index.get(object.to_index().get()).and_then(Clone::clone);
        name.unwrap_or_else(|| Name::from(&*format!("#{}", object.to_index().get())))
    }
}

/// Names things, and spells out the ops that have many fields.
#[derive(Clone, Copy)]
pub(crate) struct Namer<'a> {
    pub(super) world: &'a World,
    pub(super) objects: &'a ObjectNames,
}

impl Namer<'_> {
    pub(crate) fn obj(self, object: impl HandleOrIndex<ObjectIndex>) -> Name {
        self.objects.get(object)
    }

    pub(crate) fn conn(self, connection: impl HandleOrIndex<ConnectionIndex>) -> Name {
        (connection.to_index().get() as u32).into()
    }

    pub(crate) fn group(self, group: impl HandleOrIndex<GroupIndex>) -> Name {
        self.world.groups[group.to_index()].name().into()
    }

    pub(crate) fn occluder(self, occluder: OccluderId) -> Name {
        self.world.occluder(occluder).map_or("", |it| it.name()).into()
    }

    pub(crate) fn connect(self, connection: ConnectionId) -> Op {
        let new = &self.world.index.connections()[connection.to_index()];
        let parent = new.parent().map(|parent| self.conn(parent));
        Op::Connect { conn: self.conn(connection), parent, replay: new.is_replay().then_some(true) }
    }

    pub(crate) fn view(self, connection: ConnectionId, slot: u32, view: Option<View>) -> Op {
        let ViewFields { pos, slot, dir, fov, scale, space, r#box, cone } =
            ViewFields::of(slot, view);
        let target = view.and_then(|view| view.target).filter(|&id| self.world.object(id).is_ok());
        let target = target.map(|id| self.obj(id));
        Op::View {
            conn: self.conn(connection),
            pos,
            slot,
            dir,
            fov,
            scale,
            target,
            space,
            r#box,
            cone,
        }
    }

    pub(crate) fn group_view(self, group: GroupId, slot: u32, view: Option<View>) -> Op {
        let ViewFields { pos, slot, dir, fov, scale, space, r#box, cone } =
            ViewFields::of(slot, view);
        Op::GroupView {
            group: self.group(group),
            pos,
            slot,
            dir,
            fov,
            scale,
            target: None,
            space,
            r#box,
            cone,
        }
    }

    pub(crate) fn budget_control(
        self,
        connection: ConnectionId,
        control: Option<BudgetControl>,
    ) -> Op {
        Op::BudgetControl {
            conn: self.conn(connection),
            min: control.map(|it| it.min),
            max: control.map(|it| it.max),
        }
    }

    pub(super) fn spawn(self, object: ObjectId, new: &Blueprint) -> Op {
        Op::Spawn {
            obj: self.obj(object),
            class: self.world.index.classes()[new.class.index()].name.clone(),
            pos: new.position.map(Point::Space),
            space: new.space,
            owner: new.owner.map(|owner| self.conn(owner)),
            parent: new.parent.map(|parent| self.obj(parent)),
            cull: new.cull_distance.map(Distance),
            dormant: new.dormant,
            preplaced: new.preplaced.then_some(true),
            bytes: None,
        }
    }

    pub(super) fn audience(self, object: ObjectRef<'_>) -> Op {
        let names =
            |set: Vec<_>| Some(set.into_iter().map(|id: ConnectionId| self.conn(id)).collect());
        let (only, except, owner) = match object.audience() {
            Audience::Everyone => (None, None, None),
            Audience::Only(set) => (names(set), None, None),
            Audience::Except(set) => (None, names(set), None),
            Audience::Owner => (None, None, Some(true)),
            // A log that cannot say who is allowed must allow nobody.
            _ => (Some(Vec::new()), None, None),
        };
        Op::Audience { obj: self.obj(object.id()), only, except, owner }
    }

    pub(crate) fn audience_at(self, object: ObjectIndex) -> Op {
        self.audience(self.world.object_at(object))
    }

    pub(crate) fn create_group(self, group: GroupId) -> Op {
        let new = &self.world.groups[group.to_index()];
        Op::Group {
            group: self.group(group),
            kind: new.kind(),
            default: new.allows_by_default().then_some(true),
        }
    }

    pub(crate) fn call(self, call: &Call) -> Op {
        Op::Call {
            name: call.name.clone(),
            target: (!call.target.is_empty()).then(|| call.target.clone()),
            obj: call.object.map(|object| self.obj(object)),
            conn: call.connection.map(|connection| self.conn(connection)),
            names: (!call.names.is_empty()).then(|| call.names.clone()),
            value: call.value.then_some(true),
            numbers: (!call.numbers.is_empty()).then(|| call.numbers.clone()),
        }
    }
}
