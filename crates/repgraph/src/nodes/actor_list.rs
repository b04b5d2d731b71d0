use std::collections::{BTreeMap, HashMap, HashSet};

use relevancy_core::driver::{Preparation, Selection, Viewer};
use relevancy_core::{Class, ObjectId, World};

use crate::{Arrival, Node};

/// A plain list. An entry names a streaming level, whose part of the list a connection gathers
/// unless there is a group of that name which does not allow it.
#[derive(Default)]
pub(super) struct ActorList {
    levels: BTreeMap<String, HashSet<ObjectId>>,
    levels_of: HashMap<ObjectId, Vec<String>>,
    changed: Vec<ObjectId>,
}

/// The levels that a connection was gathering when it last looked.
#[derive(Default)]
struct Loaded(HashMap<String, bool>);

fn has_loaded(viewer: Viewer<'_>, level: &str) -> bool {
    viewer.world().find_group(level).is_none_or(|group| group.allows(viewer.connection().id()))
}

impl ActorList {
    fn decide(&self, object: ObjectId, selection: &mut Selection<'_>) {
        let (viewer, mut levels) =
            (selection.viewer(), self.levels_of.get(&object).into_iter().flatten());
        selection.set(object, levels.any(|level| has_loaded(viewer, level)));
    }

    fn follow_levels(&self, Loaded(known): &mut Loaded, selection: &mut Selection<'_>) {
        known.retain(|level, _| self.levels.contains_key(level));
        for (level, objects) in &self.levels {
            let loaded = has_loaded(selection.viewer(), level);
            if known.get(level) != Some(&loaded) {
                known.insert(level.clone(), loaded);
                objects.iter().for_each(|&object| self.decide(object, selection));
            }
        }
    }
}

impl Node for ActorList {
    fn gather(&self, selection: &mut Selection<'_>) {
        if selection.starts_over() || selection.groups_changed() {
            selection.with_state(|loaded, selection| self.follow_levels(loaded, selection));
        }
        let unsettled = selection.unsettled().map(|object| object.id());
        self.changed
            .iter()
            .copied()
            .chain(unsettled)
            .for_each(|object| self.decide(object, selection));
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
            self.levels.entry(level.to_owned()).or_default().insert(object.id());
            self.levels_of.entry(object.id()).or_default().push(level.to_owned());
            self.changed.push(object.id());
        }
        Ok(())
    }

    fn remove_object(&mut self, Arrival { object, entry }: Arrival<'_>) {
        let Some(level) = entry else { return };
        if self
            .levels
            .get_mut(level)
            .is_some_and(|objects| objects.remove(&object.id()) && objects.is_empty())
        {
            self.levels.remove(level);
        }
        let mut levels = self.levels_of.remove(&object.id()).unwrap_or_default();
        levels.retain(|other| other != level);
        if !levels.is_empty() {
            self.levels_of.insert(object.id(), levels);
            self.changed.push(object.id());
        }
    }

    fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        if !self.changed.is_empty() {
            preparation.wake_all();
        }
    }

    fn finish(&mut self, _world: &World) {
        self.changed.clear();
    }
}
