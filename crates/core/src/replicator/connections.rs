//! Calls about clients and their views.

use relevancy_delivery::{Delivery, Ledger};
use relevancy_index::{Connection, ConnectionId, Error, News, View};

use super::Replicator;
use crate::client::{Client, Status};
use crate::driver::Driver;
use crate::log::Op;
use crate::tick::Engine;

/// What a new connection's first tick is taken to cost, when deciding on threads.
const JOIN_WORKLOAD: usize = 4000;

impl<D: Driver> Replicator<D> {
    /// Adds a client, with no view yet.
    pub fn connect(&mut self) -> Result<ConnectionId, Error> {
        self.add_connection(Connection::default())
    }

    /// Adds a split-screen player to a client. The parent uses the child's views, owns what it
    /// owns and shares its groups and audiences, and gets all the output.
    pub fn connect_child(&mut self, parent: ConnectionId) -> Result<ConnectionId, Error> {
        let parent = Some(self.world().index.connections.resolve_parent(parent, "children")?);
        self.add_connection(Connection { parent, ..Connection::default() })
    }

    /// Adds a client that uses the views of all others as well as its own, to record a match.
    pub fn connect_replay(&mut self) -> Result<ConnectionId, Error> {
        self.add_connection(Connection { replay: true, ..Connection::default() })
    }

    fn add_connection(&mut self, new: Connection) -> Result<ConnectionId, Error> {
        let connection = self.engine.connect(&mut self.driver, new)?;
        self.note(|names| names.connect(connection));
        Ok(connection)
    }

    /// Removes a client and its children from every owner, audience, group and override.
    pub fn disconnect(&mut self, connection: ConnectionId) -> Result<(), Error> {
        let connection = self.world().index.connections.resolve(connection)?;
        while let Some(&child) = self.world().index.connections[connection].children.last() {
            self.engine.disconnect(&mut self.driver, child);
        }
        self.engine.disconnect(&mut self.driver, connection);
        self.note(|names| Op::Disconnect { conn: names.conn(connection) });
        Ok(())
    }

    /// Sets a connection's first view, which is the one in slot 0.
    #[inline]
    pub fn set_view(&mut self, connection: ConnectionId, view: View) -> Result<(), Error> {
        self.set_view_slot(connection, 0, Some(view))
    }

    /// Sets the view in one of a connection's slots, or with `None` removes it.
    #[inline]
    pub fn set_view_slot(
        &mut self,
        connection: ConnectionId,
        slot: u32,
        view: Option<View>,
    ) -> Result<(), Error> {
        self.engine.world.index.set_view(connection, slot, view)?;
        self.note(move |names| names.view(connection, slot, view));
        Ok(())
    }

    /// Limits the root objects that a connection has by range alone. The nearest stay.
    ///
    /// A cap makes each tick measure every object that the connection has in range.
    pub fn set_cap(&mut self, connection: ConnectionId, objects: Option<u32>) -> Result<(), Error> {
        self.edit_connection(connection, "a cap", |connection| connection.cap = objects)?;
        self.note(|names| Op::Cap { conn: names.conn(connection), objects });
        Ok(())
    }

    /// Sets the bytes a tick that a connection may be sent, from the next tick on.
    pub fn set_budget(
        &mut self,
        connection: ConnectionId,
        bytes: Option<u32>,
    ) -> Result<(), Error> {
        self.edit_connection(connection, "a budget", |connection| connection.budget = bytes)?;
        self.note(|names| Op::Budget { conn: names.conn(connection), bytes });
        Ok(())
    }

    fn edit_connection(
        &mut self,
        id: ConnectionId,
        what: &'static str,
        edit: impl FnOnce(&mut Connection),
    ) -> Result<(), Error> {
        let all = &mut self.engine.world.index.connections;
        let connection = all.resolve_parent(id, what)?;
        edit(&mut all[connection]);
        all.notify(connection, News::VISIT);
        Ok(())
    }
}

impl Engine {
    fn connect(
        &mut self,
        driver: &mut dyn Driver,
        mut new: Connection,
    ) -> Result<ConnectionId, Error> {
        let (config, active, replay) = (&self.world.config, new.parent.is_none(), new.replay);
        new.budget = config.budget.filter(|_| active);
        let id = self.world.index.connect(new)?;
        let count = self.clients.len().max(id.index() + 1);
        if count > self.clients.capacity() {
            self.clients.reserve_exact(count - self.clients.len() + count / 8);
        }
        self.clients.resize_with(count, Client::default);
        self.statuses.resize_with(count, Status::default);
        if active {
            let ledger = (config.delivery != Delivery::Off)
                .then(|| Ledger::new(self.postage.settings.acked));

            self.clients[id.index()] = Client::new(ledger);
            self.statuses[id.index()] = Status { active, replay, ..Status::default() };
            self.workers.workload += JOIN_WORKLOAD;
        }
        driver.connect(id);
        Ok(id)
    }

    fn disconnect(&mut self, driver: &mut dyn Driver, connection: u32) {
        let index = &mut self.world.index;
        driver.disconnect(index.connections.id(connection));
        let client = std::mem::take(&mut self.clients[connection as usize]);
        for slot in client.ledger.iter().flat_map(|ledger| ledger.claimed()) {
            self.ghosts.claim(index.store[slot.page()].object(slot.lane()), false);
        }
        self.statuses[connection as usize] = Status::default();
        self.world.groups.forget_connection(connection);
        index.disconnect(connection);
    }
}
