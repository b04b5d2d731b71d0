use std::fmt;
use std::hash::Hash;

use relevancy_index::{ConnectionId, Map, ObjectId, OrderedSet};

use super::{Call, Preparation, Selection};
use crate::internal::PreparationInternals;
use crate::{ObjectRef, World};

/// A relation between two kinds of thing, with both directions at hand.
struct Relation<A, B> {
    forward: Map<A, OrderedSet<B>>,
    backward: Map<B, OrderedSet<A>>,
}

impl<A: Clone + Eq + Hash, B: Clone + Eq + Hash> Relation<A, B> {
    fn new() -> Self {
        Self { forward: Map::default(), backward: Map::default() }
    }

    /// Returns whether that changed anything.
    fn set(&mut self, a: &A, b: &B, on: bool) -> bool {
        set_in(&mut self.backward, b, a, on);
        set_in(&mut self.forward, a, b, on)
    }

    fn holds(&self, a: &A, b: &B) -> bool {
        self.forward.get(a).is_some_and(|set| set.contains(b))
    }

    fn from(&self, a: &A) -> impl Iterator<Item = &B> + use<'_, A, B> {
        self.forward.get(a).into_iter().flatten()
    }

    fn to(&self, b: &B) -> impl Iterator<Item = &A> + use<'_, A, B> {
        self.backward.get(b).into_iter().flatten()
    }
}

fn set_in<K: Clone + Eq + Hash, V: Clone + Eq + Hash>(
    map: &mut Map<K, OrderedSet<V>>,
    key: &K,
    value: &V,
    on: bool,
) -> bool {
    if on {
        return map.entry(key.clone()).or_default().insert(value.clone());
    }
    let Some(set) = map.get_mut(key) else { return false };
    let removed = set.swap_remove(value);
    if set.is_empty() {
        map.remove(key);
    }
    removed
}

/// Lists of objects, the connections that read each list, and what has changed for each of those.
///
/// Adding, removing and finding take constant time for each reader, and a quiet tick costs nothing.
/// The built-in `Team` node and `Connection` filter are made of one. A filter or a node with a
/// roster must pass these calls on. It can then say that it `only_reports_changes`, and that it
/// `ignores_distant_changes`.
///
/// | Its own method | Calls |
/// |---|---|
/// | `filter` or `gather` | [`select`](Self::select) |
/// | `prepare`, `finish` | [`prepare`](Self::prepare), [`finish`](Self::finish) |
/// | `remove_object` | [`forget_object`](Self::forget_object) |
/// | `remove_connection` | [`forget_connection`](Self::forget_connection) |
pub struct Roster<List> {
    members: Relation<ObjectId, List>,
    readers: Relation<ConnectionId, List>,
    changes: Map<ConnectionId, Vec<ObjectId>>,
}

impl<List: Clone + Eq + Hash> Default for Roster<List> {
    fn default() -> Self {
        Self { members: Relation::new(), readers: Relation::new(), changes: Map::default() }
    }
}

impl<List> fmt::Debug for Roster<List> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Roster").finish_non_exhaustive()
    }
}

impl Roster<ConnectionId> {
    /// A call with this name for each object on each connection's own list, for a `restate` method.
    /// Each has the object, the connection and the value true.
    pub fn restate(&self, name: &str, world: &World) -> Vec<Call> {
        let listed = |list| self.members_of(&list).map(move |object| (object, list));
        let pairs = world.connections().map(|connection| connection.id()).flat_map(listed);
        let call = |(object, connection)| Call {
            object: Some(object),
            connection: Some(connection),
            value: true,
            ..Call::new(name, "")
        };
        pairs.map(call).collect()
    }
}

impl<List: Clone + Eq + Hash> Roster<List> {
    /// Puts an object on a list, or takes it off.
    pub fn set_member(&mut self, list: &List, object: ObjectId, on: bool) {
        if self.members.set(&object, list, on) {
            for &reader in self.readers.to(list) {
                self.changes.entry(reader).or_default().push(object);
            }
        }
    }

    /// Lets a connection read a list, or stops that.
    pub fn set_reader(&mut self, list: &List, connection: ConnectionId, on: bool) {
        if self.readers.set(&connection, list, on) {
            self.changes.entry(connection).or_default().extend(self.members.to(list));
        }
    }

    /// Whether an object is on a list.
    pub fn contains(&self, list: &List, object: ObjectId) -> bool {
        self.members.holds(&object, list)
    }

    /// The lists that a connection reads.
    pub fn lists_of(&self, connection: ConnectionId) -> impl Iterator<Item = &List> {
        self.readers.from(&connection)
    }

    /// The objects on a list.
    pub fn members_of(&self, list: &List) -> impl Iterator<Item = ObjectId> + use<'_, List> {
        self.members.to(list).copied()
    }

    /// Takes an object off every list.
    pub fn forget_object(&mut self, object: ObjectId) {
        for list in self.members.from(&object).cloned().collect::<Vec<_>>() {
            self.set_member(&list, object, false);
        }
    }

    /// Takes every object off a list.
    pub fn clear_list(&mut self, list: &List) {
        for object in self.members_of(list).collect::<Vec<_>>() {
            self.set_member(list, object, false);
        }
    }

    /// Forgets a connection that has been removed.
    pub fn forget_connection(&mut self, connection: ConnectionId) {
        for list in self.lists_of(connection).cloned().collect::<Vec<_>>() {
            self.readers.set(&connection, &list, false);
        }
        self.changes.remove(&connection);
    }

    /// Wakes the connections whose lists have changed.
    pub fn prepare(&mut self, preparation: &mut Preparation<'_>) {
        // An object may have been on a list before it came to this filter or node.
        for object in preparation.rerouted() {
            for &reader in self.members.from(&object).flat_map(|list| self.readers.to(list)) {
                self.changes.entry(reader).or_default().push(object);
            }
        }
        for &connection in self.changes.keys() {
            preparation.wake(connection);
        }
    }

    /// Selects what a connection's lists hold, and also the objects that it owns and that pass
    /// `if_owned`.
    #[inline]
    pub fn select(&self, selection: &mut Selection<'_>, if_owned: impl Fn(ObjectRef<'_>) -> bool) {
        let viewer = selection.viewer();
        let world = viewer.world();
        let wanted = |object: ObjectRef<'_>| {
            let mut lists = self.members.from(&object.id());
            lists.any(|list| viewer.family().any(|reader| self.readers.holds(&reader, list)))
                || viewer.owns(object) && if_owned(object)
        };
        if selection.starts_over() {
            let listed = viewer.family().flat_map(|reader| self.lists_of(reader));
            let owned =
                viewer.family().flat_map(|id| world.connection(id)).flat_map(|own| own.owned());
            let owned = owned.filter(|&id| world.object(id).is_ok_and(&if_owned));
            selection.replace(listed.flat_map(|list| self.members.to(list)).copied().chain(owned));
            return;
        }
        for object in selection.rechecked() {
            selection.set(object.id(), wanted(object));
        }
        if !self.changes.is_empty() {
            let changed = viewer.family().filter_map(|reader| self.changes.get(&reader)).flatten();
            for object in changed.flat_map(|&id| world.object(id)) {
                selection.set(object.id(), wanted(object));
            }
        }
    }

    /// Forgets the changes, once every connection has had them.
    pub fn finish(&mut self) {
        self.changes.clear();
    }
}
