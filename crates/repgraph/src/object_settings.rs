//! Each object's route and send settings: its class's, unless the game has given it its own.

use relevancy_core::{ObjectId, ObjectRef};
use relevancy_index::Map;

use crate::classes::ClassSettings;
use crate::tree::NodeEntry;
use crate::urgency::SendSettings;

#[derive(Default)]
pub(crate) struct SettingsTable {
    /// By the index of the class.
    by_class: Vec<ClassSettings>,
    /// The targets of the objects that were routed by hand.
    own_targets: Map<ObjectId, Vec<NodeEntry>>,
}

impl SettingsTable {
    /// Adds the settings of the next class. Classes must be added in the order of their ids.
    pub(crate) fn push_class(&mut self, settings: ClassSettings) {
        self.by_class.push(settings);
    }

    pub(crate) fn of_class_index(&self, index: usize) -> Option<&ClassSettings> {
        self.by_class.get(index)
    }

    /// The nodes that an object's route names.
    pub(crate) fn targets(&self, object: ObjectRef<'_>) -> &[NodeEntry] {
        match self.own_targets.get(&object.id()) {
            Some(own) => own,
            // A subobject is in scope when its root is, so no node sees it.
            None if object.parent().is_some() => &[],
            None => self.of_class(object).targets(),
        }
    }

    pub(crate) fn send(&self, object: ObjectRef<'_>) -> SendSettings {
        self.of_class(object).send()
    }

    pub(crate) fn has_own_targets(&self, object: ObjectId) -> bool {
        self.own_targets.contains_key(&object)
    }

    pub(crate) fn set_own_targets(&mut self, object: ObjectId, targets: Vec<NodeEntry>) {
        self.own_targets.insert(object, targets);
    }

    pub(crate) fn remove_own(&mut self, object: ObjectId) {
        self.own_targets.remove(&object);
    }

    fn of_class(&self, object: ObjectRef<'_>) -> &ClassSettings {
        &self.by_class[object.class_id().index()]
    }
}
