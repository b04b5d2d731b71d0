//! The server's network loop: acks in, one tick, packets out.

use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::SystemTime;

use relevancy::ItemKind;
use renet::{ConnectionConfig, DefaultChannel, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};

use crate::game::Game;
use crate::{PROTOCOL, Result, TICK, wire};

pub(crate) struct Server {
    pub(crate) address: SocketAddr,
    pub(crate) bytes_sent: usize,
    pub(crate) largest_packet: usize,
    renet: RenetServer,
    transport: NetcodeServerTransport,
}

impl Server {
    /// Listens on a free loopback port.
    pub(crate) fn bind(max_clients: usize) -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = socket.local_addr()?;
        let config = ServerConfig {
            current_time: SystemTime::UNIX_EPOCH.elapsed()?,
            max_clients,
            protocol_id: PROTOCOL,
            public_addresses: vec![address],
            // This believes whatever id a client claims. A public server needs `Secure`.
            authentication: ServerAuthentication::Unsecure,
        };
        let transport = NetcodeServerTransport::new(config, socket)?;
        let renet = RenetServer::new(ConnectionConfig::default());
        Ok(Self { address, bytes_sent: 0, largest_packet: 0, renet, transport })
    }

    pub(crate) fn receive(&mut self, game: &mut Game) -> Result<()> {
        self.renet.update(TICK);
        self.transport.update(TICK, &mut self.renet)?;
        while let Some(event) = self.renet.get_event() {
            let (ServerEvent::ClientConnected { client_id }
            | ServerEvent::ClientDisconnected { client_id, .. }) = event;
            match (event, u16::try_from(client_id)) {
                (_, Err(_)) => self.renet.disconnect(client_id),
                (ServerEvent::ClientConnected { .. }, Ok(player)) => game.join(player)?,
                (ServerEvent::ClientDisconnected { .. }, Ok(player)) => game.leave(player)?,
            }
        }
        for (&id, player) in &mut game.players {
            while let Some(input) =
                self.renet.receive_message(id.into(), DefaultChannel::Unreliable)
            {
                let Some((heading, acks)) = wire::read_input(&input) else { continue };
                player.heading = heading;
                if let Some(acks) = acks {
                    game.net.receive_acks(player.connection, acks)?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn send(&mut self, game: &mut Game) -> Result<()> {
        game.net.tick();
        for (&id, player) in &game.players {
            let mut outbox = game.net.outbox(player.connection)?;
            loop {
                let mut packet = outbox.packet_id().wire().to_le_bytes().to_vec();
                let filled = outbox.fill_packet(&mut packet, wire::MAX_PACKET, |item, packet| {
                    let state = match item.kind {
                        ItemKind::Despawn { .. } => None,
                        _ => game.things.get(&item.object),
                    };
                    wire::write_item(packet, item.object, state);
                });
                if !filled {
                    break;
                }
                self.bytes_sent += packet.len();
                self.largest_packet = self.largest_packet.max(packet.len());
                self.renet.send_message(id.into(), DefaultChannel::Unreliable, packet);
            }
        }
        self.transport.send_packets(&mut self.renet);
        Ok(())
    }
}
