//! Calls about groups.

use relevancy_groups::GroupKind;
use relevancy_index::{ConnectionId, Error, GroupId, ObjectId, View, check_tier};

use super::Replicator;
use crate::World;
use crate::driver::Driver;
use crate::log::Op;

/// A description of a group to create.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Group {
    kind: Option<GroupKind>,
    name: Option<String>,
    allow_by_default: bool,
}

impl Group {
    /// A group of a kind, or with `None` one that filters nothing. It allows nobody until told to.
    pub fn new(kind: impl Into<Option<GroupKind>>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// Sets its unique name. Without one, it is given one.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Says whether it allows each connection that is never set, later ones included.
    pub fn allow_by_default(self, allow_by_default: bool) -> Self {
        Self { allow_by_default, ..self }
    }
}

impl<D: Driver> Replicator<D> {
    /// Adds an empty group.
    pub fn create_group(&mut self, group: Group) -> Result<GroupId, Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        let group =
            groups.create(index, group.name.as_deref(), group.kind, group.allow_by_default)?;
        self.note(|names| names.create_group(group));
        Ok(group)
    }

    /// Removes a group and its effect. Its members live on.
    ///
    /// For a level, call [`drop_destruction_records`](Self::drop_destruction_records) first: it
    /// finds the records through the group.
    pub fn destroy_group(&mut self, group: GroupId) -> Result<(), Error> {
        let group = self.world().groups.resolve(group)?;
        self.note(|names| Op::DropGroup { group: names.group(group) });
        let World { groups, index, .. } = &mut self.engine.world;
        groups.destroy(index, group);
        Ok(())
    }

    /// Removes every member of a group.
    ///
    /// For a level, call [`drop_destruction_records`](Self::drop_destruction_records) first.
    pub fn clear_group(&mut self, group: GroupId) -> Result<(), Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        groups.clear(index, groups.resolve(group)?);
        self.note(|names| Op::ClearGroup { group: names.group(group) });
        Ok(())
    }

    /// Changes what a group does. It keeps its members and statuses.
    pub fn set_group_kind(&mut self, group: GroupId, kind: Option<GroupKind>) -> Result<(), Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        let group = groups.resolve(group)?;
        groups.redefine(index, group, kind, groups[group].allows_by_default());
        self.note(|names| Op::GroupKind { group: names.group(group), kind });
        Ok(())
    }

    /// Says whether a group allows each connection that was never set, later ones included.
    pub fn set_group_default(&mut self, group: GroupId, allow: bool) -> Result<(), Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        let group = groups.resolve(group)?;
        groups.redefine(index, group, groups[group].kind(), allow);
        self.note(|names| Op::GroupDefault { group: names.group(group), value: allow });
        Ok(())
    }

    /// Sets the detail tier at which an inclusion group shows its members. Default 0. A member that
    /// is also near, or is wanted in another way, gets the finest of all.
    pub fn set_group_tier(&mut self, group: GroupId, tier: u8) -> Result<(), Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        let group = groups.resolve(group)?;
        check_tier(tier)?;
        groups.set_tier(index, group, tier);
        self.note(|names| Op::GroupTier { group: names.group(group), tier });
        Ok(())
    }

    /// Sets the view in one of a group's slots, or with `None` removes it.
    ///
    /// It serves every connection that the group allows as that one's own, whatever the group's
    /// kind, and its range is tested once for all of them. It cannot have a target.
    pub fn set_group_view(
        &mut self,
        group: GroupId,
        slot: u32,
        view: Option<View>,
    ) -> Result<(), Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        groups.set_view(index, groups.resolve(group)?, slot, view)?;
        self.note(move |names| names.group_view(group, slot, view));
        Ok(())
    }

    /// Adds an object to a group, unless it is a member.
    pub fn add_to_group(&mut self, group: GroupId, object: ObjectId) -> Result<(), Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        let group = groups.resolve(group)?;
        let object = index.resolve(object)?;
        groups.add(index, group, object);
        self.note(|names| Op::Add { group: names.group(group), obj: names.obj(object) });
        Ok(())
    }

    /// Removes an object from a group, if it is a member.
    pub fn remove_from_group(&mut self, group: GroupId, object: ObjectId) -> Result<(), Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        let group = groups.resolve(group)?;
        let object = index.resolve(object)?;
        groups.remove(index, group, object);
        self.note(|names| Op::Remove { group: names.group(group), obj: names.obj(object) });
        Ok(())
    }

    /// Says whether a group allows a connection.
    pub fn allow(
        &mut self,
        group: GroupId,
        connection: ConnectionId,
        allow: bool,
    ) -> Result<(), Error> {
        let World { groups, index, .. } = &mut self.engine.world;
        let group = groups.resolve(group)?;
        let connection = index.connections().resolve(connection)?;
        groups.set_status(index, group, connection, allow);
        self.note(|names| Op::Allow {
            group: names.group(group),
            conn: names.conn(connection),
            value: allow,
        });
        Ok(())
    }

    /// As [`allow`](Self::allow), for several connections. Returns those that were refused, and
    /// why; the others are set.
    pub fn allow_each(
        &mut self,
        group: GroupId,
        connections: impl IntoIterator<Item = ConnectionId>,
        allow: bool,
    ) -> Vec<(ConnectionId, Error)> {
        let mut refused = Vec::new();
        for connection in connections {
            if let Err(error) = self.allow(group, connection, allow) {
                refused.push((connection, error));
            }
        }
        refused
    }

    /// As [`allow`](Self::allow), for every present connection. Later ones get the default.
    pub fn allow_all(&mut self, group: GroupId, allow: bool) -> Result<(), Error> {
        self.world().groups.resolve(group)?;
        let present: Vec<_> =
            self.world().connections().map(|connection| connection.id()).collect();
        for connection in present {
            self.allow(group, connection, allow)?;
        }
        Ok(())
    }
}
