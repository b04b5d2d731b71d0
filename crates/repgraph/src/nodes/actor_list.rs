use std::collections::BTreeMap;

use relevancy_core::driver::{Preparation, Selection, Viewer, unknown_name};
use relevancy_core::internal::{
    GroupInternals, PreparationInternals, SelectionInternals, ViewerInternals,
};
use relevancy_core::{Class, ConnectionId, GroupId, ObjectId, World};
use relevancy_index::{Map, OrderedSet};

use crate::{Arrival, Node};

/// A plain list. An entry names a streaming level. A connection gathers a level's objects unless
/// there is a group of that name which does not allow it.
///
/// Everyone gathers the objects that come by no entry, so those are not kept here. What concerns all
/// connections is found once, in `prepare`. Each one looks only at the levels that it has a status in.
#[derive(Default)]
pub(super) struct ActorList {
    /// Holds no empty level.
    levels: BTreeMap<String, Level>,
    levels_by_object: Map<ObjectId, Vec<String>>,
    /// The objects that have joined or left a level since the last tick.
    moves: Vec<Move>,
    /// The objects for every connection to decide on again, and those for single ones.
    changed_for_all: Vec<ObjectId>,
    changed_for: Map<ConnectionId, Vec<ObjectId>>,
}

#[derive(Default)]
struct Level {
    objects: OrderedSet<ObjectId>,
    /// As of the last tick. A new level has none.
    access: Option<Access>,
}

/// Who has a level loaded, apart from the statuses of single connections.
#[derive(Clone, Copy, PartialEq)]
struct Access {
    group: Option<GroupId>,
    by_default: bool,
}

impl Access {
    fn of(world: &World, level: &str) -> Self {
        let group = world.find_group(level);
        let by_default = group.is_none_or(|group| group.allows_by_default());
        Self { group: group.map(|group| group.id()), by_default }
    }
}

struct Move {
    object: ObjectId,
    level: String,
    /// The level's, when the object joined or left it.
    access: Option<Access>,
}

/// The statuses of one connection and its children, when it was last gathered for.
#[derive(Default)]
struct Statuses(Map<(ConnectionId, GroupId), bool>);

fn has_loaded(viewer: Viewer<'_>, level: &str) -> bool {
    viewer.world().find_group(level).is_none_or(|group| group.allows(viewer.connection().id()))
}

/// A level without a group is shown to everyone, so a misspelt name would leak it in silence.
fn warn_if_ungrouped(world: &World, level: &str) {
    if world.find_group(level).is_none() {
        tracing::warn!(
            "every connection gathers the level {level:?}, since no group has its name: {}",
            unknown_name("group", level, world.groups().map(|group| group.name()))
        );
    }
}

/// One connection's part.
impl ActorList {
    /// Selects an object if the connection has loaded any of its levels, and deselects it if not.
    fn update_object(&self, object: ObjectId, selection: &mut Selection<'_>) {
        let viewer = selection.viewer();
        let mut levels = self.levels_by_object.get(&object).into_iter().flatten();
        selection.set(object, levels.any(|level| has_loaded(viewer, level)));
    }

    fn start_over(&self, Statuses(known): &mut Statuses, selection: &mut Selection<'_>) {
        let viewer = selection.viewer();
        known.clear();
        known.extend(
            viewer.statuses().map(|(member, group, status)| ((member, group.id()), status)),
        );
        let is_open = |level: &Level| level.access.is_some_and(|access| access.by_default);
        let open = self.levels.iter().filter(|(_, level)| is_open(level));
        let named =
            viewer.statuses().filter_map(|(_, group, _)| self.levels.get_key_value(group.name()));
        let loaded = open.chain(named).filter(|(name, _)| has_loaded(viewer, name));
        selection.replace(loaded.flat_map(|(_, level)| &level.objects).copied());
    }

    /// Updates the objects of each level in whose group the connection has a new status.
    fn update_statuses(&self, Statuses(known): &mut Statuses, selection: &mut Selection<'_>) {
        let viewer = selection.viewer();
        known.retain(|&(_, group), _| viewer.world().group(group).is_ok());
        for (member, group, status) in viewer.statuses() {
            if known.insert((member, group.id()), status) != Some(status)
                && let Some(level) = self.levels.get(group.name())
            {
                level.objects.iter().for_each(|&object| self.update_object(object, selection));
            }
        }
    }
}

/// The part that all connections share.
impl ActorList {
    /// Finds who has to decide again on an object that has joined or left a level.
    fn take_move(&mut self, world: &World, Move { object, level, access }: Move) {
        let now = Access::of(world, &level);
        if let Some(new) = self.levels.get_mut(&level).filter(|level| level.access.is_none()) {
            new.access = Some(now);
            warn_if_ungrouped(world, &level);
        }
        if world.object(object).is_err() {
            return;
        }
        if now.by_default || access.is_some_and(|before| before != now) {
            self.changed_for_all.push(object);
            return;
        }
        for connection in world.find_group(&level).into_iter().flat_map(GroupInternals::with_status)
        {
            self.changed_for.entry(connection).or_default().push(object);
        }
    }

    fn update_access(&mut self, world: &World) {
        for (name, level) in &mut self.levels {
            let now = Access::of(world, name);
            if level.access.replace(now) != Some(now) {
                self.changed_for_all.extend(&level.objects);
            }
        }
    }
}

impl Node for ActorList {
    fn gather(&self, selection: &mut Selection<'_>) {
        if selection.starts_over() {
            return selection.with_state(|known, selection| self.start_over(known, selection));
        }
        if selection.statuses_changed() {
            selection.with_state(|known, selection| self.update_statuses(known, selection));
        }
        for &object in &self.changed_for_all {
            self.update_object(object, selection);
        }
        if !self.changed_for.is_empty() {
            let family = selection.viewer().family();
            for &object in family.filter_map(|member| self.changed_for.get(&member)).flatten() {
                self.update_object(object, selection);
            }
        }
    }

    fn gathers_all(&self, level: Option<&str>) -> bool {
        level.is_none()
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn ignores_distant_changes(&self) -> bool {
        true
    }

    fn check_route(&self, _class: &Class, _level: Option<&str>) -> Result<(), String> {
        Ok(())
    }

    fn add_object(&mut self, Arrival { object, entry }: Arrival<'_>) -> Result<(), String> {
        if let Some(name) = entry {
            let object = object.id();
            let level = self.levels.entry(name.to_owned()).or_default();
            level.objects.insert(object);
            self.levels_by_object.entry(object).or_default().push(name.to_owned());
            self.moves.push(Move { object, level: name.to_owned(), access: level.access });
        }
        Ok(())
    }

    fn remove_object(&mut self, Arrival { object, entry }: Arrival<'_>) {
        let Some(name) = entry else { return };
        let object = object.id();
        if let Some(level) = self.levels.get_mut(name) {
            level.objects.swap_remove(&object);
            self.moves.push(Move { object, level: name.to_owned(), access: level.access });
            if level.objects.is_empty() {
                self.levels.remove(name);
            }
        }
        let mut levels = self.levels_by_object.remove(&object).unwrap_or_default();
        levels.retain(|other| other != name);
        if !levels.is_empty() {
            self.levels_by_object.insert(object, levels);
        }
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        let world = preparation.world();
        // An object that keeps its levels may still come to be gathered along another path.
        for object in preparation.rerouted() {
            let levels = self.levels_by_object.get(&object).into_iter().flatten();
            self.moves.extend(levels.map(|level| Move {
                object,
                level: level.clone(),
                access: None,
            }));
        }
        for taken in std::mem::take(&mut self.moves) {
            self.take_move(world, taken);
        }
        if preparation.groups_changed() {
            self.update_access(world);
        }
        if !self.changed_for_all.is_empty() {
            preparation.wake_all();
        }
        self.changed_for.keys().for_each(|&connection| preparation.wake(connection));
    }

    fn finish(&mut self, _world: &World) {
        self.changed_for_all.clear();
        self.changed_for.clear();
    }
}
