//! Each object's route and send settings: its class's, unless the game has given it its own.

use relevancy_core::driver::Call;
use relevancy_core::{Error, ObjectId, ObjectRef};
use relevancy_index::Map;

use crate::classes::ClassSettings;
use crate::send_settings::{SendSettings, SharedSendSettings};
use crate::tree::NodeEntry;

#[derive(Default)]
pub(crate) struct SettingsTable {
    /// By the index of the class.
    by_class: Vec<ClassSettings>,
    /// The targets of the objects that were routed by hand.
    own_targets: Map<ObjectId, Vec<NodeEntry>>,
    /// The send settings that differ from those of their objects' classes.
    own_send: Map<ObjectId, SendSettings>,
}

impl SettingsTable {
    /// Sets the settings of the last class. Those of one that was refused may be there already.
    pub(crate) fn set_last_class(&mut self, index: usize, settings: ClassSettings) {
        debug_assert!(index <= self.by_class.len(), "classes come in the order of their ids");
        self.by_class.truncate(index);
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
        self.own_send(object.id()).unwrap_or_else(|| self.of_class(object).send())
    }

    pub(crate) fn own_send(&self, object: ObjectId) -> Option<SendSettings> {
        self.own_send.get(&object).copied()
    }

    pub(crate) fn shared_send(&self, object: ObjectRef<'_>) -> SharedSendSettings {
        let SendSettings { terms, fast_shared } = self.send(object);
        let is_shared = terms == self.of_class(object).send().terms;
        SharedSendSettings { terms: is_shared.then_some(terms), fast_shared }
    }

    /// Carries out a call that changes an object's send settings.
    pub(crate) fn change_send(&mut self, object: ObjectRef<'_>, call: &Call) -> Result<(), Error> {
        let of_class = self.of_class(object).send();
        let new = self.send(object).after(call, of_class.terms)?;
        if new == of_class {
            self.own_send.remove(&object.id());
        } else {
            self.own_send.insert(object.id(), new);
        }
        Ok(())
    }

    pub(crate) fn has_own_targets(&self, object: ObjectId) -> bool {
        self.own_targets.contains_key(&object)
    }

    pub(crate) fn set_own_targets(&mut self, object: ObjectId, targets: Vec<NodeEntry>) {
        self.own_targets.insert(object, targets);
    }

    pub(crate) fn remove_own(&mut self, object: ObjectId) {
        self.own_targets.remove(&object);
        self.own_send.remove(&object);
    }

    fn of_class(&self, object: ObjectRef<'_>) -> &ClassSettings {
        &self.by_class[object.class_id().index()]
    }
}
