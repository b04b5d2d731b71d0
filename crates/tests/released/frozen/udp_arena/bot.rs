//! A client: it applies packets to its copy of the world, acks them, and wanders.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::SystemTime;

use relevancy::{ObjectId, PacketReceiver};
use renet::{ConnectionConfig, DefaultChannel, RenetClient};
use renet_netcode::{ClientAuthentication, NetcodeClientTransport};

use crate::wire::{self, Thing};
use crate::{PROTOCOL, Result, TICK, check};

pub(crate) struct Bot {
    pub(crate) player: u16,
    pub(crate) things: BTreeMap<ObjectId, Thing>,
    /// The items that it should never have been sent, those that it lost included.
    pub(crate) leaks: usize,
    receiver: PacketReceiver,
    heading: u8,
    loss: f64,
    rng: fastrand::Rng,
    renet: RenetClient,
    transport: NetcodeClientTransport,
}

impl Bot {
    /// Starts to connect. The bot loses the share `loss` of the game's packets, both ways.
    pub(crate) fn connect(server_addr: SocketAddr, player: u16, loss: f64) -> Result<Self> {
        let authentication = ClientAuthentication::Unsecure {
            server_addr,
            client_id: player.into(),
            protocol_id: PROTOCOL,
            user_data: None,
        };
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        let now = SystemTime::UNIX_EPOCH.elapsed()?;
        let mut rng = fastrand::Rng::with_seed(player.into());
        Ok(Self {
            player,
            things: BTreeMap::new(),
            leaks: 0,
            receiver: PacketReceiver::new(),
            heading: rng.u8(..),
            loss,
            rng,
            renet: RenetClient::new(ConnectionConfig::default()),
            transport: NetcodeClientTransport::new(now, authentication, socket)?,
        })
    }

    pub(crate) fn update(&mut self) -> Result<()> {
        self.renet.update(TICK);
        self.transport.update(TICK, &mut self.renet)?;
        if !self.renet.is_connected() {
            return Ok(());
        }
        while let Some(packet) = self.renet.receive_message(DefaultChannel::Unreliable) {
            self.receive(&packet);
        }
        self.heading = self.heading.wrapping_add_signed(self.rng.i8(-4..=4));
        if self.rng.f64() >= self.loss {
            let input = wire::write_input(self.heading, self.receiver.acks());
            self.renet.send_message(DefaultChannel::Unreliable, input);
        }
        Ok(self.transport.send_packets(&mut self.renet)?)
    }

    fn receive(&mut self, mut packet: &[u8]) {
        let Some(id) = wire::take(&mut packet).map(u16::from_le_bytes) else { return };
        let apply = self.rng.f64() >= self.loss && self.receiver.accept(id);
        while let Some((id, state)) = wire::read_item(&mut packet) {
            self.leaks += usize::from(state.is_some_and(|it| check::is_secret(&it, self.player)));
            match state {
                _ if !apply => None,
                Some(thing) => self.things.insert(id, thing),
                None => self.things.remove(&id),
            };
        }
    }
}
