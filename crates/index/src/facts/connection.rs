//! Connections, their views, and what has changed for each of them.

use smallvec::SmallVec;

use super::{BudgetControl, set_in_slot};
use crate::memory::Salt;
use crate::{
    Arena, ConnectionId, ConnectionIndex, Error, Index, ObjectIndex, OrderedMap, OrderedSet,
    Overrides, View, Viewpoint, grow_to,
};

bitflags::bitflags! {
    /// What has changed for a connection since the last tick. Any of these makes it run.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Dirty: u8 {
        /// Something that the connection finds by itself once it runs, such as a view's move.
        const WAKE = 1;
        /// The targets of its views.
        const TARGETS = 1 << 1;
        /// The spaces that its views are in.
        const SPACES = 1 << 2;
        /// What its groups allow.
        const GROUPS = 1 << 3;
        /// So much that it must check every rule again.
        const RULES = 1 << 4;
        /// It is new, or has gained or lost a child, so its selections start over.
        const RESTART = 1 << 5;
        /// Its own status in a group, or that of a child.
        const STATUSES = 1 << 6;
        /// It must check the rules of its `rechecks` again. That list is empty unless this is set.
        const RECHECKS = 1 << 7;

        /// A view has come or gone, or has another target or space.
        const VIEWS = Self::WAKE.bits() | Self::TARGETS.bits() | Self::SPACES.bits();
    }
}

/// What a connection stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ConnectionKind {
    /// A client.
    #[default]
    Client,
    /// A client that uses the views of all others as well as its own.
    Replay,
    /// A split-screen player, whose output goes to this parent.
    Child(ConnectionIndex),
}

/// What the game has said of a client.
#[derive(Default)]
#[repr(C)] // Keeps the fields that every tick reads in the first cache lines.
pub struct Connection {
    /// Sorted by slot.
    viewpoints: SmallVec<[Viewpoint; 1]>,
    kind: ConnectionKind,
    cap: Option<u32>,
    budget: Option<u32>,
    children: Vec<ConnectionIndex>,
    budget_control: Option<BudgetControl>,
    look_ahead: Option<u32>,
    rechecks: Vec<ObjectIndex>,
    overridden: OrderedSet<ObjectIndex>,
    owned: OrderedSet<ObjectIndex>,
}

impl Connection {
    /// Its own views, by slot.
    #[inline]
    pub fn viewpoints(&self) -> &[Viewpoint] {
        &self.viewpoints
    }

    /// The connection that gets its output, if it is a split-screen child.
    #[inline]
    pub fn parent(&self) -> Option<ConnectionIndex> {
        match self.kind {
            ConnectionKind::Child(parent) => Some(parent),
            ConnectionKind::Client | ConnectionKind::Replay => None,
        }
    }

    /// Whether it uses the views of all others.
    #[inline]
    pub fn is_replay(&self) -> bool {
        self.kind == ConnectionKind::Replay
    }

    /// The most objects that it may have by range alone.
    #[inline]
    pub fn cap(&self) -> Option<u32> {
        self.cap
    }

    /// Its bytes a tick.
    #[inline]
    pub fn budget(&self) -> Option<u32> {
        self.budget
    }

    /// The bounds within which its budget follows the link, if it does.
    #[inline]
    pub fn budget_control(&self) -> Option<BudgetControl> {
        self.budget_control
    }

    /// The look-ahead that was set for it.
    pub fn look_ahead(&self) -> Option<u32> {
        self.look_ahead
    }

    /// Its split-screen children.
    #[inline]
    pub fn children(&self) -> &[ConnectionIndex] {
        &self.children
    }

    /// The objects whose rules it must check on this tick, even if it has no row for their page.
    #[inline]
    pub fn rechecks(&self) -> &[ObjectIndex] {
        &self.rechecks
    }

    /// The objects that have overrides for it.
    #[inline]
    pub fn overridden(&self) -> impl Iterator<Item = ObjectIndex> {
        self.overridden.iter().copied()
    }

    /// The root objects that it owns, tombstones included.
    #[inline]
    pub fn owned(&self) -> impl Iterator<Item = ObjectIndex> {
        self.owned.iter().copied()
    }

    pub(super) fn owns(&self, root: ObjectIndex) -> bool {
        self.owned.contains(&root)
    }
}

/// All connections.
pub struct Connections {
    arena: Arena<ConnectionId, ConnectionIndex, Connection>,
    /// By connection. It is apart from the rest, so that a tick skips idle connections cheaply.
    dirty: Vec<Dirty>,
    /// The connections whose `dirty` is not empty.
    notified: Vec<ConnectionIndex>,
    /// What has changed in any view, which is what a replay connection goes by.
    dirty_for_replays: Dirty,
    dirty_for_all: Dirty,
    replays: usize,
    /// The player of each spectator. Nobody is both.
    spectated: OrderedMap<ConnectionIndex, ConnectionIndex>,
}

impl Connections {
    pub(super) fn new(salt: Salt) -> Self {
        Self {
            arena: Arena::new(salt.for_connections()),
            dirty: Vec::new(),
            notified: Vec::new(),
            dirty_for_replays: Dirty::empty(),
            dirty_for_all: Dirty::empty(),
            replays: 0,
            spectated: OrderedMap::default(),
        }
    }

    /// The index of a connection.
    #[inline]
    pub fn resolve(&self, id: ConnectionId) -> Result<ConnectionIndex, Error> {
        match self.arena.get(id) {
            Some(_) => Ok(ConnectionIndex::of(id)),
            None => Err(Error::StaleConnection(id)),
        }
    }

    /// The index of a connection without a parent, which is about to be given `what`.
    pub fn resolve_parent(
        &self,
        id: ConnectionId,
        what: &'static str,
    ) -> Result<ConnectionIndex, Error> {
        let connection = self.resolve(id)?;
        match self[connection].parent() {
            Some(_) => Err(Error::ChildConnection(what)),
            None => Ok(connection),
        }
    }

    /// The handle of a connection.
    #[inline]
    pub fn id(&self, connection: ConnectionIndex) -> ConnectionId {
        self.arena.handle(connection)
    }

    /// Every connection, children included.
    pub fn iter(&self) -> impl Iterator<Item = (ConnectionIndex, &Connection)> {
        self.arena.iter().map(|(id, connection)| (ConnectionIndex::of(id), connection))
    }

    /// The number of connections, children included.
    pub fn live(&self) -> usize {
        self.arena.live()
    }

    /// Whether any connection uses the views of all others.
    #[inline]
    pub fn any_replay(&self) -> bool {
        self.replays > 0
    }

    /// The connection that gets a connection's output: its parent, or else itself.
    #[inline]
    pub fn recipient(&self, connection: ConnectionIndex) -> ConnectionIndex {
        self[connection].parent().unwrap_or(connection)
    }

    /// A connection, then its children.
    #[inline]
    pub fn with_children(
        &self,
        connection: ConnectionIndex,
    ) -> impl Iterator<Item = ConnectionIndex> + Clone {
        std::iter::once(connection).chain(self[connection].children.iter().copied())
    }

    /// What has changed for a connection.
    #[inline]
    pub fn dirty(&self, connection: ConnectionIndex, is_replay: bool) -> Dirty {
        let views = if is_replay { self.dirty_for_replays } else { Dirty::empty() };
        self.dirty[connection.get()] | self.dirty_for_all | views
    }

    /// What has changed for every connection.
    #[inline]
    pub fn dirty_for_all(&self) -> Dirty {
        self.dirty_for_all
    }

    /// Records a change for whoever gets a connection's output.
    #[inline]
    pub fn notify(&mut self, connection: ConnectionIndex, dirty: Dirty) {
        let recipient = self.recipient(connection);
        let own = &mut self.dirty[recipient.get()];
        if own.is_empty() && !dirty.is_empty() {
            self.notified.push(recipient);
        }
        *own |= dirty;
    }

    /// Records a change for every connection.
    pub fn notify_all(&mut self, dirty: Dirty) {
        self.dirty_for_all |= dirty;
    }

    /// Makes whoever gets a connection's output check an object's rules on the next tick.
    pub fn recheck(&mut self, connection: ConnectionIndex, object: ObjectIndex) {
        let recipient = self.recipient(connection);
        self.arena[recipient].rechecks.push(object);
        self.notify(recipient, Dirty::RECHECKS);
    }

    /// Sets a connection's cap.
    pub fn set_cap(&mut self, connection: ConnectionIndex, cap: Option<u32>) {
        self.arena[connection].cap = cap;
        self.notify(connection, Dirty::WAKE);
    }

    /// Sets a connection's budget.
    pub fn set_budget(&mut self, connection: ConnectionIndex, budget: Option<u32>) {
        self.arena[connection].budget = budget;
        self.notify(connection, Dirty::WAKE);
    }

    /// Says within which bounds a connection's budget follows its link.
    pub fn set_budget_control(
        &mut self,
        connection: ConnectionIndex,
        control: Option<BudgetControl>,
    ) {
        self.arena[connection].budget_control = control;
        self.notify(connection, Dirty::WAKE);
    }

    /// Sets a connection's look-ahead. Whoever it concerns runs on every tick anyway.
    pub fn set_look_ahead(&mut self, connection: ConnectionIndex, ticks: Option<u32>) {
        self.arena[connection].look_ahead = ticks;
    }

    /// Records a change to a view that is no connection's own, for the replay connections.
    pub fn notify_replays(&mut self, dirty: Dirty) {
        self.dirty_for_replays |= dirty;
    }

    /// The player that a connection spectates.
    #[inline]
    pub fn spectated(&self, spectator: ConnectionIndex) -> Option<ConnectionIndex> {
        if self.spectated.is_empty() { None } else { self.spectated.get(&spectator).copied() }
    }

    /// Has a connection spectate a player, or with `None` stop.
    pub fn spectate(
        &mut self,
        spectator: ConnectionId,
        player: Option<ConnectionId>,
    ) -> Result<(), Error> {
        let spectator = self.resolve_parent(spectator, "a player to spectate")?;
        let player = player.map(|player| self.resolve_parent(player, "spectators")).transpose()?;
        if self.spectated(spectator) == player {
            return Ok(());
        }
        match player {
            Some(player) => {
                self.check_spectating(spectator, player)?;
                self.spectated.insert(spectator, player)
            }
            None => self.spectated.swap_remove(&spectator),
        };
        self.notify(spectator, Dirty::all());
        Ok(())
    }

    fn check_spectating(
        &self,
        spectator: ConnectionIndex,
        player: ConnectionIndex,
    ) -> Result<(), Error> {
        let refusal = if spectator == player {
            "a connection cannot spectate itself"
        } else if self[spectator].is_replay() || self[player].is_replay() {
            "a replay connection can neither spectate nor be spectated"
        } else if self.spectated.contains_key(&player) {
            "a spectator cannot be spectated: follow its player instead"
        } else if self.spectated.values().any(|&other| other == spectator) {
            "a connection that has spectators cannot spectate: end theirs first"
        } else {
            return Ok(());
        };
        Err(Error::Refused(refusal.to_owned()))
    }

    /// Tells each spectator what has changed for its player. Call it once nothing adds to that.
    pub fn notify_spectators(&mut self) {
        for at in 0..self.spectated.len() {
            let Some((&spectator, &player)) = self.spectated.get_index(at) else { break };
            if !self.dirty[player.get()].is_empty() {
                self.notify(spectator, self.dirty[player.get()]);
                let rechecks = std::mem::take(&mut self.arena[player].rechecks);
                self.arena[spectator].rechecks.extend(&rechecks);
                self.arena[player].rechecks = rechecks;
            }
        }
    }

    /// Whatever carries a view's target is wanted too, and any connection may have that target.
    pub(super) fn note_carrier_change(&mut self) {
        self.notify_all(Dirty::TARGETS);
    }

    pub(super) fn add_owned(&mut self, connection: ConnectionIndex, root: ObjectIndex) {
        self.arena[connection].owned.insert(root);
        self.recheck(connection, root);
    }

    pub(super) fn remove_owned(&mut self, connection: ConnectionIndex, root: ObjectIndex) {
        self.arena[connection].owned.swap_remove(&root);
    }

    pub(super) fn add_overridden(&mut self, connection: ConnectionIndex, object: ObjectIndex) {
        self.arena[connection].overridden.insert(object);
        // It has one more page to watch.
        self.notify(connection, Dirty::WAKE);
    }

    pub(super) fn remove_overridden(&mut self, connection: ConnectionIndex, object: ObjectIndex) {
        self.arena[connection].overridden.swap_remove(&object);
    }

    fn add(&mut self, kind: ConnectionKind) -> ConnectionId {
        let id = self.arena.insert(Connection { kind, ..Connection::default() });
        let connection = ConnectionIndex::of(id);
        grow_to(&mut self.dirty, connection.get());
        if let ConnectionKind::Child(parent) = kind {
            self.arena[parent].children.push(connection);
        }
        self.replays += usize::from(kind == ConnectionKind::Replay);
        self.notify(connection, Dirty::all());
        id
    }

    fn remove(&mut self, connection: ConnectionIndex) {
        debug_assert!(self[connection].children.is_empty(), "children disconnect first");
        self.notify(connection, Dirty::all());
        self.dirty_for_replays |= Dirty::VIEWS;
        self.replays -= usize::from(self[connection].is_replay());
        self.spectated.swap_remove(&connection);
        let spectators: Vec<_> =
            self.spectated.extract_if(.., |_, player| *player == connection).collect();
        for (spectator, _) in spectators {
            self.notify(spectator, Dirty::all());
        }
        if let Some(parent) = self.arena.remove(connection).parent() {
            self.arena[parent].children.retain(|&child| child != connection);
        }
    }

    #[inline]
    fn set_view(&mut self, holder: ConnectionIndex, slot: u32, view: Option<View>) {
        let dirty = set_in_slot(&mut self.arena[holder].viewpoints, holder, None, slot, view);
        if !dirty.is_empty() {
            self.notify(holder, dirty);
            self.dirty_for_replays |= dirty;
        }
    }

    pub(super) fn end_tick(&mut self) {
        for connection in self.notified.drain(..) {
            if std::mem::take(&mut self.dirty[connection.get()]).contains(Dirty::RECHECKS) {
                let rechecks = &mut self.arena[connection].rechecks;
                rechecks.clear();
                rechecks.shrink_to(64);
            }
            debug_assert!(self.arena[connection].rechecks.is_empty());
        }
        self.dirty_for_replays = Dirty::empty();
        self.dirty_for_all = Dirty::empty();
    }
}

impl std::ops::Index<ConnectionIndex> for Connections {
    type Output = Connection;

    #[inline]
    fn index(&self, connection: ConnectionIndex) -> &Connection {
        &self.arena[connection]
    }
}

impl Index {
    /// Adds a connection.
    pub fn connect(&mut self, kind: ConnectionKind) -> Result<ConnectionId, Error> {
        if self.connections.live() >= self.limits.connections as usize {
            return Err(Error::Limit { name: "connections", limit: self.limits.connections });
        }
        Ok(self.connections.add(kind))
    }

    /// Removes a connection that has no children, with everything that names it.
    pub fn disconnect(&mut self, connection: ConnectionIndex) {
        while let Some(&root) = self.connections[connection].owned.last() {
            self.set_owner(root, None);
        }
        while let Some(&object) = self.connections[connection].overridden.last() {
            self.edit_overrides(object, connection, |overrides| *overrides = Overrides::default());
        }
        self.connections.remove(connection);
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
        self.check_view(slot, view.as_ref())?;
        self.connections.set_view(holder, slot, view);
        Ok(())
    }

    /// Accepts a view, or its removal, for a slot.
    #[inline]
    pub fn check_view(&self, slot: u32, view: Option<&View>) -> Result<(), Error> {
        if slot >= self.limits.views {
            return Err(Error::Limit { name: "views", limit: self.limits.views });
        }
        if let Some(view) = view {
            view.check()?;
            if let Some(target) = view.target {
                self.locate(target)?;
            }
        }
        Ok(())
    }
}
