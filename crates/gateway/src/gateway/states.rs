//! The bytes for items, by the short id of their object. Each item reads these, so they are kept
//! together, apart from the records. The replicator uses a short id again only once no item can name
//! its last object, so an entry outlasts its object for as long as it has to.

use relevancy::ObjectId;

use crate::protocol::State;

#[derive(Default)]
pub(super) struct States(Vec<Option<Entry>>);

struct Entry {
    object: ObjectId,
    standing: Standing,
    state: State,
}

/// What is left to check before an object's state is sent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// Nothing, while every stream is up to date: it is no orphan, and follows no parent or carrier.
    Plain,
    /// Everything.
    Guarded,
    /// Nothing: it was torn off, and was vetted then.
    Ended,
}

impl States {
    pub(super) fn set(&mut self, object: ObjectId, standing: Standing, state: &State) {
        let at = object.wire() as usize;
        if at >= self.0.len() {
            self.0.resize_with(at + 1, || None);
        }
        let entry =
            self.0[at].get_or_insert_with(|| Entry { object, standing, state: State::default() });
        entry.object = object;
        entry.standing = standing;
        entry.state.copy_from(state);
    }

    pub(super) fn get(&self, object: ObjectId) -> Option<(Standing, &State)> {
        let entry = self.0.get(object.wire() as usize)?.as_ref()?;
        (entry.object == object).then_some((entry.standing, &entry.state))
    }

    pub(super) fn forget(&mut self, object: ObjectId) {
        if let Some(entry) = self.0.get_mut(object.wire() as usize) {
            entry.take_if(|entry| entry.object == object);
        }
    }
}
