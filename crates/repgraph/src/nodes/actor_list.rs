use std::collections::BTreeMap;

use ahash::AHashMap;
use relevancy_core::driver::{Preparation, Selection, Viewer, unknown_name};
use relevancy_core::{Class, ObjectId, World};
use relevancy_index::{Map, OrderedSet};

use crate::{Arrival, Node};

/// A plain list. An entry names a streaming level. A connection gathers a level's objects unless
/// there is a group of that name which does not allow it.
///
/// Everyone gathers the objects that come by no entry, so those are not kept here.
#[derive(Default)]
pub(super) struct ActorList {
    /// Holds no empty level.
    objects_by_level: BTreeMap<String, OrderedSet<ObjectId>>,
    levels_by_object: Map<ObjectId, Vec<String>>,
    /// The objects whose levels have changed since the last tick.
    changed: Vec<ObjectId>,
    /// The levels that have had their first object since the last tick.
    new_levels: Vec<String>,
}

/// Whether one connection had each level loaded when it was last gathered for.
struct LoadedLevels(AHashMap<String, bool>);

impl Default for LoadedLevels {
    fn default() -> Self {
        Self(AHashMap::new())
    }
}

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

impl ActorList {
    /// Selects an object if the connection has loaded any of its levels, and deselects it if not.
    fn update_object(&self, object: ObjectId, selection: &mut Selection<'_>) {
        let viewer = selection.viewer();
        let mut levels = self.levels_by_object.get(&object).into_iter().flatten();
        selection.set(object, levels.any(|level| has_loaded(viewer, level)));
    }

    /// Updates the objects of each level that the connection has loaded or unloaded.
    fn update_levels(&self, LoadedLevels(known): &mut LoadedLevels, selection: &mut Selection<'_>) {
        known.retain(|level, _| self.objects_by_level.contains_key(level));
        for (level, objects) in &self.objects_by_level {
            let loaded = has_loaded(selection.viewer(), level);
            if known.get(level) != Some(&loaded) {
                known.insert(level.clone(), loaded);
                for &object in objects {
                    self.update_object(object, selection);
                }
            }
        }
    }
}

impl Node for ActorList {
    fn gather(&self, selection: &mut Selection<'_>) {
        if selection.starts_over() || selection.groups_changed() {
            selection.with_state(|loaded, selection| self.update_levels(loaded, selection));
        }
        for &object in &self.changed {
            self.update_object(object, selection);
        }
        for object in selection.unsettled() {
            self.update_object(object.id(), selection);
        }
    }

    fn gathers_all(&self, level: Option<&str>) -> bool {
        level.is_none()
    }

    fn only_reports_changes(&self) -> bool {
        true
    }

    fn check_route(&self, _class: &Class, _level: Option<&str>) -> Result<(), String> {
        Ok(())
    }

    fn add_object(&mut self, Arrival { object, entry }: Arrival<'_>) -> Result<(), String> {
        if let Some(level) = entry {
            if !self.objects_by_level.contains_key(level) {
                self.new_levels.push(level.to_owned());
            }
            self.objects_by_level.entry(level.to_owned()).or_default().insert(object.id());
            self.levels_by_object.entry(object.id()).or_default().push(level.to_owned());
            self.changed.push(object.id());
        }
        Ok(())
    }

    fn remove_object(&mut self, Arrival { object, entry }: Arrival<'_>) {
        let Some(level) = entry else { return };
        if let Some(objects) = self.objects_by_level.get_mut(level) {
            objects.swap_remove(&object.id());
            if objects.is_empty() {
                self.objects_by_level.remove(level);
            }
        }
        let mut levels = self.levels_by_object.remove(&object.id()).unwrap_or_default();
        levels.retain(|other| other != level);
        // An object with no level left leaves this node's routes, which deselects it for everyone.
        if !levels.is_empty() {
            self.levels_by_object.insert(object.id(), levels);
            self.changed.push(object.id());
        }
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        for level in self.new_levels.drain(..) {
            if self.objects_by_level.contains_key(&level) {
                warn_if_ungrouped(preparation.world(), &level);
            }
        }
        if !self.changed.is_empty() {
            preparation.wake_all();
        }
    }

    fn finish(&mut self, _world: &World) {
        self.changed.clear();
    }
}
