//! Calls about clients and their views.

use relevancy_delivery::{Ledger, Retention};
use relevancy_index::{
    BudgetControl, ConnectionId, ConnectionIndex, ConnectionKind, Error, View, check_budget_control,
};

use super::Replicator;
use crate::driver::Driver;
use crate::log::Op;
use crate::tick::Engine;

impl<D: Driver> Replicator<D> {
    /// Adds a client, with no view yet.
    pub fn connect(&mut self) -> Result<ConnectionId, Error> {
        self.add_connection(ConnectionKind::Client)
    }

    /// Adds a split-screen player to a client. The parent uses the child's views, owns what it
    /// owns and shares its groups and audiences, and gets all the output.
    pub fn connect_child(&mut self, parent: ConnectionId) -> Result<ConnectionId, Error> {
        let parent = self.world().index.connections().resolve_parent(parent, "children")?;
        self.add_connection(ConnectionKind::Child(parent))
    }

    /// Adds a client that uses the views of all others as well as its own, to record a match.
    pub fn connect_replay(&mut self) -> Result<ConnectionId, Error> {
        self.add_connection(ConnectionKind::Replay)
    }

    fn add_connection(&mut self, kind: ConnectionKind) -> Result<ConnectionId, Error> {
        let connection = self.engine.connect(&mut self.driver, kind)?;
        self.note(|names| names.connect(connection));
        Ok(connection)
    }

    /// Removes a client and its children from every owner, audience, group and override.
    pub fn disconnect(&mut self, connection: ConnectionId) -> Result<(), Error> {
        let connection = self.world().index.connections().resolve(connection)?;
        while let Some(&child) = self.world().index.connections()[connection].children().last() {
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
        let all = self.engine.world.index.connections_mut();
        all.set_cap(all.resolve_parent(connection, "a cap")?, objects);
        self.note(|names| Op::Cap { conn: names.conn(connection), objects });
        Ok(())
    }

    /// Sets the bytes a tick that a connection may be sent, from the next tick on.
    pub fn set_budget(
        &mut self,
        connection: ConnectionId,
        bytes: Option<u32>,
    ) -> Result<(), Error> {
        let all = self.engine.world.index.connections_mut();
        all.set_budget(all.resolve_parent(connection, "a budget")?, bytes);
        self.note(|names| Op::Budget { conn: names.conn(connection), bytes });
        Ok(())
    }

    /// Lets a connection's budget follow its link within some bounds, or with `None` stops that.
    ///
    /// It starts at `max`, and stays there unless delivery is `Acked`. A budget that was
    /// [set](Self::set_budget) still limits it.
    pub fn set_budget_control(
        &mut self,
        connection: ConnectionId,
        control: Option<BudgetControl>,
    ) -> Result<(), Error> {
        let all = self.engine.world.index.connections_mut();
        let index = all.resolve_parent(connection, "a budget")?;
        if let Some(control) = control {
            check_budget_control(control)?;
        }
        all.set_budget_control(index, control);
        self.note(|names| names.budget_control(connection, control));
        Ok(())
    }

    /// Has a connection see what a player sees as well, or with `None` stop.
    ///
    /// For the player's part, owners, audiences and rooms are judged as the player's. An exclusion
    /// group must allow both, and an `Except` that names either forbids. It ends when either
    /// disconnects. Children and replay connections take no part, and spectators form no chain.
    pub fn spectate(
        &mut self,
        connection: ConnectionId,
        player: Option<ConnectionId>,
    ) -> Result<(), Error> {
        self.engine.world.index.connections_mut().spectate(connection, player)?;
        self.note(|names| Op::Spectate {
            conn: names.conn(connection),
            player: player.map(|player| names.conn(player)),
        });
        Ok(())
    }
}

impl Engine {
    fn connect(
        &mut self,
        driver: &mut dyn Driver,
        kind: ConnectionKind,
    ) -> Result<ConnectionId, Error> {
        let id = self.world.index.connect(kind)?;
        let connection = ConnectionIndex::of(id);
        if let ConnectionKind::Child(_) = kind {
            self.clients.add_child(connection);
        } else {
            let config = &self.world.config;
            let all = self.world.index.connections_mut();
            all.set_budget(connection, config.budget);
            all.set_budget_control(connection, config.budget_control);
            self.clients.add(
                connection,
                Ledger::new(config.delivery, self.tuning.credit),
                kind == ConnectionKind::Replay,
            );
            self.workers.expect_join();
        }
        driver.connect(id);
        Ok(id)
    }

    fn disconnect(&mut self, driver: &mut dyn Driver, connection: ConnectionIndex) {
        let index = &mut self.world.index;
        driver.disconnect(index.connections().id(connection));
        let client = self.clients.remove(connection);
        for slot in client.ledger().into_iter().flat_map(Ledger::retained) {
            self.tombstones.count(Retention { object: index.store().object(slot), needed: false });
        }
        self.world.groups.forget_connection(connection);
        index.disconnect(connection);
    }
}
