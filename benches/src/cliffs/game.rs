//! The game that the cliffs' worlds are built in. Its unit is the metre.

use fastrand::Rng;
use relevancy::{
    ClassId, Config, ConnectionId, DriverKind, Group, GroupId, GroupKind, Object, ObjectId,
    Replicator, View,
};

use super::Outcome;
use super::trial::{Played, Stopwatch};

pub(super) const OBJECTS_PER_PLAYER: usize = 40;
const ITEM_BYTES: usize = 32;

const CLASSES: &str = r#"{
    "Pawn": (cull_distance: 60),
    "Door": (cull_distance: 60, mobility: Dormancy, dormancy: Dormant),
    "Loot": (cull_distance: 30, mobility: Static),
    "Global": (relevance: Always),
    "Bag": (relevance: OwnerOnly),
    "Manual": (relevance: Manual),
}"#;

/// The side of a square in which the players' objects are `spacing` apart on average. The density
/// is then the same at any size, so the work that is needed is linear in the players.
pub(super) fn side_for(players: usize, spacing: f32) -> f32 {
    ((players * OBJECTS_PER_PLAYER) as f32).sqrt() * spacing
}

/// A point in a square whose low corner is at `x` on the first axis.
pub(super) fn somewhere(random: &mut Rng, side: f32, x: f32) -> [f32; 3] {
    [x + random.f32() * side, random.f32() * side, 0.0]
}

/// A replicator on one thread, with reliable delivery and no budget.
pub(super) struct Game {
    pub(super) net: Replicator,
    pub(super) random: Rng,
    pub(super) players: Vec<ConnectionId>,
    /// Where the first so many players look from.
    pub(super) views: Vec<[f32; 3]>,
    pub(super) stopwatch: Stopwatch,
}

impl Game {
    pub(super) fn new(driver: DriverKind, players: usize) -> Outcome<Self> {
        Self::with_fields(driver, players, "")
    }

    /// `fields` are further fields of the config, in RON.
    pub(super) fn with_fields(driver: DriverKind, players: usize, fields: &str) -> Outcome<Self> {
        let text = format!("(threads: 1, units_per_meter: 1, classes: {CLASSES}, {fields})");
        let mut config = Config::from_ron(&text).expect("the config is well formed");
        config.driver = Some(driver);
        let stopwatch = Stopwatch::start();
        let mut net = Replicator::new(&config).expect("the config is valid");
        let players = (0..players).map(|_| net.connect()).collect::<Outcome<_>>()?;
        Ok(Self { net, random: Rng::with_seed(1), players, views: Vec::new(), stopwatch })
    }

    /// Scatters the objects of so many players over a square, as [`somewhere`] does, and gives the
    /// next so many players a view at one of them.
    pub(super) fn populate(
        &mut self,
        players: usize,
        class: &str,
        side: f32,
        x: f32,
    ) -> Outcome<Vec<ObjectId>> {
        let class = self.net.class(class)?;
        let mut objects = Vec::new();
        for n in 0..players * OBJECTS_PER_PLAYER {
            let position = somewhere(&mut self.random, side, x);
            objects.push(self.net.spawn(Object::new(class).at(position))?);
            if n < players {
                self.views.push(position);
            }
        }
        Ok(objects)
    }

    /// Creates a group that allows these players, by their numbers.
    pub(super) fn group_for(
        &mut self,
        name: &str,
        kind: Option<GroupKind>,
        players: std::ops::Range<usize>,
    ) -> Outcome<GroupId> {
        let group = self.net.create_group(Group::new(kind).name(name))?;
        for &player in self.players.iter().take(players.end).skip(players.start) {
            self.net.allow(group, player, true)?;
        }
        Ok(group)
    }

    /// Spawns an object without a position into a group.
    pub(super) fn spawn_into(&mut self, group: GroupId, class: ClassId) -> Outcome<ObjectId> {
        let object = self.net.spawn(Object::new(class))?;
        self.net.add_to_group(group, object)?;
        Ok(object)
    }

    /// Moves every view by a step.
    pub(super) fn walk(&mut self) -> Outcome {
        for (&player, position) in self.players.iter().zip(&mut self.views) {
            position[0] += 0.3;
            self.net.set_view(player, View::at(*position))?;
        }
        Ok(())
    }

    /// Ticks, and drains every outbox.
    pub(super) fn tick(&mut self) {
        self.net.tick();
        for mut outbox in self.net.outboxes() {
            outbox.drain(|_| ITEM_BYTES);
        }
    }

    /// Ticks, and ends a lap that includes every call since the last.
    pub(super) fn timed_tick(&mut self) {
        self.tick();
        self.stopwatch.end_lap();
    }

    pub(super) fn finish(self) -> Played {
        Played { net: self.net, stopwatch: self.stopwatch }
    }
}
