//! The input's names, and the handles that they stand for.

use std::collections::HashMap;

use relevancy::{ConnectionId, Error, GroupId, ObjectId, OccluderId, World};
use relevancy_core::driver::unknown_name;

use super::{Name, PlayError};

/// The names that an input has given to objects, connections, groups and occluders.
///
/// What has gone keeps its name until something new takes that name, or the index of its handle.
#[derive(Debug, Default)]
pub struct Names {
    pub(super) objects: Table<ObjectId>,
    pub(super) connections: Table<ConnectionId>,
    pub(super) groups: Table<GroupId>,
    pub(super) occluders: Table<OccluderId>,
}

impl Names {
    /// The latest object with a name.
    pub fn object(&self, name: &Name) -> Option<ObjectId> {
        self.objects.latest(name)
    }

    /// The latest connection with a name.
    pub fn connection(&self, name: &Name) -> Option<ConnectionId> {
        self.connections.latest(name)
    }

    /// The latest object with a name as a person types it: `door`, `7`, or `"7"` for the string
    /// where the integer is in use too. The error has the nearest name.
    pub fn find_object(&self, typed: &str) -> Result<ObjectId, PlayError> {
        self.objects.find(typed)
    }

    /// As [`find_object`](Self::find_object), for a connection.
    pub fn find_connection(&self, typed: &str) -> Result<ConnectionId, PlayError> {
        self.connections.find(typed)
    }

    /// An object's name.
    pub fn object_name(&self, id: ObjectId) -> Option<&Name> {
        self.objects.name(id)
    }

    /// A connection's name.
    pub fn connection_name(&self, id: ConnectionId) -> Option<&Name> {
        self.connections.name(id)
    }

    /// Every object that is remembered, in order of handle.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Name)> {
        self.objects.iter()
    }

    /// Every connection that is remembered, in order of handle.
    pub fn connections(&self) -> impl Iterator<Item = (ConnectionId, &Name)> {
        self.connections.iter()
    }

    /// Replaces the handles in one of the replicator's sentences with their names.
    pub fn translate(&self, sentence: &str) -> String {
        self.connections.translate(&self.objects.translate(sentence))
    }
}

/// The handle of something that can have a name.
pub(super) trait Handle: Copy + Eq + std::fmt::Display {
    const NOUN: &str;
    /// The handle's index.
    fn place(self) -> usize;
    fn is_live(self, world: &World) -> bool;
}

macro_rules! handles {
    ($($id:ty => $noun:ident),*) => {$(
        impl Handle for $id {
            const NOUN: &str = stringify!($noun);

            fn place(self) -> usize {
                self.index()
            }

            fn is_live(self, world: &World) -> bool {
                world.$noun(self).is_ok()
            }
        }
    )*};
}

handles!(ObjectId => object, ConnectionId => connection, GroupId => group, OccluderId => occluder);

/// Has one entry for each index of a handle. The replicator reuses those, so memory follows the size
/// of the world and not the length of the input.
#[derive(Debug)]
pub(super) struct Table<H> {
    by_index: Vec<Option<(H, Name)>>,
    /// The names come from a file that anyone may have written, so this keeps the standard hasher.
    by_name: HashMap<Name, H>,
}

impl<H> Default for Table<H> {
    fn default() -> Self {
        Self { by_index: Vec::new(), by_name: HashMap::new() }
    }
}

impl<H: Handle> Table<H> {
    fn latest(&self, name: &Name) -> Option<H> {
        self.by_name.get(name).copied()
    }

    fn name(&self, id: H) -> Option<&Name> {
        let (known, name) = self.by_index.get(id.place())?.as_ref()?;
        (*known == id).then_some(name)
    }

    /// The name of what the replicator has just reported, which is therefore known.
    pub(super) fn known_name(&self, id: H) -> &Name {
        self.by_index[id.place()]
            .as_ref()
            .map(|entry| &entry.1)
            .expect("every handle was given a name")
    }

    fn iter(&self) -> impl Iterator<Item = (H, &Name)> {
        self.by_index.iter().flatten().map(|(id, name)| (*id, name))
    }

    pub(super) fn live(&self, name: &Name, world: &World) -> Result<H, PlayError> {
        match self.latest(name) {
            Some(id) if id.is_live(world) => Ok(id),
            Some(_) => Err(PlayError::new(format!("the {} {name} is gone", H::NOUN))),
            None => Err(self.unknown(name, |id| id.is_live(world))),
        }
    }

    fn find(&self, typed: &str) -> Result<H, PlayError> {
        let json = serde_json::from_str::<Name>(typed).ok();
        let plain = Name::from(typed);
        let found = json.iter().chain([&plain]).find_map(|name| self.latest(name));
        found.ok_or_else(|| self.unknown(json.as_ref().unwrap_or(&plain), |_| true))
    }

    fn unknown(&self, name: &Name, is_valid: impl Fn(H) -> bool) -> PlayError {
        let live = || self.iter().filter(|(id, _)| is_valid(*id)).map(|(_, name)| name);
        let plain_names: Vec<_> = live().map(Name::to_plain).collect();
        let error = unknown_name(H::NOUN, &name.to_plain(), plain_names.iter().map(String::as_str));
        let mut message = format!("unknown {} {name}", H::NOUN);
        // The hint is worded anew, since only the name itself knows whether it needs quotes.
        if let Error::UnknownName { nearest: Some(nearest), .. } = error
            && let Some(other) = live().find(|other| other.to_plain() == nearest)
        {
            message += &format!("; did you mean {other}?");
        }
        PlayError::new(message)
    }

    pub(super) fn check_free(&self, name: &Name, world: &World) -> Result<(), PlayError> {
        if self.latest(name).is_some_and(|id| id.is_live(world)) {
            return Err(PlayError::new(format!("the {} {name} already exists", H::NOUN)));
        }
        Ok(())
    }

    pub(super) fn insert(&mut self, name: Name, id: H) {
        self.by_index.resize(self.by_index.len().max(id.place() + 1), None);
        // The last holder of the index is forgotten, unless its name has passed to another since.
        if let Some((former, its_name)) = self.by_index[id.place()].replace((id, name.clone()))
            && self.latest(&its_name) == Some(former)
        {
            self.by_name.remove(&its_name);
        }
        self.by_name.insert(name, id);
    }

    /// A handle prints as its noun, its index, `v` and its generation.
    fn translate(&self, sentence: &str) -> String {
        let noun = format!("{} ", H::NOUN);
        let mut pieces = sentence.split(&noun);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let named = piece.split_once('v').and_then(|(index, _)| {
                let (id, name) = self.by_index.get(index.parse::<usize>().ok()?)?.as_ref()?;
                let rest = piece.strip_prefix(id.to_string().strip_prefix(&noun)?)?;
                Some(format!("{name}{rest}"))
            });
            text += &noun;
            text += named.as_deref().unwrap_or(piece);
        }
        text
    }
}
