use std::collections::HashMap;

use relevancy_index::{
    Arena, ConnectionIndex, Connections, Dirty, Error, Features, Flag, GroupId, GroupIndex, Index,
    ObjectIndex, OrderedSet, Rule, View, grow_to, limit_error, prefetch, set_in_slot,
};
use smallvec::SmallVec;

use crate::{Group, GroupKind};

/// More groups than this on one object is probably a mistake.
const MANY_GROUPS: usize = 128;

/// What an object's groups say of one connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// An exclusion group that does not allow it.
    pub excluded_by: Option<GroupIndex>,
    /// Whether the object is in rooms, none of which allows it.
    pub locked_out: bool,
    /// An inclusion group that allows it.
    pub included_by: Option<GroupIndex>,
}

/// All groups. Each change tells the index who must check which objects again.
pub struct Groups {
    arena: Arena<GroupId, GroupIndex, Group>,
    /// Names may come from players, so this map keeps the standard, keyed hash.
    by_name: HashMap<String, GroupIndex>,
    by_object: Vec<Rule<SmallVec<[GroupIndex; 4]>>>,
    /// The groups in which each connection has been set.
    by_connection: Vec<OrderedSet<GroupIndex>>,
    /// The inclusion groups that allow by default.
    open_inclusions: OrderedSet<GroupIndex>,
    /// The groups that have views.
    with_views: OrderedSet<GroupIndex>,
    /// Those of them that allow by default.
    open_with_views: OrderedSet<GroupIndex>,
    /// Whether any group has ever had a tier above 0.
    any_tier: bool,
    generated_names: u64,
    warned_of_many: bool,
}

impl Groups {
    /// No groups, in the world of `index`.
    pub fn new(index: &Index) -> Self {
        Self {
            arena: index.group_arena(),
            by_name: HashMap::new(),
            by_object: Vec::new(),
            by_connection: Vec::new(),
            open_inclusions: OrderedSet::default(),
            with_views: OrderedSet::default(),
            open_with_views: OrderedSet::default(),
            any_tier: false,
            generated_names: 0,
            warned_of_many: false,
        }
    }

    /// The index of a group.
    pub fn resolve(&self, id: GroupId) -> Result<GroupIndex, Error> {
        self.arena.get(id).map(|_| GroupIndex::of(id)).ok_or(Error::StaleGroup(id))
    }

    /// The handle of a group.
    pub fn id(&self, group: GroupIndex) -> GroupId {
        self.arena.handle(group)
    }

    /// The group with a name.
    pub fn find(&self, name: &str) -> Option<GroupIndex> {
        self.by_name.get(name).copied()
    }

    /// Every group.
    pub fn iter(&self) -> impl Iterator<Item = (GroupIndex, &Group)> {
        self.arena.iter().map(|(id, group)| (GroupIndex::of(id), group))
    }

    /// The groups that an object is in.
    #[inline]
    pub fn of(&self, object: ObjectIndex) -> &[GroupIndex] {
        self.by_object.get(object.get()).map_or(&[], |groups| groups)
    }

    /// Prefetches the memory that [`of`](Self::of) reads.
    #[inline]
    pub fn prefetch(&self, object: ObjectIndex) {
        if let Some(groups) = self.by_object.get(object.get()) {
            prefetch(groups);
        }
    }

    /// What an object's groups say of a connection.
    #[inline]
    pub fn verdict(
        &self,
        connections: &Connections,
        object: ObjectIndex,
        connection: ConnectionIndex,
    ) -> Verdict {
        let mut verdict = Verdict::default();
        let mut is_in_a_room = false;
        let mut a_room_allows = false;
        for &id in self.of(object) {
            let group = &self.arena[id];
            let allows = group.allows(connections, connection);
            match group.kind {
                Some(GroupKind::Exclusion) if !allows => _ = verdict.excluded_by.get_or_insert(id),
                Some(GroupKind::Inclusion) if allows => _ = verdict.included_by.get_or_insert(id),
                Some(GroupKind::Room) => {
                    is_in_a_room = true;
                    a_room_allows |= allows;
                }
                Some(GroupKind::Exclusion | GroupKind::Inclusion) | None => {}
            }
        }
        Verdict { locked_out: is_in_a_room && !a_room_allows, ..verdict }
    }

    /// An exclusion group of an object that does not allow a connection.
    pub fn excluding(
        &self,
        connections: &Connections,
        object: ObjectIndex,
        connection: ConnectionIndex,
    ) -> Option<GroupIndex> {
        self.verdict(connections, object, connection).excluded_by
    }

    /// Some groups of an object, in one of which a connection or its child must have been allowed
    /// by name to see it. There are none if its groups may allow a connection by default.
    pub fn gates(&self, object: ObjectIndex) -> SmallVec<[GroupIndex; 4]> {
        let of_kind = |kind| {
            self.of(object).iter().copied().filter(move |&id| self.arena[id].kind == Some(kind))
        };
        let is_closed = |id: GroupIndex| !self.arena[id].allows_by_default;
        if of_kind(GroupKind::Room).next().is_some() && of_kind(GroupKind::Room).all(is_closed) {
            return of_kind(GroupKind::Room).collect();
        }
        of_kind(GroupKind::Exclusion).filter(|&id| is_closed(id)).take(1).collect()
    }

    /// The groups in which a connection has been set.
    pub fn with_status_for(&self, connection: ConnectionIndex) -> impl Iterator<Item = GroupIndex> {
        self.by_connection.get(connection.get()).into_iter().flatten().copied()
    }

    /// The objects that inclusion groups bring to a connection. Some may come twice.
    pub fn included(
        &self,
        connections: &Connections,
        connection: ConnectionIndex,
    ) -> impl Iterator<Item = ObjectIndex> {
        let members = connections.with_children(connection);
        members
            .flat_map(|member| self.with_status_for(member))
            .chain(self.open_inclusions.iter().copied())
            .map(|group| &self.arena[group])
            .filter(move |group| group.is_inclusion() && group.allows(connections, connection))
            .flat_map(Group::members)
    }

    /// Whether any group may have a tier above 0.
    pub fn any_tier(&self) -> bool {
        self.any_tier
    }

    /// The finest tier at which an inclusion group brings an object to a connection, if any does.
    pub fn included_tier(
        &self,
        connections: &Connections,
        object: ObjectIndex,
        connection: ConnectionIndex,
    ) -> Option<u8> {
        let groups = self.of(object).iter().map(|&group| &self.arena[group]);
        groups
            .filter(|group| group.is_inclusion() && group.allows(connections, connection))
            .map(Group::tier)
            .min()
    }

    /// The groups that have views.
    pub fn with_views(&self) -> &OrderedSet<GroupIndex> {
        &self.with_views
    }

    /// The groups whose views serve a connection. One can come twice.
    pub fn serving(
        &self,
        connections: &Connections,
        connection: ConnectionIndex,
    ) -> impl Iterator<Item = GroupIndex> {
        let members = connections.with_children(connection);
        let named = members.flat_map(|member| self.with_status_for(member));
        named.chain(self.open_with_views.iter().copied()).filter(move |&group| {
            let group = &self.arena[group];
            !group.viewpoints.is_empty() && group.allows(connections, connection)
        })
    }

    /// Sets the tier at which a group shows its members.
    pub fn set_tier(&mut self, index: &mut Index, group: GroupIndex, tier: u8) {
        if std::mem::replace(&mut self.arena[group].tier, tier) != tier {
            self.any_tier = true;
            index.enable(Features::TIERS);
            self.arena[group].notify_allowed(index.connections_mut(), Dirty::WAKE);
        }
    }

    /// Sets or removes the view in one of a group's slots.
    pub fn set_view(
        &mut self,
        index: &mut Index,
        id: GroupIndex,
        slot: u32,
        view: Option<View>,
    ) -> Result<(), Error> {
        if view.is_some_and(|view| view.target.is_some()) {
            let refusal =
                "a group's view cannot have a target: add the object to an inclusion group";
            return Err(Error::Refused(refusal.to_owned()));
        }
        index.check_view(slot, view.as_ref())?;

        let group = &mut self.arena[id];
        let had_views = !group.viewpoints.is_empty();
        group.dirty_views |=
            set_in_slot(&mut group.viewpoints, ConnectionIndex::default(), Some(id), slot, view);
        if had_views == group.viewpoints.is_empty() {
            index.enable(Features::SHARED_VIEWS);
            group.notify_allowed(index.connections_mut(), Dirty::GROUPS);
            self.update_lists(id);
        }
        Ok(())
    }

    /// Takes what has changed in a group's views since this was last called.
    pub fn take_dirty_views(&mut self, group: GroupIndex) -> Dirty {
        std::mem::take(&mut self.arena[group].dirty_views)
    }

    /// Adds an empty group. Without a name, it is given one.
    pub fn create(
        &mut self,
        index: &mut Index,
        name: Option<&str>,
        kind: Option<GroupKind>,
        allows_by_default: bool,
    ) -> Result<GroupId, Error> {
        if let Some(name) = name.filter(|name| self.by_name.contains_key(*name)) {
            return Err(Error::DuplicateGroup(name.to_owned()));
        }
        if self.arena.live() >= index.limits().groups as usize {
            return Err(limit_error("groups", index.limits().groups));
        }
        let name = name.map_or_else(|| self.generate_name(), str::to_owned);
        let group = Group { name: name.clone(), kind, allows_by_default, ..Group::default() };
        let id = self.arena.insert(group);
        self.by_name.insert(name, GroupIndex::of(id));
        self.update_lists(GroupIndex::of(id));
        index.connections_mut().notify_all(Dirty::GROUPS);
        Ok(id)
    }

    fn generate_name(&mut self) -> String {
        loop {
            self.generated_names += 1;
            let name = format!("group-{}", self.generated_names);
            if !self.by_name.contains_key(&name) {
                return name;
            }
        }
    }

    /// Removes a group and its effect.
    pub fn destroy(&mut self, index: &mut Index, group: GroupIndex) {
        self.clear(index, group);
        let Group { name, statuses, .. } = self.arena.remove(group);
        self.by_name.remove(&name);
        for list in [&mut self.open_inclusions, &mut self.with_views, &mut self.open_with_views] {
            list.swap_remove(&group);
        }
        for connection in statuses.keys() {
            self.by_connection[connection.get()].swap_remove(&group);
        }
        index.connections_mut().notify_all(Dirty::GROUPS);
    }

    /// Removes every member.
    pub fn clear(&mut self, index: &mut Index, group: GroupIndex) {
        for member in std::mem::take(&mut self.arena[group].members) {
            self.unlist(index, group, member);
        }
    }

    /// Changes a group's kind and default.
    pub fn redefine(
        &mut self,
        index: &mut Index,
        id: GroupIndex,
        kind: Option<GroupKind>,
        allows_by_default: bool,
    ) {
        let group = &mut self.arena[id];
        if group.kind != kind || group.allows_by_default != allows_by_default {
            group.kind = kind;
            group.allows_by_default = allows_by_default;
            group.recheck_for_all(index);
            self.update_lists(id);
        }
    }

    fn update_lists(&mut self, id: GroupIndex) {
        let group = &self.arena[id];
        let has_views = !group.viewpoints.is_empty();
        for (list, belongs) in [
            (&mut self.open_inclusions, group.is_inclusion() && group.allows_by_default),
            (&mut self.with_views, has_views),
            (&mut self.open_with_views, has_views && group.allows_by_default),
        ] {
            if belongs {
                list.insert(id);
            } else {
                list.swap_remove(&id);
            }
        }
    }

    /// Adds a member.
    pub fn add(&mut self, index: &mut Index, group: GroupIndex, object: ObjectIndex) {
        if !self.arena[group].members.insert(object) {
            return;
        }
        let groups = grow_to(&mut self.by_object, object.get()).edit(index.change_rules(object));
        groups.push(group);
        if groups.len() > MANY_GROUPS && !self.warned_of_many {
            self.warned_of_many = true;
            let object = index.id(object);
            tracing::warn!("{object} is in more than {MANY_GROUPS} groups, which slows its rules");
        }
        for connection in self.arena[group].included_connections(index.connections()) {
            index.connections_mut().recheck(connection, object);
        }
    }

    /// Removes a member.
    pub fn remove(&mut self, index: &mut Index, group: GroupIndex, object: ObjectIndex) {
        if self.arena[group].members.swap_remove(&object) {
            self.unlist(index, group, object);
        }
    }

    fn unlist(&mut self, index: &mut Index, group: GroupIndex, object: ObjectIndex) {
        let groups = self.by_object[object.get()].edit(index.change_rules(object));
        groups.retain(|other| *other != group);
    }

    /// Allows or disallows a connection.
    pub fn set_status(
        &mut self,
        index: &mut Index,
        id: GroupIndex,
        connection: ConnectionIndex,
        allow: bool,
    ) {
        let group = &mut self.arena[id];
        if group.statuses.insert(connection, allow) != Some(allow) {
            grow_to(&mut self.by_connection, connection.get()).insert(id);
            group.recheck_for(index.connections_mut(), connection);
        }
    }

    /// Takes a released object out of every group.
    pub fn forget_object(&mut self, object: ObjectIndex) {
        let Some(groups) = self.by_object.get_mut(object.get()) else { return };
        for group in std::mem::take(groups).into_inner() {
            let members = &mut self.arena[group].members;
            members.swap_remove(&object);
            if members.capacity() > 8 * members.len() + 64 {
                members.shrink_to_fit();
            }
        }
    }

    /// Takes a connection's status out of every group.
    pub fn forget_connection(&mut self, connection: ConnectionIndex) {
        let Some(groups) = self.by_connection.get_mut(connection.get()) else { return };
        for group in std::mem::take(groups) {
            self.arena[group].statuses.swap_remove(&connection);
        }
    }

    /// Checks that every member knows its group, and that connections will read its rules.
    pub fn check(&self, index: &Index) -> Result<(), String> {
        for (id, group) in self.iter() {
            for member in group.members() {
                if !self.of(member).contains(&id) || !index.has(member, Flag::HasRules) {
                    let member = index.id(member);
                    return Err(format!("{member}: no connection would read its group {id:?}"));
                }
            }
        }
        Ok(())
    }
}

impl std::ops::Index<GroupIndex> for Groups {
    type Output = Group;

    fn index(&self, group: GroupIndex) -> &Group {
        &self.arena[group]
    }
}
