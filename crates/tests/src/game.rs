//! One game, and the checks after each of its ticks.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use relevancy::{
    ConnectionId, DriverKind, GroupId, InstructionSet, Item, ItemKind, ObjectId, Reason,
    Replicator, Role, Stage,
};
use relevancy_core::internal::ReplicatorInternals;
use relevancy_sim::harness::Harness;

use crate::model::{Household, Model};
use crate::setting;

/// One game to play. The seed alone decides its calls, so every run of it must give one scope.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Decides the config, the link and the calls.
    pub seed: u64,
    /// The ticks on which calls are made.
    pub ticks: u32,
    /// The driver.
    pub driver: DriverKind,
    /// The threads, which are used however small the world.
    pub threads: usize,
    /// The vector instructions.
    pub instructions: InstructionSet,
}

/// What a game that broke no promise came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The calls that were made, refused ones included.
    pub calls: u64,
    /// The items that were sent.
    pub items: u64,
    /// A hash of every scope on every tick with calls. It is the same under every driver.
    pub scope_hash: u64,
    /// A hash of every event and item, in order. It is the same for any threads and instructions.
    pub output_hash: u64,
}

/// A broken promise.
#[derive(Debug)]
pub struct Failure {
    /// The game.
    pub run: Run,
    /// What went wrong.
    pub what: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Run { seed, driver, threads, instructions, .. } = self.run;
        write!(f, "seed {seed} ({driver:?}, {threads} threads, {instructions}): {}", self.what)
    }
}

pub(crate) struct Game {
    pub(crate) rng: Rng,
    pub(crate) net: Replicator,
    pub(crate) harness: Harness,
    /// Mostly live handles, and a few stale ones.
    pub(crate) objects: Vec<ObjectId>,
    pub(crate) connections: Vec<ConnectionId>,
    pub(crate) groups: Vec<GroupId>,
    pub(crate) next_key: u64,
    pub(crate) keys: HashMap<ObjectId, u64>,
    models: BTreeMap<ConnectionId, Model>,
    outcome: Outcome,
}

impl Run {
    /// A game of the usual length, on one thread with the best instructions.
    pub fn new(seed: u64, driver: DriverKind) -> Self {
        Self { seed, ticks: 120, driver, threads: 1, instructions: InstructionSet::detect() }
    }

    /// Plays the game, lets it settle, and ends it.
    pub fn play(self) -> Result<Outcome, Failure> {
        self.play_with(|_| ())
    }

    /// As [`play`](Self::play), after `prepare` has had the empty replicator.
    pub fn play_with(self, prepare: impl FnOnce(&mut Replicator)) -> Result<Outcome, Failure> {
        let play = |mut game: Game| {
            prepare(&mut game.net);
            (0..self.ticks).try_for_each(|_| game.play_tick())?;
            game.wind_down().map(|()| game.outcome)
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| Game::new(self).and_then(play)));
        outcome
            .unwrap_or_else(|_| Err("it panicked".into()))
            .map_err(|what| Failure { run: self, what })
    }
}

fn mix(hash: &mut u64, values: impl IntoIterator<Item = u64>) {
    values.into_iter().for_each(|value| {
        *hash = (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    });
}

fn ensure(holds: bool, what: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(what()) }
}

impl Game {
    fn new(run: Run) -> Result<Self, String> {
        let mut rng = Rng::with_seed(run.seed);
        let mut config = setting::config(&mut rng);
        (config.driver, config.threads) = (Some(run.driver), run.threads);
        let mut net = Replicator::new(&config).map_err(|error| error.to_string())?;
        net.set_instruction_set(run.instructions);
        net.stress();
        // Some games cross the tick on which stamps are moved back, and some the one past 32 bits.
        net.skip_ticks(setting::pick(&mut rng, &[0, 0, (1 << 31) - 40, u32::MAX - 40]));
        Ok(Self {
            harness: Harness::new(setting::link(&mut rng)),
            objects: Vec::new(),
            connections: Vec::new(),
            groups: Vec::new(),
            next_key: 0,
            keys: HashMap::new(),
            models: BTreeMap::new(),
            outcome: Outcome::default(),
            rng,
            net,
        })
    }

    fn play_tick(&mut self) -> Result<(), String> {
        for _ in 0..setting::pick(&mut self.rng, &[0, 0, 1, 3, 12, 40, 60]) {
            self.outcome.calls += 1;
            let before = self.outcome.calls.is_multiple_of(16).then(|| self.facts());
            match self.call() {
                Ok(reads_back) => ensure(reads_back, || {
                    format!("call {} does not read back", self.outcome.calls)
                })?,
                Err(error) => ensure(before.is_none_or(|facts| facts == self.facts()), || {
                    format!("a refused call changed the world: {error}")
                })?,
            }
        }
        self.harness.tick(&mut self.net).map_err(|violation| violation.to_string())?;
        self.check_tick().map_err(|what| format!("tick {}: {what}", self.net.world().tick()))?;
        let (world, rng) = (self.net.world(), &mut self.rng);
        self.objects.retain(|&id| world.object(id).is_ok() || rng.u8(..3) == 0);
        self.connections.retain(|&id| world.connection(id).is_ok() || rng.u8(..3) == 0);
        self.groups.retain(|&id| world.group(id).is_ok() || rng.u8(..3) == 0);
        Ok(())
    }

    /// All that can be read back, in a form to compare.
    fn facts(&self) -> impl PartialEq + use<> {
        let world = self.net.world();
        let objects = world.objects().map(|own| {
            let links = (own.attached_to(), own.dependencies().count(), own.groups().count());
            let pace = (own.priority(), own.period(), own.is_dormant());
            (
                own.id(),
                own.position(),
                own.space(),
                own.owner(),
                own.audience(),
                own.cull_distance(),
                links,
                pace,
            )
        });
        let connections = world
            .connections()
            .map(|own| (own.id(), own.views().collect::<Vec<_>>(), own.cap(), own.budget()));
        let groups = world.groups().map(|own| (own.id(), own.kind(), own.members().count()));
        (objects.collect::<Vec<_>>(), connections.collect::<Vec<_>>(), groups.collect::<Vec<_>>())
    }

    fn check_tick(&mut self) -> Result<(), String> {
        self.net.inconsistency().map_or(Ok(()), |fault| Err(fault.to_owned()))?;
        let mut models = std::mem::take(&mut self.models);
        let mut relevant = BTreeSet::new();
        for head in self.net.world().connections().filter(|own| own.parent().is_none()) {
            let (id, home) = (head.id(), Household::new(self.net.world(), head));
            let mut model = models.remove(&id).unwrap_or_default();
            let before = model.scope.clone();
            model.tick(&home);
            self.check_scope(id, &home, &before, &model.scope)
                .map_err(|error| format!("{id}: {error}"))?;
            self.harness.sent(id).iter().try_for_each(|item| self.check_item(head, item))?;

            let scope: BTreeSet<_> = model.scope.iter().map(|object| self.keys[object]).collect();
            mix(&mut self.outcome.scope_hash, scope.into_iter().chain([0]));
            let events = [self.net.entered(id), self.net.left(id)].into_iter().flatten().flatten();
            mix(&mut self.outcome.output_hash, events.map(|event| event.key));
            mix(&mut self.outcome.output_hash, self.harness.sent(id).iter().flat_map(fingerprint));
            self.outcome.items += self.harness.sent(id).len() as u64;
            relevant.extend(&model.scope);
            self.models.insert(id, model);
        }
        ensure(self.net.relevant().into_iter().collect::<BTreeSet<_>>() == relevant, || {
            "`relevant` is wrong".into()
        })
    }

    fn check_scope(
        &self,
        id: ConnectionId,
        home: &Household<'_>,
        before: &BTreeSet<ObjectId>,
        expected: &BTreeSet<ObjectId>,
    ) -> Result<(), Box<dyn std::error::Error>> {
        let (net, allowed) = (&self.net, self.net.stage(id, Stage::Allowed)?);
        for object in net.world().objects() {
            let (why, wanted) = (net.explain(id, object.id())?, expected.contains(&object.id()));
            let answers = [
                why.in_scope,
                net.is_in_scope(id, object.id())?,
                net.watchers(object.id())?.any(|who| who == id),
            ];
            let permitted = home.is_allowed(object);
            let explained = why.reason != Reason::Outdated
                && (why.reason.is_forbidden() || why.reason == Reason::TornOff) != permitted
                && (object.parent().is_some() || allowed.contains(&object.id()) == permitted);
            ensure(answers == [wanted; 3] && explained, || {
                format!("{object:?} should have in_scope = {wanted}, and is {why}")
            })?;
        }
        ensure(net.scope(id)?.collect::<BTreeSet<_>>() == *expected, || "`scope` is wrong".into())?;
        for (events, mut difference) in [
            (net.entered(id)?, expected.difference(before)),
            (net.left(id)?, before.difference(expected)),
        ] {
            let mut events: Vec<_> = events.iter().map(|event| (event.object, event.key)).collect();
            events.sort_unstable();
            let same = events
                .iter()
                .copied()
                .eq(difference.by_ref().map(|&object| (object, self.keys[&object])));
            ensure(same, || format!("the events {events:?} are not the difference in scope"))?;
        }
        Ok(())
    }

    fn check_item(&self, head: relevancy::ConnectionRef<'_>, item: &Item) -> Result<(), String> {
        let Ok(object) = self.net.world().object(item.object) else {
            return ensure(self.keys.get(&item.object) == Some(&item.key), || {
                format!("{item:?} has the wrong key")
            });
        };
        let role = match object
            .owner()
            .filter(|&owner| owner == head.id() || head.children().any(|child| child == owner))
        {
            None => Role::Simulated,
            Some(_) if object.role_swap() => Role::Authority,
            Some(_) => Role::Autonomous,
        };
        let right = (item.key, item.class, item.role) == (object.key(), object.class_id(), role);
        ensure(right, || format!("{item:?} does not describe {object:?}"))
    }

    /// Once changes stop every client catches up, and once all is gone nothing is held back.
    fn wind_down(&mut self) -> Result<(), String> {
        for &connection in &self.connections {
            let _ = self.net.set_budget(connection, Some(200));
        }
        self.harness.settle(&mut self.net).map_err(|violation| violation.to_string())?;
        self.objects.iter().for_each(|&object| drop(self.net.destroy(object)));
        self.connections.iter().for_each(|&connection| drop(self.net.disconnect(connection)));
        self.net.drop_destruction_records(None).map_err(|error| error.to_string())?;
        self.net.tick();
        let stats = self.net.stats();
        ensure(stats.pages == 0, || format!("an emptied world still has {stats:?}"))
    }
}

fn fingerprint(item: &Item) -> [u64; 2] {
    let kind = match item.kind {
        ItemKind::Spawn => 1,
        ItemKind::Despawn { reason } => 2 + reason as u64,
        ItemKind::TearOff => 4,
        ItemKind::FastShared => 5,
        ItemKind::Update { since } => 6 + since,
    };
    [item.key, kind]
}
