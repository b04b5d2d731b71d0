use std::collections::HashMap;

use relevancy_index::{Arena, Connections, Error, GroupId, Index, News, OrderedSet, limit_error};
use smallvec::SmallVec;

use crate::{Group, GroupKind};

/// More groups than this on one object is probably a mistake.
const MANY_GROUPS: usize = 128;

/// What an object's groups say of one connection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// An exclusion group that does not allow it.
    pub excluded_by: Option<u32>,
    /// Whether the object is in rooms, none of which allows it.
    pub locked_out: bool,
    /// An inclusion group that allows it.
    pub included_by: Option<u32>,
}

/// All groups. Each change tells the index who must look at which objects again.
pub struct Groups {
    arena: Arena<GroupId, Group>,
    by_name: HashMap<String, u32>,
    by_object: Vec<SmallVec<[u32; 4]>>,
    /// The groups in which each connection has been set.
    by_connection: Vec<OrderedSet<u32>>,
    /// The inclusion groups that allow by default.
    open_inclusions: OrderedSet<u32>,
    generated_names: u64,
    warned: bool,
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
            generated_names: 0,
            warned: false,
        }
    }

    /// The index of a group.
    pub fn resolve(&self, id: GroupId) -> Result<u32, Error> {
        self.arena.get(id).map(|_| id.index() as u32).ok_or(Error::StaleGroup(id))
    }

    /// The handle of a group.
    pub fn id(&self, group: u32) -> GroupId {
        self.arena.handle(group)
    }

    /// The group with a name.
    pub fn find(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    /// Every group.
    pub fn iter(&self) -> impl Iterator<Item = (GroupId, &Group)> {
        self.arena.iter()
    }

    /// The groups that an object is in.
    #[inline]
    pub fn of(&self, object: u32) -> &[u32] {
        self.by_object.get(object as usize).map_or(&[], |groups| groups)
    }

    /// Asks for the memory that [`of`](Self::of) reads.
    #[inline]
    pub fn prefetch(&self, object: u32) {
        self.by_object.get(object as usize).inspect(|&groups| relevancy_index::prefetch(groups));
    }

    /// What an object's groups say of a connection.
    #[inline]
    pub fn standing(&self, connections: &Connections, object: u32, connection: u32) -> Standing {
        let (mut standing, mut in_rooms, mut admitted) = (Standing::default(), false, false);
        for &id in self.of(object) {
            let group = &self.arena[id];
            match (group.kind, group.allows(connections, connection)) {
                (Some(GroupKind::Exclusion), false) => _ = standing.excluded_by.get_or_insert(id),
                (Some(GroupKind::Inclusion), true) => _ = standing.included_by.get_or_insert(id),
                (Some(GroupKind::Room), allows) => (in_rooms, admitted) = (true, admitted | allows),
                _ => {}
            }
        }
        Standing { locked_out: in_rooms && !admitted, ..standing }
    }

    /// The objects that inclusion groups bring to a connection. Some may come twice.
    pub fn included(
        &self,
        connections: &Connections,
        connection: u32,
    ) -> impl Iterator<Item = u32> {
        let set =
            connections.family(connection).flat_map(|own| self.by_connection.get(own as usize));
        let groups = set.flatten().chain(&self.open_inclusions).map(|&group| &self.arena[group]);
        groups
            .filter(move |group| group.includes() && group.allows(connections, connection))
            .flat_map(|group| group.members.iter().copied())
    }

    /// Adds an empty group. Without a name, it is given one.
    pub fn create(
        &mut self,
        index: &mut Index,
        name: Option<&str>,
        kind: Option<GroupKind>,
        default: bool,
    ) -> Result<GroupId, Error> {
        if let Some(name) = name.filter(|name| self.by_name.contains_key(*name)) {
            return Err(Error::DuplicateGroup(name.to_owned()));
        }
        if self.arena.live() >= index.limits.groups as usize {
            return Err(limit_error("groups", index.limits.groups));
        }
        let name = name.map_or_else(|| self.generate_name(), str::to_owned);
        let id = self.arena.insert(Group { name: name.clone(), kind, default, ..Group::default() });
        self.by_name.insert(name, id.index() as u32);
        self.note_openness(id.index() as u32);
        index.connections.broadcast(News::GROUPS);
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
    pub fn destroy(&mut self, index: &mut Index, group: u32) {
        self.clear(index, group);
        let Group { name, status, .. } = self.arena.remove(group);
        self.by_name.remove(&name);
        self.open_inclusions.swap_remove(&group);
        for &connection in status.keys() {
            self.by_connection[connection as usize].swap_remove(&group);
        }
        index.connections.broadcast(News::GROUPS);
    }

    /// Removes every member.
    pub fn clear(&mut self, index: &mut Index, group: u32) {
        for member in std::mem::take(&mut self.arena[group].members) {
            self.by_object[member as usize].retain(|other| *other != group);
            index.touch_rules(member);
        }
    }

    /// Changes a group's kind and default.
    pub fn redefine(&mut self, index: &mut Index, id: u32, kind: Option<GroupKind>, default: bool) {
        let group = &mut self.arena[id];
        if (group.kind, group.default) != (kind, default) {
            (group.kind, group.default) = (kind, default);
            group.alert_all(index);
            self.note_openness(id);
        }
    }

    fn note_openness(&mut self, group: u32) {
        if self.arena[group].includes() && self.arena[group].default {
            self.open_inclusions.insert(group);
        } else {
            self.open_inclusions.swap_remove(&group);
        }
    }

    /// Adds a member.
    pub fn add(&mut self, index: &mut Index, group: u32, object: u32) {
        if !self.arena[group].members.insert(object) {
            return;
        }
        let groups = grow_to(&mut self.by_object, object);
        groups.push(group);
        if groups.len() > MANY_GROUPS && !std::mem::replace(&mut self.warned, true) {
            let object = index.tag(object).id;
            tracing::warn!("{object} is in more than {MANY_GROUPS} groups, which slows its rules");
        }
        index.touch_rules(object);
        for connection in self.arena[group].beneficiaries(&index.connections) {
            index.connections.post(connection, object);
        }
    }

    /// Removes a member.
    pub fn remove(&mut self, index: &mut Index, group: u32, object: u32) {
        if self.arena[group].members.swap_remove(&object) {
            self.by_object[object as usize].retain(|other| *other != group);
            index.touch_rules(object);
        }
    }

    /// Allows or disallows a connection.
    pub fn set_status(&mut self, index: &mut Index, id: u32, connection: u32, allow: bool) {
        let group = &mut self.arena[id];
        if group.status.insert(connection, allow) != Some(allow) {
            grow_to(&mut self.by_connection, connection).insert(id);
            group.alert(&mut index.connections, connection);
        }
    }

    /// Takes a buried object out of every group.
    pub fn forget_object(&mut self, object: u32) {
        for group in self.by_object.get_mut(object as usize).map(std::mem::take).unwrap_or_default()
        {
            let members = &mut self.arena[group].members;
            members.swap_remove(&object);
            if members.capacity() > 8 * members.len() + 64 {
                members.shrink_to_fit();
            }
        }
    }

    /// Takes a connection's status out of every group.
    pub fn forget_connection(&mut self, connection: u32) {
        let groups = self.by_connection.get_mut(connection as usize).map(std::mem::take);
        for group in groups.unwrap_or_default() {
            self.arena[group].status.swap_remove(&connection);
        }
    }
}

fn grow_to<T: Default>(table: &mut Vec<T>, index: u32) -> &mut T {
    table.resize_with(table.len().max(index as usize + 1), T::default);
    &mut table[index as usize]
}

impl std::ops::Index<u32> for Groups {
    type Output = Group;

    fn index(&self, group: u32) -> &Group {
        &self.arena[group]
    }
}
