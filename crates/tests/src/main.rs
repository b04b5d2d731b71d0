//! `cargo xtask soak`.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use relevancy::InstructionSet;
use relevancy_tests::{DRIVERS, Digest, Failure, Kind, Outcome, Run};

/// A large game takes as long as dozens of small ones, so only one seed in so many has one. It
/// is prime, so that those seeds still vary in their threads, instructions and stress.
const SEEDS_PER_LARGE_GAME: u64 = 31;

/// Plays seeded random games under every driver, and checks every promise on every tick.
///
/// It ends with a hash of all their output. Two builds that behave alike print the same one.
#[derive(Parser)]
#[command(name = "cargo xtask soak")]
struct Options {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after the seed that passes this many calls
    #[arg(long, default_value_t = 1_000_000)]
    calls: u64,
    /// Stop after this many seeds, however many calls they make
    #[arg(long, conflicts_with = "calls")]
    seeds: Option<u64>,
    /// Play this kind of game with every seed, in place of a mix of all kinds
    #[arg(long)]
    kind: Option<Kind>,
    /// The ticks of each game [default: 120, and 30 for a large one]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    ticks: Option<u32>,
    /// Stop after this many failures
    #[arg(long, default_value_t = 1)]
    failures: u32,
    /// Print the hash of each game, to find where two builds differ
    #[arg(long)]
    hashes: bool,
}

impl Options {
    /// The games of one seed, on paths through the engine that vary with it.
    fn runs(&self, seed: u64) -> Vec<Run> {
        let mut kinds = vec![Kind::Basic, Kind::Cramped, Kind::Rich, Kind::Walled];
        if let Some(kind) = self.kind {
            kinds = vec![kind];
        } else if seed.is_multiple_of(SEEDS_PER_LARGE_GAME) {
            kinds.push(Kind::Large);
        }
        let available = InstructionSet::available();
        let mut runs = Vec::new();
        for kind in kinds {
            for driver in DRIVERS {
                let mut run = Run::new(kind, seed, driver);
                run.ticks = self.ticks.unwrap_or(run.ticks);
                run.instructions = available[(seed % available.len() as u64) as usize];
                run.threads = match kind {
                    Kind::Large => 1 + (seed % 3) as usize,
                    _ if seed.is_multiple_of(7) => 2,
                    _ => 1,
                };
                // A real game has no stress, which takes other paths through the engine.
                run.stress = seed % 11 != 10;
                runs.push(run);
            }
        }
        runs
    }

    fn is_done(&self, totals: &Totals) -> bool {
        let has_enough = match self.seeds {
            Some(seeds) => totals.seeds >= seeds,
            None => totals.calls >= self.calls,
        };
        has_enough || totals.failures >= self.failures
    }
}

#[derive(Default)]
struct Totals {
    seeds: u64,
    games: u64,
    calls: u64,
    items: u64,
    failures: u32,
    digest: Digest,
}

impl Totals {
    fn add(&mut self, outcome: &Outcome) {
        self.games += 1;
        self.calls += outcome.calls;
        self.items += outcome.items;
        self.digest.add(outcome.output_hash);
    }
}

/// Plays a game again, into a log.
fn record(run: Run) -> io::Result<PathBuf> {
    let path = std::env::temp_dir().join(format!("relevancy-soak-{}.jsonl", run.seed));
    let log = File::create(&path)?;
    let mut started = Ok(());
    // The game is expected to fail again, and the log then ends where it did.
    let _ = run.play_with(|net| started = net.record(log));
    started.map(|()| path)
}

fn report(failure: &Failure) {
    eprintln!("{failure}");
    match record(failure.run) {
        Ok(log) => {
            let log = log.display();
            eprintln!("its calls are in {log}: try `relevancy inspect {log} -o page.html`");
        }
        Err(error) => eprintln!("its log could not be written: {error}"),
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let mut totals = Totals::default();
    while !options.is_done(&totals) {
        for run in options.runs(options.seed.wrapping_add(totals.seeds)) {
            match run.play() {
                Ok(outcome) => {
                    totals.add(&outcome);
                    if options.hashes {
                        println!("{run}: {:016x}", outcome.output_hash);
                    }
                }
                Err(failure) => {
                    totals.failures += 1;
                    report(&failure);
                    // The seed's other games would most likely repeat it, and overwrite its log.
                    break;
                }
            }
        }
        totals.seeds += 1;
    }
    let Totals { seeds, games, calls, items, failures, digest } = totals;
    println!("{seeds} seeds, {games} games: {calls} calls, {items} items, {failures} failures");
    println!("hash {:016x}", digest.value());
    if failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
