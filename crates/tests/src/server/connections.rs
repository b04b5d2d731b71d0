//! Calls about connections and their views.

use relevancy::{ConnectionId, ConnectionRef, Error, View};

use super::{Clients, Server};
use crate::choose::Choose;

impl<C: Clients> Server<C> {
    /// Takes in a connection that the replicator has just made.
    pub(crate) fn welcome(&mut self, connection: ConnectionId) {
        self.handles.add_connection(connection);
        if self.read_connection(connection).parent().is_none() {
            self.clients.on_connect(self.net.world(), connection);
        }
    }

    pub(crate) fn disconnect(&mut self, connection: ConnectionId) -> Result<(), Error> {
        self.net.disconnect(connection)?;
        self.clients.on_disconnect(connection);
        assert!(self.net.world().connection(connection).is_err());
        Ok(())
    }

    pub(crate) fn view_in(
        &self,
        connection: ConnectionId,
        slot: u32,
    ) -> Result<Option<View>, Error> {
        let mut views = self.net.world().connection(connection)?.views();
        Ok(views.find(|&(own, _)| own == slot).map(|(_, view)| view))
    }

    fn read_connection(&self, connection: ConnectionId) -> ConnectionRef<'_> {
        self.net.world().connection(connection).expect("a call about this connection was accepted")
    }

    pub(crate) fn connect(&mut self) -> Result<(), Error> {
        let parent = self.rng.one_in(3).then(|| self.any_connection());
        let is_replay = self.rng.one_in(6);
        let connection = match parent {
            Some(parent) => self.net.connect_child(parent)?,
            None if is_replay => self.net.connect_replay()?,
            None => self.net.connect()?,
        };
        self.welcome(connection);
        let read = self.read_connection(connection);
        assert_eq!((read.parent(), read.views().count(), read.owned().count()), (parent, 0, 0));
        Ok(())
    }

    pub(crate) fn tend_connection(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let number = self.rng.pick(&[None, Some(0), Some(2), Some(9), Some(90)]);
        match self.rng.u8(..6) {
            0 | 1 => self.disconnect(connection)?,
            2 => self.clients.resync(&mut self.net, connection)?,
            3 => {
                self.net.set_budget(connection, number)?;
                assert_eq!(self.read_connection(connection).budget(), number);
            }
            _ => {
                self.net.set_cap(connection, number)?;
                assert_eq!(self.read_connection(connection).cap(), number);
            }
        }
        Ok(())
    }

    pub(crate) fn set_view(&mut self) -> Result<(), Error> {
        let connection = self.any_connection();
        let slot = self.rng.pick(&[0, 0, 0, 0, 0, 0, 1, 3]);
        let before = self.view_in(connection, slot)?;
        let mut view = match before {
            Some(view) if !self.rng.one_in(4) => view,
            _ => View::at([0.0; 3]),
        };
        view.position = self.terrain.position(before.map(|view| view.position), &mut self.rng);
        match self.rng.u8(..16) {
            0 => view.space = 1,
            1 => view.scale = self.rng.pick(&[0.5, 2.0, 1e20, -1.0]),
            2 => view.target = Some(self.any_object()),
            3 => view.direction = Some(self.terrain.position(None, &mut self.rng)),
            _ => {}
        }
        let is_removed = self.rng.one_in(if slot == 0 { 20 } else { 2 });
        let view = if is_removed { None } else { Some(view) };
        self.net.set_view_slot(connection, slot, view)?;
        assert_eq!(self.view_in(connection, slot), Ok(view));
        Ok(())
    }
}
