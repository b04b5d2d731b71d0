//! Relevancy as a contender, through its public API alone.

mod link;
mod rules;

use std::sync::atomic::{AtomicU64, Ordering};

use relevancy::{
    ClassConfig, ClassId, Config, ConnectionId, Delivery, DriverKind, Item, ItemKind, Mobility,
    Object, ObjectId, Outbox, Relevance, Replicator, View,
};

use crate::job::{Changes, Contender, Events, Job, Setup, Spawn};
use link::Link;
pub(crate) use link::REPORT_DELAY;
use rules::Rules;

/// The cull distance of a class that does not set one.
pub(crate) const USUAL_CULL_DISTANCE: f32 = 15_000.0;
const ITEM_BYTES: u32 = 32;
const ITEMS_PER_TICK: u32 = 64;

type Outcome<T = ()> = Result<T, relevancy::Error>;

/// A replicator, and the little that a game keeps beside it.
#[derive(Debug)]
pub struct Ours {
    game: Game,
    rules: Option<Rules>,
    job: Job,
}

impl Ours {
    /// Builds the world. Panics if the library refuses it.
    pub fn new(driver: DriverKind, job: Job, threads: usize, setup: &Setup) -> Self {
        Self::with_config(&config(driver, job, threads), job, setup)
    }

    /// As [`new`](Self::new), for a [`config`] that the caller has adjusted.
    pub(crate) fn with_config(config: &Config, job: Job, setup: &Setup) -> Self {
        let net = Replicator::new(config).expect("the config is valid");
        Self::populate(net, job, setup).expect("the world is valid")
    }

    /// For calls of the caller's own between ticks.
    pub(crate) fn replicator_mut(&mut self) -> &mut Replicator {
        &mut self.game.net
    }

    pub(crate) fn into_replicator(self) -> Replicator {
        self.game.net
    }

    fn populate(net: Replicator, job: Job, setup: &Setup) -> Outcome<Self> {
        let mut game = Game::new(net, setup.id_bound)?;
        let rules = setup.rules.as_ref().map(|world| Rules::new(&mut game, world)).transpose()?;
        if rules.is_none() {
            for object in &setup.objects {
                game.spawn_plain(object)?;
            }
        }
        Ok(Self { game, rules, job })
    }

    fn apply(&mut self, changes: &Changes) -> Outcome {
        let game = &mut self.game;
        for &viewer in changes.disconnected {
            game.disconnect(viewer)?;
        }
        for &id in changes.destroyed {
            game.net.destroy(game.object(id))?;
        }
        if let Some((rules, world)) = self.rules.as_mut().zip(changes.rules) {
            rules.follow(game, world)?;
        } else {
            for object in changes.spawned {
                game.spawn_plain(object)?;
            }
        }
        game.movers.resize(changes.moves.len(), (u32::MAX, ObjectId::from_bits(0)));
        let ids_were_reused = !changes.spawned.is_empty();
        let moves = changes.moves.iter().zip(&mut game.movers).map(|(to, mover)| {
            if mover.0 != to.id || ids_were_reused {
                *mover = (to.id, game.objects[to.id as usize]);
            }
            (mover.1, to.position)
        });
        if let Some((_, error)) = game.net.set_positions(moves).pop() {
            return Err(error);
        }
        for view in changes.views {
            let connection = game.connection(view.id)?;
            game.net.set_view(connection, View::at(view.position))?;
        }
        Ok(())
    }
}

impl Contender for Ours {
    fn tick(&mut self, changes: &Changes, out: &mut Events) {
        self.apply(changes).expect("the changes are valid");
        let game = &mut self.game;
        if self.job == Job::Acked {
            game.link.report(&mut game.net).expect("the connections exist");
        }
        game.net.tick();
        match self.job {
            Job::Scope => game.read_changes(out),
            Job::Full => out.sent = send(&mut game.net),
            Job::Acked => out.sent = game.link.send(&mut game.net),
        }
    }

    fn has_caught_up(&self) -> bool {
        let net = &self.game.net;
        let holds_its_scope = |&connection| {
            let held = |object| net.holds(connection, object).is_ok_and(|holds| holds);
            net.scope(connection).is_ok_and(|mut scope| scope.all(held))
        };
        self.job == Job::Scope || self.game.connections.iter().flatten().all(holds_its_scope)
    }
}

pub(crate) fn config(driver: DriverKind, job: Job, threads: usize) -> Config {
    let mut config = Config::default();
    config.driver = Some(driver);
    config.threads = threads;
    let mut class = ClassConfig::new();
    match job {
        Job::Scope => {
            // The peers neither deliver nor linger, and all must give the same output.
            config.delivery = Delivery::Off;
            class.linger = Some(0);
        }
        Job::Full => config.budget = Some(ITEMS_PER_TICK * ITEM_BYTES),
        Job::Acked => {
            config.delivery = Delivery::Acked;
            config.budget = Some(ITEMS_PER_TICK * ITEM_BYTES);
        }
    }
    config
        // The peers too are told what never moves.
        .with_class("Still", class.clone().mobility(Mobility::Static))
        .with_class("Dormant", class.clone().mobility(Mobility::Dormancy))
        .with_class("Subobject", class.clone().relevance(Relevance::OwnerOnly))
        .with_class("Dependent", class.clone().relevance(Relevance::Manual))
        .with_class("Always", class.clone().relevance(Relevance::Always))
        .with_class("Mover", class)
}

/// Drains every outbox, and returns a sum that depends on each item.
fn send(net: &mut Replicator) -> u64 {
    if net.threads() == 1 {
        return net.outboxes().map(drain).fold(0, u64::wrapping_add);
    }
    let total = AtomicU64::new(0);
    net.for_each_outbox(|outbox| {
        total.fetch_add(drain(outbox), Ordering::Relaxed);
    });
    total.into_inner()
}

fn drain(mut outbox: Outbox) -> u64 {
    let mut sum = 0u64;
    outbox.drain(|item| {
        sum = sum.wrapping_add(digest(item));
        ITEM_BYTES as usize
    });
    weighted(sum, outbox.connection())
}

/// Reads what a game would need to write the item.
#[inline]
fn digest(item: Item) -> u64 {
    let kind = match item.kind {
        ItemKind::Update { since } => since,
        ItemKind::Spawn => 1,
        ItemKind::Despawn { .. } | ItemKind::TearOff | ItemKind::FastShared => 2,
    };
    item.key << 8 ^ kind
}

/// Makes a sum of digests depend on who was sent the items.
fn weighted(sum: u64, connection: ConnectionId) -> u64 {
    sum.wrapping_mul(2 * connection.index() as u64 + 1)
}

/// Translates between the feed's ids and the replicator's handles.
#[derive(Debug)]
struct Game {
    net: Replicator,
    still: ClassId,
    mover: ClassId,
    objects: Vec<ObjectId>,
    /// The id and handle of each of the last tick's moves. An ECS keeps a handle beside its
    /// position like this, and so does the `flat_spatial` peer.
    movers: Vec<(u32, ObjectId)>,
    connections: Vec<Option<ConnectionId>>,
    /// The viewer's id, by the connection's index.
    viewers: Vec<u32>,
    /// Only the acked job sends over it.
    link: Link,
}

impl Game {
    fn new(net: Replicator, id_bound: usize) -> Outcome<Self> {
        Ok(Self {
            still: net.class("Still")?,
            mover: net.class("Mover")?,
            net,
            objects: vec![ObjectId::from_bits(0); id_bound],
            movers: Vec::new(),
            connections: Vec::new(),
            viewers: Vec::new(),
            link: Link::default(),
        })
    }

    fn object(&self, id: u32) -> ObjectId {
        self.objects[id as usize]
    }

    fn spawn(&mut self, id: u32, object: Object) -> Outcome<ObjectId> {
        self.objects[id as usize] = self.net.spawn(object.key(id.into()))?;
        Ok(self.object(id))
    }

    fn spawn_plain(&mut self, new: &Spawn) -> Outcome {
        let class = if new.moves { self.mover } else { self.still };
        self.spawn(new.id, spatial_object(class, new.position, new.cull_distance))?;
        Ok(())
    }

    /// A viewer's connection, which is made on first use.
    #[inline]
    fn connection(&mut self, viewer: u32) -> Outcome<ConnectionId> {
        match self.connections.get(viewer as usize) {
            Some(&Some(connection)) => Ok(connection),
            _ => self.connect(viewer),
        }
    }

    #[cold]
    fn connect(&mut self, viewer: u32) -> Outcome<ConnectionId> {
        let connection = self.net.connect()?;
        *entry(&mut self.connections, viewer as usize) = Some(connection);
        *entry(&mut self.viewers, connection.index()) = viewer;
        self.link.connect(connection);
        Ok(connection)
    }

    fn disconnect(&mut self, viewer: u32) -> Outcome {
        if let Some(connection) = self.connections[viewer as usize].take() {
            self.net.disconnect(connection)?;
            self.link.disconnect(connection);
        }
        Ok(())
    }

    fn read_changes(&self, out: &mut Events) {
        for changes in self.net.changes() {
            let viewer = self.viewers[changes.connection.index()];
            out.entered.extend(changes.entered.iter().map(|event| (viewer, event.key as u32)));
            out.left.extend(changes.left.iter().map(|event| (viewer, event.key as u32)));
        }
    }
}

fn spatial_object(class: ClassId, position: [f32; 3], cull_distance: f32) -> Object {
    let object = Object::new(class).at(position);
    if cull_distance == USUAL_CULL_DISTANCE { object } else { object.cull_distance(cull_distance) }
}

fn entry<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    list.resize_with(list.len().max(index + 1), T::default);
    &mut list[index]
}
