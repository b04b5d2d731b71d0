//! Connections, their views, and what has changed for each of them.

use std::ops::{BitOr, IndexMut};

use relevancy_bitset::DenseSet;
use smallvec::SmallVec;

use crate::arena::CONNECTIONS_SALT;
use crate::{Arena, ConnectionId, Error, Eye, Index, OrderedSet, View};

/// The kinds of thing that have changed for a connection since the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct News(u8);

impl News {
    /// Something needs a visit, and says what by itself.
    pub const VISIT: Self = Self(1);
    /// The targets of its views.
    pub const TARGETS: Self = Self(2);
    /// The spaces that its views are in.
    pub const SPACES: Self = Self(4);
    /// What its groups allow.
    pub const GROUPS: Self = Self(8);
    /// So much that it must look at every rule again.
    pub const RULES: Self = Self(16);
    /// Everything: it is new, or has gained or lost a child.
    pub const ALL: Self = Self(63);

    /// Whether all of `other` is in here.
    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether anything has changed.
    #[inline]
    pub fn any(self) -> bool {
        self.0 != 0
    }
}

impl BitOr for News {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What the game has said of a client.
#[derive(Default)]
#[repr(C)] // Keeps the fields that every tick reads in the first cache lines.
pub struct Connection {
    /// Its own views, by slot.
    pub eyes: SmallVec<[Eye; 1]>,
    /// The connection that gets its output.
    pub parent: Option<u32>,
    /// The most objects that it may have by range alone.
    pub cap: Option<u32>,
    /// Its bytes a tick.
    pub budget: Option<u32>,
    /// Whether it uses the views of all others.
    pub replay: bool,
    /// Its split-screen children.
    pub children: Vec<u32>,
    /// Objects to look at on the next tick, though their pages may mean nothing to it yet.
    pub inbox: Vec<u32>,
    /// The objects that have settings for it.
    pub personal: OrderedSet<u32>,
    /// The root objects that it owns, ghosts included.
    pub owned: OrderedSet<u32>,
}

/// All connections.
pub struct Connections {
    arena: Arena<ConnectionId, Connection>,
    news: Vec<News>,
    notified: DenseSet,
    /// What has changed in any view, which is what a replay connection goes by.
    any_view: News,
    /// What has changed for everyone.
    broadcast: News,
    pub(crate) carriers_changed: bool,
}

impl Connections {
    pub(crate) fn new(salt: u32) -> Self {
        Self {
            arena: Arena::new(salt.wrapping_add(CONNECTIONS_SALT)),
            news: Vec::new(),
            notified: DenseSet::default(),
            any_view: News::default(),
            broadcast: News::default(),
            carriers_changed: false,
        }
    }

    /// The index of a connection.
    #[inline]
    pub fn resolve(&self, id: ConnectionId) -> Result<u32, Error> {
        match self.arena.get(id) {
            Some(_) => Ok(id.index() as u32),
            None => Err(Error::StaleConnection(id)),
        }
    }

    /// The index of a connection without a parent, which is about to be given `what`.
    pub fn resolve_parent(&self, id: ConnectionId, what: &'static str) -> Result<u32, Error> {
        let connection = self.resolve(id)?;
        self[connection].parent.map_or(Ok(connection), |_| Err(Error::ChildConnection(what)))
    }

    /// The handle of a connection.
    #[inline]
    pub fn id(&self, connection: u32) -> ConnectionId {
        self.arena.handle(connection)
    }

    /// Every connection, children included.
    pub fn iter(&self) -> impl Iterator<Item = (ConnectionId, &Connection)> {
        self.arena.iter()
    }

    /// The number of connections, children included.
    pub fn live(&self) -> usize {
        self.arena.live()
    }

    /// The connection that gets a connection's output.
    #[inline]
    pub fn head(&self, connection: u32) -> u32 {
        self[connection].parent.unwrap_or(connection)
    }

    /// A connection and its children.
    #[inline]
    pub fn family(&self, connection: u32) -> impl Iterator<Item = u32> + Clone {
        std::iter::once(connection).chain(self[connection].children.iter().copied())
    }

    /// Records news for whoever gets a connection's output.
    #[inline]
    pub fn notify(&mut self, connection: u32, news: News) {
        let head = self.head(connection);
        self.notified.insert(head);
        self.news[head as usize] = self.news[head as usize] | news;
    }

    /// Records news for every connection.
    pub fn broadcast(&mut self, news: News) {
        self.broadcast = self.broadcast | news;
    }

    /// Puts an object in the inbox of whoever gets a connection's output.
    pub fn post(&mut self, connection: u32, object: u32) {
        let head = self.head(connection);
        self[head].inbox.push(object);
        self.notify(head, News::VISIT);
    }

    /// What has changed for a connection.
    #[inline]
    pub fn news(&self, connection: u32, replay: bool) -> News {
        let none = News::default();
        let targets = if self.carriers_changed { News::TARGETS } else { none };
        let views = if replay { self.any_view } else { none };
        self.news[connection as usize] | self.broadcast | targets | views
    }

    /// The views that serve a connection, when those are more than its own.
    pub fn merge_eyes(&self, connection: u32, merged: &mut Vec<Eye>) {
        merged.clear();
        if self[connection].replay {
            merged.extend(self.iter().flat_map(|(_, other)| other.eyes.iter().copied()));
        } else {
            merged.extend(self.family(connection).flat_map(|own| self[own].eyes.iter().copied()));
        }
    }

    pub(crate) fn set_owned(&mut self, connection: u32, root: u32, owned: bool) {
        let set = &mut self[connection].owned;
        let _ = if owned { set.insert(root) } else { set.swap_remove(&root) };
        self.post(connection, root);
    }

    pub(crate) fn end_tick(&mut self) {
        for &connection in self.notified.as_slice() {
            if std::mem::take(&mut self.news[connection as usize]).any() {
                let inbox = &mut self.arena[connection].inbox;
                inbox.clear();
                inbox.shrink_to(64);
            }
        }
        self.notified.clear();
        (self.any_view, self.broadcast) = Default::default();
        self.carriers_changed = false;
    }
}

impl std::ops::Index<u32> for Connections {
    type Output = Connection;

    #[inline]
    fn index(&self, connection: u32) -> &Connection {
        &self.arena[connection]
    }
}

impl IndexMut<u32> for Connections {
    #[inline]
    fn index_mut(&mut self, connection: u32) -> &mut Connection {
        &mut self.arena[connection]
    }
}

impl Index {
    /// Adds a connection.
    pub fn connect(&mut self, connection: Connection) -> Result<ConnectionId, Error> {
        let all = &mut self.connections;
        if all.live() >= self.limits.connections as usize {
            return Err(Error::Limit { name: "connections", limit: self.limits.connections });
        }
        let parent = connection.parent;
        let id = all.arena.insert(connection);
        all.news.resize(all.news.len().max(id.index() + 1), News::default());
        if let Some(parent) = parent {
            all[parent].children.push(id.index() as u32);
        }
        all.notify(id.index() as u32, News::ALL);
        Ok(id)
    }

    /// Removes a connection that has no children, with everything that names it.
    pub fn disconnect(&mut self, connection: u32) {
        while let Some(&root) = self.connections[connection].owned.last() {
            self.set_owner(root, None);
        }
        while let Some(&object) = self.connections[connection].personal.last() {
            self.edit_personal(object, connection, |personal| *personal = Default::default());
        }
        let all = &mut self.connections;
        all.notify(connection, News::ALL);
        all.any_view = News::VISIT | News::TARGETS | News::SPACES;
        if let Some(parent) = all.arena.remove(connection).parent {
            all[parent].children.retain(|&child| child != connection);
        }
    }

    /// Sets or removes the view in a slot.
    #[inline]
    pub fn set_view(
        &mut self,
        id: ConnectionId,
        slot: u32,
        view: Option<View>,
    ) -> Result<(), Error> {
        let holder = self.connections.resolve(id)?;
        if slot >= self.limits.views {
            return Err(Error::Limit { name: "views", limit: self.limits.views });
        }
        if let Some(view) = &view {
            view.check()?;
            view.target.map(|target| self.locate(target)).transpose()?;
        }
        let eyes = &mut self.connections[holder].eyes;
        let mut news = News::VISIT | News::TARGETS | News::SPACES;
        match (eyes.binary_search_by_key(&slot, |eye| eye.slot), view) {
            (Ok(at), Some(view)) => {
                let before = &mut eyes[at].view;
                if *before == view {
                    return Ok(());
                }
                if (before.target, before.space) == (view.target, view.space) {
                    news = News::VISIT;
                }
                *before = view;
            }
            (Ok(at), None) => drop(eyes.remove(at)),
            (Err(at), Some(view)) => eyes.insert(at, Eye { view, holder, slot }),
            (Err(_), None) => return Ok(()),
        }
        self.connections.notify(holder, news);
        self.connections.any_view = self.connections.any_view | news;
        Ok(())
    }
}
