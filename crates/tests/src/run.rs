//! One game to play, and what it came to.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use relevancy::{Config, DriverKind, InstructionSet, Replicator};
use relevancy_core::internal::ReplicatorInternals;

use crate::choose::Choose;
use crate::{Coverage, basic, wide};

/// A kind of game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    /// The calls that all drivers share in a small world, sent through the harness.
    Basic,
    /// The wide set of calls and loops in a small world, where rules collide.
    Cramped,
    /// As `Cramped`, with tiers, events, shapes, shared views, spectators and budget control.
    Rich,
    /// As `Rich`, with walls that come and go, and classes that they hide.
    Walled,
    /// The wide set among thousands of objects and over a hundred connections. Every fourth is rich,
    /// and every eighth walled too.
    Large,
}

/// One game to play.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// The kind of game.
    pub kind: Kind,
    /// Decides the config, the links and the calls.
    pub seed: u64,
    /// The ticks on which calls are made.
    pub ticks: u32,
    /// The driver.
    pub driver: DriverKind,
    /// The threads.
    pub threads: usize,
    /// The vector instructions.
    pub instructions: InstructionSet,
    /// Whether the engine validates every tick, and uses its threads however small the world.
    pub stress: bool,
}

/// What a game that broke no promise came to.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The calls that changed facts or were refused. A bulk call counts once.
    pub calls: u64,
    /// The items that were sent.
    pub items: u64,
    /// A hash of every scope on every tick. In a basic game it is the same under every driver.
    pub scope_hash: u64,
    /// A hash of every event and item in order, and in a wide game of the answers to questions.
    /// Threads, instructions, stress and recording do not change it.
    pub output_hash: u64,
    /// What a wide game met.
    pub coverage: Coverage,
}

/// A broken promise.
#[derive(Debug)]
pub struct Failure {
    /// The game.
    pub run: Run,
    /// What went wrong.
    pub what: String,
}

impl Run {
    /// A game of the usual length, under stress, on one thread with the best instructions.
    pub fn new(kind: Kind, seed: u64, driver: DriverKind) -> Self {
        let ticks = if kind == Kind::Large { 30 } else { 120 };
        let instructions = InstructionSet::detect();
        Self { kind, seed, ticks, driver, threads: 1, instructions, stress: true }
    }

    /// Plays the game, lets it settle, and ends it.
    pub fn play(self) -> Result<Outcome, Failure> {
        self.play_with(|_| ())
    }

    /// As [`play`](Self::play), after `prepare` has had the empty replicator.
    pub fn play_with(self, prepare: impl FnOnce(&mut Replicator)) -> Result<Outcome, Failure> {
        let play = || match self.kind {
            Kind::Basic => basic::play(self, prepare),
            Kind::Cramped | Kind::Rich | Kind::Walled | Kind::Large => wide::play(self, prepare),
        };
        catch_unwind(AssertUnwindSafe(play))
            .map_err(|panic| Failure { run: self, what: message_of(&*panic) })
    }

    /// An empty replicator with this game's driver, threads and instructions.
    pub(crate) fn replicator(self, mut config: Config, rng: &mut Rng) -> Replicator {
        config.driver = Some(self.driver);
        config.threads = self.threads;
        let mut net = Replicator::new(&config).expect("the soak's configs are valid");
        net.set_instruction_set(self.instructions);
        if self.stress {
            net.stress();
        }
        // Some games cross the tick on which stamps are moved back, and some the one past 32 bits.
        let lead = if self.kind == Kind::Large { 15 } else { 40 };
        net.skip_ticks(rng.pick(&[0, 0, (1 << 31) - lead, u32::MAX - lead]));
        net
    }
}

fn message_of(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let literal = panic.downcast_ref::<&str>().copied();
    formatted.or(literal).unwrap_or("it panicked").to_owned()
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {} ({:?}, {:?})", self.seed, self.kind, self.driver)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Run { threads, instructions, .. } = self.run;
        write!(f, "{}, on {threads} threads with {instructions}: {}", self.run, self.what)
    }
}
