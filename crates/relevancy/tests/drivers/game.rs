//! A replicator with one player, and short ways to ask what that player gets.

use std::ops::{Deref, DerefMut};

use relevancy::{
    Config, ConnectionId, Drivers, Item, ItemKind, Object, ObjectId, Replicator, View,
};
use relevancy_core::internal::ReplicatorInternals;

/// The size of every item.
pub(crate) const BYTES: usize = 10;

pub(crate) struct Game {
    net: Replicator,
    /// Starts at the origin, facing along x.
    pub(crate) player: ConnectionId,
}

impl Deref for Game {
    type Target = Replicator;

    fn deref(&self) -> &Replicator {
        &self.net
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut Replicator {
        &mut self.net
    }
}

impl Game {
    /// Under Iris, with these classes and these fields of its section.
    pub(crate) fn iris(classes: &str, section: &str) -> Self {
        Self::new(&iris_config(classes, section), Drivers::new())
    }

    /// Under RepGraph, likewise.
    pub(crate) fn graph(classes: &str, section: &str) -> Self {
        Self::new(&graph_config(classes, section), Drivers::new())
    }

    pub(crate) fn new(config: &str, drivers: Drivers) -> Self {
        Self::of(&Config::from_ron(config).unwrap(), drivers)
    }

    pub(crate) fn of(config: &Config, drivers: Drivers) -> Self {
        let mut net = Replicator::with_driver(config, drivers).unwrap();
        net.stress();
        let player = net.connect().unwrap();
        net.set_view(player, View::at([0.0; 3]).facing([1.0, 0.0, 0.0])).unwrap();
        Self { net, player }
    }

    /// Another connection, with a view at `x`.
    pub(crate) fn join(&mut self, x: f32) -> ConnectionId {
        let connection = self.connect().unwrap();
        self.set_view(connection, View::at([x, 0.0, 0.0])).unwrap();
        connection
    }

    pub(crate) fn look(&mut self, view: View) {
        self.net.set_view(self.player, view).unwrap();
    }

    pub(crate) fn object(&self, class: &str) -> Object {
        Object::new(self.class(class).unwrap())
    }

    pub(crate) fn add(&mut self, class: &str, x: f32) -> ObjectId {
        self.add_with(class, |object| object.at([x, 0.0, 0.0]))
    }

    pub(crate) fn add_with(
        &mut self,
        class: &str,
        edit: impl FnOnce(Object) -> Object,
    ) -> ObjectId {
        self.net.spawn(edit(self.object(class))).unwrap()
    }

    pub(crate) fn add_many<const N: usize>(&mut self, class: &str, x: f32) -> [ObjectId; N] {
        [x; N].map(|x| self.add(class, x))
    }

    pub(crate) fn move_to(&mut self, object: ObjectId, x: f32) {
        self.set_position(object, [x, 0.0, 0.0]).unwrap();
    }

    /// Ticks, checks the tick, sends everything, and returns the player's items.
    pub(crate) fn step(&mut self) -> Vec<Item> {
        self.tick();
        assert_eq!(self.inconsistency(), None);
        let mut items = Vec::new();
        for mut outbox in self.net.outboxes() {
            let is_player = outbox.connection() == self.player;
            outbox.drain(|item| {
                items.extend(is_player.then_some(item));
                BYTES
            });
        }
        items
    }

    /// Changes the objects, and steps.
    pub(crate) fn change(&mut self, objects: &[ObjectId]) -> Vec<Item> {
        objects.iter().for_each(|&object| self.mark_dirty(object).unwrap());
        self.step()
    }

    /// Steps, and returns the player's scope.
    pub(crate) fn next_scope(&mut self) -> Vec<ObjectId> {
        self.step();
        self.scope_of(self.player)
    }

    pub(crate) fn scope_of(&self, connection: ConnectionId) -> Vec<ObjectId> {
        sorted(self.scope(connection).unwrap())
    }

    /// The further ticks for which an object stays in the player's scope, up to 1000.
    pub(crate) fn stays_for(&mut self, object: ObjectId) -> usize {
        (0..1000).take_while(|_| self.next_scope().contains(&object)).count()
    }

    /// Changes the objects on every tick, and draws what the player gets of each, a character a
    /// tick: `S`pawn, `U`pdate, `f`ast shared, `D`espawn, `T`ear-off or `.`.
    pub(crate) fn timeline(&mut self, objects: &[ObjectId], ticks: usize) -> Vec<String> {
        let mut lines = vec![String::new(); objects.len()];
        for _ in 0..ticks {
            let items = self.change(objects);
            for (line, &object) in lines.iter_mut().zip(objects) {
                let own: String =
                    items.iter().filter(|item| item.object == object).map(letter).collect();
                assert!(own.len() <= 1, "{object} was sent twice on one tick: {own}");
                line.push(own.chars().next().unwrap_or('.'));
            }
        }
        lines
    }

    /// Changes the objects, steps, and returns those that the player is sent, in order.
    pub(crate) fn order(&mut self, objects: &[ObjectId]) -> Vec<ObjectId> {
        self.change(objects).iter().map(|item| item.object).collect()
    }

    /// Gives the player room for so many items a tick.
    pub(crate) fn room_for(&mut self, items: u32) {
        self.net.set_budget(self.player, Some(items * BYTES as u32)).unwrap();
    }
}

fn letter(item: &Item) -> char {
    match item.kind {
        ItemKind::Spawn => 'S',
        ItemKind::Update { .. } => 'U',
        ItemKind::FastShared => 'f',
        ItemKind::Despawn { .. } => 'D',
        ItemKind::TearOff => 'T',
    }
}

pub(crate) fn iris_config(classes: &str, section: &str) -> String {
    format!("(driver: Iris, classes: {{{classes}}}, iris: ({section}))")
}

pub(crate) fn graph_config(classes: &str, section: &str) -> String {
    format!("(driver: RepGraph, classes: {{{classes}}}, repgraph: ({section}))")
}

pub(crate) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

/// Why a config is refused.
#[track_caller]
pub(crate) fn refusal(config: &str) -> String {
    Config::from_ron(config).and_then(|config| Replicator::new(&config)).unwrap_err().to_string()
}

/// Why a call is refused.
#[track_caller]
pub(crate) fn cause<T: std::fmt::Debug>(result: Result<T, relevancy::Error>) -> String {
    result.unwrap_err().to_string()
}

/// A small seeded generator: SplitMix64.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((bits ^ bits >> 31) % bound as u64) as usize
    }

    pub(crate) fn flip(&mut self) -> bool {
        self.below(2) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.below(among.len())]
    }

    /// A point within 400 of the origin.
    pub(crate) fn point(&mut self) -> [f32; 3] {
        [self.below(800) as f32 - 400.0, self.below(400) as f32 - 200.0, 0.0]
    }
}
