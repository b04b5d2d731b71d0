use relevancy::{ConnectionId, Replicator, World};

use crate::maps::Map;
use crate::{Error, PlayerId};

/// The players who are connected to this gateway.
#[derive(Default)]
pub(super) struct Players {
    connections: Map<PlayerId, ConnectionId>,
    names: Map<ConnectionId, PlayerId>,
}

impl Players {
    pub(super) fn connect(
        &mut self,
        replicator: &mut Replicator,
        player: PlayerId,
    ) -> Result<ConnectionId, Error> {
        if self.connection(player).is_some_and(|old| replicator.world().connection(old).is_ok()) {
            return Err(Error::DuplicatePlayer(player));
        }
        let connection = replicator.connect()?;
        if let Some(old) = self.connections.insert(player, connection) {
            self.names.remove(&old);
        }
        self.names.insert(connection, player);
        Ok(connection)
    }

    /// The replicator is asked, since the game may have disconnected a client there.
    pub(super) fn forget_disconnected(&mut self, world: &World) {
        self.names.retain(|&connection, player| {
            let is_connected = world.connection(connection).is_ok();
            if !is_connected {
                self.connections.remove(player);
            }
            is_connected
        });
    }

    pub(super) fn connection(&self, player: PlayerId) -> Option<ConnectionId> {
        self.connections.get(&player).copied()
    }

    pub(super) fn name(&self, connection: ConnectionId) -> Option<PlayerId> {
        self.names.get(&connection).copied()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (PlayerId, ConnectionId)> {
        self.connections.iter().map(|(&player, &connection)| (player, connection))
    }
}
