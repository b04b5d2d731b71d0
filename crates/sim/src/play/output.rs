//! What happened on a tick.

use std::time::Duration;

use relevancy::{ConnectionId, Item, ObjectId, Replicator, ScopeEvent};

use super::{Name, Names};

/// What happened on one tick.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tick {
    /// Its number. A log that was begun mid-game keeps the game's numbers.
    pub number: u64,
    /// Each connection for which something entered, left or was sent, in order of handle.
    pub connections: Vec<ConnectionTick>,
    /// The time that the replicator took to tick, and to hand out the items.
    pub elapsed: Duration,
}

/// What happened to one connection on one tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ConnectionTick {
    /// Its handle.
    pub id: ConnectionId,
    /// Its name.
    pub name: Name,
    /// What entered its scope.
    pub entered: Vec<NamedObject>,
    /// What left, destroyed objects included.
    pub left: Vec<NamedObject>,
    /// What it was sent, in order.
    pub sent: Vec<Sent>,
    /// The bytes of all that.
    pub bytes: u64,
}

/// An object, which may have been destroyed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedObject {
    /// Its handle.
    pub id: ObjectId,
    /// Its name, which a later object may have taken.
    pub name: Name,
}

/// An item that was sent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sent {
    /// The item.
    pub item: Item,
    /// The name of its object.
    pub name: Name,
    /// Its size.
    pub bytes: u32,
}

impl Tick {
    /// What happened to one connection, if anything did.
    pub fn connection(&self, id: ConnectionId) -> Option<&ConnectionTick> {
        self.find(id).ok().map(|index| &self.connections[index])
    }

    fn find(&self, id: ConnectionId) -> Result<usize, usize> {
        self.connections.binary_search_by_key(&id, |connection| connection.id)
    }

    /// Starts over, with the changes of scope of the replicator's last tick.
    pub(super) fn begin(&mut self, net: &Replicator, names: &Names, elapsed: Duration) {
        self.number = net.world().tick();
        self.elapsed = elapsed;
        self.connections.clear();
        let named = |event: &ScopeEvent| NamedObject {
            id: event.object,
            name: names.objects.known_name(event.object).clone(),
        };
        for changes in net.changes() {
            if !(changes.entered.is_empty() && changes.left.is_empty()) {
                let connection = self.entry(changes.connection, names);
                connection.entered.extend(changes.entered.iter().map(named));
                connection.left.extend(changes.left.iter().map(named));
            }
        }
    }

    pub(super) fn add_sent(&mut self, id: ConnectionId, items: &[(Item, u32)], names: &Names) {
        if items.is_empty() {
            return;
        }
        let connection = self.entry(id, names);
        connection.bytes += items.iter().map(|&(_, bytes)| u64::from(bytes)).sum::<u64>();
        connection.sent.extend(items.iter().map(|&(item, bytes)| Sent {
            item,
            name: names.objects.known_name(item.object).clone(),
            bytes,
        }));
    }

    fn entry(&mut self, id: ConnectionId, names: &Names) -> &mut ConnectionTick {
        let index = match self.find(id) {
            Ok(index) => index,
            Err(index) => {
                let connection = ConnectionTick {
                    id,
                    name: names.connections.known_name(id).clone(),
                    entered: Vec::new(),
                    left: Vec::new(),
                    sent: Vec::new(),
                    bytes: 0,
                };
                self.connections.insert(index, connection);
                index
            }
        };
        &mut self.connections[index]
    }
}
