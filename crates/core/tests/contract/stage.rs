//! A small game in which objects have names.

use std::ops::{Deref, DerefMut};

use relevancy_core::{
    Config, ConnectionId, DespawnReason, Item, ItemKind, Object, ObjectId, PacketId, View,
};

use crate::{DRIVERS, TestedDriver};

pub(crate) type Replicator = relevancy_core::Replicator<TestedDriver>;

const CLASSES: &str = r#"
    "Thing": (relevance: Always),
    "Part": (relevance: Manual),
    "Prop": (cull_distance: 100, linger: 0),
    "Tower": (extends: "Prop", on_leave: Keep),
    "Tent": (extends: "Tower", keep_for: 3),
    "Chest": (extends: "Prop", on_leave: KeepIfDormant, dormancy: Dormant),
    "Quiet": (relevance: Always, multicast_opens: false),
    "Restless": (relevance: Always, dormancy: Never),
    "Pawn": (),
    "Walker": (cull_distance: 100, leave_margin: 20, linger: 2),
    "Bag": (relevance: OwnerOnly),
    "Turret": (extends: "Prop", owner_sees: false),
    "Soldier": (extends: "Prop", tiers: [(beyond: 20), (beyond: 50, period: 3)]),
    "Spy": (extends: "Walker", linger_updates: false),
    "Ring": (cull_distance: 10, leave_margin: 0, own_range: true),
"#;

pub(crate) const ACKED: &str = "delivery: Acked,";

/// A replicator with one connection, which views from the origin.
pub(crate) struct Stage {
    net: Replicator,
    pub(crate) player: ConnectionId,
    pub(crate) packet: Option<PacketId>,
    names: Vec<&'static str>,
}

/// Runs a test under each driver, with some more fields in the config.
pub(crate) fn on_each_driver(fields: &str, test: impl Fn(&mut Stage)) {
    for driver in DRIVERS {
        let text = format!("({fields} classes: {{ {CLASSES} }})");
        let mut config = Config::from_ron(&text).unwrap();
        config.driver = driver;
        let mut net = Replicator::new(&config).unwrap();
        println!("under {}", net.driver_name());
        let player = net.connect().unwrap();
        net.set_view(player, View::at([0.0; 3])).unwrap();
        test(&mut Stage { net, player, packet: None, names: Vec::new() });
    }
}

impl Stage {
    pub(crate) fn add(&mut self, name: &'static str, class: &str) -> ObjectId {
        self.add_with(name, class, |object| object.at([0.0; 3]))
    }

    pub(crate) fn add_at(&mut self, name: &'static str, class: &str, x: f32) -> ObjectId {
        self.add_with(name, class, |object| object.at([x, 0.0, 0.0]))
    }

    pub(crate) fn add_part(&mut self, name: &'static str, parent: ObjectId) -> ObjectId {
        self.add_with(name, "Part", |object| object.parent(parent))
    }

    pub(crate) fn add_with(
        &mut self,
        name: &'static str,
        class: &str,
        describe: impl FnOnce(Object) -> Object,
    ) -> ObjectId {
        self.names.push(name);
        let object = Object::new(self.class(class).unwrap()).key(self.names.len() as u64 - 1);
        self.spawn(describe(object)).unwrap()
    }

    pub(crate) fn look_from(&mut self, x: f32) {
        self.net.set_view(self.player, View::at([x, 0.0, 0.0])).unwrap();
    }

    /// Ticks, and sends the player one packet of 32-byte items.
    pub(crate) fn step(&mut self) -> Vec<String> {
        self.tick();
        self.send(self.player)
    }

    /// As `step`, for items whose order is the driver's to choose.
    pub(crate) fn step_sorted(&mut self) -> Vec<String> {
        let mut sent = self.step();
        sent.sort();
        sent
    }

    /// As `step`, and acks the packet.
    pub(crate) fn step_acked(&mut self) -> Vec<String> {
        let sent = self.step();
        if let Some(packet) = self.packet {
            self.net.ack(self.player, packet).unwrap();
        }
        sent
    }

    pub(crate) fn send(&mut self, connection: ConnectionId) -> Vec<String> {
        let mut outbox = self.net.outbox(connection).unwrap();
        let mut items = Vec::new();
        outbox.drain(|item| {
            items.push(item);
            32
        });
        self.packet = outbox.close_packet();
        items.into_iter().map(|item| self.describe(item)).collect()
    }

    /// Ticks, and returns the names of what the player has in scope, in the order of spawning.
    pub(crate) fn next_scope(&mut self) -> Vec<&'static str> {
        self.tick();
        self.scope_of(self.player)
    }

    pub(crate) fn scope_of(&self, connection: ConnectionId) -> Vec<&'static str> {
        let key = |object| self.world().object(object).unwrap().key() as usize;
        let mut keys: Vec<_> = self.scope(connection).unwrap().map(key).collect();
        keys.sort_unstable();
        keys.into_iter().map(|key| self.names[key]).collect()
    }

    pub(crate) fn describe(&self, item: Item) -> String {
        let name = self.names[item.key as usize];
        match item.kind {
            ItemKind::Update { since } => format!("update {name} since {since}"),
            ItemKind::Despawn { reason: DespawnReason::Destroyed } => format!("destroy {name}"),
            kind => format!("{kind} {name}"),
        }
    }

    pub(crate) fn why(&self, object: ObjectId) -> String {
        self.explain(self.player, object).unwrap().to_string()
    }

    pub(crate) fn why_waiting(&self, object: ObjectId) -> String {
        self.explain(self.player, object).unwrap().delivery.unwrap().to_string()
    }

    pub(crate) fn released_names(&self) -> Vec<&str> {
        self.released().iter().map(|gone| self.names[gone.key as usize]).collect()
    }
}

impl Deref for Stage {
    type Target = Replicator;

    fn deref(&self) -> &Replicator {
        &self.net
    }
}

impl DerefMut for Stage {
    fn deref_mut(&mut self) -> &mut Replicator {
        &mut self.net
    }
}

pub(crate) const NOTHING: [&str; 0] = [];
