//! Servers, gateways and clients in one thread.

use std::collections::BTreeMap;

use relevancy::{Config, ConnectionId, ItemKind, ObjectId, Replicator, View};

use super::switch::Switch;
use crate::{Gateway, GlobalId, PlayerId, Server, ServerId, Settings};

/// Regions are 1,000 wide, so an object is published by region if its range is at most 500.
const CLASSES: &str = r#"{
    "Pawn": (cull_distance: 400, linger: 2, tiers: [(beyond: 200)]),
    "Mate": (cull_distance: 400, reveals_carrier: true),
    "Ring": (cull_distance: 100, own_range: true),
    "Chest": (cull_distance: 300, dormancy: Dormant, owner_sees: false),
    "Tower": (cull_distance: 1500, radius: 100),
    "Score": (relevance: Always),
    "Mail": (relevance: OwnerOnly),
    "Quest": (relevance: Manual),
    "Fuse": (dormancy: Never),
}"#;

pub(super) const ALICE: PlayerId = PlayerId(1);
pub(super) const BOB: PlayerId = PlayerId(2);

pub(super) struct Cluster {
    pub(super) config: Config,
    pub(super) settings: Settings,
    /// Servers have the first ports, and gateways the rest.
    pub(super) switch: Switch,
    pub(super) servers: Vec<Server>,
    pub(super) gateways: Vec<Gateway>,
    pub(super) clients: BTreeMap<PlayerId, Client>,
    /// The ports whose processes do not tick.
    pub(super) frozen: Vec<usize>,
}

pub(super) struct Client {
    pub(super) gateway: usize,
    pub(super) connection: ConnectionId,
    copies: BTreeMap<ObjectId, (GlobalId, Vec<u8>)>,
    /// Every item, until a test takes them.
    pub(super) received: Vec<Received>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Received {
    pub(super) kind: ItemKind,
    pub(super) id: GlobalId,
    pub(super) tier: u8,
    pub(super) state: Vec<u8>,
}

impl Cluster {
    pub(super) fn new(servers: usize, gateways: usize) -> Self {
        Self::with(0, "driver: Iris", servers, gateways)
    }

    /// `fields` are those of the config.
    pub(super) fn with(seed: u64, fields: &str, servers: usize, gateways: usize) -> Self {
        let mut cluster = Self {
            config: Config::from_ron(&format!("({fields}, threads: 1, classes: {CLASSES})"))
                .unwrap(),
            settings: Settings { region_size: Some(1000.0), epoch: Some(0), ..Settings::default() },
            switch: Switch::new(seed, servers + gateways),
            servers: Vec::new(),
            gateways: Vec::new(),
            clients: BTreeMap::new(),
            frozen: Vec::new(),
        };
        cluster.servers = (0..servers).map(|at| cluster.start_server(at)).collect();
        cluster.gateways = (0..gateways).map(|at| cluster.start_gateway(at)).collect();
        cluster
    }

    pub(super) fn start_server(&mut self, at: usize) -> Server {
        self.settings.epoch = self.settings.epoch.map(|epoch| epoch + 1);
        self.frozen.retain(|&port| port != at);
        Server::new(ServerId(at as u32), &self.config, &self.settings, self.switch.plug(at))
            .unwrap()
    }

    pub(super) fn start_gateway(&mut self, at: usize) -> Gateway {
        let network = self.switch.plug(self.servers.len() + at);
        Gateway::new(Replicator::new(&self.config).unwrap(), &self.settings, network).unwrap()
    }

    /// Connects a player, who leaves the gateway that they were on.
    pub(super) fn join(&mut self, player: PlayerId, gateway: usize, view: View) {
        if let Some(old) = self.clients.remove(&player) {
            self.gateways[old.gateway].disconnect(old.connection).unwrap();
        }
        let connection = self.gateways[gateway].connect(player).unwrap();
        let client = Client { gateway, connection, copies: BTreeMap::new(), received: Vec::new() };
        self.clients.insert(player, client);
        self.look(player, view);
    }

    pub(super) fn look(&mut self, player: PlayerId, view: View) {
        let client = &self.clients[&player];
        self.gateways[client.gateway].replicator_mut().set_view(client.connection, view).unwrap();
    }

    pub(super) fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.tick_without_sending();
            for (at, gateway) in self.gateways.iter_mut().enumerate() {
                if self.frozen.contains(&(self.servers.len() + at)) {
                    continue;
                }
                for mut outbox in gateway.outboxes() {
                    let client = self.clients.get_mut(&outbox.player().unwrap()).unwrap();
                    outbox.drain(|item| client.apply(item));
                }
            }
        }
    }

    pub(super) fn tick_without_sending(&mut self) {
        for (port, server) in self.servers.iter_mut().enumerate() {
            if !self.frozen.contains(&port) {
                server.tick();
            }
        }
        self.switch.carry();
        for (gateway, port) in self.gateways.iter_mut().zip(self.servers.len()..) {
            if !self.frozen.contains(&port) {
                gateway.tick();
            }
        }
    }

    /// The items that a player has received since this was last asked.
    pub(super) fn news(&mut self, player: PlayerId) -> Vec<Received> {
        std::mem::take(&mut self.clients.get_mut(&player).unwrap().received)
    }

    /// The state of each object that a player's client holds.
    pub(super) fn copies(&self, player: PlayerId) -> BTreeMap<GlobalId, Vec<u8>> {
        let copies = &self.clients[&player].copies;
        let by_id: BTreeMap<_, _> = copies.values().cloned().collect();
        assert_eq!(by_id.len(), copies.len(), "{player} has two copies of one object");
        by_id
    }

    pub(super) fn copy(&self, player: PlayerId, id: GlobalId) -> Option<String> {
        self.copies(player).remove(&id).map(|state| String::from_utf8(state).unwrap())
    }
}

impl Client {
    fn apply(&mut self, item: crate::Item<'_>) -> usize {
        let state = item.state.to_vec();
        match item.kind {
            ItemKind::Spawn => drop(self.copies.insert(item.object, (item.id, state.clone()))),
            ItemKind::Update { .. } | ItemKind::FastShared => {
                self.copies
                    .get_mut(&item.object)
                    .expect("an update follows a spawn")
                    .1
                    .clone_from(&state);
            }
            ItemKind::Despawn { .. } | ItemKind::TearOff => drop(self.copies.remove(&item.object)),
        }
        self.received.push(Received { kind: item.kind, id: item.id, tier: item.tier, state });
        4 + item.state.len()
    }
}

impl Received {
    pub(super) fn is_despawn(&self) -> bool {
        matches!(self.kind, ItemKind::Despawn { .. })
    }
}
